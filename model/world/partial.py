"""A world that is asked only some questions, and has the others estimated."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ..steps import Steps, finish, in_one_piece
from .contract import QUESTIONS, World
from .entities import Entity
from .estimates import walks, walls
from .estimates.asking import Asker

# Each takes an `Asker` and then the arguments of its question. A question without one reads a level's markup.
ESTIMATES: dict[str, Callable[..., Steps[Any]]] = {
    "reachable": walks.reachable,
    "project_on_island": walks.project_on_island,
    "path_costs": walks.path_costs,
    "paths": walks.paths,
    "clearance": walls.clearance,
    "cover": walls.cover,
}


class PartialWorld(World):
    """`supplied` names the optional questions that go to the other world."""

    def __init__(self, world: World, supplied: Collection[str] = ()) -> None:
        self._world, self.axes = world, world.axes
        self.supplied = {name for name, one in QUESTIONS.items() if one.basic or name in supplied}
        self.estimated = ESTIMATES.keys() - self.supplied
        for name in self.supplied:
            setattr(self, name, getattr(world, name))
        for name in self.estimated:
            setattr(self, name, partial(self._estimate, name))

    @property
    def reach(self) -> float:
        return self._world.reach

    def for_agent(self, agent: Entity | None) -> World:
        sized = self._world.for_agent(agent)
        return self if sized is self._world else PartialWorld(sized, self.supplied)

    def answers(self, name: str) -> bool:
        return name in self.supplied or name in self.estimated

    def _estimate(self, name: str, *question: Any) -> Any:
        return finish(ESTIMATES[name](Asker(self, in_one_piece), *question))
