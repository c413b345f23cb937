"""Going through a fair sample of a recording's answers, a little at a time."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from ..declare.errors import InputError
from ..recording.entries import Chose
from ..recording.reader import Recording
from ..recording.recorded_world import Answered
from .decided import Decided, decisions_in

MOST_BLOCKS = 500


class Inspection:
    """Of a long recording it takes every so many blocks, so that it is soon done."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.blocks, self.inspected = recording, 0, 0

    def go_on(self, budget: float = math.inf) -> "Inspection":
        deadline = time.perf_counter() + budget
        while self.blocks < len(self.recording) and time.perf_counter() < deadline:
            for decided in decisions_in(self.recording, self.blocks):
                with suppress(InputError):
                    if not isinstance(decided.entry, Chose):
                        self.inspect(decided, decided.answers())
                        self.inspected += 1
            self.blocks += len(self.recording) // MOST_BLOCKS + 1
        return self

    def inspect(self, decided: Decided, answers: Sequence[Answered]) -> None:
        raise NotImplementedError
