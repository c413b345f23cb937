"""Everything that a query is asked about: the world, who is in it, and who is asking."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, unknown
from ..declare.spec import Spec
from ..steps import Steps
from ..world.contract import World
from ..world.entities import BUILT_IN_CONTEXTS, Context, DestinationsContext, Entity, Group, QueryContext, entities_in
from ..world.units import XYZ, in_space
from .points import Points
from .stage_cache import StageCache

T = TypeVar("T")

Cache = Callable[[Hashable, Callable[[], Any]], Any]


class Slicer(Protocol):
    """Does the pipeline's long jobs in short pieces, to the same answers."""

    def prepare(self, part: Spec, situation: "Situation") -> Steps[None]:
        """Run the queries that a generator or a test builds on."""
        ...

    def generate(self, generator: Any, situation: "Situation") -> Steps[Points]:
        """What `Generator.generate` gives."""
        ...

    def values(self, test: Any, situation: "Situation", points: Points) -> Steps[Floats]:
        """What `PointTest.values` gives."""
        ...

    def pieces(self, job: Hashable, count: int, work: Callable[[slice], T]) -> Steps[list[T]]:
        """`work` on consecutive parts of `count` items."""
        ...


class Hit(NamedTuple):
    time: float
    source: str
    damage: float


@dataclass(frozen=True)
class Situation:
    world: World
    entities: Sequence[Entity]
    contexts: Mapping[str, Context]
    agent: Entity | None
    target: Entity | None
    seed: int
    picks_of: Callable[[str, "Situation"], Points]
    executor: Executor | None = None  # It runs tests side by side, which only a level's world allows.
    time: float = 0.0
    hits: Sequence[Hit] = ()  # The agent has taken these.
    certainty: Mapping[str, float] | None = None  # An agent with perception is so sure of each entity that it knows of.
    destinations: Mapping[str, XYZ] = field(default_factory=dict)  # Each agent that has one is here.
    cache: Cache | None = None  # An earlier run of a simulation may already know an answer for this moment.
    slicer: Slicer | None = None  # A query that is spread over frames has one.
    stage_cache: StageCache | None = None  # A caller that runs the same queries again, edited, has one.
    company: Sequence[Entity] = ()  # These agents will all need their ground in this frame, so it is asked for at once.
    recalled: list[Points] | None = None  # A recording lists here whose ground was known without asking.
    _members: dict[str, Points] = field(default_factory=dict, init=False)
    _shared: dict[Hashable, Any] = field(default_factory=dict, init=False)  # This is the same whoever asks.
    _picks: dict[str, Points] = field(default_factory=dict, init=False)

    def circumstances(self) -> tuple[object, ...]:
        """All that an answer depends on, apart from the queries."""
        who = self.entities, self.contexts, self.agent, self.target
        return self.world, self.seed, self.time, self.hits, self.certainty, self.destinations, *who

    def recall(self, key: Hashable, find_out: Callable[[], T]) -> T:
        return find_out() if self.cache is None else self.cache((self.agent and self.agent.id, key), find_out)

    def knowing(self, target: Entity | None, certainty: Mapping[str, float] | None) -> "Situation":
        same = target is self.target and certainty is self.certainty
        return self if same else self.with_roles(target=target, certainty=certainty)

    def with_roles(self, **changes: Any) -> "Situation":
        """As `replace`, but quicker, for changes that leave the ground, the entities and the contexts as they are."""
        other = object.__new__(Situation)
        other.__dict__.update(self.__dict__, _members={}, _picks={}, **changes)
        return other

    def narrowed(self, context: str, member: int) -> "Situation":
        """The situation with only one member left in a context."""
        narrow = self.asking(self.world)
        narrow._members[context] = self.members(context).take(np.array([member]))
        return narrow

    def asking(self, world: World) -> "Situation":
        """The situation, with all that it has found so far, in a world that gives the same answers."""
        other = replace(self, world=world)
        other._picks.update(self._picks)
        other._members.update(self._members)
        return other

    def standing(self, entities: Sequence[Entity]) -> Points:
        return Points.of(entities, self.world.on_ground(in_space(entity.position for entity in entities)))

    def picks(self, query: str) -> Points:
        if query not in self._picks:
            self._picks[query] = self.picks_of(query, self)
        return self._picks[query]

    def await_picks(self, query: str, run: Callable[[], Steps[Points]]) -> Steps[None]:
        """Find in steps what `picks` would otherwise find at once."""
        if query not in self._picks:
            self._picks[query] = yield from run()

    def members(self, context: str) -> Points:
        if context not in self._members:
            self._members[context] = self._find_members(context, self.contexts.get(context))
        return self._members[context]

    def _find_members(self, name: str, context: Context | None) -> Points:
        if type(context) is QueryContext:
            return self.picks(context.query)
        if type(context) is DestinationsContext:
            return self.heading_for(self.members(context.destinations))
        if name in BUILT_IN_CONTEXTS:
            return self._alone(entities[0]) if (entities := self._entities_in(name)) else self.standing(())
        group = self.group(name)
        return group.without(self.agent) if isinstance(context, Group) and context.without_self else group

    def group(self, name: str) -> Points:
        """All the members of a context of entities, with the agent if it is one."""
        return self._standing_once(name, lambda: self._entities_in(name))

    def _alone(self, entity: Entity) -> Points:
        if entity is self.agent and self.company:
            everyone = self._standing_once(None, lambda: self.company)
            if (place := everyone.places.get(entity.id)) is not None and everyone.subjects[place] is entity:
                return everyone.only(place)
        return self._standing_once(id(entity), lambda: [entity])

    def _standing_once(self, key: Hashable, entities: Callable[[], Sequence[Entity]]) -> Points:
        if (found := self._shared.get(key)) is None:
            found = self._shared[key] = self.standing(entities())
        elif self.recalled is not None:
            self.recalled.append(found)
        return found

    def shared(self, key: Hashable, find_out: Callable[[], T]) -> T:
        """What all the agents of a frame have in common is found out once."""
        if (found := self._shared.get(key)) is None:
            found = self._shared[key] = find_out()
        return found

    def heading_for(self, members: Points) -> Points:
        positions = members.positions.copy()
        for place in range(len(members)):
            if (entity := members.entity(place)) is not None and entity.id in self.destinations:
                positions[place] = self.destinations[entity.id]
        return replace(members, positions=positions)

    def is_empty(self, context: str) -> bool:
        if context == "self":
            self.the_agent()
            return False
        return not len(self.members(context))

    def the_agent(self) -> Entity:
        if self.agent is None:
            raise InputError("this needs an agent (self), and none is chosen")
        return self.agent

    def _entities_in(self, context: str) -> list[Entity]:
        if context == "self":
            return [self.the_agent()]
        if context == "target":
            return [self.target] if self.target else []
        if context not in self.contexts:
            raise InputError(unknown("context", context, [*BUILT_IN_CONTEXTS, *self.contexts]))
        return entities_in(self.contexts[context], self.entities)


def quantified(quantifier: str, context: str) -> str:
    """A context in a sentence, such as "any of enemies". One that cannot have several members is just named."""
    return context if context in BUILT_IN_CONTEXTS else f"{quantifier} of {context}"
