"""Several small heatmaps in one image, all framed alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes
from ..debugger.evaluation import Evaluation
from ..debugger.stages import Stage
from ..declare.words import figure
from ..query.trace import Trace
from ..world.units import Box
from . import colours
from .camera import Camera
from .layers import Layer, Look, layer_of
from .marks import SMALL, Dot, Mark, shortened, text

GUTTER, CAPTION = 6, 36


class Tile(NamedTuple):
    title: str
    evaluation: Evaluation
    stage: Stage
    caption: str = ""  # By default, it gives the range of the values.


@dataclass(frozen=True)
class ContactSheet:
    tiles: Sequence[Tile]
    boxes: list[Box]
    image: Bytes
    marks: list[Mark]


def contact_sheet(tiles: Sequence[Tile], frozen: Trace | None, whole: Camera) -> ContactSheet:
    """The tiles painted side by side. The camera `whole` gives the sheet's size and theme."""
    from .painter import paint  # The painter imports numba, which is slow.

    width, height, dense = whole.width, whole.height, whole.dense()
    columns = max(range(1, len(tiles) + 1), key=lambda n: min(width / n, height / -(-len(tiles) // n) - CAPTION))
    across, down = min(width // columns, 2 * height), height // -(-len(tiles) // columns)
    camera = replace(
        whole,
        width=max(across - GUTTER, 1),
        height=max(down - CAPTION, 1),
        y_up=tiles[0].evaluation.world.level.y_axis == "up",
    )
    camera = camera.framing(_around(tiles), margin=4).on(tiles[0].evaluation.world, tiles[0].evaluation.agent_position)
    sheet = ContactSheet(tiles, [], np.zeros((dense.height, dense.width, 4), np.uint8), [])
    for place, (title, evaluation, stage, caption) in enumerate(tiles):
        left, top = place % columns * across, place // columns * down
        layer = evaluation.trace and layer_of(evaluation.trace, stage, frozen, evaluation.world.level)
        bottom = top + camera.height
        image, corner = paint(evaluation.world, camera, layer), (int(top * whole.density), int(left * whole.density))
        sheet.image[corner[0] : corner[0] + image.shape[0], corner[1] : corner[1] + image.shape[1]] = image
        sheet.boxes.append((left, top, left + camera.width, bottom))
        sheet.marks.append(text((left + 2, bottom + 10), shortened(title, camera.width, SMALL)))
        sheet.marks.append(
            text((left + 2, bottom + 25), shortened(caption or _caption(layer), camera.width, SMALL), colours.DIM)
        )
        picks = camera.to_pixels(layer.picks[:12]).tolist() if layer and layer.picks is not None else []
        sheet.marks.extend(Dot((left + x, top + y), 5, colours.CLEAR, colours.INK, 2) for x, y in picks)
    return sheet


def _around(tiles: Sequence[Tile]) -> Box:
    """The part of the level that has points."""
    traces = [tile.evaluation.trace for tile in tiles if tile.evaluation.trace]
    xy = np.concatenate([trace.points.xy[trace.ranked.placed()] for trace in traces])
    if not len(xy):
        return tiles[0].evaluation.world.level.bounds
    (left, low), (right, high) = (xy.min(axis=0) - 1).tolist(), (xy.max(axis=0) + 1).tolist()
    return left, low, right, high


def _caption(layer: Layer | None) -> str:
    if layer is None:
        return ""
    parts = [f"{figure(layer.range[0], 2)} to {figure(layer.range[1], 2)}"] if layer.range else []
    rejected = sum(len(group.xy) for group in layer.groups if group.look is Look.REJECTED)
    return ", ".join(
        parts
        + ([f"{rejected:,} {'lost' if layer.stops is colours.CHANGE else 'rejected'}"] if rejected or not parts else [])
    )
