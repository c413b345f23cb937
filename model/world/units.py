"""How positions are stored."""

from typing import Annotated

from pydantic import Field

from ..declare.hints import Number

COORDINATE_LIMIT = 1e7

Coordinate = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-COORDINATE_LIMIT, le=COORDINATE_LIMIT)]
XY = tuple[float, float]
XYZ = tuple[float, float, float]
Box = tuple[float, float, float, float]  # The order is xmin, ymin, xmax, ymax.
Ring = tuple[tuple[Coordinate, Coordinate], ...]
METRES = Number("", unit="m", fixed=True, least=-COORDINATE_LIMIT, most=COORDINATE_LIMIT)
