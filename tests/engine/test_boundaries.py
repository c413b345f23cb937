"""Values on a bound, ties and near-ties, worked by hand."""

import itertools

import pytest
from support.sketches import entity, option, picked, sketch, spots, traced

ROUNDED_UP = 0.1 + 0.2  # a hair above 0.3
WORTH = {"id": "worth", "type": "attribute", "name": "worth"}
SCORED = WORTH | {"score": {"range": [0, 1]}}


def worth(*values):
    return [entity(str(value), x, 0, "spot", attributes={"worth": value}) for x, value in enumerate(values)]


def grid(half_size, spacing):
    return {"type": "grid", "context": "self", "half_size": half_size, "spacing": spacing}


def test_yes_is_any_value_but_zero():
    scene = sketch(option(WORTH | {"filter": {"equals": True}}), worth(-2, 0, 0.5))
    assert traced(scene, "rejected_by") == [None, "worth", None]


def test_rounding_does_not_put_a_value_under_a_lower_bound():
    scene = sketch(option(WORTH | {"filter": {"min": ROUNDED_UP}}), worth(0.3, 0.2999))
    assert traced(scene, "rejected_by") == [None, "worth"]


@pytest.mark.parametrize(
    ("curve", "values", "totals"),
    [
        ({"type": "step", "threshold": ROUNDED_UP}, (0.3, 0.2999), [1, 0]),
        ({"type": "points", "points": [[0, 0], [0.5, 1], [0.5, 0.2], [1, 0.2]]}, (0.25, 0.75), [0.5, 0.2]),
    ],
    ids=["on the step", "a drawn cliff"],
)
def test_a_curve_that_jumps(curve, values, totals):
    scene = sketch(option(WORTH | {"score": {"range": [0, 1], "curve": curve}}), worth(*values))
    assert traced(scene, "total") == pytest.approx(totals)


@pytest.mark.parametrize(("method", "total"), [("sum", 0), ("product", 1)])
def test_the_total_of_no_scores(method, total):
    assert traced(sketch(option(total=method), worth(1)), "total") == [total]


def test_the_order_of_the_tests_does_not_change_the_last_digit():
    tests = [WORTH | {"id": str(weight), "score": {"range": [0, 1], "weight": weight}} for weight in (0.1, 0.2, 0.3)]
    totals = {traced(sketch(option(*order), worth(1)), "total")[0] for order in itertools.permutations(tests)}
    assert len(totals) == 1


def test_a_small_lead_is_no_tie():
    assert picked(sketch(option(SCORED), worth(0.5, 0.50000001))) == ["0.50000001"]


def test_among_thousands_equals_stay_in_the_order_they_were_made():
    near = {"id": "near", "type": "distance", "context": "self", "score": {"prefer": "low"}}
    scene = sketch({"options": [option(near, generator=grid(10, 0.25))], "pick": {"mode": "all"}})
    made = [(x / 4, y / 4) for y in range(-40, 41) for x in range(-40, 41)]
    assert [one.position[:2] for one in scene.run().picked] == sorted(made, key=lambda xy: xy[0] ** 2 + xy[1] ** 2)


def test_picks_exactly_the_spacing_apart_are_both_taken():
    query = {"options": [option()], "pick": {"mode": "top", "count": 3, "min_spacing": 0.3}}
    assert picked(sketch(query, spots((0.4, 0), (0.7, 0), (0.99, 0)))) == ["spot0", "spot1"]


@pytest.mark.parametrize(
    "pick", [{"mode": "random_above", "threshold": ROUNDED_UP}, {"mode": "random_near_best", "within": 0.7}]
)
def test_a_total_on_a_random_picks_bound_can_be_picked(pick):
    scene = sketch({"options": [option(SCORED)], "pick": pick}, worth(1, 0.3, 0.2999))
    assert {picked(scene, seed=seed)[0] for seed in range(30)} == {"1", "0.3"}


@pytest.mark.parametrize("side", [1, -1], ids=["above", "below"])
@pytest.mark.parametrize(("height", "fate"), [(ROUNDED_UP, None), (0.31, "projection")])
def test_a_projections_height_limit_holds_both_ways(side, height, fate):
    box = {"type": "box", "context": "self", "size": [0, 0, 0], "cells": [1, 1, 1], "offset": [0, 0, side * height]}
    assert traced(sketch(option(generator=box, projection={"max_height": 0.3})), "rejected_by") == [fate]


def test_of_the_points_that_land_on_a_node_the_first_stays():
    scene, taken, fates = sketch(option(generator=grid(5, 0.2), projection={})), set(), []
    for position in map(tuple, traced(scene, "position")):
        fates.append("duplicate" if position in taken else None)
        taken.add(position)
    assert traced(scene, "rejected_by") == fates


def test_an_empty_answer_blames_the_filter_that_took_the_last_points():
    tests = [WORTH | {"id": name, "filter": {"min": least}} for name, least in (("some", 2), ("rest", 9), ("idle", 0))]
    assert sketch(option(*tests), worth(1, 2, 3)).run().attempts[0].reason == '"rest" rejected the last 2 points'
