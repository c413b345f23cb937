"""Suggestions on random queries, against the pipeline and against a scan of each weight and bound."""

import random
from dataclasses import replace

import numpy as np
import pytest
from debugger.bench import PEN, distance, evaluate, project_of
from support.sketches import entity, option, spots

from navscope.model.debugger.suggestions import suggestions
from navscope.model.declare.tree import replaced, to_json, value_at
from navscope.model.query.assess import rank
from navscope.model.query.pipeline import run_query
from navscope.model.query.trace import SURVIVED
from navscope.model.scene import situation_of

ROUNDING = 0.01 + 1e-6
WEIGHTS = np.arange(-25, 26) / 5 + 0.003
CURVES = [
    {"type": "linear"},
    {"type": "power", "exponent": 2},
    {"type": "bell", "width": 0.3},
    {"type": "step"},
    {"type": "points", "points": [[0, 0.2], [0.4, 1], [1, -0.5]]},
]
MEASURES = [
    {"type": "distance", "context": "self"},
    {"type": "attribute", "name": "loot"},
    {"type": "attribute", "name": "risk"},
    {"type": "path_length", "context": "self"},
    {"type": "path_length", "context": "self", "unreachable": "keep"},
]


def random_query(rng):
    params = {}

    def number(low, high):
        value, kind = round(rng.uniform(low, high), 1), rng.random()
        if kind < 0.15:
            return {"attribute": "health", "from": [0, 1], "to": [value - 1, value + 2]}
        if kind < 0.35:
            name = rng.choice("ab")  # few names, so that some are shared
            params.setdefault(name, value)
            return {"param": name}
        return value

    tests = []
    for index in range(rng.randint(1, 3)):
        test = {"id": f"t{index}"} | rng.choice(MEASURES)
        if ends := rng.choice([[], ["min"], ["max"], ["min", "max"]]):
            test["filter"] = {end: number(0, 5) if end == "min" else number(7, 16) for end in ends}
        if not ends or rng.random() < 0.8:
            test["score"] = {
                "weight": number(-2, 3),
                "range": rng.choice([None, None, [2, 12]]),
                "prefer": rng.choice(["high", "low"]),
                "curve": rng.choice(CURVES),
            }
        tests.append(test)
    pick = {"mode": "random_above", "threshold": rng.uniform(0, 1.5)} if rng.random() < 0.3 else {}
    total = rng.choice(["sum", "sum", "product"])
    return {"params": params, "options": [option(*tests, total=total)], "pick": pick}


def random_project(seed):
    rng = random.Random(seed)
    places = [(7, 7), (6, 8), *((rng.randint(-9, 9), rng.randint(-9, 3)) for _ in range(7))]
    rng.shuffle(places)
    # Whole numbers of loot make ties; risk makes none.
    entities = [one | {"attributes": {"loot": rng.randint(0, 9), "risk": rng.uniform(0, 14)}} for one in spots(*places)]
    return project_of(random_query(rng), entities, level={"obstacles": [PEN]}, me={"attributes": {"health": 0.3}})


def winner(trace, place, field, value):
    tests = list(trace.ranked.tests)
    test = replaced(tests[place].test, field, value)
    tests[place] = replace(tests[place], test=test, passed=test.passes(tests[place].values))
    ranked = rank(tests, np.full(len(trace.points), SURVIVED), trace.ranked.method)
    best = ranked.ranking[:1]
    return int(best[0]) if len(best) and len(trace.pick.pool(ranked.totals[best], None)) else None


def scans(trace):
    """For each weight and bound, the values to try. A bound only matters where it passes a point's value."""
    for place, measured in enumerate(trace.ranked.tests):
        if measured.test.score:
            yield place, ("score", "weight"), WEIGHTS
        finite = np.unique(measured.values[np.isfinite(measured.values)])
        for end in ("min", "max"):
            if getattr(measured.test.filter, end, None) is not None:
                yield place, ("filter", end), np.concatenate([finite - 1e-4, finite, finite + 1e-4])


@pytest.fixture(scope="module")
def cases():
    """Each is a seed, an evaluation, and the suggestions for every point that is not the best."""
    found = []
    for seed in range(60):
        evaluation = evaluate(random_project(seed))
        trace = evaluation.trace
        losers = set(range(len(trace.points))) - set(trace.pool[:1].tolist())
        found.append((seed, evaluation, {point: suggestions(trace, point) for point in losers}))
    return found


def test_an_applied_suggestion_makes_the_point_the_best(cases):
    kinds = set()
    for seed, evaluation, advice in cases:
        project = evaluation.request.project
        query = project.queries["main"]
        for point, found in advice.items():
            for one in found:
                changed = project.changed(queries={"main": one.applied(query, 0)})
                result = run_query(changed.scope(), "main", situation_of(changed, evaluation.world))
                assert result.attempts[0].trace.pool[:1].tolist() == [point], (seed, point, one.describe())
                stored = value_at(query.options[0].tests[one.test.index], one.field)
                traits = type(stored).__name__, query.options[0].total, query.pick.kind
                kinds |= {(one.field[1], trait) for trait in traits}
    assert len(kinds) == 3 * (3 + 2 + 2), "the random queries should reach every kind of suggestion"


def test_a_scan_finds_no_smaller_change_and_none_that_was_missed(cases):
    for seed, evaluation, advice in cases:
        for place, field, values in scans(evaluation.trace):
            for value in values.tolist():
                if (point := winner(evaluation.trace, place, field, value)) in advice:
                    found = [one for one in advice[point] if (one.test.index, one.field) == (place, field)]
                    assert len(found) == 1, (seed, point, place, field, value)
                    (one,) = found
                    assert abs(one.new - one.old) <= abs(value - one.old) + ROUNDING, (seed, point, value)


def test_the_smallest_change_comes_first_in_plain_words():
    tests = (
        distance(score={"range": [0, 10]}, filter={"max": 9}),
        distance("near", score={"prefer": "low", "weight": 0.2}),
    )
    trace = evaluate(project_of(option(*tests), spots((1, 0), (6, 0)))).trace
    assert [one.describe() for one in suggestions(trace, 0)] == [
        "Raise the weight of near from 0.2 to 0.5",
        "Lower the weight of far from 1 to 0.4",
        "Lower the upper bound of far from 9 m to 5.99 m",
    ]


@pytest.mark.parametrize(
    ("weight", "bound", "params", "stored"),
    [
        ({"param": "p"}, 0, {"p": 0}, {"param": "p"}),
        ({"param": "p"}, {"param": "p"}, {"p": 1}, 0),
        (
            {"attribute": "health", "from": [0, 1], "to": [0, 2]},
            0,
            {"p": 1},
            {"attribute": "health", "from": [0, 1], "to": [-1, 1]},
        ),
    ],
    ids=["a parameter used once", "a shared parameter", "an attribute"],
)
def test_applying_keeps_a_binding_unless_that_would_change_something_else(weight, bound, params, stored):
    query = {
        "params": {"p": 1},
        "options": [option(distance(score={"weight": weight}, filter={"min": bound}))],
    }
    project = project_of(query, spots((2, 0), (6, 0)), me={"attributes": {"health": 0.5}})
    (suggestion,) = suggestions(evaluate(project).trace, 0)
    applied = suggestion.applied(project.queries["main"], 0)
    assert applied.params == params
    assert to_json(applied.options[0].tests[0].score.weight) == stored


def test_a_lower_bound_can_leave_only_a_point_that_has_no_path():
    walk = {
        "id": "walk",
        "type": "path_length",
        "context": "self",
        "unreachable": "keep",
        "filter": {"min": 1},
    }
    entities = [entity("near", 3, 0, "spot"), entity("penned", 7, 7, "spot")]
    trace = evaluate(project_of(option(walk), entities, level={"obstacles": [PEN]})).trace
    assert [(one.field, one.new) for one in suggestions(trace, 1)] == [(("filter", "min"), 3.01)]
