"""What every test has: a measurement for each member, combined into a value, then filtered and scored."""

import math
from typing import Annotated, ClassVar

import numpy as np

from ...arrays import Bools, Floats
from ...declare.errors import InputError, check_limit, quoted
from ...declare.hints import Choice, Flag, Name, Number, Part, Text
from ...declare.notes import NOTE, Noted
from ...declare.spec import Family, Spec
from ...declare.tree import names_used, once_per_spec
from ...declare.words import amount, sentence
from ...world.entities import BUILT_IN_CONTEXTS
from ..curves import Linear
from ..dynamic import When, bounds_text
from ..guides import Evidence, Guide, Stroke, arc
from ..node import Node
from ..points import Points
from ..scoring import Filter, Score
from ..situation import Situation, quantified

MEASUREMENT_LIMIT = 50_000_000
RESERVED_IDS = ("projection", "duplicate")

_COMBINE = {"min": np.min, "max": np.max, "mean": np.mean, "sum": np.sum}
_COMBINE_WORDS = {"min": "lowest", "max": "highest", "mean": "mean", "sum": "total"}


class Current(Spec):
    """In a selector, how a test treats the current target. A query ignores this."""

    title = "Current target"

    skip_filter: Annotated[bool, Flag("Skips the filter", "The filter never rejects the current target.")] = False
    grace: Annotated[
        float,
        Number(
            "Grace",
            "How long it may fail the filter, from the first evaluation at which it did.",
            unit="s",
            least=0,
            slider=(0, 5),
        ),
    ] = 0.0
    weight_factor: Annotated[
        float, Number("Weight factor", "Multiplies this test's score for it.", unit="×", slider=(0.5, 2))
    ] = 1.0

    def describe(self) -> list[str]:
        parts = (
            ["the target skips it"] if self.skip_filter else [f"grace {amount(self.grace, 's')}"] if self.grace else []
        )
        return parts + ([f"{amount(self.weight_factor, '×')} for the target"] if self.weight_factor != 1 else [])


class PointTest(Node, Noted):
    group: ClassVar[str]
    yes_no: ClassVar[bool] = False
    unit: ClassVar[str] = ""
    selector_starts: ClassVar[dict[str, object]] = {}  # A new test in a selector takes these in place of `starts`.
    no_and_yes: ClassVar[tuple[str, str]] = ("no", "yes")  # These must fit a table's cell.
    any_word: ClassVar[str] = "any"  # A test says "at least one" where "any" could be read as "whichever".

    id: Annotated[str, Text("Name", "Unique in its option.")]
    combine: Annotated[
        str | None,
        Choice(
            "Of several",
            "How the members' numbers become one. Automatic is the highest for yes/no tests, else the lowest.",
            words={"min": "lowest / all", "max": "highest / any", "mean": "average", "sum": "sum / count"},
            unset="automatic",
            late=True,
        ),
    ] = None
    if_empty: Annotated[
        str,
        Choice(
            "If nobody",
            "What happens when a context has no members.",
            words={"skip": "skip this test", "reject": "reject every point"},
            late=True,
        ),
    ] = "skip"
    filter: Annotated[Filter | None, Part("Filter", of=Filter, late=True)] = None
    score: Annotated[Score | None, Part("Score", of=Score, late=True)] = None
    current: Annotated[Current | None, Part("Current target", of=Current, late=True)] = None
    when: When = ()
    enabled: Annotated[bool, Flag("Enabled", "A muted test does nothing.", late=True)] = True

    def check(self) -> None:
        if self.id in RESERVED_IDS:
            raise InputError(f"{quoted(self.id)} is reserved and cannot be a test's id", ("id",))

    def measure(self, situation: Situation, points: Points) -> Floats | Bools:
        """A row for each member and a column for each point. No context is empty; NaN rejects the point."""
        raise NotImplementedError

    def subject(self) -> str:
        """What is measured for one member ("distance to target"), or what yes means ("seen by target")."""
        raise NotImplementedError

    def opposite(self) -> str | None:
        """What no means for one member, if there are better words for it than "not"."""
        return None

    def extremes(self) -> dict[str, str]:
        """Words for the member that gives the "min" and the "max", where there are any."""
        return {}

    def guides(self, situation: Situation) -> list[Guide]:
        return [Stroke(arc(xy, 1.0)) for name in self.contexts() for xy in situation.members(name).xy[:32]]

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        """What to draw to show how one point got its value."""
        return []

    @property
    def keeps_infinite(self) -> bool:
        return False

    @once_per_spec
    def contexts(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in names_used(self, "context")))

    @once_per_spec
    def measuring(self) -> str:
        """Equal for tests that give the same values, whatever they then do with them."""
        unused = ("id", "filter", "score", "current", "when", "enabled", NOTE)
        return repr([self.kind, *(value for key, value in self.fields().items() if key not in unused)])

    @property
    def combined_by(self) -> str:
        return self.combine or ("max" if self.yes_no else "min")

    @property
    def is_binary(self) -> bool:
        return self.yes_no and self.combined_by in ("min", "max")

    def combinations(self, situation: Situation, points: Points) -> int:
        """How many measurements each point takes, once it is known that they are not too many."""
        count = math.prod(len(situation.members(name)) for name in self.contexts())
        check_limit(count * len(points), MEASUREMENT_LIMIT, "measurements (members × points)")
        return count

    def values(self, situation: Situation, points: Points) -> Floats:
        self.combinations(situation, points)
        measured = self.measure(situation, points)
        if self.combined_by == "sum" and measured.dtype == np.bool_ and len(measured) < 256:
            return measured.view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.float64)  # Bytes add far quicker.
        combined = measured[0] if len(measured) == 1 else _COMBINE[self.combined_by](measured, axis=0)
        return combined.astype(np.float64, copy=False)

    def passes(self, values: Floats) -> Bools:
        usable = ~np.isnan(values) if self.keeps_infinite else np.isfinite(values)
        return usable & self.filter.passes(values) if self.filter else usable

    def fixed_range(self) -> tuple[float, float] | None:
        """The scoring range, unless it comes from the survivors."""
        if self.score is not None and self.score.range is not None:
            return self.score.range
        return (0.0, 1.0) if self.yes_no and self.combined_by != "sum" else None

    @property
    def combines_several(self) -> bool:
        return any(name not in BUILT_IN_CONTEXTS for name in self.contexts())

    def _about(self, quantifier: str) -> "PointTest":
        """A copy, only for its words, that calls its context "all of enemies" or the like."""
        context = getattr(self, "context", None)
        return self.model_copy(update={"context": quantified(quantifier, context)}) if context else self

    def answer(self, yes: bool) -> str:
        """What a combined yes or no means. A count or a share is yes when it is not 0."""
        of_all = self.combined_by == "min"
        if yes:
            return self._about("all" if of_all else self.any_word).subject()
        opposite = self._about("at least one" if of_all else "all").opposite()
        return opposite or f"not {self._about('all' if of_all else 'any').subject()}"

    def quantity(self) -> str:
        """What the combined value is."""
        if not self.combines_several:
            return self.subject()
        if self.is_binary:
            return self.answer(True)
        if self.yes_no:
            return self._about("how many" if self.combined_by == "sum" else "what share").subject()
        if member := self.extremes().get(self.combined_by):
            return self._about(member).subject()
        return f"{self._about('each').subject()} ({_COMBINE_WORDS[self.combined_by]})"

    def value_text(self, value: float) -> str:
        if np.isinf(value):
            return "no path"
        if not self.is_binary or np.isnan(value):
            return amount(value, self.unit, 3)
        of_all = self.combined_by == "min" and self.combines_several
        return (("not all", "all") if of_all else self.no_and_yes)[bool(value)]

    def describe(self) -> str:
        rule, score, sentences = self.filter, self.score, []
        quantity = self.quantity()
        lead = "" if self.is_binary else f"{quantity}: "
        if rule is not None and rule.equals is not None and self.yes_no:
            sentences.append(f"Only {self.answer(rule.equals)}")
        elif rule is not None:
            lead = ""
            wanted = bounds_text(rule.min, rule.max, self.unit) or ("not 0" if rule.equals else "0")
            sentences.append(f"{quantity}: {wanted}")
        if score is not None:
            liked = self.answer(score.prefer == "high") if self.is_binary else score.prefer
            verb = "avoid" if isinstance(score.weight, float) and score.weight < 0 else "prefer"
            shape = "" if isinstance(score.curve, Linear) else f" ({score.curve.title.lower()})"
            sentences.append(f"{lead}{verb} {liked}{shape} ×\N{NO-BREAK SPACE}{amount(score.weight, digits=3)}")
        sentences += self.current.describe() if self.current else []
        if self.when:
            sentences.append(f"when {' and '.join(map(str, self.when))}")
        return sentence("; ".join(sentences) or quantity)


TESTS: Family[PointTest] = Family("test")


class RelativeTest(PointTest):
    """A test that measures a point against each member of one context."""

    context: Annotated[str, Name("Context", "Measured against each member.", of="context", start="target")]

    def members(self, situation: Situation) -> Points:
        return situation.members(self.context)

    def evidence(self, situation: Situation, point: Points) -> list[Evidence]:
        return [Stroke(np.array([xy, point.xy[0]])) for xy in self.members(situation).xy]
