"""Wavefront OBJ: vertices, polygons, and the objects and groups that they belong to.

trimesh is not used here, as it counts negative indices from the file's end and fills concave polygons wrongly.
"""

import io
import math
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Ints, places_in_runs
from ..declare.errors import InputError, check_limit, quoted
from ..declare.files import WESTERN, read_text
from .faces import TRIANGLE_LIMIT, triangles_of


class ObjFile(NamedTuple):
    vertices: Floats
    corners: Ints  # The faces' places among the vertices follow one another.
    sizes: Ints
    parts: dict[tuple[str, ...], Ints]  # The faces are sorted by the names of their object and groups.

    def triangles(self) -> tuple[Floats, Ints]:
        """Triangles that fill the faces and turn as those do, and the face of each."""
        starts = np.cumsum(self.sizes) - self.sizes
        owners = np.repeat(np.arange(len(starts)), self.sizes - 2)
        seconds = starts[owners] + places_in_runs(self.sizes - 2) + 1
        fans = self.vertices[self.corners[np.column_stack([starts[owners], seconds, seconds + 1])]]
        turns = np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0])
        normals = np.add.reduceat(turns, starts - 2 * np.arange(len(starts)))
        concave = np.unique(owners[(turns * normals[owners]).sum(axis=1) < 0])
        if not len(concave):
            return fans, owners
        outlines = self._outlines(starts[concave], self.sizes[concave], normals[concave])
        is_simple = shapely.is_valid(outlines)
        filled, sources = triangles_of(outlines[is_simple])
        kept = ~np.isin(owners, concave[is_simple])
        triangles = np.concatenate([fans[kept], self.vertices[filled[..., 2].astype(np.int64)]])
        return triangles, np.concatenate([owners[kept], concave[is_simple][sources]])

    def _outlines(self, starts: Ints, sizes: Ints, normals: Floats) -> np.ndarray:
        """Faces as seen from their fronts. Each corner has its vertex's number in place of a height."""
        faces = np.repeat(np.arange(len(starts)), sizes)
        corners = self.corners[starts[faces] + places_in_runs(sizes)]
        axes = np.abs(normals).argmax(axis=1)[faces]
        across, up = (self.vertices[corners, (axes + step) % 3] for step in (1, 2))
        seen = np.column_stack([across * np.sign(normals[faces, axes]), up, corners])
        return np.asarray(shapely.polygons(shapely.linearrings(seen, indices=faces)))


def read_obj(path: Path, limit: int) -> ObjFile:
    """`limit` is the most faces that it may have."""
    coordinates, corners, sizes = array("d"), array("q"), array("q")
    parts: dict[tuple[str, ...], array[int]] = {}
    names: tuple[str, ...] = ()
    in_object: tuple[str, ...] = ()
    furthest = (0, 0)  # A face may come before its vertices.
    for line, keyword, words in _statements(read_text(path, WESTERN)):  # The format names no encoding.
        if keyword == "v":
            coordinates.extend(_vertex(words, line))
        elif keyword in ("f", "fo"):
            check_limit(len(sizes) + 1, limit, "faces")
            face = _face(words, len(coordinates) // 3, line)
            furthest = max(furthest, (max(face), line))
            if furthest[0] >= 2**62:
                break
            parts.setdefault(names, array("q")).append(len(sizes))
            corners.extend(face)
            sizes.append(len(face))
        elif keyword == "o":
            names = in_object = (" ".join(words),) if words else ()
        elif keyword == "g":
            check_limit(len(words), 100, f"groups on line {line}")
            names = tuple(dict.fromkeys([*in_object, *words]))
    count = len(coordinates) // 3
    if furthest[1] and furthest[0] > count:
        raise InputError(f"line {furthest[1]}: there is no vertex {furthest[0]}; the file has {count}")
    if not sizes:
        raise InputError("the file has no faces" + ("; it may be cut off" if count else ", or is not an OBJ mesh"))
    by_names = {names: np.array(faces) for names, faces in parts.items()}
    return ObjFile(np.array(coordinates).reshape(-1, 3), np.array(corners) - 1, np.array(sizes), by_names)


def _statements(text: str) -> Iterator[tuple[int, str, list[str]]]:
    words: list[str] = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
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
        xyz = list(map(float, words[:3]))
    except ValueError:
        xyz = []
    if len(xyz) < 3 or not all(map(math.isfinite, xyz)):
        raise InputError(f"line {line}: a vertex needs three numbers, not {quoted(' '.join(words))}")
    return xyz


def _face(words: list[str], vertex_count: int, line: int) -> list[int]:
    """A face's vertices, counted from 1."""
    if len(words) < 3:
        raise InputError(f"line {line}: a face needs 3 or more corners; the file may be cut off")
    try:
        numbers = [int(word.partition("/")[0]) for word in words]
    except ValueError:
        raise InputError(f"line {line}: a face lists whole numbers, not {quoted(' '.join(words))}") from None
    if (lowest := min(numbers)) > 0:
        return numbers
    if 0 in numbers or lowest < -vertex_count:
        raise InputError(f"line {line}: there is no vertex {quoted(lowest)}; they count from 1, or back from -1")
    return [number if number > 0 else vertex_count + number + 1 for number in numbers]


def obj_parts(path: Path) -> list[tuple[tuple[str, ...], Floats]]:
    """The triangles of each group, with its name and its object's."""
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
