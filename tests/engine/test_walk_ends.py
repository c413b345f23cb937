"""Where walks join the navgraph: never up or down a ledge, and from anywhere on open floor."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
import shapely
from support.random_levels import ORIGINS, scattered, star
from support.sketches import block, box, measured, spots, world

from navscope.model import Scene
from navscope.model.importers.levels import import_level
from navscope.model.level.level import Level
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.editor_state import ImportChoices
from navscope.model.project.project import Project

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
KINDS = ["grid", "waypoints", "mesh"]


def on(kind, level):
    level = Level.parse(level) if isinstance(level, dict) else level
    return level.changed(navigation=placed_waypoints(level, 1) if kind == "waypoints" else {"type": kind})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("agent", "target"), ["ab", "ba"])
def test_nobody_walks_to_or_from_the_edge_of_a_tower(kind, agent, target):
    project = storage.load(Project, FAULTS / "projects" / "cliff_edge.json")
    assert not Scene(project.changed(level=on(kind, project.level))).run(agent=agent, target=target).picked


@pytest.mark.parametrize("seed", range(9))
def test_all_navgraphs_agree_about_ledges(seed):
    """Two towers or pits are islands, and a kerb is not. Points crowd their edges, and some are on them."""
    chance, (x, y) = random.Random(seed), ORIGINS[seed % 3]
    heights = [chance.choice([5, 0.6]), chance.choice([-2, 3]), 0.3]
    rings = [star(chance, x + 6 + 11 * place, y + 6, 4, 4.6) for place in range(3)]
    platforms = [{"id": str(k), "polygon": rings[k], "elevation": heights[k]} for k in range(3)]
    level = {"bounds": [x, y, x + 34, y + 12], "platforms": platforms}
    outlines, numbers = [shapely.Polygon(ring) for ring in rings], np.random.default_rng(seed)
    edges = [shapely.line_interpolate_point(one.exterior, numbers.random(80), normalized=True) for one in outlines]
    xy = shapely.get_coordinates(np.concatenate(edges))
    xy = np.vstack([xy + numbers.normal(size=xy.shape) * numbers.choice([5e-4, 0.05, 0.3], (len(xy), 1)), *rings])
    xy = xy[[not any(0 < one.distance(shapely.Point(spot)) < 1e-4 for one in outlines) for spot in xy]]
    islands = shapely.intersects_xy(outlines[0], xy) + 2 * shapely.intersects_xy(outlines[1], xy)
    for kind in KINDS:
        engine = LevelWorld(on(kind, level))
        for start in chance.sample(range(len(xy)), 8):
            reached = np.isfinite(engine.path_lengths(xy[start], xy))
            assert reached.tolist() == (islands == islands[start]).tolist(), kind


def tower(**more):
    return {"bounds": [0, 0, 20, 10], "platforms": [{"id": "t", "polygon": box(0, 0, 4.2, 6), "elevation": 3}]} | more


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("x", [3.2, 3.9])
def test_an_obstacle_does_not_push_an_end_over_the_edge(kind, x):
    engine = LevelWorld(on(kind, tower(obstacles=[block(3, 2.5, 4, 3.5)])))
    assert np.isfinite(engine.path_lengths(np.array([x, 3]), np.array([[1.0, 1], [10, 3]]))).tolist() == [True, False]


@pytest.mark.parametrize("kind", KINDS)
def test_the_way_to_an_edge_is_by_the_ramp(kind):
    level = tower()
    level["platforms"].append({"id": "r", "polygon": box(0, 6, 3, 8), "ramp": {"from": [0, 8, 0], "to": [0, 6, 3]}})
    (walk,) = LevelWorld(on(kind, level)).path_lengths(np.array([5.5, 1.5]), np.array([[4.15, 1.5]]))
    assert 12 < walk < 18


@pytest.mark.parametrize("kind", KINDS)
def test_what_starts_from_an_agent_at_the_edge_stays_on_the_tower(kind):
    engine, edge = LevelWorld(on(kind, tower())), np.array([4.15, 3])
    assert set(engine.ground(engine.reachable(edge, 5, 1)[0])) == {3}
    assert (engine.project_on_island(np.array([[1.0, 1], [10, 3]]), 1, edge)[1] >= 0).tolist() == [True, False]


@pytest.mark.parametrize("gap", [0, 0.3])
@pytest.mark.parametrize("high", [3, -3])
def test_an_imported_floor_has_ledges_too(gap, high):
    vertices = [[*xy, high] for xy in box(0, 0, 5, 6)] + [[*xy, 0] for xy in box(5 + gap, 0, 12, 6)]
    mesh = {"type": "mesh", "agent_radius": 0.1, "vertices": vertices, "faces": [[0, 1, 2, 3], [4, 5, 6, 7]]}
    engine = world({"bounds": [0, 0, 12, 6], "navigation": mesh, "obstacles": [block(3, 2, 4.95, 4)]})
    walks = engine.path_lengths(np.array([4.9, 3]), np.array([[1.0, 1], [10, 3]]))
    assert np.isfinite(walks).tolist() == [True, False]


def test_a_detour_is_measured_between_the_walks_own_ends():
    level = tower(navigation={"type": "grid"})
    assert measured(
        {"type": "detour", "context": "self"}, spots((4.15, 3.25)), level=level, me={"position": [1.25, 3.25]}
    ) == [1]


def test_a_coarse_import_has_paths_on_open_floor():
    level = import_level(FAULTS / "levels" / "coarse_grid.tmx", ImportChoices.parse({"scale": 3})).level
    assert 7.6 <= LevelWorld(level).path_lengths(np.array([3.0, 6]), np.array([[10.5, 4.5]]))[0] <= 9.5
    assert level.navigation.chokepoint_width == 12


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1, 3.3, 100])
def test_all_of_a_room_can_be_walked_to_at_any_scale(kind, scale):
    room = {"id": "walls", "polygon": box(0, 0, 12, 9), "holes": [box(1.2, 1.2, 10.8, 7.8)]}
    room |= {key: (np.array(room[key]) * scale).tolist() for key in ("polygon", "holes")}
    navigation = {"type": "mesh"} if kind == "mesh" else {"cell": scale}
    navigation["agent_radius"] = 0.4 * scale
    level = Level.parse({"bounds": [0, 0, 12 * scale, 9 * scale], "navigation": navigation, "obstacles": [room]})
    engine = LevelWorld(level.changed(navigation=placed_waypoints(level, 2 * scale)) if kind == "waypoints" else level)
    xy = np.vstack([scattered({"bounds": [1.21, 1.21, 10.79, 7.79]}, 200, margin=0), box(1.21, 1.21, 10.79, 7.79)])
    assert np.isfinite(engine.path_lengths(xy[0] * scale, xy * scale)).all()


def test_up_to_cells_of_a_metre_the_reach_is_two_metres():
    engine = world({"bounds": [0, 0, 9, 9], "navigation": {"cell": 1}})
    assert engine.path_lengths(np.array([0.5, 0.5]), np.array([[10.5, 0.5], [10.6, 0.5]])).tolist() == [8, math.inf]
