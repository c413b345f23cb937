"""Queries that are spread over frames."""

from collections import deque
from time import perf_counter

from ..query.trace import Result
from ..steps import Steps


class Job:
    """A query under way: `done`, `result` and `cancel` are public."""

    def __init__(self, steps: Steps[Result]) -> None:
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

    def add(self, steps: Steps[Result]) -> Job:
        self._jobs.append(Job(steps))
        return self._jobs[-1]

    def work(self, seconds: float) -> None:
        """Advance the jobs, oldest first, by at least one piece and until the time is used up or all are done."""
        deadline = perf_counter() + seconds
        while self._jobs:
            if self._jobs[0].done:
                self._jobs.popleft()
                continue
            self._jobs[0]._advance()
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
