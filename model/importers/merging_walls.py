"""The walls of a level that is imported again.

Importers number their walls, so a new one shifts the names of the rest. Walls are therefore matched by content.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

import shapely

from ..declare.errors import quoted
from ..declare.words import fresh_name
from ..level.level import Obstacle
from ..project.project import Project
from .losses import Keeps, Loss, differences, digest

# Two outlines are the same wall, changed, if they share this much of the ground that they cover together.
SAME_WALL_OVERLAP = 0.5


def wall_digest(wall: Obstacle) -> str:
    return digest(wall.model_copy(update={"id": ""}))


def merged_walls(project: Project, incoming: Sequence[Obstacle], keeps: Keeps) -> tuple[list[Obstacle], dict[str, str]]:
    """The level's obstacles, and by name a digest of the file's wall for each that stands for one."""
    source, imported = project.editor.source, project.editor.imported
    came = dict.fromkeys(source.obstacles if source else ())
    given = imported.walls if imported else {}
    own = {one.id: one for one in project.level.obstacles}
    unmatched = _Unmatched(incoming)
    touched = [name for name in came if name not in own or not unmatched.accounts_for(own[name], given.get(name))]
    unchanged = {name: unmatched.take_same(given.get(name)) for name in touched}
    kept: dict[int, str] = {}  # Each name is kept by the index of the file's wall that it stands for.
    for name, place in unchanged.items():
        wall, is_known = own.get(name), name in given
        if place is None:
            place = unmatched.take_named(name) if wall is None else unmatched.take_overlapping(wall)
        if wall is None and place is None:
            continue
        is_certain = is_known and (wall is not None or unchanged[name] is not None)
        change = _change(wall, None if place is None else incoming[place])
        change += "; the file has changed it too" * (is_known and unchanged[name] is None and place is not None)
        if keeps(Loss(f"the wall {quoted(name)}", change, is_certain)):
            if place is None:
                del came[name]  # The wall is the designer's own from now on.
            else:
                kept[place] = name
    drawn = [one for one in own.values() if one.id not in came]
    names = _names(incoming, kept, {one.id for one in drawn})
    walls = [
        own.get(name) if place in kept else wall if wall.id == name else wall.changed(id=name)
        for place, (name, wall) in enumerate(zip(names, incoming, strict=True))
    ]
    return [*filter(None, walls), *drawn], dict(zip(names, unmatched.digests, strict=True))


def _change(own: Obstacle | None, incoming: Obstacle | None) -> str:
    if own is None:
        return "it was deleted or renamed here"
    if incoming is None:
        return "the file has no wall like it"
    return differences(own, incoming.model_copy(update={"id": own.id}))


def _names(incoming: Sequence[Obstacle], kept: dict[int, str], drawn: Collection[str]) -> list[str]:
    """The incoming walls' names, changed where one of the designer's walls has the same."""
    reserved = {*drawn, *kept.values()}
    taken, names = reserved | {one.id for one in incoming}, []
    for place, one in enumerate(incoming):
        names.append(kept.get(place) or (fresh_name(one.id, taken) if one.id in reserved else one.id))
        taken.add(names[-1])
    return names


class _Unmatched:
    """The file's walls, each of which can be taken once as the counterpart of one in the project."""

    def __init__(self, walls: Sequence[Obstacle]) -> None:
        self.digests = list(map(wall_digest, walls))
        self._walls, self._taken = walls, set[int]()
        self._by_name = {one.id: place for place, one in enumerate(walls)}
        self._by_digest: dict[str | None, list[int]] = defaultdict(list)
        for place, one in enumerate(self.digests):
            self._by_digest[one].append(place)
        self._tree: shapely.STRtree | None = None

    def _take(self, place: int | None) -> int | None:
        if place is None or place in self._taken:
            return None
        self._taken.add(place)
        return place

    def accounts_for(self, wall: Obstacle, given: str | None) -> bool:
        """Whether the wall is as the file has it now, or as it gave it, so that replacing it loses nothing."""
        present = wall_digest(wall)
        return self.take_same(present) is not None or present == given

    def take_same(self, wanted: str | None) -> int | None:
        return self._take(places.pop()) if (places := self._by_digest[wanted]) else None

    def take_named(self, name: str) -> int | None:
        return self._take(self._by_name.get(name))

    def take_overlapping(self, wall: Obstacle) -> int | None:
        if self._tree is None:
            self._tree = shapely.STRtree([one.outline() for one in self._walls])
        outline = wall.outline()
        for place in self._tree.query(outline).tolist():
            other = self._walls[place].outline()
            if place not in self._taken and (outline & other).area >= SAME_WALL_OVERLAP * (outline | other).area:
                return self._take(place)
        return None
