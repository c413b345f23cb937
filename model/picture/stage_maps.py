"""The stages of one option's run as very small heatmaps, which all frame its projected points alike."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import EPSILON, Bools, Bytes, Floats, Ints
from ..debugger.stages import Stage
from ..query.assess import extent
from ..query.trace import DUPLICATE, NOT_PROJECTED, SURVIVED, Trace
from .colours import CLEAR, DIM, HEAT, REJECTED, faded, ramp

Size = tuple[int, int]
LEFT_IN, OUT, TAKEN_OUT, PICKED = DIM, faded(DIM, 45), REJECTED, (255, 255, 255, 255)
MOST_RINGED = 5


class StageMaps:
    """Which point each pixel shows is worked out once, so a map costs its pixels and not its points."""

    def __init__(self, trace: Trace, y_up: bool) -> None:
        self.trace, self.y_up = trace, y_up
        self._laid_out: tuple[Size, Ints, Ints] | None = None

    def image(self, stage: Stage, size: Size) -> Bytes:
        if self._laid_out is None or self._laid_out[0] != size:
            self._laid_out = size, *self._lay_out(size)
        _, owners, pixels = self._laid_out
        image = np.full((*owners.shape, 4), CLEAR, np.uint8)
        image[owners >= 0] = self._colours(stage, owners[owners >= 0])
        if stage.kind == "pick":
            (rows, columns), radius = np.indices(owners.shape), max(size[1] / 9, 3)
            for x, y in pixels.tolist():
                image[np.abs(np.hypot(columns - x, rows - y) - radius) < 0.8] = PICKED
        return image

    def _lay_out(self, size: Size) -> tuple[Ints, Ints]:
        """The point that each pixel shows, or -1, and the pixels of the picks that are ringed."""
        trace, owners = self.trace, np.full(size[::-1], -1)
        fates, picked = trace.ranked.fates, trace.picked[:MOST_RINGED]
        lost, placed = (_scattered(one, 2 * owners.size) for one in (fates == NOT_PROJECTED, fates >= SURVIVED))
        points = np.concatenate([lost, placed, picked])
        if not len(points):
            return owners, np.empty((0, 2), np.int64)
        spots = trace.generated.take(lost, axis=0), trace.points.positions.take(points[len(lost) :], axis=0)
        xy = np.concatenate(spots)[:, :2] * (1, -1 if self.y_up else 1)
        framed = xy[len(lost) :] if len(placed) else xy
        low, high = (np.array([end(column) for column in framed.T]) for end in (np.min, np.max))
        spacing, largest = max(float(self.trace.points.spacing), EPSILON), max(min(size) // 7, 2)
        scale = float(((np.array(size) - largest) / np.maximum(high - low, spacing)).min())
        pixels = ((xy - (low + high) / 2) * scale + np.array(size) / 2).clip(-1, size).astype(np.int64)
        columns, rows = pixels[: len(lost) + len(placed)].T
        shown = np.flatnonzero((columns >= 0) & (rows >= 0) & (columns < size[0]) & (rows < size[1]))
        owners[rows[shown], columns[shown]] = points[shown]
        side = min(max(math.ceil(spacing * scale), 2), largest)
        for axis in (0, 1):
            margins = [((side - 1) // 2, side // 2) if one == axis else (0, 0) for one in (0, 1)]
            owners = sliding_window_view(np.pad(owners, margins, constant_values=-1), side, axis).max(axis=-1)
        return owners, pixels[len(columns) :]

    def _colours(self, stage: Stage, points: Ints) -> Floats:
        ranked = self.trace.ranked
        fates, colours = ranked.fates[points], np.full((len(points), 4), LEFT_IN, np.float64)
        if stage.kind == "generated":
            return colours
        colours[(fates == NOT_PROJECTED) | (fates == DUPLICATE)] = TAKEN_OUT if stage.kind == "projected" else OUT
        place = len(ranked.tests) if stage.kind == "pick" else ranked.place_of(stage.test)
        if place is None:
            return colours
        values = ranked.totals if stage.kind == "pick" else ranked.tests[place].scores
        # Only the survivors of every filter are scored.
        colours[(fates >= 0) & ((fates < place) | (values is not None))] = OUT
        colours[fates == place] = TAKEN_OUT
        if values is not None:
            (low, high), scored = extent(values[ranked.survivors]), fates == SURVIVED
            shares = (values[points[scored]] - low) / (high - low) if high > low else np.full(scored.sum(), 0.5)
            colours[scored] = ramp(HEAT, np.nan_to_num(shares))
        return colours


def _scattered(wanted: Bools, most: int) -> Ints:
    """So many of the wanted points. Steps of the golden ratio fall on no pattern that a generator makes."""
    points = np.flatnonzero(wanted)
    if len(points) <= most:
        return points
    return points.take(np.sort(np.arange(most) * (math.sqrt(5) - 1) / 2 % 1 * len(points)).astype(np.int64))


class StageMap(NamedTuple):
    maps: StageMaps
    stage: Stage
