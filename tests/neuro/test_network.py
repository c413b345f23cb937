"""The forward pass against sums by hand, and backpropagation against numerical gradients."""

import math
from itertools import pairwise

import numpy as np
import pytest

from navscope.model.neuro.network import ACTIVATIONS, Layer, Network


def random_network(hidden, activation, softmax, random):
    sizes = [3, *hidden, 4]
    shapes = pairwise(sizes)
    return Network([Layer(random.normal(size=s), random.normal(size=(1, s[1]))) for s in shapes], activation, softmax)


@pytest.mark.parametrize("rows", [1, 5])
@pytest.mark.parametrize("hidden", [(), (5,), (5, 3)])
@pytest.mark.parametrize("softmax", [True, False])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_numerical_ones(activation, softmax, hidden, rows):
    random = np.random.default_rng(2)
    network = random_network(hidden, activation, softmax, random)
    inputs, wanted = random.normal(size=(rows, 3)), np.eye(4)[random.integers(4, size=rows)]
    values = network.forward(inputs)
    gradients = network.gradients(values, network.backward(values, wanted))

    def slope(part, index):
        errors, original = [], part[index]
        for nudge in (1e-6, -1e-6):
            part[index] = original + nudge
            errors.append(network.error(network.forward(inputs)[-1], wanted))
        part[index] = original
        return (errors[0] - errors[1]) / 2e-6

    for layer, gradient in zip(network.layers, gradients, strict=True):
        for part, found in zip(layer, gradient, strict=True):
            numerical = np.reshape([slope(part, index) for index in np.ndindex(part.shape)], part.shape)
            assert numerical.any()
            assert found == pytest.approx(numerical, abs=1e-7)


@pytest.mark.parametrize(
    ("activation", "cell"), [("sigmoid", 1 / (1 + math.exp(-0.5))), ("tanh", math.tanh(0.5)), ("relu", 0.5)]
)
def test_outputs_are_what_a_hand_computes(activation, cell):
    layers = [
        Layer(np.array([[1.0], [-1.0]]), np.array([[-0.5]])),
        Layer(np.array([[2.0, 0.0]]), np.array([[0.0, 1.0]])),
    ]
    soft, plain = (Network(layers, activation, one).forward(np.array([[3.0, 2.0]]))[-1][0] for one in (True, False))
    raised = np.exp([2 * cell, 1])
    assert soft == pytest.approx(raised / raised.sum())
    assert plain == pytest.approx(raised / (1 + raised))


@pytest.mark.parametrize("softmax", [True, False])
def test_huge_sums_do_not_overflow(softmax):
    network = Network([Layer(np.array([[1e9, -1e9]]), np.zeros((1, 2)))], "tanh", softmax)
    outputs = network.forward(np.array([[1e9]]))[-1]
    assert outputs.tolist() == [[1, 0]]
    assert np.isfinite(network.error(outputs, np.array([[0.0, 1.0]])))
