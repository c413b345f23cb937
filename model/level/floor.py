"""The ground and the walls that an imported mesh makes."""

from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..arrays import Floats, cosines
from ..world.units import Box
from .faces import face_outlines, heights_on, planes_through, sides_of, triangles_of
from .navgraphs import MeshNavigation
from .prisms import Prisms, edges_of

# Walls stand this far outside the mesh, so that a crack between two faces is none.
_CRACK = 1e-4
_WALL_TOP = 1e6
# A thin wall reaches this share of the margin to each side.
_THIN = 0.02
_MOST_SPOTS = 50_000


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
        margin = self.mesh.edge_margin
        around = shapely.box(*bounds).union(self._covered).envelope.buffer(0.25 + margin, join_style="mitre")
        outside = edges_of(behind_margin(self._covered, margin, around))
        return Prisms.flat(["the mesh's edge"] * len(outside), outside, _WALL_TOP)


def behind_margin(ground: BaseGeometry, margin: float, around: BaseGeometry) -> BaseGeometry:
    """The walls that a navmesh keeps a margin from. A gap too narrow for that has a thin wall down its middle."""
    if not margin:
        return around.difference(ground)
    walls = around.difference(ground.buffer(margin, join_style="mitre", mitre_limit=2))
    middles = shapely.buffer(_middle_lines(ground, margin), _THIN * margin, cap_style="square", join_style="bevel")
    return shapely.union_all([walls, *np.asarray(middles)])


def _middle_lines(ground: BaseGeometry, margin: float) -> np.ndarray:
    """The lines that run halfway between two edges of the ground, where those face each other across a narrow gap."""
    from scipy.spatial import QhullError, Voronoi

    reach = 1.1 * margin
    narrow = ground.buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre").difference(ground)
    parts = shapely.get_parts(narrow)
    narrow = shapely.MultiPolygon(list(parts[shapely.area(parts) > (_THIN * margin) ** 2]))
    rim = ground.boundary.intersection(narrow.buffer(reach))
    spots = np.unique(shapely.get_coordinates(rim.segmentize(max(margin / 3, rim.length / _MOST_SPOTS))), axis=0)
    try:
        cells = Voronoi(spots - (origin := spots[:1]))
    except (QhullError, ValueError):  # There is no such gap.
        return np.empty(0, object)
    ridges = np.array(cells.ridge_vertices)
    is_finite = (ridges >= 0).all(axis=1)
    lines, sides = cells.vertices[ridges[is_finite]] + origin, spots[cells.ridge_points[is_finite]]
    middles = lines.mean(axis=1)
    is_between = cosines(sides[:, 0] - middles, sides[:, 1] - middles) < -0.3
    lines = lines[is_between & shapely.contains_xy(narrow, *middles.T)]
    joined = shapely.line_merge(shapely.MultiLineString(list(lines)))
    return shapely.simplify(shapely.get_parts(joined), _THIN * margin)
