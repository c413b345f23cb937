"""Work off the main thread, where only the newest request matters."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Worker(Generic[Job, Outcome]):
    """Runs `work` on the last job submitted; jobs that were overtaken while waiting are dropped."""

    def __init__(self, name: str, work: Callable[[Job], Outcome], wake: threading.Event) -> None:
        self._work, self._wake = work, wake
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._finished: list[Outcome | Exception] = []
        self._running = False
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting = [job]
            self._changed.notify()

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._waiting or self._running or self._finished)

    def take(self) -> Outcome | None:
        """The newest outcome, once. If the work failed, its error is raised here."""
        with self._changed:
            outcome = self._finished.pop() if self._finished else None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                job, self._running = self._waiting.pop(), True
            try:
                outcome = self._work(job)
            except Exception as error:
                outcome = error
            with self._changed:
                self._finished, self._running = [outcome], False
            self._wake.set()


class Same:
    """Equal only to another that holds the very same object, which is all that an immutable project needs."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)
