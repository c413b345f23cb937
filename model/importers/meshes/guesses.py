"""What a glTF or OBJ file does not say of itself: which way is up, its unit, and whether it is a navmesh."""

import re
from collections.abc import Iterable

import numpy as np

from ...arrays import Floats, lengths

NAVMESH_NAME = re.compile(r"nav(igation)?[ _-]?mesh|(^|[ ._-])nav$", re.IGNORECASE)


def up_axis(triangles: Floats) -> str:
    """The usual y, unless the level would then lie on its side."""
    normals = _normals(triangles)
    x, y, z = np.abs(normals).sum(axis=0)
    if y > 2 * max(x, z):
        return "y"
    # Walls face each other and cancel, while floors often have no underside.
    _, net_y, net_z = np.abs(normals.sum(axis=0))
    if max(net_y, net_z) > max(0.1 * (x + y + z), 2 * min(net_y, net_z)):
        return "z" if net_z > net_y else "y"
    _, along_y, along_z = _extent(triangles)
    return "z" if z > 2 * max(x, y) or (z > y and along_z < along_y) else "y"


def metres_to_a_unit(triangles: Floats) -> float:
    """1, unless the level is so large and coarse that it must be in centimetres."""
    size, usual = _extent(triangles).max(), np.median(lengths(triangles[:, 1] - triangles[:, 0]))
    return 0.01 if size > 5000 or (size > 500 and usual > 50) else 1.0


def has_walls(triangles: Floats, up: str, scale: float, names: Iterable[str]) -> bool:
    """A navmesh has none, though it may have a few upright slivers."""
    axis, normals = "xyz".index(up), _normals(triangles)
    areas = lengths(normals) * scale**2
    upright = np.abs(normals[:, axis]) < 0.1 * lengths(normals)
    walls = (np.ptp(triangles[upright, :, axis], axis=1) * scale > 0.5) & (areas[upright] > 0.2)
    is_named = any(map(NAVMESH_NAME.search, names))
    return bool(areas[upright].sum() > 0.1 * areas.sum() or (walls.sum() > 1 and not is_named))


def _normals(triangles: Floats) -> Floats:
    """Each is as long as its triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def _extent(triangles: Floats) -> Floats:
    return np.array([np.ptp(triangles[..., axis]) for axis in range(3)])
