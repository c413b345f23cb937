"""The walls, areas and links of a level that is imported again.

Importers number their shapes, so a new one shifts the names of the rest. They are therefore matched by content.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

import shapely

from ..declare.errors import quoted
from ..declare.words import fresh_name
from ..level.level import Area, Obstacle, OffMeshLink
from .losses import Keeps, Loss, differences, digest

# Two outlines are the same shape, changed, if they share this much of the ground that they cover together.
SAME_OVERLAP = 0.5

Thing = Obstacle | Area | OffMeshLink
S = TypeVar("S", bound=Thing)


def shape_digest(thing: Thing) -> str:
    return digest(thing.model_copy(update={"id": ""}))


def merged_shapes(
    noun: str, present: Sequence[S], listed: Iterable[str], given: dict[str, str], incoming: Sequence[S], keeps: Keeps
) -> tuple[list[S], dict[str, str]]:
    """The level's things of one kind, and by name a digest of the file's for each that stands for one.

    The `listed` names came from the last import, and `given` has the digests that they had then.
    """
    came, own = dict.fromkeys(listed), {one.id: one for one in present}
    unmatched = _Unmatched(incoming)
    touched = [name for name in came if name not in own or not unmatched.accounts_for(own[name], given.get(name))]
    unchanged = {name: unmatched.take_same(given.get(name)) for name in touched}
    kept: dict[int, str] = {}  # Each name is kept by the index of the file's thing that it stands for.
    for name, place in unchanged.items():
        thing, is_known = own.get(name), name in given
        if place is None:
            place = unmatched.take_named(name) if thing is None else unmatched.take_overlapping(thing)
        if thing is None and place is None:
            continue
        is_certain = is_known and (thing is not None or unchanged[name] is not None)
        change = _change(noun, thing, None if place is None else incoming[place])
        change += "; the file has changed it too" * (is_known and unchanged[name] is None and place is not None)
        if keeps(Loss(f"the {noun} {quoted(name)}", change, is_certain)):
            if place is None:
                del came[name]  # The thing is the designer's own from now on.
            else:
                kept[place] = name
    drawn = [one for one in own.values() if one.id not in came]
    names = _names(incoming, kept, {one.id for one in drawn})
    things = [
        own.get(name) if place in kept else thing if thing.id == name else thing.changed(id=name)
        for place, (name, thing) in enumerate(zip(names, incoming, strict=True))
    ]
    return [*filter(None, things), *drawn], dict(zip(names, unmatched.digests, strict=True))


def _change(noun: str, own: Thing | None, incoming: Thing | None) -> str:
    if own is None:
        return "it was deleted or renamed here"
    if incoming is None:
        return f"the file has no {noun} like it"
    return differences(own, incoming.model_copy(update={"id": own.id}))


def _names(incoming: Sequence[Thing], kept: dict[int, str], drawn: Collection[str]) -> list[str]:
    """The incoming things' names, changed where one of the designer's things has the same."""
    reserved = {*drawn, *kept.values()}
    taken, names = reserved | {one.id for one in incoming}, []
    for place, one in enumerate(incoming):
        names.append(kept.get(place) or (fresh_name(one.id, taken) if one.id in reserved else one.id))
        taken.add(names[-1])
    return names


class _Unmatched:
    """The file's things, each of which can be taken once as the counterpart of one in the project."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self.digests = list(map(shape_digest, things))
        self._things, self._taken = things, set[int]()
        self._by_name = {one.id: place for place, one in enumerate(things)}
        self._by_digest: dict[str | None, list[int]] = defaultdict(list)
        for place, one in enumerate(self.digests):
            self._by_digest[one].append(place)
        self._tree: shapely.STRtree | None = None

    def _take(self, place: int | None) -> int | None:
        if place is None or place in self._taken:
            return None
        self._taken.add(place)
        return place

    def accounts_for(self, thing: Thing, given: str | None) -> bool:
        """Whether the thing is as the file has it now, or as it gave it, so that replacing it loses nothing."""
        present = shape_digest(thing)
        return self.take_same(present) is not None or present == given

    def take_same(self, wanted: str | None) -> int | None:
        return self._take(places.pop()) if (places := self._by_digest[wanted]) else None

    def take_named(self, name: str) -> int | None:
        return self._take(self._by_name.get(name))

    def take_overlapping(self, thing: Thing) -> int | None:
        if isinstance(thing, OffMeshLink):
            return self.take_named(thing.id)
        if self._tree is None:
            self._tree = shapely.STRtree([one.outline() for one in self._things if not isinstance(one, OffMeshLink)])
        outline = thing.outline()
        for place in self._tree.query(outline).tolist():
            other = self._tree.geometries.item(place)
            if place not in self._taken and (outline & other).area >= SAME_OVERLAP * (outline | other).area:
                return self._take(place)
        return None
