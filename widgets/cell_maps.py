"""A network across two inputs: a small map in each cell, a large one of any cell, and the map of its decisions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bytes, Floats
from ..model.declare.words import figure
from ..model.neuro.controller import NetworkController
from ..model.neuro.network import Cell, Network
from ..model.neuro.plane import COARSE, Plane
from ..model.picture.colours import BAD, CLEAR, DIM, INK, VOID, faded, shade
from ..model.picture.marks import SMALL, Block, Dot, Mark, cross, line, shortened, text, text_width
from ..model.world.units import XY, Box
from . import theme
from .network_diagram import MOST_CELLS, NEGATIVE, POSITIVE, TINY
from .screen import SCREEN

MOST_DOTS = 600
LEFT, BELOW, ABOVE = 38, 20, 20  # These margins hold the axes and the key.


def _tinted(colours: np.ndarray, strengths: Floats) -> Bytes:
    """The strength is the opacity, so that a map suits both themes."""
    image = np.empty((*strengths.shape, 4), np.uint8)
    image[..., :3], image[..., 3] = colours[..., :3], 255 * np.nan_to_num(strengths).clip(0, 1)
    return image


def cell_image(plane: Plane, cell: Cell, stride: int = 1) -> Bytes:
    """An output has its action's colour. Any other cell is blue where positive, and orange where negative."""
    values = plane.values[cell[0]][stride // 2 :: stride, stride // 2 :: stride, cell[1]]
    if cell[0] == len(plane.values) - 1:
        return _tinted(np.array(SCREEN.colour(shade(cell[1]))), values)
    colours = np.where(values[..., None] < 0, SCREEN.colour(NEGATIVE), SCREEN.colour(POSITIVE))
    return _tinted(colours, np.abs(values) / max(np.abs(values).max(), 1))


def atlas(plane: Plane) -> Bytes:
    """Every cell's small map, with a row for each layer."""
    counts = [min(layer.shape[-1], MOST_CELLS) for layer in plane.values]
    image, stride = np.zeros((len(counts) * COARSE, max(counts) * COARSE, 4), np.uint8), len(plane.values[0]) // COARSE
    for cell in ((layer, place) for layer, count in enumerate(counts) for place in range(count)):
        left, top, right, bottom = map(int, tile_of(cell))
        image[top:bottom, left:right] = cell_image(plane, cell, stride)
    return image


def tile_of(cell: Cell) -> Box:
    return cell[1] * COARSE, cell[0] * COARSE, (cell[1] + 1) * COARSE, (cell[0] + 1) * COARSE


def decision_image(plane: Plane) -> Bytes:
    """The winner's colour, which fades as its margin narrows."""
    outputs = plane.values[-1]
    palette = np.array([SCREEN.colour(shade(place)) for place in range(outputs.shape[-1])])
    best_two = np.sort(outputs, axis=-1)[..., -2:]
    return _tinted(palette[outputs.argmax(axis=-1)], 0.14 + 0.5 * (best_two[..., 1] - best_two[..., 0]))


@dataclass(frozen=True)
class PlaneFrame:
    """The axes round a square map, and what is drawn over it."""

    controller: NetworkController
    plane: Plane
    side: float
    corner: XY = (0, 0)

    @property
    def size(self) -> XY:
        return LEFT + self.side + 4, ABOVE + self.side + BELOW

    @property
    def box(self) -> Box:
        left, top = self.corner[0] + LEFT, self.corner[1] + ABOVE
        return left, top, left + self.side, top + self.side

    def inputs_at(self, pixel: XY) -> Floats | None:
        across, down = ((pixel[k] - self.box[k]) / self.side for k in (0, 1))
        return self.plane.inputs_at(across, down) if 0 <= across <= 1 and 0 <= down <= 1 else None

    def _pixels(self, inputs: Floats) -> list[list[float]]:
        return (np.array(self.box[:2]) + self.plane.shares(inputs).clip(0, 1) * self.side).tolist()

    def axes(self) -> Iterator[Mark]:
        (left, top, right, bottom), plane, names = self.box, self.plane, self.controller.input_names
        across, up = plane.axes
        yield Block((left, top), (right, bottom), theme.FIELD)
        yield text((left, bottom + 10), figure(plane.lows[across]), DIM, TINY)
        yield text((right, bottom + 10), figure(plane.highs[across]), DIM, TINY, 1)
        yield text(((left + right) / 2, bottom + 10), f"{shortened(names[across], self.side - 90, SMALL)} →", align=0.5)
        if up != across:
            for y, value in ((top + 6, plane.highs[up]), (bottom - 6, plane.lows[up])):
                yield text((left - 4, y), shortened(figure(value), LEFT - 4, TINY), DIM, TINY, 1)
            yield text((self.corner[0] + 2, top - 11), f"↑ {shortened(names[up], self.side * 0.4, SMALL)}")

    def key(self) -> Iterator[Mark]:
        """The actions' colours stand at the top right, as far as there is room."""
        (_, top, x, _), actions = self.box, self.controller.actions
        room = (self.side * 0.6 + LEFT - 24) / len(actions) - 18
        for place, action in reversed(list(enumerate(actions))) if room > 16 else ():
            words = shortened(action, room, TINY)
            yield text((x, top - 11), words, shade(place), TINY, 1)
            x -= text_width(words, TINY) + 18
            yield Block((x + 7, top - 14), (x + 15, top - 6), shade(place), 2)

    def probe(self) -> Iterator[Mark]:
        (at,) = self._pixels(self.plane.held[None])
        yield from cross(at, 5, VOID, 4)
        yield from cross(at, 5, INK, 2)

    def rows(self, network: Network) -> Iterator[Mark]:
        """A row is a dot, or a ring if it is held out, with a red rim if it is wrong. Rows off the plane are specks."""
        chosen = slice(None, None, len(self.controller.examples) // MOST_DOTS + 1)
        inputs, answers = self.controller.table()
        inputs, answers, held = inputs[chosen], answers[chosen], self.controller.held_out()[chosen]
        wrong, near = network.forward(inputs)[-1].argmax(axis=1) != answers, self.plane.holds(inputs)
        radius = 3.6 if self.side > 260 else 2.6
        for place, (x, y) in enumerate(self._pixels(inputs)):
            colour = shade(int(answers[place]))
            if not near[place]:
                yield Dot((x, y), 2.6, colour, faded(VOID, 200), 1)
                continue
            yield Dot((x, y), radius + 1.5 + wrong[place].item(), VOID, BAD if wrong[place] else CLEAR, 1.3)
            yield Dot((x, y), radius, VOID if held[place] else colour, colour, 1.5)

    def card(self, title: str) -> Iterator[Mark]:
        """The backing for a map that floats over something else."""
        (x, y), (width, height) = self.corner, self.size
        low, high = (x - 6, y - 24), (x + width + 8, y + height + 4)
        yield Block(low, high, theme.RAISED, 4)
        yield line([low, (high[0], low[1]), high, (low[0], high[1])], theme.MUTED, 1, closed=True)
        yield text((x + 2, y - 11), shortened(title, width, SMALL))
