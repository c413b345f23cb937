"""What one run of a query asks of a game's world, found by running it and counting."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..project.project import Project
from ..query.pipeline import run_query
from ..query.situation import Situation
from ..scene import situation_of
from ..world.contract import QUESTIONS, World
from ..world.entities import members_of
from ..world.partial import PartialWorld


class Cost(NamedTuple):
    rays: int = 0
    projections: int = 0
    searches: int = 0
    goals: int = 0  # These are the points that all the searches lead to.


def _search(start: object, points: Any) -> dict[str, int]:
    return {"searches": 1, "goals": len(points)} if len(points) else {}


# Each takes the arguments of its question. What a game's own methods for walls and markup do cannot be known.
_COUNTS: dict[str, Callable[..., dict[str, int]]] = {
    "sees": lambda eyes, targets: {"rays": len(eyes) * len(targets)},
    "project": lambda points, *_: {"projections": len(points)},
    "project_on_island": lambda points, *_: {"projections": len(points)},
    "path_lengths": _search,
    "path_costs": _search,
    "paths": _search,
    "reachable": lambda *_: {"searches": 1},
}


class _CountedWorld(World):
    def __init__(self, world: World) -> None:
        self._world, self.counts = world, Counter[str]()
        for name in QUESTIONS:
            setattr(self, name, partial(self._ask, name))

    @property
    def reach(self) -> float:
        return self._world.reach

    def _ask(self, name: str, *question: Any, **more: Any) -> Any:
        self.counts.update(_COUNTS[name](*question, **more) if name in _COUNTS else {})
        return getattr(self._world, name)(*question, **more)


def costed_situation(project: Project, world: World) -> Situation:
    """The project as it starts. An agent that has noticed nobody yet gets its nearest candidate as its target.

    Without a target most queries lay out no points, and would seem to be free.
    """
    situation = situation_of(project, world)
    agent, behaviour = situation.agent, project.behaviour_of(project.entity(project.preview.agent))
    if situation.target is not None or agent is None or behaviour is None:
        return situation
    context = project.selectors[behaviour.selector].candidates
    others = [one for one in members_of(context, project.contexts, project.entities, agent, None) if one is not agent]
    return situation.knowing(min(others, key=lambda one: math.dist(one.xy, agent.xy), default=None), None)


def cost_of(project: Project, query: str, situation: Situation) -> Cost:
    """The world has the methods that the project says its game supplies. What a game would refuse raises."""
    counted = _CountedWorld(situation.world)
    game = PartialWorld(counted, project.editor.game_supplies)
    run_query(project.scope(), query, replace(situation, world=game, executor=None))
    return Cost(**counted.counts)
