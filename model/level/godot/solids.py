"""The triangles of a 3D scene's pieces, in Godot's own axes."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...declare.errors import InputError, check_limit
from ..faces import TRIANGLE_LIMIT, transformed
from ..obj_files import obj_parts
from . import shapes
from .csg import csg_triangles, is_csg
from .nodes import Node, transform_in
from .pieces import Piece, pieces_of
from .scene import Scene
from .values import Link, Resource, Unread


def scene_parts(path: Path, include: Collection[str]) -> list[tuple[tuple[str, ...], Floats]]:
    """The triangles of each solid piece, with its own name and its family's."""
    scene = Scene(path)
    if not scene.nodes:
        raise InputError("this is a Godot resource, not a scene")
    solids = Solids(scene)
    wanted = [one for one in pieces_of(scene) if one.why or one.node.label in include or one.family in include]
    return [((one.node.label, one.family), solids.of(one)) for one in wanted if one.node.space == "3D"]


class Solids:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._count = scene, 0
        self._known: dict[Link | Resource, Floats] = {}

    def of(self, piece: Piece) -> Floats:
        """A shape that cannot be read is added to the scene's unread nodes."""
        found: list[Floats] = [shapes.NOTHING]
        for node in piece.shapes:
            try:
                for triangles, matrices in self._parts(node):
                    self._count += len(triangles) * len(matrices)
                    check_limit(self._count, TRIANGLE_LIMIT, "triangles")
                    found.append(transformed(triangles, matrices))
            except Unread as error:
                self._scene.unread[node.label] = error.message
        return np.concatenate(found)

    def _parts(self, node: Node) -> Iterator[tuple[Floats, Floats]]:
        if node.type == "GridMap":
            yield from self._grid_map(node)
        elif is_csg(node):
            yield csg_triangles(node, self._triangles), node.matrix[None]
        elif node.type == "CollisionPolygon3D":
            half = node.number("depth", 1) / 2
            yield shapes.extruded(node.points("polygon", 2), -half, half), node.matrix[None]
        elif node.type == "NavigationObstacle3D":
            yield _obstacle(node), node.matrix[None]
        else:
            value = node.get(node.called("shape", "mesh"))
            if getattr(value, "type", "") in ("WorldBoundaryShape3D", "PlaneShape") and node.matrix[1, 1] < 0.99:
                raise Unread("an endless plane is read only as level ground")
            yield self._triangles(value), node.matrix[None]

    def _triangles(self, value: Any) -> Floats:
        if not isinstance(value, Link | Resource):
            return shapes.NOTHING
        if value not in self._known:
            files = self._scene.files
            if isinstance(value, Link) and (path := files.path_of(value)).suffix.lower() == ".obj":
                self._known[value] = _obj(path, files.settings_in(Path(f"{path}.import")))
            else:
                self._known[value] = shapes.triangles_in(one) if (one := files.resource(value)) else shapes.NOTHING
        return self._known[value]

    def _grid_map(self, node: Node) -> Iterator[tuple[Floats, Floats]]:
        """Each item's collision shapes in its cells. In a library with none at all, the meshes stand in."""
        if (library := self._scene.files.resource(node.get(node.called("mesh_library", "theme")))) is None:
            return
        data = node.within("data", node.get("data", {}))
        cells = data.wholes("cells", 3).astype("<u4").view("<i2")
        centred = np.array([node.flag(f"cell_center_{axis}", True) for axis in "xyz"])
        matrices = np.tile(np.eye(4), (len(cells), 1, 1))
        matrices[:, :3, :3] = _TURNS[(cells[:, 5] & 31) % len(_TURNS)] * node.number("cell_scale", 1)
        matrices[:, :3, 3] = (cells[:, :3] + centred / 2) * node.numbers("cell_size", 2, 2, 2)
        has_shapes = any(library.items(name) for name in library.properties if re.fullmatch(r"item/\d+/shapes", name))
        for item in np.unique(items := cells[:, 4].astype(np.uint16)).tolist():
            name, own = f"item/{item}/{'shapes' if has_shapes else 'mesh'}", node.matrix @ matrices[items == item]
            if not has_shapes:
                yield self._triangles(library.get(name)), own @ transform_in(library, f"{name}_transform")
                continue
            listed = library.items(name)
            for shape, place in zip(listed[::2], listed[1::2], strict=False):
                yield self._triangles(shape), own @ transform_in(library, name, place)


def _turns() -> Floats:
    """The 24 ways in which a grid map turns an item: six tilts, each in four turns about z."""
    x, y, z = (np.roll([[1, 0, 0], [0, 0, -1], [0, 1, 0]], axis, (0, 1)) for axis in range(3))
    power = np.linalg.matrix_power
    tilts = [*(power(x, count) for count in range(4)), y, y @ z @ z]
    return np.array([power(z, count) @ tilt for tilt in tilts for count in range(4)], float)


_TURNS = _turns()


def _obj(path: Path, settings: Resource) -> Floats:
    try:
        triangles = np.concatenate([part for _, part in obj_parts(path)])
    except InputError as error:
        raise Unread(f"{path.name}: {error.message}") from None
    if not (np.abs(triangles) < 1e12).all():
        raise Unread(f"{path.name}: a vertex is past the limit of 1e12")
    return triangles * settings.numbers("params/scale_mesh", 1, 1, 1) + settings.numbers("params/offset_mesh", 0, 0, 0)


def _obstacle(node: Node) -> Floats:
    """It rises from its outline, or else is round."""
    outline, height, radius = node.points("vertices", 3), node.number("height", 1), node.number("radius")
    if len(outline) >= 3:
        return shapes.extruded(outline[:, [2, 0]], 0, height)[..., [1, 2, 0]]
    return shapes.cylinder(radius, radius, height) + np.array([0, height / 2, 0])
