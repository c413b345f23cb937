"""Playing scenarios: a crowd of living agents, and one selector again and again."""

import json
import tracemalloc

from support.target_scene import make_scenario

from navscope.model.declare.tree import replaced
from navscope.model.level.world import LevelWorld
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text
from navscope.model.simulation.playthrough import Playthrough

from .timing import best, median

WEIGHT = ("selectors", "pick", "profiles", 0, "tests", 1, "score", "weight")


def warmed(data):
    project = from_text(Project, json.dumps(data))
    Playthrough(project, LevelWorld(project.level), 1).record()
    return project, LevelWorld(project.level)


def replay():
    """60 s of one agent and 10 candidates (wanted: 0.5 s after a change of weight)"""
    for seed in range(3):
        rounds = [_replay_round(*warmed(make_scenario(60, seed))) for _ in range(3)]
        fresh, again = (median(rounds, name) / 1000 for name in ("fresh", "again"))
        print(f"  seed {seed}: from scratch {fresh:.2f} s; again after a change of weight {again:.2f} s")


def _replay_round(project, world):
    first, edited = Playthrough(project, world), replaced(project, WEIGHT, 1.1)
    return {
        "fresh": best(first.record, 1),
        "again": best(lambda: Playthrough(edited, world).continuing(first).record(), 1),
    }


def hour():
    """the memory that an hour of the `replay` scenario takes"""
    project, world = warmed(make_scenario(3600))
    tracemalloc.start()
    Playthrough(project, world).record()
    print(f"  {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at the peak, by tracemalloc")
    tracemalloc.stop()
