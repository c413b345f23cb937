"""What each column of a table is for: an input, the action, or nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from ..declare.errors import InputError, quoted, unknown
from .sheet import Sheet, folded, is_marked, is_number_like, known_name

LABEL = "action"
_LABELS = frozenset(
    [
        "label",
        "class",
        "decision",
        "answer",
        "действие",
        "дія",
        "aktion",
        "acción",
        "accion",
        "azione",
        "ação",
        "akcja",
        "actie",
    ]
)
_NOTES = frozenset(
    [
        "note",
        "notes",
        "comment",
        "comments",
        "remark",
        "remarks",
        "примечание",
        "примечания",
        "комментарий",
        "заметки",
        "примітка",
        "bemerkung",
        "anmerkung",
        "notiz",
        "kommentar",
        "remarque",
        "commentaire",
        "nota",
        "notas",
        "comentario",
        "commento",
        "uwagi",
        "opmerking",
        "备注",
        "備考",
    ]
)
_COUNTERS = {"", "#", "no", "nr", "id", "index", "row", "unnamed: 0", "no п/п", "п/п", "номер"}  # № folds to "no".
_LEAST_COUNT = 6  # Fewer rows may count up by chance.


class Columns(NamedTuple):
    """Places in a sheet. With several `labels`, each is an action, and each row marks one of them."""

    inputs: tuple[int, ...]
    labels: tuple[int, ...]
    notes: tuple[str, ...] = ()  # These tell the user of each guess.


def column_named(sheet: Sheet, typed: str) -> int:
    """The column with this name, or else with this number, counting from 1."""
    titles = {sheet.header.cell(one): one for one in sheet.columns}
    if (title := known_name(typed.strip(), list(titles))) is not None:
        return titles[title]
    if (column := {str(one + 1): one for one in sheet.columns}.get(typed.strip())) is None:
        raise InputError(unknown("column", typed, filter(None, titles)))
    return column


def guess_columns(
    sheet: Sheet, known: Sequence[str] = (), labels: Sequence[int] = (), left_out: Sequence[int] = ()
) -> Columns:
    """Whatever is not chosen is guessed. A column named as one of the `known` inputs is never guessed away."""
    columns, notes = [one for one in sheet.columns if one not in left_out or one in labels], []
    if not columns:
        raise InputError("every column is left out")
    free = [one for one in columns if one not in labels and known_name(sheet.header.cell(one), known) is None]
    remarks = [one for one in free if folded(sheet.header.cell(one)) in _NOTES and _is_words(sheet, one)]
    columns = [one for one in columns if one not in remarks] or columns
    for counter in (one for one in free if len(columns) > 2 and is_counter(sheet, one)):
        columns.remove(counter)
        notes.append(f"{sheet.title_of(counter)} numbers the rows, so it is left out.")
    if len(columns) > 2 and columns[0] in free and len(sheet.rows) >= _LEAST_COUNT and _counts(sheet, columns[0]):
        notes.append(f"{sheet.title_of(columns[0])} is an input, but seems to number the rows. If so, leave it out.")
    labels = labels or _named_label(sheet, columns)
    if not labels and _ends_in_notes(sheet, columns):
        last = sheet.title_of(columns.pop())
        notes.append(f"{sheet.title_of(columns[-1])} is taken for the action. {last} is left out, as notes.")
    if not labels and (labels := _marked_actions(sheet, [one for one in columns[1:] if one in free])):
        names = ", ".join(quoted(sheet.header.cell(one)) for one in labels)
        notes.append(f"Each row marks one of {names}, so these are taken for the actions.")
    labels = labels or columns[-1:]
    return Columns(tuple(one for one in columns if one not in labels), tuple(labels), tuple(notes))


def without_words(sheet: Sheet, chosen: Columns) -> Columns:
    """Leaves out the inputs that hold no number at all, such as names. It is for when the user can see the result."""
    words = [one for one in chosen.inputs if _is_words(sheet, one)]
    notes = (f"{sheet.title_of(one)} has no numbers, so it is left out. To use it, write numbers." for one in words)
    return Columns(tuple(one for one in chosen.inputs if one not in words), chosen.labels, (*chosen.notes, *notes))


def is_counter(sheet: Sheet, column: int) -> bool:
    """Whether a column gives each row a number or an id of its own. Only the first may have a vague title."""
    title = folded(sheet.header.cell(column))
    if title not in (_COUNTERS if column == sheet.columns[0] else ("id", "#", "no")):
        return False
    cells = sheet.cells(column)
    return len(set(cells)) == len(cells) and (bool(title) or all(cell.isdecimal() for cell in cells))


def _counts(sheet: Sheet, column: int) -> bool:
    return sheet.cells(column) in ([str(start + place) for place in range(len(sheet.rows))] for start in (0, 1))


def _is_words(sheet: Sheet, column: int) -> bool:
    return not any(map(is_number_like, sheet.cells(column)))


def _named_label(sheet: Sheet, columns: Sequence[int]) -> list[int]:
    """A title such as "class" may also be an input's, so it counts only above words."""
    titles = {one: folded(sheet.header.cell(one)) for one in columns}
    named = [one for one in columns if titles[one] == LABEL]
    others = [one for one in columns if titles[one] in _LABELS and _is_words(sheet, one)]
    return (named or others)[-1:]


def _ends_in_notes(sheet: Sheet, columns: Sequence[int]) -> bool:
    """Of two last columns of words, the second is notes if it has gaps or never repeats itself."""
    if len(columns) < 3 or not all(_is_words(sheet, one) for one in columns[-2:]):
        return False
    before, last = (sheet.cells(one) for one in columns[-2:])
    return all(before) and (not all(last) or len(set(last)) == len(last))


def _marked_actions(sheet: Sheet, columns: Sequence[int]) -> list[int]:
    """The last columns of the sheet, if every row marks exactly one of them."""
    marks = [0] * len(sheet.rows)
    for count, column in enumerate(reversed(columns), 1):
        if not sheet.has_marks(column):
            break
        marks = [total + bool(is_marked(cell)) for total, cell in zip(marks, sheet.cells(column), strict=True)]
        if count > 1 and set(marks) == {1}:
            return list(columns[-count:])
    return []
