"""One decision as a small recording of its own, which an expectation holds."""

import base64
import functools
from dataclasses import asdict, replace
from typing import Any

from pydantic_core import to_json as json_bytes

from ..declare.errors import InputError
from ..project.expectations import Excerpt
from ..recording import blocks
from ..recording.entries import Chose, Standing
from ..recording.packing import Pieces
from ..recording.reader import Recording
from .decided import Decided, decisions_in


def excerpt_of(decided: Decided) -> Excerpt:
    fields = {"source": decided.recording.name or None, "time": decided.frame.time, "agent": decided.entry.agent}
    return Excerpt.parse(fields | {"data": base64.b64encode(alone(decided)).decode()})


def alone(decided: Decided) -> bytes:
    """It has no config, since it is only ever decided with the designer's."""
    pieces, entry, frame = Pieces(), decided.entry, decided.frame

    def copied(refs: Any) -> Any:
        return pieces.add(decided.block.piece(refs)) if isinstance(refs, int) else refs and [*map(copied, refs)]

    situations = [asdict(one) for one in decided.stored()]
    agents = pieces.add_json({entry.agent: Standing(target=situations[-1]["target"])} if entry.agent else {})
    for one in situations:
        one |= {key: copied(one[key]) for key in ("cast", "remembered", "hits", "destinations", "contexts")}
        one["answers"] = [
            {"ask": call["ask"], "with": call["given"], "from": copied(call["start"])}
            | {key: copied(call[key]) for key in ("points", "answer")}
            for call in one["answers"]
        ]
    assert not isinstance(entry, Chose)
    own = {"time": frame.time, "cast": situations[-1]["cast"], "doors": frame.doors}
    own["entries"] = [replace(entry, situations=pieces.add_json(situations))]
    log = json_bytes({"rules": 0, "agents": agents, "frames": [own]})
    info = blocks.block(blocks.INFO, json_bytes({"floors": decided.recording.axes == 3}))
    return blocks.FIRST_LINE + info + blocks.block(blocks.PLAY, log, blocks.compressed(pieces.data))


def decision_of(excerpt: Excerpt, subject: tuple[str, str]) -> Decided:
    """It is of this query or selector, which may have been renamed since."""
    decided = _decoded(excerpt.data)
    if decided.subject[0] != subject[0]:
        raise InputError(f"the recorded decision is a {decided.entry.type}'s")
    return replace(decided, entry=replace(decided.entry, name=subject[1]))


@functools.lru_cache(64)
def _decoded(data: str) -> Decided:
    try:
        recording = Recording(base64.b64decode(data))
        return next(one for index, _ in recording.read_on() for one in decisions_in(recording, index))
    except (ValueError, StopIteration):
        raise InputError("the data of the recorded decision is damaged; make the expectation again") from None
