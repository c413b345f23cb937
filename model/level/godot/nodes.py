"""A node in its scene, and where it is. A matrix is 4 by 4 and in Godot's own axes; in 2D, z stays 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, lengths
from .classes import Space, space_of
from .values import NodePath, Resource

IDENTITY = np.eye(4)
_ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
_SIDES = ("left", "top", "right", "bottom")
_IN_3D = ("transform", "position", "translation", "rotation", "rotation_degrees", "quaternion", "basis", "scale")


@dataclass(eq=False)
class Node(Resource):
    path: NodePath = ()
    groups: Sequence[str] = ()
    scene: str = ""  # If it is an instance, this names its scene.
    parent: "Node | None" = None
    children: "list[Node]" = field(default_factory=list)
    screen: tuple[float, float] = (0, 0)

    @property
    def label(self) -> str:
        return "/".join(self.path) or self.file.path.stem

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else self.label

    def line(self) -> "Iterator[Node]":
        """The node, and then those above it."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    @cached_property
    def space(self) -> Space:
        """An instance of a missing scene has no type, so its own properties or its parent must tell."""
        if self.type:
            return space_of(self.type)
        for name in _IN_3D:
            if isinstance(value := self.get(name), np.ndarray):
                return "2D" if value.size in (2, 6) else "3D"
        return self.parent.space if self.parent else ""

    @cached_property
    def _follows(self) -> "Node | None":
        parent = self.parent
        return parent if parent and parent.space and (parent.space == "3D") == (self.space == "3D") else None

    @cached_property
    def is_visible(self) -> bool:
        return self.flag("visible", True) and (self._follows is None or self._follows.is_visible)

    @cached_property
    def local(self) -> Floats:
        return {"2D": _local_2d, "3D": _local_3d, "control": _local_control, "": lambda _: IDENTITY}[self.space](self)

    @cached_property
    def matrix(self) -> Floats:
        if self._follows is None or self.flag("top_level"):
            return self.local
        if not (np.abs(matrix := self._follows.matrix @ self.local) < 1e15).all():
            raise self.fault("transform", "the node is placed past the limit of 1e15")
        return matrix

    @cached_property
    def rectangle(self) -> Floats:
        """A control's corners in its parent. Its anchors are shares of that, or of the screen."""
        parent = self.parent
        size = np.diff(parent.rectangle, axis=0)[0] if parent and parent.space == "control" else np.array(self.screen)
        size = size * (not parent or parent.space != "2D")
        anchors = [self.number(f"anchor_{side}") for side in _SIDES]
        offsets = [self.number(self.called(f"offset_{side}", f"margin_{side}")) for side in _SIDES]
        return np.reshape(anchors, (2, 2)) * size + np.reshape(offsets, (2, 2))


def placed(points: Floats, matrix: Floats) -> NDArray[np.float64]:
    size = points.shape[-1]
    return points @ matrix[:size, :size].T + matrix[:size, 3]


def matrix_of(basis: Floats, origin: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[: len(basis), : len(basis)], matrix[: len(origin), 3] = basis, origin
    return matrix


def transform_in(resource: Resource, name: str, value: object = None) -> Floats:
    """A 3D transform. Godot stores the three rows of the basis, and then the origin."""
    if value is None and name not in resource.properties:
        return IDENTITY
    if (rows := resource.points(name, 3, value)).shape != (4, 3):
        raise resource.fault(name, f"expected the 12 numbers of a transform, not {rows.size:,}")
    return matrix_of(rows[:3], rows[3])


def _turn(node: Node, radians: str, degrees: str) -> float:
    return np.radians(node.number(degrees)) if degrees in node.properties else node.number(radians)


def _axes(turn: float, skew: float, scale: Floats) -> Floats:
    return np.array([[np.cos(turn), -np.sin(turn + skew)], [np.sin(turn), np.cos(turn + skew)]]) * scale


def _local_2d(node: Node) -> Floats:
    if "transform" in node.properties:
        columns = node.numbers("transform", 1, 0, 0, 1, 0, 0).reshape(3, 2)
        return matrix_of(columns[:2].T, node.numbers("position", *columns[2]))
    axes = _axes(_turn(node, "rotation", "rotation_degrees"), node.number("skew"), node.numbers("scale", 1, 1))
    return matrix_of(axes, node.numbers("position", 0, 0))


def _local_control(node: Node) -> Floats:
    """A control turns and grows about its pivot."""
    axes = _axes(_turn(node, "rotation", "rect_rotation"), 0, node.numbers(node.called("scale", "rect_scale"), 1, 1))
    pivot = node.numbers(node.called("pivot_offset", "rect_pivot_offset"), 0, 0)
    return matrix_of(
        axes, node.numbers(node.called("position", "rect_position"), *node.rectangle[0]) + pivot - axes @ pivot
    )


def _local_3d(node: Node) -> Floats:
    """The properties are set in their order, and each keeps what it does not speak of."""
    matrix = IDENTITY
    for name in [name for name in node.properties if name in _IN_3D]:
        basis, origin = matrix[:3, :3], matrix[:3, 3]
        if name == "transform":
            matrix = transform_in(node, name)
        elif name in ("position", "translation"):
            matrix = matrix_of(basis, node.numbers(name, 0, 0, 0))
        elif name == "basis":
            matrix = matrix_of(node.numbers(name, *np.eye(3).flat).reshape(3, 3), origin)
        else:
            scale = np.maximum(lengths(basis.T), 1e-30) * (-1 if np.linalg.det(basis) < 0 else 1)
            basis = basis / scale * node.numbers(name, 1, 1, 1) if name == "scale" else _rotation(node, name) * scale
            matrix = matrix_of(basis, origin)
    return matrix


def _rotation(node: Node, name: str) -> Floats:
    from scipy.spatial.transform import Rotation

    if name == "quaternion":
        parts = node.numbers(name, 0, 0, 0, 1)
        return Rotation.from_quat(parts).as_matrix() if lengths(parts) > 1e-9 else np.eye(3)
    order, angles = _ORDERS[node.whole("rotation_order", 2) % len(_ORDERS)], node.numbers(name, 0, 0, 0)
    turns = [angles["XYZ".index(axis)] for axis in order]
    return Rotation.from_euler(order, turns, degrees=name == "rotation_degrees").as_matrix()
