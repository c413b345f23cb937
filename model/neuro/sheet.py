"""A table as a spreadsheet saves it: finding its separator and header, and reading its names and numbers."""

import csv
import io
import itertools
import re
import statistics
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..declare.csv_text import plain_cell
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import read_decoded
from ..declare.hints import PLAIN_NUMBER
from ..declare.words import parse_number
from . import workbook
from .controller import EXAMPLE_LIMIT

_SEPARATORS = "\t;,|"  # The first wins a tie, since `1,5;run` has one number either way.
_SAMPLE = 100_000  # This many characters decide the separator.
# A spreadsheet writes its truth values in the language of its menus.
_TRUE = "true yes истина да істина так wahr ja vrai oui verdadero sí vero verdadeiro sim waar prawda pravda sant doğru"
_FALSE = "false no ложь нет хибність ні falsch nein faux non falso não onwaar nee fałsz nepravda falskt yanliş yanlış"
_TRUTHS: dict[str, bool] = {word: words == _TRUE for words in (_TRUE, _FALSE) for word in words.split()}
_MARKS = _TRUTHS | dict.fromkeys(("1", "1.0", "1,0", "x"), True) | dict.fromkeys(("0", "0.0", "0,0", ""), False)
_SUMMARY_WORDS = "total totals sum average mean median count min max minimum maximum summe mittelwert moyenne promedio"
_SUMMARIES = f"{_SUMMARY_WORDS} media média totale итого всего среднее 合计 合計 平均".split()
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_TITLE_ROWS, COLUMN_LIMIT = 100, 20_000
_USUAL_PAGES = ("cp1252", "cp1251", "cp1253")  # Each has its own script, so even a short table shows which it is in.
_CODE_PAGES = (*(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 950, 850)), "gbk", "mac_roman")
_NUMBER_LIKE = re.compile(r"[-+−]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?\s*%?")
_GROUPED = r"[-+−]?[1-9]\d{0,2}(%s\d{3})+"


class Row(NamedTuple):
    number: int  # Rows are numbered from 1, as in a spreadsheet.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def numbers(self) -> int:
        return sum(map(is_number_like, self.cells))


class Sheet:
    """The header, and the rows below it that are not blank. Errors name the row and the column."""

    def __init__(self, path: Path, known: Sequence[str] = (), page: str | None = None) -> None:
        """`known` are the names that the table is expected to have, which help to tell its encoding."""
        self.notes: list[str] = []  # These tell the user of each guess.
        self.separator, self.page, self.pages = ",", "", list[str]()
        is_workbook = path.suffix.lower() in workbook.SUFFIXES
        if page is not None and not is_workbook:
            raise InputError("only an Excel workbook has sheets to choose from")
        rows = self._workbook_rows(path, page) if is_workbook else self._text_rows(path, known)
        start = _header_index(rows)
        self.header, self.rows = rows[start], rows[start + 1 :]
        if foot := _summary_rows(self.rows):
            rows, self.rows = rows[: -len(foot)], self.rows[: -len(foot)]
            self.notes.append(f"From row {foot[0].number} on, the sheet sums the table up, so that is left out.")
        self.columns = sorted({column for row in rows[start:] for column, cell in enumerate(row.cells) if cell})
        check_limit(len(self.columns), COLUMN_LIMIT, "columns")
        if not self.rows:
            raise InputError(f"there are no rows below the header (row {self.header.number})")

    def _workbook_rows(self, path: Path, page: str | None) -> list[Row]:
        self.page, self.pages, cells = workbook.read_page(path, page, EXAMPLE_LIMIT + _TITLE_ROWS)
        if page is None and len(self.pages) > 1:
            self.notes.append(f"Of the {len(self.pages)} sheets in {path.name}, {quoted(self.page)} was read.")
        rows = (Row(number, [cell.strip() for cell in row]) for number, row in cells.items())
        return [row for row in rows if row.filled]

    def _text_rows(self, path: Path, known: Sequence[str]) -> list[Row]:
        other_form = 'save the table as .xlsx or as "CSV UTF-8"'
        if path.suffix.lower() in _OTHER_WORKBOOKS:
            raise InputError(f"a {path.suffix} file cannot be read; {other_form}")
        text, page = read_decoded(path, _code_pages("".join(known)), [name for name in known if not name.isascii()])
        if "\0" in text:
            raise InputError(f"this is not a text file; {other_form}")
        if page:
            self.notes.append(
                f'{path.name} was read in the code page {page}. If names look wrong, save it as "CSV UTF-8".'
            )
        self.separator, rows = _split(text.rstrip("\x1a"))
        return rows

    def error(self, row: Row, column: int, message: str) -> InputError:
        title = self.header.cell(column)
        named = f" ({quoted(title)})" if title and row is not self.header else ""
        return InputError(f"row {row.number}, column {column + 1}{named}: {message}")

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def title_of(self, column: int) -> str:
        title = self.header.cell(column)
        return f"Column {column + 1}" + (f" ({quoted(title)})" if title else "")

    def check_named(self, columns: Sequence[int]) -> None:
        """A cell with no name above it is usually the end of a row that a stray separator has shifted."""
        for column in (one for one in columns if not self.header.cell(one)):
            row = next(one for one in self.rows if one.cell(column))
            raise self.error(
                row, column, f"{quoted(row.cell(column))} has no name above it in row {self.header.number}"
            )

    def name(self, row: Row, column: int, known: Sequence[str]) -> str:
        """The known name that a cell stands for, or else what it says."""
        if (name := known_name(row.cell(column), known)) is not None:
            return name
        if not row.cell(column):
            raise self.error(row, column, "expected a name, but the cell is empty")
        if row is not self.header and re.search("[\r\n]", row.cell(column)):
            raise self.error(row, column, "a name must be on one line; is a closing quote missing?")
        return unicodedata.normalize("NFC", " ".join(_unescaped(row.cell(column)).split()))

    def numbers(self, columns: Sequence[int]) -> list[list[float]]:
        marks = self._decimal_marks(columns)
        values = [[self._number(row, column, marks) for column in columns] for row in self.rows]
        for place, column in enumerate(columns):
            for row, numbers in zip(self.rows, values, strict=True) if self.has_percents(column) else ():
                if abs(numbers[place]) > 1 and not row.cell(column).endswith("%"):
                    raise self.error(row, column, f"{quoted(row.cell(column))} has no % sign, as others here have")
        return values

    def has_marks(self, column: int) -> bool:
        return all(is_marked(row.cell(column)) is not None for row in self.rows)

    def has_percents(self, column: int) -> bool:
        return any(row.cell(column).endswith("%") for row in self.rows)

    def _decimal_marks(self, columns: Sequence[int]) -> set[str]:
        """The decimal marks of the numbers that can be read in only one way. They settle what 1,234 and 1.234 are."""
        cells = {row.cell(column).rstrip("% \xa0\u202f") for row in self.rows for column in columns}
        plain = (cell for cell in cells if is_number_like(cell) and not re.fullmatch(_GROUPED % "[.,]", cell))
        marks = {found[-1] for cell in plain if (found := re.findall("[.,]", cell))}
        return marks or (set() if self.separator == ";" else {"."})

    def _number(self, row: Row, column: int, marks: set[str]) -> float:
        try:
            return PLAIN_NUMBER.check(_value(row.cell(column), marks))
        except InputError as error:
            is_words = not any(map(is_number_like, self.cells(column)))
            hint = "; write this column as numbers, or leave it out" * is_words
            raise self.error(row, column, error.message + hint) from None


def folded(name: str) -> str:
    """What is left of a name without letter case, spacing, a full stop, or Unicode's other spellings."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold().removesuffix(".")


def known_name(cell: str, known: Sequence[str]) -> str | None:
    text = _unescaped(cell)
    if text in known:
        return text
    return next((name for name in known if folded(name) == folded(text)), None)


def is_marked(cell: str) -> bool | None:
    """Whether a cell in an action's own column picks that action. None means that it is no such mark."""
    return _MARKS.get(cell.casefold())


def is_number_like(cell: str) -> bool:
    return cell.casefold() in _TRUTHS or _NUMBER_LIKE.fullmatch(cell) is not None


def escaped(name: str) -> str:
    """A name that no spreadsheet takes for a formula, and that `Sheet` does not take for a number."""
    bare = name.lstrip("'")
    return "'" + name if plain_cell(bare) != bare or is_number_like(bare) else name


def _unescaped(cell: str) -> str:
    return cell[1:] if cell and escaped(cell[1:]) == cell else cell


def _code_pages(names: str) -> Sequence[str]:
    """The code pages that a table with these names may have been saved in."""
    if names.isascii():
        return _USUAL_PAGES
    return [page for page in _CODE_PAGES if names.encode(page, "ignore").decode(page) == names] or _USUAL_PAGES


def _split(text: str) -> tuple[str, list[Row]]:
    if told := re.match(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE):
        return told[1], _rows(text[told.end() :], told[1])
    sample = text[:_SAMPLE]
    separator = max(_SEPARATORS, key=lambda one: (one in sample, sum(row.numbers for row in _rows(sample, one))))
    separator = separator if separator in sample else ","
    return separator, _rows(text, separator)


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(number, [cell.strip() for cell in cells]) for number, cells in enumerate(reader, 1)]
    except csv.Error:
        raise InputError(f"line {reader.line_num}: a cell is too long; is a closing quote missing?") from None
    return [row for row in rows if row.filled]


def _header_index(rows: Sequence[Row]) -> int:
    """The first row above the numbers that is as wide as they are. Narrower ones above it are titles."""
    if not rows:
        raise InputError("the table is empty")
    width = statistics.mode([row.filled for row in rows if row.numbers] or [row.filled for row in rows])
    first = next((index for index, row in enumerate(rows) if 2 * row.numbers >= width), len(rows))
    if first == 0:
        raise InputError(f"row {rows[0].number}: expected a header that names the columns, not numbers")
    return max(range(first), key=lambda index: min(rows[index].filled, width))


def _summary_rows(rows: Sequence[Row]) -> Sequence[Row]:
    """The last rows, if each has gaps and starts with a word such as "Total"."""

    def sums_up(row: Row) -> bool:
        word = re.split(r"[\s:]", folded(next(filter(None, row.cells))))[0]
        return word in _SUMMARIES and row.filled < rows[0].filled

    return list(itertools.takewhile(sums_up, reversed(rows)))[::-1]


def _value(cell: str, marks: set[str]) -> float:
    if not cell:
        raise InputError("expected a number, but the cell is empty")
    if (truth := _TRUTHS.get(cell.casefold())) is not None:
        return float(truth)
    if cell.endswith("%") and _NUMBER_LIKE.fullmatch(cell):
        return float(f"{_value(cell[:-1].rstrip(), marks) / 100:.15g}")  # The division would leave 0.7% inexact.
    for group, decimal in (",.", ".,"):
        grouped = _GROUPED % re.escape(group)
        if re.fullmatch(rf"{grouped}[{decimal}]\d+", cell):
            return parse_number(cell.replace(group, ""))
        if re.fullmatch(grouped, cell):
            if cell.count(group) > 1:
                return parse_number(cell.replace(group, ""))
            if marks == {group}:
                return parse_number(cell + "0")
            raise InputError(f"{quoted(cell)} could be {cell.replace(group, '')} or {cell}0; write one of those")
    if re.search(r"\d\s+(?!\d{3}(?!\d))\d", cell):  # A space may only set off thousands.
        raise InputError(f"expected one number, not {quoted(cell)}")
    return parse_number(cell)
