"""What the chosen LDtk levels hold, and which of it could be walls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...declare.errors import check_limit
from ...level.navgraphs import NODE_LIMIT
from ..entities import ENTITY_LIMIT, Placed
from ..markers import (
    Evidence,
    Offer,
    denies_walking,
    distinct,
    is_a_wall,
    names_ground,
    names_walls,
    says_open,
    stated,
    switches,
)
from .format import EntityDefinition, EntityInstance, LayerDefinition, LayerInstance
from .worlds import PlacedLevel, Source

# This counts all layers of the levels that are read together.
CELL_LIMIT = 8 * NODE_LIMIT


class LayerCells(NamedTuple):
    """One level's part of a layer of cells."""

    room: PlacedLevel
    layer: LayerInstance
    cells: Ints


@dataclass(frozen=True, eq=False)
class Thing:
    placed: Placed
    box: Floats  # The box is in the level's units.

    @property
    def can_block(self) -> bool:
        return not says_open(self.placed.properties)


class WallSource(NamedTuple):
    """One value of a layer, all its values (0), or entities."""

    layer: str = ""
    value: int = 0
    things: Sequence[Thing] = ()


def read_contents(source: Source, rooms: Sequence[PlacedLevel]) -> tuple[list[LayerCells], list[Thing]]:
    definitions = {one.identifier: one for one in source.project.defs.entities}
    cell_layers, things, cells = [], [], 0
    for room in rooms:
        for layer in source.layers(room):
            if layer.type != "Entities":
                cells += layer.rows * layer.columns
                check_limit(cells, CELL_LIMIT, "cells in all layers")
                cell_layers.append(LayerCells(room, layer, layer.cells()))
            check_limit(len(things) + len(layer.entities), ENTITY_LIMIT, "entities")
            for one in layer.entities:
                definition = definitions.get(one.identifier) or EntityDefinition.parse({"identifier": one.identifier})
                things.append(_thing(one, definition, room, layer, source.project.unit))
    return cell_layers, things


def _thing(
    one: EntityInstance, definition: EntityDefinition, room: PlacedLevel, layer: LayerInstance, unit: int
) -> Thing:
    """An LDtk entity, standing at the centre of its box. Its `px` is where its pivot is."""
    size = np.array([one.width or definition.width, one.height or definition.height])
    pivot = one.pivot or (definition.pivot_x, definition.pivot_y)
    corner = np.add(one.px, (room.x + layer.offset_x, room.y + layer.offset_y)) - size * pivot
    if definition.max_count == 1 and definition.scope == "PerWorld":
        key = ""
    else:
        key = one.iid.partition("-")[0] or f"{room.level.identifier}_{one.px[0]:g}_{one.px[1]:g}"
    tags = [one.identifier, *(definition.tags if one.tags is None else one.tags)]
    values = {field.identifier: field.value for field in one.values if field.type in ("Int", "Float", "Bool")}
    placed = Placed(one.identifier, key, tuple((corner + size / 2) / unit), tags, values)
    return Thing(placed, np.concatenate([corner, corner + size]) / unit)


def offers_of(
    layers: Sequence[LayerDefinition], cell_layers: list[LayerCells], things: list[Thing]
) -> list[Offer[WallSource]]:
    """All that could be walls. Offers follow the definitions, so that a level with no walls raises no question."""
    counts = defaultdict[str, Counter[int]](Counter)
    for part in cell_layers:
        values, amounts = np.unique(part.cells[part.cells > 0], return_counts=True)
        counts[part.layer.identifier].update(dict(zip(values.tolist(), amounts.tolist(), strict=True)))
    is_lone = sum(len(layer.values) for layer in layers if layer.type == "IntGrid") == 1
    offers = []
    for layer in layers:
        name, found = layer.identifier, counts[layer.identifier]
        if layer.type == "IntGrid":
            offers += _int_grid(layer, found, is_lone)
        elif layer.type != "Entities":
            # An auto-layer only dresses an IntGrid, so its name is no evidence.
            is_hint = layer.type == "Tiles" and names_walls(name) and found.total()
            evidence, why = Evidence.HINTED if is_hint else Evidence.NONE, "the layer is named like walls"
            offers.append(Offer(name, name, found.total(), "cell", WallSource(name), evidence, why))
    return distinct([*offers, *_entities(things)])


def _int_grid(layer: LayerDefinition, found: Counter[int], is_lone: bool) -> Iterator[Offer[WallSource]]:
    name, groups = layer.identifier, {group.uid: group.identifier or "" for group in layer.groups}
    named = [names_walls(one.identifier or "") or names_walls(groups.get(one.group or 0, "")) for one in layer.values]
    # A value that is merely "not walkable" does not say that the others are no walls.
    names_its_walls = any(
        is_named and not denies_walking(one.identifier or "") for is_named, one in zip(named, layer.values, strict=True)
    )
    yield Offer(name, name, found.total(), "cell", WallSource(name))
    for place, one in enumerate(layer.values):
        value, word = one.value or place + 1, one.identifier or ""
        evidence, why = Evidence.NONE, ""
        if named[place]:
            evidence, why = Evidence.NAMED, f"{'the value' if names_walls(word) else 'its group'} is named like walls"
        elif names_walls(name) and not names_its_walls and not names_ground(word):
            evidence, why = Evidence.NAMED, "its layer is named like walls"
        elif is_lone and not word:
            evidence, why = Evidence.ASSUMED, "by assumption, as it is the only IntGrid value and has no name"
        yield Offer(
            f"{name}:{word or value}", word or str(value), found[value], "cell", WallSource(name, value), evidence, why
        )


def _entities(things: list[Thing]) -> Iterator[Offer[WallSource]]:
    groups = defaultdict[tuple[str, str, Evidence, str], list[Thing]](list)
    for thing in things:
        kind, properties = thing.placed.name, thing.placed.properties
        # Beside real walls, such an entity is a wall that moves.
        evidence = Evidence.ASSUMED if is_a_wall(kind) else Evidence.NONE
        groups["entity:", kind, evidence, "the entity is named like walls"].append(thing)
        for switch in [switch for switch, usual in switches(properties).items() if usual]:
            groups["entity-property:", switch, Evidence.EXTRA, f"they have {stated(switch)}"].append(thing)
    for (prefix, word, evidence, why), members in groups.items():
        solid = sum(thing.can_block for thing in members)
        evidence, source = evidence if solid else Evidence.NONE, WallSource(things=members)
        yield Offer(prefix + word, word, solid or len(members), "object", source, evidence, why, "entities")
