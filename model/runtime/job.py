"""A query that is spread over frames."""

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
