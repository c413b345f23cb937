"""Comparing the project with its saved file, or with another."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ....model.declare.errors import InputError, JsonPath, located
from ....model.declare.spec import Spec
from ....model.declare.tree import find
from ....model.declare.words import counted, sentence
from ....model.picture.colours import BAD, DIM, GOOD, INK, WARNING
from ....model.picture.marks import shortened
from ....model.project import groups, storage
from ....model.project.libraries import Library
from ....model.project.node_paths import node_at
from ....model.project.project import Project
from ....model.tuning.comparing import Comparison, compare_projects, using
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import item, note, pane, row, text
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.view import Child, Element
from ...commands import scenarios
from ...commands.tasks import Progress, Task
from ...files.picking import pick
from ...state.session import Session

HALF, HEIGHT, MOST_ROWS = 460, 380, 300


def compare_with_another(session: Session) -> None:
    pick(session, "Compare with a project or a library", [".json", ".bak"], partial(compare_with, session))


def compare_with(session: Session, path: Path) -> None:
    project, progress = session.project, Progress()

    def work() -> Comparison:
        with located(source=str(path)):
            return compare_projects(_older(project, path), project, "this level", progress)

    def show(found: Comparison) -> None:
        session.dialogs.open(CompareDialog(session, path.name, found))

    session.dialogs.open(Task(session, "Comparing…", "It cannot be compared", work, show, progress))


def _older(project: Project, path: Path) -> Project:
    """A library stands in for the project's of the same name, or for its only one."""
    rules = storage.load_rules(path, forgiving=True)
    if isinstance(rules, Project):
        return rules
    if not isinstance(rules, Library):
        return storage.project_with(project, rules)
    alike = [one for one in project.libraries if path.name.startswith(one.name)] or project.libraries
    if len(alike) != 1:
        raise InputError("give it the file name of the library that it is a version of")
    return using(project, alike[0], rules)


class CompareDialog(Dialog):
    def __init__(self, session: Session, name: str, found: Comparison) -> None:
        self.session, self._name, self._found = session, name, found
        self.cancel = self.accept = session.dialogs.close

    def _go(self, path: JsonPath) -> None:
        session = self.session
        scenario = None if path[:1] in (("entities",), ("simulation",)) else session.project.scenario
        if path[:1] == ("scenarios",) and len(path) > 1:
            scenario, path = str(path[1]), path[2:]
        listed = (path[:end] for end in (2, 3) if groups.is_placed(path[:end]) or path[:1] == ("expectations",))
        thing = next(listed, node_at(path))
        session.dialogs.close()
        scenarios.switch(
            session, scenario, lambda: session.reveal(thing if isinstance(find(session.project, thing), Spec) else ())
        )

    def _changes(self) -> Iterator[Child]:
        found = self._found.differences
        yield text(counted(len(found), "change") if found else "Nothing differs.", font=theme.bold())
        for place, one in enumerate(found[:MOST_ROWS]):
            words, tip = shortened(str(one), HALF - 30), f"{one}\nClick to go there."
            yield item(
                words, False, partial(self._go, one.path), name=f"change/{place}", tip=tip, disable_popup_close=True
            )

    def _effects(self) -> Iterator[Child]:
        effects = [one for some in self._found.effects.values() for one in some]
        yield text("What that does on this level", font=theme.bold())
        yield [note(f"{sentence(one)}.", HALF - 30, WARNING) for one in self._found.warnings]
        for place, one in enumerate(effects[:MOST_ROWS]):
            colour = INK if one.kind != "expectation" else BAD if one.is_break else GOOD
            yield note(sentence(str(one)), HALF - 30, colour, name=f"effect/{place}")
        yield note("No expectation or pick changes.", HALF - 30, DIM) if self._found.effects and not effects else None

    def element(self, window: XY) -> Element:
        look, height = theme.variant(WindowPadding=(10, 8), FramePadding=(0, 0)), int(min(HEIGHT, window[1] - 180))
        lists = row(pane(rows, width=HALF, height=height, theme=look) for rows in (self._changes(), self._effects()))
        title, width = f"From {shortened(self._name, 500)} to what is open", 2 * HALF + theme.GAP
        return modal(self, title, (width, height + 80), window, lists, answer_row([("Close", self.cancel)], width))
