"""A map's own look: pieces of pictures, each at a spot in the level before that is scaled."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Floats, Ints
from ..declare.errors import InputError, check_limit
from ..declare.files import is_file, is_on_another_computer
from ..level.picture_files import PIXEL_LIMIT, read_picture

SPRITE_LIMIT = 4_000_000
PLAIN = (1.0, 1.0, 1.0, 1.0)


class Cutout(NamedTuple):
    picture: int  # This is its place among the collage's pictures.
    box: Sequence[float]  # These are its left, top, width and height in the picture.
    matrix: Floats  # Two rows of three take its pixels, from its top left, to the level, from its spot.
    tint: Sequence[float] = PLAIN


class Collage:
    """What is added later lies on top."""

    def __init__(self) -> None:
        self.pictures: list[Bytes] = []
        self.cutouts: list[Cutout] = []
        self.which: list[Ints] = []
        self.spots: list[Floats] = []
        self.files: list[Path] = []
        self.missing: dict[str, None] = {}
        self._sprites = self._pixels = 0
        self._places: dict[tuple[Path, str], int | None] = {}

    def picture(self, folder: Path, link: str, key: str = "") -> int | None:
        """The place of a picture, or None if it cannot be read. `key` is a colour in hexadecimal that is left out."""
        portable = link.replace("\\", "/")
        if not link or "\0" in link or is_on_another_computer(portable):
            return None
        if (path := folder / portable, key) not in self._places:
            self.files.append(path)
            self._places[path, key] = self._read(path, key)
        return self._places[path, key]

    def _read(self, path: Path, key: str) -> int | None:
        try:
            pixels = np.array(read_picture(path)) if is_file(path) else None
        except InputError:
            pixels = None
        if pixels is None:
            self.missing[path.name] = None
            return None
        if key:
            pixels[(pixels[..., :3] == np.round(np.multiply(colour_of(key)[:3], 255))).all(axis=2)] = 0
        self.pictures.append(pixels)
        self._pixels += pixels.size // 4
        check_limit(self._pixels, PIXEL_LIMIT, "pixels in all pictures")
        return len(self.pictures) - 1

    def size(self, picture: int) -> tuple[int, int]:
        height, width, _ = self.pictures[picture].shape
        return width, height

    def add(self, cutouts: Sequence[Cutout | None], which: Ints, spots: Floats) -> None:
        """`which` has the place of a cutout for each spot."""
        is_there = np.array([one is not None for one in cutouts], bool)
        kept = is_there[which]
        self.which.append((np.cumsum(is_there) - 1 + len(self.cutouts))[which[kept]])
        self.spots.append(spots[kept])
        self.cutouts += filter(None, cutouts)
        self._sprites += len(which)
        check_limit(self._sprites, SPRITE_LIMIT, "tiles to draw")

    def add_one(self, cutout: Cutout | None) -> None:
        self.add([cutout], np.zeros(1, np.int64), np.zeros((1, 2)))


def colour_of(text: str) -> Sequence[float]:
    """Red, green, blue and opacity as shares, from #RRGGBB or #AARRGGBB."""
    try:
        opacity, *colour = bytes.fromhex(text.lstrip("#").rjust(8, "f"))
    except ValueError:
        return PLAIN
    return [one / 255 for one in (*colour, opacity)] if len(colour) == 3 else PLAIN
