"""An imported map's own art as one picture. It is drawn from the map's file, and again when that changes."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..arrays import Floats
from ..declare.errors import InputError
from ..declare.files import is_on_another_computer
from ..declare.words import first_few
from ..importers.art import Collage
from ..importers.levels import add_art
from ..level.stamps import FromFiles
from ..world.units import Box

LONGEST_SIDE, _MOST_DRAWN = 4096, 150_000_000


class Art(NamedTuple):
    picture: Image.Image | None = None  # Its colours are multiplied by their opacity.
    box: Box = (0, 0, 0, 0)  # It covers this part of the level, before that is scaled.
    trouble: str = ""  # This sentence says what could not be drawn.


def art_of(file: str, level: str | None, within: Box) -> Art:
    """The art of one of a file's levels, no further out than a box."""
    return Art() if is_on_another_computer(file) else _kept(Path(file), level, within)


def _made(path: Path, level: str | None, within: Box) -> tuple[Art, list[Path]]:
    collage = Collage()
    try:
        add_art(path, level, collage)
    except InputError as error:
        return Art(trouble=f"The tile art cannot be drawn: {error.message}."), [path, *collage.files]
    missing = f"Some pictures are missing or cannot be read: {first_few(collage.missing)}." * bool(collage.missing)
    with np.errstate(all="ignore"):
        return _drawn(collage, within)._replace(trouble=missing), [path, *collage.files]


_kept = FromFiles(_made, 2)


def _drawn(collage: Collage, within: Box) -> Art:
    if not collage.cutouts:
        return Art()
    pictures, boxes, matrices, tints = (np.array(column) for column in zip(*collage.cutouts, strict=True))
    sizes = np.array([collage.size(one) for one in range(len(collage.pictures))])
    # A cutout ends where its picture does.
    starts = np.nan_to_num(boxes[:, :2]).clip(0, sizes[pictures]).astype(np.int64)
    extents = np.nan_to_num(boxes[:, 2:]).clip(0, sizes[pictures] - starts).astype(np.int64)
    corners = matrices[:, None, :, 2] + (extents[:, None] * [(0, 0), (1, 0), (0, 1), (1, 1)]) @ matrices[..., :2].mT
    reaches, grains = np.hstack([corners.min(axis=1), corners.max(axis=1)]), np.abs(np.linalg.det(matrices[..., :2]))
    is_drawn = (grains > 1e-18) & (np.abs(reaches) < 1e9).all(axis=1) & extents.all(axis=1)

    which, spots = np.concatenate(collage.which), np.concatenate(collage.spots)
    covered = (reaches[which] + np.tile(spots, 2)).reshape(-1, 2, 2).clip(within[:2], within[2:])
    areas = np.diff(covered, axis=1).prod(axis=2).ravel()
    if not (kept := is_drawn[which] & (areas > 0)).any():
        return Art()
    which, low, high = which[kept], covered[kept, 0].min(axis=0), covered[kept, 1].max(axis=0)
    finest = 1 / math.sqrt(np.median(grains[which]))
    zoom = min(finest, LONGEST_SIDE / (high - low).max(), math.sqrt(_MOST_DRAWN / areas[kept].sum()))
    width, height = np.ceil((high - low) * zoom - 1e-6).clip(1).astype(int).tolist()

    from ..kernels.sprites import draw_sprites  # numba takes a while to import.

    image, texels = (
        np.zeros((height, width, 4), np.uint8),
        np.concatenate([one.reshape(-1, 4) for one in collage.pictures]),
    )
    firsts, strides = (np.cumsum(sizes.prod(axis=1)) - sizes.prod(axis=1))[pictures], sizes[pictures, 0]
    parts = np.column_stack([firsts + starts[:, 1] * strides + starts[:, 0], strides, extents])
    inverses = _inverses(np.where(is_drawn[:, None, None], matrices * zoom, np.eye(2, 3)))
    tints = np.nan_to_num(tints.astype(float)).clip(0, 1)
    draw_sprites(image, texels, parts, inverses, reaches * zoom, tints, which, (spots[kept] - low) * zoom)
    left, top, right, bottom = *low.tolist(), *(low + np.divide((width, height), zoom)).tolist()
    return Art(Image.frombytes("RGBa", (width, height), image.tobytes()), (left, top, right, bottom))


def _inverses(matrices: Floats) -> Floats:
    back = np.linalg.inv(matrices[..., :2])
    return np.concatenate([back, -back @ matrices[..., 2:]], axis=2)
