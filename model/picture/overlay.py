"""The marks that go over the painted level: shapes' names, the pick and its path, evidence and the legend."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely

from ..arrays import EPSILON, Floats, headings
from ..debugger.pinning import Pinned
from ..declare.words import amount, figure
from ..level.level import Obstacle, Platform, Ramp, Shape
from ..world.units import XY, Ring
from . import colours
from .camera import Camera
from .colours import faded
from .cut_marks import as_shown, way_marks, whereabouts
from .cuts import Showing
from .label_placer import LabelPlacer
from .layers import Group, Layer, Look
from .marks import SMALL, TEXT, Block, Dot, Mark, cross, label, line, shortened, text, text_width
from .styles import shape_figure

MOST_NAMES = 60
LEGEND_WIDTH = 150
_DASHES = headings(np.arange(0, 360, 45)[:, None] + (0, 26))


def shape_names(
    shapes: Sequence[Shape], boxes: Floats, camera: Camera, placer: LabelPlacer, may_move: bool
) -> Iterator[Mark]:
    """The name and height of the shapes that are large enough on screen. `boxes` are (xmin, ymin, xmax, ymax)."""
    centres = camera.to_pixels((boxes[:, :2] + boxes[:, 2:]) / 2)
    sizes = (boxes[:, 2:] - boxes[:, :2]) * camera.scale
    candidates = np.flatnonzero(camera.shows(centres) & (sizes.max(axis=1) > 26))
    largest = candidates[np.argsort(-sizes[candidates].prod(axis=1))][:MOST_NAMES]
    for index in largest[::-1].tolist():  # The smallest choose first, as the larger have room to give way.
        shape, figure_text = shapes[index], shape_figure(shapes[index])
        if sum(map(len, shape.rings)) > 64:
            continue
        if isinstance(shape, Platform) and shape.ramp is not None:
            yield from _uphill(shape.ramp, camera)
        spot, across, down = _label_room(shape.rings)
        (x, y), fitting = camera.to_pixels(spot).tolist(), [f"{shape.id}  {figure_text}".strip(), figure_text]
        words = next((one for one in fitting if text_width(one) + 4 < across * camera.scale), "")
        spots = [(x, y + step) for step in (0, -20, 20, -40, 40) if abs(step) <= may_move * down * camera.scale / 2]
        if isinstance(shape, Obstacle) and shape.blocks_movement and words and down * camera.scale > SMALL - 2:
            yield from [text(at, words, align=0.5)] if (at := placer.take(words, spots, needed=False)) else []
        elif not isinstance(shape, Obstacle) and (words or figure_text):
            yield from placer.label(words or figure_text, spots, colours.LEDGE, needed=False)
        elif figure_text and sizes[index].max() > 110:
            yield from placer.label(figure_text, spots, colours.INK, needed=False)


def _uphill(ramp: Ramp, camera: Camera) -> Iterator[Mark]:
    """Chevrons that point up a ramp."""
    foot, top = camera.to_pixels([end[:2] for end in sorted((ramp.from_, ramp.to), key=lambda end: end[2])])
    ahead = (top - foot) / np.hypot(*(top - foot))
    for tip in (foot + 10 * ahead, top - 4 * ahead):
        side = ahead[::-1] * (6, -6)
        yield line([tip - 6 * ahead + side, tip, tip - 6 * ahead - side], colours.LEDGE)


@functools.lru_cache(512)
def _label_room(rings: tuple[Ring, ...]) -> tuple[XY, float, float]:
    """The roomiest spot in a shape, and the width and height that text centred there can have."""
    outline = shapely.Polygon(rings[0], rings[1:])
    circle = shapely.maximum_inscribed_circle(outline)
    central = outline.contains(outline.centroid) and outline.boundary.distance(outline.centroid) > 0.8 * circle.length
    x, y = outline.centroid.coords[0] if central else circle.coords[0]
    chord = shapely.LineString([(outline.bounds[0] - 1, y), (outline.bounds[2] + 1, y)])
    return (x, y), 2 * shapely.Point(x, y).distance(chord.intersection(outline.boundary)), 2 * circle.length


def pick_marks(picks: Floats, path: Floats | None, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    if path is not None:
        yield from way_marks(path, camera, colours.INK, 2, halo=170)
    spots = camera.to_pixels(picks[:12]).tolist()
    for rank, (x, y) in reversed(list(enumerate(spots, 1))):
        if elsewhere := whereabouts(picks[rank - 1], camera):
            yield from (line(dash, colours.INK, 2) for dash in (x, y) + 11 * _DASHES)
            words = "pick" if len(spots) == 1 else f"pick {rank}"
            yield from placer.label(words + elsewhere, _above_or_below(x, y, 24), colours.INK, needed=rank == 1)
        elif len(spots) == 1:
            yield Dot((x, y), 11, colours.CLEAR, colours.VOID, 5)
            yield Dot((x, y), 11, colours.CLEAR, colours.INK, 2.5)
            yield from placer.label("pick", [*_beside(x, y, 31), (x, y - 24), (x, y + 24)], colours.INK, needed=False)
        else:
            yield Dot((x, y), 9, colours.VOID, colours.INK, 2)
            yield text((x, y), str(rank), align=0.5)


def _beside(x: float, y: float, gap: float) -> list[XY]:
    return [(x + gap * across, y + 12 * down) for down in (-1, 1) for across in (1, -1)]


def _above_or_below(x: float, y: float, gap: float) -> list[XY]:
    return [(x, y + way * (gap + more)) for more in (0, 18, 36) for way in (-1, 1)]


def chokepoint_marks(gaps: Floats, radius: float, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    """A bar across each gap, with its width where there is room to say it. Among floors, a gap ends in its z."""
    spots = gaps[:, [(0, 1, 4), (2, 3, 4)] if gaps.shape[1] == 5 else [(0, 1), (2, 3)]]
    ends, showing = camera.to_pixels(spots), camera.showing(spots[:, 0])
    shown = np.flatnonzero(camera.shows(ends.mean(axis=1), 40) & camera.keeps(spots.mean(axis=1)))[:300]
    for index in shown.tolist():
        (x, y), width = ends[index].mean(axis=0).tolist(), math.dist(gaps[index, :2], gaps[index, 2:4])
        marks: list[Mark] = [line(ends[index], colours.WARNING, 3), Dot((x, y), 4.5, colours.WARNING, colours.VOID)]
        if width and len(shown) <= 25 and showing[index] == Showing.SHOWN:
            marks += placer.label(amount(width + 2 * radius, "m", 2), _beside(x, y, 28), colours.WARNING, needed=False)
        yield from as_shown(marks, int(showing[index]))


def overlay_notes(notes: Iterable[str], camera: Camera) -> Iterator[Mark]:
    for place, words in enumerate(notes):
        yield from label((camera.width - 12, camera.height - 48 - 20 * place), words, align=1)


def frozen_marks(picks: Floats, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    for spot, (x, y) in zip(picks, camera.to_pixels(picks[:12]).tolist(), strict=False):
        yield Dot((x, y), 15, colours.CLEAR, colours.ACCENT, 2)
        yield from placer.label("frozen pick" + whereabouts(spot, camera), _beside(x, y, 54), colours.ACCENT)


def pinned_marks(pinned: Pinned, xy: Floats, camera: Camera, placer: LabelPlacer) -> Iterator[Mark]:
    for stroke in pinned.strokes:
        yield line(camera.to_pixels(stroke), colours.ACCENT)
    for path in pinned.paths:
        yield from way_marks(path, camera, colours.PIN, 2, halo=200)
    named: dict[str, list[float]] = {}
    for ray in pinned.rays:
        eye, stop, target = camera.to_pixels([ray.eye, ray.stop, ray.target]).tolist()
        yield line([eye, target], faded(colours.VOID, 130), 3.5)
        yield line([eye, stop], colours.INK if ray.blocker is None else colours.WARNING)
        if ray.blocker is not None:
            yield line([stop, target], faded(colours.WARNING, 130), 1)
            yield from cross(stop, 5, colours.WARNING, 2.5)
            named.setdefault(ray.blocker, stop)
    for blocker, (x, y) in named.items():
        yield from placer.label(f"blocked by {blocker}", _above_or_below(x, y, 18), colours.WARNING)
    x, y = camera.to_pixels(xy).tolist()
    if camera.in_3d and pinned.rays:  # The rays end above the point.
        head = min(
            (end for ray in pinned.rays for end in (ray.eye, ray.target)), key=lambda end: math.dist(end[:2], xy[:2])
        )
        yield line([(x, y), camera.to_pixels(head)], colours.PIN)
    if elsewhere := whereabouts(xy, camera):
        yield from placer.label(f"pin{elsewhere}", _above_or_below(x, y, 26), colours.PIN)
    yield line([(x, y - 12), (x + 12, y), (x, y + 12), (x - 12, y)], colours.VOID, 5, closed=True)
    yield line([(x, y - 12), (x + 12, y), (x, y + 12), (x - 12, y)], colours.PIN, 2.5, closed=True)


def legend_marks(layer: Layer, corner: XY) -> Iterator[Mark]:
    """The legend, as a card with its bottom left at `corner`."""
    groups = [group for group in reversed(layer.groups) if len(group.xy)]
    heat = layer.range if any(group.values is not None for group in groups) else None
    left, width, y = corner[0] + 10, LEGEND_WIDTH - 20, corner[1] - 32 - 18 * len(groups) - (32 if heat else 0)
    size = TEXT if text_width(layer.title, TEXT) <= width else 13
    yield Block((corner[0], y), (left + width + 10, corner[1]), colours.BACKING, 6)
    yield text((left, y + 14), shortened(layer.title, width, size), size=size)
    y += 35
    if heat:
        flat = heat[1] - heat[0] <= EPSILON
        yield from _colour_bar(tuple(layer.stops), flat, left, y)
        yield text((left, y + 12), figure(heat[0]), colours.DIM)
        yield text((left + width, y + 12), figure(heat[1]), colours.DIM, align=1)
        y += 32
    for group in groups:
        yield from _key(group, (left + 5, y), layer)
        yield text((left + 16, y), f"{len(group.xy):,} {group.words}", colours.DIM)
        y += 18


@functools.lru_cache(8)
def _colour_bar(stops: tuple[int, ...], flat: bool, left: float, y: float) -> list[Mark]:
    shades = colours.ramp(list(stops), np.full(26, 0.5) if flat else np.linspace(0, 1, 26)).astype(int).tolist()
    return [Block((left + 5 * k, y - 8), (left + 5 * k + 5, y + 2), colours.Exact(one)) for k, one in enumerate(shades)]


def _key(group: Group, at: XY, layer: Layer) -> list[Mark]:
    look = group.look
    if look is Look.REJECTED:
        return cross(at, 3.5, colours.REJECTED)
    if look is Look.HEAT:
        colour = group.colour or colours.Exact(colours.rgb(layer.stops[-3]))
        return [Block((at[0] - 4, at[1] - 4), (at[0] + 5, at[1] + 5), colour)]
    return [Dot(at, 4, colours.GOOD) if look is Look.PLAIN else Dot(at, 2, colours.DIM)]


def scale_marks(camera: Camera) -> Iterator[Mark]:
    """A bar of a round length in the bottom right corner."""
    decade = 10 ** np.floor(np.log10(110 / camera.scale))
    metres = max(step * decade for step in (1, 2, 5) if step * decade * camera.scale <= 110.001)
    right, y = camera.width - 14, camera.height - 12
    left = right - metres * camera.scale
    yield Block((left - 6, y - 19), (right + 6, y + 5), colours.BACKING, 4)
    yield line([(left, y - 4), (left, y), (right, y), (right, y - 4)], colours.DIM, 1)
    yield text(((left + right) / 2, y - 10), amount(metres, "m"), colours.DIM, align=0.5)
