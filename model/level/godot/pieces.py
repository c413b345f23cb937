"""The things in a scene that bear on its level, and which of them are solid unless the designer says otherwise."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...declare.errors import InputError
from .classes import is_harmless
from .csg import is_csg, only_adds
from .nodes import Node
from .scene import Scene
from .values import Resource

Kind = Literal["collider", "mesh", "actor", "area", "obstacle"]

_MOVING = re.compile(r"(Character|Rigid|RigidDynamic|Vehicle|Soft)Body[23]D")
_STATIC = re.compile(r"(Static|Animatable)Body[23]D")
_COLLISION = re.compile(r"Collision(Shape|Polygon)[23]D")
# The meshes under these are the look of something that moves.
_CARRIER = re.compile(r"(Marker|Area|Camera|PathFollow|Skeleton|BoneAttachment)3D")
_READ_ELSEWHERE = re.compile(r"Navigation(Region|Link)[23]D|TileMap(Layer)?")
_BLOCKS = ("BoxMesh", "CubeMesh", "ArrayMesh")
_ONLY_COLLIDERS = 1


@dataclass(eq=False)
class Piece:
    node: Node
    kind: Kind
    shapes: list[Node] = field(default_factory=list)
    why: str = ""  # This says why it is solid, and is empty if it is not.
    layers: int = 0  # These are the bits of its collision layers.
    family: str = ""  # Pieces of a scene that is instanced again and again share this name.


class _Above(NamedTuple):
    is_dressing: bool = False  # Meshes here are only the look of a body, or of something that moves.
    why: str = ""  # Meshes here are solid, for this reason.
    csg: Node | None = None  # This is the top of the CSG shapes that the parent belongs to.
    is_apart: bool = True  # The CSG shapes here are only added to those above, so each is a piece of its own.


def pieces_of(scene: Scene) -> list[Piece]:
    """What is of no known kind is added to the scene's unread nodes."""
    pieces: list[Piece] = []
    waiting = [(scene.root, _Above())]
    while waiting:
        node, above = waiting.pop()
        if (below := _visit(scene, node, above, pieces)) is not None:
            waiting += [(child, below) for child in reversed(node.children)]
    if not any(piece.kind == "collider" and piece.why for piece in pieces):
        has_navmesh = any(node.type == "NavigationRegion3D" for node in scene.nodes.values())
        _take_meshes([piece for piece in pieces if piece.kind == "mesh"], has_navmesh)
    _name_families(scene, pieces)
    return pieces


def _visit(scene: Scene, node: Node, above: _Above, pieces: list[Piece]) -> _Above | None:
    """Add the node's piece, and say what holds for its children; None if they are all part of that piece."""
    kind, csg, above = node.type, above.csg, above._replace(csg=None)
    is_frozen = kind.startswith("RigidBody") and (node.flag("freeze") or (node.file.is_old and node.whole("mode") == 1))
    if _STATIC.fullmatch(kind) or is_frozen:
        piece = _collider(node, node, _shapes_of(node), "it is a static body")
        pieces += [piece] * bool(piece.shapes)
        return above._replace(is_dressing=above.is_dressing or bool(piece.shapes))
    if is_moving(node):
        pieces.append(Piece(node, "actor", _shapes_of(node)))
        return None if node.path else above
    if kind in ("Marker2D", "Marker3D") or (node in scene.hollow and node.path and node.space in ("2D", "3D")):
        pieces += [Piece(node, "actor")] * bool(node.path)
    elif kind in ("Area2D", "Area3D"):
        pieces += [Piece(node, "area", shapes)] if (shapes := _shapes_of(node)) else []
    elif kind in ("NavigationObstacle2D", "NavigationObstacle3D"):
        pieces += [Piece(node, "obstacle", [node])] * (not node.file.is_old)
    elif kind == "GridMap":
        pieces.append(_collider(node, node, [node], "it is a grid map"))
    elif is_csg(node):
        return _visit_csg(node, csg, above, pieces)
    elif kind == "MeshInstance3D":
        is_dressing = above.is_dressing or any(_STATIC.fullmatch(one.type) and _shapes_of(one) for one in node.children)
        if node.get("mesh") is not None and node.is_visible and not is_dressing:
            pieces.append(Piece(node, "mesh", [node], above.why))
    elif kind == "NavigationRegion3D":
        return above._replace(why="the navmesh is baked from it" * _bakes_meshes(scene, node))
    elif _COLLISION.fullmatch(kind):
        if not (node.parent and re.search("Body|Area|Bone|^$", node.parent.type)):
            scene.unread[node.label] = "a collision shape needs a body as its parent"
    elif kind and not (is_harmless(kind) or _READ_ELSEWHERE.fullmatch(kind)):
        scene.unread[node.label] = f"a {kind[:60]} is not read"
    elif not (kind or above.is_dressing) and scene.hollow.isdisjoint(node.line()):
        scene.unread[node.label] = "the instanced scene has no such node, so its place is not known"
    return above._replace(is_dressing=True) if _CARRIER.fullmatch(kind) and node.path else above


def is_moving(node: Node) -> bool:
    return bool(_MOVING.fullmatch(node.type))


def _visit_csg(node: Node, top: Node | None, above: _Above, pieces: list[Piece]) -> _Above:
    """Shapes that are only added together are pieces of their own. Otherwise one piece has them all."""
    is_piece = top is None or (above.is_apart and node.flag("visible", True))
    top, is_apart = top or node, is_piece and only_adds(node)
    if is_piece and not (node.type == "CSGCombiner3D" and is_apart):
        if top.flag("use_collision"):
            pieces.append(_collider(node, top, [node], "it is a CSG shape with collision"))
        elif node.is_visible and not above.is_dressing:
            pieces.append(Piece(node, "mesh", [node], above.why))
    return above._replace(csg=top, is_apart=is_apart)


def _collider(node: Node, body: Node, shapes: list[Node], why: str) -> Piece:
    layers = body.whole("collision_layer", 1)
    return Piece(node, "collider", shapes, why * bool(layers), layers)


def _shapes_of(body: Node) -> list[Node]:
    return [
        one
        for one in body.children
        if _COLLISION.fullmatch(one.type)
        and not one.flag("disabled")
        and one.get(one.called("shape", "polygon")) is not None
    ]


def _bakes_meshes(scene: Scene, region: Node) -> bool:
    with suppress(InputError):
        if navmesh := scene.files.resource(region.get(region.called("navigation_mesh", "navmesh"))):
            name = navmesh.called("geometry_parsed_geometry_type", "geometry/parsed_geometry_type")
            return navmesh.whole(name) != _ONLY_COLLIDERS
    return True


def _take_meshes(meshes: list[Piece], has_navmesh: bool) -> None:
    """Without colliders, all that is opaque is the level. Beside a navmesh, a plain ball or plane marks something."""
    taken = [piece for piece in meshes if not _is_see_through(piece.node)]
    for piece in [one for one in taken if _is_built(one.node)] if has_navmesh else taken:
        piece.why = piece.why or "the scene has no colliders"


def _is_built(node: Node) -> bool:
    mesh = node.get("mesh")
    return is_csg(node) or _is_of_a_model(node) or getattr(mesh, "type", "") in _BLOCKS


def _is_of_a_model(node: Node) -> bool:
    return node.file.path.suffix.lower() in (".glb", ".gltf")


def _is_see_through(node: Node) -> bool:
    material = node.get(node.called("material_override", "material", "surface_material_override/0"))
    return isinstance(material, Resource) and material.flag(material.called("transparency", "flags_transparent"))


def _name_families(scene: Scene, pieces: list[Piece]) -> None:
    """A piece goes by the nearest scene above it that has several instances, or by the model that it is part of."""
    counts = Counter(node.scene for node in scene.nodes.values() if node.scene and node.path)
    for piece in pieces:
        instances = [one for one in piece.node.line() if one.scene and one.path]
        if repeated := [one for one in instances if counts[one.scene] > 1]:
            piece.family = f"scene:{repeated[0].scene}"
        else:
            is_in_model = instances and _is_of_a_model(piece.node)
            piece.family = (instances[0] if is_in_model else piece.node).label
