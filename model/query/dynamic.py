"""Numbers that depend on parameters or on the agent, and conditions that switch things on."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeVar

from ..arrays import EPSILON
from ..declare.errors import InputError, JsonPath, located, quoted, unknown
from ..declare.hints import BINDINGS, PLAIN_NUMBER, Flag, Name, Number, Numbers, Part, Several
from ..declare.spec import Family, Spec
from ..declare.tree import once_per_spec, replaced, walk
from ..declare.words import amount, figure
from .situation import Situation

S = TypeVar("S", bound=Spec)


class Binding(Spec):
    def value(self, situation: Situation, params: Mapping[str, float]) -> float:
        raise NotImplementedError


@BINDINGS.add("param", "A parameter")
class FromParam(Binding):
    """The value of one of the query's parameters, which each run may set."""

    param: Annotated[str, Name("Parameter", of="param", start="value")]

    def value(self, situation: Situation, params: Mapping[str, float]) -> float:
        if self.param not in params:
            raise InputError(unknown("parameter", self.param, params), ("param",))
        return params[self.param]

    def __str__(self) -> str:
        return f"[{self.param}]"


@BINDINGS.add("attribute", "An attribute of the agent")
class FromAttribute(Binding):
    """An attribute of the agent, mapped linearly from one range to another and held at the ends."""

    attribute: Annotated[str, Name("Attribute", of="attribute", start="health")]
    from_: Annotated[
        tuple[float, float],
        Numbers("As it goes", "Two values of the attribute.", parts=("from", "to"), each=PLAIN_NUMBER, start=(0, 1)),
    ]
    to: Annotated[
        tuple[float, float],
        Numbers("This goes", "The number at those two.", parts=("from", "to"), each=PLAIN_NUMBER, start=(0, 1)),
    ]

    def check(self) -> None:
        if self.from_[0] == self.from_[1]:
            raise InputError("the two values must differ", ("from",))

    def value(self, situation: Situation, params: Mapping[str, float]) -> float:
        agent = situation.the_agent()
        if self.attribute not in agent.attributes:
            cause = unknown("attribute", self.attribute, agent.attributes)
            raise InputError(f"for the agent {quoted(agent.id)}, {cause}", ("attribute",))
        share = (agent.attributes[self.attribute] - self.from_[0]) / (self.from_[1] - self.from_[0])
        share = min(max(share, 0.0), 1.0)
        return (1 - share) * self.to[0] + share * self.to[1]

    def __str__(self) -> str:
        return f"[{figure(self.to[0])} to {figure(self.to[1])} by {self.attribute}]"


def bound(spec: S, situation: Situation, params: Mapping[str, float], skip: str = "") -> S:
    """The spec with a plain number in the place of each dynamic value. Only such a spec can be run."""
    for path, hint, binding in _bindings(spec):
        if path[0] != skip:
            with located(*path):
                value = binding.value(situation, params)
            spec = replaced(spec, path, int(value + 0.5) if hint.whole else value)
    return spec


@once_per_spec
def _bindings(spec: Spec) -> list[tuple[JsonPath, Number, Binding]]:
    return [
        (path, hint, one) for path, hint, one in walk(spec) if isinstance(hint, Number) and isinstance(one, Binding)
    ]


class Condition(Spec):
    def holds(self, situation: Situation) -> bool:
        raise NotImplementedError


CONDITIONS: Family[Condition] = Family("condition", key=None)


@CONDITIONS.add("attribute", "An attribute is in a range")
class AttributeCondition(Condition):
    """The agent has the attribute, and it is within the bounds (inclusive)."""

    starts = {"max": 0.5}

    attribute: Annotated[str, Name("Attribute", of="attribute", start="health")]
    min: Annotated[float | None, Number("At least", fixed=True, start=0)] = None
    max: Annotated[float | None, Number("At most", fixed=True, start=1)] = None

    def holds(self, situation: Situation) -> bool:
        value = situation.agent.attributes.get(self.attribute) if situation.agent else None
        return (
            value is not None
            and (self.min is None or value >= self.min - EPSILON)
            and (self.max is None or value <= self.max + EPSILON)
        )

    def __str__(self) -> str:
        return f"{self.attribute} is {bounds_text(self.min, self.max) or 'present'}"


@CONDITIONS.add("has_target", "The agent has a target, or has none")
class TargetCondition(Condition):
    """The agent has a target (true) or has none (false)."""

    has_target: Annotated[bool, Flag("Has a target", start=True)]

    def holds(self, situation: Situation) -> bool:
        return (situation.target is not None) == self.has_target

    def __str__(self) -> str:
        return "there is a target" if self.has_target else "there is no target"


When = Annotated[
    tuple[Condition, ...],
    Several("Only when", "All must hold.", each=Part("Condition", of=CONDITIONS), or_one=True, late=True),
]


def why_off(enabled: bool, conditions: Sequence[Condition], situation: Situation) -> str:
    """Why an option or a test does not run; empty if it does."""
    if not enabled:
        return "muted"
    for condition in conditions:
        if not condition.holds(situation):
            return f"only when {condition}"
    return ""


def bounds_text(low: float | None, high: float | None, unit: str = "") -> str:
    if low is not None and high is not None:
        return f"{amount(low)} to {amount(high, unit)}"
    if low is not None:
        return f"at least {amount(low, unit)}"
    return "" if high is None else f"at most {amount(high, unit)}"
