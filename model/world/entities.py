"""Entities, and the named sets of them that queries speak of."""

from typing import Annotated, Self

from pydantic import Field

from ..declare.hints import Name, Named, NameKind, Number, Numbers, Several, Text
from ..declare.spec import Family, Spec
from .units import METRES, XY

EYE_HEIGHT = 1.7
BUILT_IN_CONTEXTS = ("self", "target")


def tag_list(of: NameKind, help: str) -> Several:
    return Several("Tags", help, each=Name("Tag", of=of))


class Entity(Spec):
    """Someone or something that stands in the level."""

    title = "Entity"

    id: Annotated[str, Text("Name")]
    position: Annotated[XY, Numbers("Position", "It stands on the ground here.", parts=("x", "y"), each=METRES)]
    facing: Annotated[float, Number("Facing", "From +x toward +y.", unit="°", slider=(-180, 180), fixed=True)] = 0.0
    eye_height: Annotated[
        float, Number("Eye height", "Its sight starts here.", unit="m", least=0, slider=(0, 3), fixed=True)
    ] = EYE_HEIGHT
    tags: Annotated[tuple[str, ...], tag_list("tag", "Contexts and tests find entities by tag.")] = ()
    attributes: Annotated[
        dict[str, float],
        Named("Attributes", "Numbers such as health.", each=Number("Attribute", fixed=True, start=1)),
    ] = Field(default_factory=dict)

    def moved_to(self, position: XY, facing: float) -> Self:
        """A copy that is not validated again, for a simulation's own numbers."""
        moved = object.__new__(type(self))  # This is several times quicker than model_copy.
        moved.__setstate__(self.__getstate__() | {"__dict__": self.__dict__ | {"position": position, "facing": facing}})
        return moved


class Context(Spec):
    """A named set of entities or points."""


CONTEXTS: Family[Context] = Family("context", key=None)


@CONTEXTS.add("tag", "Everyone with a tag")
class TagContext(Context):
    """Every entity that has the tag."""

    tag: Annotated[str, Name("Tag", of="tag", start="enemy")]


@CONTEXTS.add("entities", "Chosen entities")
class ListContext(Context):
    """The listed entities, in the project's order."""

    entities: Annotated[tuple[str, ...], Several("Members", each=Name("Entity", of="entity"), start=())]


@CONTEXTS.add("query", "Results of a query")
class QueryContext(Context):
    """The points that another query picks for the same agent, target and seed."""

    query: Annotated[str, Name("Query", of="query", start="query")]
