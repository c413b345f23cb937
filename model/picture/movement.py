"""The marks of where living agents have been, and of one change of destination."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import lengths
from ..history.history import History
from ..runtime.movement import Move
from ..world.units import Position
from . import colours
from .camera import Camera
from .colours import Colour, faded
from .cut_marks import way_marks
from .label_placer import LabelPlacer
from .marks import Dot, Mark, cross, line, text_width

TRAIL_SECONDS, MOST_TRAILS = 30.0, 24
_STEP = 3.0  # A trail keeps about one corner in this many pixels.


def trail_marks(
    histories: Mapping[str, History], time: float, watched: str | None, colour_of: Mapping[str, Colour], camera: Camera
) -> Iterator[Mark]:
    """The ways that led here, with a dot wherever the watched agent changed its destination."""
    living = sorted((one for one in histories.values() if one.action_names), key=lambda one: one.agent != watched)
    for history in reversed(living[:MOST_TRAILS]):
        clock, colour = history.clock, colour_of.get(history.agent, colours.DIM)
        tick = min(clock.tick_at_or_before(time), history.length - 1)
        first = max(tick - clock.tick_at_or_before(TRAIL_SECONDS), 0)
        trail = history.trail[first : tick + 1]
        pixels = camera.to_pixels(trail := trail[np.isfinite(trail[:, 0])])
        walked = np.cumsum(lengths(np.diff(pixels, axis=0, prepend=pixels[:1])))
        corners = trail[np.unique(walked // _STEP, return_index=True)[1]]
        yield from way_marks(corners, camera, faded(colour, 220 if history.agent == watched else 150), 2.5, halo=130)
        if history.agent == watched:
            turns = [at for one in history.moves if first <= (at := clock.tick_at_or_before(one.time)) <= tick]
            spots = history.trail[turns][camera.keeps(history.trail[turns])]
            yield from (Dot((x, y), 4, colours.MOVE, colours.VOID) for x, y in camera.to_pixels(spots).tolist())


def move_marks(move: Move, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    return change_marks({"old spot": move.old, "new spot": move.new}, colours.MOVE, camera, placer)


def change_marks(
    ends: Mapping[str, Position | None], colour: Colour, camera: Camera, placer: LabelPlacer
) -> Iterator[Mark]:
    """Two places with their words, if they have any. The first is crossed out."""
    spots = {words: camera.to_pixels(spot).tolist() for words, spot in ends.items() if spot is not None}
    if len(spots) == 2:
        yield line(list(spots.values()), colours.VOID, 5)
        yield line(list(spots.values()), colour, 2)
    placer.keep_clear(spots.values(), 16)
    middle = np.mean(list(spots.values()) or [(0, 0)], axis=0)
    for words, (x, y) in spots.items():
        yield Dot((x, y), 15, colours.CLEAR, colours.VOID, 6)
        yield Dot((x, y), 15, colours.CLEAR, colour, 3)
        yield from cross((x, y), 10, colour, 3) if words == next(iter(ends)) else ()
        down, aside = 28 if y >= middle[1] else -28, text_width(words) / 2 + 22
        around = [(x, y + down), (x - aside, y), (x + aside, y), (x, y - down), (x, y + 2 * down), (x, y - 2 * down)]
        around += [(x + way * (aside + 30), y + down) for way in (-1, 1)]
        yield from placer.label(words, around, colour, needed=True) if words else ()
