"""Routes against an independent walk, and routes made by dragging."""

import random

import numpy as np
import pytest
from support.oracle_targets import walked
from support.random_scenarios import random_route
from support.sketches import entity

from navscope.model.project.entities import PlacedEntity
from navscope.model.simulation.routes import dragged, smoothed, track

TIMES = np.arange(400) * 0.1
LOOPS = ["once", "cycle", "bounce"]
ROUTES = {
    "corners on ticks": {"points": [[3, 0], [3, 4]]},
    "a repeated point": {"points": [[0, 0], [3, 0], [3, 0], [3, 4]]},
    "timed": {"points": [[3, 0], [3, 4]], "times": [0.7, 4]},
    "pauses": {"points": [[0, 0], [3, 0], [3, 0], [3, 4], [3, 4]], "times": [1, 2, 3, 5, 5.5]},
}


def mover(**route):
    return entity("it", 0, 0, facing=33, route={"speed": 1, "loop": "once"} | route)


def positions(one, times=TIMES):
    return track(one, np.asarray(times, float))[:, :2]


def assert_walks_alike(data):
    found, expected = track(PlacedEntity.parse(data), TIMES), np.array([walked(data, time) for time in TIMES])
    np.testing.assert_allclose(found[:, :2], expected[:, :2], atol=1e-7)
    np.testing.assert_allclose((found[:, 2] - expected[:, 2] + 180) % 360, 180, atol=1e-7)


@pytest.mark.parametrize(
    ("loop", "later"),
    [("once", [3, 4, 90]), ("cycle", [1.8, 2.4, -126.869898]), ("bounce", [3, 2, -90])],
)
def test_a_worked_route(loop, later):
    # 3 m east and 4 m north take 7 s; at 9 s it has stood, gone homeward or turned back for 2 s.
    found = track(PlacedEntity.parse(mover(points=[[3, 0], [3, 4]], loop=loop)), np.array([0, 1, 5, 9.0]))
    np.testing.assert_allclose(found, [[0, 0, 33], [1, 0, 0], [3, 2, 90], later])


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("name", ROUTES)
def test_corners_and_pauses_agree_with_a_plain_walk(name, loop):
    assert_walks_alike(mover(**ROUTES[name], loop=loop))


@pytest.mark.parametrize("seed", range(10))
def test_a_random_route_agrees_with_a_plain_walk(seed):
    assert_walks_alike(mover(**random_route(random.Random(seed))))


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("route", [{"points": [[5, 5]], "speed": 0}, {"points": [[0, 0]]}, {"points": []}])
def test_a_route_that_goes_nowhere_stands_still(route, loop):
    assert track(PlacedEntity.parse(mover(**route, loop=loop)), TIMES).tolist() == [[0, 0, 33]] * len(TIMES)


@pytest.mark.parametrize("loop", LOOPS)
def test_dragging_keeps_the_past_and_then_goes_straight_to_the_spot(loop):
    before = PlacedEntity.parse(mover(points=[[1.23, 0], [1.23, 2]], loop=loop))
    after = before.changed(route=dragged(before, 0.1, 80, 90, (7, 7)))
    np.testing.assert_allclose(positions(after)[:81], positions(before)[:81], atol=1e-6)
    np.testing.assert_allclose(positions(after)[85], (positions(before)[80] + 7) / 2)
    np.testing.assert_allclose(positions(after)[90:], 7)


@pytest.mark.parametrize(("since", "left_at"), [(10, 1), (20, 1.9)])
def test_dragging_someone_who_stood_still_makes_it_wait_first(since, left_at):
    route = dragged(PlacedEntity.parse(entity("it", 1, 2)), 0.1, since, 20, (5, 5))
    assert (route.points, route.times) == (((1, 2), (5, 5)), (left_at, 2))


@pytest.mark.parametrize("loop", LOOPS)
def test_smoothing_leaves_few_corners_and_stays_within_ten_centimetres(loop):
    times = np.arange(1, 121) * 0.05
    shaky = np.column_stack([times, 2 * np.sin(times)]) + np.random.default_rng(1).uniform(-0.02, 0.02, (120, 2))
    before = PlacedEntity.parse(mover(points=shaky.tolist(), times=times.tolist(), loop=loop, speed=3))
    after = before.changed(route=smoothed(before))
    assert len(after.route.points) < 20
    assert np.hypot(*(positions(after) - positions(before)).T).max() <= 0.101


def test_smoothing_leaves_a_route_without_times_alone():
    plain = PlacedEntity.parse(mover(points=[[1, 0], [2, 0], [3, 0]]))
    assert smoothed(plain) == plain.route
