"""One moment of a game, as all of its agents find it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..neuro.controller import Controller
from ..query.scope import Scope
from ..query.situation import Situation
from ..recording.log import Log
from ..rules.rules import Rules
from ..world.entities import Entity
from ..world.units import Position


@dataclass(frozen=True)
class Frame:
    rules: Rules
    scope: Scope
    situation: Situation  # Nobody is the agent or the target in it yet.
    entities: Mapping[str, Entity]
    number: int  # Frames are counted from 0.
    seconds: float  # This is the time since the last frame.
    taught: Mapping[str, Controller]  # These have learnt since the game began, and stand in for those of the rules.
    log: Log
    world_may_change: bool = True
    # The simulation names here its agents that have no shared behaviour, with where each would come to a halt.
    # They keep the ways of format version 1: others leave them room from the start, and no recheck is put off.
    halts: Mapping[str, Position] = field(default_factory=dict)
