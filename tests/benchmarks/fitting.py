"""Fit random queries to expectations that come from hidden weights, and see how well the fit carries over.

A query has 4 to 6 scored tests of different kinds over a 21 × 21 grid, 1 m apart, on the courtyard. Its hidden weights
and its wrong starting weights are drawn apart, each 0.3 to 2 with either sign. A situation puts the agent and both
enemies on random walkable spots, with random facings. An expectation is `inside` a disc around the hidden pick.

`random`: the 12 expectations are in random situations, and there is one fit.
`corrective`: as a designer works. Each is made in the first of up to 100 random situations in which the present
weights pick more than 2 m from the hidden pick (or else where they pick furthest from it), and is followed by a fit.
Either way, the figures are for one fit of all 12 from the wrong weights, and 100 situations that nothing has seen.
"""

import argparse
import math
import statistics
import time

import numpy as np
import shapely

from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.expectations import EXPECTATIONS
from navscope.model.project.project import Project
from navscope.model.query.pipeline import run_query
from navscope.model.tuning.fitting import fit_query
from navscope.model.tuning.situations import situation_for
from navscope.model.world.plan import PlanView
from navscope.projects import examples

COUNT, UNSEEN, LOOKS, NEAR = 12, 100, 100, 2.0
BELL = {"type": "points", "points": [[0, 0], [0.4, 1], [1, 0]]}
KINDS = [
    ({"type": "distance", "context": "target"}, {}),
    ({"type": "distance", "context": "enemies"}, {"range": [0, 30], "curve": BELL}),
    ({"type": "path_length", "context": "self"}, {"prefer": "low"}),
    ({"type": "visible", "context": "enemies", "item_height": 0.9}, {"prefer": "low"}),
    ({"type": "facing", "context": "target"}, {"range": [-1, 1]}),
    ({"type": "directness", "context": "target"}, {"range": [-1, 1]}),
    ({"type": "clearance"}, {}),
    ({"type": "elevation", "context": "target"}, {}),
    ({"type": "path_exposure", "context": "enemies"}, {"prefer": "low"}),
]
COURTYARD = storage.load(Project, examples()["courtyard"]).changed(expectations=[])
WORLD = LevelWorld(COURTYARD.level)


class Trial:
    def __init__(self, seed, radius):
        self.chance, self.radius = np.random.default_rng(seed), radius
        kinds = [KINDS[index] for index in self.chance.permutation(len(KINDS))[: self.chance.integers(4, 7)]]
        self.hidden, self.wrong = self._weighted(kinds), self._weighted(kinds)
        self.unseen = [self.situation() for _ in range(UNSEEN)]

    def _weighted(self, kinds):
        weights = (self.chance.uniform(0.3, 2, len(kinds)) * self.chance.choice([-1, 1], len(kinds))).round(2).tolist()
        tests = [
            test | {"id": f"t{index}", "score": score | {"weight": weight}}
            for index, ((test, score), weight) in enumerate(zip(kinds, weights, strict=True))
        ]
        generator = {"type": "grid", "context": "self", "half_size": 10, "spacing": 1}
        return COURTYARD.changed(queries={"q": {"options": [{"name": "all", "generator": generator, "tests": tests}]}})

    def situation(self):
        """With the hidden weights' pick there."""
        names = ("guard", "player", "raider")
        while True:
            xy, spots = PlanView(WORLD).project(self.chance.uniform((0, 0), (48, 32), (3, 2)), 0.4)
            facings = self.chance.uniform(-180, 180, 3).round().tolist()
            if (spots >= 0).all():
                fields = {"name": "r", "query": "q", "positions": dict(zip(names, xy.tolist(), strict=True))}
                fields["facings"] = dict(zip(names, facings, strict=True))
                if (wanted := pick(self.hidden, fields)) is not None:
                    return fields, wanted

    def expectation(self, fields, wanted):
        return fields | {"inside": shapely.Point(wanted).buffer(self.radius, 4).exterior.coords[:-1]}

    def random_expectations(self):
        return [self.expectation(*self.situation()) for _ in range(COUNT)]

    def corrective_expectations(self):
        expectations, present = [], self.wrong
        for _ in range(COUNT):
            misses = []
            while len(misses) < LOOKS and not (misses and misses[-1][0] > NEAR):
                fields, wanted = self.situation()
                misses.append((math.dist(pick(present, fields), wanted), fields, wanted))
            expectations.append(self.expectation(*max(misses, key=lambda miss: miss[0])[1:]))
            present = fit_query(present.changed(expectations=expectations), WORLD, "q").project
        return expectations

    def agreement(self, project):
        return statistics.mean(math.dist(pick(project, fields), wanted) <= NEAR for fields, wanted in self.unseen)


def pick(project, fields):
    situation = situation_for(project, WORLD, EXPECTATIONS.parse(fields | {"finds": True}))
    picked = run_query(project.scope(), "q", situation).picked
    return picked[0].position[:2] if picked else None


def measure(seed, protocol, radius):
    trial = Trial(seed, radius)
    project = trial.wrong.changed(expectations=getattr(trial, f"{protocol}_expectations")())
    wall, cpu = time.perf_counter(), time.process_time()
    fit = fit_query(project, WORLD, "q")
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return fit.met, trial.agreement(trial.wrong), trial.agreement(fit.project), wall, cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("protocol", choices=["random", "corrective"])
    parser.add_argument("--radius", type=float, default=1.0, help="of an expectation's disc, in metres")
    parser.add_argument("--queries", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=0, help="use 1000 or more while working on the fit")
    asked = parser.parse_args()
    measure(999, "random", asked.radius)  # imports and compiles
    seeds = range(asked.first_seed, asked.first_seed + asked.queries)
    met, before, after, wall, cpu = np.array([measure(seed, asked.protocol, asked.radius) for seed in seeds]).T
    print(f"{asked.protocol}, discs of {asked.radius:g} m: all {COUNT} met in {sum(met == COUNT)} of {len(met)}")
    print(f"within {NEAR:g} m when unseen: {before.mean():.1%} before, {after.mean():.1%} after", end=" ")
    print(f"(± {after.std(ddof=1) / len(after) ** 0.5:.1%}; median {np.median(after):.0%}, worst {after.min():.0%})")
    for name, seconds in (("wall", wall), ("CPU", cpu)):
        print(f"{name}: median {np.median(seconds):.2f} s, longest {seconds.max():.2f} s")
