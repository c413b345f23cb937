"""Array types and the few array helpers that every layer uses."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

# Lengths and scores closer than this are equal, so that rounding never decides a tie or a bound.
EPSILON = 1e-9


def rows(values: ArrayLike, width: int) -> Floats:
    """Contiguous float rows, the only layout that the kernels are compiled for."""
    if width == 2 and isinstance(values, np.ndarray) and _is_plan_of_positions(values):
        values = pairs(values).copy().view(np.float64)
    return np.ascontiguousarray(values, dtype=np.float64).reshape(-1, width)


def _is_plan_of_positions(array: np.ndarray) -> bool:
    return array.strides == (24, 8) and len(array) > 100 and array.shape[1] == 2 and array.dtype == np.float64


def pairs(xy: Floats) -> np.ndarray:
    """A view of rows (x, y) with one item for each. numpy copies and picks those far quicker than short rows."""
    return xy.view(np.complex128)[:, 0]


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...k,...k->...", vectors, vectors))


def headings(degrees: ArrayLike) -> Floats:
    """Unit vectors in plan, from +x toward +y."""
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


def cosines(first: Floats, second: Floats) -> Floats:
    """The cosine between vectors along the last axis; 1 where either has no length."""
    size = lengths(first) * lengths(second)
    dot = np.einsum("...k,...k->...", first, second)
    return np.clip(np.divide(dot, size, out=np.ones_like(dot), where=size > EPSILON), -1, 1)


def spread(values: Floats, places: Ints, count: int) -> Floats:
    """The values at their places among `count`, with NaN between."""
    if len(values) == count:
        return values
    spread = np.empty(count)
    spread.fill(np.nan)
    spread[places] = values
    return spread


def repeats(numbers: Ints) -> Ints:
    """The places of the numbers that an earlier one equals."""
    if len(numbers) > 1000 and (span := int(numbers.max()) - (least := int(numbers.min()))) < 8 * len(numbers):
        slots, places = numbers - least, np.arange(len(numbers), dtype=np.int32)
        firsts = np.full(span + 1, len(numbers), np.int32)
        np.minimum.at(firsts, slots, places)
        return np.flatnonzero(firsts.take(slots) != places)
    order = numbers.argsort(kind="stable")
    in_order = numbers.take(order)
    return order[1:][in_order[1:] == in_order[:-1]]


def places_in_runs(counts: Ints) -> Ints:
    """0, 1, ... within each run, for runs of these lengths laid end to end."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def crosses(first: np.ndarray, second: np.ndarray) -> Floats:
    """Positive where the second vector turns left from the first, in plan."""
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def sums_to_root(parents: Ints, values: Floats) -> Floats:
    """For each node of a forest, the sum of the values on its way up. A root is its own parent and has the value 0."""
    while np.any(parents != (grandparents := parents[parents])):  # Each pass doubles the stretch that is summed.
        values, parents = values + values[parents], grandparents
    return values


def nearest_on_segments(points: Floats, start: Floats, end: Floats) -> Floats:
    """The spot on each segment that is nearest to each point; all three broadcast."""
    along = end - start
    squared = np.maximum(np.einsum("...k,...k->...", along, along), EPSILON**2)
    share = np.clip(np.einsum("...k,...k->...", points - start, along) / squared, 0, 1)
    return start + share[..., None] * along


def segment_distances(points: Floats, start: Floats, end: Floats) -> Floats:
    """All three broadcast. An axis at a time is several times quicker than rows of two or three."""
    axes = range(points.shape[-1])
    along, apart = ([one[..., axis] - start[..., axis] for axis in axes] for one in (end, points))
    squared = np.maximum(sum(step * step for step in along), EPSILON**2)
    share = np.minimum(np.maximum(sum(map(np.multiply, along, apart)) / squared, 0.0), 1.0)
    return np.sqrt(sum(np.square(gap - share * step) for step, gap in zip(along, apart, strict=True)))


def components(count: int, first: Ints, second: Ints) -> Ints:
    """The same number, from 0 up, for those of `count` things that a chain of pairs joins."""
    from scipy.sparse import coo_array, csgraph

    pairs = coo_array((np.ones(len(first), np.bool_), (first, second)), shape=(count, count))
    return csgraph.connected_components(pairs, directed=False)[1].astype(np.int64)
