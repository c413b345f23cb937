"""The levels that share a library with the open one, checked in other processes as it is edited."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ....model.level.stamps import stamp
from ....model.picture.glances import Asked, Glance, Packed, as_text, glance
from ....model.project.libraries import Included, Rename
from ....model.project.linking import identity, split
from ....model.project.project import Project
from ....model.tuning.helpers import Helper, cores
from ....widgets.screen import SCREEN
from ...files.projects import level_finder
from ...state.session import Session
from ...state.worker import ByIdentity, Worker

PICTURE, MOST_LARGE = (150, 90), 12
MOST_HELPERS, LEAST_PAUSE, SHARE_OF_TIME = 4, 2.0, 0.02


class _Shared(NamedTuple):
    """All that the levels are tried with."""

    libraries: tuple[Included, ...]
    renames: list[Rename]
    query: str | None
    size: tuple[int, int]


class _Job(NamedTuple):
    path: Path
    own: Project | None
    stamp: object
    shared: _Shared


class _Lane:
    """A thread that waits for one helper process. A level stays with its lane, whose helper has it baked."""

    def __init__(self) -> None:
        self.worker = Worker("levels", self._glance)
        self._helper: Helper[Asked, Glance] | None = None

    def _glance(self, job: _Job) -> tuple[_Job, Glance]:
        libraries, renames, query, size = job.shared
        asked = Asked(job.path, job.own and as_text(job.own), list(map(Packed.of, libraries)), renames, query, size)
        try:
            self._helper = self._helper or Helper(glance)
            return job, self._helper(asked)
        except (EOFError, OSError):
            self._helper = None
            return job, Glance([], "the process that was checking it has stopped")

    def rest(self) -> None:
        if self._helper is not None and not self.worker.busy:
            self._helper.close()
            self._helper = None


class LevelChecks:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.levels: dict[Path, object] = {}  # Each file has its stamp.
        self._lanes = [_Lane() for _ in range(min(max(cores() - 1, 1), MOST_HELPERS))]
        self._done: dict[Path, tuple[_Job, Glance]] = {}  # The one that has waited longest is first.
        self._finding = Worker("find levels", _found)
        self._looked_for: object = None
        self._next_search = 0.0
        self._seen: object = None
        self._shared: _Shared | None = None
        self._own: Project | None = None
        self.here: Path | None = None

    @property
    def busy(self) -> bool:
        return self._finding.busy or not all(map(self.is_current, self.levels))

    @property
    def picture(self) -> tuple[int, int]:
        """A few levels get larger pictures while their tab fills the window."""
        zoom = 2 if self.session.view.tabs_fill and len(self.levels) <= MOST_LARGE else 1
        return zoom * PICTURE[0], zoom * PICTURE[1]

    def glance_at(self, path: Path) -> Glance | None:
        """It may be an edit or two behind."""
        return self._done[path][1] if path in self._done else None

    def is_current(self, path: Path) -> bool:
        done, wanted = self._done.get(path), self._job(path)
        return (
            done is not None
            and done[0].shared is wanted.shared
            and done[0].own is wanted.own
            and done[0].stamp == wanted.stamp
        )

    def collect(self) -> bool:
        changed = self._find_levels()
        self._follow_edits()
        for lane in self._lanes:
            if (outcome := lane.worker.take()) is not None:
                self._done.pop(outcome[0].path, None)
                self._done[outcome[0].path], changed = outcome, True
        order = {path: place for place, path in enumerate(self._done)}
        for number, lane in enumerate(self._lanes):
            due = [one for one in list(self.levels)[number :: len(self._lanes)] if not self.is_current(one)]
            if not self.levels:
                lane.rest()
            elif due and not lane.worker.busy and self.session.results.evaluation is not None:
                lane.worker.submit(self._job(min(due, key=lambda one: order.get(one, -1))))
        return changed

    def _job(self, path: Path) -> _Job:
        assert self._shared is not None
        is_here = path == self.here
        return _Job(path, self._own if is_here else None, None if is_here else self.levels[path], self._shared)

    def _follow_edits(self) -> None:
        """A drag of the level's own things waits for its end, since that level is sent whole."""
        session, document = self.session, self.session.document
        size = round(self.picture[0] * SCREEN.scale), round(self.picture[1] * SCREEN.scale)
        seen = (ByIdentity(document.project), document.is_mid_edit, document.shared.renames, session.shown.query, size)
        if self.levels and seen != self._seen:
            self._seen, (own, libraries) = seen, split(document.project)
            shared = _Shared(libraries, document.shared.renames_to_pass_on(document.project), session.shown.query, size)
            self._shared = self._shared if shared == self._shared else shared
            if self._own is None or (not document.is_mid_edit and own != self._own):
                self._own = own

    def _find_levels(self) -> bool:
        session, found = self.session, self._finding.take()
        files = [one.file for one in session.project.libraries]
        wanted, before = (files, session.document.path, session.preferences.settings.listed), list(self.levels)
        if wanted != self._looked_for:
            self.here = session.document.path and Path(identity(session.document.path))
            self._looked_for, self._next_search, found = wanted, 0.0, None
            self._own = self._seen = None
        if not files:
            self.levels = {}
        elif found is not None:
            self.levels, self._next_search = found[0], time.monotonic() + max(LEAST_PAUSE, found[1] / SHARE_OF_TIME)
            self._done = {path: one for path, one in self._done.items() if path in self.levels}
        elif time.monotonic() > self._next_search:
            self._next_search = float("inf")
            self._finding.submit((level_finder(session), self.here))
        return list(self.levels) != before


def _found(job: tuple[Callable[[], list[Path]], Path | None]) -> tuple[dict[Path, object], float]:
    """The levels, and how long it took to find them. The open one counts even before it is saved with the library."""
    started, (find, here) = time.thread_time(), job
    paths = find()
    paths = [here, *paths] if here and here not in paths else paths
    return {path: stamp(path) for path in paths}, time.thread_time() - started
