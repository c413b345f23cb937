"""What one agent did, tick by tick, in a form that an hour of play can afford."""

import bisect
import copy
import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import EPSILON
from ..declare.csv_text import csv_bytes, plain_cell
from ..project.script import Simulation
from ..recording.entries import Acted, Chose, Entry, Heard, Looked, Moved, Selected, Standing, Switched
from ..runtime.movement import Move
from ..targeting.selector_state import Switch
from ..world.units import Position

NOBODY = -1
FLIP_BACK_SECONDS = 3.0  # To return this soon to what was just left is to dither.
MOST_LINES = 64  # Of the candidates that were not known from the start, only the first so many have totals.


class History:
    """It is made of the agent's entries. Rows are ticks and columns are `names`; `length` rows are filled."""

    def __init__(
        self,
        agent: str,
        clock: Simulation,
        ticks: int,
        axes: int,
        names: Iterable[str] = (),
        profiles: Iterable[str] = (),
        actions: Iterable[str] = (),
    ) -> None:
        self.agent, self.clock, self.length = agent, clock, 0
        self.names, self.profile_names, self.action_names = [*names], [*profiles], [*actions]
        self._columns = {name: column for column, name in enumerate(self.names)}
        self.actions = np.full(ticks, NOBODY, np.int32)
        # A row holds the totals of the latest evaluation.
        self.totals = np.full((ticks, len(self.names)), np.nan, np.float32)
        self.targets = np.full(ticks, NOBODY, np.int32)
        self.profiles = np.full(ticks, NOBODY, np.int32)
        self.evaluated = np.zeros(ticks, np.bool_)
        self.tested = np.zeros(ticks, np.int32)  # This counts the candidates that were tested on each tick.
        self.switches: list[Switch] = []
        self.moves: list[Move] = []
        self.trail = np.full((ticks if self.action_names else 0, axes), np.nan)  # Only a living agent leaves one.
        self.events: list[tuple[int, str]] = []
        self.tests_run = 0

    def go_on_to(self, tick: int) -> None:
        """Until then all stays as it was. The other methods change the last row."""
        if tick >= self.length > 0:
            for series in (self.totals, self.targets, self.profiles, self.actions, self.trail):
                series[self.length : tick + 1] = series[self.length - 1 : self.length]
        self.length = max(self.length, tick + 1)

    def take(self, entry: Entry, time: float) -> None:
        tick = self.length - 1
        if type(entry) is Selected or type(entry) is Looked:
            columns = [self._column(name) for name in entry.totals]
            row = self.totals[tick]
            row.fill(np.nan)
            for column, total in zip(columns, entry.totals.values(), strict=True):
                if column < len(row):
                    row[column] = total
            self.tested[tick] = max(self.tested[tick], entry.tested)
            if type(entry) is Selected:
                self.evaluated[tick], self.profiles[tick] = True, self._profile(*entry.profile or (0, None))
        elif type(entry) is Switched:
            self.targets[tick] = self._column(entry.new)
            self.switches.append(Switch(time, entry.old, entry.new, entry.reason))
        elif type(entry) is Acted or (type(entry) is Chose and entry.direct):
            self._act(entry.action)
        elif type(entry) is Moved:
            self.moves.append(Move(time, entry.old, entry.new, entry.reason))
        elif type(entry) is Heard:
            self.events.append((tick, entry.name))

    def take_standing(self, standing: Standing) -> None:
        """A recording may start in mid-play, or have a gap."""
        self.targets[self.length - 1] = self._column(standing.target)
        self._act(standing.action)

    def put_at(self, position: Position | None) -> None:
        """An agent that is nowhere has left the game."""
        tick = self.length - 1
        if position is None:
            self.totals[tick] = self.trail[tick : tick + 1] = np.nan
            self.targets[tick] = self.profiles[tick] = self.actions[tick] = NOBODY
            self.evaluated[tick] = self.tested[tick] = 0
        elif self.actions[tick] != NOBODY:
            self.trail[tick] = position[: self.trail.shape[1]]

    def _profile(self, place: int, name: str | None) -> int:
        """Two profiles may have one name."""
        return place if self.profile_names[place : place + 1] == [name] else _place(self.profile_names, name)

    def _act(self, action: str | None) -> None:
        if action is not None and not len(self.trail):
            self.trail = np.full((len(self.actions), self.trail.shape[1]), np.nan)
        self.actions[self.length - 1] = _place(self.action_names, action)

    def _column(self, name: str | None) -> int:
        if name is None:
            return NOBODY
        if name not in self._columns:
            if len(self.names) < MOST_LINES:  # This comes first, since another thread may be drawing the names.
                self.totals = np.pad(self.totals, ((0, 0), (0, 1)), constant_values=np.nan)
            self._columns[name] = len(self.names)
            self.names.append(name)
        return self._columns[name]

    def move_at(self, time: float) -> Move | None:
        """The latest change of destination by then."""
        count = bisect.bisect_right(self.moves, time + EPSILON, key=lambda one: one.time)
        return self.moves[count - 1] if count else None

    def action_changes(self) -> list[dict[str, object]]:
        actions = self.actions[: self.length]
        starts = np.flatnonzero((np.diff(actions, prepend=NOBODY) != 0) & (actions != NOBODY)).tolist()
        return [{"time": self.clock.time_of(tick), "action": self.action_names[int(actions[tick])]} for tick in starts]

    def bands(self) -> Sequence[tuple[str, np.ndarray, Sequence[str]]]:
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

    def coarser(self) -> "History":
        """A copy with ticks twice as long, so that half of its rows are free again. Their number must be even."""
        other, half = copy.copy(self), len(self.targets) // 2
        for name in ("totals", "trail", "targets", "profiles", "actions"):
            series = getattr(self, name)
            blank = np.full_like(series[:half], np.nan if series.dtype.kind == "f" else NOBODY)
            setattr(other, name, np.concatenate([series[1::2], blank]))
        other.evaluated = np.pad(self.evaluated.reshape(-1, 2).max(axis=1), (0, half))
        other.tested = np.pad(self.tested.reshape(-1, 2).max(axis=1), (0, half))
        other.events = list(dict.fromkeys((tick // 2, event) for tick, event in self.events))
        other.names, other._columns = [*self.names], dict(self._columns)
        other.clock, other.length = self.clock.changed(tick=2 * self.clock.tick), self.length // 2
        return other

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
        header += [plain_cell(f"{name} total") for name in self.names[: self.totals.shape[1]]]
        header += ["action"] if self.action_names else []
        return csv_bytes(header, map(row, range(self.length)))


def _place(names: list[str], name: str | None) -> int:
    if name is not None and name not in names:
        names.append(name)
    return NOBODY if name is None else names.index(name)
