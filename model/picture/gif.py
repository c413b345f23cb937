"""Films as animated GIFs."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..arrays import Bytes
from ..declare.errors import check_limit
from . import colours

MOST_FRAMES, LAST_SECONDS = 240, 3.0
_SAMPLED_FRAMES, _HEAT_SHADES = 8, 48
_MOST_COLOURS = 255  # The last index stands for a pixel that has not changed.


class Film(NamedTuple):
    """Frames of one size, which are drawn when they are asked for, in any order."""

    length: int
    draw: Callable[[int], Image.Image]
    seconds: float  # Each frame but the last is shown for this long.


def gif_of(film: Film, report: Callable[[str], None] = lambda _: None) -> bytes:
    """A GIF that loops, with a pause on its last frame. `report` may raise an exception to cancel."""
    check_limit(film.length, MOST_FRAMES, "frames")
    drawn: dict[int, Bytes] = {}
    for index in np.unique(np.linspace(0, film.length - 1, _SAMPLED_FRAMES).round().astype(int)).tolist():
        report("Choosing the colours")
        drawn[index] = _pixels(film.draw(index))
    palette, frames = _Palette(list(drawn.values())), list[Image.Image]()
    for index in range(film.length):
        report(f"Frame {index + 1} of {film.length}")
        frames.append(palette.indexed(drawn.pop(index) if index in drawn else _pixels(film.draw(index))))
    times = [10 * round(100 * seconds) for seconds in [film.seconds] * (film.length - 1) + [LAST_SECONDS]]
    data = io.BytesIO()
    frames[0].save(
        data,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=times,
        loop=0,
        palette=palette.data,
        optimize=True,
    )
    return data.getvalue()


def _pixels(image: Image.Image) -> Bytes:
    return np.asarray(image.convert("RGB"))


def _codes(pixels: Bytes) -> np.ndarray:
    return (pixels[..., 0].astype(np.int32) << 16) | (pixels[..., 1].astype(np.int32) << 8) | pixels[..., 2]


def _channels(codes: np.ndarray) -> Bytes:
    return (codes[..., None] >> (16, 8, 0)).astype(np.uint8)


class _Palette:
    """One palette for the whole film, so that nothing flickers. It does not dither, so that text stays sharp."""

    def __init__(self, samples: Sequence[Bytes]) -> None:
        codes, counts = np.unique(np.concatenate([_codes(one).ravel() for one in samples]), return_counts=True)
        # Colours that mean something are kept even if no sample has them.
        meant = [colours.INK, colours.DIM, colours.GOOD, colours.WARNING, colours.BAD, *map(colours.distinct, range(8))]
        heat = colours.ramp(colours.HEAT, np.linspace(0, 1, _HEAT_SHADES))
        chosen = [*np.array(meant)[:, :3], *heat[:, :3].round()]
        # Then the worst served colour joins, again and again. Its area counts by its root, or small marks would lose.
        found, weights = _channels(codes).T.astype(np.float32), np.sqrt(counts, dtype=np.float32)
        errors = np.full(len(codes), np.inf, np.float32)
        for place in range(_MOST_COLOURS):
            if place == len(chosen):
                chosen.append(found[:, np.argmax(errors * weights)])
            errors = np.minimum(errors, np.square(found - chosen[place].astype(np.float32)[:, None]).sum(axis=0))
        self._colours = np.unique(np.array(chosen, np.uint8), axis=0)
        self._places = np.zeros(1 << 24, np.uint8)  # A colour that was met has its nearest's index plus one.
        self.data = self._colours.tobytes()

    def indexed(self, pixels: Bytes) -> Image.Image:
        """The pixels in this palette. Pillow's own matching drops two bits a channel, which shows in dark greys."""
        from scipy.spatial import KDTree  # SciPy is slow to import.

        codes = _codes(pixels)
        new = np.unique(codes[self._places[codes] == 0])
        self._places[new] = KDTree(self._colours).query(_channels(new))[1] + 1
        image = Image.fromarray(self._places[codes] - 1)
        image.putpalette(self.data)
        return image
