"""A stage of a trace as points to draw: where, in what shape and with what value."""

import enum
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Floats, lengths
from ..debugger.comparison import compare
from ..debugger.pinning import shown_positions
from ..debugger.stages import Stage, stage_title, times_picked
from ..level.level import Level
from ..query.assess import extent
from ..query.trace import DUPLICATE, NOT_PROJECTED, SURVIVED, Trace
from .colours import CHANGE, HEAT, Colour


class Look(enum.Enum):
    FAINT = enum.auto()  # A small dot marks a point that is out for some other reason.
    REJECTED = enum.auto()  # A cross marks a point that this stage rejects.
    PLAIN = enum.auto()  # A round dot marks a point that is still in, but not scored.
    HEAT = enum.auto()  # A square has the colour of the point's value.


@dataclass(frozen=True)
class Group:
    look: Look
    words: str
    xy: Floats  # Among floors, each row has a z as well.
    values: Floats | None = None
    colour: Colour | None = None  # If given, this replaces the look's colour and the colours of values.


@dataclass(frozen=True)
class Layer:
    title: str
    spacing: float
    groups: list[Group]
    range: tuple[float, float] | None = None
    stops: list[int] = field(default_factory=lambda: HEAT)
    arrows: Floats | None = None  # A row is (from x, from y, to x, to y), or two positions among floors.
    picks: Floats | None = None


def mark_size(trace: Trace, level: Level | None = None) -> float:
    """The size of a point's mark in metres. Marks fill the gaps, but a few far apart do not become slabs."""
    spacing, largest = float(trace.points.spacing), 1.5 * (level.navigation.scale() if level else 1.0)
    if spacing <= largest or not len(trace.generated):
        return min(spacing, largest)
    return min(spacing, max(largest, max(float(np.ptp(trace.generated[:, axis])) for axis in (0, 1)) / 20))


def layer_of(trace: Trace, stage: Stage, frozen: Trace | None = None, level: Level | None = None) -> Layer:
    axes = 3 if level and level.has_floors else 2
    ranked, xy = trace.ranked, shown_positions(trace, axes)
    placed, survived = ranked.placed(), ranked.fates == SURVIVED
    base = Layer(stage_title(stage, trace), mark_size(trace, level), [])

    def group(look: Look, words: str, which: Bools, values: Floats | None = None) -> Group:
        return Group(look, words, xy[which], None if values is None else values[which])

    def heat(which: Bools, values: Floats, words: str, *others: Group) -> Layer:
        return replace(base, groups=[*others, group(Look.HEAT, words, which, values)], range=extent(values[which]))

    if stage.kind == "generated":
        return replace(base, groups=[Group(Look.PLAIN, "generated", trace.generated[:, :axes])])
    if stage.kind == "projected":
        moves = np.stack([trace.generated, trace.points.positions], axis=1)[ranked.fates != NOT_PROJECTED, :, :axes]
        moves = moves[lengths(moves[:, 1, :2] - moves[:, 0, :2]) > 1e-6]
        groups = [
            group(Look.FAINT, "duplicate", ranked.fates == DUPLICATE),
            group(Look.REJECTED, "no node in reach", ranked.fates == NOT_PROJECTED),
            group(Look.PLAIN, "projected", placed),
        ]
        return replace(base, groups=groups, arrows=moves if axes == 3 else moves.reshape(-1, 4))
    if stage.kind == "change" and frozen is not None:
        return _change(base, frozen, trace, axes)
    if stage.kind in ("filter", "score", "test"):
        if (place := ranked.place_of(stage.test)) is None:
            return replace(base, groups=[group(Look.PLAIN, "not tested", placed)])
        measured = ranked.tests[place]
        if stage.kind == "filter":
            earlier = group(Look.FAINT, "rejected earlier", (ranked.fates >= 0) & (ranked.fates < place))
            rejected = group(Look.REJECTED, "rejected here", ranked.fates == place)
            return replace(base, groups=[earlier, rejected, group(Look.PLAIN, "left", ranked.left_after(place))])
        rejected = group(Look.REJECTED, "rejected by it", placed & ~measured.passed)
        base = replace(base, picks=xy[trace.picked] if stage.kind == "test" else None)
        if measured.scores is None:
            return replace(base, groups=[rejected, group(Look.PLAIN, "pass", measured.passed)])
        others = group(Look.FAINT, "out by others", measured.passed & ~survived)
        return heat(survived, measured.scores, "scored", others, rejected)
    rejected = group(Look.REJECTED, "rejected", placed & ~survived)
    if stage.kind == "spread":
        times = times_picked(trace)
        never = group(Look.FAINT, "never picked", survived & (times == 0))
        return heat(times > 0, times.astype(np.float64), "spots picked", rejected, never)
    if stage.kind == "pool":
        pool = np.isin(np.arange(len(xy)), trace.pool)
        layer = heat(pool, ranked.totals, "in the pool", rejected, group(Look.FAINT, "outside it", survived & ~pool))
    else:
        layer = heat(survived, ranked.totals, "scored", group(Look.FAINT, "off the navgraph", ~placed), rejected)
    return layer if stage.kind == "total" else replace(layer, picks=xy[trace.picked])


def _change(base: Layer, frozen: Trace, trace: Trace, axes: int) -> Layer:
    comparison = compare(frozen, trace, axes)
    xy, change = comparison.xy, comparison.change
    both = ~np.isnan(change)
    most = float(np.abs(change[both]).max(initial=0))
    groups = [
        Group(Look.REJECTED, "lost", xy[np.isnan(comparison.now)]),
        Group(Look.PLAIN, "gained", xy[np.isnan(comparison.before)]),
        Group(Look.HEAT, "in both", xy[both], change[both]),
    ]
    return replace(
        base, groups=groups, range=(-most, most), stops=CHANGE, picks=trace.points.positions[trace.picked, :axes]
    )
