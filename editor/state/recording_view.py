"""A recording that is open: where the user is in it, and whether they follow its end."""

import math
import time
from contextlib import suppress
from pathlib import Path

from ...model.project.project import Project
from ...model.replay.chronicle import CLOCK
from ...model.replay.staging import cast_of
from ...model.replay.viewer import NEWEST, Looking, Viewer

LOOK_SECONDS = 0.03
FRESH_SECONDS = 3.0  # An unfinished recording that was written to this lately is still growing.
ROOM_AHEAD = 10.0  # While it is followed, the timeline grows by so many seconds at a time.


class RecordingView:
    """Looking at it edits nothing. An expectation's excerpt has no `path`."""

    def __init__(self, viewer: Viewer, path: Path | None = None) -> None:
        self.viewer, self.path = viewer, path
        self.changes = 0  # This counts the times that the file was seen to change.
        self._stamp, self._looked_at = self._stamp_now(), 0.0
        is_fresh = self._stamp is not None and time.time() - self._stamp[0] / 1e9 < FRESH_SECONDS
        self.following = is_fresh and not viewer.recording.is_finished
        self._tick: int | None = None  # The playhead was put here, to follow or to show what is `_held`.
        self._held = Looking()
        self._shown: tuple[tuple[object, ...], Project, Project] | None = None
        self.catch_up()

    def catch_up(self) -> None:
        """Take up what the viewer has read, so that the project on show changes only between frames."""
        survey, end = self.viewer.survey, self.viewer.recording.end
        if self._shown is not None and self._outline[0] is not survey:
            self._held = Looking()
        duration = ROOM_AHEAD * (math.floor(end / ROOM_AHEAD) + 1) if self.following else end
        uses = [tuple(part.uses.copy().items()) for part in survey.parts.values()]
        uses = [[one for one in own if one[0] != "query"] for own in uses]
        self._outline = survey, len(survey.cast), uses, CLOCK.time_of(max(CLOCK.tick_at_or_after(duration), 1))

    @property
    def agents(self) -> list[str]:
        return [name for name in self.viewer.survey.parts if name is not None]

    def shown(self, project: Project) -> Project:
        """The project with the recording's cast and length."""
        if self._shown is None or self._shown[0] != self._outline or self._shown[1] is not project:
            survey, *_, duration = self._outline
            agent = project.preview.agent if project.preview.agent in self.agents else next(iter(self.agents), None)
            changes = {
                "entities": cast_of(survey, project),
                "simulation": CLOCK.changed(duration=duration),
                "preview": project.preview.changed(agent=agent, target=None),
            }
            self._shown = self._outline, project, project.model_copy(update=changes)
        return self._shown[2]

    def looking(self, tick: int) -> Looking:
        """Moving the playhead lets go of what was held, and of the end."""
        if self._tick not in (None, tick):
            self._tick, self._held, self.following = None, Looking(), False
        return NEWEST if self.following else self._held

    def hold(self, tick: int, looking: Looking) -> None:
        self._tick, self._held, self.following = tick, looking, False

    def follow(self, tick: int) -> None:
        self._tick, self._held, self.following = tick, Looking(), True

    def look_at_file(self) -> bool:
        """Say whether it has changed."""
        if time.monotonic() - self._looked_at < LOOK_SECONDS:
            return False
        before, self._stamp, self._looked_at = self._stamp, self._stamp_now(), time.monotonic()
        self.changes += before != self._stamp
        return before != self._stamp

    def _stamp_now(self) -> tuple[int, int] | None:
        with suppress(OSError):
            return (found.st_mtime_ns, found.st_size) if (found := self.path and self.path.stat()) else None
        return None
