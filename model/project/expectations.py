"""A designer's expectations as stored: each is a situation, and what a query, selector or agent should do in it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from ..declare.errors import InputError, JsonPath, quoted, unknown
from ..declare.hints import File, Flag, Name, Named, Number, Numbers, Part, Several, Text
from ..declare.spec import Family, Spec
from ..declare.tree import names_used
from ..declare.words import amount, counted, figure
from ..level.level import Shape
from ..rules.rules import Rules
from ..world.entities import Entity
from ..world.units import Position, Ring, floor_hint, position_hint
from .entities import PlacedEntity

# The maps whose keys are entities.
BY_ENTITY = ("positions", "facings", "attributes")

# An agent has settled only if it is seen to rest for at least this long.
REST_SECONDS = 3.0

_NUMBER = Number("", fixed=True, start=1)


def _spot(label: str, help: str = "") -> Numbers:
    return position_hint(label, help, start=(0, 0))


def _time(label: str, help: str = "", **more: Any) -> Number:
    return Number(label, help, unit="s", least=0, fixed=True, start=0, **more)


def spot_text(xy: Any) -> str:
    return f"({figure(float(xy[0]), 4)}, {figure(float(xy[1]), 4)})"


class Expectation(Spec):
    """Whatever an expectation's situation leaves out is as in the project."""

    title = "Every expectation"

    name: Annotated[str, Text("Name")]
    expect_failure: Annotated[
        bool,
        Flag("Known to fail", "An open expectation: it does not fail a check, and Fit tries to meet it.", late=True),
    ] = False
    scenario: Annotated[
        str | None,
        Name("Scenario", "Its situation starts from it.", of="scenario", unset="the main one", late=True, since=2),
    ] = None
    agent: Annotated[str | None, Name("Self", of="entity", unset="the project's", late=True)] = None
    seed: Annotated[int | None, Number("Seed", whole=True, fixed=True, unset="the project's", start=0, late=True)] = (
        None
    )
    present: Annotated[
        tuple[str, ...] | None,
        Several(
            "Present",
            "Who is there. An entity that is added to the project later stays out.",
            each=Name("Entity", of="entity"),
            unset="everyone",
            start=(),
            late=True,
            since=2,
        ),
    ] = None
    positions: Annotated[dict[str, Position], Named("Positions", each=_spot("Position"), late=True)] = Field(
        default_factory=dict
    )
    facings: Annotated[dict[str, float], Named("Facings", each=Number("Facing", unit="°", fixed=True), late=True)] = (
        Field(default_factory=dict)
    )
    attributes: Annotated[
        dict[str, dict[str, float]], Named("Attributes", each=Named("Attributes", each=_NUMBER), late=True)
    ] = Field(default_factory=dict)
    params: Annotated[dict[str, float], Named("Parameters", each=_NUMBER, late=True)] = Field(default_factory=dict)

    @property
    def subject(self) -> tuple[str, str]:
        """The section and the name of what it is about."""
        raise NotImplementedError

    def describe(self) -> str:
        """What is expected, in a few words."""
        raise NotImplementedError

    def refuse_a_situation(self, cause: str, *allowed: str) -> None:
        for key, slot in self.slots().items():
            if key not in ("name", "expect_failure", *allowed) and getattr(self, slot.name) != slot.default:
                raise InputError(cause, (key,))

    def newcomers(self, entities: Sequence[Entity]) -> list[str]:
        """The entities that came after it was captured, and so stay out of it. To name one anywhere is to know it."""
        if self.present is None:
            return []
        known = {name for _, name in names_used(self, "entity")}
        return [entity.id for entity in entities if entity.id not in known]

    def cast(self, entities: Sequence[Entity]) -> list[str]:
        """The entities that are in it."""
        out = {*self.newcomers(entities), *getattr(self, "absent", ())}
        return [entity.id for entity in entities if entity.id not in out]

    def faults(self, rules: Rules, entities: Sequence[PlacedEntity]) -> Iterator[InputError]:
        """What it names that the project lacks. Paths are inside the expectation."""
        ids = [entity.id for entity in entities]
        keys = [((field, name), name) for field in BY_ENTITY for name in getattr(self, field)]
        yield from _missing("entity", [*names_used(self, "entity"), *keys], ids)
        yield from _missing("query", list(names_used(self, "query")), rules.queries)
        yield from _missing("selector", list(names_used(self, "selector")), rules.selectors)
        if self.params and (subject := getattr(rules, self.subject[0]).get(self.subject[1])) is not None:
            yield from _missing("parameter", [(("params", name), name) for name in self.params], subject.params)


def _missing(what: str, used: list[tuple[JsonPath, str]], known: Collection[str]) -> Iterator[InputError]:
    return (InputError(unknown(what, name, known), path) for path, name in used if name not in known)


EXPECTATIONS: Family[Expectation] = Family("expectation", key=None)


class Excerpt(Spec):
    """One decision of a recording with the answers that it got, so that an expectation needs no other file."""

    title = "Recorded decision"

    source: Annotated[
        str | None, File("Recording", "Fit counts what else it would change in this, if it is there.")
    ] = None
    time: Annotated[float, Number("Time", "On the game's clock.", unit="s", fixed=True)]
    agent: Annotated[str | None, Text("Agent")] = None
    data: Annotated[str, Text("Data", "A recording of that one decision, in Base64.")]

    def describe(self) -> str:
        return f"{self.agent or 'the game'} at {self.time:.2f} s"


def _recorded() -> Part:
    return Part("Recorded", "The situation is this decision's.", of=Excerpt, late=True, since=2)


class OnQuery(Expectation):
    """An expectation on one run of a query."""

    title = "Every expectation of a query"

    query: Annotated[str, Name("Query", of="query")]
    target: Annotated[str | None, Name("Target", of="entity", unset="the project's", late=True)] = None
    no_target: Annotated[bool, Flag("No target", "The agent has none, whatever the project says.", late=True)] = False
    absent: Annotated[
        tuple[str, ...], Several("Absent", "Entities that are not there.", each=Name("Entity", of="entity"), late=True)
    ] = ()
    time: Annotated[
        float | None,
        _time("Time", "The scenario is first played this far, so that the agent has memories.", late=True),
    ] = None
    recorded: Annotated[Excerpt | None, _recorded()] = None

    def check(self) -> None:
        if self.recorded is not None:
            self.refuse_a_situation(
                "a recorded decision has its own situation", "query", "recorded", "params", self.kind, "over", "floor"
            )
        if self.no_target and self.target is not None:
            raise InputError('give either "target" or "no_target"', ("no_target",))
        for role in ("agent", "target"):
            if getattr(self, role) in self.absent:
                raise InputError(f"the {role} cannot be absent", ("absent",))

    @property
    def subject(self) -> tuple[str, str]:
        return "queries", self.query


class WithRegion(Expectation):
    floor: Annotated[float | None, floor_hint("The region lies on the floor at this height.", "every floor")] = None

    def shape(self) -> Shape:
        """The region. Its edge belongs to it."""
        try:
            return Shape.parse({"id": self.kind, "polygon": getattr(self, self.kind)})
        except InputError as error:
            raise InputError(error.message, (self.kind,)) from None

    def check(self) -> None:
        super().check()
        self.shape()


class OnRegion(WithRegion, OnQuery):
    """An expectation on where a query's picks lie."""


@EXPECTATIONS.add("inside", "Goes here")
class Inside(OnRegion):
    """The query finds a point, and every point that its pick could return is in the polygon `inside`."""

    inside: Ring

    def describe(self) -> str:
        return f"{self.query} picks in the region"


@EXPECTATIONS.add("outside", "Never goes there")
class Outside(OnRegion):
    """No point that the pick could return is in the polygon `outside`."""

    outside: Ring

    def describe(self) -> str:
        return f"{self.query} never picks in the region"


@EXPECTATIONS.add("prefer", "One spot beats another")
class Prefers(OnQuery):
    """The surviving point nearest to one spot has a higher total than the one nearest to another."""

    prefer: Annotated[Position, _spot("Better spot")]
    over: Annotated[Position, _spot("Worse spot")]

    def describe(self) -> str:
        return f"{self.query} prefers {spot_text(self.prefer)} to {spot_text(self.over)}"


@EXPECTATIONS.add("option", "This option answers")
class AnsweredBy(OnQuery):
    """The answer comes from the option with this name."""

    option: Annotated[str, Text("Option", may_be_empty=True, start="")]

    def describe(self) -> str:
        return f"{self.query} is answered by {self.option}"

    def faults(self, rules: Rules, entities: Sequence[PlacedEntity]) -> Iterator[InputError]:
        yield from super().faults(rules, entities)
        if (query := rules.queries.get(self.query)) is not None:
            yield from _missing("option", [(("option",), self.option)], [option.name for option in query.options])


@EXPECTATIONS.add("finds", "Finds a point, or none")
class Finds(OnQuery):
    """The query finds a point (true), or finds nothing (false)."""

    finds: Annotated[bool, Flag("Finds a point", start=True)]

    def describe(self) -> str:
        return f"{self.query} finds {'a point' if self.finds else 'nothing'}"


class OnSelector(Expectation):
    """An expectation on the scenario, played from the situation with this selector for the agent."""

    title = "Every expectation of a selector"

    selector: Annotated[str, Name("Selector", of="selector")]

    @property
    def subject(self) -> tuple[str, str]:
        return "selectors", self.selector


@EXPECTATIONS.add("chooses", "The target at a time")
class Chooses(OnSelector):
    """At this time the target is this entity, or nobody (null)."""

    time: Annotated[float, _time("Time")]
    chooses: Annotated[str | None, Name("Target", of="entity", unset="nobody")]

    def describe(self) -> str:
        return f"at {amount(self.time, 's')}, {self.selector} has chosen {self.chooses or 'nobody'}"


@EXPECTATIONS.add("should_choose", "The target in a recorded decision", since=2)
class ShouldChoose(OnSelector):
    """In a recorded decision the selector chooses this one of the game's entities, or nobody (null)."""

    should_choose: Annotated[str | None, Text("Target", unset="nobody")]
    recorded: Annotated[Excerpt, _recorded()]

    def check(self) -> None:
        self.refuse_a_situation("a recorded decision has its own situation", "selector", "recorded", self.kind)

    def describe(self) -> str:
        return f"{self.selector} chooses {self.should_choose or 'nobody'} for {self.recorded.describe()}"


class OnStretch(OnSelector):
    from_: Annotated[float, _time("From")] = 0.0
    until: Annotated[float | None, _time("Until", unset="the scenario's end")] = None

    def check(self) -> None:
        if self.until is not None and self.until < self.from_:
            raise InputError('must not be before "from"', ("until",))

    def stretch(self) -> str:
        start = f" from {amount(self.from_, 's')}" if self.from_ else ""
        return start + ("" if self.until is None else f" until {amount(self.until, 's')}")


@EXPECTATIONS.add("max_switches", "Few switches")
class FewSwitches(OnStretch):
    """The target changes at most this often. Taking the first target does not count."""

    max_switches: Annotated[int, Number("At most", whole=True, least=0, fixed=True, start=1)]

    def describe(self) -> str:
        return f"{self.selector} switches at most {counted(self.max_switches, 'time')}{self.stretch()}"


@EXPECTATIONS.add("max_flip_backs", "No dithering")
class FewFlipBacks(OnStretch):
    """The agent returns at most this often to a target that it left in the last 3 seconds."""

    max_flip_backs: Annotated[int, Number("At most", whole=True, least=0, fixed=True, start=0)]

    def describe(self) -> str:
        return f"{self.selector} flips back at most {counted(self.max_flip_backs, 'time')}{self.stretch()}"


class OnAgent(Expectation):
    """An expectation on what a living agent does when the scenario is played from the situation."""

    title = "Every expectation of an agent"

    agent: Annotated[str, Name("Agent", "It needs a controller.", of="entity")]  # pyright: ignore

    def check(self) -> None:
        super().check()
        if self.params:
            raise InputError("an agent has no parameters; give them to its query or selector", ("params",))

    @property
    def subject(self) -> tuple[str, str]:
        return "entities", self.agent

    def last_moment(self, duration: float) -> float:
        """How far a scenario of this length must be played to judge it."""
        raise NotImplementedError

    def faults(self, rules: Rules, entities: Sequence[PlacedEntity]) -> Iterator[InputError]:
        yield from super().faults(rules, entities)
        if any(one.id == self.agent for one in entities) and self.controller_in(rules, entities) is None:
            yield InputError(f"{quoted(self.agent)} has no controller, so it neither acts nor walks", ("agent",))

    def controller_in(self, rules: Rules, entities: Sequence[PlacedEntity]) -> str | None:
        behaviours = (one.behaviour_among(rules.behaviours) for one in entities if one.id == self.agent)
        return next((one.controller for one in behaviours if one is not None), None)


@EXPECTATIONS.add("settles_by", "Settles", since=2)
class Settles(OnAgent):
    """From this time on the agent stands still, and keeps its destination."""

    settles_by: Annotated[float, _time("Settles by")]
    until: Annotated[
        float | None, _time("Until", "Left out, the rest must also last 3 seconds.", unset="the scenario's end")
    ] = None

    def check(self) -> None:
        super().check()
        if self.until is not None and self.until <= self.settles_by:
            raise InputError('must be after "settles_by"', ("until",))

    def last_moment(self, duration: float) -> float:
        return max(duration, self.settles_by + REST_SECONDS) if self.until is None else self.until

    def describe(self) -> str:
        until = "" if self.until is None else f", until {amount(self.until, 's')}"
        return f"{self.agent} settles by {amount(self.settles_by, 's')}{until}"


class OnMoment(OnAgent):
    time: Annotated[float, _time("Time")]

    def last_moment(self, duration: float) -> float:
        return max(duration, self.time)  # A verdict says when it does happen, which may be later.


@EXPECTATIONS.add("is_in", "Is here at a time", since=2)
class IsIn(OnMoment, WithRegion):  # pyright: ignore[reportIncompatibleVariableOverride]
    """At this time the agent stands in the polygon `is_in`, or on its edge."""

    is_in: Ring

    def describe(self) -> str:
        return f"at {amount(self.time, 's')}, {self.agent} is in the region"


@EXPECTATIONS.add("does", "The action at a time", since=2)
class Does(OnMoment):
    """At this time the agent's action is this one."""

    does: Annotated[str, Text("Action", start="attack")]

    def describe(self) -> str:
        return f"at {amount(self.time, 's')}, the action of {self.agent} is {self.does}"

    def faults(self, rules: Rules, entities: Sequence[PlacedEntity]) -> Iterator[InputError]:
        yield from super().faults(rules, entities)
        if (controller := rules.controllers.get(self.controller_in(rules, entities) or "")) is not None:
            yield from _missing("action", [(("does",), self.does)], controller.actions)


def excerpt_in(expectation: Expectation) -> Excerpt | None:
    return expectation.recorded if isinstance(expectation, OnQuery | ShouldChoose) else None
