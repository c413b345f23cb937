"""A network with every number on it, and one example flowing forward and its error flowing back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats
from ..model.neuro.network import Cell, Link, Network
from ..model.neuro.training import BackpropStep
from ..model.neuro.working import Step
from ..model.picture.colours import CLEAR, DIM, GOOD, INK, PIN, VOID, Colour, faded, rgb, shade
from ..model.picture.marks import SMALL, Block, Dot, Mark, cross, label, line, shortened, text, text_width
from ..model.world.units import XY, Box
from . import theme
from .controls import wrapped_to

POSITIVE, NEGATIVE = rgb(0x5AA9FF), rgb(0xF2A33C)
LEFT, RIGHT, TINY = 86, 104, 14
MOST_CELLS, MOST_NUMBERED_LINKS, MOST_LINKS = 24, 24, 300

_ALONG_A_LINK = (0.72, 0.66, 0.28, 0.34, 0.6, 0.4, 0.54, 0.46)


def signed(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−") if abs(value) < 1000 else f"{value:+.1e}"


def number(value: float) -> str:
    return signed(value).removeprefix("+")


def _backed(at: XY, words: str, colour: Colour) -> list[Mark]:
    (x, y), half = at, text_width(words, TINY) / 2 + 2
    return [Block((x - half, y - 6), (x + half, y + 7), faded(VOID, 240), 3), text(at, words, colour, TINY, 0.5)]


def _input_name(name: str, at: XY, most_lines: int) -> Iterator[Mark]:
    """It ends at the spot. A long one takes as many lines as its cell is tall."""
    lines = wrapped_to(name, at[0], max(most_lines, 1))
    for place, words in enumerate(lines):
        yield text((at[0], at[1] + SMALL * (place - (len(lines) - 1) / 2)), words, align=1)


def _caption(at: XY, value: str, bias: str) -> list[Mark]:
    words = f"{value}   {bias}".rstrip()
    left = at[0] - text_width(words, TINY) / 2
    right = left + text_width(words, TINY)
    return [_backed(at, words, INK)[0], text((left, at[1]), value, INK, TINY), text((right, at[1]), bias, DIM, TINY, 1)]


class Flow(NamedTuple):
    """How far one example has gone through the network, in layers. Between two, it is on the links."""

    backprop: BackpropStep
    front: float  # The values have come forward to here.
    back: float  # The deltas have come back to here.
    changed: float  # The links after here show their changes in place of their weights.

    @classmethod
    def at_phase(cls, backprop: BackpropStep, phase: float) -> "Flow":
        """The first half of the phase goes forward, and the second back."""
        last = len(backprop.deltas)
        back = (1 - (phase - 0.55) / 0.45) * last if phase > 0.55 else math.inf
        return cls(backprop, min(phase * 2.2, 1) * last, back, back)

    @classmethod
    def at_step(cls, backprop: BackpropStep, step: Step) -> "Flow":
        return cls(
            backprop, step.forward, math.inf if step.back is None else step.back, 0 if step.back == 0 else math.inf
        )


@dataclass(frozen=True)
class Diagram:
    network: Network
    values: Sequence[Floats]  # There is a row for each layer.
    inputs: Sequence[str]
    actions: Sequence[str]
    size: XY
    chosen: Link | None = None  # A cell is chosen by way of its bias.
    flow: Flow | None = None
    wanted: int | None = None
    has_maps: bool = False  # If true, each cell is an empty square, to be filled between the two `layers`.

    def _count(self, layer: int) -> int:
        return min(self.values[layer].shape[-1], MOST_CELLS)

    def cells(self) -> list[Cell]:
        return [(layer, place) for layer in range(len(self.values)) for place in range(self._count(layer))]

    @cached_property
    def radius(self) -> float:
        pitch = (self.size[1] - 24) / max(map(self._count, range(len(self.values))))
        if not self.has_maps:
            return min(pitch * 0.3, 20)
        across = (self.size[0] - LEFT - RIGHT) / (len(self.values) - 1)
        return max(min((pitch - 20) / 2 if pitch > 50 else min(pitch * 0.44, 14), across / 4, 32), 1)

    def at(self, layer: int, place: int) -> XY:
        more = max(self.radius - 20, 0)
        x = LEFT + more + (self.size[0] - LEFT - RIGHT - 2 * more) * layer / (len(self.values) - 1)
        return x, 14 + (self.size[1] - 24) * (place + 0.5) / self._count(layer)

    def box_of(self, cell: Cell) -> Box:
        x, y = self.at(*cell)
        return round(x - self.radius), round(y - self.radius), round(x + self.radius), round(y + self.radius)

    def cell_at(self, pixel: XY) -> Cell | None:
        near = (one for one in self.cells() if np.abs(np.subtract(self.at(*one), pixel)).max() <= self.radius + 2)
        return next(near, None)

    def link_at(self, pixel: XY) -> Link | None:
        """Find the bias of the cell there, or else the link whose number is there, or else the nearest link."""
        if (cell := self.cell_at(pixel)) is not None:
            return Link(cell[0], None, cell[1]) if cell[0] else None
        layers, (x, y), gaps = range(1, len(self.values)), pixel, {}
        for link, at in (one for layer in layers for one in self._number_places(layer)):
            if abs(at[0] - x) < 18 and abs(at[1] - y) < 7:
                return link
        for link in (Link(layer, start, end) for layer in layers for start, end, _ in self._pairs(layer)):
            (ax, ay), (bx, by) = self.at(link.layer - 1, link.start or 0), self.at(link.layer, link.end)
            if ax <= x <= bx:
                gaps[link] = abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / math.hypot(bx - ax, by - ay)
        return min((link for link in gaps if gaps[link] < 6), key=gaps.__getitem__, default=None)

    @property
    def _front(self) -> float:
        return self.flow.front if self.flow else len(self.values)

    @property
    def _back(self) -> float:
        return self.flow.back if self.flow else math.inf

    @property
    def _chosen_cell(self) -> Cell | None:
        return self.chosen and (self.chosen.layer, self.chosen.end)

    def _shown_number(self, link: Link) -> tuple[str, bool]:
        """Give a link's weight or its change, and say whether it is the change."""
        if self.flow and self.flow.changed <= link.layer - 1 + 1e-6:
            return signed(link.of(self.flow.backprop.changes), 3), True
        return number(link.of(self.network.layers)), False

    def layers(self) -> tuple[list[Mark], list[Mark]]:
        """Give what lies under the cells' maps, and what lies over them."""
        layers = range(len(self.values))
        titles = [
            "inputs, scaled" if self.network.scaling else "inputs",
            *(f"hidden ({self.network.activation})" if len(layers) < 6 else "hidden" for _ in layers[2:]),
            "softmax" if self.network.softmax else "sigmoid",
        ]
        for layer in (one for one in layers if self.values[one].shape[-1] > MOST_CELLS):
            titles[layer] = f"{MOST_CELLS} of {self.values[layer].shape[-1]} cells"
        under: list[Mark] = [text((self.at(layer, 0)[0], 7), titles[layer], DIM, align=0.5) for layer in layers]
        under += [mark for layer in layers for mark in self._links(layer)]
        under += [Block(box[:2], box[2:], theme.FIELD) for box in map(self.box_of, self.cells()) if self.has_maps]
        return under, [mark for draw in (self._link_numbers, self._cells) for layer in layers for mark in draw(layer)]

    def marks(self) -> list[Mark]:
        return [mark for layer in self.layers() for mark in layer]

    def _pairs(self, layer: int) -> list[tuple[int, int, float]]:
        """A large network shows only a layer's strongest links, and those of the chosen cell."""
        if layer == 0:
            return []
        weights = self.network.layers[layer - 1].weights[:MOST_CELLS, :MOST_CELLS]
        shown = np.abs(weights) >= np.sort(np.abs(weights), axis=None)[-MOST_LINKS:][0]
        if self.chosen and self.chosen.layer == layer and self.chosen.end < MOST_CELLS:
            shown[:, self.chosen.end] = True
        return [(start, end, float(weights[start, end])) for start, end in np.argwhere(shown).tolist()]

    def _links(self, layer: int) -> Iterator[Mark]:
        for start, end, weight in self._pairs(layer):
            ends, size = np.array([self.at(layer - 1, start), self.at(layer, end)]), math.tanh(abs(weight) / 3)
            muted = self.flow is None and self._chosen_cell not in (None, (layer, end))
            is_off = self.network.off & {(layer - 1, start), (layer, end)}
            colour = faded(POSITIVE if weight >= 0 else NEGATIVE, int((70 + 170 * size) / (2.2 if muted else 1)))
            if self.chosen == (layer, start, end):
                yield line(ends, INK, 4 + 4 * size)
                colour = faded(colour, 255)
            yield line(ends, faded(DIM, 40), 1) if is_off else line(ends, colour, 1 + 4 * size)
            for share, colour in ((self._front - layer + 1, INK), (self._back - layer + 1, PIN)):
                if 0 < share < 1:
                    yield Dot(tuple((ends[0] + share * (ends[1] - ends[0])).tolist()), 3.5, colour)

    def _number_places(self, layer: int) -> Iterator[tuple[Link, XY]]:
        """Each number slides along its link to the first place where it covers no other."""
        if not (pairs := self._pairs(layer)):
            return
        captions = (self.at(layer, place) for place in range(self._count(layer) if self.has_maps else 0))
        taken = [(x - 18, y + self.radius + 8) for x, y in captions]
        span = self.at(1, 0)[0] - self.at(0, 0)[0]
        few = len(pairs) <= MOST_NUMBERED_LINKS and self.radius > 14 and span > 110
        for start, end, _ in pairs:
            if few or self._chosen_cell == (layer, end):
                (ax, ay), (bx, by) = self.at(layer - 1, start), self.at(layer, end)
                clear = [one for one in _ALONG_A_LINK if min(one, 1 - one) * span > self.radius + 17] or [0.5]
                spots = [(ax + share * (bx - ax), ay + share * (by - ay)) for share in clear]
                free = (one for one in spots if all(abs(one[0] - x) > 40 or abs(one[1] - y) > 13 for x, y in taken))
                taken.append(next(free, spots[0]))
                yield Link(layer, start, end), taken[-1]

    def _link_numbers(self, layer: int) -> Iterator[Mark]:
        for link, at in self._number_places(layer):
            words, is_change = self._shown_number(link)
            colour = PIN if is_change else POSITIVE if link.of(self.network.layers) >= 0 else NEGATIVE
            yield from _backed(at, words, INK if link == self.chosen else colour)

    def _cells(self, layer: int) -> Iterator[Mark]:
        values, last, radius = self.values[layer].ravel().tolist(), layer == len(self.values) - 1, self.radius
        reached, winner, most = layer <= self._front + 1e-6, int(np.argmax(values)), max(1, *map(abs, values))
        for place, value in enumerate(values[:MOST_CELLS]):
            (x, y), wins, is_off = (
                self.at(layer, place),
                last and reached and place == winner,
                (layer, place) in self.network.off,
            )
            rim = INK if self.chosen == (layer, None, place) else GOOD if wins else theme.MUTED
            words = "off" if is_off else f"{value:g}" if not layer and value.is_integer() else number(value)
            light, width = min(abs(value) / most, 1) * reached, 1 if rim == theme.MUTED else 3
            if self.has_maps:
                left, top, right, bottom = self.box_of((layer, place))
                yield line([(left, top), (right, top), (right, bottom), (left, bottom)], rim, width, closed=True)
                yield from cross((x, y), radius * 0.6, theme.MUTED) if is_off else ()
            else:
                yield Dot((x, y), radius, theme.FIELD)
                yield Dot((x, y), radius, faded(POSITIVE if value >= 0 else NEGATIVE, int(235 * light)), rim, width)
            if radius > 14 and self.has_maps:
                bias = f"bias {self._shown_number(Link(layer, None, place))[0]}" if layer else ""
                yield from _caption((x, y + radius + 8), words, bias)
            elif radius > 14:
                yield text((x, y), words if reached else "", VOID if light > 0.6 else INK, SMALL, 0.5)
                yield from self._bias_and_delta(layer, place, (x, y)) if layer else ()
            elif reached and radius > 4 and (last or not layer or not self.has_maps):  # It is too small for its number.
                yield from label((x - radius - 6, y) if layer else (x + radius + 6, y), words, align=float(layer > 0))
            if layer == 0:
                yield from _input_name(self.inputs[place], (x - radius - 6, y), int(2 * radius // SMALL))
            if last:
                yield from self._action(place, (x + radius + 8, y), wins)

    def _bias_and_delta(self, layer: int, place: int, at: XY) -> Iterator[Mark]:
        (x, y), (words, is_change) = at, self._shown_number(Link(layer, None, place))
        yield from _backed((x, y + self.radius + 8), f"bias {words}", PIN if is_change else DIM)
        if self.flow is not None and self._back <= layer:
            yield Dot(at, self.radius + 3, CLEAR, PIN, 1.5)
            # An output has no room above it, so its delta takes the place of its remark.
            beside = (x + self.radius + 36, y + 8) if layer == len(self.values) - 1 else (x, y - self.radius - 9)
            yield from _backed(beside, f"δ {signed(float(self.flow.backprop.deltas[layer - 1][0, place]), 3)}", PIN)

    def _action(self, place: int, at: XY, wins: bool) -> Iterator[Mark]:
        colour: Colour = shade(place)
        remark = ", ".join(word for word, applies in (("wins", wins), ("wanted", place == self.wanted)) if applies)
        blamed = self._back < math.inf and self.radius > 14
        y = at[1] - 7 * ((bool(remark) or blamed) and self.radius > 12)
        yield Block((at[0], y - 4), (at[0] + 9, y + 5), colour, 2)
        yield text(
            (at[0] + 13, y), shortened(self.actions[place], self.size[0] - at[0] - 14, SMALL), INK if wins else DIM
        )
        if remark and self.radius > 12 and not blamed:
            yield text((at[0], y + 15), remark, GOOD if wins else PIN, TINY)
