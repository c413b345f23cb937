"""All that could be a map's walls, with the evidence for each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools
from ...declare.errors import quoted
from ..markers import Evidence, Offer, distinct, is_a_wall, marker, names_walls, says_open, stated, switches
from .files import Tilesets
from .layers import Layers, Nested, TileLayer
from .things import Thing


@dataclass(frozen=True)
class Source:
    """Whole layers, the cells of some gids in any layer, the collision shapes of some gids, or objects."""

    layers: Sequence[TileLayer] = ()
    gids: Sequence[int] = ()
    shaped: Sequence[int] = ()
    things: Sequence[Thing] = ()


def offers_of(layers: Layers, things: list[Thing], tilesets: Tilesets) -> list[Offer[Source]]:
    solid = [thing for thing in things if thing.can_block]
    return distinct([*_layers(layers, solid), *_tiles(layers, tilesets), *_objects(solid)])


def cells_with(gids: Sequence[int], layer: TileLayer) -> Bools | None:
    present = set(gids).intersection(layer.used)
    return np.isin(layer.gids, np.array(list(present), np.uint32)) if present else None


def _layers(layers: Layers, solid: list[Thing]) -> Iterator[Offer[Source]]:
    """An offer for each layer. An empty one is offered too, so that a choice outlasts its contents."""
    names = Counter(layer.name.casefold() for layer in [*layers.tiles, *layers.objects])
    held = defaultdict[Nested, list[Thing]](list)
    for thing in solid:
        held[thing.layer].append(thing)
    for layer in [*layers.tiles, *layers.objects]:
        if isinstance(layer, TileLayer):
            amount, unit, source = int(layer.filled.sum()), "cell", Source(layers=[layer])
        else:
            amount, unit, source = len(held[layer]), "object", Source(things=held[layer])
        name = layer.name if names[layer.name.casefold()] == 1 else layer.path
        yield Offer(
            name, layer.name, amount, unit, source, *(_layer_evidence(layer) if amount else (Evidence.NONE, ""))
        )


def _layer_evidence(layer: Nested) -> tuple[Evidence, str]:
    """Whether a layer is walls, and why. Its own word counts before that of the groups that hold it."""
    line = [(one, "the layer" if one is layer.stored else f"its group {quoted(one.name)}") for one in layer.line[::-1]]
    for one, who in line:
        if switch := marker(one.properties):
            return Evidence.MARKED, f"{who} has {stated(switch)}"
        if says_open(one.properties):
            return Evidence.NONE, ""
    for one, who in line:
        if names_walls(one.class_):
            return Evidence.NAMED, f"{who} has the class {quoted(one.class_)}"
        if names_walls(one.name):
            return Evidence.NAMED, f"{who} is named like walls"
    return Evidence.NONE, ""


def _tiles(layers: Layers, tilesets: Tilesets) -> Iterator[Offer[Source]]:
    by_switch, by_class, shaped = defaultdict[tuple[str, bool], list[int]](list), defaultdict[str, list[int]](list), []
    for gid in sorted({gid for layer in layers.tiles for gid in layer.used}):
        if stamp := tilesets.stamp(gid):
            for switch in switches(stamp.tile.properties).items():
                by_switch[switch].append(gid)
            if kind := stamp.tile.type or stamp.tile.class_:
                by_class[kind].append(gid)
            if stamp.shapes:
                shaped.append(gid)

    def count(gids: list[int]) -> int:
        found = np.zeros(layers.shape, bool)
        for layer in layers.tiles:
            if (cells := cells_with(gids, layer)) is not None:
                found |= cells
        return int(found.sum())

    for (switch, usual), gids in by_switch.items():
        evidence, why = Evidence.MARKED if usual else Evidence.NONE, f"their tiles have {stated(switch)}"
        yield Offer(f"tile-property:{switch}", switch, count(gids), "cell", Source(gids=gids), evidence, why)
    for kind, gids in by_class.items():
        evidence, why = Evidence.NAMED if is_a_wall(kind) else Evidence.NONE, "their tiles' class is named like walls"
        yield Offer(f"tile-class:{kind}", kind, count(gids), "cell", Source(gids=gids), evidence, why)
    if shaped:
        why = "their tiles have collision shapes"
        yield Offer("collision-shapes", "shapes", count(shaped), "cell", Source(shaped=shaped), Evidence.EXTRA, why)


def _objects(solid: list[Thing]) -> Iterator[Offer[Source]]:
    """Offers of objects. One solid crate says nothing of the walls, so an object's property displaces no layer."""
    groups = defaultdict[tuple[str, str, Evidence, str], list[Thing]](list)
    for thing in solid:
        name, kind = thing.stored.name, thing.stored.type
        for switch, usual in switches(thing.stored.properties).items():
            evidence = Evidence.EXTRA if usual else Evidence.NONE
            groups["object-property:", switch, evidence, f"they have {stated(switch)}"].append(thing)
        if kind:
            evidence = Evidence.NAMED if is_a_wall(kind) else Evidence.NONE
            groups["object-class:", kind, evidence, "their class is named like walls"].append(thing)
        elif not name and thing.stamp and thing.stamp.shapes:  # With a name or a class, it is a coin or a guard.
            groups["", "scenery-shapes", Evidence.EXTRA, "they are nameless tiles with collision shapes"].append(thing)
    for (prefix, word, evidence, why), things in groups.items():
        yield Offer(prefix + word, word, len(things), "object", Source(things=things), evidence, why)
