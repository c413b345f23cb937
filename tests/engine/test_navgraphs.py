"""What holds on every kind of navigation, and what is particular to waypoints."""

import math

import networkx as nx
import numpy as np
import pytest
from support.sketches import block, box, measured, option, sketch, spots, traced, world

from navscope.model import InputError, Scene
from navscope.model.level.level import Level
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS
from navscope.model.simulation.playthrough import Playthrough
from navscope.model.world.plan import PlanView
from navscope.projects import examples

KINDS = ["grid", "waypoints", "mesh"]
# Two rooms with a 2 m door at (4, 3), a crate near a wall, an alcove, and a sealed cell beyond x = 8.
ROOMS = {
    "bounds": [-10, -10, 14, 10],
    "obstacles": [
        block(3.8, -10, 4.2, 2),
        block(3.8, 4, 4.2, 10),
        block(8, -10, 8.4, 10),
        block(-8, -8, -7, -7),
        block(-4, 8, -3.6, 10),
        block(-2, 8, -1.6, 10),
    ],
}


def on(kind, level, spacing=2):
    level = Level.parse(level) if isinstance(level, dict) else level
    shared = {key: level.navigation.fields()[key] for key in ("agent_radius", "max_step")}
    return level.changed(
        navigation=placed_waypoints(level, spacing) if kind == "waypoints" else {"type": kind} | shared
    )


@pytest.mark.parametrize("kind", KINDS)
def test_islands_and_chokepoints(kind):
    engine = LevelWorld(on(kind, ROOMS))
    graph = engine.graph.to_networkx().to_undirected()
    assert engine.graph.island_count == nx.number_connected_components(graph) == 2
    assert engine.graph.islands[engine.graph.nearest(np.array([[0.0, 0], [6, 0], [11, 0]]), 2).places].tolist() == [
        0,
        0,
        1,
    ]
    (door,) = engine.gaps
    assert door.reshape(2, 2).mean(axis=0) == pytest.approx([4, 3], abs=0.5)
    assert math.dist(door[:2], door[2:]) == pytest.approx(2 - 2 * 0.4)


@pytest.mark.parametrize("kind", KINDS)
def test_measure_chokepoint(kind):
    level = on(kind, ROOMS).fields()
    found = measured({"type": "chokepoint", "max_distance": 12}, spots((4, -3), (-9, -9)), level=level)
    assert found == pytest.approx([6, 12], abs=0.05)
    assert measured({"type": "chokepoint"}, spots((1, 1))) == [20]


@pytest.mark.parametrize("kind", KINDS)
def test_projection_can_keep_to_the_agents_island(kind):
    def landed(**projection):
        scene = sketch(option(projection=projection), spots((8.3, 1), (12, 1)), level=on(kind, ROOMS).fields())
        return [position and position[0] > 8 for position in traced(scene, "position")]

    assert landed(max_distance=2) == [True, True]
    assert landed(max_distance=2, same_island=True) == [False, None]


@pytest.mark.parametrize("kind", KINDS[1:])
def test_every_generator_and_test_runs(kind):
    level, cast = on(kind, ROOMS).fields(), [{"id": "foe", "position": [6, -5], "tags": ["cover"]}]
    level["obstacles"] = [one.changed(tags=["cover"]) for one in level["obstacles"]]
    options = [option(generator=one.starter()) for name, one in GENERATORS.members.items() if name != "query"]
    around = {"type": "reachable", "distance": 12, "spacing": 2}
    tests = [one.starter(id="it", filter=None, score={}) for name, one in TESTS.members.items() if name != "attribute"]
    for only in [*options, *(option(test, generator={"context": "self"} | around) for test in tests)]:
        result = sketch(only | {"projection": {"max_distance": 4}}, cast, level=level).run(target="foe")
        assert result.picked or only["tests"][0].group in ("Identity", "Memory"), only


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("name", ["courtyard", "cover", "door", "flank", "sniper"])
def test_the_examples_answer_alike(name, kind):
    project = storage.load(Project, examples()[name])
    usual, other = Scene(project).run(), Scene(project.changed(level=on(kind, project.level, 1))).run()
    assert other.option == usual.option and other.picked[0].total == pytest.approx(usual.picked[0].total, rel=0.15)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_living_agents_walk_and_keep_out_of_the_walls(kind):
    project = storage.load(Project, examples()["arena"])
    project = project.changed(level=on(kind, project.level))
    engine, starts = (
        LevelWorld(project.level),
        {one.id: one.position for one in project.entities if project.is_living(one)},
    )
    replay = Playthrough(project, engine, 4, None).record()
    ways = np.array([[replay.state_at(tick).entities[name].position for name in starts] for tick in range(0, 40, 2)])
    assert np.hypot(*(ways[-1] - ways[0]).T).max() > 3
    assert engine.geometry.clearance(ways.reshape(-1, 2), 1).min() >= project.level.navigation.agent_radius - 1e-6


def test_a_grid_as_networkx_has_its_nodes_links_and_walks():
    engine = world(ROOMS | {"navigation": {"cell": 1}, "areas": [{"id": "mud", "polygon": box(0, 0, 3, 9), "cost": 3}]})
    graph = engine.graph.to_networkx()
    assert (len(graph), len(graph.edges)) == (engine.graph.node_count, engine.graph.edge_count)
    xy = np.array([(node["x"], node["y"]) for node in graph.nodes.values()])
    for weight, measure in (("length", engine.path_lengths), ("weight", engine.path_costs)):
        found = nx.single_source_dijkstra_path_length(graph, next(iter(graph)), weight=weight)
        assert measure(xy[0], xy) == pytest.approx([found.get(node, math.inf) for node in graph])


def square(*links, obstacles=(), **settings):
    nodes = [{"id": name, "position": at} for name, at in zip("abcd", box(0, 0, 8, 6), strict=True)]
    links = [{"from": ends[0], "to": ends[1]} | more for ends, more in links]
    navigation = {"type": "waypoints", "nodes": nodes, "links": links} | settings
    return world({"bounds": [-2, -2, 10, 8], "navigation": navigation, "obstacles": obstacles})


CORNERS = np.array(box(0, 0, 8, 6), float)
RING = [("bc", {}), ("cd", {}), ("da", {})]


def test_one_way_and_costly_links():
    engine = square(("ab", {"one_way": True}), *RING, ("ac", {"cost": 2}))
    assert engine.path_lengths(CORNERS[0], CORNERS).tolist() == [0, 8, 10, 6]
    assert engine.path_costs(CORNERS[0], CORNERS).tolist() == [0, 8, 14, 6]
    assert engine.path_lengths(CORNERS[1], CORNERS).tolist() == [16, 0, 6, 14]
    graph = engine.graph.to_networkx()
    assert graph.has_edge("a", "b") and not graph.has_edge("b", "a") and graph.edges["c", "a"]["weight"] == 20


def test_an_obstacle_cuts_links_and_blocks_waypoints():
    engine = square(("ab", {}), *RING, obstacles=[block(3, 0.4, 5, 2)])
    assert engine.graph.uncut.tolist() == [False, True, True, True]
    assert engine.path_lengths(CORNERS[0], CORNERS[1:2]).tolist() == [20]
    engine = square(*RING, obstacles=[block(7, 5, 9, 7)])
    assert (engine.graph.node_count, engine.graph.island_count) == (3, 2)


def test_projection_takes_the_nearest_waypoint_that_is_not_behind_a_wall():
    engine = square(obstacles=[block(1, -2, 1.2, 8)])
    assert PlanView(engine).project(np.array([[2.0, 1], [0.5, 3], [1.1, 1]]), 9)[0].tolist() == [[8, 0], [0, 0], [0, 0]]


def test_a_sparse_graph_can_reach_further():
    middle = np.array([3.0, 0])
    assert square(("ab", {})).path_lengths(middle, CORNERS[1:2]).tolist() == [math.inf]
    assert square(("ab", {}), reach=4).path_lengths(middle, CORNERS[1:2]).tolist() == [8]


def test_a_lone_link_between_two_parts_is_a_chokepoint():
    nodes = [{"id": str(k), "position": [k * 2, k % 2]} for k in range(7)]
    links = [{"from": a, "to": b} for a, b in ["01", "12", "02", "23", "34", "45", "35", "56"]]
    engine = world({"bounds": [-9, -9, 20, 9], "navigation": {"type": "waypoints", "nodes": nodes, "links": links}})
    assert engine.gaps.tolist() == [[5, 0.5, 5, 0.5]]


def test_a_link_to_nowhere_names_the_nearest_waypoint():
    with pytest.raises(InputError, match=r'links\[0\].to: unknown waypoint "e"'):
        square(("ae", {}))


def test_generated_waypoints_lead_through_a_long_narrow_passage():
    level = {"bounds": [0, 0, 30, 10], "obstacles": [block(5, 0, 25, 3.4), block(5, 4.6, 25, 10)]}
    engine = LevelWorld(on("waypoints", level))
    assert engine.graph.island_count == 1 and engine.graph.uncut.all()
    assert engine.path_lengths(np.array([1.0, 3]), np.array([[29.0, 3]])) == pytest.approx([28], rel=0.05)
