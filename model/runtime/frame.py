"""One moment of a game, as all of its agents find it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..query.scope import Scope
from ..query.situation import Situation
from ..rules.rules import Rules
from ..world.entities import Entity
from ..world.units import XY


@dataclass(frozen=True)
class Frame:
    rules: Rules
    scope: Scope
    situation: Situation  # Nobody is the agent or the target in it yet.
    entities: Mapping[str, Entity]
    number: int  # Frames are counted from 0.
    # A game that knows where an agent without a destination will come to a halt may say so, and others leave it room.
    halts: Mapping[str, XY] = field(default_factory=dict)
