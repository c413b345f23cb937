"""Entities, and the named sets of them that queries speak of."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from ..declare.hints import Flag, Name, Named, NameKind, Number, Several, Text
from ..declare.spec import Family, Spec
from .units import XY, Position, position_hint

EYE_HEIGHT = 1.7
BUILT_IN_CONTEXTS = ("self", "target")


def tag_list(of: NameKind, help: str) -> Several:
    return Several("Tags", help, each=Name("Tag", of=of))


def _size(label: str, help: str, start: float) -> Number:
    return Number(
        label, help, unit="m", above=0, slider=(0.1, 4), fixed=True, unset="the level's", start=start, since=2
    )


_SLOTS = "__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__"
_SETTERS = _set_fields, _set_given, _set_extra, _set_private = [vars(BaseModel)[slot].__set__ for slot in _SLOTS]
_ALL_GIVEN = {"id", "position", "facing", "eye_height", "tags", "attributes", "radius", "height"}


class Entity(Spec):
    """Someone or something that stands in the level."""

    title = "Entity"

    id: Annotated[str, Text("Name")]
    position: Annotated[Position, position_hint("Position", "It stands on the ground here. A z chooses the floor.")]
    facing: Annotated[float, Number("Facing", "From +x toward +y.", unit="°", slider=(-180, 180), fixed=True)] = 0.0
    eye_height: Annotated[
        float, Number("Eye height", "Its sight starts here.", unit="m", least=0, slider=(0, 3), fixed=True)
    ] = EYE_HEIGHT
    tags: Annotated[tuple[str, ...], tag_list("tag", "Contexts and tests find entities by tag.")] = ()
    attributes: Annotated[
        dict[str, float],
        Named("Attributes", "Numbers such as health.", each=Number("Attribute", fixed=True, start=1)),
    ] = Field(default_factory=dict)
    radius: Annotated[float | None, _size("Radius", "It fits only where there is this much room.", 0.8)] = None
    height: Annotated[float | None, _size("Height", "It fits only under what is this high.", 2.5)] = None

    @property
    def xy(self) -> XY:
        return self.position[0], self.position[1]

    def moved_to(self, position: Position, facing: float, **more: object) -> Self:
        """A copy that is not validated again, for a simulation's own numbers."""
        return self.unchecked(self.__dict__ | {"position": position, "facing": facing, **more})

    @classmethod
    def unchecked(cls, fields: dict[str, Any]) -> Self:
        """From all of its fields, which must be valid. This is many times quicker than `model_construct`."""
        entity = object.__new__(cls)
        _set_fields(entity, fields)
        _set_given(entity, _ALL_GIVEN)
        _set_extra(entity, None)
        _set_private(entity, None)
        return entity

    @classmethod
    def all_unchecked(cls, fields: Sequence[dict[str, Any]]) -> list[Self]:
        """The same for many, without a Python call for each."""
        entities = list(map(object.__new__, repeat(cls, len(fields))))
        for put, values in zip(_SETTERS, (fields, repeat(_ALL_GIVEN), repeat(None), repeat(None)), strict=True):
            any(map(put, entities, values))
        return entities


class Context(Spec):
    """A named set of entities or points."""


CONTEXTS: Family[Context] = Family("context", key=None)


class Group(Context):
    """A context of entities where they stand."""

    without_self: Annotated[
        bool, Flag("Without self", "The agent that asks is left out, as from its allies.", late=True, since=2)
    ] = False

    def holds(self, entity: Entity) -> bool:
        raise NotImplementedError


@CONTEXTS.add("tag", "Everyone with a tag")
class TagContext(Group):
    """Every entity that has the tag."""

    tag: Annotated[str, Name("Tag", of="tag", start="enemy")]

    def holds(self, entity: Entity) -> bool:
        return self.tag in entity.tags


@CONTEXTS.add("entities", "Chosen entities")
class ListContext(Group):
    """The listed entities, in the project's order."""

    entities: Annotated[tuple[str, ...], Several("Members", each=Name("Entity", of="entity"), start=())]

    def holds(self, entity: Entity) -> bool:
        return entity.id in self.entities


@CONTEXTS.add("query", "Results of a query")
class QueryContext(Context):
    """The points that another query picks for the same agent, target and seed."""

    query: Annotated[str, Name("Query", of="query", start="query")]


@CONTEXTS.add("destinations", "Where others are heading", since=2)
class DestinationsContext(Context):
    """Where the members of another context are heading, or where they stand if they have no destination."""

    destinations: Annotated[str, Name("Of", of="context", start="self")]


def sources_of(name: str, contexts: Mapping[str, Context]) -> list[str]:
    """The context, and those that it takes its members from in turn. In a cycle, the last is there twice."""
    chain = [name]
    while isinstance(context := contexts.get(chain[-1]), DestinationsContext) and chain[-1] not in chain[:-1]:
        chain.append(context.destinations)
    return chain


def query_behind(name: str, contexts: Mapping[str, Context]) -> str | None:
    """The query that a context's members come from, if any does."""
    source = contexts.get(sources_of(name, contexts)[-1])
    return source.query if isinstance(source, QueryContext) else None


def entities_in(context: Context, entities: Sequence[Entity]) -> list[Entity]:
    """The members of a group, whoever asks. Any other context has none until a query runs."""
    return list(filter(context.holds, entities)) if isinstance(context, Group) else []


def members_of(
    name: str, contexts: Mapping[str, Context], entities: Sequence[Entity], agent: Entity | None, target: Entity | None
) -> list[Entity]:
    """The entities whose places or destinations make up a context for this agent. A query's results have none."""
    source = sources_of(name, contexts)[-1]
    if source in BUILT_IN_CONTEXTS:
        return [one for one in [agent if source == "self" else target] if one is not None]
    if not isinstance(group := contexts.get(source), Group):
        return []
    left_out = agent.id if agent and group.without_self else None
    return [one for one in entities if group.holds(one) and one.id != left_out]
