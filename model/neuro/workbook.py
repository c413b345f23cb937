"""The cells of an Excel workbook, as the text that a CSV file would hold."""

import io
import itertools
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from ..declare.errors import InputError, check_limit, quoted, unknown
from ..declare.files import read_bytes

SUFFIXES = (".xlsx", ".xlsm")
UNPACKED_LIMIT, CELL_LIMIT = 50_000_000, 2_000_000
_SHEETS_TRIED = 10
_LAST_ROW = 1_048_576  # Excel has no more rows, but a file can claim any number.


class Page(NamedTuple):
    title: str
    titles: list[str]  # These are all the sheets that are not hidden.
    rows: dict[int, list[str]]  # The rows that are not blank are listed by their numbers.


def read_page(path: Path, title: str | None, most_rows: int) -> Page:
    """The sheet with this title, or else the first that has a table's shape. A formula gives its last saved value."""
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            check_limit(sum(one.file_size for one in archive.infolist()), UNPACKED_LIMIT, "bytes once unpacked")
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
            sheets = {one.title: one for one in book.worksheets if one.sheet_state == "visible" or one.title == title}
            if title is not None and title not in sheets:
                raise InputError(unknown("sheet", title, sheets))
            for name in list(sheets)[:_SHEETS_TRIED] if title is None else [title]:
                rows = _rows(sheets[name], most_rows)
                if sum(sum(map(bool, row)) > 1 for row in rows.values()) > 1:
                    return Page(name, list(sheets), rows)
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in many ways, in the zip, XML and Excel libraries alike.
        raise InputError("this is not an Excel workbook, or it is damaged or has a password") from None
    where = "the workbook's first sheets" if title is None else f"the sheet {quoted(title)}"
    raise InputError(f"there is no table in {where}; it takes a header and a row, with two columns or more")


def _rows(sheet: Any, most_rows: int) -> dict[int, list[str]]:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    rows, cells = {}, 0
    for number, values in enumerate(itertools.islice(sheet.iter_rows(values_only=True), _LAST_ROW + 1), 1):
        cells += len(values)
        if cells > CELL_LIMIT or len(rows) > most_rows or number > _LAST_ROW:
            limits = f"{most_rows:,} rows and {CELL_LIMIT:,} cells"
            raise InputError(f"the sheet {quoted(sheet.title)} is past the limit of {limits}")
        if any(value is not None for value in values):
            rows[number] = ["" if value is None else str(value) for value in values]
    return rows
