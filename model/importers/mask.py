"""A PNG picture as a mask of walls, one pixel to a unit."""

import struct
import zlib
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np

from ..arrays import Bools, Bytes
from ..declare.errors import InputError, check_limit
from ..declare.files import read_bytes
from ..level.navgraphs import NODE_LIMIT
from ..level.picture_files import rgba_of
from ..project.editor_state import ImportChoices
from .markers import Evidence, Offer
from .parsed_level import ParsedLevel, Question
from .roles import cast
from .tile_levels import masked_level

MOST_COLOURS = 16

# A shade on less of the opaque pixels than this is a smoothed edge or a stray mark.
_STRAY = 0.02


def read_mask(path: Path, choices: ImportChoices) -> ParsedLevel:
    masks = _masks(_pixels(read_bytes(path)))
    detected = _detected(masks)
    # A shell takes # for a comment, so a colour may come without it.
    offers = [
        Offer(name, name.lstrip("#"), int(mask.sum()), "pixel", mask, evidence, detected.get(name, ""))
        for name, mask in masks.items()
        for evidence in [Evidence.ASSUMED if name in detected else Evidence.NONE]
    ]
    casting = cast(offers, choices, "kind of pixel")
    parsed = masked_level(casting, {"type": "grid", "cell": 1}, check_runs=True)
    question = Question("walls", "the picture has no dark walls on a light ground, and no transparent ground")
    height, width = masks["opaque"].shape
    notes = [f"The picture is {width} × {height} pixels, and each is one cell.", *parsed.notes]
    return replace(parsed, notes=notes, question=question if casting.is_unaided and not detected else None)


def _detected(masks: dict[str, Bools]) -> dict[str, str]:
    dark, light = masks["dark"].sum(), masks["light"].sum()
    is_one_shade = min(dark, light) < _STRAY * (dark + light)
    if is_one_shade and masks["transparent"].mean() > _STRAY:
        return {"opaque": "they are drawn on a transparent ground"}
    return {"dark": "dark on light is the usual way to draw walls"} if dark and light else {}


def _masks(rgba: Bytes) -> dict[str, Bools]:
    opaque = rgba[..., 3] >= 128
    red, green, blue = np.moveaxis(rgba[..., :3], -1, 0).astype(np.int32)
    dark = 299 * red + 587 * green + 114 * blue < 128_000
    masks = {"dark": opaque & dark, "light": opaque & ~dark, "opaque": opaque, "transparent": ~opaque}
    codes = np.where(opaque, red << 16 | green << 8 | blue, -1)
    colours, counts = np.unique(codes[opaque], return_counts=True)
    if len(colours) <= MOST_COLOURS:
        masks |= {f"#{colour:06x}": codes == colour for colour in colours[np.argsort(-counts, stable=True)]}
    return masks


def _pixels(data: bytes) -> Bytes:
    from PIL.PngImagePlugin import PngImageFile

    if not data.startswith(b"\x89PNG"):
        raise InputError("this is not a PNG picture" if data else "the file is empty")
    try:
        picture = PngImageFile(BytesIO(data))  # This reads only the header, so the size is checked first.
        check_limit(picture.width * picture.height, NODE_LIMIT, "pixels")
        return np.asarray(rgba_of(picture, lambda: PngImageFile(BytesIO(data))))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, zlib.error) as error:
        raise InputError(f"the picture is damaged or cut off ({error})") from None
