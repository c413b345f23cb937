"""What an evaluation leaves behind: arrays for each stage and test. Every view reads these."""

import enum
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, spread
from ..declare.errors import InputError
from .generators import Generator
from .picking import Pick
from .points import Points
from .scoring import best_first, comparable
from .tests import PointTest

# A point's fate is one of these, or the place in `tests` of the first test that rejected it.
SURVIVED, NOT_PROJECTED, DUPLICATE = -1, -2, -3


@dataclass(frozen=True)
class Measured:
    """One test's findings, with an entry for every generated point; NaN where there is none."""

    index: int  # This is its place in the option, counting tests that are off.
    test: PointTest  # Its dynamic values are resolved.
    values: Floats
    passed: Bools
    seconds: float
    range: tuple[float, float] = (0.0, 1.0)
    # A test that scores has the survivors here, and the curve's height for each.
    heights: tuple[Ints, Floats] | None = None

    @cached_property
    def curved(self) -> Floats | None:
        return self.heights and spread(self.heights[1], self.heights[0], len(self.values))

    @cached_property
    def scores(self) -> Floats | None:
        return None if self.curved is None or self.test.score is None else self.test.score.weight * self.curved


@dataclass(frozen=True)
class Ranked:
    """Points after filtering and scoring."""

    tests: tuple[Measured, ...]
    fates: Ints
    totals: Floats
    method: str
    survivors: Ints

    @cached_property
    def ranking(self) -> Ints:
        """The survivors, best first."""
        return self.survivors[best_first(self.totals[self.survivors])]

    def winner(self) -> Ints:
        """The start of the ranking, without sorting the rest."""
        totals = comparable(self.totals.take(self.survivors))
        return self.survivors[[totals.argmax()] if len(totals) else slice(0)]

    def fate_names(self) -> list[str | None]:
        """Indexed by fate, the negative ones included."""
        return [*(measured.test.id for measured in self.tests), "duplicate", "projection", None]

    def placed(self) -> Bools:
        return self.fates >= SURVIVED

    def left_after(self, place: int) -> Bools:
        """The points that are still in after the filter of `tests[place]`."""
        return (self.fates == SURVIVED) | (self.fates > place)

    def place_of(self, index: int) -> int | None:
        return next((place for place, measured in enumerate(self.tests) if measured.index == index), None)


@dataclass(frozen=True)
class Trace:
    """One option that was run."""

    generator: Generator
    pick: Pick
    generated: Floats
    points: Points  # These are projected, and NaN where that failed.
    ranked: Ranked
    pool: Ints  # The pick could return these points, of which the best is first.
    picked: Ints
    off: dict[int, str]  # This says why a test did not run, by its place in the option.
    warnings: tuple[str, ...]
    seconds: dict[str, float]  # The tests keep their own times.

    @property
    def duration(self) -> float:
        return sum(self.seconds.values()) + sum(measured.seconds for measured in self.ranked.tests)

    def to_json(self) -> list[dict[str, Any]]:
        ranked, names = self.ranked, self.ranked.fate_names()
        values = {measured.test.id: measured.values.tolist() for measured in ranked.tests}
        scores = {one.test.id: one.scores.tolist() for one in ranked.tests if one.scores is not None}
        columns = (
            self.generated.tolist(),
            self.points.positions.tolist(),
            ranked.fates.tolist(),
            ranked.totals.tolist(),
        )
        return [
            {
                "generated": generated,
                "position": None if fate == NOT_PROJECTED else position,
                "rejected_by": names[fate],
                "values": _at(values, index),
                "scores": _at(scores, index),
                "total": _strict(total),
            }
            for index, (generated, position, fate, total) in enumerate(zip(*columns, strict=True))
        ]


def _strict(number: float) -> float | None:
    return number + 0.0 if math.isfinite(number) else None


def _at(columns: dict[str, list[float]], index: int) -> dict[str, float | None]:
    return {name: _strict(column[index]) for name, column in columns.items() if not math.isnan(column[index])}


class Status(enum.Enum):
    ANSWERED = "answered"
    NOTHING = "found nothing"
    OFF = "is off"
    UNNEEDED = "was not needed"
    UNKNOWN = "is not known"
    BROKEN = "cannot run"


@dataclass(frozen=True)
class Attempt:
    """What became of one option."""

    index: int
    name: str
    status: Status
    reason: str = ""
    trace: Trace | None = None
    error: InputError | None = None


@dataclass(frozen=True)
class PickedPoint:
    position: tuple[float, float, float]
    total: float
    entity: str | None


@dataclass(frozen=True)
class Result:
    """The answer to a query: `option`, `picked`, `warnings` and `to_json` are public."""

    attempts: tuple[Attempt, ...] = field(repr=False)

    @property
    def answer(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.status is Status.ANSWERED), None)

    @property
    def option(self) -> str | None:
        """The name of the option that answered."""
        return self.answer.name if self.answer else None

    @cached_property
    def picked(self) -> list[PickedPoint]:
        """Best first; empty if no option found a point."""
        if self.answer is None or (trace := self.answer.trace) is None:
            return []
        positions, totals = (
            trace.points.positions[trace.picked].tolist(),
            trace.ranked.totals[trace.picked].tolist(),
        )
        entities = map(trace.points.entity, trace.picked)
        return [
            PickedPoint(tuple(position), total, entity and entity.id)
            for position, total, entity in zip(positions, totals, entities, strict=True)
        ]

    @property
    def warnings(self) -> list[str]:
        return [warning for _, trace in self.tried() for warning in trace.warnings]

    def tried(self) -> list[tuple[Attempt, Trace]]:
        return [(one, one.trace) for one in self.attempts if one.trace and one.status is not Status.UNNEEDED]

    def picked_points(self) -> Points:
        trace = self.answer and self.answer.trace
        return trace.points.take(trace.picked) if trace else Points.at(np.empty((0, 3)))

    def to_json(self, trace: bool = False) -> dict[str, Any]:
        """What `navscope run --json` prints."""
        picked = [{"position": list(p.position), "total": _strict(p.total), "entity": p.entity} for p in self.picked]
        data = {"option": self.option, "picked": picked, "warnings": self.warnings}
        if trace:
            data["trace"] = [{"option": attempt.name, "points": one.to_json()} for attempt, one in self.tried()]
        return data

    def __repr__(self) -> str:
        return f"Result(option={self.option!r}, picked={self.picked!r}, warnings={self.warnings!r})"
