"""The owner of the baked level. It imports numba only when a world is first needed."""

import threading
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from ..declare.errors import InputError, raise_first
from .level import Level

if TYPE_CHECKING:
    from .world import LevelWorld


class Baker:
    """Bakes levels. An editor, a scene or a command shares one among its threads, so that none is baked twice."""

    def __init__(self, forgiving: bool = False) -> None:
        """A `forgiving` one bakes what it can, and lists the rest in the world's `faults`, for the editor to say."""
        self._forgiving = forgiving
        self._lock = threading.Lock()
        self._latest: LevelWorld | None = None
        # A worker that is an edit behind finds its world here for as long as anything still uses it.
        self._in_use: WeakValueDictionary[int, LevelWorld] = WeakValueDictionary()

    def world(self, level: Level) -> "LevelWorld":
        """The level's world. An edited level is baked again only where it differs from the latest."""
        if (world := self._fresh(level)) is None:
            with self._lock:
                if (world := self._fresh(level)) is None:
                    world = self._latest = self._in_use[id(level)] = self._baked(level)
        if not self._forgiving:
            raise_first(world.faults)
        return world

    def whole_world(self, level: Level) -> "LevelWorld":
        """For answers that would mislead if any of the level were missing."""
        raise_first((world := self.world(level)).faults)
        return world

    @property
    def is_baking(self) -> bool:
        return self._lock.locked()

    def _baked(self, level: Level) -> "LevelWorld":
        try:
            return _kind_for(level)(level, self._latest)
        except InputError as error:
            if not self._forgiving:
                raise
            from .unbaked import UnbakedWorld

            return UnbakedWorld(level, error)

    def _fresh(self, level: Level) -> "LevelWorld | None":
        world = self._in_use.get(id(level))
        return None if world is None or world.is_stale() else world


def _kind_for(level: Level) -> "type[LevelWorld]":
    if level.has_floors:
        from .floors.world import LayeredWorld

        return LayeredWorld
    from .world import LevelWorld

    return LevelWorld
