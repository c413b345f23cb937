"""The marks of a level's jumps, drops, ladders and lifts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, lengths, rows
from ..level.level import OffMeshLink
from ..world.units import XY
from . import colours
from .camera import Camera
from .colours import Colour, faded
from .cut_marks import as_shown
from .cuts import Showing
from .label_placer import LabelPlacer
from .marks import SMALL, Dot, Mark, Patch, cross, line, shortened, text_width

if TYPE_CHECKING:
    from ..level.world import LevelWorld

_MOST_NAMED = 25


def link_marks(world: "LevelWorld", camera: Camera, placer: LabelPlacer, named: bool) -> Iterator[Mark]:
    if not (links := world.level.links):
        return
    ends = rows([(link.from_, link.to) for link in links], 3)
    joined = world.graph.walk_ends(rows(ends[:, : world.axes], world.axes)).places.reshape(-1, 2) >= 0
    pixels, showing = camera.to_pixels(ends), camera.showing(ends).reshape(-1, 2)
    near = np.flatnonzero((pixels.reshape(-1, 2, 2).max(axis=1) > -20).all(axis=1))
    near = near[(pixels.reshape(-1, 2, 2)[near].min(axis=1) < (camera.width + 20, camera.height + 20)).all(axis=1)]
    for index in near.tolist():
        link, both, (first, second) = links[index], pixels[2 * index : 2 * index + 2], showing[index]
        if (shown := first if first == second else Showing.SHOWN) == Showing.ABOVE:
            continue
        colour = colours.BAD if not joined[index].all() else colours.LINK if link.open else colours.DIM
        marks = list(_arrow(link, both, colour))
        for (x, y), is_joined, end in zip(both.tolist(), joined[index], showing[index], strict=True):
            marks += [Dot((x, y), 3.5, colour if end == Showing.SHOWN else colours.VOID, colour)] * bool(is_joined)
            marks += () if is_joined else cross((x, y), 5, colour, 2.5)
        state = "off the navgraph" if not joined[index].all() else "" if link.open else "shut"
        if shown == Showing.SHOWN and len(near) <= _MOST_NAMED and (named or state):
            rises = link.to[2] > link.from_[2] if link.one_way else Showing.ABOVE in (first, second)
            way = "" if first == second else " ↑" if rises else " ↓"
            words = shortened(link.id, 140, SMALL) + way + (f": {state}" if state else "")
            marks += placer.label(words, _beside(both, text_width(words) / 2 + 6, camera), colour, needed=bool(state))
        yield from as_shown(marks, shown)


def _beside(ends: Floats, half: float, camera: Camera) -> list[XY]:
    """Spots for a label that leave the link itself in sight."""
    x, y = ends.mean(axis=0).tolist()
    spots = [(x, ends[:, 1].min() - 20), (x, ends[:, 1].max() + 20), (ends[:, 0].max() + half + 8, y)]
    return [(min(max(u, half), camera.width - half), v) for u, v in [*spots, (ends[:, 0].min() - half - 8, y)]]


def _arrow(link: OffMeshLink, ends: Floats, colour: Colour) -> Iterator[Mark]:
    """A link that is shut is dashed. One that is seen end on is a ring."""
    if (span := float(lengths(ends[1] - ends[0]))) < 12:
        yield Dot(tuple(ends.mean(axis=0).tolist()), 9, faded(colours.VOID, 150), colour, 2)
        return
    ahead = (ends[1] - ends[0]) / span
    yield line(ends, faded(colours.VOID, 170), 4.5)
    dashes = np.linspace(ends[0], ends[1], 2 if link.open else 2 * min(int(span / 11) + 1, 12)).reshape(-1, 2, 2)
    yield from (line(dash, colour, 2) for dash in dashes)
    size = min(span / 3, 10)
    for tip, way in [(ends[1], ahead), (ends[0], -ahead)][: 1 if link.one_way else 2]:
        tip, side = tip - 4 * way, way[::-1] * (0.5, -0.5) * size
        yield Patch(np.array([tip, tip - size * way + side, tip - size * way - side]).tolist(), colour)
