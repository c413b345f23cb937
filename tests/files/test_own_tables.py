"""Tables as a class brings them: with notes, row numbers, percents and local words, and as Excel workbooks."""

import datetime
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.tables import with_table

from navscope.model.neuro import workbook

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
RUSSIAN = [([2, 1], "атаковать"), ([0, 2], "бежать"), ([1, 0], "бродить")]
ROWS = [["health", "armed", "action"], [0.25, True, "run"], [1.234, False, "hide"], [1200, True, "run"]]


def examples():
    (controller,) = json.loads(Path("out.json").read_bytes())["controllers"].values()
    return [(one["inputs"], one["action"]) for one in controller["examples"]]


@pytest.fixture
def train(navscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda table, *options: navscope("train", table, "-o", "out.json", "--json", *options)


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        made = openpyxl.Workbook()
        made.remove(made.active)
        for title, rows in sheets.items():
            sheet = made.create_sheet(title)
            for row in rows:
                sheet.append(row)
        made.save(path := tmp_path / "rows.xlsx")
        return path

    return save


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in parts.items():
            new.writestr(name, change(data) if name.endswith("sheet1.xml") else data)
    return path


@pytest.mark.parametrize(
    ("file", "first_rows", "note"),
    [
        ("centimetres", [([84, 3800], "wander")], ""),
        ("local_truths", [([2, 0, 1, 1], "атаковать"), ([0, 1, 0, 2], "бежать")], ""),
        ("percent", [([1, 1], "атаковать"), ([0.2, 2], "бежать")], "50% is 0.5"),
        ("notes_last", RUSSIAN, ""),
        ("row_numbers", RUSSIAN, "numbers the rows"),
        ("unnamed_index", [([0.9, 5], "attack")], "numbers the rows"),
        ("one_hot", [(inputs, action.title()) for inputs, action in RUSSIAN], "taken for the actions"),
    ],
)
def test_the_table_is_read_as_meant_and_learnt_whole(train, navscope, file, first_rows, note):
    outcome = train(path := FAULTS / f"{file}.csv")
    assert examples()[: len(first_rows)] == first_rows
    assert outcome.json["correct"] == len(examples())
    assert note in outcome.err and bool(note) == bool(outcome.err)
    decided = navscope("decide", "out.json", "--table", path, "--json").json
    assert [one["action"] for one in decided] == [action for _, action in examples()]


@pytest.mark.parametrize(
    ("content", "options", "first", "note"),
    [
        ("a,do,why\n1,x,near\n2,y,\n3,x,far", (), ([1], "x"), "left out, as notes"),
        ("Aktion;a;b\nx;WAHR;0,7 %\ny;FALSCH;5%", (), ([1, 0.007], "x"), "shares"),
        (",a,do\n7,1,x\n3,2,y", (), ([1], "x"), "numbers the rows"),
        ("do,a,ID\nx,5,11\ny,5,12", ("--label", "do"), ([5], "x"), "numbers the rows"),
        ("id,a,do\n1,1,x\n1,2,y", (), ([1, 1], "x"), ""),
        ("t,a,do\n" + "".join(f"{t},5,{'xy'[t > 3]}\n" for t in range(1, 7)), (), ([1, 5], "x"), "seems to number"),
        ("a,go,stay\n5,x,\n7,,x", (), ([5], "go"), "taken for the actions"),
        ("a,b,won\n5,1,0\n7,0,1", ("--label", "won"), ([5, 1], "0"), ""),
        ("go,stay,a\n1,0,5\n0,1,7", ("--label", "go", "--label", "2"), ([5], "go"), ""),
        ("who,do,a,b\nAnn,x,1,2\nBob,y,3,4", ("--label", "DO", "--leave-out", "who", "--leave-out", 4), ([1], "x"), ""),
    ],
)
def test_columns_are_guessed_with_a_note_or_chosen(train, write, content, options, first, note):
    outcome = train(write(content, "rows.csv"), *options)
    assert examples()[0] == first
    assert note in outcome.err and bool(note) == bool(outcome.err)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("a,do\n50%,x\n20,y", (), 'row 3, column 1 ("a"): "20" has no % sign'),
        (
            "a,kind,do\n1,bow,x\n2,axe,y\n3,bow,x",
            (),
            'column 2 ("kind"): expected a number, not "bow"; write this column',
        ),
        ("a,do\n1,x\n2,y", ("--label", "doo"), '--label: unknown column "doo"'),
        ("a,do\n1,x\n2,y", ("--leave-out", "a"), "a column for each input"),
        ("a,do\n1,x\n2,y", ("--leave-out", "a", "--leave-out", "do"), "every column is left out"),
        ("a,go,stay\n5,1,1\n7,0,1", ("--label", "go", "--label", "stay"), "row 2, column 2"),
        ("a,do\n1,x\n2,y", ("--held-out", "25"), "--held-out: must be at most 0.9"),
        ("a,do\n1,x\n2,y", ("--sheet", "one"), "only an Excel workbook"),
    ],
)
def test_a_doubt_or_a_bad_choice_is_refused(train, write, content, options, words):
    assert words in train(write(content, "rows.csv"), *options).refusal


def test_held_out_rows_and_the_cause_of_a_stall_are_reported(train):
    found = train(FAULTS / "centimetres.csv", "--held-out", "25%", "--raw-inputs").json
    assert (found["rows"], found["held_out"]["rows"], "not scaled" in found["advice"]) == (45, 15, True)


def test_a_workbook_reads_like_its_csv_twin(book, write):
    twin = write("\n".join(",".join(map(str, row)) for row in ROWS), "twin.csv")
    assert with_table(
        None,
        book(
            empty=[],
            task=[["Fill in the next sheet."], ["Be quick."]],
            rows=[["Guards"], [], *([None, *row] for row in ROWS)],
        ),
    ) == with_table(None, twin)


def test_a_sheet_is_chosen_and_a_formula_gives_its_saved_value(train, book):
    path = book(first=[["a", "do"], ["=1+1", "x"], [3, "y"]], second=ROWS)
    rewritten(path, lambda data: data.replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert '"first" was read' in train(path).err and examples()[0] == ([2], "x")
    assert train(path, "--sheet", "second", "--force").json["inputs"] == ["health", "armed"]
    assert 'did you mean "second"' in train(path, "--sheet", "secnd").refusal


def test_a_date_is_not_taken_for_a_number(train, book):
    path = book(rows=[["a", "do"], [1, "x"], [datetime.date(2024, 5, 1), "y"]])
    assert 'row 3, column 1 ("a"): expected one number, not "2024' in train(path).refusal


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data + b" " * workbook.UNPACKED_LIMIT, "bytes once unpacked"),
        (lambda data: data.replace(b'<row r="4"', b'<row r="4000000000"'), "past the limit"),
        (
            lambda data: data.replace(
                b"</sheetData>",
                b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (row, row) for row in range(5, 5000)) + b"</sheetData>",
            ),
            "past the limit",
        ),
        (lambda data: data[: len(data) // 2], "damaged"),
    ],
    ids=["unpacked", "far row", "far columns", "cut short"],
)
def test_a_workbook_that_is_too_large_or_damaged_is_refused(train, book, change, words):
    assert words in train(rewritten(book(rows=ROWS), change)).refusal


@pytest.mark.parametrize(("name", "words"), [("rows.xlsx", "not an Excel workbook"), ("rows.ods", "as .xlsx")])
def test_another_kind_of_file_is_named_as_such(train, write, name, words):
    assert words in train(write("a,do\n1,x\n2,y", name)).refusal


@pytest.mark.parametrize("foot", [[["Total", 2]], [[], [None, "Average:"], ["Max", 1]]])
def test_rows_that_sum_the_table_up_are_left_out(train, book, foot):
    assert "sums the table up" in train(book(Rows=[*ROWS, *foot])).err
    assert len(examples()) == 3


def test_a_whole_row_is_an_example_whatever_its_first_word(train, book):
    train(book(Rows=[["action", "health"], ["run", 1], ["count sheep", 2]]))
    assert examples() == [([1], "run"), ([2], "count sheep")]
