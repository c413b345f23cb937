"""The contract's level, by brute force over plain JSON. It shares no code with the engine."""

import math
from functools import cached_property

import networkx as nx
import numpy as np
import shapely

TINY = 1e-9
NAVIGATION = {"cell": 0.5, "neighbours": 16, "agent_radius": 0.4, "max_step": 0.5}
LONGEST_STEP_SQUARED = {4: 1, 8: 2, 16: 5}
# One in each quadrant, and along no line that a level is likely to have.
NUDGES = 1e-7 * np.array([(1, 0.7), (-0.7, 1), (-1, -0.7), (0.7, -1)])


def outline(shape):
    polygon = shapely.Polygon(shape["polygon"], shape.get("holes"))
    shapely.prepare(polygon)
    return polygon


def surface(platform, xy):
    if "ramp" not in platform:
        return np.full(len(xy), float(platform["elevation"]))
    start, end = np.array(platform["ramp"]["from"]), np.array(platform["ramp"]["to"])
    run = (end - start)[:2]
    return start[2] + np.clip((xy - start[:2]) @ run / (run @ run), 0, 1) * (end[2] - start[2])


def creases(ramp):
    """The two lines where a ramp meets its level ends."""
    start, end = np.array(ramp["from"][:2]), np.array(ramp["to"][:2])
    side = np.array([start[1] - end[1], end[0] - start[0]]) / math.dist(start, end) * 100
    return [shapely.LineString([spot - side, spot + side]) for spot in (start, end)]


def crossings(starts, ends, lines):
    """Where segments in plan meet the lines: which segment, and the share of the way along it."""
    segments = shapely.linestrings(np.stack([starts, ends], axis=1))
    segment, line = shapely.STRtree(lines).query(segments, "intersects")
    met = shapely.intersection(segments[segment], np.array(lines, dtype=object)[line])
    spots, pair = shapely.get_coordinates(met, return_index=True)
    segment = segment[pair]
    whole = np.hypot(*(ends - starts)[segment].T)
    return segment, np.hypot(*(spots - starts[segment]).T) / np.maximum(whole, TINY)


class OracleLevel:
    def __init__(self, level):
        self.level = level
        self.navigation = NAVIGATION | level.get("navigation", {})
        self.platforms = [(one, outline(one)) for one in level.get("platforms", [])]
        obstacles = level.get("obstacles", [])
        self.blockers = [outline(one) for one in obstacles if one.get("blocks_movement", True)]
        self.solids = [
            (outline(one), self.ground(one["polygon"]).min() + one.get("height", 3))
            for one in obstacles
            if one.get("blocks_sight", True)
        ]

    def ground(self, xy):
        xy = np.array(xy, dtype=float).reshape(-1, 2)
        heights = np.full(len(xy), -np.inf)
        for platform, polygon in self.platforms:
            on_it = shapely.intersects_xy(polygon, xy)
            heights[on_it] = np.maximum(heights, surface(platform, xy))[on_it]
        return np.where(np.isinf(heights), 0.0, heights)

    def solid_up_to(self, xy):
        tops = self.ground(xy)
        for polygon, top in self.solids:
            tops = np.where(shapely.intersects_xy(polygon, xy), np.maximum(tops, top), tops)
        return tops

    def sight(self, eye, targets):
        """Which rays are surely clear and which surely blocked. One that only grazes is neither."""
        eye, targets = np.array(eye, dtype=float), np.array(targets, dtype=float)
        lines = [polygon.boundary for polygon, _ in self.solids] + self._rims()
        lines += [line for one, _ in self.platforms if "ramp" in one for line in creases(one["ramp"])]
        ray, share = crossings(np.tile(eye[:2], (len(targets), 1)), targets[:, :2], lines)
        # Between two crossings a ray is deepest at one end, so look on and beside each, and at its own ends.
        every = np.arange(len(targets))
        ray = np.tile(np.concatenate([ray, every, every]), 3)
        share = np.concatenate([share, np.zeros(len(every)), np.ones(len(every))])
        share = np.clip(np.concatenate([share - 1e-5, share, share + 1e-5]), 0, 1)
        spots = eye + share[:, None] * (targets[ray] - eye)
        depths = np.array([self.solid_up_to(spots[:, :2] + nudge) - spots[:, 2] for nudge in NUDGES])
        touched, blocked = ray[depths.max(axis=0) > -1e-6], ray[depths.min(axis=0) > 1e-6]
        return ~np.isin(every, touched), np.isin(every, blocked)

    def _rims(self):
        return [polygon.boundary for _, polygon in self.platforms]

    def clearance(self, shapes):
        distances = [shapely.distance(blocker, shapes) for blocker in self.blockers]
        return np.min([np.full(len(shapes), np.inf), *distances], axis=0)

    @cached_property
    def nodes(self):
        """The position of each walkable (column, row), lowest y first and then lowest x."""
        (xmin, ymin, xmax, ymax), cell = self.level["bounds"], self.navigation["cell"]
        centres = {
            (column, row): (xmin + (column + 0.5) * cell, ymin + (row + 0.5) * cell)
            for row in range(int((ymax - ymin) / cell + 1e-7))
            for column in range(int((xmax - xmin) / cell + 1e-7))
        }
        room = self.clearance(shapely.points(list(centres.values())))
        fits = room > self.navigation["agent_radius"] + TINY
        return {node: xy for (node, xy), free in zip(centres.items(), fits, strict=True) if free}

    @cached_property
    def graph(self):
        longest = LONGEST_STEP_SQUARED[self.navigation["neighbours"]]
        steps = [
            (x, y)
            for x in range(-2, 3)
            for y in range(-2, 3)
            if (x, y) > (0, 0) and math.gcd(x, y) == 1 and x * x + y * y <= longest
        ]
        pairs = [((c, r), (c + x, r + y)) for c, r in self.nodes for x, y in steps]
        pairs = [pair for pair in pairs if pair[1] in self.nodes]
        ends = np.array([[self.nodes[a], self.nodes[b]] for a, b in pairs])
        free = self.clearance(shapely.linestrings(ends)) > self.navigation["agent_radius"] + TINY
        free[self._over_ledges(ends[:, 0], ends[:, 1])] = False
        graph = nx.Graph()
        graph.add_nodes_from(self.nodes)
        for (a, b), walkable in zip(pairs, free, strict=True):
            if walkable:
                graph.add_edge(a, b, weight=math.dist(a, b) * self.navigation["cell"])
        return graph

    def _over_ledges(self, starts, ends):
        # The ground can only jump at a platform's rim; over so short a stretch a slope hardly rises.
        edge, share = crossings(starts, ends, self._rims())
        heights = [
            self.ground(starts[edge] + np.clip(share + aside, 0, 1)[:, None] * (ends - starts)[edge])
            for aside in (-1e-7, 0, 1e-7)
        ]
        return edge[np.ptp(heights, axis=0) > self.navigation["max_step"] + 1e-4]

    @cached_property
    def _node_table(self):
        return list(self.nodes), np.array(list(self.nodes.values()))

    def project(self, xy, reach, over_ledges=True):
        """The (column, row) that a point lands on, or None."""
        nodes, positions = self._node_table
        distances = np.hypot(*(positions - xy).T)
        near = np.flatnonzero(distances <= reach + TINY)
        if len(near) and not any(shapely.intersects_xy(one, *xy) for one in self.blockers):
            moves = shapely.linestrings(np.stack([np.tile(xy, (len(near), 1)), positions[near]], axis=1))
            crossed = [shapely.intersects(one, moves) for one in self.blockers]
            near = near[~np.any([np.zeros(len(near), bool), *crossed], axis=0)]
        if len(near) and not over_ledges:
            near = np.delete(near, self._over_ledges(np.tile(xy, (len(near), 1)).astype(float), positions[near]))
        if not len(near):
            return None
        return nodes[near[distances[near] <= distances[near].min() + TINY][0]]

    def end_of_walk(self, xy):
        across = math.sqrt(2) * (self.navigation["cell"] + self.navigation["agent_radius"])
        return self.project(xy, max(2, math.ceil(10 * across) / 10), over_ledges=False)

    def walks(self, start, points, weight="weight"):
        source = self.end_of_walk(start)
        found = nx.single_source_dijkstra_path_length(self.graph, source, weight=weight) if source else {}
        return [found.get(self.end_of_walk(xy), math.inf) for xy in points]

    def link_cost(self, first, second, link):
        """A `weight` for `walks`: the length times the mean of the dearest area at each end."""
        return link["weight"] * (self._costs[first] + self._costs[second]) / 2

    @cached_property
    def _costs(self):
        areas = [(outline(area), area.get("cost", 1)) for area in self.level.get("areas", [])]
        return {
            node: max((cost for polygon, cost in areas if shapely.intersects_xy(polygon, *xy)), default=1)
            for node, xy in self.nodes.items()
        }
