"""Seeded projects that draw on every declared kind and field, so that a new one is tried without being listed here."""

import random

from navscope.model.declare.hints import Choice, Flag, Name, Number, Numbers, Part, Several
from navscope.model.declare.notes import NOTE
from navscope.model.declare.spec import Family
from navscope.model.neuro.controller import SENSES
from navscope.model.project.project import Project
from navscope.model.query.curves import CURVES
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.query import Projection
from navscope.model.query.tests import TESTS, PointTest
from navscope.model.query.tests.base import Current
from navscope.model.targeting.selector import MODES, Perception

CONTEXTS = {
    "enemies": {"tag": "enemy"},
    "friends": {"tag": "friend"},
    "allies": {"tag": "friend", "without_self": True},
    "heading": {"destinations": "allies"},
    "some": {"entities": ["e1", "e4"]},
    "nobody": {"tag": "unused"},
}
# These keep the points and the rays few, in place of the ranges of the editor's sliders.
RANGES = {"half_size": (1, 3.5), "spacing": (1, 2.5), "distance": (2, 5), "count": (1, 9), "rings": (1, 3)}
RANGES |= {"radius": (1, 6), "inner_radius": (0, 4), "outer_radius": (1, 6), "angle_step": (30, 90), "size": (0, 6)}
RANGES |= {"cells": (1, 3), "offset": (-2, 2), "rows": (1, 2), "columns": (1, 2), "max_distance": (0.5, 2.5)}
RANGES |= {"threshold": (0, 1), "seed": (-9, 9), "sight_range": (4, 15), "field_of_view": (150, 360), "memory": (0, 2)}
RANGES |= {"hearing_range": (0, 4), "interval": (0, 1), "per_tick": (1, 3), "grace": (0, 1), "gap": (0.3, 1.2)}
ACTIONS = ["attack", "hide", "wait"]


class Dice(random.Random):
    builds_on_base = False

    def chance(self, share):
        return self.random() < share

    def member(self, family, **fields):
        kinds = [kind for kind in family.members if "." not in kind and (kind != "query" or self.builds_on_base)]
        kind = self.choice(kinds)
        return (
            {family.key: kind}
            | self.fields(family.members[kind], skip=PointTest.slots() if family is TESTS else ())
            | fields
        )

    def fields(self, spec, skip=()):
        wanted = {key: slot for key, slot in spec.slots().items() if key not in (*skip, NOTE)}
        return {key: self.value(key, slot.hint) for key, slot in wanted.items() if slot.required or self.chance(0.5)}

    def value(self, key, hint):
        match hint:
            case Number():
                return self.number(hint, *RANGES.get(key, hint.slider or (0, 1)))
            case Numbers():
                return [self.value(key, hint.each) for _ in hint.parts]
            case Flag() | Choice():
                return self.choice([False, True] if isinstance(hint, Flag) else list(hint.words))
            case Part(of=Family()):
                return self.member(hint.of)
            case Several():
                return [self.value(key, hint.each) for _ in range(self.randint(hint.at_least, 2))]
            case Name(of="context"):
                return self.choice(["self", "self", "target", "enemies", *CONTEXTS, *["picks"] * self.builds_on_base])
            case Name():
                known = {"query": ["base"], "attribute": ["health", "rank"], "tag": ["enemy", "cover"]}
                known |= {"obstacle tag": ["cover"], "area tag": ["zone"], "event": ["damaged", "action_finished"]}
                return self.choice(known[hint.of])
        raise NotImplementedError(f"no random value is known for {key}")

    def number(self, hint, low, high):
        if not hint.fixed and self.chance(0.1):
            return {"attribute": "health", "from": [1, 0], "to": [self.uniform(low, high), self.uniform(low, high)]}
        return self.randint(low, high) if hint.whole else self.uniform(low, high)

    def score(self):
        weight = self.choice([1, self.uniform(-1, 3), {"param": "weight"}])
        span = {"range": [self.uniform(-1, 1), self.uniform(1, 12)]} if self.chance(0.5) else {}
        return {"weight": weight, "prefer": self.choice(["low", "high"]), "curve": self.member(CURVES)} | span

    def when(self):
        conditions = [{"has_target": self.chance(0.8)}, {"attribute": "health", "min": self.uniform(0, 0.6)}]
        return {"when": [one for one in conditions if self.chance(0.12)], "enabled": self.chance(0.95)}

    def tests(self):
        return [self.test(f"t{self.random()}") for _ in range(self.randint(1, 4))]

    def test(self, name):
        test = self.member(TESTS, id=name, combine=self.choice([None, None, "min", "max", "mean", "sum"])) | self.when()
        bounds = [{"min": self.uniform(-0.5, 0.7)}, {"max": self.uniform(0.5, 14)}]
        rule = self.choice([{"equals": self.chance(0.5)}] * 3 * TESTS.members[test["type"]].yes_no + bounds)
        uses = self.choice([{"filter": rule}, {"filter": rule, "score": self.score()}, *[{"score": self.score()}] * 3])
        favour = {"current": self.fields(Current)} if self.chance(0.4) else {}
        return test | uses | favour | {"if_empty": "reject" if self.chance(0.1) else "skip"}

    def shared(self, name):
        return {"name": name, "total": "product" if self.chance(0.2) else "sum", "tests": self.tests()} | self.when()

    def option(self, name):
        projection = self.fields(Projection) if self.chance(0.8) else None
        return self.shared(name) | {
            "generator": self.member(GENERATORS),
            "projection": projection,
            "in_the_air": self.chance(0.3),
        }

    def query(self):
        options = [self.option(name) for name in "abc"[: self.randint(2, 3)]]
        return {"params": {"weight": self.uniform(0.5, 2)}, "options": options, "pick": self.member(PICKS)}

    def selector(self, candidates):
        sticky = {
            "current_bonus": self.uniform(0, 0.3),
            "switch_ratio": self.uniform(1, 1.3),
            "min_time": self.random(),
        }
        profiles = [self.shared(name) | {key: one for key, one in sticky.items() if self.chance(0.4)} for name in "ab"]
        perception = self.fields(Perception) if self.chance(0.6) else None
        rules = {"candidates": candidates, "perception": perception, "mode": self.member(MODES), "profiles": profiles}
        return rules | {"params": {"weight": self.uniform(0.5, 2)}}

    def controller(self):
        read = {"attribute": "health", "context": "enemies", "query": "base", "within": self.uniform(2, 9)}
        inputs = [
            {"name": sense, "sense": sense, "max": self.uniform(1, 6), "whole": self.chance(0.3)}
            | {key: read[key] for key in SENSES[sense].keys}
            for sense in self.sample(list(SENSES), 3)
        ]
        weights = [[self.uniform(-1, 1) for _ in ACTIONS] for _ in inputs]
        network = {"hidden": [], "layers": [{"weights": weights, "biases": [1, 0.5, 0]}]}
        considerations = [
            {"action": action, "input": one["name"], "score": {"weight": self.uniform(0.2, 2) / rank, "prefer": prefer}}
            for rank, (action, one, prefer) in enumerate(zip(ACTIONS, inputs, ("high", "low", "low"), strict=True), 1)
        ]
        kind = self.choice([network, {"type": "utility", "considerations": considerations}])
        return {"inputs": inputs, "actions": ACTIONS} | kind

    def behaviour(self, selector):
        queries = dict(zip(ACTIONS, self.sample(["first", "second"], 2), strict=False))
        numbers = {"recheck": self.choice([0, 0.5, 1]), "margin": self.uniform(0, 0.2), "spacing": self.uniform(0, 2.5)}
        numbers |= {"damage": 0.07, "attack_range": self.uniform(1, 12), "params": {"first": {"weight": self.random()}}}
        return {"selector": selector, "controller": "brain", "queries": queries} | numbers

    def entity(self, number, spot):
        attributes = {"health": self.uniform(0.3, 1)} | ({"rank": self.randint(0, 3)} if self.chance(0.7) else {})
        tags = ["friend" if number < 3 else "enemy", *["cover"] * self.chance(0.3)]
        entity = {"id": f"e{number}", "position": spot, "facing": self.uniform(-180, 180), "tags": tags}
        return entity | {"eye_height": self.uniform(1, 2), "attributes": attributes}


def random_project(seed, level):
    """Three friends and three enemies, with the queries `first` and `second`, and a behaviour for each side."""
    dice, (left, bottom, right, top) = Dice(seed), level.bounds
    heights = [[0], [0], [3.2]] if level.has_floors else [[]]
    spots = [
        [dice.uniform(left + 3, right - 3), dice.uniform(bottom + 3, top - 3), *dice.choice(heights)] for _ in range(6)
    ]
    base, dice.builds_on_base = dice.query(), True
    return Project.parse(
        {
            "level": level,
            "entities": [dice.entity(number, spot) for number, spot in enumerate(spots)],
            "contexts": CONTEXTS | {"picks": {"query": "base"}},
            "queries": {
                "base": base | {"pick": {"mode": "top", "count": 2}},
                "first": dice.query(),
                "second": dice.query(),
            },
            "selectors": {
                "foes": dice.selector(dice.choice(["enemies"] * 5 + ["heading"])),
                "prey": dice.selector("friends"),
            },
            "controllers": {"brain": dice.controller()},
            "behaviours": {"friend": dice.behaviour("foes"), "enemy": dice.behaviour("prey")},
        }
    )
