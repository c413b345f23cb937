"""Reading the triangles of a glTF or OBJ file."""

import io
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import WESTERN, is_on_another_computer, read_bytes, read_text

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")
TRIANGLE_LIMIT = 4_000_000

Stamp = tuple[int, int] | None


class ModelNode(NamedTuple):
    names: tuple[str, ...]  # Its own name comes first, and then those of the nodes that it hangs from.
    triangles: Floats


class ModelFile(NamedTuple):
    """A file's meshes in its own axes, with the transforms of their nodes applied."""

    nodes: list[ModelNode]

    def without(self, names: Collection[str]) -> Floats:
        kept = [node.triangles for node in self.nodes if set(names).isdisjoint(node.names)]
        return np.concatenate([np.empty((0, 3, 3)), *kept])


def stamp_of(file: str) -> Stamp:
    try:
        status = None if is_on_another_computer(file) else Path(file).stat()
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size)


def read_model(path: Path) -> ModelFile:
    if is_on_another_computer(path.as_posix()):
        raise InputError("is on another computer; keep it beside the project")
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"a model must be one of {', '.join(MODEL_SUFFIXES)}")
    return _read(path, stamp_of(str(path)))


@lru_cache(maxsize=4)
def _read(path: Path, stamp: Stamp) -> ModelFile:
    import trimesh

    kind = path.suffix.lower()[1:]
    data = read_text(path, WESTERN).encode("utf-8") if kind == "obj" else read_bytes(path)
    try:
        scene: Any = trimesh.load_scene(
            io.BytesIO(data), kind, _Buffers(path.parent), process=False, skip_materials=True
        )
        placed = [(name, *scene.graph[name]) for name in scene.graph.nodes_geometry]
        placed = [(name, to, mesh) for name, to, key in placed if hasattr(mesh := scene.geometry[key], "faces")]
        check_limit(sum(len(mesh.faces) for _, _, mesh in placed), TRIANGLE_LIMIT, "triangles")
        parents = scene.graph.transforms.parents
        nodes = [ModelNode(_line_of(name, parents), _transformed(mesh, to)) for name, to, mesh in placed]
    except InputError:
        raise
    except Exception as error:  # trimesh raises whatever a damaged file leads it to.
        raise InputError(f"this is not a whole {kind} file ({error})") from None
    if not all(np.isfinite(node.triangles).all() for node in nodes):
        raise InputError("a vertex is not a finite number")
    if not any(len(node.triangles) for node in nodes):
        raise InputError("there are no triangles in this file")
    return ModelFile(nodes)


def _line_of(name: str, parents: dict[str, str]) -> tuple[str, ...]:
    names = [name]
    while names[-1] in parents and parents[names[-1]] not in names:
        names.append(parents[names[-1]])
    return tuple(map(str, names))


def _transformed(mesh: Any, matrix: Floats) -> Floats:
    faces = mesh.faces if np.linalg.det(matrix[:3, :3]) >= 0 else mesh.faces[:, ::-1]
    return (np.asarray(mesh.vertices) @ matrix[:3, :3].T + matrix[:3, 3])[faces]


class _Buffers:
    """Gives trimesh the files beside a glTF, and nothing from any other computer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, uri: str) -> bytes:
        name = unquote(uri).replace("\\", "/")
        if ":" in name or name.startswith("/"):
            raise InputError(f"the buffer {quoted(uri)} is not a file beside the model")
        try:
            return read_bytes(self._folder / name)
        except InputError as error:
            raise InputError(f"the buffer {quoted(name)} {error.message}") from None
