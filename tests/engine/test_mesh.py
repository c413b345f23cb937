"""Mesh navigation against shapely and a visibility graph."""

import csv
import itertools
import math
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import shapely
from support.random_levels import random_level, scattered
from support.sketches import block, box, world

from navscope.model.importers.levels import import_level
from navscope.model.level.world import LevelWorld
from navscope.model.world.plan import PlanView

MESHES = Path(__file__).parents[3] / "shared" / "data" / "levels" / "navmesh"


def baked(*obstacles, radius=0, bounds=(0, 0, 20, 20), **level):
    navigation = {"type": "mesh", "agent_radius": radius}
    return world({"bounds": bounds, "navigation": navigation, "obstacles": obstacles} | level)


def imported(*faces, obstacles=(), **navigation):
    vertices = list(dict.fromkeys(corner for face in faces for corner in face))
    mesh = {"type": "mesh", "vertices": vertices, "faces": [[vertices.index(one) for one in face] for face in faces]}
    return world({"bounds": [-5, -5, 30, 30], "navigation": mesh | navigation, "obstacles": obstacles})


def slab(left, low, right, high, z=0, z_right=None):
    return [(x, y, z if x == left or z_right is None else z_right) for x, y in box(left, low, right, high)]


def walk(engine, start, *ends, cost=False):
    measure = engine.path_costs if cost else engine.path_lengths
    return measure(np.array(start, float), np.array(ends, float)).tolist()


def region_of(engine):
    return shapely.union_all(shapely.polygons(engine.graph.triangles), grid_size=1e-9)


def by_visibility(region, points):
    corners = [*map(tuple, points), *set(map(tuple, shapely.get_coordinates(region.simplify(1e-7))))]
    roomy, pairs = region.buffer(1e-6, join_style="mitre"), list(itertools.combinations(range(len(corners)), 2))
    shapely.prepare(roomy)
    seen = shapely.covers(roomy, shapely.linestrings(np.array(corners)[np.array(pairs)]))
    graph = nx.empty_graph(len(corners))
    graph.add_weighted_edges_from((a, b, math.dist(corners[a], corners[b])) for a, b in itertools.compress(pairs, seen))
    found = nx.single_source_dijkstra_path_length(graph, 0)
    return [found.get(index, math.inf) for index in range(len(points))]


@pytest.mark.parametrize("seed", range(6))
def test_random_levels(seed):
    data = random_level(seed) | {"navigation": {"type": "mesh", "agent_radius": 0.3}}
    engine, xy = world(data), scattered(data, 60, margin=1)
    region, walls = region_of(engine), shapely.union_all(engine.geometry.blocker_outlines)
    assert region.distance(walls) >= 0.3 - 1e-6
    assert shapely.box(*data["bounds"]).difference(walls.buffer(0.36)).difference(region).area < 0.2  # the ledges
    spots, names = PlanView(engine).project(xy, 100)
    moves = shapely.linestrings(np.stack([xy, spots], axis=1))
    nearest = shapely.shortest_line(shapely.points(xy), region)
    plain = shapely.intersects(shapely.points(xy), walls) | ~shapely.intersects(nearest, walls)
    assert (names[plain] >= 0).all()
    assert shapely.length(moves[plain]) == pytest.approx(shapely.length(nearest[plain]), abs=1e-6)
    spots = spots[names >= 0]
    assert engine.path_lengths(spots[0], spots) == pytest.approx(by_visibility(region, spots), abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("origin", [0, 5e6])
def test_corners_in_line_and_points_on_them(seed, origin):
    chance = random.Random(seed)
    cells = {(2 * chance.randrange(7), 2 * chance.randrange(7), chance.random() < 0.5) for _ in range(22)}
    boxes = {(x + 1, y + 1, x + (4 if wide else 2), y + (2 if wide else 4)) for x, y, wide in cells}
    region = shapely.box(0, 0, 17, 17).difference(shapely.union_all([shapely.box(*one) for one in boxes]))
    xy = np.array([(x, y) for x in range(18) for y in range(18) if region.intersects(shapely.Point(x, y))], float)
    xy = xy[chance.sample(range(len(xy)), 70)]
    engine = baked(
        *(block(*np.add(one, origin).tolist()) for one in boxes), bounds=[origin, origin, origin + 17, origin + 17]
    )
    assert engine.path_lengths(xy[0] + origin, xy + origin) == pytest.approx(by_visibility(region, xy), abs=1e-4)


@pytest.mark.skipif(not MESHES.is_dir(), reason="the public meshes are not beside the checkout")
def test_the_published_any_angle_lengths():
    engine = LevelWorld(import_level(MESHES / "arena-merged.mesh").level)
    with (MESHES / "arena-merged.anyangle.csv").open(encoding="utf-8") as file:
        cases = np.array(list(csv.reader(file))[1:], float)
    assert len(cases) == 160
    assert [walk(engine, case[:2], case[2:4])[0] for case in cases] == pytest.approx(cases[:, 4], rel=1e-4)


def test_a_path_bends_at_the_corners_and_sums_to_its_length():
    tree = baked(block(8, 0, 12, 10)).path_tree(np.array([2.0, 2]), np.array([[18.0, 2]]))
    assert tree.path(0).tolist() == [[2, 2], [8, 10], [12, 10], [18, 2]]
    fine = tree.in_steps()
    steps = np.hypot(*np.diff(fine.path(0), axis=0).T)
    assert steps.max() <= 1 + 1e-9 and steps.sum() == pytest.approx(24) == fine.distances[fine.ends[0]]


def test_nobody_fits_between_corners_that_touch():
    assert walk(baked(block(0, 10, 10, 20), block(10, 0, 20, 10)), (5, 5), (15, 15)) == [math.inf]


def test_a_ledge_is_walked_round_by_its_ramp():
    terrace = {"id": "terrace", "polygon": box(10, 0, 20, 20), "elevation": 2}
    ramp = {"id": "ramp", "polygon": box(6, 16, 10, 20), "ramp": {"from": [6, 18, 0], "to": [10, 18, 2]}}
    assert walk(baked(platforms=[terrace]), (7, 2), (12, 2)) == [math.inf]
    # The ramp's side can be stepped onto up to x = 7, where it is half a metre high.
    assert walk(baked(platforms=[terrace, ramp]), (7, 2), (10.5, 2)) == pytest.approx([14 + 3 + 14], abs=0.03)


def test_slow_ground_is_crossed_or_gone_round_whichever_is_cheaper():
    def cost(factor):
        engine = baked(areas=[{"id": "mud", "polygon": box(8, -1, 12, 10), "cost": factor}])
        tree = engine.path_tree(np.array([2.0, 2]), np.array([[18.0, 2]]), by_cost=True)
        assert walk(engine, (2, 2), (18, 2)) == [16]
        return walk(engine, (2, 2), (18, 2), cost=True)[0], np.hypot(*np.diff(tree.path(0), axis=0).T).sum()

    assert cost(2) == pytest.approx((20, 16))
    assert cost(9) == pytest.approx((24, 24), abs=0.05)


def test_an_imported_mesh_keeps_its_heights_and_its_joins():
    engine = imported(slab(0, 0, 5, 5, -3), slab(5, 0, 10, 5, -3, 2), slab(0, 5, 5, 10, 4))
    assert engine.ground(np.array([[1.0, 1], [7, 1], [1, 8], [11, 1]])) == pytest.approx([-3, -1, 4, 2])
    assert walk(engine, (1, 1), (9, 1), (1, 8)) == [8, math.inf]
    eye, targets = np.array([[1.0, 1, -1.5]]), np.array([[4, 4, -2], [9, 1, 2.5], [1, 9, 5]])
    assert engine.sees(eye, targets).tolist() == [[True, True, False]]


def test_an_obstacle_is_cut_out_of_an_imported_mesh():
    faces = slab(0, 0, 10, 20, 0, 1), slab(10, 0, 20, 20, 1, 5)
    engine = imported(*faces, obstacles=[block(8.5, -1, 11.5, 9.5)], agent_radius=0)
    assert engine.graph.island_count == 1
    assert walk(engine, (2.5, 1.5), (17.5, 1.5)) == pytest.approx([23])


@pytest.mark.parametrize("walls", [True, False])
def test_edges_as_walls(walls):
    engine = imported(
        slab(0, 0, 10, 2), [(10, 0, 0), (12, 0, 0), (12, 10, 0), (10, 10, 0), (10, 2, 0)], edges_block_sight=walls
    )
    seen = engine.sees(np.array([[0, 0, 1.7]]), np.array([[12, 0, 1], [11, 9, 1]]))
    assert seen.tolist() == [[True, not walls]]


def test_a_level_with_no_room_has_no_spots():
    engine = baked(block(-1, -1, 21, 21))
    assert engine.project(np.array([[5.0, 5]]), 50)[1].tolist() == [-1]
    assert (engine.graph.island_count, len(engine.gaps), walk(engine, (1, 1), (2, 2))) == (0, 0, [math.inf])


@pytest.mark.parametrize(
    ("lower", "upper"),
    [((0, 0, 4, 4), (2, 2, 6, 6)), ((0, 0, 4, 4), (1, 1, 3, 3)), ((0, 0, 4, 4), (0, 0, 4, 1)), ((0, 0, 2, 2),) * 2],
    ids=["corners", "inside", "along a side", "the same"],
)
def test_faces_that_overlap_make_a_level_with_floors(lower, upper):
    assert imported(slab(*lower), slab(*upper, 3)).level.has_floors
    assert not imported(slab(*lower)).level.has_floors
