"""What a game needs of a project, and the config file that holds it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from ..declare.errors import InputError, JsonPath, quoted, unknown
from ..declare.hints import Named, NameKind, Part, Several, Text
from ..declare.notes import without_notes
from ..declare.spec import Spec
from ..declare.tree import names_used
from ..neuro.controller import CONTROLLERS, Controller
from ..query.query import Query
from ..query.scope import Scope
from ..targeting.selector import Selector
from ..world.entities import BUILT_IN_CONTEXTS, CONTEXTS, Context, ListContext
from .behaviour import Behaviour

# These maps hold what a game can call, and each has a word for one of its items.
SECTIONS: dict[str, NameKind] = {
    "queries": "query",
    "selectors": "selector",
    "controllers": "controller",
    "behaviours": "behaviour",
}
NAMED: dict[str, NameKind] = {"contexts": "context", **SECTIONS}


class Rules(Spec):
    """What projects and configs share."""

    FORMAT: ClassVar[str]

    schema_: Annotated[str | None, Text("Schema", "Where a text editor finds this file's JSON Schema.")] = Field(
        default=None, alias="$schema"
    )
    name: Annotated[str, Text("Name", may_be_empty=True)] = ""
    contexts: Annotated[dict[str, Context], Named("Contexts", each=Part("Context", of=CONTEXTS), late=True)] = Field(
        default_factory=dict
    )
    queries: Annotated[dict[str, Query], Named("Queries", each=Part("Query", of=Query), late=True)] = Field(
        default_factory=dict
    )
    selectors: Annotated[dict[str, Selector], Named("Selectors", each=Part("Selector", of=Selector), late=True)] = (
        Field(default_factory=dict)
    )
    controllers: Annotated[
        dict[str, Controller], Named("Controllers", each=Part("Controller", of=CONTROLLERS), late=True)
    ] = Field(default_factory=dict)
    behaviours: Annotated[
        dict[str, Behaviour], Named("Behaviours", each=Part("Behaviour", of=Behaviour), late=True, since=2)
    ] = Field(default_factory=dict)

    def check(self) -> None:
        for name in BUILT_IN_CONTEXTS:
            if name in self.contexts:
                raise InputError(f"{quoted(name)} is reserved: that context is built in", ("contexts", name))

    def scope(self) -> Scope:
        """In a game, an entity that a context lists may come and go."""
        listed = {name for one in self.contexts.values() if isinstance(one, ListContext) for name in one.entities}
        return Scope(self.queries, self.contexts, listed)

    def as_config(self) -> "Config":
        """All of the rules as they are, half-built or not, but without the notes."""
        sections = {key: {name: without_notes(one) for name, one in getattr(self, key).items()} for key in NAMED}
        return Config.model_construct(None, name=self.name, **sections)

    def faults_of(self, section: str, name: str) -> Iterator[InputError]:
        """What keeps one item from running, with all that it builds on."""
        item, path = getattr(self, section)[name], (section, name)
        if isinstance(item, Query):
            yield from self.scope().faults(name)
        elif isinstance(item, Selector):
            yield from _at(path, item.faults(self.scope()))
        elif isinstance(item, Controller):
            yield from _at(path, item.faults())
            for index, one in enumerate(item.inputs):
                yield from _at((*path, "inputs", index), one.faults(self.scope()))
        else:
            yield from self.behaviour_faults(item, path)

    def behaviour_faults(self, behaviour: Behaviour, path: JsonPath) -> Iterator[InputError]:
        for section, noun in SECTIONS.items():
            for inner, name in names_used(behaviour, noun):
                if name in (known := getattr(self, section)):
                    yield from self.faults_of(section, name)
                else:
                    yield InputError(unknown(noun, name, known), (*path, *inner))
        for query, values in behaviour.params.items():
            for name in values:
                if query in self.queries and name not in (params := self.queries[query].params):
                    yield InputError(unknown("parameter", name, params), (*path, "params", query, name))
        if (controller := self.controllers.get(behaviour.controller or "")) is not None:
            for action in behaviour.queries:
                if action not in controller.actions:
                    yield InputError(unknown("action", action, controller.actions), (*path, "queries", action))
        elif behaviour.queries and behaviour.controller is None:
            yield InputError("a query for an action needs a controller to choose that action", (*path, "controller"))

    def rule_faults(self) -> Iterator[InputError]:
        for section in SECTIONS:
            for name in getattr(self, section):
                yield from self.faults_of(section, name)


def _at(path: JsonPath, faults: Iterable[InputError]) -> Iterator[InputError]:
    return (InputError(fault.message, (*path, *fault.path)) for fault in faults)


def _names(label: str, help: str) -> Several:
    return Several(label, help, each=Text("Name"))


class Requirements(Spec):
    """What a game must supply to run a config. It is derived on export, and changes no result."""

    title = "Requirements"

    contexts: Annotated[tuple[str, ...], _names("Contexts", "Sets of entities, besides self and target.")] = ()
    attributes: Annotated[tuple[str, ...], _names("Attributes", "Numbers of the agent or of other entities.")] = ()
    events: Annotated[tuple[str, ...], _names("Events", "What the agent must be told of.")] = ()
    tags: Annotated[tuple[str, ...], _names("Tags", "That entities are found or tested by.")] = ()
    obstacle_tags: Annotated[tuple[str, ...], _names("Obstacle tags", "That generators look for.")] = ()
    area_tags: Annotated[tuple[str, ...], _names("Area tags", "That tests look for.")] = ()
    plugins: Annotated[tuple[str, ...], _names("Plugins", "The types of generator and test that they add.")] = ()
    world: Annotated[
        tuple[str, ...], Several("World", "The world's optional methods that are asked.", each=Text("Name"), since=2)
    ] = ()


class Config(Rules):
    """The queries, selectors, controllers and behaviours that a game runs, and the contexts that they name."""

    FORMAT = "navscope-config"
    title = "Config"

    requires: Annotated[Requirements | None, Part("Requires", of=Requirements)] = None
