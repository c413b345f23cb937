"""A whole agent as stored: its selector, its controller, and a query for each action."""

from typing import Annotated, Any

from pydantic import Field

from ..declare.errors import InputError
from ..declare.hints import Name, Named, Number, Text
from ..declare.notes import NOTE, Noted
from ..declare.spec import Spec
from ..declare.words import amount


def _number(label: str, help: str, unit: str, slider: tuple[float, float], since: int = 1) -> Number:
    return Number(label, help, unit=unit, least=0, slider=slider, fixed=True, since=since)


SELECTOR = Name("Selector", "How it chooses its target.", of="selector")
CONTROLLER = Name("Controller", "How it chooses its action. Without one it only chooses targets.", of="controller")
QUERIES = Named("Goes by", "The query that finds the place for each action.", each=Name("Query", of="query"))
PARAMS = Named(
    "Parameters",
    "For each query, the parameters that differ from its defaults when this agent runs it.",
    keys=Name("Query", of="query"),
    each=Named("Parameters", each=Number("Parameter", fixed=True)),
    since=2,
)
RECHECK = _number("Rechecks every", "It asks its query again, and may change its action, this often.", "s", (0.1, 3))
MARGIN = _number(
    "Moves for",
    "Another spot must be better by this share of the query's weights, or in a product of the best total.",
    "",
    (0, 0.5),
    since=2,
)
SPACING = _number("Keeps apart", "The room between its destination and those of other agents.", "m", (0, 8), since=2)
SPEED = _number("Speed", "", "m/s", (0, 10))
ATTACK_ACTION = Text("Attacks in", "During this action it strikes its target whenever it can.")
DAMAGE = _number("Damage", "Taken from the target's `health`; at 0 that is removed.", "", (0, 50))
ATTACK_RANGE = _number("Attack range", "", "m", (0, 40))
ATTACK_TIME = _number("Attack time", "From one strike to the next.", "s", (0.1, 5))

ParamsByQuery = dict[str, dict[str, float]]


class Behaviour(Noted):
    """A whole agent: whom it fights, what it does and where it goes. A game does the walking and the striking."""

    title = "Behaviour"

    selector: Annotated[str, SELECTOR]
    controller: Annotated[str | None, CONTROLLER] = None
    queries: Annotated[dict[str, str], QUERIES] = Field(default_factory=dict)
    params: Annotated[ParamsByQuery, PARAMS] = Field(default_factory=dict)
    speed: Annotated[float, SPEED] = 3.0
    recheck: Annotated[float, RECHECK] = 0.5
    margin: Annotated[float, MARGIN] = 0.1
    spacing: Annotated[float, SPACING] = 1.5
    attack_action: Annotated[str, ATTACK_ACTION] = "attack"
    damage: Annotated[float, DAMAGE] = 10.0
    attack_range: Annotated[float, ATTACK_RANGE] = 12.0
    attack_time: Annotated[float, ATTACK_TIME] = 1.0

    def describe(self) -> str:
        if self.controller is None:
            return f"Chooses targets by {self.selector}"
        return f"Targets by {self.selector}, acts by {self.controller}, rechecks every {amount(self.recheck, 's')}"


class Agent(Spec):
    """What makes an entity decide things in a simulation: a behaviour, and the fields of it that this entity overrides.

    Without a behaviour it needs a selector, and what it leaves out has a behaviour's defaults. Parameters are
    overridden one by one.
    """

    title = "Agent"

    behaviour: Annotated[str | None, Name("Behaviour", "One that many share.", of="behaviour", since=2)] = None
    selector: Annotated[str | None, SELECTOR] = None
    controller: Annotated[str | None, CONTROLLER] = None
    queries: Annotated[dict[str, str] | None, QUERIES] = None
    params: Annotated[ParamsByQuery | None, PARAMS] = None
    speed: Annotated[float | None, SPEED] = None
    recheck: Annotated[float | None, RECHECK] = None
    margin: Annotated[float | None, MARGIN] = None
    spacing: Annotated[float | None, SPACING] = None
    attack_action: Annotated[str | None, ATTACK_ACTION] = None
    damage: Annotated[float | None, DAMAGE] = None
    attack_range: Annotated[float | None, ATTACK_RANGE] = None
    attack_time: Annotated[float | None, ATTACK_TIME] = None

    def check(self) -> None:
        if self.behaviour is None and self.selector is None:
            raise InputError('this is required but missing, unless there is a "behaviour"', ("selector",))

    @classmethod
    def acting_as(cls, wanted: Behaviour, name: str | None = None, shared: Behaviour | None = None) -> "Agent":
        """The agent that overrides as little as it can of a shared behaviour, or else of the defaults."""
        base = shared.fields() if shared else {key: slot.default for key, slot in Behaviour.slots().items()}
        own = {key: one for key, one in wanted.fields().items() if one != base[key] and key != NOTE}
        return cls.parse({"behaviour": name} | own | {"params": _differing(wanted.params, base["params"]) or None})

    def overrides(self) -> dict[str, Any]:
        return {key: value for key, value in self.fields().items() if key != "behaviour" and value is not None}

    def over(self, shared: Behaviour | None) -> Behaviour:
        overrides = self.overrides()
        if shared and self.params is not None:
            own = {query: shared.params.get(query, {}) | values for query, values in self.params.items()}
            overrides["params"] = shared.params | own
        return shared if shared and not overrides else Behaviour.parse((shared.fields() if shared else {}) | overrides)


def _differing(wanted: ParamsByQuery, base: ParamsByQuery) -> ParamsByQuery:
    own = {
        query: {name: value for name, value in values.items() if base.get(query, {}).get(name) != value}
        for query, values in wanted.items()
    }
    return {query: values for query, values in own.items() if values}
