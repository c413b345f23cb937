"""A game's own world: what can run on it, and checks of what it answers."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..declare.arguments import plain_number
from ..declare.errors import InputError, JsonPath, quoted
from ..declare.spec import Spec
from ..declare.tree import walk
from ..project.rules import Rules
from ..query.faults import live_parts
from ..query.generators import GENERATORS
from ..query.query import Projection
from ..query.tests import TESTS
from ..world.protocol import NO_SPOT, World, reach_of

METHODS = ("ground", "sees", "project", "path_lengths")

# The kinds that ask for `situation.survey`.
NEED_A_LEVEL = {
    GENERATORS: {"reachable", "tagged_obstacles", "cover"},
    TESTS: {"clearance", "in_area", "chokepoint", "path_cost", "path_exposure"},
}


def level_needs(rules: Rules) -> Iterator[InputError]:
    """A refusal for each part that only a navscope level can answer."""
    because = "needs the shapes and navgraph of a navscope level, so it cannot run on a game's own world"
    for root, part in _live_parts(rules):
        for path, one in [((), part), *((path, value) for path, _, value in walk(part) if isinstance(value, Spec))]:
            if one.family is not None and one.kind in NEED_A_LEVEL.get(one.family, ()):
                yield InputError(f"the {one.family.noun} {quoted(one.kind)} {because}", (*root, *path))
        if isinstance(part, Projection) and part.same_island:
            yield InputError(f'a projection with "same_island" {because}', root)


def _live_parts(rules: Rules) -> Iterator[tuple[JsonPath, Spec]]:
    for name, query in rules.queries.items():
        yield from ((("queries", name, *path), part) for path, part in live_parts(query))
    for name, selector in rules.selectors.items():
        for index, profile in enumerate(selector.profiles):
            for place, test in enumerate(profile.tests):
                if profile.enabled and test.enabled:
                    yield ("selectors", name, "profiles", index, "tests", place), test


class GameWorld:
    """A `World` that asks a game's. The game gets copies, is never asked about nothing, and may answer in lists."""

    def __init__(self, world: World) -> None:
        if missing := [name for name in METHODS if not callable(getattr(world, name, None))]:
            kind = type(world).__name__
            raise InputError(f"expected a Scene or a world, but this {kind} has no method {', '.join(missing)}")
        self._world = world

    @property
    def reach(self) -> float:
        reach = plain_number(reach_of(self._world))
        if not isinstance(reach, float) or not reach >= 0:
            raise InputError(f"the world's reach must be a number of 0 or more; it is {quoted(reach)}")
        return reach

    def ground(self, xy: Floats) -> Floats:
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

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        if not len(xy):
            return xy, np.empty(0, np.int64)
        answer = self._world.project(xy.copy(), max_distance)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise _wrong("project", "a pair: the positions, and a number for each spot", _described(answer))
        landed = _numbers(answer[0], (len(xy), 2), "project", "first an (x, y) for each point")
        spots = _spot_numbers(answer[1], len(xy))
        landed[spots == NO_SPOT] = xy[spots == NO_SPOT]
        _require(np.isfinite(landed), landed, "project", "a finite position for each spot that it found")
        return landed, spots

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        answer = self._world.path_lengths(start.copy(), xy.copy()) if len(xy) else ()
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
    exact = np.array(answer, object)
    is_integer = np.frompyfunc(isinstance, 2, 1)(exact, Integral).astype(np.bool_)
    _require(is_integer | (rough < 2**53), rough, "project", "integers, not floats, for spots above 2^53")
    exact = np.frompyfunc(int, 1, 1)(exact)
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
