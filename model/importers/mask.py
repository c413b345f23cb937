"""A PNG picture as a mask of walls, one pixel to a unit."""

import struct
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np

from ..arrays import Bools, Bytes
from ..declare.errors import InputError, check_limit, unknown
from ..declare.files import read_bytes
from ..level.level import Level
from ..level.navgraphs import NODE_LIMIT
from ..project.editor_state import ImportChoices
from .parsed_level import Candidate, ParsedLevel, Question
from .tiles import walls_from_cells

MOST_COLOURS = 16
RUN_LIMIT = 100_000

# A shade on less of the opaque pixels than this is a smoothed edge or a stray mark.
_STRAY = 0.02


def read_mask(path: Path, choices: ImportChoices) -> ParsedLevel:
    masks = _masks(_pixels(read_bytes(path)))
    question = None
    if choices.walls is not None:
        taken = {_known(name, masks): "chosen as a wall" for name in choices.walls}
    elif not (taken := _detected(masks)):
        question = Question("walls", "the picture has no dark walls on a light ground, and no transparent ground")
    height, width = masks["opaque"].shape
    blocked = np.zeros((height, width), bool)
    for name in taken:
        blocked |= masks[name]
    runs = np.count_nonzero(np.diff(blocked, axis=1, prepend=False, append=False)) // 2
    check_limit(int(runs), RUN_LIMIT, "separate runs of wall pixels (is it a photograph, or dithered?)")
    level = {
        "bounds": [0, 0, width, height],
        "y_axis": "down",
        "navigation": {"type": "grid", "cell": 1},
        "obstacles": walls_from_cells(blocked),
    }
    candidates = [
        Candidate(name, count, "pixel", taken.get(name, ""))
        for name, mask in masks.items()
        if (count := int(mask.sum())) or name in taken
    ]
    notes = [f"The picture is {width} × {height} pixels, and each is one cell."]
    return ParsedLevel(Level.parse(level), candidates=candidates, notes=notes, question=question)


def _known(name: str, masks: dict[str, Bools]) -> str:
    """The mask that a name means. A shell takes # for a comment, so a colour may come without it."""
    for spelling in (name.lower(), f"#{name.lower()}"):
        if spelling in masks:
            return spelling
    raise InputError(unknown("kind of pixel", name, masks))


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
        if not picture.mode.startswith("I"):
            return np.asarray(picture.convert("RGBA"))
        # Converting 16-bit grey would clip it, not scale it.
        grey = np.asarray(picture)
        alpha = np.where(grey == picture.info.get("transparency", -1), 0, 255)
        return np.dstack([grey >> 8] * 3 + [alpha]).astype(np.uint8)
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, zlib.error) as error:
        raise InputError(f"the picture is damaged or cut off ({error})") from None
