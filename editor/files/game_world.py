"""The game's world in dialogs: which optional methods it has, and what each query then asks of it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from ...model.debugger.costs import Cost, cost_of, costed_situation
from ...model.debugger.shortfalls import shortfalls
from ...model.declare.errors import InputError
from ...model.declare.words import counted, sentence
from ...model.picture.colours import DIM, GOOD, INK, WARNING
from ...model.picture.marks import SMALL, shortened, text_width
from ...model.project.project import Project
from ...model.rules.needs import questions_asked
from ...model.rules.rules import Rules
from ...model.world.contract import QUESTIONS
from ...model.world.partial import ESTIMATES
from ...model.world.units import XY
from ...widgets import theme
from ...widgets.controls import checkbox, column, note, row, text
from ...widgets.dialogs import Dialog, answer_row, modal
from ...widgets.view import Child, Element
from ..state.session import Session
from ..state.worker import Worker

WIDTH = 500
_OPTIONAL = [one for one in QUESTIONS.values() if not one.basic]
_LEAD = "Every game answers ground(), sees(), project() and path_lengths(). Tick what yours has besides."
_COLUMNS = {"rays": 210, "projections": 300, "path searches": 400, "their goals": 480}  # Each ends at this x.


def supplies_rows(session: Session, rules: Rules, width: float) -> Iterator[Child]:
    """A row for each optional method, with what becomes of the nodes of these rules that ask it."""
    supplies = session.project.editor.game_supplies
    asked = Counter(question.name for _, _, question in questions_asked(rules))

    def tick(name: str, on: bool) -> None:
        names = [one.name for one in _OPTIONAL if (on if one.name == name else one.name in supplies)]
        session.change("Change what the game supplies", ("editor", "game_supplies"), names)

    yield note(_LEAD, width)
    for name, words, _ in _OPTIONAL:
        without = "estimated" if name in ESTIMATES else "refused"
        fate, colour = ("exact", GOOD) if name in supplies else (without, INK if name in ESTIMATES else WARNING)
        tip = f"{sentence(words)}\nWithout it, a node that asks is {without}."
        box = checkbox(f"{name}()", name in supplies, partial(tick, name), name=f"supplies/{name}", tip=tip)
        status = f"{counted(asked[name], 'node')} {fate}" if asked[name] else ""
        facts = text(words, DIM, font=theme.small()), text(status, colour, font=theme.small(), name=f"fate/{name}")
        yield row(box, row(facts, xoffset=215), xoffset=160)


class SuppliesDialog(Dialog):
    def __init__(self, session: Session) -> None:
        self.session = session

    def cancel(self) -> None:
        self.session.dialogs.close()

    accept = cancel

    def element(self, window: XY) -> Element:
        rows = column(supplies_rows(self.session, self.session.project, WIDTH))
        close = answer_row([("Close", self.cancel)], WIDTH)
        return modal(self, "What the game supplies", (WIDTH, 380), window, rows, close)


def open_supplies(session: Session) -> None:
    session.dialogs.open(SuppliesDialog(session))


class CostTable:
    """One query is counted at a time, so that rows fill as they come and closing the dialog ends the work."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._worker = Worker("costs", self._count)
        self._found: dict[tuple[tuple[str, ...], str], Cost | InputError] = {}
        self._names: list[str] = []
        self._who = ""

    def _count(self, job: tuple[Project, str]) -> tuple[tuple[tuple[str, ...], str], Cost | InputError, str]:
        project, name = job
        key = project.editor.game_supplies, name
        try:
            situation = costed_situation(project, self.session.baker.whole_world(project.level))
            agent, target = (one.id if one else "nobody" for one in (situation.agent, situation.target))
            return key, cost_of(project, name, situation), f", for {agent} against {target}"
        except InputError as error:
            return key, error, ""

    def _waiting(self) -> list[str]:
        return [name for name in self._names if (self.session.project.editor.game_supplies, name) not in self._found]

    @property
    def busy(self) -> bool:
        return self._worker.busy or bool(self._waiting())

    def count(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def collect(self) -> bool:
        if (counted_one := self._worker.take()) is not None:
            key, self._found[key], who = counted_one
            self._who = who or self._who
        if not self._worker.busy and (waiting := self._waiting()):
            self._worker.submit((self.session.project, waiting[0]))
        return counted_one is not None

    def rows(self, width: float) -> Iterator[Child]:
        if self._names:
            yield text("One run of each query asks it for", font=theme.bold())
            yield _figures(text(""), _COLUMNS, "cost/titles")
            yield [self._row(name, width) for name in self._names]
            yield note(f"These are counted by running each on this level as it starts{self._who}.", width)

    def _row(self, name: str, width: float) -> Child:
        project = self.session.project
        supplies = project.editor.game_supplies
        cost, title = self._found.get((supplies, name)), text(shortened(name, 135), tip=name)
        if isinstance(cost, Cost):
            return _figures(title, [f"{count:,}" for count in cost], f"cost/{name}")
        refused = [one for one in shortfalls(project, supplies) if one.is_refused and one.path[:2] == ("queries", name)]
        words = f"refused without {refused[0].question.name}()" if refused else cost.message if cost else "counting…"
        colour = WARNING if refused or cost else DIM
        return row(title, text(shortened(words, width - 155), colour, tip=words, name=f"cost/{name}/0"), xoffset=145)


def _figures(title: Element, cells: Iterable[str], name: str) -> Element:
    """Each cell ends at its column's right edge."""
    line = title
    for place, (cell, right) in enumerate(zip(cells, _COLUMNS.values(), strict=True)):
        figure = text(cell, INK if cell[0].isdigit() else DIM, font=theme.small(), name=f"{name}/{place}")
        line = row(line, figure, xoffset=right - text_width(cell, SMALL))
    return line
