"""What is worked out about the open recording in the background: what would change, and how it fits the level."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ....model.declare.errors import InputError
from ....model.recording.rulebook import Rulebook
from ....model.replay.changes import Replay
from ....model.replay.disagreements import Disagreements
from ....model.replay.ground import Ground
from ....model.replay.inspection import Inspection
from ....model.replay.viewer import level_for
from ....model.rules.rules import NAMED
from ...state.session import Session
from ...state.worker import ByIdentity, Worker

SLICE_SECONDS = 0.15

T = TypeVar("T", bound=Replay | Inspection)


class Pass(Generic[T]):
    """It goes through the recording a slice at a time, and starts again when its key changes."""

    def __init__(self, name: str) -> None:
        self.found: T | None = None
        self.worker = Worker[tuple[object, Callable[[], T]], tuple[object, T | None]](name, self._work)
        self._key: object = None
        self._is_over = False

    @staticmethod
    def _work(job: tuple[object, Callable[[], T]]) -> tuple[object, T | None]:
        try:
            (found := job[1]()).go_on(SLICE_SECONDS)
        except InputError:  # The file has gone or begun again, which the canvas reports.
            return job[0], None
        return job[0], found

    @property
    def is_behind(self) -> bool:
        found = self.found
        return self._key is not None and not self._is_over and (found is None or found.blocks < len(found.recording))

    def keep_up(self, key: object, start: Callable[[], T], may_work: bool) -> bool:
        """Say whether there is anything new."""
        is_new = key != self._key
        if is_new:
            self._key, self.found, self._is_over = key, None, False
        if (done := self.worker.take()) is not None and done[0] == key:
            self.found, self._is_over = done[1], done[1] is None
        if may_work and self.is_behind and not self.worker.busy:
            self.worker.submit((key, start if (found := self.found) is None else lambda: found))
        return is_new or done is not None


class Analysis:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.what_if, self.level = Pass[Replay]("what if"), Pass[Inspection]("inspect")

    @property
    def busy(self) -> bool:
        return any(one.is_behind or one.worker.busy for one in (self.what_if, self.level))

    @property
    def ground(self) -> Ground | None:
        return self.level.found if isinstance(self.level.found, Ground) else None

    @property
    def disagreements(self) -> Disagreements | None:
        return self.level.found if isinstance(self.level.found, Disagreements) else None

    def collect(self) -> bool:
        """Both wait for the end of a drag, and for the canvas, which want the processor too."""
        session, project, view = self.session, self.session.project, self.session.shown.opened
        recording = view.viewer.recording if view and not session.shown.is_set_aside else None
        level = None if recording is None else (recording, ByIdentity(project.level), session.watch.changes)
        rules = level and (level, *(ByIdentity(getattr(project, section)) for section in NAMED))
        may_work = session.results.played is not None and not session.document.is_mid_edit

        def replay() -> Replay:
            assert recording is not None
            return Replay(recording, Rulebook(project), level_for(project, session.baker), edits_only=True)

        def inspection() -> Inspection:
            assert recording is not None
            if (world := level_for(project, session.baker)) is not None:
                return Disagreements(recording, world)
            return Ground(recording, project.level.bounds)

        is_free = may_work and not self.what_if.is_behind
        return self.what_if.keep_up(rules, replay, may_work) | self.level.keep_up(level, inspection, is_free)
