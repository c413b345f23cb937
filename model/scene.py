"""A project that can be changed and queried: the way in for scripts, commands and the editor."""

import functools
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from .declare.arguments import checked_name, checked_numbers, checked_path, checked_seed, plain_number, plain_vector
from .declare.errors import InputError, located, raise_first
from .declare.hints import Flag
from .declare.tree import updated
from .level.baker import Baker
from .level.shapes import moved
from .project import storage
from .project.linking import naming_libraries
from .project.project import Project, index_of
from .query.pipeline import picks_in, run_query
from .query.situation import Situation
from .query.stage_cache import StageCache
from .query.trace import Result
from .rules.rules import Config
from .runtime.host import Host
from .targeting.selector_state import SelectorState
from .world.contract import World
from .world.entities import Context, Entity
from .world.units import position_hint

if TYPE_CHECKING:
    import networkx

    from .level.world import LevelWorld

_POSITION = position_hint("Position")


class Scene(Host):
    """Get one with `load`, and use it from one thread."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._baker = Baker()
        self._stages = StageCache()
        # No edit adds or removes anything, so these hold for good.
        self._obstacle_ids = [one.id for one in project.level.obstacles]
        self._entity_ids = [one.id for one in project.entities]
        self._scope = project.scope()

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, config: str | os.PathLike[str] | None = None, scenario: str | None = None
    ) -> "Scene":
        """Open a project, in its main scenario or a named one. With `config`, the queries come from that export."""
        project = storage.load(Project, checked_path(path, "path"))
        with located(source=str(path)):
            project = project.in_scenario(None if scenario is None else checked_name(scenario, "scenario"))
        if config is not None:
            project = storage.with_config(project, storage.load(Config, checked_path(config, "config")))
        return cls(project)

    def move_entity(self, entity: str, position: Sequence[float]) -> None:
        """Put an entity at (x, y). Entities stand on the ground, so a z, as in a pick, only chooses the floor."""
        index, entities = self._index_of(entity), list(self._project.entities)
        with located("entities", index, "position"):
            spot = _POSITION.check(plain_vector(position, self._axes()))
        entities[index] = entities[index].moved_to(spot, entities[index].facing)
        # Only the position needed a check.
        self._project = self._project.model_copy(update={"entities": tuple(entities)})

    def move_obstacle(self, obstacle: str, offset: Sequence[float]) -> None:
        """Move an obstacle by (dx, dy)."""
        name, level = checked_name(obstacle, "obstacle", noun="an obstacle's id"), self._project.level
        index = index_of(name, self._obstacle_ids, "obstacle")
        with located("offset"):
            xy = _POSITION.check(plain_vector(offset))
        with located("level", "obstacles", index):
            shape = moved(level.obstacles[index], xy)
        # Only the shape needed a check.
        level = level.model_copy(update={"obstacles": (*level.obstacles[:index], shape, *level.obstacles[index + 1 :])})
        self._project = self._project.model_copy(update={"level": level})

    def set_door(self, door: str, open: bool) -> None:
        """Open or shut an obstacle or a link."""
        level = self._project.level
        index_of(checked_name(door, "door", noun="a door's id"), list(level.doors()), "door")
        with located("open"):
            is_open = Flag("Open").check(open.item() if isinstance(open, np.bool_) else open)
        self._project = self._project.model_copy(update={"level": level.with_doors({door: is_open})})

    def set_attribute(self, entity: str, name: str, value: float) -> None:
        path = ("entities", self._index_of(entity), "attributes")
        changed = {checked_name(name, "name"): plain_number(value)}
        self._project = updated(self._project, path, lambda attributes: attributes | changed)

    def run(
        self,
        query: str | None = None,
        *,
        agent: str | None = None,
        target: str | None = None,
        seed: int | None = None,
        params: Mapping[str, float] | None = None,
    ) -> Result:
        """Run a query. What is left out comes from the project's `preview`."""
        situation = situation_of(self._project, self._world(), agent, target, seed, self._stages)
        name = query_name(self._project, query)
        if self._scope.queries is not self._project.queries or self._scope.contexts is not self._project.contexts:
            self._scope = self._project.scope()
        with naming_libraries(self._project):
            return run_query(self._scope, name, situation, checked_numbers(params, "params"))

    def to_networkx(self) -> "networkx.Graph":
        """The walkable navgraph. Nodes have `x`, `y` and `z`; edges `length`, `cost` and their product, `weight`."""
        return self._world().graph.to_networkx()

    def _index_of(self, entity: str) -> int:
        return index_of(checked_name(entity, "entity", noun="an entity's id"), self._entity_ids, "entity")

    def _world(self) -> "LevelWorld":
        return self._baker.world(self._project.level)

    def _axes(self) -> int:
        return 3 if self._project.level.has_floors else 2

    def _entities(self) -> Sequence[Entity]:
        return self._project.entities

    def _contexts(self) -> Mapping[str, Context]:
        return self._project.contexts


def query_name(project: Project, wanted: str | None) -> str:
    name = project.preview.query if wanted is None else checked_name(wanted, "query")
    if name is None and len(project.queries) != 1:
        raise InputError(f"name a query; the project has {', '.join(project.queries) or 'none'}")
    return next(iter(project.queries)) if name is None else name


def situation_of(
    project: Project,
    world: World,
    agent: str | None = None,
    target: str | None = None,
    seed: int | None = None,
    stages: StageCache | None = None,
) -> Situation:
    """The project as it starts. Where no target is named, an agent with a selector chooses its own."""
    asking = _in_role(project, "agent", agent)
    situation = Situation(
        world.for_agent(asking),
        project.entities,
        project.contexts,
        asking,
        _in_role(project, "target", target),
        project.preview.seed if seed is None else checked_seed(seed),
        picks_in(project.scope()),
        executor=_test_threads(os.getpid()),
        stage_cache=stages,
    )
    rules = project.behaviour_of(project.entity(situation.agent and situation.agent.id))
    if situation.target is not None or rules is None:
        return situation
    with located("entities", project.entity_index(situation.the_agent().id), "agent", "selector"):
        index_of(rules.selector, list(project.selectors), "selector")
    raise_first(project.faults_of("selectors", rules.selector))
    selecting = SelectorState(project.selectors[rules.selector].changed(mode={"type": "continuous"}))
    with located("selectors", rules.selector):
        selecting.update(situation, ())
    return selecting.view_of(situation)


def _in_role(project: Project, role: str, wanted: str | None) -> Entity | None:
    name = getattr(project.preview, role) if wanted is None else checked_name(wanted, role, noun="an entity's id")
    with located(*(("preview", role) if wanted is None else ())):
        return None if name is None else project.entities[project.entity_index(name)]


@functools.cache
def _test_threads(process: int) -> ThreadPoolExecutor | None:
    """One pool for each process, since a forked one does not inherit the threads. The caller's own takes a core too."""
    spare_cores = min(os.cpu_count() or 1, 4) - 1
    return ThreadPoolExecutor(spare_cores, "navscope-test") if spare_cores else None
