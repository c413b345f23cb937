"""A designer's expectations as stored: each is a situation, and what a query or selector should do in it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from ..declare.errors import InputError, JsonPath, unknown
from ..declare.hints import Flag, Name, Named, Number, Numbers, Several, Text
from ..declare.spec import Family, Spec
from ..declare.tree import names_used
from ..declare.words import amount, counted, figure
from ..level.level import Shape
from ..rules.rules import Rules
from ..world.entities import Entity
from ..world.units import METRES, XY, Ring

# The maps whose keys are entities.
BY_ENTITY = ("positions", "facings", "attributes")

_NUMBER = Number("", fixed=True, start=1)


def _spot(label: str, help: str = "") -> Numbers:
    return Numbers(label, help, parts=("x", "y"), each=METRES, start=(0, 0))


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
    positions: Annotated[dict[str, XY], Named("Positions", each=_spot("Position"), late=True)] = Field(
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
        """The path of the query or selector that it is about."""
        raise NotImplementedError

    def describe(self) -> str:
        """What is expected, in a few words."""
        raise NotImplementedError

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

    def faults(self, rules: Rules, entities: Sequence[Entity]) -> Iterator[InputError]:
        """What it names that the project lacks. Paths are inside the expectation."""
        ids = [entity.id for entity in entities]
        keys = [((field, name), name) for field in BY_ENTITY for name in getattr(self, field)]
        yield from _missing("entity", [*names_used(self, "entity"), *keys], ids)
        yield from _missing("query", list(names_used(self, "query")), rules.queries)
        yield from _missing("selector", list(names_used(self, "selector")), rules.selectors)
        if (subject := getattr(rules, self.subject[0]).get(self.subject[1])) is not None:
            yield from _missing("parameter", [(("params", name), name) for name in self.params], subject.params)


def _missing(what: str, used: list[tuple[JsonPath, str]], known: Collection[str]) -> Iterator[InputError]:
    return (InputError(unknown(what, name, known), path) for path, name in used if name not in known)


EXPECTATIONS: Family[Expectation] = Family("expectation", key=None)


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

    def check(self) -> None:
        if self.no_target and self.target is not None:
            raise InputError('give either "target" or "no_target"', ("no_target",))
        for role in ("agent", "target"):
            if getattr(self, role) in self.absent:
                raise InputError(f"the {role} cannot be absent", ("absent",))

    @property
    def subject(self) -> tuple[str, str]:
        return "queries", self.query


class OnRegion(OnQuery):
    def shape(self) -> Shape:
        """The region. Its edge belongs to it."""
        try:
            return Shape.parse({"id": self.kind, "polygon": getattr(self, self.kind)})
        except InputError as error:
            raise InputError(error.message, (self.kind,)) from None

    def check(self) -> None:
        super().check()
        self.shape()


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

    prefer: Annotated[XY, _spot("Better spot")]
    over: Annotated[XY, _spot("Worse spot")]

    def describe(self) -> str:
        return f"{self.query} prefers {spot_text(self.prefer)} to {spot_text(self.over)}"


@EXPECTATIONS.add("option", "This option answers")
class AnsweredBy(OnQuery):
    """The answer comes from the option with this name."""

    option: Annotated[str, Text("Option", may_be_empty=True, start="")]

    def describe(self) -> str:
        return f"{self.query} is answered by {self.option}"

    def faults(self, rules: Rules, entities: Sequence[Entity]) -> Iterator[InputError]:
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
