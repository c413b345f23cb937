"""The mesh navgraph: agents stand anywhere on it, and walk at any angle."""

import math
from functools import cached_property

import numpy as np

from ...arrays import EPSILON, Floats, Ints, crosses, pairs, rows
from ...declare.errors import check_limit
from ...kernels.floors import label_parts
from ...kernels.geodesics import Triangles, geodesics
from ...kernels.layers import Bins, triangles_at
from ...world.path_tree import PathTree
from ..bins import binned
from ..geometry import Geometry
from ..navgraphs import NODE_LIMIT
from ..prisms import Prisms
from .chokepoints import gaps_of
from .detours import cheapest_tree
from .flat import BarriersOf, FlatGraph
from .graph import Graph, GraphPoints, Links, Search, TreeSearch
from .triangulation import Tiling, rim_of, stitched

# A spot on a triangle's side looks out from this share of the way to its middle.
_INWARD = 1e-6


class MeshGraph(FlatGraph):
    """A navgraph whose places are triangles."""

    nouns = ("triangle", "portal")

    def __init__(self, geometry: Geometry, previous: Graph | None = None) -> None:
        super().__init__(geometry)
        self.mesh = self._triangulated(previous)
        self.triangles = self.mesh.xy.take(self.mesh.corners, axis=0)
        a, b, c = pairs(self.mesh.xy).take(self.mesh.corners.T)
        self.middles = rows((a + b + c).view(np.float64), 2) / 3
        vertices, self.rim = rim_of(self.mesh)
        self.rim_triangles = self.mesh.homes[vertices]
        self._edge = Prisms.of_lines(self.rim)

    @cached_property
    def _in_plan(self) -> Bins:
        return binned(self.triangles)

    def _triangulated(self, previous: Graph | None) -> Triangles:
        self._tiling: Tiling = Tiling(self.geometry, previous._tiling if type(previous) is MeshGraph else None)
        return stitched(self._tiling.triangles)

    @property
    def node_count(self) -> int:
        return len(self.triangles)

    @property
    def edge_count(self) -> int:
        return len(self._portals)

    @cached_property
    def _portals(self) -> Ints:
        triangle, side = np.nonzero(self.mesh.neighbours > np.arange(self.node_count)[:, None])
        return np.column_stack([triangle, self.mesh.neighbours[triangle, side]])

    def _groups(self) -> Ints:
        return label_parts(self.mesh.neighbours.astype(np.int32), np.ones(self.node_count, np.bool_))

    def _sizes(self) -> Floats:
        return crosses(self.triangles[:, 1] - self.triangles[:, 0], self.triangles[:, 2] - self.triangles[:, 0])

    def _nearest(self, xy: Floats, reach: float, barriers: BarriersOf, island: int | None = None) -> GraphPoints:
        xy, places, edge, owners = xy.copy(), triangles_at(self._in_plan, xy), self._edge, self.rim_triangles
        if island is not None:
            own = self.islands[owners] == island
            places[self.islands[places] != island] = -1
            edge, owners = Prisms.of_lines(self.rim[own]), owners[own]
        rest = np.flatnonzero(places < 0)
        if len(rest):
            outside = xy.take(rest, axis=0)
            sides, spots = edge.nearest(outside, reach, barriers(outside))
            pairs(xy)[rest], places[rest] = pairs(spots), np.append(owners, -1)[sides]
        return GraphPoints(xy, places)

    def walk_ends(self, points: Floats, projected: GraphPoints | None = None) -> GraphPoints:
        """Where walks join the mesh. The rim of an imported floor counts as a ledge too."""
        xy, ends = points, super().walk_ends(points, projected)
        floor, ground = self.geometry.floor, self.geometry.ground
        if floor is None or floor.is_at_zero:
            return ends
        moved = ends.moved_from(xy)
        moved = moved[floor.prisms.cover(xy[moved])]
        within = ends.xy[moved] + _INWARD * (self.middles[ends.places[moved]] - ends.xy[moved])
        fallen = moved[np.abs(ground(within) - ground(xy[moved])) > self.geometry.level.navigation.max_step]
        return self._kept_from(self._ledges_and_floor_rim, xy, ends, fallen) if len(fallen) else ends

    @cached_property
    def _ledges_and_floor_rim(self) -> Prisms:
        assert self.geometry.floor is not None
        return self.ledges + Prisms.of_lines(rim_of(stitched(self.geometry.floor.triangles))[1])

    def names_of(self, spots: GraphPoints) -> Ints:
        x, y = np.rint(spots.xy * 1e4).astype(np.int64).T
        return np.where(spots.places < 0, -1, (x * 2_654_435_761 + y) & (2**63 - 1))

    def shortest(self, start: GraphPoints, goals: GraphPoints, limit: float = math.inf) -> PathTree:
        # A goal on another island would keep the search going to the end of this one.
        wanted = np.flatnonzero((goals.places >= 0) & (self.parts[goals.places] == self.parts[start.places[0]]))
        places, first = goals.places[wanted], len(self.mesh.xy)
        # A stable sort of short integers counts them, which is several times quicker.
        wanted = wanted[places.astype(np.min_scalar_type(self.node_count)).argsort(kind="stable")]
        firsts = np.cumsum(np.concatenate([[first + 1], np.bincount(places, minlength=self.node_count)]))
        places = np.concatenate([start.places, goals.places[wanted]])
        xy = np.concatenate([self.mesh.xy, start.xy, goals.xy.take(wanted, axis=0)])
        probes = xy.copy()
        probes[first:] += _INWARD * (self.middles.take(places, axis=0) - xy[first:])
        distances, parents = geodesics(self.mesh, xy, probes, int(places[0]), firsts, limit + EPSILON)

        reached = np.flatnonzero(np.isfinite(distances))
        order = np.append(first, reached[reached != first])
        place = np.full(len(xy), -1)
        ends = np.full(len(goals.xy), -1)
        place[order] = np.arange(len(order))
        ends[wanted] = place[first + 1 :]
        z = self._heights(GraphPoints(xy[first:], places))
        z = None if z is None else z[order]
        return PathTree(xy.take(order, axis=0), place[parents[order]], distances[order], ends, z=z)

    def _heights(self, spots: GraphPoints) -> Floats | None:
        """Where floors overlap, the height of each vertex and then of each spot."""
        return None

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> Search:
        return TreeSearch(cheapest_tree(self, self.shortest, start, goals) if by_cost else self.shortest(start, goals))

    def within(self, start: GraphPoints, distance: float, spacing: float) -> tuple[Floats, float]:
        """The spots within a walk, on a square lattice through the start."""
        centre = start.xy[0]
        low = np.ceil(np.maximum(self.mesh.xy.min(axis=0) - centre, -distance) / spacing - EPSILON)
        high = np.floor(np.minimum(self.mesh.xy.max(axis=0) - centre, distance) / spacing + EPSILON)
        check_limit(float(np.prod(high - low + 1)), NODE_LIMIT, "points")
        steps = np.meshgrid(np.arange(low[0], high[0] + 1), np.arange(low[1], high[1] + 1))
        spots = self._spots_at(rows(centre + spacing * np.stack(steps, axis=-1), 2))
        spots = spots.take(TreeSearch(self.shortest(start, spots, distance)).distances <= distance + EPSILON)
        return self.positions_of(spots), spacing

    def _spots_at(self, xy: Floats) -> GraphPoints:
        return self.nearest(xy, EPSILON)

    def chokepoints(self) -> Floats:
        return gaps_of(self.mesh, self.geometry.level.navigation)

    def _plain_links(self) -> Links:
        middles = self.positions_of(GraphPoints(self.middles, np.arange(self.node_count)))
        return Links(list(range(self.node_count)), middles, self._portals, self._slowness(middles[self._portals]))

    def _slowness(self, lines: Floats) -> Floats:
        return self.geometry.walking_costs(lines[..., :2].reshape(-1, 4))
