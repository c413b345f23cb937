"""How positions are stored."""

import math
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..arrays import Floats
from ..declare.hints import Number, Numbers

COORDINATE_LIMIT = 1e7

Coordinate = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-COORDINATE_LIMIT, le=COORDINATE_LIMIT)]
XY = tuple[float, float]
XYZ = tuple[float, float, float]
Position = tuple[float, ...]  # This is (x, y), or (x, y, z) where the z chooses a floor.
Box = tuple[float, float, float, float]  # The order is xmin, ymin, xmax, ymax.
Ring = tuple[tuple[Coordinate, Coordinate], ...]
METRES = Number("", unit="m", fixed=True, least=-COORDINATE_LIMIT, most=COORDINATE_LIMIT)


def position_hint(label: str, help: str = "", **more: Any) -> Numbers:
    return Numbers(label, help, parts=("x", "y"), more=("z",), each=METRES, **more)


def floor_hint(help: str, unset: str) -> Number:
    limits: Any = {"least": -COORDINATE_LIMIT, "most": COORDINATE_LIMIT}
    return Number("Floor", help, unit="m", fixed=True, unset=unset, start=0, late=True, since=2, **limits)


def in_space(positions: Iterable[Position]) -> Floats:
    """Rows of (x, y, z). A missing z is infinite, which chooses the highest floor."""
    return np.array([(*position, math.inf)[:3] for position in positions], np.float64).reshape(-1, 3)
