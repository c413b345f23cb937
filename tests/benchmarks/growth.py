"""How the time of every generator, test and pick grows with the standard scene, on each kind of navgraph."""

import functools
import json
import math
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from support.sketches import box
from support.standard_scene import make_scene

from navscope.editor import cli
from navscope.model.level.memo import Memo
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.world import LevelWorld
from navscope.model.project.project import Project
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.pipeline import run_query
from navscope.model.query.tests import TESTS
from navscope.model.rules.text import from_data
from navscope.model.scene import situation_of

from .timing import best, median, peak_memory, python, ratio

MOST_GROWTH = 15
KINDS = ("grid", "mesh", "waypoints")
ROUNDS = 5


class Stage:
    """The standard scene, with what any node could ask about: tags, attributes, markers, slow ground and doors."""

    def __init__(self, size, kind):
        data, chance = make_scene(size), random.Random(0)
        level, self.size = data["level"], size
        self.half = (side := level["bounds"][2]) / 2
        spots = [(chance.uniform(0, side - 5), chance.uniform(0, side - 5)) for _ in range(200 * size)]
        level["areas"] = [
            {"id": f"mud_{k}", "polygon": box(x, y, x + 5, y + 4), "cost": 3, "tags": ["zone"]}
            for k, (x, y) in enumerate(spots[: 20 * size])
        ]
        level["obstacles"] += [
            {"id": f"wall_{k}_{start}", "polygon": box(x + start, y, x + start + 10, y + 0.3)}
            for k, (x, y) in enumerate(spots[-4 * size :])
            for start in (-11, 1)
        ]
        level["obstacles"] = [one | {"tags": ["cover"]} for one in level["obstacles"]]
        data["entities"] += [
            {"id": f"marker_{k}", "position": spot, "tags": ["cover"], "attributes": {"health": k}}
            for k, spot in enumerate(spots)
        ]
        data["contexts"]["markers"] = {"tag": "cover"}
        level["navigation"] = {"type": "mesh" if kind == "mesh" else "grid"}
        project = from_data(Project, data)
        if kind == "waypoints":
            project = project.changed(level=project.level.changed(navigation=placed_waypoints(project.level, 2)))
        self.project, self.world = project, LevelWorld(project.level)
        self.grid = project.queries["cover"].options[0].generator

    def grown(self, kind):
        """A generator or a pick that covers the level, with more points in step with its area."""
        lengths = dict.fromkeys(("half_size", "radius", "outer_radius", "distance"), self.half)
        wanted = lengths | {"count": 100 * self.size, "min_spacing": 3, "query": "all", "generators": [self.grid]}
        wanted |= {"size": (2 * self.half, 2 * self.half, 1), "cells": (int(2 * self.half), int(2 * self.half), 1)}
        wanted |= {"angle_step": 1 / math.sqrt(self.size), "context": "markers" if kind.kind == "entities" else "self"}
        return kind.starter(**{key: value for key, value in wanted.items() if key in kind.slots()})

    def work(self, family, kind):
        """One run of a query that is about this node. A generator is timed with its projection, a test on its own."""
        option, pick = {"name": "only", "generator": self.grid, "projection": {"max_distance": 2}}, {}
        if family is GENERATORS:
            option["generator"] = self.grown(kind)
        elif family is TESTS:
            option["tests"] = [kind.starter(id="it", filter=None, score={})]
        else:
            option["tests"], pick = [TESTS.members["distance"].starter(id="it")], self.grown(kind)
        everything = {"options": [{"name": "all", "generator": self.grid}], "pick": {"mode": "all"}}
        project = self.project.changed(queries={"main": {"options": [option], "pick": pick}, "all": everything})
        situation = replace(situation_of(project, self.world, target="enemy_0"), executor=None)
        run = functools.partial(run_query, project.scope(), "main")
        trace = run(situation, {}).attempts[-1].trace
        points = trace.points.take(trace.ranked.placed())
        assert len(points), f"{kind.kind} has no points to work on"
        if family is PICKS:
            totals, xy = trace.ranked.totals[trace.ranked.ranking], trace.points.xy[trace.ranked.ranking]
            return lambda: pick.choose(pick.pool(totals, xy), 0)

        def afresh():
            self.world._memo = Memo()
            return option["tests"][0].measure(situation, points) if family is TESTS else run(replace(situation), {})

        return afresh


def main(kinds=KINDS, only=()):
    """every generator, test and pick at ten times the size, with nothing remembered (wanted: at most 15x the time)"""
    over = []
    for navgraph in kinds:
        stages = {"small": Stage(1, navgraph), "large": Stage(10, navgraph)}
        for noun, family in {"generator": GENERATORS, "test": TESTS, "pick": PICKS}.items():
            for name, kind in family.members.items():
                if (only and name not in only) or (family is PICKS and navgraph != KINDS[0]):
                    continue
                works = {size: stage.work(family, kind) for size, stage in stages.items()}
                rounds = [{size: best(work, 1) for size, work in works.items()} for _ in range(ROUNDS)]
                growth, label = ratio(rounds, "large", "small"), f"{navgraph}, {noun} {name}"
                print(f"  {label}: {median(rounds, 'small'):.2f} to {median(rounds, 'large'):.2f} ms ({growth:.1f}x)")
                over += [label] * (growth > MOST_GROWTH)
    print(f"  over {MOST_GROWTH}x: {'; '.join(over) or 'none'}")


def graph():
    """write the standard scene's navgraph as GraphML, in a new process (wanted: under 500 MB)"""
    with tempfile.TemporaryDirectory() as folder:
        scene, output = Path(folder, "scene.json"), Path(folder, "scene.graphml")
        scene.write_text(json.dumps(make_scene()), encoding="utf-8")
        printed, seconds = python("-c", "from benchmarks.growth import weigh; weigh()", "graph", scene, "-o", output)
        print(f"  {output.stat().st_size / 1e6:.0f} MB in {seconds:.1f} s; peak memory {printed.splitlines()[-1]}")


def weigh():
    try:
        cli.main()
    finally:
        print(peak_memory())
