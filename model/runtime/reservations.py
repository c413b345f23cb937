"""Where the agents stand or are going, so that no two choose the same spot."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from .agent_state import AgentState
from .frame import Frame


class Reservations:
    """These serve one frame. Agents decide in turn, so each is noted again once it has."""

    def __init__(self, frame: Frame, states: Mapping[str, AgentState]) -> None:
        self._frame, self._states = frame, states
        acting = (name for name, state in states.items() if state.action is not None or name in frame.halts)
        self._rows = {name: row for row, name in enumerate(name for name in acting if name in frame.entities)}
        self._spots = np.empty((len(self._rows), frame.situation.world.axes))
        self._quarries = np.empty(len(self._rows), np.int64)  # This is the row that each closes in on, or -1.
        for name in self._rows:
            self.note(name)

    def are_for(self, frame: Frame, name: str) -> bool:
        return frame.entities is self._frame.entities and name in self._rows

    def note(self, name: str) -> None:
        frame, row, destination = self._frame, self._rows[name], self._states[name].destination
        self._spots[row] = frame.situation.world.spot_of(
            destination or frame.halts.get(name, frame.entities[name].position)
        )
        self._quarries[row] = self._quarry_of(name)

    def against(self, name: str) -> Floats:
        """The spots of the others. Two who fight hand to hand leave each other no room, or a knife could not reach."""
        row, quarry = self._rows[name], self._quarry_of(name)
        counted = self._quarries != row
        counted[row] = counted[row if quarry < 0 else quarry] = False
        return self._spots.compress(counted, axis=0)

    def _quarry_of(self, name: str) -> int:
        state = self._states[name]
        close = state.behaviour is not None and state.behaviour.attack_range < 2 * state.behaviour.spacing
        return self._rows.get(state.victim or "", -1) if close else -1
