"""What the editor shows in place of a level that cannot be baked."""

from collections.abc import Sequence

from ..declare.errors import InputError
from ..world.entities import Entity
from .level import Level
from .navgraphs import WaypointNavigation
from .world import Doors, LevelWorld


class UnbakedWorld(LevelWorld):
    """It has the level's drawn shapes, but no models and no navgraph."""

    def __init__(self, level: Level, error: InputError) -> None:
        super().__init__(level.model_copy(update={"models": (), "navigation": WaypointNavigation.parse({})}))
        self._wanted, self._stamps = level, level.stamps()
        self._fault = InputError(f"the level cannot be baked: {error.message}", ("level", "navigation"))

    @property
    def faults(self) -> Sequence[InputError]:
        return [self._fault]

    def is_stale(self) -> bool:
        return self._stamps != self._wanted.stamps()

    def for_agent(self, agent: Entity | None) -> LevelWorld:
        return self

    def with_doors(self, doors: Doors) -> LevelWorld:
        return self
