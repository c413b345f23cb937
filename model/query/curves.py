"""Response curves: how a value's place in its range, from 0 to 1, becomes a score."""

from typing import Annotated, Any

import numpy as np

from ..arrays import EPSILON, Floats
from ..declare.hints import Number, Numbers, Several
from ..declare.spec import Family, Spec


class Curve(Spec):
    def at(self, u: Floats) -> Floats:
        raise NotImplementedError


CURVES: Family[Curve] = Family("curve")


@CURVES.add("linear", "Straight")
class Linear(Curve):
    """y = u."""

    def at(self, u: Floats) -> Floats:
        return u


@CURVES.add("power", "Power")
class Power(Curve):
    """y = u ^ exponent. Above 1 only the best values count; below 1 nearly any will do."""

    exponent: Annotated[float, Number("Exponent", least=0, slider=(0.1, 6), start=2)]

    def at(self, u: Floats) -> Floats:
        return u**self.exponent


@CURVES.add("logistic", "S-curve")
class Logistic(Curve):
    """A soft threshold: 1 / (1 + exp(-steepness (u - midpoint))), rescaled to run from exactly 0 to 1."""

    midpoint: Annotated[float, Number("Midpoint", "Where it rises fastest.", least=0, most=1, slider=(0, 1))] = 0.5
    steepness: Annotated[float, Number("Steepness", least=0.01, slider=(1, 40))] = 10.0

    def at(self, u: Floats) -> Floats:
        low, high, y = (np.tanh(self.steepness * (x - self.midpoint) / 2) for x in (0.0, 1.0, u))
        return (y - low) / (high - low)


@CURVES.add("bell", "Bell")
class Bell(Curve):
    """Best at a preferred place in the range: exp(-((u - centre) / width)² / 2)."""

    centre: Annotated[float, Number("Centre", "The preferred place in the range.", slider=(0, 1))] = 0.5
    width: Annotated[float, Number("Width", least=1e-6, slider=(0.02, 0.5))] = 0.15

    def at(self, u: Floats) -> Floats:
        return np.exp(-(((u - self.centre) / self.width) ** 2) / 2)


@CURVES.add("step", "Step")
class Step(Curve):
    """0 below the threshold, 1 from it on."""

    threshold: Annotated[float, Number("Threshold", slider=(0, 1))] = 0.5

    def at(self, u: Floats) -> Floats:
        return (u >= self.threshold - EPSILON).astype(np.float64)


@CURVES.add("sine", "Sine")
class Sine(Curve):
    """(1 - cos(2π (cycles × u + phase))) / 2. Half a cycle eases from 0 to 1; a whole one is a hump."""

    cycles: Annotated[float, Number("Cycles", slider=(0.25, 4))] = 0.5
    phase: Annotated[float, Number("Phase", "In cycles.", slider=(0, 1))] = 0.0

    def at(self, u: Floats) -> Floats:
        return (1 - np.cos(2 * np.pi * (self.cycles * u + self.phase))) / 2


@CURVES.add("points", "Drawn")
class Drawn(Curve):
    """Straight lines between points [u, y], level before the first and after the last."""

    points: Annotated[
        tuple[tuple[float, float], ...],
        Several(
            "Points",
            each=Numbers("Point", parts=("u", "y"), start=(1, 1)),
            at_least=1,
            start=((0, 0), (0.5, 0.8), (1, 1)),
        ),
    ]

    def at(self, u: Floats) -> Floats:
        places, heights = zip(*sorted(self.points, key=lambda point: point[0]), strict=True)
        return np.interp(u, places, heights)


PRESETS: dict[str, dict[str, Any]] = {
    "Steady": {"type": "linear"},
    "Only the best counts": {"type": "power", "exponent": 3},
    "Nearly anything will do": {"type": "power", "exponent": 0.4},
    "Soft threshold": {"type": "logistic"},
    "Hard threshold": {"type": "step"},
    "Sweet spot": {"type": "bell"},
    "Ease in and out": {"type": "sine"},
    "Plateau": {"type": "points", "points": [[0, 0], [0.3, 1], [0.7, 1], [1, 0]]},
}
