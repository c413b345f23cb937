"""All that can be given a role in a map, with the evidence that each is walls."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Bools
from ...declare.errors import quoted
from ..markers import (
    Evidence,
    Offer,
    distinct,
    is_a_wall,
    is_an_actor,
    marker,
    names_walls,
    says_open,
    stated,
    switches,
)
from ..tiles import merged
from .files import Tilesets
from .layers import Layers, Nested, TileLayer
from .outlines import Repairer
from .spaces import Space
from .things import Thing

# A layer's objects are offered by name. Past this many names, those that come only once are not.
_MOST_NAMES = 30


@dataclass(frozen=True)
class Source:
    """Whole layers, the cells of some gids in any layer, the collision shapes of some gids, or objects."""

    layers: Sequence[TileLayer] = ()
    gids: Sequence[int] = ()
    shaped: Sequence[int] = ()
    things: Sequence[Thing] = ()


def offers_of(layers: Layers, things: list[Thing], tilesets: Tilesets, space: Space) -> list[Offer[Source]]:
    whole, by_name = list(_layers(layers, things)), []
    for place, offer in enumerate(whole):
        whole[place], parts = _parted(offer)
        by_name += parts
    if drawn := [thing for offer in by_name if offer.evidence == Evidence.NAMED for thing in offer.content.things]:
        whole = [replace(one, evidence=Evidence.NONE) if _is_art(one, drawn, layers, space) else one for one in whole]
    return distinct([*whole, *_tiles(layers, tilesets), *_objects(things), *by_name])


def _of_things(name: str, short: str, things: Sequence[Thing], evidence: Evidence, why: str) -> Offer[Source]:
    solid = sum(thing.can_block for thing in things)
    evidence = evidence if solid else Evidence.NONE
    return Offer(name, short, solid or len(things), "object", Source(things=things), evidence, why, "entities")


def _parted(layer: Offer[Source]) -> tuple[Offer[Source], list[Offer[Source]]]:
    """A layer's offer, and one for each kind of object in it. With actors among its walls, the layer is not walls."""
    kinds = defaultdict[str, list[Thing]](list)
    for thing in layer.content.things:
        kinds[thing.kind].append(thing)
    solid = [kind for kind, things in kinds.items() if any(thing.can_block for thing in things)]
    is_mixed = layer.evidence == Evidence.NAMED and any(map(is_an_actor, solid))
    names_its_walls, parts = any(map(is_a_wall, solid)), []
    for kind, things in kinds.items():
        evidence, why = Evidence.NONE, "they are named like walls"
        if is_a_wall(kind) and not things[0].stored.type:
            evidence = Evidence.NAMED if is_mixed else Evidence.ASSUMED
        elif is_mixed and not (kind and (names_its_walls or is_an_actor(kind))):
            evidence, why = Evidence.NAMED, "their layer is named like walls, and they are no actors"
        is_listed = kind and not things[0].stored.type and (len(things) > 1 or len(kinds) <= _MOST_NAMES)
        if evidence or (is_listed and len(kinds) > 1):
            parts.append(_of_things(f"{layer.name}:{kind or 'unnamed'}", kind or "unnamed", things, evidence, why))
    return replace(layer, evidence=Evidence.NONE) if is_mixed else layer, parts


def _is_art(offer: Offer[Source], drawn: Sequence[Thing], layers: Layers, space: Space) -> bool:
    """Whether a tile layer that is named like walls is only a picture, as the wall objects trace it."""
    if offer.evidence != Evidence.NAMED or not offer.content.layers:
        return False
    (layer,) = offer.content.layers
    walls = shapely.union_all(merged([Repairer().solids(one.as_wall(), "") for one in drawn if one.can_block]))
    cells = shapely.union_all(merged([space.outlines(layer.filled, layers.first, layer.offset)]))
    return walls.intersection(cells).area > min(walls.area, cells.area) / 2


def cells_with(gids: Sequence[int], layer: TileLayer) -> Bools | None:
    present = set(gids).intersection(layer.used)
    return np.isin(layer.gids, np.array(list(present), np.uint32)) if present else None


def _layers(layers: Layers, things: list[Thing]) -> Iterator[Offer[Source]]:
    """An offer for each layer. An empty one is offered too, so that a choice outlasts its contents."""
    names = Counter(layer.name.casefold() for layer in [*layers.tiles, *layers.objects])
    held = defaultdict[Nested, list[Thing]](list)
    for thing in things:
        held[thing.layer].append(thing)
    for layer in [*layers.tiles, *layers.objects]:
        name = layer.name if names[layer.name.casefold()] == 1 else layer.path
        if isinstance(layer, TileLayer):
            amount = int(layer.filled.sum())
            evidence, why = _layer_evidence(layer) if amount else (Evidence.NONE, "")
            yield Offer(name, layer.name, amount, "cell", Source(layers=[layer]), evidence, why)
        else:
            yield _of_things(name, layer.name, held[layer], *_layer_evidence(layer))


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


def _objects(things: list[Thing]) -> Iterator[Offer[Source]]:
    """Offers of objects. One solid crate says nothing of the walls, so an object's property displaces no layer."""
    groups = defaultdict[tuple[str, str, Evidence, str], list[Thing]](list)
    for thing in things:
        name, kind = thing.stored.name, thing.stored.type
        for switch, usual in switches(thing.stored.properties).items():
            evidence = Evidence.EXTRA if usual else Evidence.NONE
            groups["object-property:", switch, evidence, f"they have {stated(switch)}"].append(thing)
        if kind:
            evidence = Evidence.NAMED if is_a_wall(kind) else Evidence.NONE
            groups["object-class:", kind, evidence, "their class is named like walls"].append(thing)
        elif not name and thing.stamp and thing.stamp.shapes:  # With a name or a class, it is a coin or a guard.
            groups["", "scenery-shapes", Evidence.EXTRA, "they are nameless tiles with collision shapes"].append(thing)
    for (prefix, word, evidence, why), members in groups.items():
        yield _of_things(prefix + word, word, members, evidence, why)
