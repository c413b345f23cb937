"""Wavefront OBJ: vertices, faces, and the objects and groups that they belong to."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...arrays import rows
from ...declare.errors import InputError, check_limit, quoted
from ...declare.files import WESTERN, read_text
from ...level.navgraphs import FACE_LIMIT
from ...project.editor_state import ImportChoices
from ..parsed_level import ParsedLevel
from .assembly import check_size, chosen_part, level_from_mesh
from .polygons import Face, Mesh


def read_obj(path: Path, choices: ImportChoices) -> ParsedLevel:
    mesh, parts = _parse(read_text(path, WESTERN))  # The format names no encoding.
    check_size(mesh)
    is_z_up = _is_z_up(mesh)
    if name := chosen_part(choices.level, list(parts), path.stem):
        mesh = Mesh(mesh.vertices, [mesh.faces[face] for face in parts[name]]).compact()
    if is_z_up:
        note = "Most of the surface faces along z, so z was taken as up."
        parsed = level_from_mesh(mesh, choices, "up", [note], stitch=True)
    else:
        parsed = level_from_mesh(mesh.from_y_up(), choices, "down", stitch=True)
    return replace(parsed, levels=list(parts), level_name=name) if _has_choice(parts) else parsed


def _has_choice(parts: dict[str, list[int]]) -> bool:
    """Whether there are different parts. An object and its only group are one part by two names."""
    return len(set(map(tuple, parts.values()))) > 1


def _is_z_up(mesh: Mesh) -> bool:
    """Whether most of the surface faces along z. The format does not say which way is up, and y is usual."""
    x, y, z = np.abs(mesh.normals()).sum(axis=0)
    return z > 2 * max(x, y)


def _parse(text: str) -> tuple[Mesh, dict[str, list[int]]]:
    """The mesh, and the faces of each object and group."""
    vertices: list[list[float]] = []
    faces: list[Face] = []
    parts: dict[str, list[int]] = defaultdict(list)
    names: dict[str, list[str]] = {"o": [], "g": []}
    furthest = (-1, 0)  # A face may come before its vertices.
    for line, keyword, words in _statements(text):
        if keyword == "v":
            vertices.append(_vertex(words, line))
        elif keyword in ("f", "fo"):
            check_limit(len(faces) + 1, FACE_LIMIT, "faces")
            for name in dict.fromkeys(names["o"] + names["g"]):
                parts[name].append(len(faces))
            faces.append(_face(words, len(vertices), line))
            furthest = max(furthest, (max(faces[-1]), line))
        elif keyword == "o":
            names = {"o": [" ".join(words)] if words else [], "g": []}
        elif keyword == "g":
            check_limit(len(words), 100, f"groups on line {line}")
            names["g"] = words
    if not faces:
        raise InputError("the file has no faces" + ("; it may be cut off" if vertices else ", or is not an OBJ mesh"))
    if furthest[0] >= len(vertices):
        raise InputError(f"line {furthest[1]}: there is no vertex {furthest[0] + 1}; the file has {len(vertices)}")
    return Mesh(rows(vertices, 3), faces), parts


def _statements(text: str) -> Iterator[tuple[int, str, list[str]]]:
    words: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].rstrip()
        words += line.removesuffix("\\").split()
        if words and not line.endswith("\\"):
            yield number, words[0], words[1:]
            words = []
    if words:
        raise InputError("the last line ends with a backslash; the file may be cut off")


def _vertex(words: list[str], line: int) -> list[float]:
    """A vertex's three coordinates. A weight or a colour may follow them."""
    try:
        xyz = [float(word) for word in words[:3]]
    except ValueError:
        xyz = []
    if len(xyz) < 3 or not all(map(math.isfinite, xyz)):
        raise InputError(f"line {line}: a vertex needs three numbers, not {quoted(' '.join(words))}")
    return xyz


def _face(words: list[str], vertex_count: int, line: int) -> Face:
    if len(words) < 3:
        raise InputError(f"line {line}: a face needs 3 or more corners; the file may be cut off")
    try:
        numbers = [int(word.partition("/")[0]) for word in words]
    except ValueError:
        raise InputError(f"line {line}: a face lists whole numbers, not {quoted(' '.join(words))}") from None
    if 0 in numbers or min(numbers) < -vertex_count:
        raise InputError(f"line {line}: there is no vertex {quoted(min(numbers))}; they count from 1, or back from -1")
    return tuple(number - 1 if number > 0 else vertex_count + number for number in numbers)
