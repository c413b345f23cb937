"""What a test does with its values: keep or reject, and score."""

import functools
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from ..arrays import EPSILON, Bools, Floats, Ints
from ..declare.errors import InputError
from ..declare.hints import Choice, Number, Numbers, Part
from ..declare.spec import Spec
from .curves import CURVES, Curve, Linear

WEIGHT = Number("Weight", "How much this test counts. It may be negative.", slider=(-5, 5), always_saved=True)


class Filter(Spec):
    """Rejects the points whose value is outside the bounds (inclusive), or is not the wanted yes or no."""

    equals: Annotated[
        bool | None,
        Choice("Keep", "Yes is any value but 0.", words={True: "yes", False: "no"}, unset="within bounds"),
    ] = None
    min: Annotated[float | None, Number("At least", start=0)] = None
    max: Annotated[float | None, Number("At most", start=10)] = None

    def check(self) -> None:
        if (self.equals is None) == (self.min is None and self.max is None):
            raise InputError('a filter needs either "equals", or one or both of "min" and "max"')

    def passes(self, values: Floats) -> Bools:
        if self.equals is not None:
            return values != 0 if self.equals else values == 0
        low = -np.inf if self.min is None else self.min - EPSILON
        high = np.inf if self.max is None else self.max + EPSILON
        return (values >= low) & (values <= high)


class Score(Spec):
    """Turns a value into weight × curve(u), where u is the value's place in the range, from 0 to 1."""

    weight: Annotated[float, WEIGHT] = 1.0
    range: Annotated[
        tuple[float, float] | None,
        Numbers(
            "Range",
            "The values at which u is 0 and 1. Automatic is 0 to 1 for yes/no, else the survivors' lowest and highest.",
            parts=("low", "high"),
            unset="automatic",
            start=(0, 10),
        ),
    ] = None
    prefer: Annotated[str, Choice("Prefer", "Low takes 1 - u.", words={"high": "high", "low": "low"})] = "high"
    curve: Annotated[Curve, Part("Curve", of=CURVES)] = Field(default_factory=Linear)

    def curved(self, values: Floats, low: Floats | float, high: Floats | float) -> Floats:
        """curve(u) for values in a range. An infinite value counts as the top of the range."""
        span = high - low
        if isinstance(span, np.ndarray) or span < EPSILON:
            u = np.where(span < EPSILON, 0.5, (values - low) / np.maximum(span, EPSILON))
        else:
            u = (values - low) / span
        u = np.minimum(np.maximum(u, 0.0, out=u), 1.0, out=u)
        return self.curve.at(1 - u if self.prefer == "low" else u)


def total_of(scores: Sequence[Floats], method: str, count: int) -> Floats:
    if not scores:
        return np.full(count, 1.0 if method == "product" else 0.0)
    return functools.reduce(np.multiply if method == "product" else np.add, scores) + 0.0


def comparable(totals: Floats) -> Floats:
    """Totals without the rounding noise that would otherwise break a tie."""
    return np.rint(totals * 1e9) / 1e9


def best_first(totals: Floats) -> Ints:
    """Their places, by falling total. The first of equals comes first."""
    keys = -comparable(totals)
    if len(keys) < 1000:
        return keys.argsort(kind="stable")
    order = keys.argsort()  # This is several times quicker than a stable sort, and ties are put in order below.
    ties = np.cumsum(np.diff(keys[order], prepend=keys[order[:1]]) > 0) * len(keys)
    return np.sort(ties + order) - ties
