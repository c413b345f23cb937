"""Where a context, an attribute, a tag or a query is used, here and on the other levels."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....model.declare.errors import InputError
from ....model.declare.hints import NameKind
from ....model.declare.tree import find
from ....model.declare.words import counted
from ....model.picture.colours import DIM, SHARED
from ....model.picture.marks import shortened
from ....model.project import storage
from ....model.project.following import following_renames
from ....model.project.known_names import known_names
from ....model.project.libraries import Rename
from ....model.project.linking import home_of
from ....model.project.project import Project
from ....model.project.uses import FINDABLE, Use, uses_in
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, item, note, pane, row, text
from ....widgets.menus import Entry
from ....widgets.view import Child, Element
from ...commands import scenarios
from ...files.libraries import open_level
from ...state.session import Session
from ...state.worker import ByIdentity, Worker
from .level_checks import LevelChecks

TAB, MOST_ROWS = "Find", 200

Sought = tuple[NameKind, str]
Found = list[tuple[Path, Use]]


class FindTab:
    def __init__(self, session: Session, checks: LevelChecks) -> None:
        self.session, self._checks = session, checks
        self.sought: Sought | None = None
        self.worker = Worker("find", _elsewhere)
        self._here: tuple[object, list[Use]] = (None, [])
        self._elsewhere: Found = []

    def choose(self) -> None:
        project = self.session.project
        used = {(one.kind, one.name) for one in uses_in(project)}
        names = used | {(kind, name) for kind in FINDABLE if kind != "event" for name in known_names(project, kind)}
        entries = [
            Entry(name, partial(self.show, kind, name), heading, aside="" if (kind, name) in used else "not used here")
            for kind, heading in FINDABLE.items()
            for name in sorted((name for own, name in names if own == kind), key=str.casefold)
        ]
        self.session.dialogs.menu(entries, at=(self.session.viewport.camera.width / 2, 70))

    def show(self, kind: NameKind, name: str) -> None:
        self.sought, self._elsewhere, self.worker.asked = (kind, name), [], None
        self.session.view.show_tab(TAB)

    def close(self) -> None:
        self.sought = None

    def collect(self) -> bool:
        session, found = self.session, self.worker.take()
        self._elsewhere = self._elsewhere if found is None else found
        if self.sought is not None:
            others = {path: stamp for path, stamp in self._checks.levels.items() if path != self._checks.here}
            renames = session.document.shared.renames_to_pass_on(session.project)
            job = (self.sought, list(others), {one.file for one in session.project.libraries}, renames)
            self.worker.ask((job, others), job)
        return found is not None

    def element(self, size: XY) -> Child:
        assert self.sought is not None
        session, (kind, name) = self.session, self.sought
        if self._here[0] != (key := (ByIdentity(session.project), self.sought)):
            self._here = key, [one for one in uses_in(session.project) if one[:2] == self.sought]
        here, levels = self._here[1], len({path for path, _ in self._elsewhere})
        tally = f"The {kind} {name}: {counted(len(here), 'use')} here"
        tally += f", and {len(self._elsewhere):,} on {counted(levels, 'other level')}" * bool(levels)
        rows = [
            self._row(level, use, size[0])
            for level, use in [*((None, use) for use in here), *self._elsewhere][:MOST_ROWS]
        ]
        header = row(
            button("Find another…", self.choose),
            button("Close", self.close, name="find/close"),
            text(shortened(tally, size[0] - 190), DIM, name="find/tally"),
        )
        look = theme.variant(WindowPadding=(2, 2), FramePadding=(0, 0))
        return header, pane(rows or note("Nothing uses it.", size[0] - 20), theme=look)

    def _row(self, level: Path | None, use: Use, width: float) -> Element:
        session = self.session
        home = None if level else home_of(session.project, use.path)
        where = [level.name if level else home and home.name, use.scenario and f"scenario {use.scenario}"]
        go = partial(open_level, session, level, partial(self._go, use)) if level else partial(self._go, use)
        is_selected = (
            level is None and session.selection.path == use.path and (home or use.scenario == session.project.scenario)
        )
        choice = item(shortened(use.place, width * 0.48), bool(is_selected), go, name=f"use/{use.place}")
        left = row(choice, text(shortened(use.role, width * 0.18), DIM), xoffset=width * 0.5)
        file = text(shortened(", ".join(filter(None, where)), width * 0.3 - 16), SHARED if home else DIM)
        return row(left, file, xoffset=width * 0.7)

    def _go(self, use: Use) -> None:
        session = self.session

        def select() -> None:
            if find(session.project, use.path) is not None:
                session.select(use.path)
            session.view.show_tab(TAB)

        is_staged = use.path[0] in ("entities", "simulation", "expectations")
        scenarios.switch(session, use.scenario if is_staged else session.project.scenario, select)


def _elsewhere(job: tuple[Sought, Sequence[Path], set[str], list[Rename]]) -> Found:
    """The libraries that this level has too are listed with its own uses. A level that cannot be read has none."""
    (sought, paths, files, renames), found = job, []
    for path in paths:
        with suppress(InputError):
            level = following_renames(storage.load(Project, path, forgiving=True), renames, files)
            uses = ((one, home_of(level, one.path)) for one in uses_in(level) if one[:2] == sought)
            found += [(path, use) for use, home in uses if home is None or home.file not in files]
    return found
