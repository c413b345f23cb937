"""A picture's pixels, with the transparency that its file means."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..declare.errors import InputError, check_limit, located

if TYPE_CHECKING:
    from PIL import Image, ImageFile

PIXEL_LIMIT = 80_000_000
# Pillow hands some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "TGA")
# Pillow stretches grey of so few bits to 255, but not the colour key that goes with it.
_STRETCHED = {"L;2": 85, "L;4": 17}


def read_picture(path: Path) -> "Image.Image":
    from PIL import Image, ImageOps

    opened = partial(Image.open, path, formats=_FORMATS)
    with located(source=str(path)):
        try:
            with warnings.catch_warnings(action="ignore"), opened() as stored:
                check_limit(stored.width * stored.height, PIXEL_LIMIT, "pixels")
                return ImageOps.exif_transpose(rgba_of(stored, opened))
        except InputError:
            raise
        except FileNotFoundError:
            raise InputError("there is no such picture") from None
        except Image.DecompressionBombError:
            raise InputError(f"it is past the limit of {PIXEL_LIMIT:,} pixels") from None
        except (OSError, ValueError, SyntaxError):
            raise InputError("it cannot be read as a picture; it may be cut off") from None


def rgba_of(picture: "ImageFile.ImageFile", open_again: "Callable[[], ImageFile.ImageFile]") -> "Image.Image":
    """The picture must not be loaded yet. Converting it would clip 16-bit grey, and miss some of PNG's colour keys."""
    from PIL import Image

    key: Any = picture.info.get("transparency")
    stored = picture.tile[0].args if picture.format == "PNG" and picture.tile else None
    if picture.mode.startswith("I"):
        samples = np.asarray(picture)[..., None]
        colours = np.repeat(samples >> 8, 3, axis=2)
    elif key is not None and stored == "RGB;16B":
        # Pillow keeps only the high byte of each sample, so it is made to read the other one too.
        low = open_again()
        low.tile = [tile._replace(args="RGB;16L") for tile in low.tile]
        colours = np.asarray(picture)
        samples = colours.astype(np.uint16) << 8 | np.asarray(low)
    else:
        if key is not None and stored in _STRETCHED:
            picture.info["transparency"] = key * _STRETCHED[str(stored)]
        return picture.convert("RGBA")
    alpha = np.where((samples == (-1 if key is None else key)).all(axis=2), 0, 255)
    return Image.fromarray(np.dstack([colours, alpha]).astype(np.uint8))
