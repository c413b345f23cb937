"""The things that happen in a frame. The agent loop makes these, and a recording holds them."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from ..world.units import Coordinate

Spot = tuple[Coordinate, Coordinate, Coordinate]
Ref = Annotated[int, Field(ge=0)]  # This is where a piece starts in its block's data.
Count = Annotated[int, Field(ge=0, lt=2**31)]
Amount = Annotated[float, Field(ge=-1e30, le=1e30)]


@dataclass(slots=True)
class Ran:
    """A query was decided."""

    agent: str | None
    name: str
    picks: list[Spot]
    seconds: Amount = 0.0
    sense: bool = False  # A controller's input asked it, so finding nothing is an answer like any other.
    rules: int | None = None  # It began before a reload, under these rules.
    situations: Ref | None = None
    type: Literal["query"] = "query"


@dataclass(slots=True)
class Selected:
    """A selector was evaluated."""

    agent: str
    name: str
    target: str | None
    profile: tuple[Count, str] | None = None  # This is its place and its name.
    totals: dict[str, Amount] = field(default_factory=dict)  # Only candidates that pass have one.
    tested: Count = 0
    situations: Ref | None = None
    type: Literal["selector"] = "selector"


@dataclass(slots=True)
class Chose:
    """A controller gave an action."""

    agent: str | None
    name: str
    inputs: tuple[Amount, ...]
    action: str
    direct: bool = False  # The game asked for it alone, so it is the agent's action at once.
    given: tuple[str, ...] = ()  # The game gave the values of these inputs, and the agent sensed the others.
    type: Literal["controller"] = "controller"


@dataclass(slots=True)
class Looked:
    """Between evaluations, a selector tested some candidates, or came to know others."""

    agent: str
    totals: dict[str, Amount] = field(default_factory=dict)
    tested: Count = 0
    type: Literal["look"] = "look"


@dataclass(slots=True)
class Switched:
    agent: str
    old: str | None
    new: str | None
    reason: str = ""
    type: Literal["switch"] = "switch"


@dataclass(slots=True)
class Acted:
    agent: str
    action: str | None
    type: Literal["action"] = "action"


@dataclass(slots=True)
class Moved:
    agent: str
    old: Spot | None
    new: Spot | None
    reason: str = ""
    type: Literal["move"] = "move"


@dataclass(slots=True)
class Became:
    """The agent thinks by this behaviour from now on."""

    agent: str
    name: str
    type: Literal["behaviour"] = "behaviour"


@dataclass(slots=True)
class Heard:
    agent: str
    name: str
    type: Literal["event"] = "event"


@dataclass(slots=True)
class Hurt:
    agent: str
    source: str
    damage: float
    type: Literal["hit"] = "hit"


@dataclass(slots=True)
class Taught:
    agent: str | None
    name: str
    inputs: tuple[Amount, ...]
    action: str
    type: Literal["teach"] = "teach"


Decision = Ran | Selected | Chose
Entry = Decision | Looked | Switched | Acted | Moved | Became | Heard | Hurt | Taught

# Each kind of decision is made by an item of this section of the rules.
SECTION_OF = {"query": "queries", "selector": "selectors", "controller": "controllers"}


@dataclass(frozen=True, slots=True)
class Standing:
    """What an agent is about, as its entries so far have left it."""

    behaviour: str | None = None
    target: str | None = None
    action: str | None = None
    destination: Spot | None = None


NEW = Standing()
_STANDING_FIELDS = {
    Switched: ("target", "new"),
    Acted: ("action", "action"),
    Chose: ("action", "action"),
    Moved: ("destination", "new"),
    Became: ("behaviour", "name"),
}


def follow(standings: dict[str, Standing], entry: Entry) -> None:
    """Bring the agents' standings up to date with one more entry."""
    if type(entry) is Chose and not entry.direct:
        return
    if (fields := _STANDING_FIELDS.get(type(entry))) and entry.agent is not None:
        standings[entry.agent] = replace(standings.get(entry.agent, NEW), **{fields[0]: getattr(entry, fields[1])})
