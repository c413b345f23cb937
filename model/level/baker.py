"""The way to a level's world that does not import numba until one is needed."""

from typing import TYPE_CHECKING

from .level import Level

if TYPE_CHECKING:
    from .world import LevelWorld


def world_of(level: Level, previous: "LevelWorld | None" = None) -> "LevelWorld":
    """The previous world if the level is the same, else one that reuses what it can of it."""
    from .world import LevelWorld

    return previous if previous is not None and previous.level is level else LevelWorld(level, previous)
