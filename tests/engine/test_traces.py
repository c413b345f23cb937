"""Whole traces of random queries on random levels, point by point against the oracle."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.oracle_query import OracleScene, best_first
from support.random_levels import random_level, spot_in
from support.sketches import entity

from navscope.model import Scene
from navscope.model.project.project import Project
from navscope.model.query import assess

CURVES = [
    {"type": "linear"},
    {"type": "power", "exponent": 2.5},
    {"type": "points", "points": [[0, 0.2], [0.4, 1], [1, -0.5]]},
]


def random_tests(chance):
    fields = {
        "distance": {"mode": chance.choice(["2d", "3d"]), "filter": {"min": 1, "max": 40}},
        "visible": chance.choice([{}, {"item_height": 0.9}, {"filter": {"equals": False}}]),
        "path_length": chance.choice([{}, *[{"unreachable": "keep"}] * 3, {"filter": {"max": 25}}]),
        "elevation": chance.choice([{}, {"filter": {"min": -2}}]),
        "facing": chance.choice([{}, {"filter": {"max": 0.9}}]),
    }
    tests = []
    for kind, own in fields.items():
        score = {"weight": chance.uniform(-2, 3), "prefer": chance.choice(["high", "low"])}
        score |= {"curve": chance.choice(CURVES)} | chance.choice([{}, {}, {"range": [-0.5, 7]}])
        context = chance.choice(["self", "target", "enemies", "enemies", "pair"])
        combine = chance.choice([{}, {}, *({"combine": word} for word in ("min", "max", "mean", "sum"))])
        tests.append({"id": kind, "type": kind, "context": context, "score": score} | own | combine)
    return chance.sample(tests, len(tests))


def random_project(seed):
    chance, level = random.Random(seed), random_level(seed)
    entities = [
        entity(f"e{n}", *spot_in(chance, level["bounds"], -1), *["enemy"] * (n in (1, 2, 4)), "anyone")
        | {"facing": chance.uniform(-360, 360), "eye_height": chance.uniform(0.6, 2.4)}
        | {"attributes": {"health": chance.random()} if n % 5 else {}}
        for n in range(25)
    ]
    grid = {"type": "grid", "context": "pair", "half_size": 4.5, "spacing": chance.choice([0.9, 1.3])}
    projection = chance.choice([{}, {}, {"projection": None}, {"projection": {"max_distance": 2}}])
    option = {"name": "only", "generator": grid, "tests": random_tests(chance)} | projection
    if seed % 4 == 3:
        option["generator"] = {"type": "entities", "context": "all"}
        option["tests"].append({"id": "health", "type": "attribute", "name": "health", "score": {}})
    return {
        "level": level,
        "entities": entities,
        "contexts": {
            "enemies": {"tag": "enemy"},
            "all": {"tag": "anyone"},
            "pair": {"entities": ["e3", "e0"]},
        },
        "queries": {"main": {"options": [option], "pick": {"mode": "all"}}},
        "preview": {"agent": "e0", "target": "e1"},
    }


def only_option(project):
    return project["queries"]["main"]["options"][0]


def run(project):
    return Scene(Project.parse(project)).run().to_json(trace=True)


def close(expected):
    return pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_every_point_agrees_with_the_oracle(seed):
    project = random_project(seed)
    result, expected = run(project), OracleScene(project).trace(only_option(project))
    for point, wanted in zip(result["trace"][0]["points"], expected, strict=True):
        assert point["generated"][:2] == close(wanted["generated"])
        for key in ("position", "rejected_by", "scores", "total"):
            assert point[key] == close(wanted[key]), (key, point, wanted)
        values = {name: value for name, value in wanted["values"].items() if value is not None}
        assert point["values"] == close({name: None if v == math.inf else v for name, v in values.items()})
    for pick, wanted in zip(result["picked"], best_first(expected), strict=True):
        assert pick["position"] == close(wanted["position"])
        assert pick["entity"] == (wanted["entity"] or {}).get("id")


def test_the_random_queries_meet_every_fate():
    traces = [run(random_project(seed))["trace"][0]["points"] for seed in range(20)]
    fates = [{point["rejected_by"] for point in points} for points in traces]
    filters = {"distance", "visible", "path_length", "elevation", "facing", "health"}
    assert set.union(*fates) == {None, "projection", "duplicate", *filters}
    assert sum(None in some for some in fates) >= 10


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 999), st.permutations(range(5)), st.sampled_from(["sum", "product"]))
def test_the_order_of_tests_never_changes_a_result(seed, order, total):
    def outcome():
        result = run(project)
        points = result["trace"][0]["points"]
        return result["picked"], [(point["values"], point["scores"], point["total"]) for point in points]

    project = random_project(seed)
    option = only_option(project)
    option["total"] = total
    before = outcome()
    option["tests"] = option["tests"][5:] + [option["tests"][index] for index in order]
    assert outcome() == before


def test_threads_change_nothing(monkeypatch):
    alone = run(random_project(1))
    monkeypatch.setattr(assess, "WORTH_THREADS", 1)
    assert run(random_project(1)) == alone
