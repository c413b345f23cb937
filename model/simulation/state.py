"""Everything that a scenario carries from one tick to the next."""

import copy
from dataclasses import dataclass, field, replace

from ..query.situation import Hit
from ..recording.entries import Entry, Hurt
from ..runtime.agents import Agents
from ..runtime.learning import Learning
from ..world.entities import Entity
from .walker import Walker


@dataclass
class State:
    """This is the state after a tick. A removed entity leaves `entities`; all else of it stays as it last was."""

    tick: int
    entities: dict[str, Entity]
    agents: Agents
    walkers: dict[str, Walker]  # Each agent that has a controller has one.
    learning: Learning = field(default_factory=Learning)
    struck_at: dict[str, float] = field(default_factory=dict)
    events: dict[str, list[str]] = field(default_factory=dict)  # These reached each entity on this tick.
    happened: list[Entry] = field(default_factory=list)  # These are the hits and the teaching of this tick.
    posted: tuple[tuple[str, str], ...] = ()  # Each pair is an entity and the event that it gets on the next tick.
    doors: frozenset[tuple[str, bool]] = frozenset()  # The script has opened or shut these.

    def copy(self) -> "State":
        walkers = {name: copy.copy(walker) for name, walker in self.walkers.items()}
        entities, struck_at = dict(self.entities), dict(self.struck_at)
        agents, learning = self.agents.copy(), self.learning.copy()
        return replace(self, entities=entities, agents=agents, walkers=walkers, learning=learning, struck_at=struck_at)

    def send(self, name: str, event: str) -> None:
        if name in self.entities:
            self.events.setdefault(name, []).append(event)

    def hit(self, victim: str, hit: Hit) -> None:
        self.agents.hit(victim, hit)
        self.happened.append(Hurt(victim, hit.source, hit.damage))
