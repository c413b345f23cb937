"""The tree of a Godot scene: its nodes, the files that it draws on, and where each node is."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...declare.errors import InputError, check_limit, quoted
from .assembly import check_size
from .godot_text import GodotFile, Section, Value
from .polygons import Mesh

SCENE_NODE_LIMIT, NESTING_LIMIT = 200_000, 32

# These have no place of their own, and their children do not inherit one through them.
_PLACELESS = ("Node", "CanvasLayer", "Viewport", "SubViewport", "Window")

NodePath = tuple[str, ...]


class Node(NamedTuple):
    type: str
    properties: dict[str, Value]

    def says(self, name: str, text: str) -> bool:
        return name in self.properties and self.properties[name].text == text


class Files:
    """The files that a scene draws on, each read once."""

    def __init__(self) -> None:
        self.unread: dict[str, None] = {}
        self._files: dict[Path, GodotFile] = {}
        self._scenes: dict[Path, dict[NodePath, Node]] = {}

    def open(self, path: Path) -> GodotFile:
        if path not in self._files:
            self._files[path] = GodotFile(path)
        return self._files[path]

    def nodes(self, file: GodotFile, within: tuple[Path, ...] = ()) -> dict[NodePath, Node]:
        """Every node by its path from the root, with those of instanced scenes and what is overridden in them."""
        if file.path in self._scenes:
            return self._scenes[file.path]
        if file.path in within:
            raise InputError(f"the scene {quoted(file.path.name)} contains itself")
        check_limit(len(within), NESTING_LIMIT, "scenes inside each other")
        nodes: dict[NodePath, Node] = {}
        for section in (one for one in file.sections if one.kind == "node"):
            parent = section.word("parent")
            path = (*(step for step in parent.split("/") if step != "."), section.word("name")) if parent else ()
            if "instance" in section.fields and (inner := self._instanced(section.fields["instance"])):
                nodes |= {(*path, *at): node for at, node in self.nodes(inner, (*within, file.path)).items()}
                check_limit(len(nodes), SCENE_NODE_LIMIT, "nodes")
            before = nodes.get(path, Node("", {}))
            nodes[path] = Node(section.word("type") or before.type, before.properties | section.properties)
        self._scenes[file.path] = nodes
        return nodes

    def resource(self, value: Value) -> tuple[str, Section]:
        """The type and the properties of the resource that a region refers to."""
        section = value.file.resource(value)
        assert section is not None
        if section.kind == "sub_resource":
            return section.word("type"), section
        address = section.word("path")
        if not address.lower().endswith(".tres"):
            raise value.fault(f"{quoted(address)} is not a text resource; save it from Godot as .tres")
        if (path := value.file.find(address)) is None:
            raise value.fault(f"the navigation resource {quoted(address)} is missing")
        return main_resource(self.open(path))

    def _instanced(self, value: Value) -> GodotFile | None:
        section = value.file.resource(value)
        address = section.word("path") if section else value.text
        if address.lower().endswith((".tscn", ".escn")) and (path := value.file.find(address)):
            return self.open(path)
        self.unread[address] = None
        return None


def main_resource(file: GodotFile) -> tuple[str, Section]:
    for section in file.sections:
        if section.kind == "resource":
            return file.sections[0].word("type"), section
    raise InputError("there is no [resource] section; the file may be cut off", source=str(file.path))


def placed(mesh: Mesh, nodes: dict[NodePath, Node], path: NodePath, dimensions: int) -> Mesh:
    """The mesh moved by a node's transform and by those of the nodes above it."""
    for depth in range(len(path), -1, -1):
        node = nodes.get(path[:depth], Node("", {}))
        if node.type in _PLACELESS or node.type.endswith("3D" if dimensions == 2 else "2D"):
            break
        basis, origin = (_transform_2d if dimensions == 2 else _transform_3d)(node)
        mesh = Mesh(mesh.vertices @ basis.T + origin, mesh.faces)
        check_size(mesh)
        if node.says("top_level", "true"):
            break
    return mesh


def _numbers(node: Node, name: str, default: list[float]) -> Floats:
    return node.properties[name].numbers(len(default)) if name in node.properties else np.array(default, float)


def _transform_2d(node: Node) -> tuple[Floats, Floats]:
    if "transform" in node.properties:
        *axes, origin = node.properties["transform"].numbers(6).reshape(3, 2)
    else:
        (turn,), (skew,) = _numbers(node, "rotation", [0]), _numbers(node, "skew", [0])
        directions = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn + skew), np.cos(turn + skew)]])
        axes, origin = directions * _numbers(node, "scale", [1, 1])[:, None], _numbers(node, "position", [0, 0])
    return np.pad(np.transpose(axes), (0, 1)), np.append(origin, 0)


def _transform_3d(node: Node) -> tuple[Floats, Floats]:
    """A node's basis and origin. Godot stores the three rows of the basis, and then the origin."""
    numbers = _numbers(node, "transform", [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
    return numbers[:9].reshape(3, 3), numbers[9:]
