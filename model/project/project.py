"""A project: rules, and the level and the scenario that they are tried on."""

from collections.abc import Collection, Iterator
from typing import Annotated

from pydantic import Field

from ..declare.errors import InputError, JsonPath, check_limit, check_unique, unknown
from ..declare.hints import Name, Named, NameKind, Part, Several, Text, Unsaved
from ..declare.spec import Spec
from ..declare.tree import find, names_used
from ..level.level import Level
from ..query.scope import Scope
from ..rules.behaviour import Agent, Behaviour
from ..rules.text import PROJECT_FORMAT
from ..world.entities import ListContext
from . import controller_expectations  # noqa: F401  (it adds its kinds of expectation)
from .canvas_notes import CanvasNote
from .editor_state import EditorState
from .entities import PlacedEntity
from .expectations import EXPECTATIONS, Expectation
from .fit_limits import FitLimit
from .libraries import Included, Including, Rename
from .scenarios import ROLES, Entities, Scenario, Seed, Self, Target
from .script import Cue, Simulation

TASK_LIMIT = 5_000
_NOTES = Several("Notes", each=Part("Note", of=CanvasNote), late=True, since=2)


class Preview(Spec):
    """The defaults of the editor, the commands and `Scene.run`."""

    agent: Self = None
    target: Target = None
    query: Annotated[str | None, Name("Query", "The one that commands run unless another is named.", of="query")] = None
    seed: Seed = 0


class Project(Including):
    FORMAT = PROJECT_FORMAT
    title = "Project"

    task: Annotated[str, Text("Task", "What a student is asked to do.", may_be_empty=True, since=2)] = ""
    level: Annotated[Level, Part("Level", of=Level)]
    entities: Entities = ()
    simulation: Annotated[Simulation, Part("Simulation", of=Simulation, late=True)] = Field(default_factory=Simulation)
    scenarios: Annotated[
        dict[str, Scenario], Named("Scenarios", each=Part("Scenario", of=Scenario), late=True, since=2)
    ] = Field(default_factory=dict)
    expectations: Annotated[
        tuple[Expectation, ...], Several("Expectations", each=Part("Expectation", of=EXPECTATIONS), late=True)
    ] = ()
    fit_limits: Annotated[tuple[FitLimit, ...], Several("Fit limits", each=Part("Limit", of=FitLimit), late=True)] = ()
    notes: Annotated[tuple[CanvasNote, ...], _NOTES] = ()
    preview: Annotated[Preview, Part("Preview", of=Preview, late=True)] = Field(default_factory=Preview)
    editor: Annotated[EditorState, Part("Editor", of=EditorState, late=True)] = Field(default_factory=EditorState)

    libraries: Annotated[tuple[Included, ...], Unsaved("Libraries", late=True, since=2)] = ()
    renames: Annotated[tuple[Rename, ...], Unsaved("Renames", late=True, since=2)] = ()
    # This scenario is in front: it has changed places with the main one, which is kept under its name meanwhile.
    scenario: Annotated[str | None, Unsaved("Scenario", late=True, since=2)] = None

    def check(self) -> None:
        super().check()
        check_limit(len(self.task), TASK_LIMIT, "characters", ("task",))
        check_unique([entity.id for entity in self.entities], "id", "entities", "id")
        check_unique([note.id for note in self.notes], "id", "notes", "id")

    @classmethod
    def empty(cls) -> "Project":
        return cls.parse({"level": {"bounds": [0, 0, 40, 26]}})

    def scope(self) -> Scope:
        """A context may list those of any scenario, and a library's context those of any level."""
        shared = (one for included in self.libraries for one in included.library.contexts.values())
        listed = (name for one in shared if isinstance(one, ListContext) for name in one.entities)
        return Scope(self.queries, self.contexts, {*(one.id for one in self.entities), *self.offstage(), *listed})

    def offstage(self) -> set[str]:
        """The entities of the scenarios that are not in front."""
        return {entity.id for scenario in self.scenarios.values() for entity in scenario.entities}

    def front(self) -> Scenario:
        roles = {role: getattr(self.preview, role) for role in ROLES}
        return Scenario.model_construct(entities=self.entities, simulation=self.simulation, **roles)

    def with_front(self, scenario: Scenario) -> "Project":
        preview = self.preview.model_copy(update={role: getattr(scenario, role) for role in ROLES})
        fields = {"entities": scenario.entities, "simulation": scenario.simulation, "preview": preview}
        return self.model_copy(update=fields)

    def in_scenario(self, name: str | None) -> "Project":
        """The same project with this scenario in front, where all that runs or edits it looks. None is the main one."""
        if name == self.scenario:
            return self
        if name is not None and name not in self.scenarios:
            raise InputError(unknown("scenario", name, self.scenarios))
        project = self
        for swapped in filter(None, (self.scenario, name)):
            fields = {"scenarios": project.scenarios | {swapped: project.front()}, "scenario": name}
            project = project.with_front(project.scenarios[swapped]).model_copy(update=fields)
        return project

    def library_faults(self) -> Iterator[InputError]:
        return (InputError(message, path) for one in self.libraries for path, message in one.faults)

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
        if (name := expectation.scenario) is not None and name not in self.scenarios:
            yield InputError(unknown("scenario", name, self.scenarios), ("expectations", index, "scenario"))
            return
        for fault in expectation.faults(self, self.in_scenario(name).entities):
            yield InputError(fault.message, ("expectations", index, *fault.path))

    def faults(self) -> Iterator[InputError]:
        """Everything that is half built, or names something that is missing."""
        scope = self.scope()
        yield from self.library_faults()
        yield from self.rule_faults()
        for name in self.contexts:
            if fault := scope.context_fault(name):
                yield InputError(fault, ("contexts", name))
        for name in (None, *self.scenarios):
            shown = self.in_scenario(name)
            for fault in (*shown.scenario_faults(), *shown._preview_faults()):
                yield InputError(fault.message, stored_path(fault.path, name))
        for index, expectation in enumerate(self.expectations):
            yield from self.expectation_faults(expectation, index)

    def _preview_faults(self) -> Iterator[InputError]:
        known: dict[NameKind, Collection[str]] = {"entity": [one.id for one in self.entities], "query": self.queries}
        for kind, names in known.items():
            for path, name in names_used(self.preview, kind):
                if name not in names:
                    yield InputError(unknown(kind, name, names), ("preview", *path))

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


def stored_path(path: JsonPath, scenario: str | None) -> JsonPath:
    """Where the file holds what is at this path while the scenario is in front."""
    if scenario is None or not (path[0] in ("entities", "simulation") or path[-1] in ROLES):
        return path
    return ("scenarios", scenario, *path[path[0] == "preview" :])


def _overridden(path: JsonPath) -> JsonPath:
    """What an agent would have to override to replace the value at this path of its behaviour."""
    return path if path[0] == "params" else path[:1]


def index_of(name: str, names: list[str], what: str) -> int:
    if name not in names:
        raise InputError(unknown(what, name, names))
    return names.index(name)
