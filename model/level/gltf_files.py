"""glTF 2, as text or binary. trimesh decodes the meshes and transforms, from a header that is checked here first."""

import base64
import io
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import FILE_LIMIT, is_file, read_bytes, read_text
from ..declare.json_text import parse_json
from .faces import transformed
from .gltf_extensions import Json, colliders, copies, instance_matrices, instancing

NODE_LIMIT, DEPTH_LIMIT = 100_000, 200

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}

Names = tuple[str, ...]


class GltfNode(NamedTuple):
    names: Names
    parent: int
    matrix: Floats
    surfaces: list[Floats]  # Their triangles are in the node's own axes.
    instances: Floats
    shape: Json | None  # This is its collision shape, if those were asked for.


def read_gltf(path: Path, limit: int) -> list[tuple[Names, Floats]]:
    """The triangles of each node in the scene, with its name and those above it. `limit` is the most in all."""
    matrices, placed = {-1: np.eye(4)}, []
    with _as_damage():
        for index, node in gltf_nodes(path, limit).items():
            matrix = matrices[index] = matrices[node.parent] @ node.matrix
            placed += [(node.names, transformed(one, matrix @ node.instances)) for one in node.surfaces]
    return placed


def gltf_nodes(path: Path, limit: int, with_colliders: bool = False) -> dict[int, GltfNode]:
    """The scene's nodes by their number. Each comes before those that hang from it.

    `with_colliders`, a node's collision mesh takes the place of the one that is seen.
    """
    from trimesh.exchange.gltf import load_gltf

    with _as_damage():
        header, chunk = _opened(path)
        _check_format(header)
        roots, names = _scene(header)
        shapes = colliders(header, names) if with_colliders else {}
        nodes = {index: node for index in names if "mesh" in (node := header["nodes"][index])}
        meshes = {
            index: _surfaces(header, header["meshes"][index]) for index in {one["mesh"] for one in nodes.values()}
        }
        counts = {index: sum(_count(header, one) for one in surfaces) for index, surfaces in meshes.items()}
        check_limit(sum(counts[one["mesh"]] * copies(header, one) for one in nodes.values()), limit, "triangles")
        check_limit(sum(len(meshes[one["mesh"]]) for one in nodes.values()), NODE_LIMIT, "placed meshes")
        buffers: Any = _buffers(header, chunk, path.parent)
        plain = json.dumps(_reduced(header, roots, meshes)).encode("ascii")
        loaded = load_gltf(io.BytesIO(plain), buffers, skip_materials=True)

        found, geometry = {}, loaded["geometry"]
        edges = {edge["frame_to"]: edge for edge in loaded["graph"]}
        surfaces = {
            mesh: [
                _triangles(geometry[f"{mesh}.{place}"], header["accessors"][one["attributes"]["POSITION"]])
                for place, one in enumerate(listed)
            ]
            for mesh, listed in meshes.items()
        }
        for index in names:
            node, edge = header["nodes"][index], edges[str(index)]
            parent = int(edge["frame_from"]) if len(names[index]) > 1 else -1
            instances = instance_matrices(header, geometry, node)
            found[index] = GltfNode(
                names[index], parent, edge["matrix"], surfaces.get(node.get("mesh"), []), instances, shapes.get(index)
            )
        return found


def buffer_files(path: Path) -> list[Path]:
    """The other files that hold a glTF's triangles."""
    with _as_damage():
        uris = [one["uri"] for one in _opened(path)[0].get("buffers", ()) if "uri" in one]
        return [_beside(path.parent, uri) for uri in dict.fromkeys(uris) if not uri.startswith("data:")]


@contextmanager
def _as_damage() -> Iterator[None]:
    """A damaged file can have anything anywhere, and trimesh raises whatever that leads it to."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = f"{quoted(error.args[0])} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(f"this glTF file is damaged: {cause or 'its parts do not fit its buffers'}") from None


def _opened(path: Path) -> tuple[Json, memoryview]:
    """The header, and the buffer that a binary file has within it."""
    if path.suffix.lower() == ".gltf":
        return parse_json(read_text(path)), memoryview(b"")
    data = read_bytes(path)
    if data.startswith(b"version https://git-lfs"):
        raise InputError("this is only a Git LFS pointer; run git lfs pull")
    if not b"glTF".startswith(data[:4]):
        raise InputError("this is not a binary glTF file")
    if len(data) < 20:
        raise InputError(f"the file is cut off: it has only {len(data)} bytes")
    version, size, text_size = struct.unpack_from("<3I", data, 4)
    if version != 2:
        raise InputError(f"this is glTF {version}; export it as glTF 2")
    if len(data) < size:
        raise InputError(f"the file is cut off: it has {len(data):,} of its {size:,} bytes")
    return json.loads(data[20 : 20 + text_size]), memoryview(data)[28 + text_size :]


def _check_format(header: Json) -> None:
    if not isinstance(header, dict) or "asset" not in header:
        raise InputError('this is not a glTF file: it has no "asset"')
    if not (version := str(header["asset"].get("version", "2"))).startswith("2"):
        raise InputError(f"this is glTF {version}; export it as glTF 2")
    for extension in header.get("extensionsRequired", ()):
        if extension in _COMPRESSIONS:
            raise _compressed(extension)


def _compressed(extension: str) -> InputError:
    return InputError(f"its meshes are compressed with {_COMPRESSIONS[extension]}; export it without compression")


def _scene(header: Json) -> tuple[list[int], dict[int, Names]]:
    """The scene's first nodes, and for each of its nodes its own name and then those above it."""
    nodes = header.get("nodes", [])
    check_limit(len(nodes), NODE_LIMIT, "nodes")
    if header.get("scenes"):
        roots = header["scenes"][header.get("scene", 0)].get("nodes", [])
    else:
        roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
    names: dict[int, Names] = {}
    waiting: list[tuple[int, Names]] = [(root, ()) for root in reversed(roots)]
    while waiting:
        index, above = waiting.pop()
        if not 0 <= index < len(nodes):
            raise InputError(f"there is no node {index}; the file has {len(nodes)}")
        node = nodes[index]
        mesh = header["meshes"][node["mesh"]] if "mesh" in node else {}
        name = str(node.get("name") or mesh.get("name") or f"node {index}").encode(errors="replace").decode()
        if index in names:
            raise InputError(f"the node {quoted(name)} hangs from two nodes, or from itself")
        check_limit(len(above), DEPTH_LIMIT, "nodes within one another")
        names[index] = (name, *above)
        waiting += [(child, names[index]) for child in reversed(node.get("children", ()))]
    return roots, names


def _surfaces(header: Json, mesh: Json) -> list[Json]:
    """A mesh's primitives that are made of triangles, with only their positions."""
    surfaces = []
    for one in mesh["primitives"]:
        mode, positions = one.get("mode", _TRIANGLES), one["attributes"].get("POSITION")
        if mode < _TRIANGLES or positions is None:
            continue
        accessor = header["accessors"][positions]
        if mode == _FAN or "sparse" in accessor:
            raise InputError("it has triangle fans or sparse positions; export it with plain triangles")
        if "bufferView" not in accessor:
            found = [name for name in one.get("extensions", ()) if name in _COMPRESSIONS]
            raise _compressed(found[0]) if found else InputError("a mesh's positions are in no buffer")
        indices = {"indices": one["indices"]} if "indices" in one else {}
        if _count(header, surface := {"mode": mode, "attributes": {"POSITION": positions}, **indices}):
            surfaces.append(surface)
    return surfaces


def _count(header: Json, surface: Json) -> int:
    corners = header["accessors"][surface.get("indices", surface["attributes"]["POSITION"])]["count"]
    return max(corners - 2 if surface["mode"] == _STRIP else corners // 3, 0)


def _reduced(header: Json, roots: list[int], meshes: dict[int, list[Json]]) -> Json:
    """Only the triangles and transforms, named by number: trimesh changes repeated names, and stops at a camera."""
    kept = ("children", "matrix", "translation", "rotation", "scale")
    # trimesh knows no GPU instances, but it decodes their numbers if they pose as points.
    posing = {one for node in header.get("nodes", ()) for one in instancing(node).values()}
    points = [{"name": str(one), "primitives": [{"mode": 0, "attributes": {"POSITION": one}}]} for one in posing]
    return {
        "buffers": [{"uri": str(index)} for index in range(len(header.get("buffers", ())))],
        "bufferViews": header.get("bufferViews", []),
        "accessors": header.get("accessors", []),
        "meshes": points
        + [
            {"name": f"{index}.{place}", "primitives": [surface]}
            for index, surfaces in meshes.items()
            for place, surface in enumerate(surfaces)
        ],
        "nodes": [{key: node[key] for key in kept if key in node} for node in header.get("nodes", ())],
        "scenes": [{"nodes": roots}],
    }


def _buffers(header: Json, chunk: memoryview, folder: Path) -> dict[str, memoryview]:
    """Each buffer by its number. trimesh gets these, and never a URI."""
    buffers, read, listed = {}, cache(read_bytes), header.get("buffers", ())
    check_limit(sum(max(one["byteLength"], 0) for one in listed), 4 * FILE_LIMIT, "bytes of buffers")
    for index, one in enumerate(listed):
        uri, name, data = one.get("uri", ""), "the buffer within it", chunk
        if uri.startswith("data:"):
            data = base64.b64decode(uri.partition(",")[2] + "==")
        elif uri:
            name, file = f"the buffer {quoted(unquote(uri))}", _beside(folder, uri)
            if not is_file(file):
                raise InputError(f"{name} is missing; it was looked for from the folder {folder}")
            data = read(file)
        if len(data) < one["byteLength"]:
            raise InputError(f"{name} is cut off: it has {len(data):,} of its {one['byteLength']:,} bytes")
        buffers[str(index)] = memoryview(data)
    return buffers


def _beside(folder: Path, uri: str) -> Path:
    name = unquote(uri).replace("\\", "/")
    if ":" in name or "\0" in name or name.startswith("/"):
        raise InputError(f"the buffer {quoted(uri)} is not a file beside the model, and nothing is fetched")
    return folder / name


def _triangles(mesh: Json, positions: Json) -> Floats:
    vertices, faces = mesh["vertices"], mesh["faces"]
    if faces.max() >= len(vertices):
        raise InputError(f"a triangle uses vertex {faces.max():,} of a mesh that has {len(vertices):,}")
    corners = vertices[faces]
    return np.maximum(corners / np.iinfo(vertices.dtype).max, -1) if positions.get("normalized") else corners
