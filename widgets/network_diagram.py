"""A network with every number on it, and one example flowing forward and its error flowing back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats
from ..model.neuro.network import ACTIVATIONS, Network
from ..model.neuro.training import BackpropStep
from ..model.picture.colours import CLEAR, DIM, GOOD, INK, PIN, VOID, Colour, faded, rgb, shade
from ..model.picture.marks import SMALL, Block, Dot, Mark, label, line, shortened, text, text_width
from ..model.world.units import XY
from . import theme

POSITIVE, NEGATIVE = rgb(0x5AA9FF), rgb(0xF2A33C)
LEFT, RIGHT, TINY = 86, 104, 14
MOST_CELLS, MOST_NUMBERED_LINKS, MOST_LINKS = 24, 24, 300

_ALONG_A_LINK = (0.72, 0.66, 0.28, 0.34, 0.6, 0.4, 0.54, 0.46)

Cell = tuple[int, int]  # A cell is its layer, counting the inputs as 0, and its place.


def signed(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−") if abs(value) < 1000 else f"{value:+.1e}"


def number(value: float) -> str:
    return signed(value).removeprefix("+")


def _backed(at: XY, words: str, colour: Colour) -> list[Mark]:
    (x, y), half = at, text_width(words, TINY) / 2 + 2
    return [Block((x - half, y - 6), (x + half, y + 7), faded(VOID, 240), 3), text(at, words, colour, TINY, 0.5)]


@dataclass(frozen=True)
class Diagram:
    network: Network
    values: Sequence[Floats]  # There is a row for each layer.
    inputs: Sequence[str]
    actions: Sequence[str]
    size: XY
    chosen: Cell | None = None
    backprop: BackpropStep | None = None
    phase: float = 1.0  # Of the backprop step: the first half forward, the second back.
    wanted: int | None = None

    def _count(self, layer: int) -> int:
        return min(self.values[layer].shape[-1], MOST_CELLS)

    @property
    def radius(self) -> float:
        return min((self.size[1] - 24) / max(map(self._count, range(len(self.values)))) * 0.3, 20)

    def at(self, layer: int, place: int) -> XY:
        x = LEFT + (self.size[0] - LEFT - RIGHT) * layer / (len(self.values) - 1)
        return x, 14 + (self.size[1] - 24) * (place + 0.5) / self._count(layer)

    def cell_at(self, pixel: XY) -> Cell | None:
        cells = ((layer, place) for layer in range(1, len(self.values)) for place in range(self._count(layer)))
        return next((cell for cell in cells if math.dist(self.at(*cell), pixel) <= self.radius + 2), None)

    @property
    def _front(self) -> float:
        """Count the layers that the forward pass has reached."""
        return min(self.phase * 2.2, 1) * (len(self.values) - 1) if self.backprop else len(self.values)

    @property
    def _back(self) -> float:
        """The error has flowed back to this layer."""
        if not (self.backprop and self.phase > 0.55):
            return math.inf
        return (1 - (self.phase - 0.55) / 0.45) * (len(self.values) - 1)

    def marks(self) -> list[Mark]:
        layers = range(len(self.values))
        output = "softmax" if self.network.softmax else "sigmoid"
        titles = ["inputs", *(f"hidden ({self.network.activation})" for _ in layers[2:]), output]
        marks: list[Mark] = [text((self.at(layer, 0)[0], 8), titles[layer], DIM, align=0.5) for layer in layers]
        for draw in (self._links, self._link_numbers, self._cells):
            marks += [mark for layer in layers for mark in draw(layer)]
        return marks

    def _pairs(self, layer: int) -> list[tuple[int, int, float]]:
        """A large network shows only a layer's strongest links, and those of the chosen cell."""
        if layer == 0:
            return []
        weights = self.network.layers[layer - 1].weights[:MOST_CELLS, :MOST_CELLS]
        shown = np.abs(weights) >= np.sort(np.abs(weights), axis=None)[-MOST_LINKS:][0]
        if self.chosen and self.chosen[0] == layer:
            shown[:, self.chosen[1]] = True
        return [(start, end, float(weights[start, end])) for start, end in np.argwhere(shown).tolist()]

    def _links(self, layer: int) -> Iterator[Mark]:
        for start, end, weight in self._pairs(layer):
            ends, size = np.array([self.at(layer - 1, start), self.at(layer, end)]), math.tanh(abs(weight) / 3)
            muted = self.chosen is not None and self.chosen != (layer, end)
            opacity = int((70 + 170 * size) / (2.2 if muted else 1))
            yield line(ends, faded(POSITIVE if weight >= 0 else NEGATIVE, opacity), 1 + 4 * size)
            for share, colour in ((self._front - layer + 1, INK), (self._back - layer + 1, PIN)):
                if 0 < share < 1:
                    yield Dot(tuple((ends[0] + share * (ends[1] - ends[0])).tolist()), 3.5, colour)

    def _link_numbers(self, layer: int) -> Iterator[Mark]:
        """Each number slides along its link to the first place where it covers no other."""
        pairs, backprop, taken = self._pairs(layer), self.backprop, list[XY]()
        few, changed = len(pairs) <= MOST_NUMBERED_LINKS and self.radius > 14, self._back <= layer - 1 + 1e-6
        for start, end, weight in pairs:
            if few or self.chosen == (layer, end):
                (ax, ay), (bx, by) = self.at(layer - 1, start), self.at(layer, end)
                spots = [(ax + share * (bx - ax), ay + share * (by - ay)) for share in _ALONG_A_LINK]
                free = (one for one in spots if all(abs(one[0] - x) > 40 or abs(one[1] - y) > 13 for x, y in taken))
                taken.append(next(free, spots[0]))
                words = (
                    signed(backprop.changes[layer - 1].weights.item(start, end), 3)
                    if backprop and changed
                    else number(weight)
                )
                yield from _backed(taken[-1], words, PIN if changed else POSITIVE if weight >= 0 else NEGATIVE)

    def _cells(self, layer: int) -> Iterator[Mark]:
        values, last, radius = self.values[layer].ravel().tolist(), layer == len(self.values) - 1, self.radius
        reached, winner = layer <= self._front + 1e-6, int(np.argmax(values))
        for place, value in enumerate(values[:MOST_CELLS]):
            (x, y), light = self.at(layer, place), min(abs(value) / max(1, *map(abs, values)), 1) * reached
            wins = last and reached and place == winner
            yield Dot((x, y), radius, theme.FIELD)
            rim = INK if self.chosen == (layer, place) else GOOD if wins else theme.MUTED
            fill = faded(POSITIVE if value >= 0 else NEGATIVE, int(235 * light))
            yield Dot((x, y), radius, fill, rim, 3 if rim != theme.MUTED else 1)
            words = f"{value:g}" if not layer and value.is_integer() else number(value)
            if reached and radius > 14:
                yield text((x, y), words, VOID if light > 0.6 else INK, SMALL, 0.5)
            elif reached and radius > 4:  # The cell is too small to hold its number.
                yield from label((x - radius - 6, y) if layer else (x + radius + 6, y), words, align=float(layer > 0))
            if layer == 0:
                yield text((x - radius - 6, y), shortened(self.inputs[place], LEFT - radius - 8, SMALL), align=1)
            elif radius > 14:
                yield from self._bias_and_blame(layer, place, (x, y))
            if last:
                yield from self._action(place, (x + radius + 8, y), wins)

    def _bias_and_blame(self, layer: int, place: int, at: XY) -> Iterator[Mark]:
        backprop, (x, y) = self.backprop, at
        if backprop is not None and self._back <= layer - 1 + 1e-6:
            words, colour = f"bias {signed(float(backprop.changes[layer - 1].biases[0, place]), 3)}", PIN
        else:
            words, colour = f"bias {number(float(self.network.layers[layer - 1].biases[0, place]))}", DIM
        yield from _backed((x, y + self.radius + 8), words, colour)
        if backprop is not None and self._back <= layer:
            yield Dot(at, self.radius + 3, CLEAR, PIN, 1.5)
            # An output has no room above it, so its error takes the place of its remark.
            beside = (x + self.radius + 44, y + 8) if layer == len(self.values) - 1 else (x, y - self.radius - 9)
            yield from _backed(beside, f"error {signed(float(backprop.deltas[layer - 1][0, place]), 3)}", PIN)

    def _action(self, place: int, at: XY, wins: bool) -> Iterator[Mark]:
        colour: Colour = shade(place)
        remark = ", ".join(word for word, applies in (("wins", wins), ("wanted", place == self.wanted)) if applies)
        blamed = self._back < math.inf and self.radius > 14
        y = at[1] - 7 * ((bool(remark) or blamed) and self.radius > 12)
        yield Block((at[0], y - 4), (at[0] + 9, y + 5), colour, 2)
        yield text(
            (at[0] + 13, y), shortened(self.actions[place], RIGHT - self.radius - 22, SMALL), INK if wins else DIM
        )
        if remark and self.radius > 12 and not blamed:
            yield text((at[0], y + 15), remark, GOOD if wins else PIN, TINY)

    def worked_sum(self, cell: Cell) -> str:
        """Show how one cell gets its value, to be checked by hand."""
        layer, place = cell
        (weights, biases), before = self.network.layers[layer - 1], self.values[layer - 1].ravel()
        sums, last = before @ weights + biases[0], layer == len(self.values) - 1
        terms = " + ".join(
            f"({number(weight)}×{number(value)})"
            for weight, value in zip(weights[:, place].tolist()[:40], before.tolist(), strict=False)
        )
        total, value = number(float(sums[place])), number(float(self.values[layer].ravel()[place]))
        if last and self.network.softmax:
            every = " + ".join(f"exp({number(one)})" for one in sums.tolist())
            squash = f"exp({total}) / ({every})"
        else:
            squash = f"{'sigmoid' if last else self.network.activation}({total})"
        name = self.actions[place] if last else f"Hidden cell {place + 1}"
        bias = number(float(biases[0, place]))
        return f"{name}: {terms} + bias {bias} = {total}, and {squash} = {value}"

    def worked_error(self, cell: Cell) -> str:
        """Show how one cell gets its error in backprop: how far off it is, times how steep its squashing is there."""
        assert self.backprop is not None
        (layer, place), deltas = cell, self.backprop.deltas
        value, error = float(self.values[layer].ravel()[place]), signed(float(deltas[layer - 1][0, place]), 3)
        if layer == len(self.values) - 1:
            miss = f"{number(value)} − wanted {int(place == self.wanted)}"
            steps = miss if self.network.softmax else f"({miss}) × slope {number(value * (1 - value))}"
            return f"{self.actions[place]}'s error: {steps} = {error}"
        shares = zip(self.network.layers[layer].weights[place].tolist()[:40], deltas[layer][0].tolist(), strict=False)
        terms = " + ".join(f"({number(weight)}×{signed(blame, 3)})" for weight, blame in shares)
        slope = float(ACTIVATIONS[self.network.activation].slope(np.array(value)))
        return f"Hidden cell {place + 1}'s error: [{terms}] × slope {number(slope)} = {error}"
