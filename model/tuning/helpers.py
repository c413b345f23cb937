"""Other processes that do a share of the work, since one Python process keeps only one core busy."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..declare.errors import InputError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

# Starting a helper takes a second or two, so work that ends sooner than this is done without any.
ALONE_SECONDS = 0.3


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class Helper(Generic[Job, Outcome]):
    """It calls its own copy of `work`, which may keep what it likes between jobs. Use it from one thread.

    It ends when this process has, however that ends. If it has ended, calling it raises EOFError or OSError.
    """

    def __init__(self, work: Callable[[Job], Outcome]) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy locks that other threads hold.
        self._pipe, theirs = context.Pipe()
        # The work goes as bytes, or starting the process would wait for it to import the work's classes.
        self._process = context.Process(target=_serve, args=(theirs, pickle.dumps(work)), daemon=True)
        self._process.start()
        theirs.close()
        self._is_ready = False

    def wait_until_ready(self) -> None:
        self._is_ready = self._is_ready or self._pipe.recv()

    def __call__(self, job: Job) -> Outcome:
        self.wait_until_ready()
        self._pipe.send(job)
        if isinstance(outcome := self._pipe.recv(), InputError):
            raise outcome
        return outcome

    def close(self) -> None:
        self._process.terminate()
        self._process.join()


def _serve(pipe: Any, pickled: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the process that started it.
    work = pickle.loads(pickled)
    with suppress(EOFError, ConnectionError):
        pipe.send(True)
        while True:
            try:
                pipe.send(work(pipe.recv()))
            except InputError as error:
                pipe.send(error)


def on_all_cores(make_work: Callable[[], Callable[[Job], Outcome]], jobs: Sequence[Job]) -> list[Outcome]:
    """The outcome of each job, in order. This process works too, and takes over from a helper that fails."""
    waiting, outcomes, finished = deque(enumerate(jobs)), dict[int, Outcome](), threading.Event()
    helpers: list[Helper[Job, Outcome]] = []
    busy = [threading.Lock() for _ in range(min(cores() - 1, len(jobs) // 2))]

    def work_off(work: Callable[[Job], Outcome]) -> None:
        while True:
            try:
                place, job = waiting.popleft()
            except IndexError:
                return
            outcomes[place] = work(job)

    def help_out(lock: threading.Lock) -> None:
        with suppress(EOFError, OSError, InputError):
            with lock:
                if finished.wait(ALONE_SECONDS) or not waiting:
                    return
                helpers.append(helper := Helper(make_work()))
            helper.wait_until_ready()
            with lock:
                work_off(helper)

    for lock in busy:
        threading.Thread(target=help_out, args=(lock,), name="helper", daemon=True).start()
    try:
        work_off(own := make_work())
    finally:
        waiting.clear()
        finished.set()
        for lock in busy:
            with lock:  # Its helper finishes the job in hand.
                pass
        for helper in helpers:
            helper.close()
    return [outcomes[place] if place in outcomes else own(job) for place, job in enumerate(jobs)]
