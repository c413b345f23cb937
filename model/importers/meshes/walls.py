"""The walls on one floor of a model, for when a band of its heights is taken as a navmesh."""

import numpy as np
import shapely

from ...arrays import Floats, lengths
from ...level.floor import Floor
from ...level.level import Obstacle
from ...level.navgraphs import MeshNavigation
from ...level.shapes import corners

_THICKNESS = 0.02
# A wall further than this from the floor, in metres, is another storey's.
_REACH = 1.0


def walls_on(mesh: MeshNavigation, triangles: Floats) -> list[Obstacle]:
    """Thin obstacles where upright triangles, in metres and with z up, pass a step's height above the floor."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    upright = triangles[np.abs(normals[:, 2]) < 0.1 * lengths(normals)]
    floor, middles = Floor(mesh), upright[..., :2].mean(axis=1)
    ground, owners = floor.prisms.highest(middles)
    ground[owners < 0] = floor.height_beside(middles[owners < 0])
    above = upright[..., 2] - (ground + mesh.max_step + 1e-3)[:, None]
    crosses = (above > 0) != np.roll(above > 0, -1, axis=1)
    kept = crosses.any(axis=1) & ((owners >= 0) | (floor.prisms.nearest(middles, _REACH)[0] >= 0))
    plan, above, crosses = upright[kept, :, :2], above[kept], crosses[kept]
    share = above[crosses] / (above - np.roll(above, -1, axis=1))[crosses]
    ends = plan[crosses] + share[:, None] * (np.roll(plan, -1, axis=1) - plan)[crosses]
    lines = shapely.linestrings(ends.reshape(-1, 2, 2))
    strips = np.asarray(shapely.buffer(lines, _THICKNESS / 2, cap_style="square"))
    heights, walls = np.round(above.max(axis=1) + mesh.max_step, 1), []
    for height in np.unique(heights).tolist():
        joined = shapely.union_all(strips[heights == height], grid_size=1e-4).simplify(1e-3)
        for one in shapely.get_parts(joined):
            outer, *holes = (corners(np.array(ring.coords[:-1])) for ring in shapely.get_rings(one))
            wall = {"id": f"wall_{len(walls) + 1}", "polygon": outer, "holes": holes, "height": height}
            walls.append(Obstacle.parse(wall))
    return walls
