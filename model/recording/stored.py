"""The JSON inside a block, as it is checked when it is read."""

import functools
from dataclasses import dataclass, field
from types import GenericAlias
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from ..declare.errors import path_text
from .blocks import Damaged
from .calls import FORMS
from .entries import Entry, Ref

T = TypeVar("T")

Time = Annotated[float, Field(ge=-1e15, le=1e15)]
Cast = tuple[Ref, Ref]  # These are the roster, and the entities' numbers.
Question = Literal[*FORMS]  # pyright: ignore[reportInvalidTypeForm]


@dataclass(slots=True)
class Info:
    id: str = ""
    floors: bool = False
    project: str | None = None  # A simulation names its project, from the recording's folder.
    scenario: str | None = None


@dataclass(slots=True)
class StoredRules:
    number: int
    taught: dict[str, list[Any]] = field(default_factory=dict)


@dataclass(slots=True)
class StoredFrame:
    time: Time
    cast: Cast
    entries: list[Annotated[Entry, Field(discriminator="type")]] = field(default_factory=list)
    doors: dict[str, bool] | None = None


@dataclass(slots=True)
class StoredLog:
    rules: int
    agents: Ref
    frames: Annotated[list[StoredFrame], Field(min_length=1)]


@dataclass(slots=True)
class StoredCall:
    ask: Question  # pyright: ignore[reportInvalidTypeForm]
    answer: list[Ref]
    given: Annotated[list[float | str | None], Field(alias="with")] = field(default_factory=list)
    start: Annotated[Ref | None, Field(alias="from")] = None
    points: Ref | None = None


@dataclass(slots=True)
class StoredSituation:
    time: Time
    cast: Cast
    answers: list[StoredCall] = field(default_factory=list)
    seed: int = 0
    target: str | None = None
    remembered: Cast | None = None
    hits: Ref | None = None
    destinations: Ref | None = None
    contexts: Ref | None = None
    # A query has these.
    certainty: dict[str, Annotated[float, Field(ge=0, le=1)]] | None = None
    params: dict[str, float] = field(default_factory=dict)
    behaviour: str | None = None
    # A selector has these.
    seen: list[str] = field(default_factory=list)
    sensed_at: dict[str, Time] = field(default_factory=dict)
    target_since: Time = 0.0
    failing_since: dict[str, Time] = field(default_factory=dict)
    per_tick: Annotated[int, Field(ge=1)] | None = None


@dataclass(slots=True)
class Listed:
    """An entity in a roster. `attributes` names the numbers that follow its position and its facing."""

    id: str
    tags: list[str] = field(default_factory=list)
    eye_height: float = 1.7
    attributes: list[str] = field(default_factory=list)
    radius: float | None = None
    height: float | None = None


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    wrapped: Any = GenericAlias(tuple, kind)  # A dataclass takes no config from outside, but a tuple of one does.
    return TypeAdapter(wrapped, config=ConfigDict(allow_inf_nan=False))


def parsed(kind: type[T], text: bytes) -> T:
    try:
        return _adapter(kind).validate_json(b"[%b]" % text)[0]
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        where = path_text(tuple(step for step in first["loc"][1:]))[:100]
        raise Damaged(f"{where}{': ' * bool(where)}{first['msg'][0].lower()}{first['msg'][1:200]}") from None
