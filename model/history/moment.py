"""One moment as the views show it, and all that has been played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..arrays import Floats
from ..declare.errors import InputError
from ..neuro.controller import NetworkController
from ..project.project import Project
from ..query.situation import Situation
from ..recording.log import Doors
from ..runtime.agent_state import AgentState
from ..runtime.movement import Move
from ..targeting.selector_state import SelectorState
from ..world.entities import Entity
from .history import History

STRIKE_SECONDS = 0.2  # A strike is drawn for this long.


class Recorded(Protocol):
    """What a moment of a recording has besides: the situations in which the agent's latest queries were asked."""

    def asking(self, query: str | None) -> tuple[Situation, Mapping[str, float]]:
        """The situation for a query, whose world gives the recorded answers, and its parameters."""
        ...


@dataclass(frozen=True, eq=False)
class Moment:
    tick: int
    situation: Situation  # This is what the watched agent knows.
    agent: AgentState | None  # This is the watched one, even if it has been removed.
    query: str | None  # The watched agent goes by this one now.
    agents: Mapping[str, AgentState]  # These are present, and act.
    ways: Mapping[str, Floats]  # Each agent that walks has these corners left.
    strikes: Sequence[tuple[str, str]]  # The first of each pair has just struck the second.
    move: Move | None  # The watched agent has just changed its destination.
    taught: Mapping[str, NetworkController]
    doors: Doors
    recorded: Recorded | None = None

    @property
    def selector_state(self) -> SelectorState | None:
        return self.agent and self.agent.selector_state

    @property
    def living_agent(self) -> AgentState | None:
        """The watched agent, if it has a controller."""
        return self.agent if self.agent and self.agent.behaviour and self.agent.behaviour.controller else None

    def entity(self, name: str | None) -> Entity | None:
        return next((one for one in self.situation.entities if one.id == name), None)


@dataclass(frozen=True, eq=False)
class Played:
    project: Project
    histories: Mapping[str, History] = field(default_factory=dict)
    length: int = 0  # So many of their ticks are played, although the histories may already be longer.
    finished: bool = True
    moment: Moment | None = None  # There is none until the playthrough reaches it.
    error: InputError | None = None
