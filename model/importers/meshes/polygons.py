"""A mesh while it is being imported: vertices, and faces that list places among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

import numpy as np
import shapely

from ...arrays import Bools, Floats, Ints, components, rows
from ...level.faces import Shapes, face_outlines

WELD_DECIMALS = 4

Face = tuple[int, ...]


@dataclass(frozen=True)
class Mesh:
    vertices: Floats  # A row is x, y, z.
    faces: Sequence[Face]

    @classmethod
    def joined(cls, parts: Sequence["Mesh"]) -> "Mesh":
        faces, start = [], 0
        for part in parts:
            faces += [tuple(start + corner for corner in face) for face in part.faces]
            start += len(part.vertices)
        return cls(np.concatenate([part.vertices for part in parts]), faces)

    @classmethod
    def covering(cls, ground: shapely.Geometry) -> "Mesh":
        """Triangles at height 0 that cover the polygons of a shape, not yet welded."""
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(ground))
        plan = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
        return cls(np.pad(plan, ((0, 0), (0, 1))), [(at, at + 1, at + 2) for at in range(0, len(plan), 3)])

    @cached_property
    def sizes(self) -> Ints:
        return np.fromiter(map(len, self.faces), np.int64)

    @cached_property
    def owners(self) -> Ints:
        """The face of each edge."""
        return np.repeat(np.arange(len(self.faces)), self.sizes)

    @cached_property
    def edges(self) -> Ints:
        """The two vertices of each side of each face, in order."""
        ends = chain.from_iterable(face[1:] + face[:1] for face in self.faces)
        return np.column_stack([np.fromiter(chain.from_iterable(self.faces), np.int64), np.fromiter(ends, np.int64)])

    @cached_property
    def edge_numbers(self) -> Ints:
        """For each edge a number that it shares with those between the same two vertices."""
        return np.unique(np.sort(self.edges) @ [len(self.vertices), 1], return_inverse=True)[1]

    @cached_property
    def outlines(self) -> Shapes:
        return face_outlines(self.vertices, self.faces)

    @cached_property
    def centres(self) -> Floats:
        return self._summed(self.vertices[self.edges[:, 0]]) / self.sizes[:, None]

    @cached_property
    def middles(self) -> Floats:
        """The height of each face, rounded so that a level face has exactly the height of its corners."""
        return np.round(self.centres[:, 2], WELD_DECIMALS)

    def normals(self) -> Floats:
        """For each face, a normal as long as its area."""
        starts, ends = self.vertices[self.edges.T] - self.centres[self.owners]
        return self._summed(np.cross(starts, ends)) / 2

    def within(self, band: tuple[float, float]) -> Bools:
        return (band[0] <= self.middles) & (self.middles <= band[1])

    def island_count(self) -> int:
        # Faces and edges are the nodes of one graph.
        edges = len(self.faces) + self.edge_numbers
        return int(components(edges.max() + 1, self.owners, edges).max()) + 1

    def only(self, wanted: Sequence[bool] | Bools) -> "Mesh":
        return Mesh(self.vertices, list(compress(self.faces, wanted)))

    def from_y_up(self) -> "Mesh":
        """The mesh with z up. Seen from above, a mesh with y up has x to the right and z down the page."""
        return Mesh(self.vertices[:, [0, 2, 1]], self.faces)

    def welded(self) -> "Mesh":
        """The mesh with equal vertices made one, in the order in which they first come."""
        rounded = np.round(self.vertices, WELD_DECIMALS) + 0.0
        _, first, same = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
        places = first[same.ravel()].tolist()
        faces = ([places[corner] for corner in face] for face in self.faces)
        return Mesh(rounded, [tuple(one for at, one in enumerate(face) if one != face[at - 1]) for face in faces])

    def compact(self) -> "Mesh":
        """The mesh without the vertices that no face uses."""
        used = np.zeros(len(self.vertices), bool)
        used[self.edges[:, 0]] = True
        places = (np.cumsum(used) - 1).tolist()
        return Mesh(self.vertices[used], [tuple(places[corner] for corner in face) for face in self.faces])

    def _summed(self, by_edge: Floats) -> Floats:
        return rows(np.column_stack([np.bincount(self.owners, axis, len(self.faces)) for axis in by_edge.T]), 3)
