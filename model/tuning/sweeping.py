"""Running a sweep: coarse to fine, in this thread at once, and in other processes too if it is long enough.

A run holds Python's lock most of the time, so threads do not add up. Processes do, but take a second or so to start.
"""

import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import cached_property
from queue import SimpleQueue
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..level.baker import Baker
from . import helpers
from .sweep_plans import NO_OUTCOME, SweepPlan
from .sweeps import Sweep

if TYPE_CHECKING:
    from ..level.world import LevelWorld

SHOWN_EVERY, BATCH_SECONDS = 0.1, 0.05
WORTH_PROCESSES = 3.0  # Other processes are started only if this many seconds of work are left.
MOST_PROCESSES = 16  # Each process needs memory for its own copy of the world.


def sweep(
    plan: SweepPlan, world: "LevelWorld", cores: int | None = None, worth_processes: float = WORTH_PROCESSES
) -> Generator[Sweep, None, None]:
    """Yields the sweep so far about ten times a second, and last the whole. Close the generator to cancel."""
    inputs, places = plan.change.samples(plan.project, world)
    waiting, done = deque(_coarse_to_fine(places).tolist()), np.zeros(len(inputs), np.bool_)
    outcomes, shown, quickest = np.full(len(inputs), NO_OUTCOME), time.perf_counter(), np.inf
    size, batches = 1, 0
    with closing(_WorkerPool(plan, min(cores or helpers.cores(), MOST_PROCESSES) - 1)) as workers:
        while waiting or workers.busy:
            workers.hand_out(waiting, inputs, size)
            if batch := _take(waiting, size):
                started = time.perf_counter()
                outcomes[batch], done[batch] = plan.outcomes(world, inputs[batch]), True
                each = (time.perf_counter() - started) / len(batch)
                batches, quickest = batches + 1, min(quickest, each)
                size = max(min(int(BATCH_SECONDS / each), 2 * size), 1)
                # The first batches do not count, as they may have waited for kernels to load.
                if batches > 3 and quickest * len(waiting) >= worth_processes:
                    workers.start()
            for batch, found in workers.collect(waiting, 0 if waiting else SHOWN_EVERY):
                outcomes[batch], done[batch] = found, True
            if time.perf_counter() - shown > SHOWN_EVERY and not done.all():
                yield Sweep(plan, inputs, done.copy(), outcomes.copy())
                shown = time.perf_counter()
    yield Sweep(plan, inputs, done, outcomes)


def _coarse_to_fine(places: Ints) -> Ints:
    """The order in which to run the samples: every 2^k-th comes before those between, and equals are spread out."""
    bits = np.bitwise_or.reduce(places, axis=1) | 1 << 30
    return np.lexsort((np.arange(len(places)) * 0.6180339887 % 1, -(bits & -bits)))


def _take(waiting: deque[int], size: int) -> list[int]:
    return [waiting.popleft() for _ in range(min(size, len(waiting)))]


class _WorkerPool:
    """Processes that get work only once they are ready. What a failed one leaves is done in the calling thread."""

    def __init__(self, plan: SweepPlan, count: int) -> None:
        self._plan, self._count = plan, count
        self._helpers: list[helpers.Helper[Floats, np.ndarray]] = []
        self._idle: SimpleQueue[helpers.Helper[Floats, np.ndarray]] = SimpleQueue()
        self._threads = ThreadPoolExecutor(max(count, 1), "sweep")  # Each waits for a helper.
        self._ready_checks: list[Future[None]] = []
        self._running: dict[Future[np.ndarray], list[int]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(self) -> None:
        try:
            while len(self._helpers) < self._count:
                self._helpers.append(helpers.Helper(_Sampler(self._plan)))
                self._ready_checks.append(self._threads.submit(self._enlist, self._helpers[-1]))
        except OSError:
            self._count = 0

    def _enlist(self, helper: helpers.Helper[Floats, np.ndarray]) -> None:
        try:
            helper(np.empty((0, 2)))  # This makes it bake the level.
        finally:
            self._idle.put(helper)

    def _outcomes(self, inputs: Floats) -> np.ndarray:
        helper = self._idle.get()
        try:
            return helper(inputs)
        finally:
            self._idle.put(helper)

    def hand_out(self, waiting: deque[int], inputs: Floats, size: int) -> None:
        if any(one.done() for one in self._ready_checks):
            while len(self._running) < 3 * self._count and len(waiting) > size:
                batch = _take(waiting, size)
                self._running[self._threads.submit(self._outcomes, inputs[batch])] = batch

    def collect(self, waiting: deque[int], seconds: float) -> list[tuple[list[int], np.ndarray]]:
        found = []
        for future in wait(self._running, seconds, FIRST_COMPLETED).done:
            batch = self._running.pop(future)
            if future.exception() is None:
                found.append((batch, future.result()))
            else:  # A fault in the query will come up again in this thread, with its path.
                waiting.extendleft(batch)
                self._count = 0
        return found

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for helper in self._helpers:
            helper.close()


class _Sampler:
    """Each helper has one, with its own copy of the world."""

    def __init__(self, plan: SweepPlan) -> None:
        self._plan = plan

    @cached_property
    def _world(self) -> "LevelWorld":
        return Baker().world(self._plan.project.level)

    def __call__(self, inputs: Floats) -> np.ndarray:
        return self._plan.outcomes(self._world, inputs)
