"""Timing on a host whose speed wanders: contenders take turns, and are compared within each round."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

TRIES = 3


class Times(NamedTuple):
    """In milliseconds. CPU time is the calling thread's, so a peer's own worker threads come free."""

    wall: float
    cpu: float


def timed(work):
    wall, cpu = time.perf_counter(), time.thread_time()
    work()
    return Times(1000 * (time.perf_counter() - wall), 1000 * (time.thread_time() - cpu))


def best(work, tries=TRIES):
    """One turn in a round. Where the CPU clock is too coarse, as on Windows, wall time stands in for it."""
    wall, cpu = map(min, zip(*(timed(work) for _ in range(tries)), strict=True))
    return Times(wall, cpu if sys.platform != "win32" else wall)


def mean(work, tries):
    """One turn in a round, for work that differs from one time to the next."""
    total = best(lambda: [work() for _ in range(tries)], 1)
    return Times(total.wall / tries, total.cpu / tries)


def median(rounds, name, clock="cpu"):
    return statistics.median(getattr(one[name], clock) for one in rounds)


def ratio(rounds, first, second, clock="cpu"):
    """How many times as long the first takes as the second."""
    return statistics.median(getattr(one[first], clock) / getattr(one[second], clock) for one in rounds)


def python(*arguments, **environment):
    """What a new Python prints, with the benchmarks on its path, and the seconds that it took."""
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | environment
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], env=environment, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout, time.perf_counter() - started


def peak_memory():
    """Of this process, in words."""
    if (status := Path("/proc/self/status")).exists():  # on Linux, getrusage would count the parent's peak too
        return f"{int(status.read_text(encoding='utf-8').partition('VmHWM:')[2].split()[0]) * 1024 / 1e6:.0f} MB"
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.0f} MB"
