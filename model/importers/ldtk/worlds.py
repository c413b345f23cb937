"""An LDtk project's files, and the worlds and levels that can be chosen in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...declare.errors import InputError, JsonPath, located, quoted, unknown
from ...declare.files import is_file, read_text
from ..foreign import linked_file, parse_bulky_json
from ..markers import numbered
from .format import LayerInstance, LdtkProject, LevelInstance, World


class PlacedLevel(NamedTuple):
    """A level at its place in the world, in pixels."""

    level: LevelInstance
    x: int
    y: int
    place: JsonPath

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.level.width, self.y + self.level.height


@dataclass(frozen=True)
class Source:
    """A project, and what `level` may name in it."""

    path: Path
    project: LdtkProject
    worlds: dict[str, list[PlacedLevel]]
    levels: dict[str, PlacedLevel]
    opened: str | None = None  # This level's own file was the one given.

    @property
    def names(self) -> list[str]:
        return [*self.worlds, *self.levels]

    def chosen(self, wanted: str | None) -> str:
        wanted = wanted or self.opened or self.names[0]
        if wanted in self.names:
            return wanted
        for name in self.names:
            if name.casefold() == wanted.casefold():
                return name
        raise InputError(unknown("level", wanted, self.names))

    def rooms(self, name: str) -> list[PlacedLevel]:
        return self.worlds.get(name) or [self.levels[name]]

    def files(self, rooms: Sequence[PlacedLevel]) -> list[Path]:
        apart = [room.level.file for room in rooms if room.level.layers is None]
        return [self.path, *(linked_file(self.path, file, "level file") for file in apart if file)]

    def layers(self, room: PlacedLevel) -> list[LayerInstance]:
        level = room.level
        if level.layers is None and level.file:
            path = linked_file(self.path, level.file, "level file")
            with located(source=str(path)):
                return _layers(LevelInstance.parse(parse_bulky_json(read_text(path))))
        with located(*room.place):
            return _layers(level)


def _layers(level: LevelInstance) -> list[LayerInstance]:
    if level.layers is None:
        raise InputError(f"the level {quoted(level.identifier)} has neither layers nor a file of its own")
    layers = []
    for index, data in enumerate(level.layers):
        with located("layerInstances", index):
            layers.append(LayerInstance.parse(data))
    return layers


def open_source(path: Path) -> Source:
    data = parse_bulky_json(read_text(path))
    if isinstance(data, dict) and "layerInstances" in data:
        return _around_level(path)
    return _source(path, data)


def _around_level(path: Path) -> Source:
    """The project of a level's own file. LDtk keeps the levels of `game.ldtk` in the folder `game` beside it."""
    own = path.resolve()
    folder = own.parent
    for project in (folder.parent / f"{folder.name}{suffix}" for suffix in (".ldtk", ".json")):
        if is_file(project):
            with located(source=str(project)):
                source = _source(project, parse_bulky_json(read_text(project)))
            for name, room in source.levels.items():
                if (room.level.file or "").replace("\\", "/").rpartition("/")[2] == own.name:
                    return Source(project, source.project, source.worlds, source.levels, name)
    expected = folder.parent / f"{folder.name}.ldtk"
    raise InputError(f"this is one level of an LDtk project, but no project at {expected} lists it; import the project")


def _source(path: Path, data: Any) -> Source:
    if not isinstance(data, dict) or "defs" not in data or not data.keys() & {"levels", "worlds"}:
        raise InputError('this is not an LDtk project: it lacks "defs" or "levels"')
    project = LdtkProject.parse(data)
    placed = [(project, ()), *((world, ("worlds", index)) for index, world in enumerate(project.worlds))]
    worlds = [(world, _laid_out(world, place)) for world, place in placed if world.levels]
    if not worlds:
        raise InputError("the project has no levels")
    wholes = [floor for world, rooms in worlds for floor in _floors(world.identifier, rooms)]
    uses = Counter([name for name, _ in wholes] + [level.identifier for world, _ in worlds for level in world.levels])
    singles = [
        (
            room.level.identifier
            if uses[room.level.identifier] == 1
            else f"{world.identifier}/{room.level.identifier}",
            room._replace(x=0, y=0) if _is_linear(world) else room,
        )
        for world, rooms in worlds
        for room in rooms
    ]
    names = iter(numbered([name for name, _ in [*wholes, *singles]]))
    whole_by_name = {next(names): rooms for _, rooms in wholes}
    return Source(path, project, whole_by_name, {next(names): room for _, room in singles})


def _is_linear(world: World) -> bool:
    return world.layout in ("LinearHorizontal", "LinearVertical")


def _laid_out(world: World, place: JsonPath) -> list[PlacedLevel]:
    """The world's levels at their positions. A linear layout stores none, so its levels are set side by side."""
    levels = world.levels
    spots = [(level.x, level.y) for level in levels]
    if world.layout == "LinearHorizontal":
        spots = [(x, 0) for x in accumulate((level.width for level in levels[:-1]), initial=0)]
    elif world.layout == "LinearVertical":
        spots = [(0, y) for y in accumulate((level.height for level in levels[:-1]), initial=0)]
    return [PlacedLevel(level, *spots[index], (*place, "levels", index)) for index, level in enumerate(levels)]


def _floors(name: str, rooms: list[PlacedLevel]) -> Iterator[tuple[str, list[PlacedLevel]]]:
    """The world whole or, if levels lie above one another, a depth at a time."""
    depths = sorted({room.level.depth for room in rooms})
    if len(depths) == 1 or not overlap(rooms):
        yield name, rooms
    else:
        yield from ((f"{name}@{depth}", [room for room in rooms if room.level.depth == depth]) for depth in depths)


def overlap(rooms: Sequence[PlacedLevel]) -> bool:
    boxes = shapely.box(*np.array([room.box for room in rooms], float).T)
    return bool(shapely.area(boxes).sum() > shapely.union_all(boxes).area + 0.5)
