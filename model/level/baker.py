"""The owner of the baked level. It imports numba only when a world is first needed."""

import threading
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from .level import Level

if TYPE_CHECKING:
    from .world import LevelWorld


class Baker:
    """Bakes levels. An editor, a scene or a command shares one among its threads, so that none is baked twice."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: LevelWorld | None = None
        # A worker that is an edit behind finds its world here for as long as anything still uses it.
        self._in_use: WeakValueDictionary[int, LevelWorld] = WeakValueDictionary()

    def world(self, level: Level) -> "LevelWorld":
        """The level's world. An edited level is baked again only where it differs from the latest."""
        if (world := self._in_use.get(id(level))) is not None:
            return world
        from .world import LevelWorld

        with self._lock:
            if (world := self._in_use.get(id(level))) is None:
                world = self._latest = self._in_use[id(level)] = LevelWorld(level, self._latest)
        return world
