"""Tests of what the agent has been through. Outside a simulation nothing has happened yet."""

from collections import defaultdict
from typing import Annotated

from ...arrays import Floats
from ...declare.hints import Number
from ..points import Points
from ..situation import Situation
from .base import TESTS, PointTest


@TESTS.add("threat", "Threat")
class Threat(PointTest):
    """The damage that the entity has dealt to the agent, with each hit halving every half-life."""

    group = "Memory"
    starts = {"score": {"range": (0, 50)}}

    half_life: Annotated[float, Number("Half-life", unit="s", above=0, slider=(0.5, 20))] = 3.0

    def measure(self, situation: Situation, points: Points) -> Floats:
        threat: dict[str, float] = defaultdict(float)
        for time, source, damage in situation.hits:
            threat[source] += damage * 0.5 ** ((situation.time - time) / self.half_life)
        return points.per_entity(lambda entity: threat[entity.id], 0)[None]

    def subject(self) -> str:
        return "recent damage from it"


@TESTS.add("certainty", "Certainty")
class Certainty(PointTest):
    """1 for an entity that the agent senses now, fading evenly to 0 as its memory runs out.

    Without perception everyone is certain.
    """

    group = "Memory"
    starts = {"score": {"range": (0, 1)}}

    def measure(self, situation: Situation, points: Points) -> Floats:
        known = situation.certainty
        return points.per_entity(lambda entity: 1 if known is None else known.get(entity.id, 0), 1)[None]

    def subject(self) -> str:
        return "certainty of where it is"
