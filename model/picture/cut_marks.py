"""Marks that follow the floor cut."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Floats
from .camera import Camera
from .colours import VOID, Colour, faded
from .cuts import Showing, storeys_of
from .marks import Dot, Mark, line

# A mark on a lower storey keeps this share of its opacity, so that its words can still be read.
_DIMMED = 0.6


def as_shown(marks: Iterable[Mark], showing: int) -> Iterable[Mark]:
    """The marks as they are, dimmed, or not at all."""
    return marks if showing == Showing.SHOWN else map(_dimmed, marks) if showing == Showing.BELOW else ()


def _dimmed(mark: Mark) -> Mark:
    def dim(colour: Colour) -> Colour:
        return faded(colour, round(colour[3] * _DIMMED))

    if isinstance(mark, Dot):
        return mark._replace(fill=dim(mark.fill), rim=dim(mark.rim))
    return mark._replace(colour=dim(mark.colour))


def way_marks(way: Floats, camera: Camera, colour: Colour, width: float = 1.5, halo: int = 0) -> Iterator[Mark]:
    """A line through positions. A leg is on show on every storey that it reaches. `halo` is its backing's opacity."""
    if len(way) < 2:
        return
    pixels, ends = camera.to_pixels(way), camera.showing(way)
    legs = np.where(ends[:-1] == ends[1:], ends[1:], Showing.SHOWN)
    firsts = np.flatnonzero(np.diff(legs, prepend=-1)).tolist()
    for first, last in zip(firsts, [*firsts[1:], len(legs)], strict=True):
        run = pixels[first : last + 1]
        backing = [line(run, faded(VOID, halo), width + 2.5)] if halo else []
        yield from as_shown([*backing, line(run, colour, width)], legs[first])


def whereabouts(position: Floats, camera: Camera) -> str:
    """Words to put after a name, such as " ↑ 2 floors up", if the position is on another storey."""
    if camera.cut is None or (showing := camera.showing(position)) == Showing.SHOWN:
        return ""
    own = sum(one.top < float(position[2]) for one in storeys_of(camera.cut.world)[:-1])
    count, (arrow, way) = abs(own - camera.cut.storey), ("↑", "up") if showing == Showing.ABOVE else ("↓", "down")
    return f" {arrow} {count} floor{'s' * (count > 1)} {way}" if count else f" {arrow} above the cut"
