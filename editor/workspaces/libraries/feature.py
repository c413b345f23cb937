"""What working with many levels, and with other people, adds to the menus, the tabs and the canvas."""

from collections.abc import Callable, Iterator
from functools import partial

from ....model.declare.words import counted
from ....model.picture.camera import Camera
from ....model.picture.colours import ACCENT, BAD, GOOD
from ....model.picture.label_placer import LabelPlacer
from ....model.picture.marks import Mark, label
from ...commands import scenarios
from ...commands.action import Action
from ...files import libraries
from ...files.projects import LEVELS_TAB
from ...files.watching import FileWatch
from ...forms.sharing import sharing_rows
from ...panels import view_banner
from ...panels.tabs import Tab, fill_button
from ...panels.workspace import Feature, StatusButton, Workbench
from ...state.session import Session
from ...tools.noting import NoteTool, note_marks
from . import comparing, find_tab
from .level_checks import LevelChecks
from .levels_tab import LevelsTab


class Libraries(Feature):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        session = self.session
        self.checks, self._watch = LevelChecks(session), FileWatch(session)
        self._levels, self._find = LevelsTab(session, self.checks), find_tab.FindTab(session, self.checks)
        bench.inspector.foot_rows.append(lambda form: sharing_rows(session, form, self._find.show))
        bench.canvas.tool_kinds.append(NoteTool)
        bench.canvas.marks.append(self._marks)

    @property
    def busy(self) -> bool:
        return self.checks.busy or self._find.worker.busy

    def collect(self) -> bool:
        return self._watch.look() | self.checks.collect() | self._find.collect()

    def shared_tabs(self) -> list[Tab]:
        tabs, buttons = [], [fill_button(self.session)]
        if self.session.project.libraries:
            tip, failing = "Every level that shares a library with this one", len(self._levels.failing())
            tabs.append(Tab(LEVELS_TAB, tip, self._levels.element, buttons, failing))
        if self._find.sought is not None:
            tabs.append(Tab(find_tab.TAB, "Where a name is used", self._find.element, buttons))
        return tabs

    def status_buttons(self) -> list[StatusButton]:
        others = [one for one in self.checks.levels if one != self.checks.here and self.checks.glance_at(one)]
        failing = [one for one in self._levels.failing() if one in others]
        passing = len(others) - len(failing)
        verb = "passes" if 1 in (passing, len(others)) else "pass"
        words = f"{passing} of {counted(len(others), 'other level')} {verb}" if others else ""
        return [
            StatusButton("levels", words, BAD if failing else GOOD, partial(self.session.view.show_tab, LEVELS_TAB))
        ]

    def actions(self) -> list[Action]:
        session = self.session

        def on(command: Callable[[Session], object]) -> Callable[[], object]:
            return partial(command, session)

        def add_library(place: int) -> None:
            libraries.ways_to_add(session)[place].run()

        def compare_with_saved() -> None:
            if session.document.path is not None:
                comparing.compare_with(session, session.document.path)

        def keep_view() -> None:
            session.edit("Set the opening view", session.with_view())
            session.dialogs.say("Once this is saved, the project opens like this for whoever is new to it.")

        return [
            Action("File/Libraries", "New library…", partial(add_library, 0)),
            Action("File/Libraries", "Include a library…", partial(add_library, 1)),
            Action("File/Compare", "With the saved file", compare_with_saved, enabled=lambda: session.document.path),
            Action("File/Compare", "With another file…", on(comparing.compare_with_another)),
            Action(
                "Edit",
                "Move to a library",
                on(libraries.move_to_library),
                (),
                on(libraries.can_move),
                starts_group=True,
            ),
            Action("Edit", "Make a local copy", on(libraries.make_local_copy), (), on(libraries.can_copy)),
            Action("Edit", "Find uses…", self._find.choose, ("Ctrl+F",)),
            Action("View", "Make this the opening view", keep_view),
            Action("Simulate", "New scenario", on(scenarios.add), starts_group=True),
        ]

    def _marks(self, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
        yield from note_marks(self.session, camera)
        if (name := self.session.project.scenario) is not None:
            top = 0 if self.session.shown.situation is None else view_banner.HEIGHT
            yield from label((12, top + 16), f"Scenario: {name}", ACCENT, align=0)
