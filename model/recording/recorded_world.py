"""The world of one recorded decision: it gives the answers that were given then, and guesses none."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..declare.errors import InputError
from ..world.contract import NO_SPOT, QUESTIONS, World
from ..world.units import COORDINATE_LIMIT
from .calls import FORMS, Relay

# A point this near to one that was asked about is that point, so another language's last digits do no harm.
SAME = 1e-6
_MISSING = -1


class Answered(NamedTuple):
    question: str
    given: Sequence[Any]
    start: Floats  # These two have no rows where the question has no such argument.
    points: Floats
    parts: Sequence[Any]


class NotRecorded(InputError):
    def __init__(self, question: str) -> None:
        words = QUESTIONS["project" if question == "walk_ends" else question].words
        super().__init__(f"this needs {words} where the game was not asked, and there is no level to ask")


class RecordedWorld(Relay):
    """What was not recorded is asked of the level, point by point, if there is one."""

    def __init__(self, answers: Iterable[Answered], axes: int, level: World | None) -> None:
        self.axes, self._level, self.has_asked_the_level = axes, level, False
        self.recorded = list(answers)
        self._by_question: dict[str, list[Answered]] = defaultdict(list)
        for one in self.recorded:
            self._by_question[one.question] += _by_eye(one) if one.question == "sees" else [one]

    def answers(self, name: str) -> bool:
        return True

    def ask(self, question: str, *arguments: Any) -> Any:
        form = FORMS[question]
        given, start, points = form.split(arguments)
        if question == "sees":
            rows = [self._at(question, (eye[None], points), given, eye[None], points)[0] for eye in arguments[0]]
            return np.array(rows, np.bool_).reshape(len(arguments[0]), len(arguments[1]))
        if points is not None:
            return form.whole(*self._at(question, arguments, given, start, points))
        alike = self._alike(question, given, start)
        return form.whole(*alike[0].parts) if alike else self._from_level(question, arguments)

    def _from_level(self, question: str, arguments: Sequence[Any]) -> Any:
        if self._level is None:
            raise NotRecorded(question)
        self.has_asked_the_level = True
        return getattr(self._level, question)(*arguments)

    def _width(self, question: str) -> int:
        return 3 if question == "sees" else self.axes

    def _alike(self, question: str, given: Sequence[Any], start: Floats | None) -> list[Answered]:
        width = self._width(question)
        where = [] if start is None else start[:, :width].ravel().tolist()
        return [
            one
            for one in self._by_question[question]
            if _are_same(given, one.given) and _are_same(where, one.start[:, :width].ravel().tolist())
        ]

    def _at(
        self, question: str, arguments: Sequence[Any], given: Sequence[Any], start: Floats | None, points: Any
    ) -> Sequence[Any]:
        """The parts of the answer at these points, which several calls may have covered."""
        alike, width, count = self._alike(question, given, start), self._width(question), len(points)
        wanted = points[:, :width].tobytes()
        for one in alike:
            if len(one.points) == count and one.points[:, :width].tobytes() == wanted:
                return one.parts
        known = np.concatenate([np.empty((0, 3)), *(one.points for one in alike)])
        places = _places(known[:, :width], points[:, :width])
        pieces = [one.parts for one in alike]
        missing = np.flatnonzero(places == _MISSING)
        if len(missing):
            form = FORMS[question]
            some = [*arguments]
            some[form.arguments.index("points")] = points[missing]
            parts = form.parts_of(self._from_level(question, some))
            pieces.append([parts[0][0]] if question == "sees" else parts)
            places[missing] = len(known) + np.arange(len(missing))
        if not pieces:
            return [_EMPTY[kind] for kind in FORMS[question].parts] if question != "paths" else _no_paths(start)
        if question == "paths":
            return _as_one_forest(pieces, places)
        parts = [np.concatenate(column)[places] for column in zip(*pieces, strict=True)]
        if len(parts) == 2 and 0 < len(missing) < count:  # A level and a game number their spots differently.
            numbers = np.unique(parts[0].round(6), axis=0, return_inverse=True)[1].ravel()
            parts[1] = np.where(parts[1] == NO_SPOT, NO_SPOT, numbers)
        return parts


_EMPTY = {
    "numbers": np.empty(0),
    "truths": np.empty(0, np.bool_),
    "wholes": np.empty(0, np.int64),
    "positions": np.empty((0, 3)),
}


def _no_paths(start: Any) -> Sequence[Any]:
    return start, np.zeros(1, np.int64), np.zeros(1), _EMPTY["wholes"]


def _by_eye(one: Answered) -> list[Answered]:
    rows = one.parts[0].reshape(len(one.start), len(one.points))
    return [one._replace(start=eye[None], parts=[row]) for eye, row in zip(one.start, rows, strict=True)]


def _are_same(first: Sequence[Any], second: Sequence[Any]) -> bool:
    return first == second or (len(first) == len(second) and all(map(_is_same, first, second)))


def _is_same(first: Any, second: Any) -> bool:
    if isinstance(first, float | int) and isinstance(second, float | int):
        return math.isclose(min(first, COORDINATE_LIMIT), min(second, COORDINATE_LIMIT), rel_tol=0, abs_tol=SAME)
    return first == second


def _places(known: Floats, wanted: Floats) -> Ints:
    """Where each wanted point is among the known ones."""
    count = len(wanted)
    if not count or not len(known):
        return np.full(count, _MISSING)
    # A query that was spread over frames asked about the same points, a piece at a time.
    for first in np.flatnonzero((known[: max(len(known) - count + 1, 0)] == wanted[0]).all(axis=1))[:8].tolist():
        if np.array_equal(known[first : first + count], wanted):
            return np.arange(first, first + count)
    from scipy.spatial import KDTree

    # An infinite z stands for the highest floor, and so does a game's z far up.
    highest = (1e9, 1e9, COORDINATE_LIMIT)[: known.shape[1]]
    known, wanted = (np.nan_to_num(some).clip(-1e9, highest) for some in (known, wanted))
    away, places = KDTree(known).query(wanted, distance_upper_bound=2 * SAME)
    return np.where(np.isfinite(away), places, _MISSING)


def _as_one_forest(trees: Sequence[Sequence[Any]], places: Ints) -> Sequence[Any]:
    """Only the trees that lead to a wanted point are kept, since sight is asked about all of their nodes."""
    owners = np.repeat(np.arange(len(trees)), [len(ends) for *_, ends in trees])
    used, first, columns = set(owners[places].tolist()) or {0}, 0, []
    for index, (positions, parents, steps, ends) in enumerate(trees):
        count = len(parents) * (index in used)
        ends = np.where(ends < 0, -1, ends + first)
        columns.append((positions[:count], parents[:count] + first, steps[:count], ends))
        first += count
    *nodes, ends = map(np.concatenate, zip(*columns, strict=True))
    return *nodes, ends[places]
