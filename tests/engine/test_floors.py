"""Levels with floors, against brute force, networkx and figures worked out by hand."""

import json
import math
from functools import partial
from pathlib import Path

import networkx
import numpy as np
import pytest
from support.buildings import SLAB, STOREY, box_triangles, level_of, random_building, sees_by_brute_force, storeys

from navscope.model import InputError
from navscope.model.level.baker import Baker
from navscope.model.level.floors.graph import LayeredGraph
from navscope.model.level.floors.grid import LayeredGrid
from navscope.model.level.floors.survey import Footing
from navscope.model.level.level import Level
from navscope.model.level.models import Model
from navscope.model.world.contract import CoverRequest
from navscope.model.world.entities import Entity

PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "levels3d"
GROUND = (0, 0, -SLAB, 20, 14, 0)
DECK = (5, 4, STOREY - SLAB, 15, 10, STOREY)


@pytest.fixture
def bake(tmp_path):
    def world_of(shapes, **fields):
        triangles = shapes if np.ndim(shapes) == 3 else box_triangles(shapes)
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.obj"
        return Baker().world(Level.parse(level_of(path, triangles, **fields)))

    return world_of


def at(*points):
    return np.array(points, float)


def walk(world, start, goal):
    return world.path_lengths(at(start)[0], at(goal))[0]


def rectangle(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def plan_distances(boxes, xy):
    boxes = np.asarray(boxes)
    return np.hypot(*np.maximum(np.maximum(boxes[:, :2] - xy[:, None], xy[:, None] - boxes[:, 3:5]), 0).T).T


@pytest.mark.parametrize("seed", range(4))
def test_sight_is_as_by_brute_force(bake, seed):
    triangles, random = box_triangles(random_building(seed)), np.random.default_rng(seed)
    eyes, targets = (random.uniform((0, 0, 0), (20, 14, 8), (count, 3)) for count in (3, 120))
    seen = bake(triangles).sees(eyes, targets)
    truth, margins = np.array([[sees_by_brute_force(triangles, eye, to) for to in targets] for eye in eyes]).T
    assert 10 < seen.sum() < 300
    assert (seen == truth.T)[margins.T > 1e-5].all()


@pytest.mark.parametrize(("seed", "neighbours"), [(0, 16), (1, 8), (2, 4)])
def test_walks_are_as_by_networkx(bake, seed, neighbours):
    links = [{"id": "drop", "from": [2, 3, 3], "to": [2, 1, 0], "one_way": True, "cost": 2}]
    links += [{"id": "lift", "from": [18, 7, 0], "to": [18, 7, 6], "cost": 0.5}]
    areas = [{"id": "mud", "polygon": rectangle(9, 0, 12, 9), "cost": 4, "floor": 3}]
    navigation = {"cell": 0.5, "neighbours": neighbours}
    world = bake(random_building(seed), links=links, areas=areas, navigation=navigation)
    graph = world.graph.to_networkx()
    nodes = at(*((one["x"], one["y"], one["z"]) for one in graph.nodes.values()))
    start = int(world.walk_ends(at((2, 10, 3))).spots[0])
    for ask, weight in ((world.path_lengths, "length"), (world.path_costs, "weight")):
        truth = networkx.single_source_dijkstra_path_length(graph, start, weight=weight)
        assert ask(nodes[start], nodes) == pytest.approx([truth.get(node, math.inf) for node in graph])
        assert {0, 3, 6} <= set(nodes[list(truth), 2].round(6))
    within = networkx.single_source_dijkstra_path_length(graph, start, 14, weight="length")
    assert set(world.project(world.reachable(nodes[start], 14, 0.5)[0], 0).spots) == set(within)
    _, parents, steps, ends = world.paths(nodes[start], nodes[::97])
    for end, length in zip(ends, world.path_lengths(nodes[start], nodes[::97]), strict=True):
        total = 0 if end >= 0 else math.inf
        while end > 0:
            total, end = total + steps[end], parents[end]
        assert total == pytest.approx(length)


@pytest.mark.parametrize("seed", range(3))
def test_nodes_are_where_the_agent_fits_and_no_link_crosses_a_solid(bake, seed):
    boxes = np.array(random_building(seed))
    graph = bake(boxes).graph
    nodes = graph.positions
    in_the_way = (boxes[:, 5] > nodes[:, 2:] + 0.65) & (boxes[:, 2] < nodes[:, 2:] + 1.8)
    room = np.where(in_the_way, plan_distances(boxes, nodes[:, :2]), np.inf).min(axis=1)
    # A jutting corner is found only where a line of the grid meets its sides.
    assert room.min() > 0.3 - 0.25 / 2
    ends = nodes[graph.as_links().ends]
    for share in np.linspace(0, 1, 9):
        knees = (ends[:, 0] + share * (ends[:, 1] - ends[:, 0]) + (0, 0, 0.65))[::7, None]
        assert not ((knees > boxes[:, :3]) & (knees < boxes[:, 3:])).all(axis=2).any()
    for floor in STOREY * np.arange(3):
        xy = np.stack(np.meshgrid(np.arange(0.125, 20, 0.25), np.arange(3.125, 11, 0.25)), axis=-1).reshape(-1, 2)
        fits = xy[plan_distances(boxes[boxes[:, 2] == floor], xy).min(axis=1) > 0.3 + 1e-6]
        assert set(map(tuple, fits)) <= set(map(tuple, nodes[np.isclose(nodes[:, 2], floor), :2]))


@pytest.mark.parametrize("seed", range(2))
def test_a_projection_is_the_nearest_node_in_3d_with_nothing_between(bake, seed):
    triangles = box_triangles(random_building(seed))
    world, points = bake(triangles), np.random.default_rng(seed).uniform((0, 0, 0.4), (20, 14, 8), (60, 3))
    points = points[world.ground(points) + 0.4 < points[:, 2]]
    nodes, knee = world.graph.positions, (0, 0, 0.35 + 0.036)
    for point, spot in zip(points, world.project(points, 0.6).spots, strict=True):
        near = np.flatnonzero(np.hypot(*(nodes - point)[:, :2].T) <= 0.6)
        near = near[np.argsort(np.linalg.norm(nodes[near] - point, axis=1))]
        assert spot == next((one for one in near if sees_by_brute_force(triangles, point, nodes[one] + knee)[0]), -1)


@pytest.mark.parametrize(("z", "floor"), [(math.inf, 6), (9, 6), (5.7, 6), (5.6, 3), (2.64, 0), (0, 0), (-5, 0)])
def test_a_z_chooses_the_floor(bake, z, floor):
    assert bake(storeys(3)).ground(at((10, 7, z)))[0] == pytest.approx(floor)


def test_the_top_of_a_lintel_is_no_walkable_floor(bake):
    assert bake([GROUND, (9, 0, 2.2, 9.3, 14, 3)]).on_ground(at((9.12, 7)))[0, 2] == 0


@pytest.mark.parametrize("turned", ["none", "all", "some"])
def test_the_winding_does_not_change_the_walks(bake, turned):
    triangles = box_triangles([*storeys(2), (13, 5, 0, 17, 9, 2.75)])
    which = {"none": np.s_[:0], "all": np.s_[:], "some": np.s_[::3]}[turned]
    triangles[which] = triangles[which, ::-1]
    world = bake(triangles)
    assert walk(world, (1, 1, 0), (11, 1, 3)) == pytest.approx(10, abs=0.3)
    if turned != "some":
        assert world.project(at((15, 7, 0)), 0.5).spots[0] == -1


def test_the_top_of_a_ceiling_is_no_floor(bake):
    ceiling = box_triangles([(0, 0, 3, 20, 14, 4)])[:2]
    world = bake(np.concatenate([box_triangles([GROUND]), ceiling]))
    assert (world.on_ground(at((5, 5)))[0, 2], world.graph.island_count) == (0, 1)


@pytest.mark.parametrize(("degrees", "limit", "climbs"), [(40, 45, True), (50, 45, False), (70, None, True)])
def test_a_slope_is_walked_up_to_the_limit(bake, degrees, limit, climbs):
    top = 4 * math.tan(math.radians(degrees))
    strips = [
        ((x0, 0, a), (x1, 0, b), (x1, 14, b), (x0, 14, a))
        for x0, x1, a, b in [(0, 8, 0, 0), (8, 12, 0, top), (12, 20, top, top)]
    ]
    world = bake(np.array(strips)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3), navigation={"max_slope": limit})
    assert walk(world, (2.125, 7.125, 0), (18.125, 7.125, top)) == pytest.approx(16 if climbs else math.inf)
    assert (Footing.STEEP in world.graph.footing) != climbs
    ramp = {"id": "hill", "polygon": rectangle(8, 0, 20, 14), "ramp": {"from": [8, 0, 0], "to": [12, 0, top]}}
    for kind in ("grid", "mesh"):
        flat = {"bounds": [0, 0, 20, 14], "navigation": {"type": kind, "max_slope": limit}, "platforms": [ramp]}
        length = walk(Baker().world(Level.parse(flat)), (2.25, 7.25, 0), (18.25, 7.25, 0))
        assert length == pytest.approx(16 if climbs else math.inf)


@pytest.mark.parametrize(
    ("barrier", "passes"),
    [
        ([(10, 0, 0, 11, 14, 0.35)], True),
        ([(10, 0, 0, 11, 14, 0.4)], False),
        ([(10, 0, 0, 10.01, 14, 1)], False),
        ([(10, 0, 1.8, 10.01, 14, 3)], True),
        ([(10, 0, 1.75, 10.01, 14, 3)], False),
        ([(10, 0, 0, 10.2, 6.5, 3), (10, 7.4, 0, 10.2, 14, 3)], True),
        ([(10, 0, 0, 10.2, 6.8, 3), (10, 7.3, 0, 10.2, 14, 3)], False),
        ([(10.2, y, 0, 10.25, y + 0.05, 3) for y in np.arange(0.2, 14, 0.5)], False),
    ],
    ids=["step", "ledge", "thin fence", "lintel", "low lintel", "door", "slit", "bars"],
)
def test_what_stops_an_agent(bake, barrier, passes):
    assert math.isfinite(walk(bake([GROUND, *barrier]), (2, 7, 0), (18, 7, 0))) == passes


def test_an_agent_of_its_own_size_does_not_fit(bake):
    world = bake([GROUND, (10, 0, 0, 10.2, 6.4, 3), (10, 7.6, 0, 10.2, 14, 3), (10, 6, 2.1, 10.2, 8, 3)])
    sizes = [{}, {"radius": 0.7}, {"height": 2.2}, {"radius": 0.2, "height": 2}]
    agents = [Entity.parse({"id": "one", "position": [0, 0], **size}) for size in sizes]
    walks = [walk(world.for_agent(one), (2, 7, 0), (18, 7, 0)) for one in agents]
    assert np.isfinite(walks).tolist() == [True, False, False, True]
    assert world.for_agent(agents[1]).for_agent(agents[0]) is world


def test_drawn_shapes_keep_to_their_floors(bake):
    gate = {"id": "gate", "polygon": rectangle(10, 0, 10.05, 14), "height": 3, "floor": 0}
    crate = {"id": "crate", "polygon": rectangle(7, 6, 8, 8), "height": 2, "tags": ["cover"]}
    dais = {"id": "dais", "polygon": rectangle(12, 5, 14.5, 9), "elevation": 3.3, "floor": 3}
    rug = {"id": "rug", "polygon": rectangle(5, 4, 7, 10), "tags": ["rug"], "floor": 3}
    world = bake([GROUND, DECK], obstacles=[gate, crate], platforms=[dais], areas=[rug])
    assert walk(world, (9, 7, 0), (11, 7, 0)) == math.inf
    assert walk(world, (9.125, 7.125, 3), (13.125, 7.125, 3.3)) == pytest.approx(4)
    assert walk(world.with_doors(frozenset({("gate", True)})), (9.125, 7, 0), (11.125, 7, 0)) == pytest.approx(2)
    assert world.sees(at((6, 7, 1), (6, 7, 4)), at((9, 7, 1), (9, 7, 4))).tolist() == [[True, False], [False, False]]
    assert world.obstruction(at((6, 7, 4))[0], at((9, 7, 4))[0]) == ("crate", pytest.approx([7, 7, 4], abs=1e-4))
    assert world.ground(at((13, 7, 3), (13, 7, 0))).tolist() == pytest.approx([3.3, 0])
    assert world.in_area(at((6, 7, 3), (6, 7, 0)), "rug").tolist() == [True, False]
    assert world.clearance(at((6, 7, 3), (6, 7, 0), (7.5, 7, 3)), 10).tolist() == pytest.approx([1, 4, 0])
    middles = world.tagged_obstacles("cover")[0]
    assert (middles.tolist(), world.project(middles, 2).positions[0, 2]) == ([[7.5, 7, 3]], 3)
    assert world.project(at((9.95, 7, 0)), 1).positions[0, 0] < 10


@pytest.mark.parametrize("seed", range(2))
def test_clearance_and_cover_follow_the_walls_of_each_floor(bake, seed):
    boxes = np.array(random_building(seed))
    world, walls = bake(boxes), boxes[boxes[:, 2] == 6]
    nodes = world.graph.positions[np.isclose(world.graph.positions[:, 2], 6) & (world.graph.positions[:, 1] < 11)]
    truth = plan_distances(walls, nodes[:, :2]).min(axis=1)
    assert world.clearance(nodes, 2) == pytest.approx(truth.clip(max=2), abs=0.25)
    spots, normals, _, _ = world.cover(at((10, 7, 0)), CoverRequest(30, 1, 0.6, 1.5, None))
    upstairs = np.isclose(spots[:, 2], 6)
    assert upstairs.sum() >= 2 * (14 - 1.8) - 4
    assert plan_distances(walls[:2], spots[upstairs, :2]).min(axis=1) == pytest.approx(0.6)
    assert plan_distances(walls[:2], (spots[:, :2] - 0.6 * normals)[upstairs]).min(axis=1).max() < 1e-6


def test_a_doorway_is_a_chokepoint_of_its_own_floor_and_a_crate_makes_none(bake):
    walls = [(12, 0, 3, 12.2, 6, 6), (12, 7.6, 3, 12.2, 14, 6), (15, 3, 3, 16, 4, 4), (15, 6, 3, 16, 7, 4)]
    walls += [(-1, -1, 3, 21, 0, 6), (-1, 14, 3, 21, 15, 6)]
    (middle,) = bake([GROUND, (0, 0, 2.75, 20, 14, 3), *walls]).chokepoints()
    assert middle == pytest.approx([12.1, 6.8, 3], abs=0.3)


def switchback():
    """A floor, a ramp up beside it, a landing, and an upper floor over the first."""
    vertices = [(0, 0, 0), (10, 0, 0), (10, 4, 0), (0, 4, 0), (2, 4, 0), (0, 6, 0), (2, 6, 0), (8, 6, 3), (8, 4, 3)]
    vertices += [(10, 4, 3), (10, 6, 3), (0, 0, 3), (10, 0, 3), (0, 4, 3)]
    faces = [(0, 1, 2, 4, 3), (3, 4, 6, 5), (4, 8, 7, 6), (8, 9, 10, 7), (11, 12, 9, 8, 13)]
    return {"bounds": [0, 0, 10, 6], "navigation": {"type": "mesh", "vertices": vertices, "faces": faces}}


def test_a_navmesh_with_overlapping_floors():
    world = Baker().world(Level.parse(switchback()))
    assert walk(world, (5, 0, 0), (5, 0, 3)) == pytest.approx(5 + 6 + 5)
    path = world.path((5, 0, 0), (5, 0))
    heights = np.interp(np.linspace(0, 16, len(path)), [5, 11], [0, 3])
    # The top of the ramp runs along the edge of the upper floor, and may count as that.
    assert path[np.abs(heights - 2.5) > 0.3, 2] == pytest.approx(heights[np.abs(heights - 2.5) > 0.3])
    landed = world.project(at((5, 2, 0), (5, 2, 3), (11, 2, 2)), 1.5)
    assert (landed.positions.tolist(), len(set(landed.spots))) == ([[5, 2, 0], [5, 2, 3], [10, 2, 3]], 3)
    assert world.sees(at((5, 2, 1.7)), at((5, 1, 4.7), (5, 1, 1))).tolist() == [[False, True]]
    assert {(5, 2, 0), (5, 2, 3)} <= set(map(tuple, world.reachable(at((5, 0, 0))[0], 16, 1)[0]))
    wall = {"id": "wall", "polygon": rectangle(4, -1, 4.2, 3.7), "height": 2, "floor": 3}
    world = Baker().world(Level.parse(switchback() | {"obstacles": [wall]}))
    assert [walk(world, (2, 1, z), (7, 1, z)) for z in (0, 3)] == [5, math.inf]


def test_waypoints_above_one_another(bake):
    places = {"a": [6, 7, 0], "b": [14, 7, 0], "c": [6, 7, 3], "d": [14, 7], "e": [18, 7]}
    nodes = [{"id": name, "position": position} for name, position in places.items()]
    links = [{"from": a, "to": b} for a, b in ("ab", "cd", "be", "ed")]
    level = bake([GROUND, DECK, (10, 0, 0, 10.2, 14, 2)]).level
    world = Baker().world(level.changed(navigation={"type": "waypoints", "nodes": nodes, "links": links}))
    assert world.path_lengths(at((14, 7, 0))[0], at((6, 7, 0), (6, 7, 3), (14, 7, 3))).tolist() == [math.inf, 16, 8]
    assert world.path((14, 7, 0), (6, 7))[:, 2].tolist() == [0, 0, 3, 3]


@pytest.mark.parametrize("kind", ["grid", "mesh"])
def test_links_on_a_level_with_one_floor(kind):
    drop = {"id": "drop", "from": [11.25, 5.25, 4], "to": [8.25, 5.25, 0], "one_way": True, "cost": 3}
    cliff = {"id": "cliff", "polygon": rectangle(10, 0, 20, 14), "elevation": 4}
    level = {"bounds": [0, 0, 20, 14], "navigation": {"type": kind}, "platforms": [cliff], "links": [drop]}
    world, top, foot = Baker().world(Level.parse(level)), (15.25, 5.25, 0), (2.25, 5.25, 9)
    assert (walk(world, top, foot), walk(world, foot, top)) == (pytest.approx(4 + 5 + 6), math.inf)
    assert world.path_costs(at(top)[0], at(foot))[0] == pytest.approx(4 + 15 + 6)
    assert (world.graph.island_count, world.reachable(at(top)[0], 10, 1)[0][:, 0].min()) == (1, 7.25)
    shut = world.with_doors(frozenset({("drop", False)}))
    assert (walk(shut, top, foot), shut.graph.island_count) == (math.inf, 2)


def test_a_model_is_placed_and_read_again_when_it_changes(tmp_path):
    level = level_of(path := tmp_path / "slab.obj", box_triangles([(0, -10, -1, 7, 0, 1)]))
    level["models"][0] |= {"scale": 2, "rotation": 90, "position": [0, 0, 1]}
    level, baker = Level.parse(level), Baker()
    assert baker.world(level).on_ground(at((19, 13)))[0, 2] == pytest.approx(3)
    level_of(path, box_triangles([(0, -10, -1, 7, 0, 2.25)]))
    assert baker.world(level).on_ground(at((19, 13)))[0, 2] == pytest.approx(5.5)
    path.unlink()
    with pytest.raises(InputError, match=r"slab\.obj: cannot be read: there is no such file"):
        baker.world(level)
    world = Baker(forgiving=True).world(level)
    assert (len(world.faults), world.graph.node_count, walk(world, (1, 1, 0), (2, 2, 0))) == (1, 0, math.inf)
    assert (len(world.chokepoints()), world.on_ground(at((1, 1)))[0, 2], world.clearance(at((1, 1, 0)), 1)) == (0, 0, 0)
    assert len(world.cover(at((1, 1, 0)), CoverRequest(30, 1, 0.6, 1.5, None)).positions) == 0


def test_too_many_surfaces_are_refused(bake):
    with pytest.raises(InputError, match="surfaces under the grid's cells"):
        bake([(0, 0, z, 20, 14, z + 0.1) for z in range(5)], navigation={"cell": 0.01})


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the public 3D levels are not here")
@pytest.mark.parametrize("name", ["recast/dungeon.obj", "recast/nav_test.obj", "dive/level.glb"])
def test_the_published_answers(name):
    answers, model = json.loads((PUBLISHED / "answers.json").read_bytes()), Model.parse({"file": str(PUBLISHED / name)})
    plan = model.triangles()[..., :2].reshape(-1, 2)
    bounds = [*plan.min(axis=0).tolist(), *plan.max(axis=0).tolist()]
    world, agree = (
        Baker().world(Level.parse({"bounds": bounds, "navigation": answers["navigation"], "models": [model]})),
        [],
    )
    for pair in answers["levels"][name]:
        feet = world.on_ground(at(pair["from"], pair["to"]))
        if "seen" in pair:
            assert world.sees(*(feet + np.array([0, 0, 1.7]))[:, None]).item() == pair["seen"]
        if "walk" in pair:
            length = math.inf if pair["walk"] is None else pair["walk"]
            agree.append(0.8 * length - 1 <= walk(world, *feet) <= 1.12 * length + 1)
    assert np.mean(agree) >= 0.97


@pytest.mark.parametrize(("seed", "radius"), [(0, 0.0), (1, 0.0), (2, 0.3)])
def test_points_that_land_at_once_land_where_a_search_and_a_ray_put_them(bake, monkeypatch, seed, radius):
    """Splinters stand between the lines that the floors are surveyed on, where only a ray finds them."""
    random = np.random.default_rng(seed)
    splinters = random.uniform(0, (20, 14, 7), (1500, 1, 3)) + random.uniform(-0.15, 0.15, (1500, 3, 3))
    crate = {"id": "crate", "polygon": [[3.03, 9.1], [6.2, 9.6], [4.1, 11.3]], "height": 0.2, "floor": 0}
    triangles = np.concatenate([box_triangles(random_building(seed)), splinters])
    graph = bake(triangles, obstacles=[crate], navigation={"agent_radius": radius}).graph
    points = random.uniform((-1, -1, 0), (21, 15, 1), (20_000, 3))
    points[:, 2] = points[:, 2] ** 8 + STOREY * random.integers(3, size=len(points))

    def spots():
        return graph.walk_ends(points), graph.nearest(points, 0.1), graph.nearest(points, 1.0, island=0)

    searched = []
    monkeypatch.setattr(graph.building, "can_move", partial(counting, searched, graph.building.can_move))
    quick, few = spots(), sum(searched)
    monkeypatch.setattr(LayeredGrid, "_landed_at_once", LayeredGraph._landed_at_once)
    np.testing.assert_equal(quick, spots())
    assert sum(searched) - few > few + 10_000


def counting(counts, can_move, starts, ends):
    counts.append(len(starts))
    return can_move(starts, ends)
