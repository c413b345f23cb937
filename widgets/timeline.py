"""Utility over time, with bands for the target and the profile, and marks for what happened."""

import enum
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.declare.words import amount, figure
from ..model.history.history import History
from ..model.picture.colours import ACCENT, BAD, DIM, INK, VOID, WARNING, Colour, faded, shade
from ..model.picture.marks import SMALL, Block, Mark, Patch, label, line, shortened, text, text_width
from ..model.project.script import Cue
from ..model.world.units import XY
from . import theme
from .controls import sketch
from .inputs import LEFT, RIGHT, Pointer
from .view import Element

GUTTER, EDGE, RULER, LANE = 62, 10, 16, 17
_LONG_STEPS = (15, 30, 60, 120, 300, 600, 900, 1800, 3600)


class Listener(Protocol):
    def seek(self, time: float) -> None: ...
    def select_cue(self, index: int) -> None: ...
    def move_cue(self, index: int, time: float) -> None: ...
    def cue_menu(self, time: float, index: int | None) -> None: ...


class Marker(NamedTuple):
    colour: Colour
    tip: str
    click: Callable[[], object]
    sign: str = ""  # Without one it is a triangle.


class Place(enum.Enum):
    LANE = enum.auto()  # The row gets a lane of its own, under the bands.
    TOP = enum.auto()  # It lies along the top of the chart.
    FOOT = enum.auto()  # It stands on the bands.


class MarkerRow(NamedTuple):
    """One kind of thing that happened. Only the markers in view are asked for, by their place in `times`."""

    title: str
    times: Sequence[float]
    marker: Callable[[int], Marker]
    place: Place = Place.LANE


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    left: float
    right: float

    def x(self, time: float | Floats) -> Floats:
        return self.left + (np.asarray(time) - self.start) / (self.end - self.start) * (self.right - self.left)

    def time(self, x: float) -> float:
        return self.start + (x - self.left) / (self.right - self.left) * (self.end - self.start)

    def samples(self, tick: float, length: int) -> np.ndarray:
        """The ticks in view are thinned to about one for each pixel."""
        first, last = max(math.floor(self.start / tick), 0), min(math.ceil(self.end / tick), length - 1)
        return np.unique(
            np.linspace(first, last, max(min(last - first + 1, int(self.right - self.left)), 0)).round().astype(int)
        )

    def clipped(self, time: float | Floats) -> Floats:
        return np.clip(self.x(time), self.left, self.right)


def ruler(axis: Axis, top: float, bottom: float) -> Iterator[Mark]:
    wanted = (axis.end - axis.start) * 60 / (axis.right - axis.left)
    steps = 10 ** math.floor(math.log10(wanted)) * np.array([1, 2, 5, 10])
    step = min(one for one in (_LONG_STEPS if 10 < wanted <= _LONG_STEPS[-1] else steps) if one >= wanted)
    for number in range(math.ceil(axis.start / step), math.floor(axis.end / step + 1e-9) + 1):
        x, words = float(axis.x(number * step)), _time_text(float(number * step), axis.end)
        yield line([(x, top + RULER - 2), (x, bottom)], faded(DIM, 36), 1)
        yield text((min(x, axis.right + EDGE - text_width(words) / 2), top + 7), words, DIM, align=0.5)


def _time_text(time: float, end: float) -> str:
    return f"{time // 60:.0f}:{time % 60:02.0f}" if end > 120 and time.is_integer() else amount(time, "s", 6)


def band(
    title: str, values: np.ndarray, names: Sequence[str], colours: Sequence[Colour], tick: float, axis: Axis, top: float
) -> Iterator[Mark]:
    """A band's colour and words follow a series of places in `names`; negative is blank."""
    yield text((0, top + LANE / 2), shortened(title, axis.left - 4, SMALL), DIM)
    yield Block((axis.left, top + 1), (axis.right, top + LANE - 1), theme.FIELD)
    ticks = axis.samples(tick, len(values))
    starts = np.flatnonzero(np.diff(values[ticks], prepend=-9))
    edges = axis.clipped(np.append(ticks[starts], ticks[-1:] + 1) * tick).tolist()
    for value, left, right in zip(values[ticks[starts]].tolist(), edges, edges[1:], strict=False):
        if value >= 0:
            yield Block((left, top + 1), (right, top + LANE - 1), colours[value])
            if right - left > 26:
                yield text((left + 4, top + LANE / 2), shortened(names[int(value)], right - left - 6, SMALL), VOID)


class Timeline:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._view: XY | None = None
        self._held_cue: int | None = None
        self._last_x = 0.0
        self._drawn: tuple[Hashable, list[Mark]] = (None, [])
        self.axis = Axis(0, 1, 0, 1)
        self._cues: Sequence[Cue] = ()
        self._markers: list[tuple[float, float, Marker]] = []
        self._bands_top = 0.0
        self._duration = 1.0
        self._tip = ""

    def element(
        self,
        history: History | None,
        length: int,
        duration: float,
        now: float,
        cues: Sequence[Cue] | None,
        chosen_cue: int | None,
        colours: Mapping[str, Colour],
        size: XY,
        rows: Sequence[MarkerRow] = (),
    ) -> Element:
        """A recording has no `cues`."""
        start, end = self._view if self._view and self._view[1] <= duration else (0, duration)
        axis = self.axis = Axis(start, end, GUTTER, size[0] - EDGE)
        self._cues, self._duration = cues or (), duration
        lanes = [one.title for one in rows if one.place is Place.LANE]
        lanes_top = size[1] - LANE * (1 + len(lanes))
        self._bands_top = lanes_top - LANE * (len(history.bands()) if history else 0)
        if (key := (history, length, axis, size, lanes_top, tuple(colours.items()))) != self._drawn[0]:
            recorded = self._history(history, length, colours, size) if history else ()
            ground = Block((GUTTER, RULER), (axis.right, self._bands_top), theme.FIELD)
            self._drawn = key, [ground, *ruler(axis, 0, self._bands_top), *recorded]
        x = float(axis.x(now))
        playhead = [line([(x, 4), (x, size[1])], INK, 1.5), Patch([[x - 5, 0], [x + 5, 0], [x, 8]], INK)]
        self._markers = list(self._placed(rows, lanes_top))
        titles = [text((0, lanes_top + LANE * (place + 0.5)), title, DIM) for place, title in enumerate(lanes)]
        layers = (
            self._drawn[1],
            [] if cues is None else list(self._cue_marks(chosen_cue, colours)),
            playhead if start <= now <= end else [],
            [*titles, *(mark for one in self._markers for mark in _marker_marks(*one))],
        )
        return sketch(*size, *layers, pointer=self._pointed, name="timeline", tip=self._tip)

    def _history(self, history: History, length: int, colours: Mapping[str, Colour], size: XY) -> Iterator[Mark]:
        axis, tick, top = self.axis, history.clock.tick, self._bands_top
        yield from _utility(history, length, axis, colours, RULER + LANE + 4, top - 12)
        for place, (title, values, names) in enumerate(history.bands()):
            shades = [colours.get(name, DIM) if not place else shade(k) for k, name in enumerate(names)]
            yield from band(title, values[:length], names, shades, tick, axis, top + place * LANE)
        y = size[1] - LANE / 2
        yield text((0, y), "evaluated", DIM)
        yield from work_bars(history, length, axis, y + 6, 12)
        for x in thinned(axis, np.array([at * tick for at, _ in history.events]), 3)[1].tolist():
            yield Patch([[x - 3, y + 8], [x + 3, y + 8], [x, y + 3]], WARNING)

    def _placed(self, rows: Sequence[MarkerRow], lane_top: float) -> Iterator[tuple[float, float, Marker]]:
        """Each marker in view comes with its middle. Signs at one moment stand side by side."""
        for one in rows:
            y = {Place.LANE: lane_top + LANE / 2, Place.TOP: RULER + LANE + 10, Place.FOOT: self._bands_top - 4}
            lane_top, last = lane_top + LANE * (one.place is Place.LANE), -math.inf
            places, xs = thinned(self.axis, np.array(one.times), 0 if one.place is Place.TOP else 2)
            for place, x in zip(places.tolist(), xs.tolist(), strict=True):
                marker = one.marker(place)
                last = max(x, last + 18) if marker.sign else x
                yield last, y[one.place], marker

    def _marker_at(self, at: XY) -> Marker | None:
        near = (one for one in self._markers if abs(one[0] - at[0]) < 7 and abs(one[1] - at[1]) <= LANE / 2)
        return min(near, key=lambda one: abs(one[0] - at[0]), default=(0, 0, None))[2]

    def _cue_marks(self, chosen: int | None, colours: Mapping[str, Colour]) -> Iterator[Mark]:
        y = RULER + LANE / 2
        yield text((0, y), "script", DIM)
        yield line([(GUTTER, RULER + LANE), (self.axis.right, RULER + LANE)], theme.RAISED, 1)
        if not self._cues:
            yield text((GUTTER + 8, y), "Right-click to add an event or an expectation", theme.MUTED)
        for index, x in self._cue_places():
            cue, size = self._cues[index], 7 if index == chosen else 5
            corners = [[x, y - size], [x + size, y], [x, y + size], [x - size, y]]
            yield Patch(corners, DIM if cue.entity is None else colours.get(cue.entity, BAD))
            if index == chosen:
                yield line(corners, INK, 2, closed=True)

    def _cue_places(self) -> list[tuple[int, float]]:
        """Cues at one moment stand side by side, so that each can be taken."""
        places, last = [], -math.inf
        for index in sorted(range(len(self._cues)), key=lambda index: self._cues[index].time)[:2000]:
            if self.axis.start <= self._cues[index].time <= self.axis.end:
                x = float(self.axis.x(self._cues[index].time))
                last = last + 6 if x < last + 1 and x > last - 24 else x
                places.append((index, last))
        return places

    def _cue_at(self, at: XY) -> int | None:
        near = [(abs(x - at[0]), index) for index, x in self._cue_places() if abs(x - at[0]) < 7]
        return min(near)[1] if near and RULER <= at[1] <= RULER + LANE else None

    def _pointed(self, event: Pointer) -> None:
        axis, x = self.axis, event.at[0]
        time, cue = min(max(axis.time(x), 0), self._duration), self._cue_at(event.at)
        marker = self._marker_at(event.at)
        self._tip = marker.tip if marker else ""
        if cue is not None:
            self._tip = f"{amount(self._cues[cue].time, 's')}\n{self._cues[cue].describe()}"
        if event.kind == "wheel":
            span = min(max((axis.end - axis.start) / 1.3**event.wheel, 0.5), self._duration)
            self._look(time - span * (x - axis.left) / (axis.right - axis.left), span)
        elif event.button != LEFT and event.kind == "drag":
            self._look(axis.start + axis.time(self._last_x) - axis.time(x), axis.end - axis.start)
        elif event.button == RIGHT and event.kind == "release" and not event.dragged:
            self.listener.cue_menu(time, cue)
        elif event.button == LEFT and event.kind == "press":
            self._held_cue = cue
            if cue is not None:
                self.listener.select_cue(cue)
            elif marker is not None:
                marker.click()
            else:
                self.listener.seek(time)
        elif event.kind == "drag":
            self.listener.seek(time) if self._held_cue is None else self.listener.move_cue(self._held_cue, time)
        self._last_x = x

    def _look(self, start: float, span: float) -> None:
        start = min(max(start, 0), self._duration - span)
        self._view = (start, start + span) if span < self._duration else None


def thinned(axis: Axis, times: Floats, apart: int) -> tuple[Ints, Floats]:
    """The places and the pixels of the moments in view, from the left, with at most one in every few pixels."""
    places = np.flatnonzero((times >= axis.start) & (times <= axis.end))
    xs = axis.x(times[places])
    kept = np.unique(xs // apart, return_index=True)[1] if apart else np.argsort(xs, kind="stable")
    return places[kept], xs[kept]


def _marker_marks(x: float, y: float, marker: Marker) -> list[Mark]:
    if marker.sign:
        return label((x, y), marker.sign, marker.colour)
    return [Patch([[x - 4, y - 4], [x + 4, y - 4], [x, y + 4]], marker.colour)]


def work_bars(history: History, length: int, axis: Axis, foot: float, height: float) -> Iterator[Mark]:
    """A tick's bar is as tall as the share of the candidates that it tested. It is grey while no decision is made."""
    ticks, tick = np.flatnonzero(history.evaluated[:length] | (history.tested[:length] > 0)), history.clock.tick
    places, xs = thinned(axis, ticks * tick, 2)
    width = float(np.clip(axis.x(tick) - axis.x(0) - 2, 1, 4))
    for at, x in zip(ticks[places].tolist(), xs.tolist(), strict=True):
        tall = max(height * int(history.tested[at]) / max(len(history.names), 1), 2)
        yield Block(
            (x, foot - tall), (x + width, foot), faded(ACCENT, 200) if history.evaluated[at] else faded(DIM, 170)
        )


def _utility(
    history: History, length: int, axis: Axis, colours: Mapping[str, Colour], top: float, bottom: float
) -> Iterator[Mark]:
    """Each candidate has a line, broken where it is filtered out or unknown, and bold while it is the target."""
    ticks = axis.samples(history.clock.tick, length)
    totals, xs = history.totals[ticks], axis.clipped(ticks * history.clock.tick)
    if not np.isfinite(totals).any():
        return
    low, high = float(np.nanmin(totals)), float(np.nanmax(totals))
    low, high = (low, high) if high - low > 1e-6 else (low - 0.5, high + 0.5)
    yield text((GUTTER - 6, top + 3), figure(high), DIM, align=1)
    yield text((GUTTER - 6, bottom - 2), figure(low), DIM, align=1)
    yield text((0, (top + bottom) / 2), "utility", DIM)
    ys = bottom - (totals - low) / (high - low) * (bottom - top)
    for column, name in enumerate(history.names[:40]):
        state = np.where(np.isnan(ys[:, column]), 0, 1 + (history.targets[ticks] == column))
        starts = np.flatnonzero(np.diff(state, prepend=-1)).tolist()
        for first, last in zip(starts, [*starts[1:], len(state)], strict=True):
            if state[first]:
                points = np.column_stack([xs, ys[:, column]])[first : last + 1]
                points[-1, 1] = ys[last - 1, column] if np.isnan(points[-1, 1]) else points[-1, 1]
                yield line(points, colours.get(name, DIM), 2.5 if state[first] == 2 else 1.2)
