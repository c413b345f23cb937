"""What one agent did, tick by tick, in a form that an hour of play can afford."""

import bisect
import copy
import math
from collections.abc import Sequence

import numpy as np

from ..arrays import EPSILON
from ..declare.csv_text import csv_bytes, plain_cell
from ..project.script import Simulation
from ..runtime.movement import Move
from ..targeting.selector_state import Switch
from .state import State

NOBODY = -1


class History:
    """Rows are ticks and columns are `names`. Only the first `length` rows are filled."""

    def __init__(
        self,
        agent: str,
        names: Sequence[str],
        profiles: Sequence[str],
        actions: Sequence[str],
        clock: Simulation,
        ticks: int,
        axes: int = 2,
    ) -> None:
        self.agent, self.names, self.profile_names, self.clock = agent, names, profiles, clock
        self._columns = {name: column for column, name in enumerate(names)}
        self.action_names = actions
        self.length = 0
        self.actions = np.full(ticks, NOBODY, np.int32)
        # A row holds the totals of the latest evaluation.
        self.totals = np.full((ticks, len(names)), np.nan, np.float32)
        self.targets = np.full(ticks, NOBODY, np.int32)
        self.profiles = np.full(ticks, NOBODY, np.int32)
        self.evaluated = np.zeros(ticks, np.bool_)
        self.tested = np.zeros(ticks, np.int32)  # This counts the candidates that were tested on each tick.
        self.switches: list[Switch] = []
        self.moves: list[Move] = []
        self.trail = np.full((ticks if actions else 0, axes), np.nan)  # Only a living agent leaves one.
        self.events: list[tuple[int, str]] = []
        self.tests_run = 0

    def record(self, state: State) -> None:
        tick, agent = state.tick, state.agents[self.agent]
        if self.agent in state.entities and (selecting := agent.selector_state):
            if (decision := selecting.decision) is not None:
                self.profiles[tick], row = decision.profile_index, self.totals[tick]
                for name, total in zip(decision.candidates, decision.totals.tolist(), strict=True):
                    if name in selecting.contacts:
                        row[self._columns[name]] = total
            self.targets[tick] = NOBODY if selecting.target is None else self._columns[selecting.target]
            if agent.action is not None:
                self.actions[tick] = self.action_names.index(agent.action)
                self.trail[tick] = state.entities[self.agent].position
            self.evaluated[tick], self.tests_run = selecting.evaluated, selecting.tests_run
            self.tested[tick] = len(selecting.tested)
        self.events += [(tick, event) for event in state.events.get(self.agent, ())]
        if self.agent in state.switches:
            self.switches.append(state.switches[self.agent])
        if self.agent in state.moves:
            self.moves.append(state.moves[self.agent])
        self.length = tick + 1

    def move_at(self, time: float) -> Move | None:
        """The latest change of destination by then."""
        count = bisect.bisect_right(self.moves, time + EPSILON, key=lambda one: one.time)
        return self.moves[count - 1] if count else None

    def action_changes(self) -> list[dict[str, object]]:
        actions = self.actions[: self.length]
        starts = np.flatnonzero((np.diff(actions, prepend=NOBODY) != 0) & (actions != NOBODY)).tolist()
        return [{"time": self.clock.time_of(tick), "action": self.action_names[int(actions[tick])]} for tick in starts]

    def bands(self) -> list[tuple[str, np.ndarray, Sequence[str]]]:
        """What it was at on each tick, for a timeline: a title, a series, and the names that the series picks from."""
        bands = [("target", self.targets, self.names), ("profile", self.profiles, self.profile_names)]
        return [*bands, ("action", self.actions, self.action_names)] if self.action_names else bands

    def until(self, length: int) -> "History":
        """A copy of the first ticks, to go on from."""
        cut = copy.copy(self)
        cut.totals, cut.targets, cut.profiles = self.totals.copy(), self.targets.copy(), self.profiles.copy()
        cut.totals[length:], cut.targets[length:], cut.profiles[length:] = np.nan, NOBODY, NOBODY
        cut.evaluated, cut.length = self.evaluated & (np.arange(len(self.evaluated)) < length), length
        cut.actions = np.where(np.arange(len(self.actions)) < length, self.actions, NOBODY).astype(np.int32)
        cut.tested = self.tested * (np.arange(len(self.tested)) < length)
        cut.switches = [one for one in self.switches if one.time < self.clock.time_of(length)]
        cut.moves, cut.trail = [one for one in self.moves if one.time < self.clock.time_of(length)], self.trail.copy()
        cut.trail[length:] = np.nan
        cut.events = [one for one in self.events if one[0] < length]
        return cut

    def to_csv(self) -> bytes:
        """A row for each tick."""
        reasons = {self.clock.tick_at_or_before(one.time): one.reason for one in self.switches}
        events: dict[int, list[str]] = {}
        for tick, event in self.events:
            events.setdefault(tick, []).append(event)
        # NOBODY picks the empty name at the end of each list.
        names, profiles, actions = [*self.names, ""], [*self.profile_names, ""], [*self.action_names, ""]

        def row(tick: int) -> list[object]:
            target, profile = plain_cell(names[self.targets[tick]]), plain_cell(profiles[self.profiles[tick]])
            happened, reason = plain_cell("; ".join(events.get(tick, ()))), plain_cell(reasons.get(tick, ""))
            totals = ["" if math.isnan(total) else f"{total:.7g}" for total in self.totals[tick].tolist()]
            action = [plain_cell(actions[self.actions[tick]])] if self.action_names else []
            evaluated = int(self.evaluated[tick])
            return [self.clock.time_of(tick), target, profile, evaluated, happened, reason, *totals, *action]

        header = ["time", "target", "profile", "evaluated", "events", "switch"]
        header += [plain_cell(f"{name} total") for name in self.names]
        header += ["action"] if self.action_names else []
        return csv_bytes(header, map(row, range(self.length)))
