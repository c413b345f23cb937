"""What every cell of a network gives across two of its inputs, with the others held still."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .controller import NetworkController
from .decision_map import steps_of
from .network import Network

FINE, COARSE = 96, 24  # A plane has this many samples along each side. A large network gets the coarse one.
_FINE_UP_TO = 150  # This counts the cells.
NEAR = 0.15  # A row is in the plane if each held input is within this share of its range.


@dataclass(frozen=True)
class Plane:
    axes: tuple[int, int]  # These inputs go across and up. If they are the same, nothing changes upwards.
    held: Floats
    lows: Floats
    highs: Floats
    values: Sequence[Floats]  # Each layer's values are (rows, columns, cells), with the top row first.

    def shares(self, inputs: Floats) -> Floats:
        """Where rows of inputs lie, from 0 to 1 across and down."""
        shares = ((inputs - self.lows) / (self.highs - self.lows))[:, self.axes]
        shares[:, 1] = 0.5 if self.axes[0] == self.axes[1] else 1 - shares[:, 1]
        return shares

    def inputs_at(self, across: float, down: float) -> Floats:
        inputs = self.held.copy()
        for axis, share in ((self.axes[1], 1 - down), (self.axes[0], across)):
            inputs[axis] = self.lows[axis] + share * (self.highs[axis] - self.lows[axis])
        return inputs

    def holds(self, inputs: Floats) -> Bools:
        """Which rows of inputs lie in the plane, or near it."""
        away = np.abs(inputs - self.held) / (self.highs - self.lows)
        return np.delete(away, self.axes, axis=1).max(axis=1, initial=0) <= NEAR


def widest_axes(controller: NetworkController) -> tuple[int, int]:
    """The two inputs that take the most values."""
    ranked = sorted(range(len(controller.inputs)), key=lambda one: -len(steps_of(controller.inputs[one])))[:2]
    return min(ranked), max(ranked)


def plane_of(controller: NetworkController, network: Network, axes: tuple[int, int], held: Sequence[float]) -> Plane:
    (lows, highs), (across, up) = controller.ranges(), axes
    side = FINE if sum(controller.sizes) <= _FINE_UP_TO else COARSE
    states = np.tile(np.array(held, np.float64), (side, side, 1))
    states[:, :, up] = np.linspace(highs[up], lows[up], side)[:, None]
    states[:, :, across] = np.linspace(lows[across], highs[across], side)
    values = [one.reshape(side, side, -1) for one in network.forward(states.reshape(side * side, -1))]
    return Plane(axes, np.array(held, np.float64), lows, highs, values)
