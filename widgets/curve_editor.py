"""A test's curve over a histogram of its values, with handles for its filter bounds, range and points."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.arrays import EPSILON, Floats
from ..model.declare.errors import JsonPath
from ..model.declare.spec import Spec
from ..model.declare.tree import find
from ..model.declare.words import amount, figure, rounded
from ..model.picture.colours import ACCENT, DIM, INK, REJECTED, VOID, WARNING, faded, rgb
from ..model.picture.marks import Block, Dot, Mark, line, text
from ..model.query.assess import extent
from ..model.query.curves import Drawn
from ..model.query.tests import PointTest
from ..model.query.trace import Measured
from ..model.world.units import XY
from . import theme
from .controls import sketch
from .inputs import LEFT, RIGHT, Pointer
from .view import Element

HEIGHT, SIDE, TOP, BOTTOM, BINS = 124, 10, 20, 26, 40
TIP = (
    "Values and curve\nBars count the points with each value; red ones are rejected. Drag the amber bounds and the"
    " blue range ends. Double-click to add a curve point, drag it, and right-click to remove it."
)

Change = Callable[[str, JsonPath, Any], None]


@dataclass(frozen=True)
class _Axes:
    values: XY
    heights: XY
    width: float

    def x(self, value: Any) -> Any:
        return SIDE + (value - self.values[0]) / (self.values[1] - self.values[0]) * (self.width - 2 * SIDE)

    def y(self, height: Any) -> Any:
        share = (height - self.heights[0]) / (self.heights[1] - self.heights[0])
        return HEIGHT - BOTTOM - share * (HEIGHT - TOP - BOTTOM)

    def value_at(self, x: float) -> float:
        return float(np.interp(x, (SIDE, self.width - SIDE), self.values))

    def height_at(self, y: float) -> float:
        return float(np.interp(y, (TOP, HEIGHT - BOTTOM), self.heights[::-1]))


@dataclass(frozen=True)
class _Handle:
    path: JsonPath  # The path starts inside the test.
    at: XY


class CurveEditor:
    def __init__(self) -> None:
        self._held: tuple[_Handle, _Axes] | None = None

    def element(self, stored: PointTest, measured: Measured, width: float, change: Change) -> Element:
        """`stored` is the test as it is saved; a number in it that is bound has no handle."""
        axes = self._held[1] if self._held else _axes(measured, width)  # The axes hold still under a drag.
        handles = [one for one in _handles(measured, axes) if not _is_bound(find(stored, one.path))]
        marks = [
            Block((0, 0), (width, HEIGHT), theme.FIELD, 4),
            *_histogram(measured, axes),
            *_curve(measured, axes),
            *(mark for handle in handles for mark in _handle_marks(handle, measured, axes)),
        ]

        def pointed(event: Pointer) -> None:
            if event.kind == "press":
                self._press(event, handles, measured, axes, change)
            elif event.kind == "drag" and self._held:
                _drag(*self._held, event.at, measured, change)
            elif event.kind == "release":
                self._held = None

        return sketch(width, HEIGHT, marks, pointer=pointed, tip=TIP, name="curve")

    def _press(self, event: Pointer, handles: list[_Handle], measured: Measured, axes: _Axes, change: Change) -> None:
        def distance(handle: _Handle) -> float:
            on_line = handle.path[0] == "filter" and event.at[1] < HEIGHT - BOTTOM
            return abs(handle.at[0] - event.at[0]) + 3 if on_line else math.dist(handle.at, event.at)

        near, score = min(handles, key=distance, default=None), measured.test.score
        near = near if near is not None and distance(near) < 10 else None
        on_point = near is not None and "points" in near.path
        if event.double and score is not None and not on_point:
            places = np.linspace(0, 1, 2 if score.curve.kind == "linear" else 7)
            sampled = np.round(np.column_stack([places, score.curve.at(places)]), 2).tolist()
            points = score.curve.points if isinstance(score.curve, Drawn) else sampled
            points = sorted([*map(tuple, points), _point_at(event.at, measured, axes)])
            change("Add curve point", ("score", "curve"), {"type": "points", "points": points})
        elif near is not None and event.button == LEFT:
            self._held = near, axes
        elif near is not None and on_point and event.button == RIGHT and score and isinstance(score.curve, Drawn):
            points = [point for place, point in enumerate(score.curve.points) if place != near.path[-1]]
            change("Remove curve point", near.path[:-1], points)


def _is_bound(value: Any) -> bool:
    return isinstance(value, Spec) or (isinstance(value, tuple) and any(isinstance(part, Spec) for part in value))


def _axes(measured: Measured, width: float) -> _Axes:
    test, ends = measured.test, list(extent(measured.values))
    ends += [bound for bound in ((test.filter.min, test.filter.max) if test.filter else ()) if bound is not None]
    heights = [0.0, 1.0]
    if test.score is not None:
        ends += measured.range
        heights += extent(test.score.curve.at(np.linspace(0, 1, 101)))
    margin = (max(ends) - min(ends)) * 0.06 or 0.5
    return _Axes((min(ends) - margin, max(ends) + margin), (min(heights), max(heights)), width)


def _value_of(u: float, measured: Measured) -> float:
    low, high = measured.range
    return low + (high - low) * (1 - u if measured.test.score and measured.test.score.prefer == "low" else u)


def _point_at(at: XY, measured: Measured, axes: _Axes) -> XY:
    start, end = _value_of(0, measured), _value_of(1, measured)
    u = (axes.value_at(at[0]) - start) / (end - start) if abs(end - start) > EPSILON else 0.5
    return round(min(max(u, 0), 1), 2), round(axes.height_at(at[1]), 2)


def _handles(measured: Measured, axes: _Axes) -> list[_Handle]:
    rule, score, handles = measured.test.filter, measured.test.score, []
    for end in ("min", "max") if rule else ():
        if (bound := getattr(rule, end)) is not None:
            handles.append(_Handle(("filter", end), (axes.x(bound), 9)))
    if score is None or measured.range[1] - measured.range[0] < EPSILON:
        return handles
    handles += [_Handle(("score", "range", end), (axes.x(measured.range[end]), HEIGHT - BOTTOM + 6)) for end in (0, 1)]
    if isinstance(score.curve, Drawn):
        for place, (u, y) in enumerate(score.curve.points):
            handles.append(_Handle(("score", "curve", "points", place), (axes.x(_value_of(u, measured)), axes.y(y))))
    for key in ("centre", "midpoint", "threshold"):
        if (u := getattr(score.curve, key, None)) is not None:
            y = float(score.curve.at(np.array([u]))[0])
            handles.append(_Handle(("score", "curve", key), (axes.x(_value_of(u, measured)), axes.y(y))))
    return handles


def _drag(handle: _Handle, axes: _Axes, at: XY, measured: Measured, change: Change) -> None:
    span = axes.values[1] - axes.values[0]
    value, score = rounded(axes.value_at(at[0]), span), measured.test.score
    if handle.path[0] == "filter":
        change("Move filter bound", handle.path, value)
    elif handle.path[1] == "range" and score is not None and score.range is None:
        ends = [value if end == handle.path[2] else rounded(measured.range[end], span) for end in (0, 1)]
        change("Move range end", handle.path[:2], ends)
    elif handle.path[1] == "range":
        change("Move range end", handle.path, value)
    else:
        point = _point_at(at, measured, axes)
        change("Move curve point", handle.path, point if "points" in handle.path else point[0])


def _histogram(measured: Measured, axes: _Axes) -> list[Mark]:
    def counts(values: Floats) -> np.ndarray:
        return np.histogram(values[np.isfinite(values)], BINS, axes.values)[0]

    passed, total = counts(measured.values[measured.passed]), counts(measured.values)
    floor, scale = HEIGHT - BOTTOM, (HEIGHT - TOP - BOTTOM) / max(total.max(), 1)
    edges = axes.x(np.linspace(*axes.values, BINS + 1)).tolist()
    marks: list[Mark] = [line([(SIDE, floor), (axes.width - SIDE, floor)], theme.HOVER, 1)]
    for place in np.flatnonzero(total).tolist():
        left, right = edges[place], edges[place + 1] - 1
        middle, top = floor - float(passed[place] * scale), floor - max(float(total[place] * scale), 1)
        marks += [Block((left, middle), (right, floor), rgb(0x3C4A60))] if passed[place] else []
        marks += [Block((left, top), (right, middle), faded(REJECTED, 110))] if total[place] > passed[place] else []
    low, high = extent(measured.values)
    infinite = int(np.isinf(measured.values).sum())
    words = f"values {figure(low)} to {amount(high, measured.test.unit, 3)}" + (
        f"; {infinite} with no path" if infinite else ""
    )
    return [*marks, text((axes.width / 2, HEIGHT - 9), words, DIM, align=0.5)]


def _curve(measured: Measured, axes: _Axes) -> list[Mark]:
    if measured.test.score is None:
        return []
    values = np.linspace(*axes.values, 160)
    heights = measured.test.score.curved(values, *measured.range)
    return [line(np.column_stack([axes.x(values), axes.y(heights)]), ACCENT, 2)]


def _handle_marks(handle: _Handle, measured: Measured, axes: _Axes) -> list[Mark]:
    x, y = handle.at
    if handle.path[0] == "filter":
        is_min = handle.path[1] == "min"
        words = f"{'≥' if is_min else '≤'} {figure(find(measured.test, handle.path))}"
        leftward = x > axes.width - 60 or (is_min and x > 60)
        return [
            line([(x, y), (x, HEIGHT - BOTTOM)], WARNING),
            Block((x - 4, y - 6), (x + 4, y + 6), WARNING, 2),
            text((x + (-8 if leftward else 8), y), words, WARNING, align=float(leftward)),
        ]
    if handle.path[1] == "range":
        return [line([(x - 4, y + 4), (x, y - 4), (x + 4, y + 4)], ACCENT, 2.5, closed=True)]
    return [Dot((x, y), 4.5, INK, VOID)]
