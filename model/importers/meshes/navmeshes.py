"""A glTF or OBJ file as a game's navmesh."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...declare.errors import check_limit
from ...level.model_files import read_model
from ...level.navgraphs import FACE_LIMIT
from ...level.obj_files import read_obj
from ...project.editor_state import ImportChoices
from ..parsed_level import ParsedLevel
from .assembly import check_size, chosen_part, level_from_mesh
from .polygons import Mesh

Parts = dict[tuple[str, ...], np.ndarray]


def read_navmesh(path: Path, choices: ImportChoices, up: str) -> ParsedLevel:
    mesh, parts = _polygons(path) if path.suffix.lower() == ".obj" else _triangles(path)
    check_size(mesh)
    named: dict[str, list[int]] = defaultdict(list)
    for names, faces in parts.items():
        for name in dict.fromkeys(names):
            named[name] += faces.tolist()
    if name := chosen_part(choices.level, list(named), path.stem):
        mesh = Mesh(mesh.vertices, [mesh.faces[face] for face in sorted(named[name])]).compact()
    parsed = level_from_mesh(*((mesh, choices, "up") if up == "z" else (mesh.from_y_up(), choices, "down")), mend=True)
    # An object and its only group are one part by two names.
    has_choice = len(set(map(tuple, named.values()))) > 1
    return replace(parsed, levels=list(named), level_name=name) if has_choice else parsed


def _polygons(path: Path) -> tuple[Mesh, Parts]:
    file = read_obj(path, FACE_LIMIT)
    corners, ends = file.corners.tolist(), np.cumsum(file.sizes).tolist()
    faces = [tuple(corners[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
    return Mesh(file.vertices, faces), file.parts


def _triangles(path: Path) -> tuple[Mesh, Parts]:
    file, start = read_model(path), 0
    check_limit(sum(len(node.triangles) for node in file.nodes), FACE_LIMIT, "faces")
    runs = defaultdict(list)
    for node in file.nodes:
        runs[node.names[::-1]].append(np.arange(start, start := start + len(node.triangles)))
    mesh = Mesh(file.without(()).reshape(-1, 3), [(at, at + 1, at + 2) for at in range(0, 3 * start, 3)])
    return mesh, {names: np.concatenate(faces) for names, faces in runs.items()}
