"""The chosen cells, collision shapes and objects as polygons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...declare.errors import check_limit
from ...declare.words import counted, figure, first_few
from ...world.units import XY
from ..tiles import CORNER_LIMIT, PRECISION, Polygons, copied, merged, polygons_in
from .files import Tilesets
from .layers import Layers
from .offers import Source, cells_with
from .outlines import Repairer, cell_shapes
from .spaces import Space, applied
from .things import Thing

Blocked = defaultdict[XY, Bools]  # Layers with the same offset share a mask.


@dataclass(frozen=True)
class Walls:
    polygons: Polygons
    things: set[Thing]
    notes: list[str]  # These count the walls.
    mishaps: list[str]  # These say what was repaired or left out.


def walls_of(sources: Sequence[Source], layers: Layers, tilesets: Tilesets, space: Space) -> Walls:
    blocked: Blocked = defaultdict(lambda: np.zeros(layers.shape, bool))
    for layer in [layer for source in sources for layer in source.layers]:
        blocked[layer.offset] |= layer.filled
    gids = [gid for source in sources for gid in source.gids]
    for layer in layers.tiles:
        if (cells := cells_with(gids, layer)) is not None:
            blocked[layer.offset] |= cells

    repairer = Repairer()
    shaped = _Shaped([gid for source in sources for gid in source.shaped], tilesets, space, repairer)
    shapes = shaped.place(layers, blocked)
    things = list(dict.fromkeys(thing for source in sources for thing in source.things if thing.can_block))
    check_limit(sum(len(thing.stamp.shapes) for thing in things if thing.stamp), CORNER_LIMIT // 4, "collision shapes")
    objects = merged([repairer.solids(thing.as_wall(), thing.label) for thing in things])

    patches = [space.outlines(cells, layers.first, offset) for offset, cells in blocked.items()]
    is_exact = space.is_square and list(blocked) == [(0, 0)]
    whole = patches[0] if is_exact else merged(patches)
    polygons = merged([whole, *shapes, objects]) if shapes or len(objects) else whole

    def cells_in(polygons: Polygons) -> float:
        return float(shapely.area(polygons).sum()) / space.cell_area

    notes, mishaps = [], []
    if count := round(cells_in(whole)) - shaped.filled:
        notes.append(f"Walls fill {counted(count, 'distinct cell')}.")
    if shaped.count:
        notes.append(f"Collision shapes serve for {counted(shaped.count, 'other cell' if count else 'cell')}.")
    if len(objects):
        area = figure(cells_in(objects), 4)
        notes.append(f"Wall objects cover as much as {area} {'cell' if area == '1' else 'cells'}.")
    if repairer.repaired:
        mishaps.append(f"Repaired outlines that cross themselves: {first_few(repairer.repaired)}.")
    if repairer.skipped:
        mishaps.append(f"Left out shapes that have no area or are too tangled: {first_few(repairer.skipped)}.")
    return Walls(polygons, set(things), notes, mishaps)


class _Shaped:
    """The collision shapes of tiles, worked out once for each gid and then copied to its cells."""

    def __init__(self, gids: Sequence[int], tilesets: Tilesets, space: Space, repairer: Repairer) -> None:
        self.count = self.filled = 0  # These count the cells that have shapes, and those that a shape fills.
        self._space = space
        self._solids: dict[int, Polygons] = {}
        self._filling: list[int] = []
        corner = applied(space.to_level, space.image_corners(np.zeros((1, 2), np.int64)))
        cell = shapely.transform(space.outlines(np.ones((1, 1), bool), (0, 0))[0], lambda xy: xy - corner)
        for gid in gids:
            if stamp := tilesets.stamp(gid):
                outlines = [shape.through(space.to_level) for shape in cell_shapes(stamp, space)]
                solids = polygons_in(repairer.solids(outlines, f"tile {stamp.tile.id}"))
                if len(solids) == 1 and shapely.symmetric_difference(solids[0], cell).area < PRECISION:
                    self._filling.append(gid)
                elif len(solids):
                    self._solids[gid] = solids

    def place(self, layers: Layers, blocked: Blocked) -> list[Polygons]:
        """The shapes in the cells that are not blocked whole. Those that fill their cell join `blocked` instead."""
        marked = {offset: cells.copy() for offset, cells in blocked.items()}
        served: Blocked = defaultdict(lambda: np.zeros(layers.shape, bool))
        copies: list[tuple[Polygons, Floats]] = []
        for layer in layers.tiles:
            free = ~marked[layer.offset] if layer.offset in marked else True
            if (cells := cells_with(self._filling, layer)) is not None:
                self.filled += int((cells & ~blocked[layer.offset]).sum())
                blocked[layer.offset] |= cells
                served[layer.offset] |= cells & free
            if (cells := cells_with(list(self._solids), layer)) is not None:
                cells &= free
                served[layer.offset] |= cells
                corners = self._space.image_corners(np.argwhere(cells)[:, ::-1] + layers.first) + layer.offset
                corners, gids = applied(self._space.to_level, corners), layer.gids[cells]
                copies += [(self._solids[gid], corners[gids == gid]) for gid in np.unique(gids).tolist()]
        self.count = sum(int(cells.sum()) for cells in served.values())
        total = sum(int(shapely.get_num_coordinates(solids).sum()) * len(spots) for solids, spots in copies)
        check_limit(total, CORNER_LIMIT, "corners of collision shapes")
        return [copied(solids, spots) for solids, spots in copies]
