"""The import dialog's rows that say what each layer, class or value of the file is."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...model.declare.words import counted, sentence
from ...model.importers.parsed_level import Candidate
from ...model.importers.roles import FIGURES
from ...model.picture.colours import DIM, INK
from ...model.picture.marks import shortened
from ...model.project.editor_state import ROLE_WORDS, ImportChoices, Role
from ...widgets import theme
from ...widgets.controls import button, column, combo, field, note, row, text
from ...widgets.view import Child, Element
from .model_choices import Choose

MOST_ROWS, CHOOSER = 150, 176

# It makes the field for a number, from the value, its unit, what to do with a new one, and a name.
NumberField = Callable[[float, str, Callable[[float], object], str], Element]


class RoleRows:
    """What is detected as walls comes first, and single things last. A choice moves no row from under the pointer."""

    def __init__(self, width: int, choose: Choose, number: NumberField) -> None:
        self._width, self._choose, self._number = width, choose, number
        self._wanted = ""

    def rows(self, choices: ImportChoices, candidates: Sequence[Candidate]) -> Iterator[Child]:
        def afresh(walls: tuple[str, ...] | None) -> None:
            self._choose(choices.changed(walls=walls, roles={}))

        detect = button("Detect", partial(afresh, None), tip="Forget the choices below, and go by the file's markers")
        no_walls = button("No walls", partial(afresh, ()), tip="Import it as open ground")
        yield row(text("What each part is", font=theme.bold()), row(detect, no_walls), xoffset=self._width - 118)
        if len(candidates) > 12:
            find = partial(setattr, self, "_wanted")
            yield field(self._wanted, find, hint="Find by name", width=self._width, name="import/find")
        close = theme.variant(ItemSpacing=(theme.GAP, 1))
        found = [one for one in candidates if self._wanted.casefold() in one.name.casefold()]
        for one in sorted(found, key=lambda one: (one.usual != "wall", one.amount == 1))[:MOST_ROWS]:
            yield column(self._row(one, partial(self._give, choices, candidates, one)), theme=close)
        if len(found) > MOST_ROWS:
            yield note(f"{len(found) - MOST_ROWS:,} more are found by name.", self._width)

    def _give(self, choices: ImportChoices, every: Sequence[Candidate], one: Candidate, role: Role | None) -> None:
        # The file's own names replace any shorter ones that a command was given.
        roles = {other.name: other.role for other in every} | {one.name: role}
        self._choose(choices.changed(roles={name: given for name, given in roles.items() if given}))

    def _row(self, one: Candidate, give: Callable[[Role | None], object]) -> Iterator[Child]:
        def picked(kind: str | None) -> None:
            give(Role.parse({"becomes": kind}) if kind else None)

        room, words = self._width - CHOOSER, {None: f"auto: {ROLE_WORDS.get(one.usual, 'each its own')}", **ROLE_WORDS}
        chooser = combo(words, one.role and one.role.becomes, picked, width=CHOOSER, name=f"roles/{one.name}")
        label = text(_tail(one.name, room - 8), DIM if one.becomes in ("nothing", "") else INK, tip=one.name)
        yield row(label, chooser, xoffset=room)
        size = counted(one.amount, one.unit)
        if (role := one.role) and role.becomes in FIGURES:
            key, unit = FIGURES[role.becomes]
            typed = self._number(
                getattr(role, key), unit, lambda new: give(role.changed(**{key: new})), f"{key}/{one.name}"
            )
            yield row(note(size, room), row(typed, text(key, DIM)), xoffset=room)
        elif one.amount != 1 or one.why:
            yield note(f"{size}. {sentence(one.why)}." if one.why and not role else size, self._width)


def _tail(name: str, width: float) -> str:
    """The end of a long path says more than its start."""
    return shortened(name[::-1], width)[::-1]
