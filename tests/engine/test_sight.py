"""Lines of sight against the oracle."""

import math

import numpy as np
import pytest
from support.oracle import OracleLevel
from support.random_levels import lattice_level, lattice_points, random_level, scattered
from support.sketches import FIELD, block, box, world


def above(oracle, xy, heights):
    return np.column_stack([xy, oracle.ground(xy) + heights])


def assert_agrees(seen, oracle, eye, targets, decided=0.995):
    clear, blocked = oracle.sight(eye, targets)
    assert targets[clear & ~seen].tolist() == [], f"wrongly hidden from {eye}"
    assert targets[blocked & seen].tolist() == [], f"wrongly seen from {eye}"
    assert (clear | blocked).mean() >= decided


def sees(level, eye, *targets):
    return world(FIELD | level).sees(np.array([eye], float), np.array(targets, float))[0].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_random_levels(seed):
    level = random_level(seed)
    oracle = OracleLevel(level)
    eyes = above(oracle, scattered(level, 4, seed + 100), [0.3, 1.7, 1.7, 7])
    targets = above(oracle, scattered(level, 200), np.resize([0.1, 0.9, 1.7, 4], 200))
    seen = world(level).sees(eyes, targets)
    assert 0 < seen.mean() < 1
    for eye, row in zip(eyes, seen, strict=True):
        assert_agrees(row, oracle, eye, targets)


@pytest.mark.parametrize("count", [1_001, 30_001])
@pytest.mark.parametrize("seed", [0, 2, 5])
def test_enough_targets_for_finer_wedges(seed, count):
    level = random_level(seed)
    engine, oracle = world(level), OracleLevel(level)
    targets, eyes = above(oracle, scattered(level, count), 0.9), above(oracle, scattered(level, 4, 7), 1.7)
    seen = engine.sees(eyes, targets)
    best = seen.mean(axis=1).argmax()
    assert 0.1 < seen[best].mean() < 0.9
    assert_agrees(seen[best, :1001], oracle, eyes[best], targets[:1001])
    # The oracle is too slow for them all, so the rest are held to the answers for small batches.
    assert (seen == np.hstack([engine.sees(eyes, part) for part in np.array_split(targets, 40)])).all()


@pytest.mark.parametrize("seed", range(4))
def test_rays_along_the_seams_of_touching_boxes(seed):
    level = lattice_level(seed)
    engine, oracle, xy = world(level), OracleLevel(level), lattice_points(level, 1)
    targets = np.vstack([above(oracle, xy, 0.9), above(oracle, xy + np.array([0, 0.5]), 0.9)])
    eyes = above(oracle, np.random.default_rng(seed).permutation(targets)[:8, :2], 1.7)
    for eye, row in zip(eyes, engine.sees(eyes, targets), strict=True):
        assert_agrees(row, oracle, eye, targets, decided=0.3)


@pytest.mark.parametrize("height", [1.5, 3])
@pytest.mark.parametrize("unit", [1, 0.1, 0.7])
def test_no_ray_slips_between_boxes_that_touch(unit, height):
    def hidden(boxes, eye, target):
        obstacles = [block(*(unit * n for n in corners), height=height) for corners in boxes]
        ends = (*(unit * n for n in eye), 1.7), (*(unit * n for n in target), 0.2)
        return sees({"obstacles": obstacles}, *ends) == sees({"obstacles": obstacles}, *ends[::-1]) == [False]

    side_by_side = [(1, 2, 5, 3), (1, 3, 5, 4)]
    assert hidden(side_by_side, (0, 3), (6, 3))
    assert hidden(side_by_side, (0, 3), (4, 3)), "an end inside the seam"
    assert hidden(side_by_side, (2, 3), (4, 3)), "both ends inside the seam"
    assert hidden([(2, 3, 3, 4), (3, 2, 4, 3)], (1, 1), (5, 5)), "corner to corner"


def test_the_seam_of_two_boxes_is_only_as_high_as_the_lower():
    level = {"obstacles": [block(0, 0, 2, 2, height=1), block(2, 0, 4, 2, height=3)]}
    assert sees(level, (2, 1, 1.7), (-3, 1, 1.7), (7, 1, 1.7)) == [True, False]


@pytest.mark.parametrize("degrees", [0, 90, 37, 225])
@pytest.mark.parametrize("winding", [1, -1])
def test_an_observer_against_a_wall_sees_only_its_own_side(degrees, winding):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    level = {"obstacles": [{"id": "wall", "polygon": (box(1, -9, 1.1, 9) @ turn)[::winding].tolist()}]}
    around = np.random.default_rng(0).uniform(-8, 8, (60, 2))
    eye, targets = (*((1, 0.3) @ turn), 1.7), [(*xy, 1) for xy in around @ turn]
    expected = (around[:, 0] < 1).tolist()
    assert sees(level, eye, *targets) == expected
    assert [sees(level, target, eye)[0] for target in targets] == expected


def test_a_falling_ray_is_stopped_where_it_leaves_low_cover():
    # From 2 m at x = 0 to the ground at x = 6, the ray is 1.33 m high at the near side and 0.67 m at the far.
    level = {"obstacles": [block(2, -1, 4, 1, height=1)]}
    assert sees(level, (0, 0, 2), (6, 0, 0), (9, 0, 0)) == [False, True]


def test_an_obstacle_stands_on_the_lowest_ground_at_its_corners():
    level = {"obstacles": [block(2, -1, 4, 1, height=3)], "platforms": [block(3, 0, 5, 2, elevation=-1)]}
    assert sees(level, (0, -0.5, 2.1), (8, -0.5, 2.1), (8, -0.5, 1.8)) == [True, False]


@pytest.mark.parametrize("platforms", [[], [block(5, 5, 6, 6, elevation=1)], [block(5, 5, 6, 6, elevation=-1)]])
def test_the_plain_ground_hides_what_is_below_it(platforms):
    assert sees({"platforms": platforms}, (0, 0, 1.7), (3, 0, 0), (3, 0, -0.1)) == [True, False]


def test_the_obstruction_is_named_with_where_the_ray_meets_it():
    obstacles = [block(6, -1, 7, 1, id="far"), block(2, -1, 3, 0, id="near"), block(2, 0, 3, 1, height=2)]
    geometry = world(FIELD | {"obstacles": obstacles}).geometry

    def obstruction(eye, target):
        found = geometry.obstruction(np.array(eye, float), np.array(target, float))
        return found and (found[0], found[1].tolist())

    assert obstruction((0, -0.5, 1), (8, -0.5, 3)) == ("near", [2, -0.5, 1.5])
    assert obstruction((2.5, 0, 1), (0, 0, 1)) == ("near", [2.5, 0, 1])
    assert obstruction((0, 0, 1), (0, 5, -1))[0] == "the ground"
    assert obstruction((0, 0, 1), (0, 5, 1)) is None
