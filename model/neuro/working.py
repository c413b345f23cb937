"""Backpropagation as sums to check on paper: one layer at a time, forward and back, down to one weight's change."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .controller import NetworkController
from .network import Cell, Link, Network
from .training import ADAM_FLOOR, ADAM_MEMORY, ADAM_SQUARE_MEMORY, BackpropStep

MOST_CELLS, MOST_TERMS = 12, 24

_FORMULAS = {"sigmoid": "1 / (1 + exp(−sum))", "tanh": "tanh(sum)", "relu": "max(0, sum)"}
_SLOPES = {"sigmoid": "value × (1 − value)", "tanh": "(1 − value²)", "relu": "sign(value)"}


class Sum(NamedTuple):
    name: str
    arithmetic: str
    result: float

    def __str__(self) -> str:
        unbroken = self.arithmetic.replace(" × ", "\xa0×\xa0")  # A line never wraps within a product.
        return " = ".join(filter(None, [self.name, unbroken, digits(self.result)]))


class Step(NamedTuple):
    title: str
    why: str
    formulas: Sequence[str]
    sums: Sequence[Sum]
    forward: int  # The values are known up to this layer.
    back: int | None = None  # The deltas are known down to this layer.


def digits(value: float) -> str:
    return (f"{value + 0.0:.4g}" if abs(value) < 1000 else f"{value:.7g}").replace("-", "−")


def _term(value: float) -> str:
    return f"({digits(value)})" if value < 0 else digits(value)


def _filled(formula: str, **values: float) -> str:
    for name, value in values.items():
        formula = formula.replace(f"({name})", f"({digits(value)})").replace(name, _term(value))
    return formula


def _exponents(sums: Floats) -> Floats:
    """Softmax ignores a shift of every sum, without which a large one would overflow."""
    return sums - sums.max() if np.abs(sums).max() > 50 else sums


def _products(pairs: Iterable[tuple[float, float]]) -> str:
    """A long sum ends in one number for all the rest."""
    pairs = list(pairs)
    rest = [_term(sum(one * other for one, other in pairs[MOST_TERMS:]))] if len(pairs) > MOST_TERMS else []
    return " + ".join([*(f"{_term(one)} × {_term(other)}" for one, other in pairs[:MOST_TERMS]), *rest])


def cell_name(controller: NetworkController, cell: Cell) -> str:
    layer, place = cell
    if 0 < layer <= len(controller.hidden):
        return f"cell {place + 1}" if len(controller.hidden) == 1 else f"cell {layer}.{place + 1}"
    return controller.actions[place] if layer else controller.inputs[place].name


def link_name(controller: NetworkController, link: Link) -> str:
    end = cell_name(controller, (link.layer, link.end))
    return f"bias of {end}" if link.start is None else f"{cell_name(controller, (link.layer - 1, link.start))} → {end}"


def value_sums(controller: NetworkController, network: Network, values: Sequence[Floats], cell: Cell) -> list[Sum]:
    """How a cell gets its value from the layer before it."""
    (layer, place), name = cell, cell_name(controller, cell)
    if cell in network.off:
        return [Sum(f"{name} is off", "", 0)]
    (weights, biases), before = network.layers[layer - 1], values[layer - 1][0]
    sums, is_output = before @ weights + biases[0], layer == len(network.layers)
    if is_output and network.softmax:
        squashed = f"exp({digits(_exponents(sums)[place])}) / {digits(np.exp(_exponents(sums)).sum())}"
    else:
        squashed = _filled(_FORMULAS["sigmoid" if is_output else network.activation], sum=sums[place])
    added = f"{_products(zip(weights[:, place], before, strict=True))} + {_term(biases[0, place])}"
    return [Sum(f"sum of {name}", added, sums[place]), Sum(name, squashed, values[layer][0, place])]


@dataclass(frozen=True)
class Working:
    controller: NetworkController
    backprop: BackpropStep

    @property
    def _last(self) -> int:
        return len(self.backprop.network.layers)

    @property
    def wanted(self) -> int:
        return self.controller.actions.index(self.controller.examples[self.backprop.row].action)

    def telling_link(self) -> Link:
        """The first layer's steepest weight, which takes the whole chain of deltas to explain."""
        slopes = np.abs(self.backprop.values[0].T * self.backprop.deltas[0])
        start, end = np.unravel_index(slopes.argmax(), slopes.shape)
        return Link(1, int(start), int(end))

    def steps(self, link: Link) -> list[Step]:
        layers = range(1, self._last + 1)
        return [
            self._inputs(link),
            *(self._forward(layer, link) for layer in layers),
            self._error(),
            *(self._backward(layer, link) for layer in reversed(layers)),
            self._gradient(link),
            self._change(link),
        ]

    def _cells(self, layer: int, link: Link) -> list[Cell]:
        """A large layer shows its first cells, and those at the link's ends."""
        ends = [place for depth, place in ((link.layer, link.end), (link.layer - 1, link.start)) if depth == layer]
        places = {*range(min(self.controller.sizes[layer], MOST_CELLS)), *(one for one in ends if one is not None)}
        return [(layer, place) for place in sorted(places)]

    def _layer_name(self, layer: int) -> str:
        return (
            "the outputs" if layer == self._last else "the hidden cells" if self._last == 2 else f"hidden layer {layer}"
        )

    def _inputs(self, link: Link) -> Step:
        backprop, scaling, sums = self.backprop, self.backprop.network.scaling, []
        for cell in self._cells(0, link):
            place, arithmetic = cell[1], ""
            if scaling is not None and scaling.scaled[place]:
                raw, centre, spread = backprop.inputs[place], scaling.centres[place], scaling.spreads[place]
                arithmetic = f"({raw:.9g} {'+' if centre < 0 else '−'} {abs(centre):.9g}) / {spread:.9g}".replace(
                    "-", "−"
                )
            sums.append(Sum(cell_name(self.controller, cell), arithmetic, backprop.values[0][0, place]))
        why = f"Row {backprop.row + 1} says that with these inputs it should {self.controller.actions[self.wanted]}."
        why += " Noise has moved them a little." * bool(self.controller.noise)
        why += " An input with an awkward range is first scaled to between −1 and 1." * (scaling is not None)
        return Step(
            "The inputs", why, ["value = (input − middle of its range) / half its range"] * bool(scaling), sums, 0
        )

    def _forward(self, layer: int, link: Link) -> Step:
        network, values = self.backprop.network, self.backprop.values
        sums = [one for cell in self._cells(layer, link) for one in value_sums(self.controller, network, values, cell)]
        why = "Each cell weighs the values before it, adds its bias, and squashes the sum."
        squashing = _FORMULAS["sigmoid" if layer == self._last else network.activation]
        if layer == self._last and network.softmax:
            squashing, why = (
                "exp(sum) / total,  where total = Σ exp(sum)",
                f"{why} Softmax makes the outputs add up to 1.",
            )
            every = _exponents(values[-2][0] @ network.layers[-1].weights + network.layers[-1].biases[0])
            total = Sum("total", " + ".join(f"exp({digits(one)})" for one in every), np.exp(every).sum())
            sums = [*sums[::2], total, *sums[1::2]]
        formulas = ["sum = Σ weight × value before + bias", f"value = {squashing}"]
        return Step(f"Forward to {self._layer_name(layer)}", why, formulas, sums, layer)

    def _error(self) -> Step:
        network, outputs = self.backprop.network, self.backprop.values[-1]
        wanted = np.eye(outputs.size)[[self.wanted]]
        if network.softmax:
            formula, arithmetic = "error = −ln(the wanted action's output)", f"−ln({outputs[0, self.wanted]:.7g})"
        else:
            squares = (f"({digits(one)} − {aim:g})²" for one, aim in zip(outputs[0], wanted[0], strict=True))
            formula, arithmetic = "error = 0.5 × Σ (output − wanted)²", f"0.5 × ({' + '.join(squares)})"
        action = self.controller.actions[self.wanted]
        why = f"It should give 1 for {action}, and 0 for the rest. One number says how far off it is."
        return Step(
            "The error", why, [formula], [Sum("error", arithmetic, float(network.error(outputs, wanted)))], self._last
        )

    def delta_sum(self, cell: Cell) -> Sum:
        (layer, place), backprop, name = cell, self.backprop, f"δ of {cell_name(self.controller, cell)}"
        network, value = backprop.network, backprop.values[layer][0, place]
        if cell in network.off:
            return Sum(f"{name}, which is off", "", 0)
        if layer == self._last:
            miss = f"{digits(value)} − {int(place == self.wanted)}"
            arithmetic = miss if network.softmax else f"({miss}) × {_filled(_SLOPES['sigmoid'], value=value)}"
        else:
            shares = _products(zip(network.layers[layer].weights[place], backprop.deltas[layer][0], strict=True))
            arithmetic = f"({shares}) × {_filled(_SLOPES[network.activation], value=value)}"
        return Sum(name, arithmetic, backprop.deltas[layer - 1][0, place])

    def _backward(self, layer: int, link: Link) -> Step:
        network, why = self.backprop.network, "A cell's δ is how fast the error grows with its sum."
        if layer < self._last:
            formula = f"δ = (Σ weight × δ after) × {_SLOPES[network.activation]}"
            why = "Each cell takes a share of the δs after it, by its links' weights, times its own slope."
        elif network.softmax:
            formula, why = "δ = output − wanted", f"{why} With softmax, that is just its miss."
        else:
            formula = "δ = (output − wanted) × output × (1 − output)"
            why = f"{why} That is its miss, times the sigmoid's slope."
        sums = [self.delta_sum(cell) for cell in self._cells(layer, link)]
        return Step(f"Back to {self._layer_name(layer)}", why, [formula], sums, self._last, layer)

    def gradient_sum(self, link: Link) -> Sum:
        backprop, controller = self.backprop, self.controller
        before = 1.0 if link.start is None else backprop.values[link.layer - 1][0, link.start]
        delta = backprop.deltas[link.layer - 1][0, link.end]
        arithmetic, slope = _products([(before, delta)]), before * delta
        if self._is_pulled(link):
            penalty, weight = controller.settings.penalty, link.of(backprop.network.layers)
            arithmetic += f" + {digits(penalty)} × {_filled(self._pull, weight=weight)}"
            slope += backprop.network.pulls(controller.regularisation, penalty)[link.layer - 1][link.start, link.end]
        return Sum("gradient", arithmetic, slope)

    @property
    def _pull(self) -> str:
        return "weight" if self.controller.regularisation == "l2" else "sign(weight)"

    def _is_pulled(self, link: Link) -> bool:
        is_off = self.backprop.network.off & {(link.layer, link.end), (link.layer - 1, link.start)}
        return bool(self.controller.settings.penalty) and link.start is not None and not is_off

    def _gradient(self, link: Link) -> Step:
        formula = (
            "gradient = 1 × δ of its cell" if link.start is None else "gradient = value at its start × δ at its end"
        )
        formula += f" + penalty × {self._pull}" * self._is_pulled(link)
        why = (
            "The gradient is how fast the error grows with this one weight. Click another link, or a cell for its bias."
        )
        title = f"The gradient of {link_name(self.controller, link)}"
        return Step(title, why, [formula], [self.gradient_sum(link)], self._last, 1)

    def _change(self, link: Link) -> Step:
        backprop, recipe, slope = self.backprop, self.controller.settings, self.gradient_sum(link).result
        old, change = link.of(backprop.network.layers), link.of(backprop.changes)
        why = "The weight moves a little against its gradient, so the error falls. Every weight does so at once."
        if recipe.whole_table:
            why += (
                " Adam sizes the step by running means of the gradient and of its square; the recipe “book” does not."
            )
            formulas = [
                f"mean = {ADAM_MEMORY:g} × mean + {1 - ADAM_MEMORY:g} × gradient",
                f"square = {ADAM_SQUARE_MEMORY:g} × square + {1 - ADAM_SQUARE_MEMORY:g} × gradient²",
                f"m = mean / (1 − {ADAM_MEMORY:g}^updates),  v = square / (1 − {ADAM_SQUARE_MEMORY:g}^updates)",
                f"change = −rate × m / (√v + {digits(ADAM_FLOOR)})",
            ]
            sums = list(self._adam(link, slope))
        else:
            formulas, sums = (
                ["change = −rate × gradient"],
                [Sum("change", f"−{digits(recipe.rate)} × {_term(slope)}", change)],
            )
        new = Sum("new weight", f"{digits(old)} + {_term(change)}", old + change)
        return Step(f"The change of {link_name(self.controller, link)}", why, formulas, [*sums, new], self._last, 0)

    def _adam(self, link: Link, slope: float) -> Iterator[Sum]:
        before, after = self.backprop.before, self.backprop.after
        old_mean, old_square = (link.of(before.means), link.of(before.squares)) if before.means else (0, 0)
        mean, square, count = link.of(after.means), link.of(after.squares), after.updates
        yield Sum("mean", _products([(ADAM_MEMORY, old_mean), (1 - ADAM_MEMORY, slope)]), mean)
        yield Sum(
            "square", _products([(ADAM_SQUARE_MEMORY, old_square), (1 - ADAM_SQUARE_MEMORY, slope)]) + "²", square
        )
        m, v = mean / (1 - ADAM_MEMORY**count), square / (1 - ADAM_SQUARE_MEMORY**count)
        yield Sum("m", f"{digits(mean)} / (1 − {ADAM_MEMORY:g}^{count})", m)
        yield Sum("v", f"{digits(square)} / (1 − {ADAM_SQUARE_MEMORY:g}^{count})", v)
        arithmetic = f"−{digits(self.controller.settings.rate)} × {_term(m)} / (√({digits(v)}) + {digits(ADAM_FLOOR)})"
        yield Sum("change", arithmetic, link.of(self.backprop.changes))
