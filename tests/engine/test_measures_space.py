"""A worked example of each test of place, direction and identity."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx
from support.oracle import OracleLevel
from support.oracle_chance import draw
from support.random_levels import random_level, scattered
from support.sketches import block, entity, measured, others, spots

HALF = math.sqrt(0.5)
TERRACE = {"platforms": [block(2, 2, 9, 9, elevation=12)]}
EAST = {"type": "compass", "angle": 0}


def test_measure_distance():
    test, places = {"type": "distance", "context": "self"}, spots((3, 4), (-2, 0))
    assert measured(test, places, level=TERRACE) == [5, 2]
    assert measured(test | {"mode": "3d"}, places, level=TERRACE) == [13, 2]


def test_measure_elevation():
    test, places = {"type": "elevation", "context": "others"}, spots((3, 4), (0, 0)) + others((5, 5))
    assert measured(test, places, level=TERRACE) == [0, -12]
    assert measured(test | {"absolute": True}, places, level=TERRACE) == [0, 12]


@pytest.mark.parametrize(("seed", "reach"), [(0, 1.5), (1, 30), (2, 6)])
def test_measure_clearance(seed, reach):
    level = random_level(seed)
    xy = scattered(level, 100, margin=3)
    expected = np.minimum(OracleLevel(level).clearance(shapely.points(xy)), reach)
    values = measured({"type": "clearance", "max_distance": reach}, spots(*xy.tolist()), level=level)
    assert values == approx(expected, abs=1e-7)


def test_clearance_with_no_obstacle_is_the_most():
    assert measured({"type": "clearance"}, spots((0, 0))) == [10]


def test_measure_in_area():
    level = {"areas": [block(0, 0, 2, 2, tags=["mud"]), block(4, 0, 6, 2, tags=["ice"])]}
    places = spots((1, 1), (2, 1), (0, 0), (2.01, 1), (5, 1))
    assert measured({"type": "in_area", "tag": "mud"}, places, level=level) == [1, 1, 1, 0, 0]
    assert measured({"type": "in_area", "tag": "lava"}, places, level=level) == [0] * 5


def test_measure_directness():
    places = spots((2, 0), (-2, 0), (0, 0), (0, 3), (6, 0)) + others((4, 0))
    assert measured({"type": "directness", "context": "others"}, places) == approx([1, -1, 0, -1 / 3, 1 / 3])


def test_measure_facing():
    places = spots((0, 5), (2, 0), (0, -1), (3, 3), (0, 0))
    assert measured({"type": "facing", "context": "self"}, places, me={"facing": 90}) == approx([1, 0, -1, HALF, 1])


def dot(first, second, entities, level=None, **fields):
    return measured({"type": "dot", "first": first, "second": second} | fields, entities, level=level)


def test_measure_dot():
    outward, places = {"type": "to_point", "context": "self"}, spots((3, 4), (-2, 0), (0, 0))
    assert dot(outward, EAST, places, TERRACE) == approx([3 / 5, -1, 1])
    assert dot(outward, EAST, places, TERRACE, mode="3d") == approx([3 / 13, -1, 1])
    assert dot(outward, EAST, places, absolute=True) == approx([3 / 5, 1, 1])


def test_dot_tries_every_combination_of_members():
    between = {"type": "between", "from": "others", "to": "spots"}
    places = others((0, 0), (0, 4)) + spots((3, 0), (3, 4))
    assert dot(between, EAST, places, combine="sum") == approx([1 + 0.6 + 0.6 + 1] * 2)


def test_a_context_named_twice_is_the_same_member():
    there, back = ({"type": kind, "context": "others"} for kind in ("to_point", "from_point"))
    assert dot(there, back, others((1, 0), (-1, 0)) + spots((0, 0)), combine="max") == approx([-1])


def heading(direction):
    """The direction as a unit vector, at a spot that faces 200 degrees."""
    entities = [entity("a", 1, 1, "other", facing=120), entity("b", 4, 5, "spot", facing=200)]
    return [dot(direction, EAST | {"angle": angle}, entities)[0] for angle in (0, 90)]


def test_direction_facing():
    assert heading({"type": "facing", "context": "others"}) == approx([-0.5, math.sqrt(0.75)])


def test_direction_to_point():
    assert heading({"type": "to_point", "context": "others"}) == approx([0.6, 0.8])


def test_direction_from_point():
    assert heading({"type": "from_point", "context": "others"}) == approx([-0.6, -0.8])


def test_direction_between():
    assert heading({"type": "between", "from": "others", "to": "self"}) == approx([-HALF, -HALF])


def test_direction_point_facing():
    assert heading({"type": "point_facing"}) == approx([-0.939693, -0.342020], abs=1e-6)
    test = {"type": "dot", "first": {"type": "point_facing"}, "second": EAST}
    assert measured(test, [], generator={"type": "current"}, me={"facing": 90}) == [1]


def test_direction_compass():
    assert heading({"type": "compass", "angle": -60}) == approx([0.5, -math.sqrt(0.75)])


def test_measure_attribute():
    test = {"type": "attribute", "name": "ammo"}
    entities = [entity("a", 1, 0, "spot", attributes={"ammo": 7, "health": 1}), entity("b", 2, 0, "spot")]
    assert measured(test, entities) == [7, "missing"]
    assert measured(test, [], generator={"type": "current"}, me={"attributes": {"ammo": 1}}) == ["missing"]


def test_measure_has_tag():
    test = {"type": "has_tag", "tag": "red"}
    assert measured(test, [entity("a", 1, 0, "spot", "red"), entity("b", 2, 0, "spot")]) == [1, 0]
    level = {"obstacles": [block(1, 1, 2, 2, tags=["crate"]), block(3, 3, 4, 4, tags=["crate", "red"])]}
    crates = {"type": "tagged_obstacles", "context": "self", "tag": "crate", "radius": 9}
    both = {"type": "merge", "generators": [{"type": "current"}, crates]}
    assert measured(test, [], generator=both, level=level) == [0, 0, 1]


def test_measure_is_current():
    test = {"type": "is_current", "context": "self", "radius": 1}
    assert measured(test, spots((0, 0)), me={"tags": ["spot"]}) == [1, 0]
    grid = {"type": "grid", "context": "self", "half_size": 1, "spacing": 1}
    assert measured(test, [], generator=grid) == [0, 1, 0, 1, 1, 1, 0, 1, 0]


def test_measure_noise():
    places = spots((1.23, -4.5), (1.232, -4.497), (1.24, -4.5))
    expected = [draw(8, 3, x, -450) for x in (123, 123, 124)]
    assert measured({"type": "noise", "seed": 3}, places, seed=8) == expected
