"""Generating waypoints for a level."""

from itertools import pairwise

import networkx
import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, lengths, rows
from ...declare.errors import check_limit
from ..floors.waypoint_placement import candidates_on_floors
from ..geometry import Geometry
from ..level import Level
from ..navgraphs import WAYPOINT_LIMIT, Navigation, WaypointNavigation, reach_across
from ..shapes import corners, dots_of, lines_of
from .triangulation import in_the_way

USUAL_SPACING, USUAL_MOST = 2.0, 2500
_CLEARANCE = 0.05  # Waypoints keep this far beyond the agent's radius, so that rounding cuts no link.


def usual_spacing(level: Level) -> float:
    xmin, ymin, xmax, ymax = level.bounds
    return max(
        USUAL_SPACING * level.navigation.scale(), float(np.ceil(np.sqrt((xmax - xmin) * (ymax - ymin) / USUAL_MOST)))
    )


def placed_waypoints(level: Level, spacing: float) -> WaypointNavigation:
    """Waypoints on a lattice, linked to their eight neighbours, and as many corners as it takes to join them up."""
    xmin, ymin, xmax, ymax = level.bounds
    check_limit((xmax - xmin) / spacing * (ymax - ymin) / spacing, WAYPOINT_LIMIT, "waypoints")
    positions, count, main, spare = (candidates_on_floors if level.has_floors else _candidates)(level, spacing)
    pairs = np.concatenate([main, _shortcuts(positions, count, main, spare, spacing)])
    used = np.union1d(np.arange(count), pairs)
    names = {node: f"w{number}" for number, node in enumerate(used.tolist(), 1)}
    settings = {key: level.navigation.fields()[key] for key in Navigation.slots()}
    nodes = [{"id": name, "position": at} for name, at in zip(names.values(), corners(positions[used]), strict=True)]
    links = [{"from": names[a], "to": names[b]} for a, b in sorted(pairs.tolist())]
    reach = reach_across(spacing, level.navigation.agent_radius)
    return WaypointNavigation.parse(settings | {"reach": reach, "nodes": nodes, "links": links})


def _candidates(level: Level, spacing: float) -> tuple[Floats, int, Ints, Ints]:
    """Spots, of which so many first are on the lattice; the walks among those; and the walks by way of corners."""
    geometry, (xmin, ymin, xmax, ymax) = Geometry(level), level.bounds
    ground = shapely.union_all(geometry.floor.outlines) if geometry.floor else shapely.box(*level.bounds)
    free = ground.difference(in_the_way(geometry))
    roomy, passable = (free.buffer(-clearance, join_style="mitre") for clearance in (_CLEARANCE, _CLEARANCE / 5))
    shapely.prepare(passable)

    def can_walk(xy: Floats, pairs: Ints) -> Bools:
        return shapely.contains(passable, lines_of(xy[pairs]))

    steps = np.meshgrid(np.arange(xmin + spacing / 2, xmax, spacing), np.arange(ymin + spacing / 2, ymax, spacing))
    lattice = rows(np.stack(steps, axis=-1), 2).round(3)
    lattice = lattice[shapely.contains_xy(roomy, *lattice.T)]
    xy = np.concatenate([lattice, np.unique(shapely.get_coordinates(roomy).round(3), axis=0)])
    points = dots_of(xy)
    pairs = shapely.STRtree(points).query(points, "dwithin", 1.5 * spacing).T
    pairs = np.concatenate([pairs[pairs[:, 0] < pairs[:, 1]], _along_outlines(roomy, len(lattice))])
    pairs = pairs[can_walk(xy, pairs)]
    on_lattice = pairs.max(axis=1) < len(lattice)
    return xy, len(lattice), pairs[on_lattice], pairs[~on_lattice]


def _along_outlines(region: shapely.Geometry, first: int) -> Ints:
    """Pairs of corners that follow one another, which lead through a passage of any length."""
    spots, rings = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(region)), return_index=True)
    places = first + np.unique(spots.round(3), axis=0, return_inverse=True)[1].ravel()
    return np.column_stack([places[:-1], places[1:]])[(rings[:-1] == rings[1:]) & (places[:-1] != places[1:])]


def _shortcuts(xy: Floats, count: int, main: Ints, spare: Ints, spacing: float) -> Ints:
    """The spare pairs that make ways between the first `count` points which are missing, or far shorter than theirs.

    Each corner belongs to its nearest lattice point. A pair whose ends belong to two of them is a way between those.
    """
    if not count:
        return spare
    network, extra = networkx.Graph(), networkx.Graph()
    for graph, pairs in ((network, main), (extra, spare)):
        graph.add_nodes_from(range(count))
        spans = lengths(xy[pairs[:, 0]] - xy[pairs[:, 1]]).tolist()
        graph.add_weighted_edges_from((a, b, span) for (a, b), span in zip(pairs.tolist(), spans, strict=True))
    away = networkx.multi_source_dijkstra_path_length(extra, set(range(count)))
    paths = networkx.multi_source_dijkstra_path(extra, set(range(count)))
    ways = sorted(
        (away[a] + span + away[b], [*paths[a], *paths[b][::-1]])
        for a, b, span in extra.edges(data="weight")
        if a in paths and paths[a][0] != paths[b][0]
    )
    kept = set()
    for span, way in ways:
        if way[-1] not in networkx.single_source_dijkstra_path_length(network, way[0], 2 * span + spacing):
            kept |= {(min(pair), max(pair)) for pair in pairwise(way)}
            network.add_edges_from((a, b, extra.edges[a, b]) for a, b in pairwise(way))
    return np.array(sorted(kept), np.int64).reshape(-1, 2)
