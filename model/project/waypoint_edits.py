"""Edits to a waypoint graph. Links name their waypoints, so the two always change together."""

from collections.abc import Collection

from ..declare.errors import InputError, JsonPath
from ..declare.tree import inserted, replaced
from ..declare.words import fresh_name
from ..level.navgraphs import WaypointNavigation
from ..world.units import Position
from .project import Project

NAVIGATION: JsonPath = ("level", "navigation")
NODES, LINKS = (*NAVIGATION, "nodes"), (*NAVIGATION, "links")


def placed_in(project: Project) -> WaypointNavigation:
    if not isinstance(project.level.navigation, WaypointNavigation):
        raise InputError("this level has no waypoints; choose them as the Navgraph's kind, under Level and preview")
    return project.level.navigation


def add_waypoint(project: Project, position: Position) -> tuple[Project, JsonPath]:
    nodes = placed_in(project).nodes
    name, path = fresh_name(f"w{len(nodes) + 1}", {one.id for one in nodes}), (*NODES, len(nodes))
    return inserted(project, path, {"id": name, "position": position}), path


def link(project: Project, first: int, second: int, one_way: bool = False) -> tuple[Project, JsonPath]:
    """It takes the place of any link between the two, and keeps its cost."""
    placed = placed_in(project)
    ends = {"from": placed.nodes[first].id, "to": placed.nodes[second].id, "one_way": one_way}
    for index, old in enumerate(placed.links):
        if {old.from_, old.to} == {ends["from"], ends["to"]}:
            return replaced(project, (*LINKS, index), old.changed(**ends)), (*LINKS, index)
    return inserted(project, (*LINKS, len(placed.links)), ends), (*LINKS, len(placed.links))


def without_waypoints(project: Project, places: Collection[int]) -> Project:
    placed = placed_in(project)
    gone = {placed.nodes[place].id for place in places}
    nodes = [one for one in placed.nodes if one.id not in gone]
    links = [one for one in placed.links if one.from_ not in gone and one.to not in gone]
    return replaced(project, NAVIGATION, placed.changed(nodes=nodes, links=links))


def with_waypoint_renamed(project: Project, place: int, name: str) -> Project:
    placed = placed_in(project)
    old = placed.nodes[place]
    nodes = [one.changed(id=name) if one is old else one for one in placed.nodes]
    links = [
        one.changed(**{"to" if one.to == old.id else "from": name}) if old.id in (one.from_, one.to) else one
        for one in placed.links
    ]
    return replaced(project, NAVIGATION, placed.changed(nodes=nodes, links=links))
