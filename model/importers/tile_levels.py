"""A level from a map's cells and shapes, with the grid that suits them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from ..arrays import Bools, Floats
from ..declare.errors import InputError, check_limit
from ..declare.words import figure
from ..level.level import Level
from ..level.navgraphs import NODE_LIMIT
from ..project.editor_state import Role
from ..world.units import Box
from .entities import ENTITY_LIMIT, Placed, entities_of
from .parsed_level import ParsedLevel
from .roles import Casting, RoleShapes, is_shape
from .tiles import PRECISION, Polygons, check_reach, obstacles_of, patches

RUN_LIMIT = 100_000


def tile_level(
    bounds: Box, walls: Polygons, shapes: RoleShapes, outside: Polygons, corridor: float = 1.0, square: bool = True
) -> tuple[Level, list[str]]:
    """The level, with a grid on which a corridor of that width stays open; and a note if it is too large for that.

    `outside` is what lies within the bounds but is no part of the map. Cells that are not `square` never fit a grid.
    """
    check_reach(np.array(bounds))
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    if min(width, height) < 0.01:
        raise InputError(f"the map is only {figure(min(width, height))} tiles across; check the size of its tiles")
    fits = square and _on_lattice(np.concatenate([walls, outside, shapes.others]), bounds, corridor)
    wanted = cell = corridor if fits else corridor / 2
    radius = corridor * (0.4 if fits else 0.2)
    while cell > min(width, height):
        wanted = cell = cell / 2
    while (width // cell) * (height // cell) > NODE_LIMIT:
        cell *= 2
    level = {
        "bounds": bounds,
        "y_axis": "down",
        "navigation": {"type": "grid", "cell": cell, "agent_radius": round(radius, 9)},
        "obstacles": obstacles_of(walls) + obstacles_of(outside, "outside", ("outside",)) + shapes.obstacles,
        "areas": shapes.areas,
    }
    coarse = (
        f"Grid cells are {figure(cell)} wide instead of {figure(wanted)}, to stay within the limit of "
        f"{NODE_LIMIT:,} nodes, so narrow corridors may be closed."
    )
    return Level.parse(level), [coarse] if cell > wanted else []


def _on_lattice(polygons: Polygons, bounds: Box, pitch: float) -> bool:
    """Whether every side runs along the lines between whole cells."""
    xy, ring = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    steps, slack = (xy - bounds[:2]) / pitch, 4 * PRECISION / pitch
    slants = np.abs(np.diff(steps, axis=0)).min(axis=1)[ring[1:] == ring[:-1]]
    return bool((np.abs(steps - np.round(steps)) < slack).all() and (slants < slack).all())


def cell_entities(word: str, cells: np.ndarray, middles: Floats) -> list[Placed]:
    """An entity for each cell, which is given as (column, row) and known by that."""
    check_limit(len(cells), ENTITY_LIMIT, "cells as entities")
    return [
        Placed(word, f"{column}_{row}", (x, y), [word], {})
        for (column, row), (x, y) in zip(cells.tolist(), middles.tolist(), strict=True)
    ]


def masked_level(casting: Casting[Bools], navigation: dict[str, Any], check_runs: bool = False) -> ParsedLevel:
    """A level of unit cells, from offers that are masks of one size."""
    rows, columns = casting.offers[0].content.shape
    shapes, placed, blocked = RoleShapes(), [], np.zeros((rows, columns), bool)

    def outlines(mask: Bools) -> Polygons:
        if check_runs:
            runs = np.count_nonzero(np.diff(mask, axis=1, prepend=False, append=False)) // 2
            check_limit(int(runs), RUN_LIMIT, "separate runs of wall pixels (is it a photograph, or dithered?)")
        return patches(mask)

    for word, role, mask in _claimed(casting):
        if role.becomes == "wall":
            blocked |= mask
        elif is_shape(role):
            shapes.add(word, role, outlines(mask))
        elif role.becomes == "entities":
            placed += cell_entities(word, cells := np.argwhere(mask)[:, ::-1], cells + 0.5)
    level = {
        "bounds": [0, 0, columns, rows],
        "y_axis": "down",
        "navigation": navigation,
        "obstacles": obstacles_of(outlines(blocked)) + shapes.obstacles,
        "areas": shapes.areas,
    }
    return ParsedLevel(
        Level.parse(level),
        entities_of(placed),
        [one for one in casting.candidates() if one.amount or one.role],
        notes=casting.notes,
        keys=[one.key for one in placed],
        unmatched=casting.unmatched,
    )


def _claimed(casting: Casting[Bools]) -> Iterator[tuple[str, Role, Bools]]:
    free = np.ones_like(casting.offers[0].content)
    for offer, role in (casting.chosen | dict.fromkeys(casting.walls, Role.parse({"becomes": "wall"}))).items():
        yield offer.short, role, offer.content & free
        free &= ~offer.content
