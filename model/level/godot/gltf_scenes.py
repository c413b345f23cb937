"""A glTF file as the scene that Godot makes of it, so that another scene can move its nodes and hang more from them."""

import re
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...declare.errors import InputError
from ..faces import TRIANGLE_LIMIT, transformed
from ..gltf_files import GltfNode, gltf_nodes
from ..stamps import Stamp, stamp
from .shapes import NOTHING
from .values import GodotFile, NodePath, Resource, StoredNode, Unread

# The end of a name tells Godot what to make of a node.
_HINT = re.compile(r"(.*)[-_$](col|convcol|colonly|convcolonly|navmesh|noimp|occonly|rigid)[.\d_ ]*", re.IGNORECASE)


def gltf_scene(path: Path, settings: Resource) -> GodotFile:
    file, scale = GodotFile(path), settings.number("params/nodes/root_scale", 1)
    try:
        nodes = _nodes(path, stamp(path))
    except InputError as error:
        raise Unread(f"{path.name}: {error.message}") from None
    options = settings.within("params/_subresources", settings.get("params/_subresources", {}))
    options = options.within("nodes", options.get("nodes", {}))
    file.nodes = [StoredNode((), settings.text("params/nodes/root_type") or "Node3D", {})]
    paths: dict[int, NodePath] = {-1: ()}
    uses = Counter[str]()
    heeds_names = all(settings.flag(f"params/nodes/use_{one}_suffixes", True) for one in ("name", "node_type"))
    for index, node in nodes.items():
        name = re.sub(r'[.:@/"%]', "_", node.names[0])
        hinted = _HINT.fullmatch(name) if heeds_names else None
        name, hint = (hinted[1] or name, hinted[2].lower()) if hinted else (name, "")
        uses[name] += 1
        if node.parent not in paths or hint in ("noimp", "occonly"):
            continue
        paths[index] = own = (*paths[node.parent], f"{name}{uses[name]}" if uses[name] > 1 else name)
        chosen = options.within("PATH", options.get(f"PATH:{'/'.join(own)}", {}))
        matrix = node.matrix * np.array([[scale]] * 3 + [[1]]) if node.parent < 0 else node.matrix
        place = {"transform": np.append(matrix[:3, :3], matrix[:3, 3])}
        file.nodes += _made_of(node, own, place, hint or "col" * chosen.flag("generate/physics"), file)
    return file


@lru_cache(maxsize=8)
def _nodes(path: Path, when: Stamp) -> dict[int, GltfNode]:
    return gltf_nodes(path, TRIANGLE_LIMIT, with_colliders=True)


def _made_of(node: GltfNode, path: NodePath, place: dict[str, Any], hint: str, file: GodotFile) -> list[StoredNode]:
    if not (node.surfaces or node.shape):
        return [StoredNode(path, "Node3D", place)]
    with np.errstate(all="ignore"):
        triangles = transformed(np.concatenate([NOTHING, *node.surfaces]), node.instances)
    if hint == "navmesh":
        faces = list(np.arange(3 * len(triangles)).reshape(-1, 3))
        navmesh = Resource("NavigationMesh", file, {"vertices": triangles, "polygons": faces, "agent_radius": 0})
        return [StoredNode(path, "NavigationRegion3D", place | {"navigation_mesh": navmesh})]
    surface = Resource("ConcavePolygonShape3D", file, {"data": triangles[:, ::-1]})  # Godot winds the other way.
    kind = node.shape["type"] if node.shape else "convex" if hint.startswith("conv") else "trimesh"
    if kind == "trimesh":
        shape = surface
    elif kind in ("convex", "hull"):
        shape = Resource("ConvexPolygonShape3D", file, {"points": triangles})
    else:
        sizes = {name: _numbers(value) for name, value in (node.shape or {}).items()}
        shape = Resource(f"{kind.title()}Shape3D", file, sizes)
    if node.shape or hint in ("colonly", "convcolonly", "rigid"):
        found = [StoredNode(path, "RigidBody3D" if hint == "rigid" else "StaticBody3D", place)]
    else:
        found = [StoredNode(path, "MeshInstance3D", place | {"mesh": surface})]
        if not hint:
            return found
        found.append(StoredNode((*path, "StaticBody3D"), "StaticBody3D", {}))
    return [*found, StoredNode((*found[-1].path, "CollisionShape3D"), "CollisionShape3D", {"shape": shape})]


def _numbers(value: Any) -> Any:
    is_vector = isinstance(value, list) and all(isinstance(one, int | float) and abs(one) < 1e12 for one in value)
    return np.array(value, float) if is_vector else value
