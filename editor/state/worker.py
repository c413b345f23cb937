"""Work off the main thread, where only the newest request matters."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


# This is set whenever work is done, so that an idle window draws at once.
WAKE = threading.Event()


class Worker(Generic[Job, Outcome]):
    """It runs `work` on the last job submitted; jobs that were overtaken while waiting are dropped."""

    def __init__(self, name: str, work: Callable[[Job], Outcome]) -> None:
        self._name, self._work = name, work
        self._lock = threading.Lock()
        self._waiting: list[Job] = []
        self._finished: list[Outcome | Exception] = []
        self._running = False
        self._began = 0.0
        self.asked: object = None

    def ask(self, key: object, job: Job) -> None:
        """Submit the job, unless the last one was asked for with an equal key."""
        if key != self.asked:
            self.asked = key
            self.submit(job)

    def submit(self, job: Job) -> None:
        with self._lock:
            self._waiting, was_running, self._running = [job], self._running, True
            self._began = self._began if was_running else time.monotonic()
        if not was_running:
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()

    @property
    def busy(self) -> bool:
        with self._lock:
            return self._running or bool(self._finished)

    @property
    def seconds_on_job(self) -> float:
        return time.monotonic() - self._began if self._running and not self._finished else 0.0

    def take(self) -> Outcome | None:
        """Give the newest outcome, once. If the work failed, its error is raised here."""
        with self._lock:
            outcome = self._finished.pop() if self._finished else None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _serve(self) -> None:
        more = True
        while more:
            with self._lock:
                job, self._began = self._waiting.pop(), time.monotonic()
            try:
                outcome = self._work(job)
            except Exception as error:
                outcome = error
            with self._lock:
                self._finished = [outcome]
                more = self._running = bool(self._waiting)
            WAKE.set()


class ByIdentity:
    """Two are equal only if they hold the very same object, which is all that an immutable project needs."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByIdentity) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)
