"""A game's navmesh, whose faces may lie above one another."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import EPSILON, Floats, Ints, lengths
from ...kernels.geodesics import Triangles
from ...kernels.layers import nearest_spots
from ...world.path_tree import PathTree
from ..bins import binned
from ..faces import heights_on, planes_through
from ..navigation.graph import Graph, GraphPoints, Search, TreeSearch
from ..navigation.mesh import MeshGraph
from ..navigation.triangulation import cut_out, stitched_with_heights, widened
from .building import Building
from .graph import LayeredGraph


class LayeredMesh(LayeredGraph, MeshGraph):
    def __init__(self, building: Building) -> None:
        self.building = building
        super().__init__(building.geometry)
        self.faces = np.column_stack([self.mesh.xy, self._z])[self.mesh.corners]
        self.bins, self._planes = binned(self.faces), np.vstack([planes_through(self.faces), np.zeros(5)])

    def _triangulated(self, previous: Graph | None) -> Triangles:
        assert self.geometry.floor is not None
        faces = self.geometry.floor.triangles
        faces = faces[lengths(planes_through(faces)[:, 3:]) <= self.building.agent.most_rise]
        for one in self.building.blockers:
            cut, z = widened(one.obstacle.outline(), self.radius), faces[..., 2]
            low, high = np.reshape(cut.bounds, (2, 2))
            touched = (faces[..., :2].max(axis=1) >= low).all(axis=1) & (faces[..., :2].min(axis=1) <= high).all(axis=1)
            touched &= self.building.is_level_with(one, np.clip(one.base, z.min(axis=1), z.max(axis=1)))
            touched[touched] = shapely.intersects(cut, shapely.polygons(faces[touched, :, :2]))
            faces = cut_out(faces, touched, cut) if touched.any() else faces
        mesh, self._z = stitched_with_heights(faces)
        return mesh

    def positions_of(self, spots: GraphPoints) -> Floats:
        """A navmesh follows the floor only roughly, so the floor has the last word."""
        positions = np.column_stack([spots.xy, heights_on(self._planes[spots.places], spots.xy)])
        positions[:, 2] = self._floors_near(positions)
        return positions

    def _floors_near(self, positions: Floats) -> Floats:
        floors = self.building.ground(positions)
        return np.where(
            np.abs(floors - positions[:, 2]) < self.building.agent.agent_height / 2, floors, positions[:, 2]
        )

    def _heights(self, spots: GraphPoints) -> Floats:
        return np.concatenate([self._z, self.positions_of(spots)[:, 2]])

    def names_of(self, spots: GraphPoints) -> Ints:
        storeys = np.rint(heights_on(self._planes[spots.places], spots.xy) * 10 + 0.3719).astype(np.int64)
        return np.where(spots.places < 0, -1, (super().names_of(spots) * 1_000_003 + storeys) & (2**63 - 1))

    def search(self, start: GraphPoints, goals: GraphPoints, by_cost: bool) -> Search:
        """A walk by cost is the shortest one, and pays for the slow ground that it crosses."""
        found = _FloorSearch(self.shortest(start, goals), self.building)
        if not by_cost or not self.geometry.slow_ground:
            return found
        tree = found.tree()
        steps = tree.distances - tree.distances[tree.parents]
        costs = self._slowness(np.stack([tree.positions, tree.positions[tree.parents]], axis=1))
        return TreeSearch(replace(tree, distances=tree.sums(steps * costs)))

    def _slowness(self, lines: Floats) -> Floats:
        return self.building.walking_costs(lines.reshape(-1, 3)).reshape(-1, 2).mean(axis=1)

    def _spots_at(self, xy: Floats) -> GraphPoints:
        """The spots on every floor at each place."""
        points, count = np.column_stack([xy, np.zeros(len(xy))]), 4
        while (places := nearest_spots(self.bins, self._unblocked, points, EPSILON, math.inf, count)[0])[:, -1].max(
            initial=-1
        ) >= 0:
            count *= 2
        spots = GraphPoints(xy[(places >= 0).nonzero()[0]], places[places >= 0])
        return spots.take(np.sort(np.unique(self.names_of(spots), return_index=True)[1]))


@dataclass(frozen=True)
class _FloorSearch(TreeSearch):
    """A leg that is straight in plan may go up and down, so its tree follows the floors when it is asked for."""

    building: Building

    def tree(self) -> PathTree:
        return self.paths.along_floors(self.building.ground)
