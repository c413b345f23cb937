"""Checks of what a game's world answers. Each message names the method, what it must return and what it did."""

from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..declare.errors import InputError
from ..world.contract import NO_SPOT


def numbers(answer: Any, shape: tuple[int, ...], method: str, wanted: str) -> Floats:
    """A first size of -1 stands for any number of rows."""
    try:
        found = np.array(answer, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise wrong(method, wanted, f"a {type(answer).__name__} that is ragged or holds more than numbers") from None
    if found.ndim and ((shape[0] <= 0 and not len(found)) or (shape[0] < 0 and found.shape[1:] == shape[1:])):
        return found.reshape(shape)
    if found.shape != shape:
        in_shape = f"{wanted}, in shape {shape}".replace("-1", "n")
        raise wrong(method, in_shape, f"shape {found.shape}" if found.ndim else _described(answer))
    return found


def positions(answer: Any, method: str, wanted: str, count: int = -1, axes: int = 2) -> Floats:
    found = numbers(answer, (count, axes), method, wanted)
    require(np.isfinite(found), found, method, "finite coordinates")
    return found


def a_position(axes: int) -> str:
    return "an (x, y)" if axes == 2 else "an (x, y, z)"


def truths(answer: Any, shape: tuple[int, ...], method: str, wanted: str) -> Bools:
    if type(answer) is np.ndarray and answer.dtype == np.bool_ and answer.shape == shape:
        return answer.copy()
    found = numbers(answer, shape, method, wanted)
    require((found == 0) | (found == 1), found, method, "True or False")
    return found == 1


def lengths(answer: Any, count: int, method: str, infinite: str = "where there is no path") -> Floats:
    found = numbers(answer, (count,), method, "a length for each point")
    require(found >= 0, found, method, f"lengths of 0 or more, and math.inf {infinite}")
    return found


def pair(answer: Any, method: str, wanted: str) -> tuple[Any, Any]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise wrong(method, f"a pair: {wanted}", _described(answer))
    return answer[0], answer[1]


def landing(answer: Any, asked: Floats, method: str) -> tuple[Floats, Ints]:
    """A point that found no spot stays where it was."""
    first, second = pair(answer, method, "the positions, and a number for each spot")
    landed = numbers(first, asked.shape, method, f"first {a_position(asked.shape[1])} for each point")
    spots = _spot_numbers(second, len(asked), method)
    landed[spots == NO_SPOT] = asked[spots == NO_SPOT]
    require(np.isfinite(landed), landed, method, "a finite position for each spot that it found")
    return landed, spots


def _spot_numbers(answer: Any, count: int, method: str) -> Ints:
    """All 64 bits are kept, so a number from 2^63 up comes out negative."""
    rough = numbers(answer, (count,), method, "second a spot's number for each point")
    wanted = "whole numbers from 0 to 2^64 for spots, or -1 for none"
    require((rough >= NO_SPOT) & (rough <= 2.0**64) & (rough == np.floor(rough)), rough, method, wanted)
    if rough.max() < 2**53:
        return rough.astype(np.int64)
    if isinstance(answer, np.ndarray) and answer.dtype.kind in "iu":
        return answer.astype(np.int64)
    if any(isinstance(spot, float | np.floating) and spot >= 2**53 for spot in answer):
        raise wrong(method, "integers, not floats, for spots above 2^53", f"{rough.max():g}")
    exact = np.array([*map(int, answer)], object)
    require(exact < 2**64, rough, method, wanted)
    return (exact % 2**64).astype(np.uint64).astype(np.int64)


def require(good: Bools, found: Floats, method: str, wanted: str) -> None:
    if np.count_nonzero(good) < good.size:  # For a few numbers this is several times quicker than `all`.
        bad = found[~good][0]
        raise wrong(method, wanted, "None or NaN" if np.isnan(bad) else f"{bad:g}")


def _described(answer: Any) -> str:
    return "None" if answer is None else f"one {type(answer).__name__}"


def wrong(method: str, wanted: str, found: str) -> InputError:
    return InputError(f"the world's {method}() must return {wanted}; it returned {found}")
