"""The picture that lies under a level."""

import functools
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..arrays import Bytes
from ..declare.errors import InputError, check_limit, located
from ..project.editor_state import Backdrop
from .camera import Camera

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tga", ".tif", ".tiff")
PIXEL_LIMIT, KEPT_SIDE = 80_000_000, 4096
# Pillow hands some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "TGA")


def picture_in(path: Path) -> Image.Image:
    """The picture in a file. It is cached until the file changes."""
    with located(source=str(path)):
        try:
            return _read(path, path.stat().st_mtime_ns)
        except InputError:
            raise
        except FileNotFoundError:
            raise InputError("there is no such picture") from None
        except Image.DecompressionBombError:
            raise InputError(f"it is past the limit of {PIXEL_LIMIT:,} pixels") from None
        except (OSError, ValueError, SyntaxError):
            raise InputError("it cannot be read as a picture; it may be cut off") from None


@functools.lru_cache(2)
def _read(path: Path, modified: int) -> Image.Image:
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
        check_limit(stored.width * stored.height, PIXEL_LIMIT, "pixels")
        picture = ImageOps.exif_transpose(stored).convert("RGBA")
    picture.thumbnail((KEPT_SIDE, KEPT_SIDE))
    return picture


def paint_backdrop(image: Bytes, camera: Camera, backdrop: Backdrop) -> None:
    """Blend the backdrop into the image, upright on screen whichever way y runs."""
    picture = picture_in(Path(backdrop.file))
    size = np.multiply(picture.size, backdrop.width / picture.width)
    corner = camera.to_pixels(np.array([backdrop.corner, backdrop.corner + size])).min(axis=0)
    low = np.ceil(corner).clip(0, (camera.width, camera.height)).astype(int)
    high = np.floor(corner + size * camera.scale).clip(0, (camera.width, camera.height)).astype(int)
    if (high <= low).any():
        return
    zoom = backdrop.width * camera.scale / picture.width
    part = ((np.array([low, high]) - corner) / zoom).clip(0, picture.size).ravel().tolist()
    how = Image.Resampling.NEAREST if zoom > 3 else Image.Resampling.BILINEAR
    pixels = np.asarray(picture.resize(tuple((high - low).tolist()), how, tuple(part), reducing_gap=2))
    under = image[low[1] : high[1], low[0] : high[0], :3]
    under[:] = under + (pixels[..., :3].astype(np.float32) - under) * (
        pixels[..., 3:] * np.float32(backdrop.opacity / 255)
    )
