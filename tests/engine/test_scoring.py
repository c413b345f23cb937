"""Filters, ranges, curves and totals, by worked example."""

import math

import pytest
from pytest import approx
from support.sketches import block, option, others, picked, sketch, spots, traced

LINE = spots((0, 0), (2, 0), (4, 0), (6, 0), (8, 0))


def far(name="far", **fields):
    return {"id": name, "type": "distance", "context": "self"} | fields


def totals(*tests, entities=LINE, level=None, **fields):
    return traced(sketch(option(*tests, **fields), entities, level=level), "total")


def curved(kind, **fields):
    """The curve at u = 0, 1/4, 1/2, 3/4 and 1."""
    return totals(far(score={"curve": {"type": kind} | fields}))


def test_curve_linear():
    assert curved("linear") == [0, 0.25, 0.5, 0.75, 1]


def test_curve_power():
    assert curved("power", exponent=2) == [0, 1 / 16, 1 / 4, 9 / 16, 1]


@pytest.mark.parametrize(("midpoint", "steepness"), [(0.5, 10), (0.2, 3), (1, 40), (0, 0.01)])
def test_curve_logistic(midpoint, steepness):
    raw = [1 / (1 + math.exp(-steepness * (quarter / 4 - midpoint))) for quarter in range(5)]
    expected = [(y - raw[0]) / (raw[-1] - raw[0]) for y in raw]
    assert curved("logistic", midpoint=midpoint, steepness=steepness) == approx(expected)


def test_curve_bell():
    assert curved("bell", centre=0.25, width=0.25) == approx([math.exp(-n) for n in (0.5, 0, 0.5, 2, 4.5)])


def test_curve_step():
    assert curved("step", threshold=0.75) == [0, 0, 0, 1, 1]


def test_curve_sine():
    assert curved("sine") == approx([0, 0.146447, 0.5, 0.853553, 1], abs=1e-6)
    assert curved("sine", cycles=1, phase=0.25) == approx([0.5, 1, 0.5, 0, 0.5])


def test_curve_points():
    assert curved("points", points=[[0.75, -1], [0.25, 2]]) == [2, 2, 0.5, -1, -1]
    assert curved("points", points=[[0.5, 0.3]]) == [0.3] * 5


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ({"range": [2, 6]}, [0, 0, 0.5, 1, 1]),
        ({"range": [3, 3]}, [0.5] * 5),
        ({"weight": -2}, [0, -0.5, -1, -1.5, -2]),
        ({"prefer": "low", "curve": {"type": "power", "exponent": 2}}, [1, 9 / 16, 1 / 4, 1 / 16, 0]),
    ],
)
def test_range_weight_and_preference(score, expected):
    assert totals(far(score=score)) == expected


@pytest.mark.parametrize(
    ("rule", "kept"),
    [({"min": 2, "max": 6}, "-+++-"), ({"equals": True}, "-++++"), ({"equals": False}, "+----")],
)
def test_filters(rule, kept):
    assert totals(far(filter=rule)) == [0 if sign == "+" else None for sign in kept]


def test_the_default_range_is_that_of_the_survivors_of_every_filter():
    assert totals(far(score={}), far("near", filter={"max": 4})) == [0, 0.5, 1, None, None]
    assert totals(far(score={}), far("near", filter={"max": 1})) == [0.5, None, None, None, None]


def test_a_point_is_rejected_by_the_first_failing_test_as_listed():
    scene = sketch(option(far("z", filter={"max": 6}), far("a", filter={"max": 2})), LINE)
    assert traced(scene, "rejected_by") == [None, None, "a", "a", "z"]


@pytest.mark.parametrize(
    ("combine", "expected"), [(None, [1, 1]), ("min", [1, 0]), ("mean", [1, 0.5]), ("sum", [1, 0])]
)
def test_yes_and_no_range_from_0_to_1_unless_summed(combine, expected):
    seen = {"id": "seen", "type": "visible", "context": "others", "combine": combine, "score": {}}
    entities, level = spots((0, 5), (5, 0)) + others((0, 0), (5, 5)), {"obstacles": [block(2, -1, 3, 1)]}
    assert totals(seen, entities=entities, level=level) == expected


def test_sum_and_product():
    tests = far(score={"weight": 2}), far("near", score={"prefer": "low"}), far("any", filter={"min": 0})
    assert totals(*tests) == [1, 1.25, 1.5, 1.75, 2]
    assert totals(*tests, total="product") == [0, 0.375, 0.5, 0.375, 0]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [0, 0.5, 1, None]),
        ({"unreachable": "keep"}, [0, 0.5, 1, 1]),
        ({"unreachable": "keep", "score": {"prefer": "low", "range": [0, 8]}}, [1, 0.75, 0.5, 0]),
        ({"unreachable": "keep", "filter": {"max": 100}}, [0, 0.5, 1, None]),
        ({"unreachable": "keep", "filter": {"min": 1}}, [None, 0, 1, 1]),
    ],
)
def test_unreachable_points(fields, expected):
    walk = far(type="path_length", score={}) | fields
    assert totals(walk, entities=spots((0, 0), (2, 0), (4, 0), (30, 0))) == expected


def test_rounding_decides_neither_a_bound_nor_a_tie():
    entities, me = spots((-0.2, 0), (0.4, 0), (0.1, 0.3)), {"position": [0.1, 0]}
    exactly = far(filter={"min": 0.3, "max": 0.3}, score={"range": [0, 1]})
    scene = sketch({"options": [option(exactly)], "pick": {"mode": "all"}}, entities[::-1], me=me)
    assert picked(scene) == ["spot2", "spot1", "spot0"]
