"""Several things on the canvas at once, each known by its path."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import Floats, rows
from ..declare.errors import JsonPath
from ..declare.tree import find, replaced, updated, value_at
from ..level.level import SHAPE_LISTS, Area, Obstacle, OffMeshLink, Shape
from ..level.shapes import centre
from ..world.units import XY, Position
from . import edits
from .door_edits import DOOR_LISTS, OFF_MESH_LINKS, forget_doors
from .edits import Thing
from .project import Project
from .waypoint_edits import NODES, without_waypoints

# The lists of things that have a place.
LISTS: dict[str, JsonPath] = {
    "entities": ("entities",),
    "notes": ("notes",),
    "nodes": NODES,
    "off_mesh_links": OFF_MESH_LINKS,
    **{kind: ("level", kind) for kind in SHAPE_LISTS},
}


def is_placed(path: JsonPath) -> bool:
    return path[:-1] in LISTS.values()


def spots_of(thing: Thing) -> Floats:
    if isinstance(thing, OffMeshLink):
        return rows([thing.from_[:2], thing.to[:2]], 2)
    return rows(thing.polygon if isinstance(thing, Shape) else thing.xy, 2)


def everything(project: Project) -> Iterator[tuple[JsonPath, Thing]]:
    for items in LISTS.values():
        yield from (((*items, index), thing) for index, thing in enumerate(find(project, items) or ()))


def inside(project: Project, corner: XY, opposite: XY) -> list[JsonPath]:
    """What lies wholly within a box."""
    low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
    return [path for path, thing in everything(project) if np.all((low <= (xy := spots_of(thing))) & (xy <= high))]


def _by_list(paths: Sequence[JsonPath]) -> Iterator[tuple[JsonPath, set[int]]]:
    for items, run in groupby(sorted(paths), lambda path: path[:-1]):
        yield items, {int(path[-1]) for path in run}


def _changed(project: Project, paths: Sequence[JsonPath], change: Callable[[Any], Thing]) -> Project:
    if len(paths) == 1:  # The rest of its list need not be checked again.
        return updated(project, paths[0], change)
    for items, places in _by_list(paths):
        project = replaced(
            project, items, [change(one) if k in places else one for k, one in enumerate(value_at(project, items))]
        )
    return project


def moved(project: Project, paths: Sequence[JsonPath], offset: XY) -> Project:
    return _changed(project, paths, lambda thing: edits.shifted(thing, offset))


def landed(project: Project, paths: Sequence[JsonPath], land: Callable[[Position], Position]) -> Project:
    """Each thing on the floor that `land` finds for it. A platform has heights of its own, and stays."""

    def change(thing: Thing) -> Thing:
        if isinstance(thing, OffMeshLink):
            return thing.changed(**{"from": land(thing.from_), "to": land(thing.to)})
        if not isinstance(thing, Shape):
            return thing.changed(position=land(thing.position))
        if isinstance(thing, Obstacle) or (isinstance(thing, Area) and thing.floor is not None):
            position = land((*centre(thing).tolist(), *([] if thing.floor is None else [thing.floor])))
            return thing.changed(floor=position[2] if len(position) == 3 else None)
        return thing

    return _changed(project, paths, change)


def with_field(project: Project, paths: Sequence[JsonPath], key: str, value: Any) -> Project:
    """Tags are added and removed as they are for the last of the things, so that each keeps its others."""
    if key != "tags":
        return _changed(project, paths, lambda thing: thing.changed(**{key: value}))
    old = value_at(project, paths[-1]).tags
    gone, new = set(old) - set(value), [tag for tag in value if tag not in old]
    return _changed(
        project,
        paths,
        lambda thing: thing.changed(tags=[tag for tag in dict.fromkeys([*thing.tags, *new]) if tag not in gone]),
    )


def deleted(project: Project, paths: Sequence[JsonPath]) -> Project:
    for items, places in _by_list(paths):
        if items == NODES:
            project = without_waypoints(project, places)
        elif items == LISTS["entities"]:
            for place in sorted(places, reverse=True):
                project = edits.delete(project, (*items, place)).project
        else:
            if items in DOOR_LISTS:
                project = forget_doors(project, {value_at(project, (*items, place)).id for place in places})
            project = replaced(
                project, items, [one for k, one in enumerate(value_at(project, items)) if k not in places]
            )
    return project
