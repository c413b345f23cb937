"""Examples as CSV, however a spreadsheet saved them."""

import pytest
from support.tables import with_table

from navscope.model.declare.errors import InputError
from navscope.model.neuro.controller import NetworkController
from navscope.model.neuro.table import read_inputs, table_csv
from navscope.model.neuro.training import first_network

CLEAN = "santé,gun,action\n0.5,1,flüchten\n-2,0,hide\n1.125,1,flüchten\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "rows.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def trained(saved):
    fresh = with_table(None, saved(CLEAN)).changed(hidden=[2], seed=5)
    fresh = fresh.changed(inputs=[fresh.inputs[0].changed(scale=0.02), fresh.inputs[1]])
    return fresh.with_network(first_network(fresh))


def test_inputs_and_actions_come_from_the_data(saved):
    made = with_table(None, saved("a,b,c,d,e,do\n0.5,3,0,2,-4,z\n-2,1,0,2,-4,y\n"))
    ranges = [(one.min, one.max, one.whole) for one in made.inputs]
    assert ranges == [(-2, 0.5, False), (1, 3, True), (0, 1, True), (0, 2, True), (-4, 0, True)]
    assert (made.actions, made.examples[0].inputs) == (("z", "y"), (0.5, 3, 0, 2, -4))


SPELLINGS = {
    "semicolons": SEMICOLONS,
    "tabs in UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "sep": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r"),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"').replace("1.125", '"1,125"'),
    "titles": "Guards, second try;;\nVersion;3;\n\n" + SEMICOLONS,
    "Windows-1252": CLEAN.encode("cp1252"),
    "legacy title": f"Übung\n{CLEAN}".encode("cp1252"),
    "blanks and padding": "".join(f", {line.replace(',', ' ,, ')},\n,,\n\n" for line in CLEAN.splitlines()),
    "labels": CLEAN.replace("1.125,1,flüchten", "1.125,1,FLU\u0308CHTEN."),
    "truths": CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",false,"),
    "label first": "Action,santé,gun\nflüchten,.5,1\nhide,−2,0\nflüchten,1.125E+00,1",
    "notes": CLEAN.replace("action", "do,Notes").replace("hide", "hide,checked"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_it_reads_like_the_clean_table(saved, content):
    assert with_table(None, saved(content)) == with_table(None, saved(CLEAN))


@pytest.mark.parametrize(("cell", "value"), [("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1\xa0234", 1234)])
def test_thousands_are_read_where_they_are_plain(saved, cell, value):
    assert with_table(None, saved(f"a;do\n{cell};x\n0;y")).examples[0].inputs == (value,)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Title\n\na,b,do\n1,2,x\n1,many,y", 'row 5, column 2 ("b"): expected a number, not "many"'),
        ("a,b,do\nhigh,low,x\n1,2,y\n2,1,x", 'row 2, column 1 ("a"): expected a number'),
        ("a,b,do\n1,,x\n1,2,y", 'row 2, column 2 ("b"): expected a number, but the cell is empty'),
        ("a,b,do\n1,2,x\n1,2", 'row 3, column 3 ("do"): expected a name'),
        ("a,do\n1,x\n1,5,y", 'row 3, column 3: "y" has no name above it'),
        ("a,,do\n1,2,x\n1,2,y", 'row 2, column 2: "2" has no name above it'),
        ("a,A,do\n1,2,x\n1,2,y", 'row 1, column 2: "A" is also the name of column 1'),
        ("a;do\n1,234;x\n2;y", 'row 2, column 1 ("a"): "1,234" could be 1234 or 1,2340'),
        ("a;do\n1.234;x\n2,5;y", 'row 2, column 1 ("a"): "1.234" could be 1234 or 1.2340'),
        ("a,do\n1 2,x\n2,y", 'row 2, column 1 ("a"): expected one number'),
        ("a,do\n1e10,x\n2,y", "limit"),
        ('a,do\n1,x\n2,"y\n3,x\n4,y', 'row 3, column 2 ("do"): a name must be on one line'),
        ("1,2,x\n2,1,y", "row 1: expected a header"),
        ("a,do\n1,x\n2,X", "two are needed"),
        ("a b do\n1 2 x\n2 1 y", "commas, semicolons or tabs"),
        ("a,do\n", "no rows below the header"),
        ("\n,,\n", "empty"),
        (b"PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_place(saved, content, words):
    with pytest.raises(InputError, match=r"rows\.csv: ") as refusal:
        with_table(None, saved(content))
    assert words in refusal.value.message


def test_a_legacy_code_page_is_read_when_it_spells_the_controllers_names(saved, trained):
    assert with_table(trained, saved(CLEAN.encode("cp1252"))) == trained
    russian = with_table(None, saved(text := "сила;действие\n1;бежать\n2;ждать"))
    assert with_table(russian, saved(text.encode("cp1251"))) == russian


def test_the_same_names_keep_everything_but_the_examples(saved, trained):
    found = with_table(trained, saved("GUN,Santé,action\n1,7,HIDE"))
    assert found == trained.changed(examples=[{"inputs": [7, 1], "action": "hide"}])


@pytest.mark.parametrize("content", ["SANTÉ,ammo,do\n1,5,hide\n2,9,flüchten", "santé,gun,do\n1,0,hide\n2,1,sing"])
def test_other_names_drop_the_weights_and_keep_the_settings(saved, trained, content):
    found = with_table(trained, saved(content))
    assert (found.layers, found.hidden, found.seed) == ((), (2,), 5)
    assert (found.inputs[0], found.actions[0]) == (trained.inputs[0].changed(max=2), "hide")


def test_inputs_are_read_by_name_and_other_columns_are_ignored(saved, trained):
    assert read_inputs(trained, saved("action;GUN;why;Santé\n;1;just so;0,5\nsing;0;;2")).tolist() == [[0.5, 1], [2, 0]]
    with pytest.raises(InputError, match='row 1: no column is named "gun"'):
        read_inputs(trained, saved("santé,gnu\n1,1"))


@pytest.mark.parametrize(
    "names", [["=a", "-b"], ["'=a", "'b"], ["1", "yes"], ['a;"b",c', "体力"], ["action", "note"], ["sep=;", "@"]]
)
def test_what_is_written_reads_back_the_same(saved, names):
    examples = [{"inputs": [1.234, -1e-7], "action": names[0]}, {"inputs": [1e9, 0.1 + 0.2], "action": names[1]}]
    inputs = [{"name": name} for name in names]
    controller = NetworkController.parse({"inputs": inputs, "actions": names, "examples": examples})
    path = saved(table_csv(controller))
    assert with_table(controller, path) == controller
    fresh = with_table(None, path)
    assert (fresh.input_names, fresh.examples) == (names, controller.examples)
    assert read_inputs(controller, path).tolist() == [one["inputs"] for one in examples]


def test_no_name_is_written_as_a_formula(saved):
    written = table_csv(with_table(None, saved("=a,do\n-1,+x\n2.5,y")))
    assert written.decode("utf-8-sig").splitlines() == ["'=a,action", "-1,'+x", "2.5,y"]
