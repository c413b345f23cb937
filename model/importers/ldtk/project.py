"""An LDtk project's world, or one of its levels, as a level. A unit is the project's default grid size."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from ...declare.errors import quoted
from ...declare.words import counted
from ...project.editor_state import ImportChoices
from ..entities import entities_of
from ..markers import NOTHING_MARKED, candidates, choose
from ..parsed_level import ParsedLevel, Question
from ..tiles import Polygons, leaves_room, merged, patches, tile_level
from .contents import LayerCells, WallSource, offers_of, read_contents
from .worlds import open_source, overlap


def read_ldtk(path: Path, choices: ImportChoices) -> ParsedLevel:
    source = open_source(path)
    wanted, unit = choices.level or source.opened, source.project.unit
    name = source.called(wanted) if wanted else source.names[0]
    rooms = source.rooms(name)
    cell_layers, things = read_contents(source, rooms)
    offers = offers_of(source.project.defs.layers, cell_layers, things)
    detect = choices.walls is None
    taken = choose(offers, choices.walls)

    cells, grid, count = _blocked([offer.content for offer in taken], cell_layers, unit)
    solid = list(dict.fromkeys(thing for offer in taken for thing in offer.content.things))
    walls = merged([*cells, [shapely.box(*thing.box) for thing in solid]])
    ground = shapely.MultiPolygon(list(merged([[shapely.box(*np.divide(room.box, unit)) for room in rooms]])))
    outside = merged([[shapely.difference(shapely.box(*ground.bounds), ground)]])
    level, grid_notes = tile_level(ground.bounds, walls, outside, min(grid, unit) / unit)

    question = None
    if not wanted and len(source.worlds) > 1:
        question = Question("level", f"it has {len(source.worlds)} worlds, or depths of a world that overlap")
    elif detect and not taken:
        question = NOTHING_MARKED
    elif detect and not leaves_room(ground, walls, (grid / unit) ** 2):
        names = ", ".join(quoted(offer.name) for offer in taken)
        question = Question("walls", f"what is marked as walls ({names}) leaves nothing to walk on")

    notes = [f"Walls fill {counted(count, 'distinct cell')}."] if taken else []
    if len(rooms) > 1:
        between = "; the space between them cannot be walked" if len(outside) else ""
        notes.append(f"Its {len(rooms)} levels were read as one{between}.")
    if overlap(rooms):
        notes.append("Some levels overlap, so their walls are mixed; choose one level to keep them apart.")
    walled = set(solid)
    placed = [thing.placed for thing in things if thing not in walled]
    return ParsedLevel(
        level,
        entities_of(placed),
        candidates(offers, taken, detect),
        levels=source.names if len(source.levels) > 1 else (),
        level_name=name,
        notes=notes + grid_notes,
        question=question,
        keys=[one.key for one in placed],
    )


def _blocked(
    picks: Sequence[WallSource], cell_layers: Sequence[LayerCells], unit: int
) -> tuple[list[Polygons], int, int]:
    """The picked cells as patches, the finest of their grids in pixels, and how many they are."""
    values = defaultdict[str, list[int]](list)
    for pick in picks:
        values[pick.layer].append(pick.value)
    masks = {}
    for room, layer, cells in cell_layers:
        if picked := values.get(layer.identifier):
            key = room.box, (layer.offset_x, layer.offset_y), layer.grid, cells.shape
            masks[key] = masks.get(key, False) | (cells > 0 if 0 in picked else np.isin(cells, picked))
    groups = []
    for (box, offset, grid, _), mask in masks.items():
        # The last cells overhang a level whose size is not a whole number of them.
        size, corner = np.subtract(box[2:], box[:2]), np.add(box[:2], offset)
        shapes = shapely.transform(patches(mask), lambda xy, grid=grid: xy * grid)
        if (np.multiply(mask.shape[::-1], grid) > size).any():
            shapes = shapely.intersection(shapes, shapely.box(0, 0, *size))
        groups.append(shapely.transform(shapes, lambda xy, corner=corner: (xy + corner) / unit))
    finest = min((grid for _, _, grid, _ in masks), default=unit)
    return groups, finest, sum(int(mask.sum()) for mask in masks.values())
