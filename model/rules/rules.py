"""What a game needs of a project, and the config file that holds it."""

from typing import Annotated, ClassVar

from pydantic import Field

from ..declare.errors import InputError, quoted
from ..declare.hints import Named, Part, Several, Text
from ..declare.spec import Spec
from ..neuro.controller import CONTROLLERS, Controller
from ..query.query import Query
from ..targeting.selector import Selector
from ..world.entities import BUILT_IN_CONTEXTS, CONTEXTS, Context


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

    def check(self) -> None:
        for name in BUILT_IN_CONTEXTS:
            if name in self.contexts:
                raise InputError(f"{quoted(name)} is reserved: that context is built in", ("contexts", name))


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


class Config(Rules):
    """The queries, selectors and controllers that a game runs, and the contexts that they name."""

    FORMAT = "navscope-config"
    title = "Config"

    requires: Annotated[Requirements | None, Part("Requires", of=Requirements)] = None
