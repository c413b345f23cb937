"""Shapes of constructive solid geometry. Each child is added to, cut from or crossed with what comes before it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Floats
from . import shapes
from .nodes import Node
from .values import Unread

_UNION, _INTERSECTION = 0, 1
_DEPTH, _SPIN = 0, 1

MeshOf = Callable[[Any], Floats]


def is_csg(node: Node) -> bool:
    return node.type.startswith("CSG")


def operands_of(node: Node) -> list[Node]:
    return [child for child in node.children if is_csg(child) and child.flag("visible", True)]


def only_adds(node: Node) -> bool:
    """Whether its children can stand as shapes of their own."""
    return all(child.whole("operation") == _UNION for child in operands_of(node))


def csg_triangles(node: Node, mesh_of: MeshOf) -> Floats:
    """The node's shape in its own axes, with that of its children unless they only add to it."""
    if only_adds(node):
        return _brush(node, mesh_of)
    import manifold3d

    try:
        mesh = _combined(node, mesh_of).to_mesh64()
    except manifold3d.ManifoldError:
        raise Unread("one of its CSG shapes is not a closed surface") from None
    return np.asarray(mesh.vert_properties)[:, :3][np.asarray(mesh.tri_verts, np.int64)]


def _combined(node: Node, mesh_of: MeshOf) -> Any:
    solid = None if node.type == "CSGCombiner3D" else _solid(_brush(node, mesh_of))
    for child in operands_of(node):
        other, operation = _combined(child, mesh_of).transform(child.local[:3]), child.whole("operation")
        if solid is None:
            solid = other
        else:
            solid = (
                solid + other if operation == _UNION else solid ^ other if operation == _INTERSECTION else solid - other
            )
    return _solid(shapes.NOTHING) if solid is None else solid


def _solid(triangles: Floats) -> Any:
    import manifold3d

    vertices, corners = np.unique(triangles.reshape(-1, 3).round(9) + 0.0, axis=0, return_inverse=True)
    return manifold3d.Manifold(manifold3d.Mesh64(vertices.astype(np.float64), corners.reshape(-1, 3).astype(np.uint64)))


def _brush(node: Node, mesh_of: MeshOf) -> Floats:
    match node.type:
        case "CSGCombiner3D":
            return shapes.NOTHING
        case "CSGBox3D":
            sides = [node.number(name, shapes.usual(node, 1, 2)) for name in ("width", "height", "depth")]
            return shapes.box(node.numbers("size", *sides))
        case "CSGCylinder3D":
            radius, height = shapes.radius_of(node), node.number("height", shapes.usual(node, 2, 1))
            return shapes.cylinder(radius, radius * (not node.flag("cone")), height, node.whole("sides", 8))
        case "CSGSphere3D":
            return shapes.capsule(shapes.radius_of(node), 0)
        case "CSGTorus3D":
            inner, outer = (
                node.number("inner_radius", shapes.usual(node, 0.5, 2)),
                node.number("outer_radius", shapes.usual(node, 1, 3)),
            )
            return shapes.torus(min(inner, outer), max(inner, outer), node.whole("sides", 8))
        case "CSGMesh3D":
            return mesh_of(node.get("mesh"))
        case "CSGPolygon3D":
            outline = node.points("polygon", 2, node.get("polygon", np.array([0, 0, 0, 1, 1, 1, 1, 0])))
            if node.whole("mode") == _DEPTH:
                return shapes.extruded(outline, -node.number("depth", 1), 0)
            if node.whole("mode") == _SPIN and node.number("spin_degrees", 360) >= 360 and len(outline) >= 3:
                return shapes.spun(outline[:1000], node.whole("spin_sides", 8))
            raise Unread("a CSG polygon that follows a path, or spins part of the way, is not read")
    raise Unread(f"a {node.type} is not read")
