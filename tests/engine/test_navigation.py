"""Ground, bake, projection and paths against the oracle."""

import itertools
import random

import numpy as np
import pytest
from support.oracle import OracleLevel
from support.random_levels import lattice_level, lattice_points, random_level, scattered, spot_in, star
from support.sketches import FIELD, block, world

from navscope.model.world.plan import PlanView

LEVELS = {f"random{seed}": random_level(seed) for seed in range(12)}
LEVELS |= {f"lattice{seed}": lattice_level(seed) for seed in range(6)}


@pytest.fixture(scope="module", params=LEVELS)
def pair(request):
    level = LEVELS[request.param]
    points = scattered(level, 150)
    if request.param.startswith("lattice"):  # these tie between nodes and lie on sides and corners
        points = np.random.default_rng(0).permutation(lattice_points(level, 0.25))[:150]
    return world(level), OracleLevel(level), points


def test_ground(pair):
    engine, oracle, points = pair
    assert engine.ground(points) == pytest.approx(oracle.ground(points), abs=1e-7)


def test_bake(pair):
    engine, oracle, _ = pair
    graph = engine.graph
    assert {(column, row) for row, column in np.argwhere(graph.walkable).tolist()} == set(oracle.nodes)
    links = {
        ((column, row), (column + right, row + up))
        for bit, (right, up) in enumerate(graph.lattice.steps.tolist())
        for row, column in np.argwhere(graph.links >> bit & 1).tolist()
    }
    assert links == {link for a, b in oracle.graph.edges for link in ((a, b), (b, a))}


@pytest.mark.parametrize("reach", [0.25, 1, 2.5])
def test_projection(pair, reach):
    engine, oracle, points = pair
    xy, spots = PlanView(engine).project(points, reach)
    expected = [oracle.project(point, reach) for point in points]
    columns = engine.graph.lattice.columns
    assert [divmod(spot, columns)[::-1] if spot >= 0 else None for spot in spots.tolist()] == expected
    assert xy[spots >= 0] == pytest.approx(np.array([oracle.nodes[n] for n in expected if n]), abs=1e-7)


def test_path_lengths(pair):
    engine, oracle, points = pair
    # A few goals as well as many, since the search stops once it has reached them all.
    for start, goals in [(points[0], points), *((points[n], points[n + 1 : n + 4]) for n in range(1, 6))]:
        assert engine.path_lengths(start, goals) == pytest.approx(oracle.walks(start, goals))


def test_a_drawn_path_follows_edges_and_is_shortest(pair):
    engine, oracle, points = pair
    start = np.array(oracle.nodes[max(oracle.graph, key=oracle.graph.degree)])
    tree = engine.path_tree(start, points[:12])
    for index, walk in enumerate(oracle.walks(start, points[:12])):
        nodes = [oracle.project(xy, 1e-6) for xy in tree.path(index)]
        length = sum(oracle.graph.edges[link]["weight"] for link in itertools.pairwise(nodes))
        assert (length if nodes else np.inf) == pytest.approx(walk)


@pytest.mark.parametrize("seed", range(6))
def test_path_costs_over_overlapping_areas(seed):
    level, chance = random_level(seed) | {"platforms": []}, random.Random(seed)
    level["areas"] = [
        {"id": str(cost), "cost": cost, "polygon": star(chance, *spot_in(chance, level["bounds"]), 2, 5)}
        for cost in (1, 1.5, 4, (2.5, 100)[seed % 2])
    ]
    engine, oracle, points = world(level), OracleLevel(level), scattered(level, 60, margin=0)
    start = np.array(oracle.nodes[max(oracle.graph, key=oracle.graph.degree)])
    costs = engine.path_costs(start, points)
    assert costs == pytest.approx(oracle.walks(start, points, oracle.link_cost))
    assert (costs > engine.path_lengths(start, points) + 0.1).any()


def walk_across(*platforms, max_step=0.5):
    navigation = FIELD["navigation"] | {"max_step": max_step}
    engine = world(FIELD | {"navigation": navigation, "platforms": platforms})
    return engine.path_lengths(np.array([-3.0, 0]), np.array([[3.0, 0]]))[0]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_step_of_exactly_max_step_can_be_walked(sign):
    assert walk_across(block(0.5, -20, 20, 20, elevation=sign * 0.5)) == 6
    assert walk_across(block(0.5, -20, 20, 20, elevation=sign * 0.501)) == np.inf


def test_a_ledge_between_two_nodes_of_equal_height_cuts_their_edge():
    assert walk_across(block(0.4, -20, 0.45, 20, elevation=1)) == np.inf


def test_two_low_steps_on_one_edge_are_no_ledge():
    assert walk_across(block(0.3, -20, 20, 20, elevation=0.4), block(0.6, -20, 20, 20, elevation=0.8)) == 6


@pytest.mark.parametrize("max_step", [0, 0.5])
@pytest.mark.parametrize("run", [2, 0.1, 0.001])
def test_a_slope_is_never_a_ledge(run, max_step):
    ramp = {"from": [0.3, 0, max_step], "to": [0.3 + run, 0, 5]}
    assert walk_across(block(0.3, -20, 20, 20, ramp=ramp), max_step=max_step) == 6


def test_a_ledge_at_the_foot_of_a_steep_slope_is_still_one():
    ramp = {"from": [0.3, 0, 0.51], "to": [0.301, 0, 5]}
    assert walk_across(block(0.3, -20, 20, 20, ramp=ramp)) == np.inf


@pytest.mark.parametrize("origin", [0, 0.7, 123_456.7, 9_000_000.3])
def test_only_whole_cells_count_and_rounding_loses_none(origin):
    for cells in range(1, 12):
        bounds = [origin, origin, round(origin + cells / 10, 1), origin + 0.29]
        assert world({"bounds": bounds, "navigation": {"cell": 0.1}}).graph.node_count == cells * 2


@pytest.mark.parametrize("tilt", [0.1, 1e-3, 1e-4])
def test_a_ledge_that_almost_follows_an_edge_still_cuts_it(tilt):
    rim = [[0.5 + x, tilt * x] for x in (-20, 20)]
    assert walk_across({"id": "terrace", "polygon": [*rim, [20, 20], [-20, 20]], "elevation": 1}) == np.inf
