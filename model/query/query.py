"""A query as stored: options that each generate, project and test, and one pick."""

from typing import Annotated

from pydantic import Field

from ..declare.errors import check_unique
from ..declare.hints import Choice, Flag, Named, Number, Part, Several, Text
from ..declare.notes import Noted
from ..declare.words import amount
from .dynamic import When
from .generators import GENERATORS, Generator
from .node import Node
from .picking import PICKS, Best, Pick
from .tests import TESTS, PointTest

Params = Annotated[
    dict[str, float],
    Named("Parameters", "Defaults that each run may override.", each=Number("Parameter", fixed=True, start=1)),
]
Tests = Annotated[tuple[PointTest, ...], Several("Tests", each=Part("Test", of=TESTS), late=True)]
Total = Annotated[
    str,
    Choice(
        "Total",
        "In a product one poor score sinks a point, and weights only scale: shape it with curves.",
        words={"sum": "sum of the scores", "product": "product of the scores"},
    ),
]


class Projection(Node, Noted):
    """Moves each point to the nearest walkable node, never through a wall. A node is taken only once."""

    title = "Projection"

    max_distance: Annotated[
        float,
        Number("Reach", "How far a point may move in plan.", unit="m", least=0, slider=(0, 5), always_saved=True),
    ] = 1.0
    max_height: Annotated[
        float | None,
        Number(
            "Height limit",
            "Rejects a point whose node is further than this above or below where it was generated.",
            unit="m",
            least=0,
            slider=(0, 5),
            start=1,
        ),
    ] = None

    same_island: Annotated[
        bool, Flag("Own island", "Points land only on the part of the navgraph that the agent is on.")
    ] = False

    def questions(self) -> tuple[str, ...]:
        return ("project_on_island",) if self.same_island else ("project",)

    def needs_agent(self) -> bool:
        return self.same_island

    def describe(self) -> str:
        onto = "the agent's island" if self.same_island else "the navgraph"
        height = "" if self.max_height is None else f" and {amount(self.max_height, 'm')} of height"
        return f"Onto {onto}, within {amount(self.max_distance, 'm')}{height}"


class Option(Noted):
    """One way to answer a query. Options are tried in order, and the first that picks a point wins."""

    title = "Option"

    name: Annotated[str, Text("Name", may_be_empty=True)]
    total: Total = "sum"
    when: When = ()
    enabled: Annotated[bool, Flag("Enabled", "A muted option is never tried.", late=True)] = True
    generator: Annotated[Generator | None, Part("Generator", of=GENERATORS, late=True)] = None
    projection: Annotated[Projection | None, Part("Projection", of=Projection, late=True)] = Field(
        default_factory=Projection
    )
    in_the_air: Annotated[
        bool,
        Flag(
            "In the air",
            "With no projection, points stay at the height that they were made at, for things that fly.",
            late=True,
            since=2,
        ),
    ] = False
    tests: Tests = ()

    @property
    def flies(self) -> bool:
        return self.in_the_air and self.projection is None

    def check(self) -> None:
        check_unique([test.id for test in self.tests], "test id", "tests", "id")


class Query(Noted):
    """A question about where to go."""

    title = "Query"

    params: Params = Field(default_factory=dict)
    options: Annotated[tuple[Option, ...], Several("Options", each=Part("Option", of=Option))] = ()
    pick: Annotated[Pick, Part("Pick", of=PICKS)] = Field(default_factory=Best)
