"""The .mesh format of the any-angle path benchmarks: a header, then numbers with any spacing."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import shapely

from ...arrays import Floats, rows
from ...declare.errors import InputError, check_limit, quoted
from ...declare.files import read_text
from ...declare.words import counted
from ...level.level import Obstacle
from ...level.navgraphs import FACE_LIMIT
from ...project.editor_state import ImportChoices
from ..parsed_level import ParsedLevel
from ..tiles import merged, obstacles_of
from .assembly import level_from_mesh
from .polygons import Face, Mesh

N = TypeVar("N", int, float)

_FENCE_WIDTH = 0.01


class _Words:
    def __init__(self, text: str) -> None:
        self._text, self._found = text, re.finditer(r"//[^\n]*|([^\s\x1a]+)", text)
        self._at = 0

    def next(self) -> str:
        """The next word, or "" at the end."""
        for match in self._found:
            if match[1]:
                self._at = match.start()
                return match[1]
        return ""

    def number(self, kind: Callable[[str], N], what: str, least: float = -1e18, most: float = 1e18) -> N:
        if not (word := self.next()):
            raise InputError(f"the file ends where {what} should be; it may be cut off")
        try:
            if least <= (number := kind(word)) <= most:
                return number
        except ValueError:
            pass
        raise self.fault(f"{quoted(word)} cannot be {what}")

    def fault(self, words: str) -> InputError:
        line = self._text.count("\n", 0, self._at) + 1
        return InputError(f"line {line}: {words}")


def read_polyanya(path: Path, choices: ImportChoices) -> ParsedLevel:
    words = _Words(read_text(path))
    if words.next().lower() != "mesh":
        raise InputError('this is not a benchmark mesh: its first word is not "mesh"')
    version = words.number(int, "the version (2 or 3)", 2, 3)
    vertex_count, face_count = (words.number(int, f"the number of {what}", 0) for what in ("vertices", "faces"))
    check_limit(face_count, FACE_LIMIT, "faces")
    vertices = rows([_vertex(words, version) for _ in range(vertex_count)], 3)
    records = [_face(words, version, vertex_count, face_count) for _ in range(face_count)]
    if words.next():
        raise words.fault(f"there is more than the {counted(face_count, 'face')} that the header gives")
    faces = [face for is_open, face, _ in records if is_open]
    notes = [f"Left out {counted(face_count - len(faces), 'face')}: not traversable."] * (len(faces) < face_count)
    # In version 3 a negative neighbour cannot be entered by that edge, even if both faces can be walked on.
    fences = {
        (min(face[side - 1], face[side]), max(face[side - 1], face[side]))
        for is_open, face, neighbours in records
        for side, neighbour in enumerate(neighbours)
        if version == 3 and is_open and neighbour < 0 and records[-neighbour - 1][0]
    }
    notes += [f"Made thin walls of {counted(len(fences), 'edge')} that cannot be crossed."] * bool(fences)
    # The version 3 format has y up; version 2 meshes are made from grid maps, whose rows go down.
    parsed = level_from_mesh(Mesh(vertices, faces), choices, "up" if version == 3 else "down", notes)
    if not fences:
        return parsed
    return replace(parsed, level=parsed.level.changed(obstacles=_thin_walls(vertices[sorted(fences), :2])))


def _vertex(words: _Words, version: int) -> tuple[float, float, float]:
    x, y = words.number(float, "a vertex's x"), words.number(float, "a vertex's y")
    if version < 3:
        for _ in range(words.number(int, "a vertex's number of neighbours", 0)):
            words.number(int, "a vertex's neighbour")
    return x, y, 0.0


def _face(words: _Words, version: int, vertex_count: int, face_count: int) -> tuple[bool, Face, list[int]]:
    """Whether a face can be walked on, its corners from 0, and its neighbours as written."""
    first = 1 if version == 3 else 0
    is_open = version < 3 or words.number(int, "a face's traversable flag (0 or 1)", 0, 1) == 1
    size = words.number(int, "a face's number of corners", 3)
    face = tuple(words.number(int, "a face's vertex", first, vertex_count - 1 + first) - first for _ in range(size))
    return is_open, face, [words.number(int, "a face's neighbour", -face_count, face_count) for _ in range(size)]


def _thin_walls(segments: Floats) -> list[Obstacle]:
    lines = shapely.linestrings(segments)
    return obstacles_of(merged([np.asarray(shapely.buffer(lines, _FENCE_WIDTH / 2, cap_style="square"))]))
