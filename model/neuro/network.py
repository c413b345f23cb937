"""A fully connected network, with backpropagation written out.

Values are rows of examples: (rows, cells). Any leading axes are separate networks, which lets many seeds train at
once on the same code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .scaling import Scaling

Cell = tuple[int, int]  # A cell is its layer, counting the inputs as 0, and its place in that layer.


class Activation(NamedTuple):
    apply: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # The slope takes the cell's output, which the forward pass has kept.


def sigmoid(sums: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # This equals 1 / (1 + exp(-x)), but cannot overflow.


def softmax(sums: Floats) -> Floats:
    raised = np.exp(sums - sums.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda output: output * (1 - output)),
    "tanh": Activation(np.tanh, lambda output: 1 - output * output),
    "relu": Activation(lambda sums: np.maximum(sums, 0), np.sign),
}


# Each gives the slope of its penalty at a weight: L2 charges half the square, and L1 the size.
REGULARISATIONS: dict[str, Callable[[Floats], Floats]] = {"l2": np.positive, "l1": np.sign}


class Link(NamedTuple):
    """The weight into cell `end` of `layer` from cell `start` of the layer before. With no start, it is the bias."""

    layer: int
    start: int | None
    end: int

    def of(self, layers: Sequence["Layer"]) -> float:
        weights, biases = layers[self.layer - 1]
        return biases.item(0, self.end) if self.start is None else weights.item(self.start, self.end)


class Layer(NamedTuple):
    weights: Floats  # The shape is (cells before, cells).
    biases: Floats  # The shape is (1, cells).


@dataclass(frozen=True)
class Network:
    """Layers of cells. The error is cross-entropy for `softmax` outputs, and half the squared error for sigmoids."""

    layers: Sequence[Layer]
    activation: str
    softmax: bool
    scaling: Scaling | None = None  # The first layer's weights are for the inputs after this scaling.
    off: frozenset[Cell] = frozenset()  # These hidden cells give 0, and their weights do not learn.

    def rescaled(self, scaling: Scaling | None) -> "Network":
        """A network with the same answers and another scaling. With None, the first layer takes the raw inputs."""
        if scaling is self.scaling:
            return self
        weights, biases = self.layers[0]
        if self.scaling is not None:
            weights = weights / self.scaling.spreads[:, None]
            biases = biases - self.scaling.centres[None] @ weights
        if scaling is not None:
            biases = biases + scaling.centres[None] @ weights
            weights = weights * scaling.spreads[:, None]
        return replace(self, layers=[Layer(weights, biases), *self.layers[1:]], scaling=scaling)

    def with_weight(self, link: Link, value: float) -> "Network":
        layers = [Layer(weights.copy(), biases.copy()) for weights, biases in self.layers]
        weights, biases = layers[link.layer - 1]
        (biases if link.start is None else weights)[link.start or 0, link.end] = value
        return replace(self, layers=layers)

    def switched(self, cell: Cell) -> "Network":
        """The network with a hidden cell switched off, or on again."""
        return replace(self, off=self.off ^ {cell})

    def _places_off(self, layer: int) -> list[int]:
        return [place for depth, place in self.off if depth == layer]

    def forward(self, inputs: Floats) -> list[Floats]:
        """The value of every cell, layer by layer: the inputs first and the outputs last."""
        if self.scaling is not None:
            inputs = (inputs - self.scaling.centres) / self.scaling.spreads
        values, hidden = [inputs], ACTIVATIONS[self.activation].apply
        for weights, biases in self.layers[:-1]:
            values.append(hidden(values[-1] @ weights + biases))
            if self.off:
                values[-1][..., self._places_off(len(values) - 1)] = 0
        weights, biases = self.layers[-1]
        values.append((softmax if self.softmax else sigmoid)(values[-1] @ weights + biases))
        return values

    def error(self, outputs: Floats, wanted: Floats) -> Floats:
        """The mean error over the rows. `wanted` is 1 for the right action and 0 for the others."""
        each = -wanted * np.log(np.maximum(outputs, 1e-300)) if self.softmax else 0.5 * (outputs - wanted) ** 2
        return each.sum(axis=-1).mean(axis=-1)

    def backward(self, values: list[Floats], wanted: Floats) -> list[Floats]:
        """Each layer's deltas: how the error changes with each cell's weighted sum."""
        outputs, slope = values[-1], ACTIVATIONS[self.activation].slope
        # Softmax's slope cancels against cross-entropy's; the sigmoid's does not cancel against squared error's.
        deltas: list[Floats] = [outputs - wanted if self.softmax else (outputs - wanted) * outputs * (1 - outputs)]
        for depth in range(len(self.layers) - 1, 0, -1):
            deltas.insert(0, deltas[0] @ self.layers[depth].weights.mT * slope(values[depth]))
            if self.off:
                deltas[0][..., self._places_off(depth)] = 0
        return deltas

    def gradients(self, values: Sequence[Floats], deltas: Sequence[Floats]) -> list[Layer]:
        """How the mean error changes with each weight: the value at its start times the delta at its end."""
        rows = values[0].shape[-2]
        if rows == 1:
            return [Layer(before.mT * delta, delta) for before, delta in zip(values, deltas, strict=False)]
        return [
            Layer(before.mT @ delta / rows, delta.mean(axis=-2, keepdims=True))
            for before, delta in zip(values, deltas, strict=False)
        ]

    def pulls(self, regularisation: str, penalty: float) -> list[Floats]:
        """What regularisation adds to the gradient of each layer's weights. Biases are free."""
        pulls = [penalty * REGULARISATIONS[regularisation](layer.weights) for layer in self.layers]
        for layer, place in self.off:
            pulls[layer - 1][..., place] = pulls[layer][..., place, :] = 0
        return pulls

    def stepped(self, directions: Sequence[Layer], rate: float) -> "Network":
        """The network after a step against the directions."""
        layers = [
            Layer(layer.weights - rate * down.weights, layer.biases - rate * down.biases)
            for layer, down in zip(self.layers, directions, strict=True)
        ]
        return replace(self, layers=layers)

    def after_each(
        self, inputs: Floats, wanted: Floats, rate: float, regularisation: str = "l2", penalty: float = 0.0
    ) -> "Network":
        """The network after a step for each single row along the first axis, in turn.

        It is `stepped` with `gradients`, done in place on one copy, as a run takes 100,000 such steps.
        """
        layers = [Layer(weights.copy(), biases.copy()) for weights, biases in self.layers]
        network = replace(self, layers=layers)
        for row, answer in zip(inputs, wanted, strict=True):
            values = network.forward(row)
            deltas = network.backward(values, answer)
            if penalty:
                for (weights, _), pull in zip(layers, network.pulls(regularisation, penalty), strict=True):
                    weights -= rate * pull
            for (weights, biases), before, delta in zip(layers, values, deltas, strict=False):
                step = rate * delta
                weights -= before.mT * step
                biases -= step
        return network
