"""Generators that fill a square, a box or a disc."""

import math
from typing import Annotated

import numpy as np

from ...arrays import EPSILON, Floats, headings
from ...declare.hints import Number, Numbers
from ...declare.words import amount
from ..chance import uniform
from ..guides import Guide, Handle, circle, rectangle
from ..points import Points
from ..situation import Situation
from .base import GENERATORS, Around, Radius, Spacing, around_each


@GENERATORS.add("grid", "Grid")
class Grid(Around):
    """A square of evenly spaced points with one on the member itself, row by row from the lowest y and x."""

    half_size: Annotated[
        float, Number("Half size", "From the centre to a side.", unit="m", least=0, slider=(1, 40), start=10)
    ]
    spacing: Spacing

    def generate(self, situation: Situation) -> Points:
        steps = min((self.half_size + EPSILON) // self.spacing, 1e100)
        centres = self.centres(situation, (2 * steps + 1) ** 2)
        line = np.arange(-steps, steps + 1) * self.spacing
        positions, (x, y, z) = np.empty((len(centres), len(line), len(line), 3)), centres.positions.T[..., None, None]
        positions[..., 0], positions[..., 1], positions[..., 2] = x + line, y + line[:, None], z
        return Points.at(positions, self.spacing)

    def describe(self) -> str:
        return f"A grid every {amount(self.spacing, 'm')}, up to {amount(self.half_size, 'm')} around {self.each}"

    def guides_at(self, centre: Floats) -> list[Guide]:
        handle = Handle(("half_size",), np.add(centre, (self.half_size, 0)), lambda spot: abs(spot - centre).max())
        return [rectangle(centre, self.half_size, self.half_size), handle]


_XYZ = ("x", "y", "z")


@GENERATORS.add("box", "Box volume")
class Box(Around):
    """A box cut into equal cells, with a point at the centre of each: by layer from the lowest, then as a grid.

    Layers project onto the same nodes, so give the projection a height limit to keep only what lies in the box.
    """

    size: Annotated[
        tuple[float, float, float],
        Numbers("Size", parts=_XYZ, each=Number("", unit="m", least=0), start=(16, 16, 4)),
    ]
    cells: Annotated[
        tuple[int, int, int],
        Numbers("Cells", parts=_XYZ, each=Number("", whole=True, least=1), start=(16, 16, 1)),
    ]
    offset: Annotated[
        tuple[float, float, float],
        Numbers(
            "Offset",
            "From the member's feet to the centre of the box.",
            parts=_XYZ,
            each=Number("", unit="m"),
        ),
    ] = (0.0, 0.0, 0.0)

    def generate(self, situation: Situation) -> Points:
        centres = self.centres(situation, math.prod(self.cells))
        cell = np.divide(self.size, self.cells)
        places = np.indices(self.cells[::-1]).reshape(3, -1).T[:, ::-1]
        return around_each(centres, (places + 0.5) * cell - np.divide(self.size, 2) + self.offset, cell[:2].min())

    def describe(self) -> str:
        size, cells = (" × ".join(map(amount, numbers)) for numbers in (self.size, self.cells))
        return f"A {size} m box at {self.each}, cut {cells}"

    def guides_at(self, centre: Floats) -> list[Guide]:
        middle, (half_x, half_y) = centre + self.offset[:2], np.divide(self.size[:2], 2)
        return [
            rectangle(middle, half_x, half_y),
            Handle(("size", 0), np.add(middle, (half_x, 0)), lambda spot: 2 * abs(spot[0] - middle[0])),
            Handle(("size", 1), np.add(middle, (0, half_y)), lambda spot: 2 * abs(spot[1] - middle[1])),
        ]


@GENERATORS.add("scatter", "Scatter")
class Scatter(Around):
    """Random points spread uniformly over a disc. This seed and the run's seed decide where."""

    radius: Radius
    count: Annotated[
        int, Number("Count", "Points around each member.", whole=True, least=1, slider=(1, 500), start=100)
    ]
    seed: Annotated[int, Number("Seed", whole=True)] = 0

    def generate(self, situation: Situation) -> Points:
        centres = self.centres(situation, self.count)
        member, point = np.arange(len(centres))[:, None], np.arange(self.count)
        area, turn = (uniform(situation.seed, self.seed, member, point, draw) for draw in (0, 1))
        offsets = (self.radius * np.sqrt(area))[..., None] * headings(360 * turn)
        return around_each(centres, offsets, self.radius / math.sqrt(self.count))

    def describe(self) -> str:
        return f"{amount(self.count)} random points within {amount(self.radius, 'm')} of {self.each}"

    def guides_at(self, centre: Floats) -> list[Guide]:
        return circle(("radius",), centre, self.radius)
