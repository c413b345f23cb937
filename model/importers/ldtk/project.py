"""An LDtk project's world, or one of its levels, as a level. A unit is the project's default grid size."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely

from ...arrays import Bools
from ...declare.errors import quoted
from ...declare.words import counted
from ...project.editor_state import ImportChoices
from ..entities import Placed, entities_of
from ..markers import NOTHING_MARKED, Offer
from ..parsed_level import ParsedLevel, Question
from ..roles import RoleShapes, cast, is_shape
from ..tile_levels import cell_entities, tile_level
from ..tiles import Polygons, leaves_room, merged, patches
from .contents import LayerCells, Thing, WallSource, offers_of, read_contents
from .worlds import open_source, overlap


def read_ldtk(path: Path, choices: ImportChoices) -> ParsedLevel:
    source = open_source(path)
    name, unit = source.chosen(choices.level), source.project.unit
    rooms = source.rooms(name)
    cell_layers, things = read_contents(source, rooms)
    casting = cast(offers_of(source.project.defs.layers, cell_layers, things), choices)

    stock, shapes, placed = _Stock(cell_layers, things, unit), RoleShapes(), []
    for offer, role in casting.chosen.items():
        if is_shape(role):
            shapes.add(offer.short, role, stock.take_shapes([offer.content])[0])
        else:
            placed += stock.take_entities(offer, role.becomes == "entities")
    walls, count = stock.take_shapes([offer.content for offer in casting.walls])
    walls, grid, taken = shapes.with_walls(walls), stock.finest or unit, casting.walls
    placed += [thing.placed for thing in stock.things]
    ground = shapely.MultiPolygon(list(merged([[shapely.box(*np.divide(room.box, unit)) for room in rooms]])))
    outside = merged([[shapely.difference(shapely.box(*ground.bounds), ground)]])
    level, grid_notes = tile_level(ground.bounds, walls, shapes, outside, min(grid, unit) / unit)

    question = None
    if not (choices.level or source.opened) and len(source.worlds) > 1:
        question = Question("level", f"it has {len(source.worlds)} worlds, or depths of a world that overlap")
    elif casting.is_unaided and not taken:
        question = NOTHING_MARKED
    elif casting.is_unaided and not leaves_room(ground, walls, (grid / unit) ** 2):
        names = ", ".join(quoted(offer.name) for offer in taken)
        question = Question("walls", f"what is marked as walls ({names}) leaves nothing to walk on")

    notes = [f"Walls fill {counted(count, 'distinct cell')}."] if taken else []
    if len(rooms) > 1:
        between = "; the space between them cannot be walked" if len(outside) else ""
        notes.append(f"Its {len(rooms)} levels were read as one{between}.")
    if overlap(rooms):
        notes.append("Some levels overlap, so their walls are mixed; choose one level to keep them apart.")
    return ParsedLevel(
        level,
        entities_of(placed),
        casting.candidates(),
        levels=source.names if len(source.levels) > 1 else (),
        level_name=name,
        notes=notes + grid_notes + casting.notes,
        question=question,
        keys=[one.key for one in placed],
        unmatched=casting.unmatched,
        linked=source.files(rooms),
    )


class _Stock:
    """The cells and entities that no role has claimed yet."""

    def __init__(self, cell_layers: Sequence[LayerCells], things: Sequence[Thing], unit: int) -> None:
        self._layers, self.things, self._unit = cell_layers, dict.fromkeys(things), unit
        self.finest = 0  # Of the grids that shapes were taken from, the finest has cells of so many pixels.

    def _take_cells(self, picks: Sequence[WallSource]) -> Iterator[tuple[LayerCells, Bools]]:
        for part in self._layers:
            if picked := [pick.value for pick in picks if pick.layer == part.layer.identifier]:
                mask = part.cells > 0 if 0 in picked else np.isin(part.cells, picked)
                part.cells[mask] = 0
                yield part, mask

    def _take_things(self, things: Iterable[Thing]) -> list[Thing]:
        return [thing for thing in things if self.things.pop(thing, False) is None]

    def take_entities(self, offer: Offer[WallSource], are_wanted: bool) -> list[Placed]:
        placed = [thing.placed for thing in self._take_things(offer.content.things)]
        for (room, layer, _), mask in self._take_cells([offer.content]):
            corner = np.add(room.box[:2], (layer.offset_x, layer.offset_y))
            middles = (np.argwhere(mask & are_wanted)[:, ::-1] + 0.5) * layer.grid + corner
            placed += cell_entities(offer.short, (middles // layer.grid).astype(int), middles / self._unit)
        return placed * are_wanted

    def take_shapes(self, picks: Sequence[WallSource]) -> tuple[Polygons, int]:
        """The picked cells and entities as polygons, and how many distinct cells they are."""
        masks, groups = {}, []
        for (room, layer, _), mask in self._take_cells(picks):
            key = room.box, (layer.offset_x, layer.offset_y), layer.grid, mask.shape
            masks[key] = masks.get(key, False) | mask
        for (box, offset, grid, _), mask in masks.items():
            # The last cells overhang a level whose size is not a whole number of them.
            size, corner = np.subtract(box[2:], box[:2]), np.add(box[:2], offset)
            shapes = shapely.transform(patches(mask), lambda xy, grid=grid: xy * grid)
            if (np.multiply(mask.shape[::-1], grid) > size).any():
                shapes = shapely.intersection(shapes, shapely.box(0, 0, *size))
            groups.append(shapely.transform(shapes, lambda xy, corner=corner: (xy + corner) / self._unit))
            self.finest = min(self.finest or grid, grid)
        solid = self._take_things(thing for pick in picks for thing in pick.things if thing.can_block)
        polygons = merged([*groups, [shapely.box(*thing.box) for thing in solid]])
        return polygons, sum(int(mask.sum()) for mask in masks.values())
