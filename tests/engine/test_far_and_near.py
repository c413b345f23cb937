"""Shortcuts that depend on distance change no answer: patches for paths, and the chart of shadows for sight."""

import random

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array
from support.oracle import OracleLevel
from support.random_levels import ORIGINS, scattered, spot_in, star, thin_wall
from support.sketches import block, box, world

from navscope.model.level.navigation import flooding

WIDE = {"bounds": [-150, -150, 150, 150], "navigation": {"cell": 1, "agent_radius": 0.1}}
START = np.array([0.5, 0.5])


def pen(left, low, right, high, **fields):
    return block(left, low, right, high, holes=[box(left + 0.2, low + 0.2, right - 0.2, high - 0.2)], **fields)


def walks_over_the_whole_grid(engine, xy, costs=None):
    lattice, links = engine.graph.lattice, engine.graph.links.ravel()
    nodes, bits = np.nonzero(links[:, None] >> np.arange(lattice.neighbours) & 1)
    others, spans = nodes + lattice.offsets[bits], np.hypot(*lattice.steps.T)[bits] * lattice.cell
    weights = spans if costs is None else spans * (costs[nodes] + costs[others]) / 2
    source, *goals = engine.project(np.vstack([START, xy]), 2)[1]
    distances = csgraph.dijkstra(csr_array((weights, (nodes, others)), shape=(len(links),) * 2), indices=source)
    return np.append(distances, np.inf)[goals]


@pytest.fixture
def flooded(monkeypatch):
    """The size of the array of each flood."""
    sizes, kernel = [], flooding.flood
    monkeypatch.setattr(flooding, "flood", lambda links, *rest: sizes.append(len(links)) or kernel(links, *rest))
    return sizes


@pytest.mark.parametrize("seed", range(6))
def test_walks_among_long_walls_pens_and_swamps(seed):
    chance, obstacles = random.Random(seed), []
    for number in range(9):
        x, y, length = chance.randint(-7, 7), chance.randint(-7, 7), chance.randint(5, 45)
        wall = (x, y - length, x + 0.2, y + length) if number % 2 else (x - length, y, x + length, y + 0.2)
        obstacles.append(block(*wall, id=str(number)) if number < seed else pen(x, y, x + 3, y + 3, id=str(number)))
    swamp = block(-30, 2, 30, 5, cost=40)
    level = {"bounds": [-20, -55, 55, 55], "navigation": WIDE["navigation"] | {"neighbours": (16, 8, 4)[seed % 3]}}
    engine, xy = world(level | {"obstacles": obstacles, "areas": [swamp]}), scattered({"bounds": [-8, -8, 8, 8]}, 60)
    nodes = engine.graph.lattice.positions(np.arange(engine.graph.links.size))
    costs = np.where((abs(nodes[:, 0]) < 30) & (nodes[:, 1] > 2) & (nodes[:, 1] < 5), 40, 1)
    lengths, dear = walks_over_the_whole_grid(engine, xy), walks_over_the_whole_grid(engine, xy, costs)
    for some in (slice(None), *(slice(first, first + 2) for first in range(0, 60, 4))):
        assert engine.path_lengths(START, xy[some]) == pytest.approx(lengths[some])
        assert engine.path_costs(START, xy[some]) == pytest.approx(dear[some])


def test_a_near_goal_at_the_end_of_a_long_way_round_is_reached():
    engine, goal = world(WIDE | {"obstacles": [block(2, -140, 2.2, 140)]}), np.array([[4.5, 0.5]])
    assert 280 < engine.path_lengths(START, goal)[0] < 285
    assert engine.path_tree(START, goal).path(0)[[0, -1]].tolist() == [START.tolist(), goal[0].tolist()]


@pytest.mark.parametrize("around", [(3, 3, 8, 8), (3, 3, 4, 4)], ids=["a yard", "one node"])
def test_a_goal_that_is_shut_in_does_not_flood_the_level(around, flooded):
    engine = world(WIDE | {"obstacles": [pen(*around)]})
    assert engine.path_lengths(START, np.array([[3.5, 3.5], [-4.5, 0.5], [900, 0]])).tolist() == [np.inf, 5, np.inf]
    assert 0 < sum(flooded) < engine.graph.links.size / 20


def test_the_nodes_within_a_short_walk_need_no_more_than_a_patch(flooded):
    assert len(world(WIDE).reachable(START, 2, 1)[0]) == 13
    assert 0 < sum(flooded) < 200


@pytest.mark.parametrize("origin", ORIGINS[::2])
@pytest.mark.parametrize("shape", ["rocks", "thin walls", "tiles"])
def test_the_shadows_of_low_cover_begin_and_end_where_they_should(shape, origin):
    """With all targets at one height, the chart settles the most by itself."""
    chance, bounds = random.Random(shape), [*origin, origin[0] + 40, origin[1] + 40]
    outline = {
        "rocks": lambda x, y: star(chance, x, y, 0.5, 1.5),
        "thin walls": lambda x, y: thin_wall(chance, x, y),
        "tiles": lambda x, y: box(x // 1, y // 1, x // 1 + 1, y // 1 + 1),
    }[shape]
    obstacles = [{"id": str(n), "polygon": outline(*spot_in(chance, bounds)), "height": 1.2} for n in range(40)]
    level = {"bounds": bounds, "navigation": {"cell": 2}, "obstacles": obstacles}
    engine, oracle, xy = world(level), OracleLevel(level), scattered(level, 1100)
    against_a_wall = np.mean(obstacles[0]["polygon"][:2], axis=0)
    for spot, eye_height, height in [(xy[0], 1.7, 0.9), (xy[1], 0.6, 1.7), (against_a_wall, 1.3, 0.1), (xy[2], 9, 0.3)]:
        eye, targets = np.append(spot, eye_height), np.column_stack([xy, np.full(len(xy), height)])
        seen, (clear, blocked) = engine.sees(eye[None], targets)[0, :300], oracle.sight(eye, targets[:300])
        assert not (clear & ~seen).any() and not (blocked & seen).any()
        assert blocked.any() and (clear | blocked).mean() > 0.9
