"""A sweep as something to paint: a layer over the level for a moved entity, or a chart for a varied number."""

from collections.abc import Iterator

import numpy as np

from ..arrays import EPSILON, Bools, Floats
from ..declare.errors import InputError, unknown
from ..declare.words import figure
from ..query.assess import extent
from ..tuning.sweep_plans import Move, Vary
from ..tuning.sweeps import LARGEST_SQUARE, Sweep
from ..world.units import XY
from . import colours
from .layers import Group, Layer, Look
from .marks import TEXT, Block, Dot, Mark, cross, line, shortened, text

MAPS = {
    "total": "Best total",
    "option": "Which option",
    "nothing": "Nothing found",
    "picks": "Picks per square",
    "jumps": "Jump of the pick, m",
}


_CHART_LEFT, _CHART_RIGHT = 56, 20


def check_map(show: str) -> None:
    if show not in MAPS:
        raise InputError(unknown("map", show, MAPS))


def sweep_layer(sweep: Sweep, show: str) -> Layer:
    """The layer of one of the MAPS. For a varied number it is always the picks, coloured by that number."""
    check_map(show)
    change, axes = sweep.plan.change, 3 if sweep.plan.project.level.has_floors else 2
    if isinstance(change, Vary):
        picks = Group(Look.HEAT, "picks", sweep.picks[sweep.found, :axes], sweep.inputs[sweep.found, 0])
        return Layer(f"Pick by {change.name}", 1.0, [picks], (change.low, change.high))
    if show == "picks":
        xy, counts = sweep.piles(size := min(change.spacing, LARGEST_SQUARE))
        heat = counts.astype(np.float64)
        return Layer(MAPS[show], size, [Group(Look.HEAT, "squares", xy, heat)], extent(heat))
    return _by_position(sweep, change, show)


def _by_position(sweep: Sweep, change: Move, show: str) -> Layer:
    corner, near = np.array(sweep.plan.project.level.bounds[:2]), sweep.nearest_done
    # Samples are drawn at their squares' middles.
    xy = corner + ((sweep.inputs[:, :2] - corner) // change.spacing + 0.5) * change.spacing
    xy = np.hstack([xy, sweep.inputs[:, 2:]])
    found, nothing = sweep.found[near], sweep.nothing[near]
    if show == "nothing":
        groups = [Group(Look.FAINT, "find a point", xy[found]), _flat("find nothing", xy[nothing], colours.BAD)]
        return Layer(MAPS[show], change.spacing, groups)
    empty = Group(Look.REJECTED, "find nothing", xy[nothing])
    if show == "option":
        groups = [
            _flat(
                shortened(name or f"option {index + 1}", 90), xy[sweep.options[near] == index], colours.distinct(index)
            )
            for index, name in enumerate(sweep.option_names)
        ]
        return Layer(MAPS[show], change.spacing, [empty, *reversed(groups)])
    values = _values(sweep, show)[near][found]
    return Layer(
        MAPS[show], change.spacing, [empty, Group(Look.HEAT, "find a point", xy[found], values)], extent(values)
    )


def _flat(words: str, xy: Floats, colour: colours.Colour) -> Group:
    return Group(Look.HEAT, words, xy, colour=colour)


def _values(sweep: Sweep, show: str) -> Floats:
    return sweep.jumps if show == "jumps" else sweep.best_totals


def chart_value(change: Vary, x: float, left: float, right: float) -> float:
    """The value at a pixel of a chart that spans from `left` to `right`."""
    return float(np.interp(x, (left + _CHART_LEFT, right - _CHART_RIGHT), (change.low, change.high)))


def chart_marks(sweep: Sweep, show: str, low: XY, high: XY) -> Iterator[Mark]:
    """The best total, or the jumps, against a varied number, in a box of pixels. Colours tell the options apart."""
    change, show = sweep.plan.change, "jumps" if show == "jumps" else "total"
    assert isinstance(change, Vary)
    left, right, top, bottom = low[0] + _CHART_LEFT, high[0] - _CHART_RIGHT, low[1] + 40, high[1] - 44
    values = _values(sweep, show)
    least, most = extent(values)
    shares = (values - least) / (most - least) if most - least > EPSILON else np.full(len(values), 0.5)
    x = left + (sweep.inputs[:, 0] - change.low) / (change.high - change.low) * (right - left)
    pixels = np.column_stack([x, bottom - 8 - np.clip(shares, 0, 1) * (bottom - 8 - top)])

    yield Block(low, high, colours.BLOCKED, 6)
    yield text((left, low[1] + 18), MAPS[show], size=TEXT)
    yield line([(left, top - 6), (left, bottom), (right, bottom)], colours.DIM, 1)
    for y, value in ((top, most), (bottom - 8, least)) if sweep.found.any() else ():
        yield text((left - 8, y), figure(value), colours.DIM, align=1)
    for share in np.linspace(0, 1, 5).tolist():
        at = left + share * (right - left)
        yield line([(at, bottom), (at, bottom + 4)], colours.DIM, 1)
        yield text((at, bottom + 14), figure(change.low + share * (change.high - change.low)), colours.DIM, align=0.5)
    yield text(((left + right) / 2, bottom + 32), shortened(change.label, right - left), align=0.5)

    key, run = left + 170.0, np.flatnonzero(sweep.done)
    run = run[:: len(run) // 600 + 1]  # More samples would not show.
    for index, name in enumerate(sweep.option_names):
        if (answers := sweep.options[run] == index).any():
            colour = colours.distinct(index)
            for stretch in _stretches(answers):
                yield from [line(pixels[run[stretch]], colour, 2)] if len(stretch) > 1 else []
            yield from (Dot((x, y), 2.5, colour) for x, y in pixels[run[answers]].tolist())
            if key + 160 <= right:
                yield from (Dot((key, low[1] + 18), 4, colour), text((key + 10, low[1] + 18), shortened(name, 150)))
                key += 170
    for at in x[run[sweep.nothing[run]]].tolist():
        yield from cross((at, bottom), 3.5, colours.REJECTED)
    if sweep.nothing.any():
        yield text((right, bottom + 32), "× finds nothing", colours.REJECTED, align=1)


def _stretches(flags: Bools) -> list[np.ndarray]:
    places = np.flatnonzero(flags)
    return np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
