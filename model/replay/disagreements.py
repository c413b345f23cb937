"""Where the game's answers and the level's differ, which is how a stale import shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, lengths
from ..declare.words import counted, first_few
from ..recording.reader import Recording
from ..recording.recorded_world import Answered
from ..world.contract import NO_SPOT
from .decided import Decided, Place
from .inspection import Inspection

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# Each says what the game answered, and what is counted.
KINDS = {
    "blocked": ("the game says blocked, the level says seen", "ray"),
    "seen": ("the game says seen, the level says blocked", "ray"),
    "walkable": ("the game says walkable, the level does not", "spot"),
    "unwalkable": ("the level says walkable, the game does not", "spot"),
    "no way": ("the game finds no way, the level does", "walk"),
    "way": ("the game finds a way, the level does not", "walk"),
}
# No two worlds agree along an edge. So a difference counts only if the level says the same this far to each side.
SLACK = 0.3
_NUDGES = SLACK * np.array([(1.0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
FEW_RAYS = 8
MOST_LISTED, MOST_SPOTS = 500, 3000


class Difference(NamedTuple):
    kind: str
    points: Floats
    start: Floats | None = None  # Rays and walks have one.


class Disagreement(NamedTuple):
    place: Place
    time: float
    agent: str | None
    words: str


def differences(answers: Sequence[Answered], level: "LevelWorld") -> list[Difference]:
    return [found for one in answers if len(one.points) for found in _differences(one, level) if len(found.points)]


def _differences(one: Answered, level: "LevelWorld") -> Iterator[Difference]:
    if one.question == "sees":
        for eye, seen in zip(one.start, one.parts[0].reshape(len(one.start), -1), strict=True):
            yield from _of_rays(eye, one.points, seen, level)
    elif one.question == "project" and len(one.given) == 1 and isinstance(reach := one.given[0], float):
        landed, spots = one.parts
        found, lost = landed[spots != NO_SPOT], one.points[spots == NO_SPOT]
        yield Difference("walkable", found[_is_walled_in(found, level)])
        yield Difference("unwalkable", lost[_is_in_the_open(lost, reach, level)])
    elif one.question == "path_lengths" and _is_in_the_open(one.start, level.reach, level)[0]:
        ways = np.isfinite(one.parts[0])
        odd = np.flatnonzero(ways != np.isfinite(level.path_lengths(one.start[0], one.points)))
        odd = odd[_is_in_the_open(one.points[odd], level.reach, level)]
        yield Difference("way", one.points[odd[ways[odd]]], one.start[0])
        yield Difference("no way", one.points[odd[~ways[odd]]], one.start[0])


def _of_rays(eye: Floats, targets: Floats, seen: Bools, level: "LevelWorld") -> Iterator[Difference]:
    odd = np.flatnonzero(level.sees(eye[None], targets)[0] != seen)
    for nudge in _NUDGES:
        if len(odd):
            odd = odd[level.sees((eye + nudge)[None], targets[odd] + nudge)[0] != seen[odd]]
    through = odd[seen[odd]]
    if len(through) <= FEW_RAYS:
        through = through[[_meets_one_wall(eye, target, level) for target in targets[through]]]
    yield Difference("seen", targets[through], eye)
    yield Difference("blocked", targets[odd[~seen[odd]]], eye)


def _meets_one_wall(eye: Floats, target: Floats, level: "LevelWorld") -> bool:
    """A ray that threads between two corners is blocked on both sides too, but by different walls."""
    stops = [found[1] for nudge in _NUDGES if (found := level.obstruction(eye + nudge, target + nudge))]
    return bool(stops) and float(np.ptp(stops, axis=0).max()) <= 4 * SLACK


def _is_walled_in(points: Floats, level: "LevelWorld") -> Bools:
    inside = np.all([level.is_in_an_obstacle(points + nudge) for nudge in _NUDGES], axis=0)
    return inside | (level.project(points, level.reach).spots == NO_SPOT)


def _is_in_the_open(points: Floats, reach: float, level: "LevelWorld") -> Bools:
    if not len(points):
        return np.empty(0, np.bool_)
    landed, spots = level.project(points, reach)
    room = level.level.navigation.agent_radius + SLACK
    is_near = (spots != NO_SPOT) & (lengths(np.nan_to_num(landed - points)[:, :2]) <= reach - SLACK)
    return is_near & (level.clearance(level.on_ground(points), 2 * room) >= room)


class Disagreements(Inspection):
    def __init__(self, recording: Recording, level: "LevelWorld") -> None:
        super().__init__(recording)
        self._level = level
        self.listed: list[Disagreement] = []
        self.count = 0
        self.spots = np.empty((0, 3))  # Here one of the two has something solid that the other lacks.
        self.obstacles: Counter[str] = Counter()  # The game sees through these.

    def inspect(self, decided: Decided, answers: Sequence[Answered]) -> None:
        level, counts, names = decided.level_then(self._level), Counter[str](), {}
        for kind, points, start in differences(answers, level):
            counts[kind] += len(points)
            if kind in ("walkable", "unwalkable"):
                self._add(points)
            elif kind == "seen" and start is not None:
                stops = list(filter(None, (level.obstruction(start, one) for one in points[:: len(points) // 4 + 1])))
                names |= dict.fromkeys(name for name, _ in stops)
                self._add(np.array([stop for _, stop in stops]).reshape(-1, 3))
        if counts:
            self.count += 1
            self.obstacles.update(names.keys())
            parts = [f"{KINDS[kind][0]} ({counted(count, KINDS[kind][1])})" for kind, count in counts.most_common(2)]
            words = "; ".join(parts) + f", at {first_few(names)}" * bool(names)
            if len(self.listed) < MOST_LISTED:
                self.listed.append(Disagreement(decided.place, decided.time, decided.entry.agent, words))

    def _add(self, points: Floats) -> None:
        if len(self.spots) < MOST_SPOTS:
            self.spots = np.unique(np.vstack([self.spots, np.round(2 * points) / 2]), axis=0)
