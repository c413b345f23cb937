"""The one frame that a game's agents tick in, so that what they have in common is found out once."""

from collections.abc import Callable
from dataclasses import replace
from operator import is_

from .frame import Frame


class Ticks:
    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._made_of: tuple[object, ...] = ()
        self._done: dict[tuple[str, str], None] = {}

    def end_frame(self) -> None:
        self._frame = None

    def frame(self, tick: tuple[str, str], made_of: tuple[object, ...], make: Callable[[], Frame]) -> Frame:
        """A `tick` names a behaviour or selector, and an agent. One that comes again begins a new frame."""
        if self._frame is None or tick in self._done or not all(map(is_, made_of, self._made_of)):
            frame, expected = make(), dict.fromkeys(agent for _, agent in self._done)
            company = [frame.entities[name] for name in expected if name in frame.entities]
            self._frame = replace(frame, situation=frame.situation.with_roles(company=company))
            self._made_of, self._done = made_of, {}
        self._done[tick] = None
        return self._frame
