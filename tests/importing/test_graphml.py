"""GraphML waypoint graphs, in and out."""

import networkx as nx
import numpy as np
import pytest
from support.mesh_files import ROADS_GRAPHML, read
from support.random_levels import random_level
from support.sketches import box

from navscope.model import InputError
from navscope.model.importers.graphml_writing import write_graphml
from navscope.model.importers.levels import import_level
from navscope.model.level.level import Level
from navscope.model.level.navigation.graph import Links
from navscope.model.level.navigation.waypoint_placement import placed_waypoints
from navscope.model.level.world import LevelWorld

YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="n" for="node" yfiles.type="nodegraphics"/><key id="e" for="edge" yfiles.type="edgegraphics"/>
<graph edgedefault="directed">
<node id="a"><data key="n"><y:ShapeNode><y:Geometry x="0" y="0" width="30" height="20"/></y:ShapeNode></data></node>
<node id="group"><graph edgedefault="directed">
<node id="b"><data key="n"><y:ShapeNode><y:Geometry x="90" y="0" width="20" height="20"/></y:ShapeNode></data></node>
<node id="c"><data key="n"><y:ShapeNode><y:Geometry x="90" y="50" width="20" height="20"/></y:ShapeNode></data></node>
<edge source="b" target="c"><data key="e"><y:ArcEdge><y:Arrows source="delta" target="none"/></y:ArcEdge></data></edge>
</graph></node>
<edge source="a" target="b"><data key="e"><y:ArcEdge><y:Arrows source="none" target="none"/></y:ArcEdge></data></edge>
</graph></graphml>"""


def places(reading):
    return {node.id: node.position for node in reading.level.navigation.nodes}


def links(reading):
    return {(link.from_, link.to, link.one_way, link.cost) for link in reading.level.navigation.links}


def pair(first, second):
    graph = nx.Graph([("a", "b")])
    nx.set_node_attributes(graph, {"a": first, "b": second})
    return "\n".join(nx.generate_graphml(graph))


@pytest.mark.parametrize(
    "text", [ROADS_GRAPHML, ROADS_GRAPHML.replace("xmlns", "about")], ids=["usual", "no namespace"]
)
def test_directions_costs_and_reach(tmp_path, text):
    reading = read(tmp_path, "roads.graphml", text)
    assert places(reading) == {"a": (0, 0), "b": (3, 0), "ç": (3, 4), "d": (13, 4)}
    two_way = {("a", "b", False, 1), ("ç", "d", False, 1)}
    assert links(reading) == two_way | {("b", "ç", True, 2), ("ç", "b", True, 1), ("a", "ç", True, 3)}
    assert 5 < reading.level.navigation.reach < 5.2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"X": 1, "Y": 2}, {"X": 3.5, "Y": 4}),
        ({"pos_x": "1", "pos_y": "2"}, {"pos_x": "3.5", "pos_y": "4"}),
        ({"pos": "1,2!"}, {"pos": "3.5,4"}),
        ({"position": "(1, 2, 0)"}, {"position": "[3.5 4. 1.]"}),
        ({"x": 1, "y": 0.1, "z": 2}, {"x": 3.5, "y": 0.2, "z": 4}),
    ],
)
def test_ways_to_give_a_position(tmp_path, first, second):
    reading = read(tmp_path, "a.graphml", pair(first, second))
    assert (places(reading), reading.level.navigation.reach) == ({"a": (1, 2), "b": (3.5, 4)}, 2)


def test_degrees_become_metres(tmp_path):
    reading = read(tmp_path, "a.graphml", pair({"lon": 10.0, "lat": 60.0}, {"lon": 10.001, "lat": 60.001}))
    assert places(reading)["b"] == pytest.approx((55.6, 111.2), abs=0.1)


def test_a_drawing_from_yed(tmp_path):
    reading = read(tmp_path, "a.graphml", YED)
    assert places(reading) == {"a": (15, 10), "b": (100, 10), "c": (100, 60)}
    assert (links(reading), reading.level.y_axis) == ({("a", "b", False, 1), ("c", "b", True, 1)}, "down")
    assert "pixels" in reading.notes[-1]


def test_loops_and_dearer_parallel_edges_are_left_out(tmp_path):
    extra = '<edge source="a" target="a"/><edge source="a" target="b"><data key="d2">5</data></edge></graph>'
    reading = read(tmp_path, "a.graphml", ROADS_GRAPHML.replace("</graph>", extra))
    assert links(reading) == links(read(tmp_path, "a.graphml", ROADS_GRAPHML))
    assert "to itself" in reading.notes[1] and "1 parallel edge" in reading.notes[2]


def test_several_graphs_are_asked_about(tmp_path):
    text = ROADS_GRAPHML.replace(
        "</graph>", '</graph><graph id="lane"><node id="e"><data key="d0">7</data></node></graph>'
    )
    asked = read(tmp_path, "a.graphml", text)
    assert (asked.question.about, asked.levels) == ("level", ["roads", "lane"])
    assert places(read(tmp_path, "a.graphml", text, level="lane")) == {"e": (7, 0)}


@pytest.mark.parametrize("is_directed", [False, True])
def test_what_is_written_reads_back(tmp_path, is_directed):
    chance = np.random.default_rng(3)
    graph = nx.relabel_nodes(nx.gnp_random_graph(15, 0.4, seed=3, directed=is_directed), lambda at: f'<й "{at}">')
    for node in graph:  # a tall, narrow level, which must not be taken for one with y up
        graph.add_node(node, x=chance.uniform(0, 30), y=chance.uniform(0, 1), z=chance.uniform(0, 9))
    at = {node: (one["x"], one["y"]) for node, one in graph.nodes(data=True)}
    for start, end in graph.edges:
        graph.add_edge(start, end, cost=chance.choice([0, 1, 1, 1 / 3]))
    names, positions = list(graph), np.array([list(one.values()) for one in graph.nodes.values()])
    ends, costs = [[*map(names.index, edge)] for edge in graph.edges], [edge[2] for edge in graph.edges(data="cost")]
    write_graphml(Links(names, positions, np.array(ends), np.array(costs), is_directed), tmp_path / "out.graphml")
    reading = import_level(tmp_path / "out.graphml")
    ways = {(start, end, cost) for start, end, _, cost in links(reading)}
    ways |= {(end, start, cost) for start, end, one_way, cost in links(reading) if not one_way}
    assert (places(reading), ways) == (at, set(graph.to_directed().edges(data="cost")))


@pytest.mark.parametrize("kind", ["grid", "mesh", "waypoints"])
def test_networkx_reads_the_navgraph_from_the_file(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("navscope.model.importers.graphml_writing._BATCH", 37)
    level = Level.parse(random_level(1) | {"areas": [{"id": "mud", "polygon": box(-5, -4, 2, 3), "cost": 3}]})
    navigation = {"type": kind}
    if kind == "waypoints":
        navigation = placed_waypoints(level, 1)
        navigation = navigation.changed(links=[*navigation.links, navigation.links[0].changed(cost=0.5, one_way=True)])
    navgraph = LevelWorld(level.changed(navigation=navigation)).graph
    write_graphml(navgraph.as_links(), tmp_path / "out.graphml")
    found, expected = nx.read_graphml(tmp_path / "out.graphml"), nx.relabel_nodes(navgraph.to_networkx(), str)
    assert (type(found), found.nodes, found.adj) == (type(expected), expected.nodes, expected.adj)


def test_a_name_that_xml_cannot_hold_is_not_written(tmp_path):
    with pytest.raises(InputError, match="control character"):
        write_graphml(Links(["a\x01"], np.zeros((1, 3)), np.empty((0, 2), int), np.empty(0)), tmp_path / "out.graphml")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ROADS_GRAPHML[:-30], "line 17: not valid XML.*cut off"),
        ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>', "entities"),
        (ROADS_GRAPHML.replace('target="d"', 'target="e"'), 'ends at "e", but no node has that id'),
        (ROADS_GRAPHML.replace('id="b"', 'id="a"'), 'duplicate node id "a"'),
        (ROADS_GRAPHML.replace(">15<", ">-15<"), "weight of the edge .* must not be negative"),
        (ROADS_GRAPHML.replace(">13<", ">far<"), 'position of node "d" must be a finite number'),
        (pair({"x": 1, "y": 1}, {}), 'node "b" has no position'),
        ("<svg/>", "not GraphML"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, "a.graphml", text)
