"""The triangles of a glTF file, an OBJ file or a Godot scene, read again only when the file changes."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, quoted
from ..declare.files import is_on_another_computer
from .faces import TRIANGLE_LIMIT
from .gltf_files import buffer_files, read_gltf
from .godot.files import SCENE_SUFFIXES, files_drawn_on
from .godot.solids import scene_parts
from .obj_files import obj_parts
from .stamps import Stamp, stamp

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")

# The areas of triangles with larger coordinates would overflow.
_FURTHEST = 1e30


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
    """A model's own file, and those that it draws on."""
    if is_on_another_computer(file):
        return []
    if (path := Path(file)).suffix.lower() in SCENE_SUFFIXES:
        return files_drawn_on(path)
    return [path, *(_buffers(path, stamp(path)) if path.suffix.lower() == ".gltf" else ())]


def stamp_of(file: str) -> Stamp:
    """This changes when any of a model's files does, and is None if its own is missing."""
    stamps = list(map(stamp, files_of(file)))
    return tuple(number for one in stamps for number in one or (0, 0)) if stamps and stamps[0] else None


@lru_cache(maxsize=64)
def _buffers(path: Path, when: Stamp) -> list[Path]:
    try:
        return buffer_files(path)
    except InputError:
        return []


def read_model(path: Path, include: tuple[str, ...] = ()) -> ModelFile:
    if is_on_another_computer(path.as_posix()):
        raise InputError("is on another computer; keep it beside the project")
    if path.suffix.lower() not in (suffixes := MODEL_SUFFIXES + SCENE_SUFFIXES):
        raise InputError(f"a model must be one of {', '.join(suffixes)}")
    return _read(path.absolute(), stamp_of(str(path)), include)


@lru_cache(maxsize=4)
def _read(path: Path, when: Stamp, include: tuple[str, ...]) -> ModelFile:
    if (suffix := path.suffix.lower()) in SCENE_SUFFIXES:
        placed = scene_parts(path, set(include))
    else:
        placed = obj_parts(path) if suffix == ".obj" else read_gltf(path, TRIANGLE_LIMIT)
    nodes = [ModelNode(*one) for one in placed if len(one[1])]
    for node in nodes:
        if not (np.abs(node.triangles) < _FURTHEST).all():
            where = f" of {quoted(node.names[0])}" if node.names else ""
            raise InputError(f"a vertex{where} is not a finite number (NaN), or is past every limit")
    if not nodes:
        raise InputError("there are no triangles in this file")
    return ModelFile(nodes)
