"""Time a 60 s scenario with 10 candidates, and weigh an hour of it."""

import json
import statistics
import sys
import time
import tracemalloc
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.target_scene import make_scenario

from navscope.model.declare.tree import replaced
from navscope.model.navigation.worlds import world_of
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.replay import Replay

WEIGHT = ("selectors", "pick", "profiles", 0, "tests", 1, "score", "weight")


def scenario(seconds):
    project = storage.from_text(Project, json.dumps(make_scenario(seconds)))
    world = world_of(project.level)
    Replay(project, world, 1).record()
    return project, world


def timed(play):
    started = time.perf_counter()
    return play().record(), time.perf_counter() - started


def speeds(repeats=5):
    project, world = scenario(60)
    for number in range(repeats):
        first, fresh = timed(lambda: Replay(project, world))
        edited = replaced(project, WEIGHT, 1.1 + number)
        yield fresh, timed(lambda edited=edited, first=first: Replay(edited, world).continuing(first))[1]


def peak_megabytes(seconds):
    project, world = scenario(seconds)
    tracemalloc.start()
    Replay(project, world).record()
    return tracemalloc.get_traced_memory()[1] / 1e6


if __name__ == "__main__":
    fresh, edited = (statistics.median(times) for times in zip(*speeds(), strict=True))
    print(f"60 s from scratch: {fresh:.2f} s; again after a change of weight: {edited:.2f} s (medians of 5)")
    if "--hour" in sys.argv:
        print(f"an hour: {peak_megabytes(3600):.0f} MB at the peak")
