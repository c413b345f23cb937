"""Bringing a squad to rest.

Agents whose queries read one another's positions can chase each other's mistakes for ever: each steps aside from
where the other was. Such an agent first takes its peers to be where they are heading, and at last stays put.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..query.situation import Situation
from ..world.units import Position

# After this many changes of spot with nothing else changed, it reckons with its peers' destinations.
CHANGES_BEFORE_YIELDING = 2
CHANGES_BEFORE_HOLDING = 8
_STIRRED = 0.5  # Whoever has moved this far has changed the situation.


@dataclass(frozen=True)
class Settling:
    peers: frozenset[str] = frozenset()  # Its query reads these agents, and theirs read it.
    changes: int = 0
    others: Mapping[str, Position] = field(
        default_factory=dict
    )  # All else that it reads stood here at the first change.
    yields: bool = False

    def after_change(self, peers: frozenset[str], others: Mapping[str, Position]) -> "Settling":
        if not peers:
            return Settling()
        if not self.changes or self._is_stirred(others):
            return Settling(peers, 1, others, self.yields)
        changes = self.changes + 1
        return Settling(peers, changes, self.others, self.yields or changes >= CHANGES_BEFORE_YIELDING)

    def holds(self, others: Mapping[str, Position]) -> bool:
        return self.changes >= CHANGES_BEFORE_HOLDING and not self._is_stirred(others)

    def view(self, situation: Situation) -> Situation:
        if not self.yields:
            return situation
        heading = {
            name: at[: situation.world.axes] for name, at in situation.destinations.items() if name in self.peers
        }
        entities = [
            one.moved_to(heading[one.id], one.facing) if one.id in heading else one for one in situation.entities
        ]
        return replace(situation, entities=entities)

    def _is_stirred(self, others: Mapping[str, Position]) -> bool:
        return others.keys() != self.others.keys() or any(
            math.dist(at, self.others[one]) > _STIRRED for one, at in others.items()
        )
