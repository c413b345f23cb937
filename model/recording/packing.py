"""Turning frames, entries and the world's answers into a block."""

import math
import struct
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import to_json as json_bytes

from ..declare.tree import to_json
from ..query.points import Points
from ..query.situation import Situation
from ..targeting.perception import Contact
from ..world.entities import Context, Entity
from ..world.units import in_space
from . import blocks
from .calls import FORMS, Tape
from .entries import Entry, Ran, Selected, Standing
from .log import Doors

_LENGTH = struct.Struct("<I")
# A decision with more answers than this is written without them, so that its block can be read.
MOST_ANSWERS = blocks.DATA_LIMIT // 2
TYPES = {"numbers": np.float64, "truths": np.bool_, "wholes": np.int64}


class Seen(NamedTuple):
    """All that a query, or one tick of a selector, has read."""

    situation: Situation
    tape: Tape
    contexts: Mapping[str, Context]  # These are the config's. Only those of the situation that differ are written.
    more: Mapping[str, Any]
    contacts: Mapping[str, Contact] | None = None  # A selector with perception has them.


class Pieces:
    """A block's data. Equal pieces are kept once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._refs: dict[bytes, int] = {}

    def add(self, piece: bytes) -> int:
        if (ref := self._refs.get(piece)) is None:
            ref = self._refs[piece] = len(self.data)
            self.data += _LENGTH.pack(len(piece))
            self.data += piece
        return ref

    def add_json(self, value: Any) -> int:
        return self.add(json_bytes(value, inf_nan_mode="null"))


class Packer:
    """It makes one block."""

    def __init__(self, rules: int, standings: Mapping[str, Standing]) -> None:
        self.frames: list[dict[str, Any]] = []
        self.rules = self.oldest_rules = rules
        self._pieces = Pieces()
        self._agents = self._pieces.add_json(standings)
        self._made: dict[int, tuple[object, Any]] = {}
        self._rosters: dict[tuple[object, ...], int] = {}

    @property
    def size(self) -> int:
        return len(self._pieces.data)

    def add_frame(self, time: float, entities: Sequence[Entity], doors: Doors) -> None:
        frame = {"time": time, "cast": self._once(entities, self._cast), "entries": []}
        self.frames.append(frame | {"doors": dict(doors)} if doors else frame)

    def add(self, entry: Entry, seen: Sequence[Seen]) -> None:
        if type(entry) is Selected:  # The totals are only drawn, and a replay works them out again.
            totals = {name: round(total, 4) for name, total in entry.totals.items()}
            entry = Selected(entry.agent, entry.name, entry.target, entry.profile, totals, entry.tested)
        if isinstance(entry, Ran) and entry.rules is not None:
            self.oldest_rules = min(self.oldest_rules, entry.rules)
        if seen and isinstance(entry, Ran | Selected) and (type(entry) is Selected or _is_within_limit(seen)):
            entry.situations = self._pieces.add_json([self._situation(one) for one in seen])
        self.frames[-1]["entries"].append(entry)

    def packed(self) -> bytes:
        log = json_bytes({"rules": self.rules, "agents": self._agents, "frames": self.frames}, inf_nan_mode="null")
        return blocks.block(blocks.PLAY, log, blocks.compressed(self._pieces.data))

    def _once(self, value: Any, make: Callable[[Any], Any]) -> Any:
        """What is written here is never modified, and holding on to it keeps its id its own."""
        if id(value) not in self._made:
            self._made[id(value)] = value, make(value)
        return self._made[id(value)][1]

    def _cast(self, entities: Sequence[Entity]) -> tuple[int, int]:
        numbers: list[float] = []
        for one in entities:
            numbers += one.position
            if len(one.position) == 2:
                numbers.append(math.nan)
            numbers.append(one.facing)
            numbers += one.attributes.values()
        key = tuple([(one.id, one.tags, one.eye_height, one.radius, one.height, *one.attributes) for one in entities])
        if (roster := self._rosters.get(key)) is None:
            roster = self._rosters[key] = self._pieces.add_json([_in_roster(one) for one in entities])
        return roster, self._pieces.add(array("d", numbers).tobytes())

    def _situation(self, seen: Seen) -> dict[str, Any]:
        now, target = seen.situation, seen.situation.target
        data = {"time": now.time, "cast": self._once(now.entities, self._cast), "seed": now.seed % 2**32, **seen.more}
        remembered = [target] if target and not _is_in(target, now) else []
        if seen.contacts is not None:
            past = {name: one for name, one in seen.contacts.items() if not (one.seen or _is_heard(one, now))}
            data["seen"] = [name for name, one in seen.contacts.items() if one.seen]
            data["sensed_at"] = {name: one.sensed_at for name, one in past.items()}
            remembered = [one.entity for one in past.values()]
        if remembered:
            data["remembered"] = self._cast(remembered)
        for key, value in ("hits", now.hits), ("destinations", now.destinations):
            if value:
                data[key] = self._once(value, self._pieces.add_json)
        if now.contexts is not seen.contexts and (own := _differing(now.contexts, seen.contexts)):
            data["contexts"] = self._pieces.add_json(to_json(own))
        recalled = {id(one): self._once(one, self._ground_under) for one in seen.tape.recalled}
        data["answers"] = [*recalled.values(), *(self._call(*call) for call in seen.tape.calls)]
        return data

    def _ground_under(self, standing: Points) -> dict[str, Any]:
        return self._call("ground", [in_space(one.position for one in standing.entities())], standing.z)

    def _call(self, question: str, arguments: Sequence[Any], answer: Any) -> dict[str, Any]:
        form, add = FORMS[question], self._pieces.add
        given, start, points = form.split(arguments)
        parts = zip(form.parts, form.parts_of(answer), strict=True)
        call: dict[str, Any] = {"ask": question, "answer": [add(_piece(kind, part)) for kind, part in parts]}
        if given:
            call["with"] = given
        if start is not None:
            call["from"] = add(_piece("positions", start))
        if points is not None:
            call["points"] = add(_piece("positions", points))
        return call


def _piece(kind: str, part: Any) -> bytes:
    if kind == "obstacles":
        return json_bytes([(one.id, list(one.tags)) for one in part])
    if kind in TYPES:
        return np.asarray(part, TYPES[kind]).tobytes()
    return np.asarray(part, np.float64).tobytes("F")  # The columns of a lattice pack ten times as well as its rows.


def _is_in(entity: Entity, situation: Situation) -> bool:
    return id(entity) in map(id, situation.entities)


def _is_heard(contact: Contact, situation: Situation) -> bool:
    """A game's time may stand still from one frame to the next, so the time alone does not tell."""
    return contact.sensed_at == situation.time and _is_in(contact.entity, situation)


def _in_roster(entity: Entity) -> dict[str, Any]:
    fields = {"id": entity.id, "tags": entity.tags, "eye_height": entity.eye_height, "attributes": [*entity.attributes]}
    return fields | {key: size for key in ("radius", "height") if (size := getattr(entity, key)) is not None}


def _differing(contexts: Mapping[str, Context], usual: Mapping[str, Context]) -> dict[str, Context]:
    return {name: one for name, one in contexts.items() if one is not usual.get(name) and one != usual.get(name)}


def _is_within_limit(seen: Sequence[Seen]) -> bool:
    arrays = (
        part for one in seen for _, arguments, _ in one.tape.calls for part in arguments if type(part) is np.ndarray
    )
    return 3 * sum(part.nbytes for part in arrays) <= MOST_ANSWERS  # No answer is twice as long as its question.
