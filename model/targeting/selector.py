"""A target selector as stored."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from ..declare.errors import InputError, JsonPath, check_unique
from ..declare.hints import Flag, Name, Number, Part, Several, Text
from ..declare.notes import Noted
from ..declare.spec import Family, Spec
from ..declare.tree import once_per_spec
from ..declare.words import amount, sentence
from ..query.dynamic import When
from ..query.query import Params, Tests, Total
from ..query.scope import Scope
from ..world.events import ATTACK_FINISHED, DAMAGED, TARGET_LOST


class Perception(Spec):
    """Limits the candidates to those that the agent senses now, or still remembers."""

    title = "Perception"

    sight_range: Annotated[
        float,
        Number("Sight range", "How far it notices someone.", unit="m", least=0, slider=(0, 60), fixed=True, start=20),
    ]
    lose_sight_range: Annotated[
        float | None,
        Number(
            "Loses sight at",
            "How far it keeps seeing someone that it saw on the last tick.",
            unit="m",
            least=0,
            slider=(0, 60),
            fixed=True,
            unset="the sight range",
            start=25,
        ),
    ] = None
    field_of_view: Annotated[
        float, Number("Field of view", "Side to side.", unit="°", least=0, most=360, slider=(0, 360), fixed=True)
    ] = 360.0
    hearing_range: Annotated[
        float,
        Number(
            "Hearing",
            "Within this it senses anyone, even behind it or a wall.",
            unit="m",
            least=0,
            slider=(0, 30),
            fixed=True,
        ),
    ] = 0.0
    memory: Annotated[
        float,
        Number(
            "Memory",
            "How long someone stays a candidate, at the spot where last sensed.",
            unit="s",
            least=0,
            slider=(0, 20),
            fixed=True,
        ),
    ] = 0.0

    @property
    def keeping_range(self) -> float:
        return max(self.sight_range, self.lose_sight_range or 0)

    def describe(self) -> str:
        heard = " or heard" if self.hearing_range else ""
        kept = f", remembered {amount(self.memory, 's')}" if self.memory else ""
        return f"seen within {amount(self.sight_range, 'm')}{heard}{kept}"


class Mode(Spec):
    def describe(self) -> str:
        raise NotImplementedError


MODES: Family[Mode] = Family("mode")


@MODES.add("continuous", "Continuous")
class Continuous(Mode):
    """Evaluates at each multiple of the interval. With a budget, the target changes only after the last candidate."""

    interval: Annotated[float, Number("Interval", "0 is every tick.", unit="s", least=0, slider=(0, 3), fixed=True)] = (
        0.0
    )
    per_tick: Annotated[
        int | None,
        Number(
            "Per tick",
            "The candidates tested in one tick.",
            whole=True,
            least=1,
            slider=(1, 10),
            fixed=True,
            unset="all candidates",
            start=2,
        ),
    ] = None

    def describe(self) -> str:
        budget = f", {self.per_tick} a tick" if self.per_tick else ""
        return f"every {amount(self.interval, 's') if self.interval else 'tick'}{budget}"


@MODES.add("reactive", "Reactive")
class Reactive(Mode):
    """Evaluates only when one of the events reaches the agent, and on every tick while it has no target."""

    events: Annotated[
        tuple[str, ...],
        Several("On events", each=Name("Event", of="event"), start=()),
    ] = ()
    starts = {"events": (ATTACK_FINISHED, DAMAGED, TARGET_LOST)}

    def describe(self) -> str:
        return f"on {', '.join(self.events)}" if self.events else "only while there is no target"


class Profile(Noted):
    """The tests and the stickiness for one state of the agent. The first profile whose conditions hold is used."""

    title = "Profile"

    name: Annotated[str, Text("Name", may_be_empty=True)]
    total: Total = "sum"
    current_bonus: Annotated[float, Number("Bonus", "Added to the current target's total.", slider=(0, 1))] = 0.0
    switch_ratio: Annotated[
        float,
        Number(
            "Must beat it by",
            "At 1.1 a challenger must exceed 110% of the current target's total.",
            unit="×",
            least=1,
            slider=(1, 2),
        ),
    ] = 1.0
    min_time: Annotated[
        float, Number("Least time", "A valid target is kept at least this long.", unit="s", least=0, slider=(0, 10))
    ] = 0.0
    when: When = ()
    enabled: Annotated[bool, Flag("Enabled", "A muted profile is never used.", late=True)] = True
    tests: Tests = ()

    def check(self) -> None:
        check_unique([test.id for test in self.tests], "test id", "tests", "id")

    def describe(self) -> str:
        parts = [f"when {' and '.join(map(str, self.when))}" if self.when else "at any time"]
        parts += [f"bonus {amount(self.current_bonus)}"] if self.current_bonus else []
        parts += [f"beat it by {amount(self.switch_ratio, '×')}"] if self.switch_ratio != 1 else []
        parts += [f"keep it {amount(self.min_time, 's')}"] if self.min_time else []
        return sentence("; ".join(parts))


class Selector(Noted):
    """A question about whom to fight, or which item to take."""

    title = "Selector"

    params: Params = Field(default_factory=dict)
    candidates: Annotated[
        str, Name("Candidates", "The agent is never its own candidate.", of="context", start="enemies")
    ]
    perception: Annotated[Perception | None, Part("Perception", of=Perception)] = None
    mode: Annotated[Mode, Part("Evaluates", of=MODES, always_saved=True)] = Field(default_factory=Continuous)
    profiles: Annotated[tuple[Profile, ...], Several("Profiles", each=Part("Profile", of=Profile))] = ()

    @once_per_spec
    def gathering(self) -> str:
        """Equal for selectors that know of the same candidates."""
        return repr((self.candidates, self.perception))

    def faults(self, scope: Scope) -> Iterator[InputError]:
        """What keeps it from running. Paths are inside the selector."""
        if fault := scope.context_fault(self.candidates):
            yield InputError(fault, ("candidates",))
        if not self.profiles:
            yield InputError("the selector needs a profile", ("profiles",))
        for index, profile in enumerate(self.profiles):
            parts: dict[JsonPath, Spec] = {(): profile.model_copy(update={"tests": ()})}
            parts |= {("tests", place): test for place, test in enumerate(profile.tests) if test.enabled}
            for path, part in parts.items() if profile.enabled else ():
                for inner, message in scope.part_faults(part, self.params):
                    yield InputError(message, ("profiles", index, *path, *inner))
