"""A game's own world as the runtime's, with checks of what it answers."""

from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..declare.arguments import plain_number
from ..declare.errors import InputError, quoted
from ..world.contract import NO_SPOT, PATH_REACH, QUESTIONS, Landing, World
from ..world.plan import PlanWorld


class GameWorld(World):
    """The game gets copies in plan, is never asked about nothing, and may answer in lists."""

    def __init__(self, world: PlanWorld) -> None:
        basic = [question.name for question in QUESTIONS.values() if question.basic]
        if missing := [name for name in basic if not callable(getattr(world, name, None))]:
            kind = type(world).__name__
            raise InputError(f"expected a Scene or a world, but this {kind} has no method {', '.join(missing)}")
        self._world = world

    @property
    def reach(self) -> float:
        reach = plain_number(getattr(self._world, "reach", PATH_REACH))
        if not isinstance(reach, float) or not reach >= 0:
            raise InputError(f"the world's reach must be a number of 0 or more; it is {quoted(reach)}")
        return reach

    def ground(self, points: Floats) -> Floats:
        xy = points[:, :2]
        answer = self._world.ground(xy.copy()) if len(xy) else ()
        heights = _numbers(answer, (len(xy),), "ground", "a height for each point")
        _require(np.isfinite(heights), heights, "ground", "finite heights")
        return heights

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        shape = len(eyes), len(targets)
        answer = self._world.sees(eyes.copy(), targets.copy()) if all(shape) else np.zeros(shape)
        seen = _numbers(answer, shape, "sees", "a row for each eye and a column for each target")
        _require((seen == 0) | (seen == 1), seen, "sees", "True or False")
        return seen == 1

    def project(self, points: Floats, max_distance: float) -> Landing:
        if not len(xy := points[:, :2]):
            return Landing(points, np.empty(0, np.int64))
        answer = self._world.project(xy.copy(), max_distance)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise _wrong("project", "a pair: the positions, and a number for each spot", _described(answer))
        landed = _numbers(answer[0], (len(xy), 2), "project", "first an (x, y) for each point")
        spots = _spot_numbers(answer[1], len(xy))
        landed[spots == NO_SPOT] = xy[spots == NO_SPOT]
        _require(np.isfinite(landed), landed, "project", "a finite position for each spot that it found")
        return Landing(self.on_ground(landed), spots)

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        xy = points[:, :2]
        answer = self._world.path_lengths(start[:2].copy(), xy.copy()) if len(xy) else ()
        lengths = _numbers(answer, (len(xy),), "path_lengths", "a length for each point")
        _require(lengths >= 0, lengths, "path_lengths", "lengths of 0 or more, and math.inf where there is no path")
        return lengths


def _numbers(answer: Any, shape: tuple[int, ...], method: str, wanted: str) -> Floats:
    try:
        numbers = np.array(answer, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise _wrong(method, wanted, f"a {type(answer).__name__} that is ragged or holds more than numbers") from None
    if numbers.shape != shape:
        found = f"shape {numbers.shape}" if numbers.ndim else _described(answer)
        raise _wrong(method, f"{wanted}, in shape {shape}", found)
    return numbers


def _spot_numbers(answer: Any, count: int) -> Ints:
    """All 64 bits are kept, so a number from 2^63 up comes out negative."""
    rough = _numbers(answer, (count,), "project", "second a spot's number for each point")
    wanted = "whole numbers from 0 to 2^64 for spots, or -1 for none"
    _require((rough >= NO_SPOT) & (rough <= 2.0**64) & (rough == np.floor(rough)), rough, "project", wanted)
    if rough.max() < 2**53:
        return rough.astype(np.int64)
    if isinstance(answer, np.ndarray) and answer.dtype.kind in "iu":
        return answer.astype(np.int64)
    if any(isinstance(spot, float | np.floating) and spot >= 2**53 for spot in answer):
        raise _wrong("project", "integers, not floats, for spots above 2^53", f"{rough.max():g}")
    exact = np.array([*map(int, answer)], object)
    _require(exact < 2**64, rough, "project", wanted)
    return (exact % 2**64).astype(np.uint64).astype(np.int64)


def _require(good: Bools, numbers: Floats, method: str, wanted: str) -> None:
    if not good.all():
        bad = numbers[~good][0]
        raise _wrong(method, wanted, "None or NaN" if np.isnan(bad) else f"{bad:g}")


def _described(answer: Any) -> str:
    return "None" if answer is None else f"one {type(answer).__name__}"


def _wrong(method: str, wanted: str, found: str) -> InputError:
    return InputError(f"the world's {method}() must return {wanted}; it returned {found}")
