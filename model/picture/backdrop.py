"""The pictures that lie under a level: its map's own art, and a backdrop to trace."""

import functools
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from PIL import Image

from ..arrays import Bytes
from ..declare.errors import InputError
from ..declare.files import is_on_another_computer
from ..level.picture_files import read_picture
from ..level.stamps import Stamp, stamp
from ..project.editor_state import ImportChoices
from ..project.project import Project
from ..world.units import Box
from .art import Art, art_of
from .camera import Camera

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tga", ".tif", ".tiff")
KEPT_SIDE = 4096


class Underlay(NamedTuple):
    picture: Image.Image  # Its colours are multiplied by their opacity.
    box: Box
    opacity: float
    is_art: bool = False  # Art has its top at the lowest y. A backdrop is upright whichever way y runs.


def picture_in(path: Path) -> Image.Image:
    """The picture in a file. It is cached until the file changes."""
    return _read(path, stamp(path))


@functools.lru_cache(2)
def _read(path: Path, when: Stamp) -> Image.Image:
    picture = read_picture(path)
    picture.thumbnail((KEPT_SIDE, KEPT_SIDE))
    return picture.convert("RGBa")


def underlays_of(project: Project) -> Iterator[Underlay]:
    editor = project.editor
    if editor.source and editor.art_opacity and not project.level.models:
        art = art_for(editor.source.file, editor.source.choices, project.level.bounds)
        yield from art_underlays(art, editor.source.choices, editor.art_opacity)
    if (backdrop := editor.backdrop) and not is_on_another_computer(backdrop.file):
        with suppress(InputError):  # A missing backdrop is listed among the problems.
            picture, (x, y) = picture_in(Path(backdrop.file)), backdrop.corner
            box = x, y, x + backdrop.width, y + backdrop.width * picture.height / picture.width
            yield Underlay(picture, box, backdrop.opacity)


def art_for(file: str, choices: ImportChoices, bounds: Box) -> Art:
    """Art that is far from the level is left out. Its edge moves in steps, so that dragged bounds seldom redraw it."""
    box = np.divide(bounds, choices.scale or 1)
    step = 2 ** np.ceil(np.log2((box[2:] - box[:2]).max()))
    left, top, right, bottom = (
        np.append(np.floor(box[:2] / step - 0.25), np.ceil(box[2:] / step + 0.25)) * step
    ).tolist()
    return art_of(file, choices.level, (left, top, right, bottom))


def art_underlays(art: Art, choices: ImportChoices, opacity: float) -> list[Underlay]:
    left, top, right, bottom = (one * (choices.scale or 1) for one in art.box)
    return [Underlay(art.picture, (left, top, right, bottom), opacity, is_art=True)] if art.picture else []


def paint_underlay(image: Bytes, camera: Camera, underlay: Underlay) -> None:
    corners = np.sort(camera.to_pixels(np.reshape(underlay.box, (2, 2))), axis=0)
    low = np.ceil(corners[0]).clip(0, (camera.width, camera.height)).astype(int)
    high = np.floor(corners[1]).clip(0, (camera.width, camera.height)).astype(int)
    if (high <= low).any():
        return
    shares, is_flipped = (
        (np.array([low, high]) - corners[0]) / (corners[1] - corners[0]),
        underlay.is_art and camera.y_up,
    )
    shares[:, 1] = 1 - shares[::-1, 1] if is_flipped else shares[:, 1]
    part = tuple((shares.clip(0, 1) * underlay.picture.size).ravel().tolist())
    _, colours, rest = _fitted(underlay.picture, part, tuple((high - low).tolist()), underlay.opacity)
    under = image[low[1] : high[1], low[0] : high[0]][:: -1 if is_flipped else 1]
    under[:] = np.minimum((under * rest >> 8) + colours, 255)


@cached(LRUCache(4), key=lambda picture, *rest: (id(picture), *rest), lock=threading.Lock())
def _fitted(
    picture: Image.Image, part: tuple, size: tuple, opacity: float
) -> tuple[Image.Image, np.ndarray, np.ndarray]:
    """A part of the picture at its size on screen, and in 256ths how much shows through it.

    The picture comes with them, so that no other can take its id.
    """
    how = Image.Resampling.NEAREST if size[0] > 2 * (part[2] - part[0]) else Image.Resampling.BILINEAR
    colours = np.asarray(picture.resize(size, how, part, reducing_gap=2)) * np.uint16(round(256 * opacity)) >> 8
    return picture, colours, np.repeat(256 - colours[..., 3:], 4, axis=2)
