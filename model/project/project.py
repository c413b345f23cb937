"""A project: rules, and the level and the scenario that they are tried on."""

from collections.abc import Collection, Iterator
from typing import Annotated

from pydantic import Field

from ..declare.errors import InputError, JsonPath, check_limit, check_unique, unknown
from ..declare.hints import Name, NameKind, Number, Part, Several, Text
from ..declare.spec import Spec
from ..declare.tree import find, names_used
from ..level.level import Level
from ..query.scope import Scope
from ..rules.behaviour import Agent, Behaviour
from ..rules.rules import Rules
from ..rules.text import PROJECT_FORMAT
from . import controller_expectations  # noqa: F401  (it adds its kinds of expectation)
from .editor_state import EditorState
from .entities import PlacedEntity
from .expectations import EXPECTATIONS, Expectation
from .fit_limits import FitLimit
from .script import Cue, Simulation

TASK_LIMIT = 5_000


class Preview(Spec):
    """The defaults of the editor, the commands and `Scene.run`."""

    agent: Annotated[str | None, Name("Self", "The agent that asks.", of="entity", unset="nobody")] = None
    target: Annotated[str | None, Name("Target", "The agent's target.", of="entity", unset="nobody")] = None
    query: Annotated[str | None, Name("Query", of="query")] = None
    seed: Annotated[int, Number("Seed", "Decides random picks, scatter and noise.", whole=True, fixed=True)] = 0


class Project(Rules):
    FORMAT = PROJECT_FORMAT
    title = "Project"

    task: Annotated[str, Text("Task", "What a student is asked to do.", may_be_empty=True, since=2)] = ""
    level: Annotated[Level, Part("Level", of=Level)]
    entities: Annotated[tuple[PlacedEntity, ...], Several("Entities", each=Part("Entity", of=PlacedEntity))] = ()
    simulation: Annotated[Simulation, Part("Simulation", of=Simulation, late=True)] = Field(default_factory=Simulation)
    expectations: Annotated[
        tuple[Expectation, ...], Several("Expectations", each=Part("Expectation", of=EXPECTATIONS), late=True)
    ] = ()
    fit_limits: Annotated[tuple[FitLimit, ...], Several("Fit limits", each=Part("Limit", of=FitLimit), late=True)] = ()
    preview: Annotated[Preview, Part("Preview", of=Preview, late=True)] = Field(default_factory=Preview)
    editor: Annotated[EditorState, Part("Editor", of=EditorState, late=True)] = Field(default_factory=EditorState)

    def check(self) -> None:
        super().check()
        check_limit(len(self.task), TASK_LIMIT, "characters", ("task",))
        check_unique([entity.id for entity in self.entities], "id", "entities", "id")

    @classmethod
    def empty(cls) -> "Project":
        return cls.parse({"level": {"bounds": [0, 0, 40, 26]}})

    def scope(self) -> Scope:
        return Scope(self.queries, self.contexts, {entity.id for entity in self.entities})

    def _agent_faults(self, agent: Agent, path: JsonPath) -> Iterator[InputError]:
        if agent.behaviour is not None and agent.behaviour not in self.behaviours:
            yield InputError(unknown("behaviour", agent.behaviour, self.behaviours), (*path, "behaviour"))
            return
        own = agent.over(self.behaviours.get(agent.behaviour or ""))
        # An agent may have kept its queries when it lost its controller. They never run.
        for fault in self.behaviour_faults(own if own.controller else own.changed(queries={}), path):
            inner = fault.path[len(path) :] if fault.path[: len(path)] == path else ()
            inherited = inner and agent.behaviour is not None and find(agent, _overridden(inner)) is None
            yield InputError(fault.message, ("behaviours", agent.behaviour or "", *inner)) if inherited else fault

    def scenario_faults(self) -> Iterator[InputError]:
        """What keeps the simulation from running."""
        ids = [entity.id for entity in self.entities]
        for index, entity in enumerate(self.entities):
            if entity.agent is not None:
                yield from self._agent_faults(entity.agent, ("entities", index, "agent"))
        for path, name in names_used(self.simulation, "entity"):
            if name not in ids:
                yield InputError(unknown("entity", name, ids), ("simulation", *path))
        for path, name in names_used(self.simulation, "door"):
            if name not in (doors := self.level.doors()):
                yield InputError(unknown("door", name, doors), ("simulation", *path))
        for index, cue in enumerate(self.simulation.script):
            for fault in self.cue_faults(cue):
                yield InputError(fault.message, ("simulation", "script", index, *fault.path))

    def cue_faults(self, cue: Cue) -> Iterator[InputError]:
        return (
            cue.faults(self.controllers.get(self.controller_of(cue.entity or "") or "")) if cue.instructs else iter(())
        )

    def expectation_faults(self, expectation: Expectation, index: int) -> Iterator[InputError]:
        for fault in expectation.faults(self, self.entities):
            yield InputError(fault.message, ("expectations", index, *fault.path))

    def faults(self) -> Iterator[InputError]:
        """Everything that is half built, or names something that is missing."""
        scope = self.scope()
        yield from self.rule_faults()
        for name in self.contexts:
            if fault := scope.context_fault(name):
                yield InputError(fault, ("contexts", name))
        yield from self.scenario_faults()
        known: dict[NameKind, Collection[str]] = {"entity": scope.entity_ids, "query": self.queries}
        for kind, names in known.items():
            for path, name in names_used(self.preview, kind):
                if name not in names:
                    yield InputError(unknown(kind, name, names), ("preview", *path))
        for index, expectation in enumerate(self.expectations):
            yield from self.expectation_faults(expectation, index)

    def behaviour_of(self, entity: PlacedEntity | None) -> Behaviour | None:
        """With its overrides. An entity that is no agent, or names a behaviour that is missing, has none."""
        return None if entity is None else entity.behaviour_among(self.behaviours)

    def controller_of(self, entity: str | None) -> str | None:
        return (behaviour := self.behaviour_of(self.entity(entity))) and behaviour.controller

    def is_living(self, entity: PlacedEntity | None) -> bool:
        """Whether it has a controller, and so acts and moves by itself."""
        return (behaviour := self.behaviour_of(entity)) is not None and behaviour.controller is not None

    @property
    def has_living_agents(self) -> bool:
        return any(map(self.is_living, self.entities))

    def users_of(self, selector: str) -> list[str]:
        return [one.id for one in self.entities if (found := self.behaviour_of(one)) and found.selector == selector]

    def entity_index(self, name: str) -> int:
        return index_of(name, [entity.id for entity in self.entities], "entity")

    def entity(self, name: str | None) -> PlacedEntity | None:
        return next((entity for entity in self.entities if entity.id == name), None)


def _overridden(path: JsonPath) -> JsonPath:
    """What an agent would have to override to replace the value at this path of its behaviour."""
    return path if path[0] == "params" else path[:1]


def index_of(name: str, names: list[str], what: str) -> int:
    if name not in names:
        raise InputError(unknown(what, name, names))
    return names.index(name)
