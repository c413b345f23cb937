"""What can be given a role in a scene: its layers of tiles and their values, its nodes, its scenes and its groups."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field

from ...arrays import Bools
from ...level.godot.pieces import Piece
from ..markers import Evidence, Offer, distinct, is_a_wall, names_walls, stated, switches
from .tile_layers import TileLayer
from .tile_sets import Tile

_USUAL = {"actor": "entities", "obstacle": "water"}
_PLURALS = {"collider": "colliders", "mesh": "meshes", "actor": "actors", "area": "areas", "obstacle": "obstacles"}


@dataclass(frozen=True)
class Parts:
    pieces: Sequence[Piece] = ()
    cells: dict[TileLayer, Bools] = field(default_factory=dict)


def usual_role(piece: Piece) -> str:
    """What it becomes if it is not a wall, and is given no role."""
    return _USUAL.get(piece.kind, "nothing")


def offers_of(
    pieces: Sequence[Piece], layers: Sequence[TileLayer], has_navmesh: bool, floors: Container[Piece]
) -> list[Offer[Parts]]:
    of_layers = [_of_layer(layer, has_navmesh) for layer in layers]
    return distinct([*of_layers, *_of_tiles(layers), *_families(pieces, floors), *_bundles(pieces, layers)])


def _of_layer(layer: TileLayer, has_navmesh: bool) -> Offer[Parts]:
    """A layer stands for its cells that collide, or for all if none does."""
    short, cells = layer.name.rpartition("/")[2], layer.cells_where(lambda tile: tile.polygons)
    if cells.any():
        evidence, why = Evidence.MARKED if layer.collides else Evidence.NONE, "their tiles have collision polygons"
    else:
        is_named = names_walls(short) and not has_navmesh
        cells, evidence, why = ~cells, Evidence.NAMED if is_named else Evidence.NONE, "the layer is named like walls"
    return Offer(layer.name, short, int(cells.sum()), "cell", Parts(cells={layer: cells}), evidence, why)


def _cells(layers: Sequence[TileLayer], holds: Callable[[Tile], object]) -> dict[TileLayer, Bools]:
    return {layer: cells for layer in layers if (cells := layer.cells_where(holds)).any()}


def _count(parts: Parts) -> int:
    return len(parts.pieces) + sum(int(cells.sum()) for cells in parts.cells.values())


def _of_tiles(layers: Sequence[TileLayer]) -> Iterator[Offer[Parts]]:
    groups = defaultdict[tuple[str, str, bool], set[Tile]](set)
    for tile in (tile for layer in layers for tile in layer.tiles):
        if tile.terrain:
            groups["terrain:", tile.terrain, False].add(tile)
        found = switches(tile.values)
        for switch, is_usual in found.items():
            groups["tile-data:", switch, is_usual or is_a_wall(switch)].add(tile)
        for name, value in tile.values.items():
            if not isinstance(value, bool) and name not in found:
                groups["tile-data:", f"{name}={value}", False].add(tile)
    for (prefix, word, is_usual), tiles in list(groups.items())[:500]:
        parts, why = Parts(cells=_cells(layers, tiles.__contains__)), f"their tiles have {stated(word)}"
        yield Offer(
            prefix + word, word, _count(parts), "cell", parts, Evidence.NAMED if is_usual else Evidence.NONE, why
        )


def _families(pieces: Sequence[Piece], floors: Container[Piece]) -> Iterator[Offer[Parts]]:
    """Each piece is in one of these. A family's solids, or else its actors, have its plain name."""
    groups = defaultdict[str, defaultdict[str, list[Piece]]](lambda: defaultdict(list))
    for piece in pieces:
        groups[piece.family]["" if piece.why else piece.kind].append(piece)
    for family, kinds in groups.items():
        main = min(kinds, key=lambda kind: (kind != "", kind != "actor"))
        for kind, members in kinds.items():
            name, first = family if kind == main else f"{family} ({_PLURALS[kind]})", members[0]
            why = "the colliders alone have no floor" if first in floors else first.why
            evidence = Evidence.MARKED if why else Evidence.NONE
            short = name.removeprefix("scene:").rpartition("/")[2]
            yield Offer(name, short, len(members), "node", Parts(members), evidence, why, usual_role(first))


def _bundles(pieces: Sequence[Piece], layers: Sequence[TileLayer]) -> Iterator[Offer[Parts]]:
    """All that is under one node, in one group or on one collision layer."""
    groups = defaultdict[tuple[str, str], dict[Piece, None]](dict)
    for piece in pieces:
        line = [node for node in piece.node.line() if node.path]
        for node in line[1:]:
            if not (piece.family.startswith("scene:") and any(one.scene for one in node.line() if one.path)):
                groups[f"{node.label}/*", node.name][piece] = None
        for group in (group for node in line for group in node.groups):
            groups[f"group:{group}", group][piece] = None
    for (name, short), members in groups.items():
        if len(members) > 1 or name.startswith("group:"):
            yield Offer(name, short, len(members), "node", Parts(list(members)), usual="", spellings=(name[:-2],))
    masks = {piece.layers for piece in pieces} | {
        bits for one in layers for tile in one.tiles for _, bits in tile.polygons
    }
    for bit in range(32 * (len(masks - {0}) > 1)):
        if any(mask >> bit & 1 for mask in masks):
            cells = _cells(layers, lambda tile, bit=bit: any(bits >> bit & 1 for _, bits in tile.polygons))
            parts = Parts([piece for piece in pieces if piece.layers >> bit & 1], cells)
            yield Offer(f"collision-layer:{bit + 1}", f"layer_{bit + 1}", _count(parts), "collider", parts, usual="")
