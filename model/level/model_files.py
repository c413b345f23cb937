"""The triangles of a glTF or OBJ file, read again only when the file changes."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import is_on_another_computer
from .gltf_files import buffer_files, read_gltf
from .obj_files import read_obj

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")
TRIANGLE_LIMIT = 4_000_000

# The areas of triangles with larger coordinates would overflow.
_FURTHEST = 1e30

Stamp = tuple[int, ...] | None


class ModelNode(NamedTuple):
    names: tuple[str, ...]  # Its own name comes first, and then those of the nodes that it hangs from.
    triangles: Floats


class ModelFile(NamedTuple):
    """A file's meshes in its own axes, with the transforms of their nodes applied."""

    nodes: list[ModelNode]

    def without(self, names: Collection[str]) -> Floats:
        unwanted = set(names)
        kept = [node.triangles for node in self.nodes if unwanted.isdisjoint(node.names)]
        return np.concatenate([np.empty((0, 3, 3)), *kept])

    def counts(self) -> dict[str, int]:
        """For each name, how many triangles would go if it were left out."""
        counts: Counter[str] = Counter()
        for node in self.nodes:
            counts.update(dict.fromkeys(reversed(node.names), len(node.triangles)))
        return counts


def files_of(file: str) -> list[Path]:
    """A model's own file, and the buffers beside it."""
    if is_on_another_computer(file):
        return []
    path = Path(file)
    return [path, *(_buffers(path, _stamp(path)) if path.suffix.lower() == ".gltf" else ())]


def stamp_of(file: str) -> Stamp:
    """This changes when any of a model's files does, and is None if one is missing."""
    stamps = [stamp for path in files_of(file) for stamp in _stamp(path) or (None,)]
    return None if not stamps or None in stamps else tuple(filter(None, stamps))


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=64)
def _buffers(path: Path, stamp: Stamp) -> list[Path]:
    try:
        return buffer_files(path)
    except InputError:
        return []


def read_model(path: Path) -> ModelFile:
    if is_on_another_computer(path.as_posix()):
        raise InputError("is on another computer; keep it beside the project")
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"a model must be one of {', '.join(MODEL_SUFFIXES)}")
    return _read(path.absolute(), stamp_of(str(path)))


@lru_cache(maxsize=4)
def _read(path: Path, stamp: Stamp) -> ModelFile:
    placed = _obj_parts(path) if path.suffix.lower() == ".obj" else read_gltf(path, TRIANGLE_LIMIT)
    nodes = [ModelNode(*one) for one in placed if len(one[1])]
    for node in nodes:
        if not (np.abs(node.triangles) < _FURTHEST).all():
            where = f" of {quoted(node.names[0])}" if node.names else ""
            raise InputError(f"a vertex{where} is not a finite number (NaN), or is past every limit")
    if not nodes:
        raise InputError("there are no triangles in this file")
    return ModelFile(nodes)


def _obj_parts(path: Path) -> list[tuple[tuple[str, ...], Floats]]:
    file = read_obj(path, TRIANGLE_LIMIT)
    check_limit(int((file.sizes - 2).sum()), TRIANGLE_LIMIT, "triangles")
    with np.errstate(all="ignore"):
        triangles, owners = file.triangles()
    part_of = np.empty(len(file.sizes), np.int64)
    for part, faces in enumerate(file.parts.values()):
        part_of[faces] = part
    ends = np.cumsum(np.bincount(part_of[owners], minlength=len(file.parts)))
    parts = np.split(triangles[np.argsort(part_of[owners], kind="stable")], ends[:-1])
    return [(names[::-1], part) for names, part in zip(file.parts, parts, strict=True)]
