"""Reading a GraphML graph as waypoints."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import WESTERN, read_text
from ..declare.words import counted
from ..level.level import Level
from ..level.navgraphs import PATH_REACH, Link, Waypoint
from ..project.editor_state import ImportChoices
from ..world.units import COORDINATE_LIMIT, XY
from .graphml_xml import Attributes, Document
from .meshes.assembly import chosen_part
from .parsed_level import ParsedLevel, Question
from .scaling import reach_for, scale_advice

if TYPE_CHECKING:
    import networkx as nx

_METRES_PER_DEGREE = 111_195
# These are the usual names of systems in degrees. A projected one's description mentions the one that it builds on.
_IN_DEGREES = re.compile(
    r"proj\W+(longlat|lonlat|latlong|latlon)\b|^\W*(geogcs|geogcrs|wgs[ _]?84\W*$|4326\W*$)|\bcrs:?84\b"
    r"|^(?!.*\bprojc).*\bepsg\b.*\b(4326|4979|4269|4267|4258|4283|4490|4612|4674|6668|7844)\b",
    re.IGNORECASE | re.DOTALL,
)


def read_graphml(path: Path, choices: ImportChoices) -> ParsedLevel:
    document = Document(read_text(path, WESTERN))
    names = list(document.graphs)
    name = chosen_part(choices.level, names, path.stem)
    graph = document.graph(name or names[0])
    if not len(graph):
        raise InputError("the graph has no nodes")
    notes: list[str] = []
    x, y, z = np.array([_position(node, attributes) for node, attributes in graph.nodes(data=True)]).T
    in_degrees = _is_geographic(graph, x, y)
    plan, y_axis = _plan(graph, (x, y, z), in_degrees, notes)
    places = {node: (x, y) for node, (x, y) in zip(graph, plan.tolist(), strict=True)}
    nodes = [Waypoint.parse({"id": node, "position": place}) for node, place in places.items()]
    links = _links(graph, places, notes)
    one_way = sum(link.one_way for link in links)
    notes.insert(
        0, f"The graph has {counted(len(nodes), 'waypoint')} and {counted(len(links), 'link')}, {one_way:,} one-way."
    )
    spans = np.array([math.dist(places[link.from_], places[link.to]) for link in links])
    if not in_degrees and "up" not in graph.graph:
        notes += scale_advice(spans, choices, in_pixels=_is_drawn(graph), is_flat=True)
    level = {
        "bounds": [*np.floor(plan.min(axis=0) - PATH_REACH).tolist(), *np.ceil(plan.max(axis=0) + PATH_REACH).tolist()],
        "y_axis": y_axis,
        "navigation": {"type": "waypoints", "nodes": nodes, "links": links, "reach": reach_for(nodes, links)},
    }
    if len(names) == 1:
        return ParsedLevel(Level.parse(level), notes=notes)
    question = None if name else Question("level", f"the file has {len(names)} graphs")
    return ParsedLevel(Level.parse(level), levels=names, level_name=name or names[0], notes=notes, question=question)


def _plan(graph: "nx.MultiDiGraph", axes: Sequence[Floats], in_degrees: bool, notes: list[str]) -> tuple[Floats, str]:
    """Where the nodes are in plan, and which way y goes."""
    x, y, z = axes
    y_axis = "down" if _is_drawn(graph) or graph.graph.get("y_axis") == "down" else "up"
    if in_degrees:
        x = x % 360 if np.ptp(x % 360) < np.ptp(x) - 1 else x  # The graph lies across the date line.
        x, y = (x - x.min()) * math.cos(math.radians(y.mean())), y - y.min()
        x, y = np.round([x * _METRES_PER_DEGREE, y * _METRES_PER_DEGREE], 3)
        notes.append("Longitudes and latitudes became metres from the south-west corner.")
    elif "up" not in graph.graph and np.ptp(z) > 3 * np.ptp(y):
        y, z, y_axis = z, y, "down"
        notes.append("The nodes spread far more along z than along y, so y was taken as up.")
    if np.ptp(z):
        notes.append("Heights were left out, since waypoints stand on the level's ground.")
    return np.column_stack([x, y]), y_axis


def _is_drawn(graph: "nx.MultiDiGraph") -> bool:
    return any("drawn" in attributes for attributes in graph.nodes.values())


def _is_geographic(graph: "nx.MultiDiGraph", x: Floats, y: Floats) -> bool:
    """Whether the positions are longitudes and latitudes."""
    if not any(attributes.keys() & {"x", "pos"} for attributes in graph.nodes.values()):
        return True
    if np.abs(x).max() > 360 or np.abs(y).max() > 90 or "up" in graph.graph or _is_drawn(graph):
        return False
    if crs := graph.graph.get("crs", ""):
        return bool(_IN_DEGREES.search(crs))
    if all((one.get("x"), one.get("y")) == (one.get("lon", ""), one.get("lat", "")) for one in graph.nodes.values()):
        return True
    # No level is half a metre wide and that far from its origin, but every town is so in degrees.
    return bool(0 < max(np.ptp(x), np.ptp(y)) < 0.5 and max(np.abs(x).min(), np.abs(y).min()) > 2)


def _position(node: str, attributes: Attributes) -> list[float]:
    if "x" in attributes and "y" in attributes:
        words = [attributes["x"], attributes["y"], attributes.get("z", "0")]
    elif "pos" in attributes:  # Tools write it as "1,2!", "(1, 2, 3)" or "[1. 2.]".
        words = [*re.findall(r"[^\s,;!()\[\]]+", attributes["pos"].rpartition("(")[2]), "0"][:3]
    elif "lon" in attributes and "lat" in attributes:
        words = [attributes["lon"], attributes["lat"], "0"]
    else:
        words = []
    if len(words) < 3:
        raise InputError(f'node {quoted(node)} has no position; it needs "x" and "y", or a "pos" of two numbers')
    return [_number(word, f"the position of node {quoted(node)}") for word in words]


def _number(text: str, what: str) -> float:
    try:
        number = float.fromhex(text) if "0x" in text.lower() else float(text)  # graph-tool writes hexadecimal.
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} must be a finite number, not {quoted(text)}")
    check_limit(abs(number), int(COORDINATE_LIMIT), f"in {what}")
    return number


def _links(graph: "nx.MultiDiGraph", places: dict[str, XY], notes: list[str]) -> list[Link]:
    costs: dict[tuple[str, str], float] = {}
    loops = repeats = weighed = 0
    for start, end, attributes in graph.edges(data=True):
        if start == end:
            loops += 1
            continue
        cost = _cost(start, end, attributes, math.dist(places[start], places[end]))
        ways = [(start, end), (end, start)] if "two_way" in attributes else [(start, end)]
        repeats += all(way in costs for way in ways)
        weighed += "weight" in attributes and "cost" not in attributes
        for way in ways:
            costs[way] = min(cost, costs.get(way, math.inf))
    notes += [f"Left out {counted(loops, 'edge')} from a node to itself."] * bool(loops)
    notes += [f"Merged {counted(repeats, 'parallel edge')}, keeping the cheapest."] * bool(repeats)
    notes += [f"On {counted(weighed, 'edge')}, the weight was taken as the cost of the whole walk."] * bool(weighed)
    links, merged = [], set()
    for (start, end), cost in costs.items():
        if (start, end) not in merged:
            if is_two_way := math.isclose(cost, costs.get((end, start), math.inf)):
                merged.add((end, start))
            links.append(Link.parse({"from": start, "to": end, "one_way": not is_two_way, "cost": cost}))
    return links


def _cost(start: str, end: str, attributes: Attributes, length: float) -> float:
    """What a metre counts as. `cost` is that already, and `weight` is for the whole edge."""
    name = next((name for name in ("cost", "weight") if name in attributes), None)
    if name is None:
        return 1.0
    what = f"the {name} of the edge from {quoted(start)} to {quoted(end)}"
    if (number := _number(attributes[name], what)) < 0:
        raise InputError(f"{what} must not be negative")
    if name == "cost":
        return number
    return float(f"{number / length:.9g}") if length > 1e-9 else 1.0
