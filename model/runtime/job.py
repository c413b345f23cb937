"""Queries and learning that are spread over frames."""

from collections import deque
from time import perf_counter
from typing import Any

from ..query.trace import Result
from ..steps import Steps


class Job:
    """A query under way: `done`, `result` and `cancel` are public."""

    def __init__(self, steps: Steps[Result], gives_way: bool = False) -> None:
        self._gives_way = gives_way
        self._steps: Steps[Result] | None = steps
        self._result: Result | None = None

    @property
    def done(self) -> bool:
        """It has finished, failed or been cancelled."""
        return self._steps is None

    @property
    def result(self) -> Result | None:
        """None unless it has finished."""
        return self._result

    def cancel(self) -> None:
        """Do no more of it. A job that is already done stays as it is."""
        self._steps = None

    def _advance(self) -> None:
        try:
            if self._steps is not None:
                next(self._steps)
        except StopIteration as end:
            self._steps, self._result = None, end.value
        except BaseException:
            self._steps = None
            raise


class JobQueue:
    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._spent: float | None = None  # This many seconds of the frame's budget are gone.

    def add(self, steps: Steps[Any], gives_way: bool = False) -> Job:
        """A job that gives way goes to the back after each piece, so that no other waits long for it."""
        self._jobs.append(Job(steps, gives_way))
        return self._jobs[-1]

    def work(self, seconds: float) -> None:
        """Advance the jobs, oldest first, by at least one piece and until the time is used up or all are done."""
        deadline = perf_counter() + seconds
        while self._jobs:
            if self._jobs[0].done:
                self._jobs.popleft()
                continue
            self._jobs[0]._advance()
            if self._jobs[0]._gives_way:
                self._jobs.rotate(-1)
            if perf_counter() >= deadline:
                break

    def start_frame(self) -> None:
        self._spent = None

    def work_within(self, budget: float) -> None:
        """As `work`, for all the calls of one frame together."""
        if self._jobs and (self._spent is None or self._spent < budget):
            spent, started = self._spent or 0.0, perf_counter()
            self.work(budget - spent)
            self._spent = spent + perf_counter() - started
