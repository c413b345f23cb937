"""New numbers for entities that a game has already reported, given as arrays."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..arrays import Floats
from ..declare.arguments import checked_mapping, plain_list
from ..declare.errors import InputError, located, quoted, unknown
from ..declare.hints import NUMBER_LIMIT, Text
from ..declare.words import counted
from ..world.entities import Entity
from ..world.units import COORDINATE_LIMIT, Position


def updated(
    present: Mapping[str, Entity], names: Iterable[str], positions: Any, facings: Any, attributes: Any, axes: int
) -> dict[str, Entity]:
    """The entities, with new numbers for those that are named. Each array has a row for each name."""
    listed = plain_list(names)
    if not isinstance(listed, list) or not set(map(type, listed)) <= {str, np.str_}:
        raise InputError(f"expected a list of names, not {quoted(names)}", ("ids",))
    try:
        new = [present[name].__dict__.copy() for name in listed]
    except KeyError as error:
        raise InputError(unknown("entity", error.args[0], present) + "; a new one must be observed", ("ids",)) from None
    if positions is not None:
        for fields, spot in zip(new, checked_positions(positions, len(new), axes, "positions"), strict=True):
            fields["position"] = spot
    if facings is not None:
        for fields, facing in zip(new, checked_column(facings, len(new), "facings"), strict=True):
            fields["facing"] = facing
    for key, values in checked_mapping(attributes, "attributes").items():
        with located("attributes"):
            Text("Attribute").check(key)
        for fields, value in zip(new, checked_column(values, len(new), "attributes", key), strict=True):
            fields["attributes"] = {**fields["attributes"], key: value}
    entities = dict(present)
    entities.update(zip(listed, Entity.all_unchecked(new), strict=True))
    return entities


def _array(values: Any, limit: float, *path: str) -> Floats:
    try:
        found = np.asarray(values)
    except ValueError:
        raise InputError("expected numbers in rows of one length", path) from None
    if found.dtype.kind not in "fiub":
        raise InputError("expected an array or a list of numbers", path)
    if not np.abs(found := found.astype(np.float64, copy=False)).max(initial=0) <= limit:
        raise InputError(f"expected finite numbers, up to the limit of {limit:g}", path)
    return found


def checked_column(values: Any, count: int, *path: str) -> list[float]:
    if (found := _array(values, NUMBER_LIMIT, *path)).shape != (count,):
        raise InputError(f"expected {counted(count, 'number')}, one for each id, not shape {found.shape}", path)
    return found.tolist()


def checked_positions(values: Any, count: int, axes: int, *path: str) -> Iterable[Position]:
    found = _array(values, COORDINATE_LIMIT, *path)
    if found.shape not in ((count, 2), (count, 3)) and (count or found.size):
        raise InputError(f"expected {counted(count, 'row')} of (x, y) or (x, y, z), not shape {found.shape}", path)
    return zip(*found.T[:axes].tolist(), strict=True)
