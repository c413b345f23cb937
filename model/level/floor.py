"""The ground and the walls that an imported mesh makes."""

from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..arrays import Floats
from ..world.units import Box
from .faces import face_outlines, heights_on, planes_through, sides_of, triangles_of
from .navgraphs import MeshNavigation
from .prisms import Prisms, edges_of

# Walls stand this far outside the mesh, so that a crack between two faces is none.
_CRACK = 1e-4
_WALL_TOP = 1e6


class Floor:
    def __init__(self, mesh: MeshNavigation) -> None:
        self.mesh = mesh
        self.outlines = face_outlines(mesh.vertices, mesh.faces)
        self.triangles = triangles_of(self.outlines)[0]
        self.prisms = Prisms(
            ["the floor"] * len(self.triangles), list(sides_of(self.triangles)), planes_through(self.triangles)
        )
        self.lowest = float(self.triangles[..., 2].min())
        self.is_at_zero = not self.triangles[..., 2].any()

    def height_beside(self, xy: Floats) -> Floats:
        """A mesh stops short of the walls, so the ground beside it is as high as its nearest edge."""
        edges, spots = self.prisms.nearest(xy, np.inf)
        return heights_on(self.prisms.planes[self.prisms.outlines.owners[edges]], spots)

    @cached_property
    def _covered(self) -> BaseGeometry:
        return shapely.union_all(self.outlines).buffer(_CRACK, join_style="mitre")

    def walls(self, bounds: Box) -> Prisms:
        around = shapely.box(*bounds).union(self._covered).envelope.buffer(0.25, join_style="mitre")
        outside = edges_of(around.difference(self._covered))
        return Prisms.flat(["the mesh's edge"] * len(outside), outside, _WALL_TOP)
