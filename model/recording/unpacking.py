"""Reading one block of play. Nothing in it is trusted."""

import functools
import math
import struct
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..declare.errors import InputError
from ..query.situation import Hit
from ..world.contract import NO_SPOT, Landmark
from ..world.entities import CONTEXTS, Context, Entity
from ..world.units import COORDINATE_LIMIT, XYZ
from .blocks import Damaged, Inflating
from .calls import FORMS
from .entries import Spot, Standing
from .packing import TYPES
from .recorded_world import Answered
from .stored import Cast, Listed, StoredCall, StoredLog, StoredSituation, Time, parsed

LONGEST_BLOCK = 60.0  # A block's frames span at most so many seconds.
_LENGTH = struct.Struct("<I")
_WIDTHS = {"positions": 3, "directions": 2}
_NONE = np.empty((0, 3))
_FAR = 100 * COORDINATE_LIMIT


class Roster(NamedTuple):
    entities: tuple[Entity, ...]  # They stand nowhere yet.
    ids: tuple[str, ...]
    starts: Ints  # Each entity's numbers start here, and the last item is the count of all.


class Block:
    def __init__(self, log: bytes, data: Inflating) -> None:
        self.log, self._data = parsed(StoredLog, log), data
        self.frames = self.log.frames
        self._casts: dict[Cast, tuple[Entity, ...]] = {}
        times = [frame.time for frame in self.frames]
        if times != sorted(times) or times[-1] - times[0] > LONGEST_BLOCK:
            raise Damaged(f"its frames must be in order, and within {LONGEST_BLOCK:g} s")

    def piece(self, ref: int) -> bytes:
        data = self._data.first(ref + _LENGTH.size)
        if len(data) >= ref + _LENGTH.size:
            end = ref + _LENGTH.size + _LENGTH.unpack_from(data, ref)[0]
            if len(data := self._data.first(end)) >= end:
                return data[ref + _LENGTH.size : end]
        raise Damaged(f"it has no piece at {ref}")

    @functools.cached_property
    def standings(self) -> Mapping[str, Standing]:
        """The agents as the block begins."""
        return parsed(dict[str, Standing], self.piece(self.log.agents))

    @functools.cached_property
    def first_positions(self) -> tuple[tuple[str, ...], Floats]:
        return self.positions(self.frames[0].cast)

    def _numbers(self, cast: Cast) -> tuple[Roster, Floats]:
        roster, numbers = _roster(self.piece(cast[0])), self._array("numbers", cast[1])
        if len(numbers) != roster.starts[-1]:
            raise Damaged("the numbers of its entities do not fit their roster")
        known = numbers.copy()
        heights = roster.starts[:-1] + 2
        known[heights] = np.where(np.isnan(known[heights]), 0, known[heights])
        places = known[roster.starts[:-1, None] + np.arange(3)]
        if not (np.isfinite(known).all() and np.abs(places).max(initial=0) <= COORDINATE_LIMIT):
            raise Damaged("an entity has a number that is not finite, or a position past the limit")
        return roster, numbers

    def positions(self, cast: Cast) -> tuple[tuple[str, ...], Floats]:
        """The entities' ids, and rows of (x, y, z). A z that was not given is NaN."""
        roster, numbers = self._numbers(cast)
        return roster.ids, numbers[roster.starts[:-1, None] + np.arange(3)]

    def entities(self, cast: Cast) -> tuple[Entity, ...]:
        if cast not in self._casts:
            roster, numbers = self._numbers(cast)
            values, made = numbers.tolist(), []
            for entity, at in zip(roster.entities, roster.starts.tolist(), strict=False):
                position = values[at : at + (2 if math.isnan(values[at + 2]) else 3)]
                attributes = dict(zip(entity.attributes, values[at + 4 : at + 4 + len(entity.attributes)], strict=True))
                made.append(entity.moved_to(tuple(position), values[at + 3], attributes=attributes))
            self._casts[cast] = tuple(made)
        return self._casts[cast]

    def situations(self, ref: int) -> list[StoredSituation]:
        self._data.whole()
        if not (found := parsed(list[StoredSituation], self.piece(ref))):
            raise Damaged("a decision has no situation")
        return found

    def hits(self, ref: int | None, now: float) -> list[Hit]:
        rows = [] if ref is None else parsed(list[tuple[Time, str, float]], self.piece(ref))
        return [Hit(min(time, now), source, damage) for time, source, damage in rows]

    def destinations(self, ref: int | None) -> dict[str, XYZ]:
        return {} if ref is None else parsed(dict[str, Spot], self.piece(ref))

    def contexts(self, ref: int | None) -> dict[str, Context]:
        return {} if ref is None else _contexts(self.piece(ref))

    def answered(self, call: StoredCall) -> Answered:
        form = FORMS[call.ask]
        wanted = len(form.parts), "from" in form.arguments, "points" in form.arguments
        if (len(call.answer), call.start is not None, call.points is not None) != wanted:
            raise Damaged(f"an answer to {call.ask} lacks a part, or has one too many")
        start, points = (_NONE if at is None else self._array("positions", at) for at in (call.start, call.points))
        parts = [
            tuple(parsed(list[Landmark], self.piece(ref))) if kind == "obstacles" else self._array(kind, ref)
            for kind, ref in zip(form.parts, call.answer, strict=True)
        ]
        answered = Answered(call.ask, call.given, start, points, parts)
        if not _is_sound(answered):
            raise Damaged(f"an answer to {call.ask} does not fit its question")
        return answered

    def _array(self, kind: str, ref: int) -> np.ndarray:
        piece, width = self.piece(ref), _WIDTHS.get(kind, 1)
        if kind == "truths":
            return np.frombuffer(piece, np.uint8) != 0
        if len(piece) % (8 * width):
            raise Damaged(f"the piece at {ref} is cut short")
        numbers = np.frombuffer(piece, TYPES.get(kind, np.float64))
        return numbers if width == 1 else numbers.reshape(width, -1).T.copy()


@functools.lru_cache(8)
def _roster(text: bytes) -> Roster:
    listed = parsed(list[Listed], text)
    try:
        entities = tuple(
            Entity.parse(
                {key: getattr(one, key) for key in ("id", "tags", "eye_height", "radius", "height")}
                | {"position": (0, 0), "attributes": dict.fromkeys(one.attributes, 0)}
            )
            for one in listed
        )
    except InputError as error:
        raise Damaged(f"in a roster, {error}") from None
    ids = tuple(one.id for one in entities)
    if len(set(ids)) < len(ids):
        raise Damaged("a roster has an id twice")
    return Roster(entities, ids, np.cumsum([0, *(4 + len(one.attributes) for one in entities)]))


@functools.lru_cache(8)
def _contexts(text: bytes) -> dict[str, Context]:
    try:
        return {name: CONTEXTS.parse(one) for name, one in parsed(dict[str, dict[str, object]], text).items()}
    except InputError as error:
        raise Damaged(f"in a decision's contexts, {error}") from None


def _is_near(numbers: Floats) -> bool:
    return bool(np.abs(numbers).max(initial=0) <= _FAR)


def _is_sound(one: Answered) -> bool:
    """Whether a query can use it without failing or hanging."""
    first, *rest = one.parts
    count, starts = len(one.points), len(one.start)
    if starts != 1 and "from" in FORMS[one.question].arguments and one.question not in ("sees", "cover"):
        return False
    match one.question:
        case "sees":
            return len(first) == starts * count
        case "in_area":
            return len(first) == count
        case "ground":
            return len(first) == count and _is_near(first)
        case "path_lengths" | "path_costs" | "clearance":
            return len(first) == count and first.min(initial=0) >= 0
        case "project" | "project_on_island" | "walk_ends":
            return len(first) == len(rest[0]) == count and (_is_near(first) or _is_near(first[rest[0] != NO_SPOT]))
        case "paths":
            parents, steps, ends = rest
            fits = len(first) == len(parents) == len(steps) > 0 and len(ends) == count and _is_near(steps)
            return fits and _is_near(first) and _is_among(ends, -1, len(first)) and _is_a_forest(parents)
        case "reachable":
            return _is_near(first) and len(rest[0]) == 1 and 0 < rest[0][0] <= _FAR
        case "cover":
            normals, owners, obstacles = rest
            fits = len(first) == len(normals) == len(owners) and _is_among(owners, -1, len(obstacles))
            return fits and _is_near(first) and _is_near(normals)
    return _is_near(first) and all(len(obstacles) == len(first) for obstacles in rest)


def _is_among(places: Ints, least: int, count: int) -> bool:
    return not len(places) or least <= places.min() <= places.max() < count


def _is_a_forest(parents: Ints) -> bool:
    if not _is_among(parents, 0, len(parents)):
        return False
    roots = parents
    for _ in range(len(parents).bit_length()):
        roots = roots[roots]
    return bool((parents[roots] == roots).all())
