"""A Tiled map as a level."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from ...declare.errors import quoted
from ...project.editor_state import ImportChoices
from ...world.units import Box
from ..entities import Placed, entities_of
from ..markers import NOTHING_MARKED, Evidence, Offer
from ..parsed_level import ParsedLevel, Question
from ..roles import RoleShapes, cast, is_shape
from ..tile_levels import tile_level
from ..tiles import Polygons, leaves_room, merged, polygons_in
from .files import Files, read_part
from .format import Map
from .layers import Layers, read_layers
from .offers import Source, offers_of
from .spaces import Space, space_of
from .stock import Stock
from .things import read_things


def read_tiled(path: Path, choices: ImportChoices) -> ParsedLevel:
    stored = Map.parse(read_part(path, "map"))
    space, files = space_of(stored), Files(path, stored.tilesets)
    layers = read_layers(stored)
    things = read_things(layers.objects, files, space)
    casting = cast(offers_of(layers, things, files.tilesets, space), choices)
    ground = _ground(stored, layers, space)

    stock, shapes, placed, notes = Stock(layers, things, files.tilesets, space), RoleShapes(), [], []
    for offer, role in casting.chosen.items():
        if is_shape(role):
            found = stock.shapes([offer.content])
            shapes.add(offer.short, role, found.polygons)
            notes += found.mishaps
            stock.claim(offer.content, found.things)
        else:
            placed += stock.entities(offer) if role.becomes == "entities" else []
            stock.claim(offer.content, offer.content.things)

    walls = stock.shapes([offer.content for offer in casting.walls])
    question = NOTHING_MARKED if casting.is_unaided and not casting.walls else None
    if casting.is_detected and ground is not None and not leaves_room(ground, walls.polygons, space.cell_area):
        names = ", ".join(quoted(offer.name) for offer in casting.walls)
        asked = Question("walls", f"what is marked as walls ({names}) leaves nothing to walk on")
        question = asked if casting.is_unaided else None
        cells = round(ground.area / space.cell_area)
        casting = replace(casting, usual_walls=[offer for offer in casting.usual_walls if offer.amount < cells])
        walls = stock.shapes([offer.content for offer in casting.walls])

    placed += [thing.as_entity() for thing in stock.things if thing not in walls.things]
    solid = shapes.with_walls(walls.polygons)
    reach = np.concatenate([solid, shapes.others]) if stored.infinite else polygons_in([])
    bounds = _bounds(ground, reach, placed, space)
    fringe = _fringe(ground, bounds, space)
    level, grid_notes = tile_level(bounds, solid, shapes, fringe, space.corridor, space.is_square)
    passed_over = _passed_over(casting.offers) if casting.is_unaided else ()
    return ParsedLevel(
        level,
        entities_of(placed),
        casting.candidates(),
        notes=[*walls.notes, *walls.mishaps, *notes, *passed_over, *grid_notes, *casting.notes],
        question=question,
        keys=[one.key for one in placed],
        unmatched=casting.unmatched,
        linked=files.linked,
    )


def _ground(stored: Map, layers: Layers, space: Space) -> shapely.MultiPolygon | None:
    """The map's rectangle of cells. An infinite map has the one that holds all its tiles, if there are any."""
    first, (rows, columns) = (0, 0), (stored.height, stored.width)
    if stored.infinite:
        filled = np.zeros(layers.shape, bool)
        for layer in layers.tiles:
            filled |= layer.filled
        if not filled.any():
            return None
        xs, ys = np.flatnonzero(filled.any(axis=0)).tolist(), np.flatnonzero(filled.any(axis=1)).tolist()
        first = layers.first[0] + xs[0], layers.first[1] + ys[0]
        rows, columns = ys[-1] - ys[0] + 1, xs[-1] - xs[0] + 1
    return shapely.MultiPolygon(list(space.outlines(np.ones((rows, columns), bool), first)))


def _bounds(ground: shapely.MultiPolygon | None, walls: Polygons, placed: Sequence[Placed], space: Space) -> Box:
    """The level's bounds, out to whole tiles, so that the navigation grid lines up with them."""
    if ground is not None and not space.is_square:
        return tuple(np.round(ground.bounds, 6).tolist())
    spots = [shapely.get_coordinates(walls)]
    spots += [
        np.reshape([one.position for one in placed], (-1, 2)) if ground is None else shapely.get_coordinates(ground)
    ]
    xy = np.concatenate(spots) if any(map(len, spots)) else np.zeros((1, 2))
    low = np.floor(xy.min(axis=0))
    return tuple((np.concatenate([low, np.maximum(np.ceil(xy.max(axis=0)), low + 1)]) + 0.0).tolist())


def _fringe(ground: shapely.MultiPolygon | None, bounds: Box, space: Space) -> Polygons:
    """A frame that fills the notches along a staggered map's edge, which would be a way round every wall."""
    if ground is None or space.is_square:
        return polygons_in([])
    frame = shapely.box(*(np.array(bounds) + np.array([-0.25, -0.25, 0.25, 0.25])))
    return merged([[shapely.difference(frame, ground)]])


def _passed_over(offers: Sequence[Offer[Source]]) -> list[str]:
    """Names that wall objects or explicit markers displaced, unless those hold the same tiles anyway."""
    marked = [offer.content for offer in offers if offer.evidence == Evidence.MARKED]
    gids = {gid for source in marked for gid in source.gids}
    names = [
        quoted(offer.name)
        for offer in offers
        if offer.evidence == Evidence.NAMED
        and not (offer.content.layers and gids.issuperset(offer.content.layers[0].used))
    ]
    notes = [f"Named like walls but not taken, as properties mark them: {', '.join(names)}."] * bool(marked and names)
    art = ", ".join(quoted(one.name) for one in offers if one.content.layers and one.why and not one.evidence)
    return notes + [f"Named like walls but taken for art, as objects are drawn over it: {art}."] * bool(art)
