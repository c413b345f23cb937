"""Everything that a scenario carries from one tick to the next."""

import copy
from dataclasses import dataclass, field, replace

from ..query.situation import Hit
from ..targeting.mind import Mind, Switch
from ..world.entities import Entity
from .life import Life

HITS_KEPT = 256


@dataclass
class State:
    """After a tick. A removed entity is not in `entities`; its mind and life stay as they last were."""

    tick: int
    entities: dict[str, Entity]
    minds: dict[str, Mind]
    lives: dict[str, Life]
    hits: dict[str, tuple[Hit, ...]] = field(default_factory=dict)
    events: dict[str, list[str]] = field(default_factory=dict)  # of this tick, by whom they reached
    switches: dict[str, Switch] = field(default_factory=dict)  # of this tick
    posted: tuple[tuple[str, str], ...] = ()  # events for the next tick, and whom they reach

    def copy(self) -> "State":
        minds = {name: copy.copy(mind) for name, mind in self.minds.items()}
        lives = {name: copy.copy(life) for name, life in self.lives.items()}
        return replace(self, entities=dict(self.entities), minds=minds, lives=lives, hits=dict(self.hits))

    def send(self, name: str, event: str) -> None:
        if name in self.entities:
            self.events.setdefault(name, []).append(event)

    def remember_hit(self, victim: str, hit: Hit) -> None:
        self.hits[victim] = (*self.hits.get(victim, ())[-HITS_KEPT:], hit)
