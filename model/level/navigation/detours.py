"""Cheap walks on a mesh: shortest paths, joined at the corners of slow ground where going round it pays."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import EPSILON, lengths
from ...world.path_tree import PathTree
from .graph import Graph, GraphPoints, TreeSearch

MOST_TURNS = 24
_CLEARANCE = 0.01  # A detour keeps this many metres from slow ground.


def cheapest_tree(
    graph: Graph, shortest_tree: Callable[[GraphPoints, GraphPoints], PathTree], start: GraphPoints, goals: GraphPoints
) -> PathTree:
    """A path tree whose distances are costs. A walk crosses slow ground in a straight line, or goes round."""
    shortest = shortest_tree(start, goals)
    direct = _with_costs(graph, shortest)
    if np.all((direct.distances - shortest.distances)[direct.ends[direct.ends >= 0]] <= EPSILON):
        return direct

    from scipy.sparse.csgraph import dijkstra

    turns = _turns(graph, start)
    count, targets = len(turns.xy), turns.followed_by(goals)
    trees = [_with_costs(graph, shortest_tree(turns.take(np.s_[k : k + 1]), targets)) for k in range(count)]
    legs = np.array([TreeSearch(tree).distances for tree in trees])
    # A leg is a hair dearer than it is, so that none is free and a needless turn never wins a tie.
    so_far, before = dijkstra(legs[:, :count] + 1e-7, indices=0, return_predecessors=True)
    firsts = np.cumsum([0, *(len(tree.xy) for tree in trees[:-1])])
    ends = np.array([np.where(tree.ends < 0, -1, tree.ends + first) for tree, first in zip(trees, firsts, strict=True)])
    parents = np.concatenate([tree.parents + first for tree, first in zip(trees, firsts, strict=True)])
    parents[firsts[1:]] = ends[before[1:].clip(min=0), np.arange(1, count)].clip(min=0)
    last_turns = (so_far[:, None] + legs).argmin(axis=0)
    return PathTree(
        np.concatenate([tree.xy for tree in trees]),
        parents,
        np.concatenate([tree.distances + cost for tree, cost in zip(trees, so_far, strict=True)]),
        ends[last_turns, np.arange(len(last_turns))][count:],
    )


def _with_costs(graph: Graph, tree: PathTree) -> PathTree:
    if not graph.geometry.slow_ground:
        return tree
    links = np.hstack([tree.xy[tree.parents], tree.xy])
    return replace(
        tree, distances=tree.sums(lengths(links[:, 2:] - links[:, :2]) * graph.geometry.walking_costs(links))
    )


def _turns(graph: Graph, start: GraphPoints) -> GraphPoints:
    """The start, then the nearest corners of slow ground on its island."""
    zones = shapely.buffer([zone for zone, _ in graph.geometry.slow_ground], _CLEARANCE, join_style="mitre")
    corners = np.unique(shapely.get_coordinates(zones), axis=0)
    spots = graph.nearest(corners, graph.reach, int(graph.islands[start.places[0]]))
    spots = spots.take(spots.places >= 0)
    return start.followed_by(spots.take(np.argsort(lengths(spots.xy - start.xy), kind="stable")[:MOST_TURNS]))
