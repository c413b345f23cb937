"""A fully connected network, with backpropagation written out.

Values are rows of examples: (rows, cells). Any leading axes are separate networks, which lets many seeds train at
once on the same code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats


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


class Layer(NamedTuple):
    weights: Floats  # The shape is (cells before, cells).
    biases: Floats  # The shape is (1, cells).


@dataclass(frozen=True)
class Network:
    """Layers of cells. The error is cross-entropy for `softmax` outputs, and half the squared error for sigmoids."""

    layers: Sequence[Layer]
    activation: str
    softmax: bool

    def forward(self, inputs: Floats) -> list[Floats]:
        """The value of every cell, layer by layer: the inputs first and the outputs last."""
        values, hidden = [inputs], ACTIVATIONS[self.activation].apply
        for weights, biases in self.layers[:-1]:
            values.append(hidden(values[-1] @ weights + biases))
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
        return deltas

    def gradients(self, values: list[Floats], deltas: list[Floats]) -> list[Layer]:
        """How the mean error changes with each weight: the value at its start times the delta at its end."""
        rows = values[0].shape[-2]
        if rows == 1:
            return [Layer(before.mT * delta, delta) for before, delta in zip(values, deltas, strict=False)]
        return [
            Layer(before.mT @ delta / rows, delta.mean(axis=-2, keepdims=True))
            for before, delta in zip(values, deltas, strict=False)
        ]

    def stepped(self, directions: Sequence[Layer], rate: float) -> "Network":
        """The network after a step against the directions."""
        layers = [
            Layer(layer.weights - rate * down.weights, layer.biases - rate * down.biases)
            for layer, down in zip(self.layers, directions, strict=True)
        ]
        return Network(layers, self.activation, self.softmax)

    def after_each(self, inputs: Floats, wanted: Floats, rate: float) -> "Network":
        """The network after a step for each single row along the first axis, in turn.

        It is `stepped` with `gradients`, done in place on one copy, as a run takes 100,000 such steps.
        """
        layers = [Layer(weights.copy(), biases.copy()) for weights, biases in self.layers]
        network = Network(layers, self.activation, self.softmax)
        for row, answer in zip(inputs, wanted, strict=True):
            values = network.forward(row)
            for (weights, biases), before, delta in zip(layers, values, network.backward(values, answer), strict=False):
                step = rate * delta
                weights -= before.mT * step
                biases -= step
        return network
