"""The moments of a recording that deserve a look."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..declare.words import amount, counted
from ..history.history import FLIP_BACK_SECONDS
from ..recording.entries import Acted, Entry, Moved, Ran, Switched
from ..world.units import Position
from .decided import Place

KINDS = {"nothing": "No point", "dithering": "Dithering", "stuck": "Stuck", "slow": "Slow query"}
MOST_OF_A_KIND, MOST_SLOW = 500, 10
SLOW_SECONDS = 0.004  # This is a quarter of a frame at 60 a second.
# An agent is stuck if it stays this near to one place for so long, while its destination is further away than that.
STUCK_WITHIN, STUCK_SECONDS, STUCK_SHORT_OF = 0.3, 3.0, 1.5
_SAME_SPOT = 0.5


@dataclass
class Finding:
    """It lasts for as long as the same thing keeps happening."""

    kind: str
    agent: str | None
    subject: str
    time: float
    until: float
    place: Place | None = None
    count: int = 1
    seconds: float = 0.0

    def describe(self) -> str:
        span = amount(self.until - self.time, "s", 2)
        match self.kind:
            case "nothing":
                return f"{self.subject} finds no point" + f", {self.count:,} times in {span}" * (self.count > 1)
            case "dithering":
                return f"its {self.subject} flips back" + f" {counted(self.count, 'time')} in {span}" * (self.count > 1)
            case "stuck":
                return f"stands still for {span}, {self.subject} from its destination"
        return f"{self.subject} takes {amount(1000 * self.seconds, 'ms', 3)}"


class Findings:
    """It is told of a recording in order, and keeps only the first few hundred of each kind."""

    def __init__(self) -> None:
        self._lasting: list[Finding] = []
        self._slowest: list[tuple[float, Place, Finding]] = []
        self.counts = dict.fromkeys(KINDS, 0)
        self._open: dict[tuple[str, str | None, str], Finding] = {}
        self._left: dict[tuple[str, str], tuple[Any, float]] = {}  # An agent last left this target or the like then.
        self._actions: dict[str, str | None] = {}
        self._resting: dict[str, tuple[Position, float]] = {}

    def in_order(self) -> list[Finding]:
        return sorted([*self._lasting, *(one[2] for one in self._slowest[:])], key=lambda one: one.time)

    def take_query(self, entry: Ran, time: float, place: Place) -> None:
        key = "nothing", entry.agent, entry.name
        if entry.picks or entry.sense:
            self._open.pop(key, None)
        else:
            self._found(key, time, place)
        if entry.seconds > SLOW_SECONDS and (len(self._slowest) < MOST_SLOW or entry.seconds > self._slowest[0][0]):
            slow = Finding("slow", entry.agent, entry.name, time, time, place, seconds=entry.seconds)
            self._slowest = sorted([*self._slowest, (entry.seconds, place, slow)], key=lambda one: one[:2])[-MOST_SLOW:]
            self.counts["slow"] = len(self._slowest)

    def take_change(self, entry: Entry, time: float) -> None:
        if type(entry) is Switched:
            self._changed(entry.agent, "target", entry.old, entry.new, time)
        elif type(entry) is Moved:
            self._changed(entry.agent, "destination", entry.old, entry.new, time)
        elif type(entry) is Acted:
            self._changed(entry.agent, "action", self._actions.get(entry.agent), entry.action, time)
            self._actions[entry.agent] = entry.action

    def take_walkers(self, walkers: Mapping[str, tuple[Position, Position]], time: float) -> None:
        """These are the agents that should be on their way, each with its position and its destination."""
        resting, self._resting = self._resting, {}
        for agent, (here, goal) in walkers.items():
            if (short := math.dist(here[:2], goal[:2])) <= STUCK_SHORT_OF:
                continue
            there, since = resting.get(agent, (here, time))
            if math.dist(here[:2], there[:2]) > STUCK_WITHIN:
                there, since = here, time
            self._resting[agent], key = (there, since), ("stuck", agent, "")
            if time - since < STUCK_SECONDS:
                self._open.pop(key, None)
            else:
                stuck = self._found(key, since)
                stuck.until, stuck.subject = time, amount(short, "m", 2)

    def _changed(self, agent: str, what: str, old: Any, new: Any, time: float) -> None:
        left, then = self._left.get((agent, what), (None, -math.inf))
        if new is not None and left is not None and time - then <= FLIP_BACK_SECONDS and _is_same(left, new):
            key = "dithering", agent, what
            if key in self._open and time - self._open[key].until > 2 * FLIP_BACK_SECONDS:
                del self._open[key]
            self._found(key, time)
        if old is not None:
            self._left[agent, what] = old, time

    def _found(self, key: tuple[str, str | None, str], time: float, place: Place | None = None) -> Finding:
        if (finding := self._open.get(key)) is not None:
            finding.until, finding.count = time, finding.count + 1
            return finding
        finding = self._open[key] = Finding(*key, time, time, place)
        self.counts[finding.kind] += 1
        if self.counts[finding.kind] <= MOST_OF_A_KIND:
            self._lasting.append(finding)
        return finding


def _is_same(first: Any, second: Any) -> bool:
    return first == second if isinstance(first, str) else math.dist(first, second) <= _SAME_SPOT
