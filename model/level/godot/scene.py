"""A scene's tree, with its instanced scenes in place and what it overrides in them."""

from pathlib import Path
from typing import Any, NamedTuple

from ...arrays import Floats
from ...declare.errors import InputError, check_limit, located, quoted
from .classes import present_name, space_of
from .files import SCENE_SUFFIXES, Files
from .gltf_scenes import gltf_scene
from .nodes import Node
from .packed_scenes import packed_nodes
from .values import NODE_DEPTH_LIMIT, SCENE_NODE_LIMIT, GodotFile, Link, NodePath, Resource, Unread

NESTING_LIMIT = 32


class _Template(NamedTuple):
    type: str
    file: GodotFile
    properties: dict[str, Any]
    groups: tuple[str, ...] = ()
    scene: str = ""
    trouble: str = ""  # This says why it lacks the scene that it is an instance of.


Templates = dict[NodePath, _Template]


class Scene:
    def __init__(self, path: Path) -> None:
        self.files = Files(path)
        self.file = self.files.open(path.resolve())
        self.nodes: dict[NodePath, Node] = {}
        self.unread: dict[str, str] = {}
        self.hollow: set[Node] = set()  # These are instances of scenes that could not be read.
        self._templates: dict[Path | Resource, Templates | str] = {}
        self._copies = 0
        if self.file.nodes is not None:
            self._add(self._of_file(self.file, (self.file.path,)), ())
            if () not in self.nodes:
                raise InputError("the scene has no nodes; the file may be cut off")

    @property
    def root(self) -> Node:
        return self.nodes[()]

    def graft(self, scene: Link | Resource, path: NodePath, offset: Floats) -> None:
        """Add an instance of a 2D scene, moved from where its root is, as a tile map does for some of its cells."""
        check_limit(self._copies // 8, SCENE_NODE_LIMIT, "nodes")
        self._add(templates := self._instance(scene, self.file, (self.file.path,)), path)
        self._copies += len(templates)
        root = self.nodes[path]
        root.properties = root.properties | {"position": root.numbers("position", 0, 0) + offset}

    def _add(self, templates: Templates, under: NodePath) -> None:
        check_limit(len(self.nodes) + len(templates), SCENE_NODE_LIMIT, "nodes")
        for inner, one in templates.items():
            check_limit(len(path := (*under, *inner)), NODE_DEPTH_LIMIT, "nodes within one another")
            parent = self.nodes.get(path[:-1]) if path else None
            if path and parent is None:
                parent = self._stand_in(path[:-1])
            node = Node(present_name(one.type), one.file, one.properties, path, one.groups, one.scene, parent)
            self.nodes[path] = node
            if parent:
                parent.children.append(node)
            if one.trouble:
                self.hollow.add(node)
                self.unread[node.label] = one.trouble
            if space_of(node.type) == "control":
                node.screen = self._screen()

    def _stand_in(self, path: NodePath) -> Node:
        """A node that is only known as the parent of another, since its scene is missing or has changed."""
        if not path:
            raise InputError("the scene has no root node; the file may be damaged")
        self._add({(): _Template("", self.file, {})}, path)
        return self.nodes[path]

    def _screen(self) -> tuple[float, float]:
        names, usual = ("width", "height"), (1024, 600) if self.file.is_old else (1152, 648)
        prefix = "display/window/size/" + "viewport_" * (not self.file.is_old)
        width, height = (self.files.settings.number(prefix + name, one) for name, one in zip(names, usual, strict=True))
        return width, height

    def _of_file(self, file: GodotFile, within: tuple[Path | Resource, ...]) -> Templates:
        found: Templates = {}
        for stored in file.nodes or ():
            if stored.instance is not None:
                inner = self._instance(stored.instance, file, within)
                self._copies += len(inner)
                check_limit(max(len(found) + len(inner), self._copies // 8), SCENE_NODE_LIMIT, "nodes")
                found |= {(*stored.path, *path): one for path, one in inner.items()}
            check_limit(len(stored.path), NODE_DEPTH_LIMIT, "nodes within one another")
            before = found.get(stored.path) or _Template(stored.type, file, {})
            groups = tuple(dict.fromkeys([*before.groups, *stored.groups]))
            found[stored.path] = _overridden(before, stored.properties)._replace(
                type=stored.type or before.type, groups=groups
            )
        check_limit(max(map(len, found), default=0), NODE_DEPTH_LIMIT, "nodes within one another")
        return found

    def _instance(self, scene: Link | Resource, holder: GodotFile, within: tuple[Path | Resource, ...]) -> Templates:
        source = self.files.find(scene) if isinstance(scene, Link) else scene
        name = (
            source.stem
            if isinstance(source, Path)
            else Path(scene.address).stem
            if isinstance(scene, Link)
            else "built-in"
        )
        if source in within:
            raise InputError(f"the scene {quoted(source.name if isinstance(source, Path) else name)} contains itself")
        check_limit(len(within), NESTING_LIMIT, "scenes inside each other")
        if source is None:
            found = f"the file {quoted(scene.address if isinstance(scene, Link) else name)} is missing"
        elif (found := self._templates.get(source)) is None:
            try:
                found = self._of_file(self._opened(source), (*within, source))
            except Unread as error:
                found = error.message
            self._templates[source] = found
        if isinstance(found, str) or () not in found:
            return {(): _Template("", holder, {}, (), name, found if isinstance(found, str) else "its scene is empty")}
        return found | {(): found[()]._replace(scene=name)}

    def _opened(self, source: Path | Resource) -> GodotFile:
        if isinstance(source, Resource):
            with located(source=str(source.file.path)):
                return GodotFile(source.file.path, source.file.is_old, nodes=packed_nodes(source))
        if (suffix := source.suffix.lower()) in (".glb", ".gltf"):
            return gltf_scene(source, self.files.settings_in(Path(f"{source}.import")))
        if suffix not in (*SCENE_SUFFIXES, ".res"):
            raise Unread(f"{suffix} files are not read; export it as .glb")
        return self.files.open(source)


def _overridden(template: _Template, properties: dict[str, Any]) -> _Template:
    """Godot sets the overrides after the scene's own properties, and the order of some matters."""
    kept = {name: value for name, value in template.properties.items() if name not in properties}
    return template._replace(properties=kept | properties)
