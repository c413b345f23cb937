"""One agent's selector from tick to tick: what it knows, when it evaluates, and when it lets go."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import EPSILON
from ..declare.errors import located
from ..declare.words import amount
from ..query.assess import measure
from ..query.dynamic import bound, why_off
from ..query.points import Points
from ..query.situation import Situation
from ..query.trace import SURVIVED, Measured
from ..world.entities import Group
from .decision import Decision, decide
from .perception import Contact, certainty, perceive
from .selector import Continuous, Mode, Reactive, Selector


class Switch(NamedTuple):
    time: float
    old: str | None
    new: str | None
    reason: str


@dataclass(frozen=True)
class Round:
    """An evaluation that is spread over ticks."""

    profile: int
    waiting: tuple[str, ...]
    done: tuple[str, ...] = ()
    batches: tuple[list[Measured], ...] = ()


@dataclass
class SelectorState:
    """Its fields are replaced, never modified, so a shallow copy is a checkpoint."""

    selector: Selector
    target: str | None = None
    target_since: float = 0.0
    contacts: Mapping[str, Contact] = field(default_factory=dict)
    decision: Decision | None = None
    evaluated: bool = False  # It evaluated on the last tick.
    tested: tuple[str, ...] = ()  # It tested these candidates on the last tick.
    tests_run: int = 0
    failing_since: Mapping[str, float] = field(default_factory=dict)
    round: Round | None = None
    _last_period: int = -1

    def under(self, selector: Selector) -> "SelectorState":
        """After a reload the target, contacts and timers carry over. Work under way does not fit other rules."""
        if selector is self.selector or selector == self.selector:
            return self if selector is self.selector else replace(self, selector=selector)
        return replace(self, selector=selector, round=None, _last_period=-1)

    def view_of(self, situation: Situation) -> Situation:
        """The situation as the agent knows it: its target is where it was last sensed."""
        contact, perception, now = self.contacts.get(self.target or ""), self.selector.perception, situation.time
        sure = {name: certainty(one, perception, now) for name, one in self.contacts.items()} if perception else None
        return situation.knowing(contact.entity if contact else None, sure)

    def update(self, situation: Situation, events: Collection[str], mode: Mode | None = None) -> Switch | None:
        """A replay gives the `mode`, since it knows when the selector evaluated."""
        mode = mode or self.selector.mode
        now, before, lost = situation.time, self.target, ""
        under_way = self.round is not None  # Losing the target starts a round again, but does not cancel it.
        everyone, self.contacts = situation.recall(self.selector.gathering(), lambda: self._gather(situation))
        if before is not None and before not in self.contacts:
            lost, self.target, self.round = self._why_lost(before, everyone, situation), None, None
        self.evaluated, self.tested = False, ()
        if under_way or self._is_due(mode, now, events):
            self._evaluate(self.view_of(situation), everyone, getattr(mode, "per_tick", None))
        if self.target == before:
            return None
        self.target_since, self.failing_since = now, {}
        found = self.decision.explanation() if self.evaluated and self.decision else "no profile applies."
        reason = f"{lost}." if lost and self.target is None else f"{lost}; {found}" if lost else found
        return Switch(now, before, self.target, reason)

    def may_evaluate(self, now: float) -> bool:
        mode = self.selector.mode
        if not isinstance(mode, Continuous) or mode.interval < EPSILON or self.round is not None:
            return True
        return _period(mode, now) > self._last_period

    def _gather(self, situation: Situation) -> tuple[Points, dict[str, Contact]]:
        """The candidates, among whom the agent itself may be, and its contacts."""
        name, perception, agent = self.selector.candidates, self.selector.perception, situation.agent
        is_group = isinstance(situation.contexts.get(name), Group)
        # Any other context may have put its members somewhere else.
        others = situation.group(name) if is_group else situation.standing(situation.members(name).entities())
        if perception is not None:
            return others, perceive(perception, self.contacts, others, situation, situation.time)

        def all_known() -> dict[str, Contact]:
            return {entity.id: Contact(entity, situation.time, True) for entity in others.entities()}

        known = situation.shared(("contacts", name), all_known) if is_group else all_known()
        if agent is not None and agent.id in known:
            known = {name: contact for name, contact in known.items() if contact.entity is not agent}
        return others, known

    def _why_lost(self, name: str, everyone: Points, situation: Situation) -> str:
        if all(entity.id != name for entity in situation.entities):
            return f"{name} was removed"
        if self.selector.perception is None or all(entity.id != name for entity in everyone.entities()):
            return f"{name} left the candidates"
        memory = self.selector.perception.memory
        return (
            f"{name} was forgotten, {amount(memory, 's')} after it was last sensed"
            if memory
            else f"{name} is no longer sensed"
        )

    def _is_due(self, mode: Mode, now: float, events: Collection[str]) -> bool:
        if isinstance(mode, Reactive):
            return self.target is None or any(event in mode.events for event in events)
        if not isinstance(mode, Continuous) or mode.interval < EPSILON:
            return True
        period, last = _period(mode, now), self._last_period
        self._last_period = period
        return period > last

    def _evaluate(self, situation: Situation, everyone: Points, budget: int | None) -> None:
        selector, round_ = self.selector, self.round
        if round_ is None:
            applies = (
                index for index, one in enumerate(selector.profiles) if not why_off(one.enabled, one.when, situation)
            )
            if (index := next(applies, None)) is None:
                self.target, self.decision, self.evaluated = None, None, True
                return
            round_ = Round(index, tuple(self.contacts))
        profile = selector.profiles[round_.profile]
        waiting = tuple(name for name in round_.waiting if name in self.contacts)
        batch, waiting = waiting[:budget], waiting[budget:] if budget else ()
        whole = selector.perception is None and batch == tuple(self.contacts)
        points = (
            everyone.without(situation.agent)
            if whole
            else situation.standing([self.contacts[name].entity for name in batch])
        )
        with located("profiles", round_.profile):
            fates, known_as = np.full(len(batch), SURVIVED), (selector.gathering(), batch)
            found = measure(profile.tests, points, fates, situation, selector.params, known_as).tests
            self.tested, self.tests_run = batch, self.tests_run + len(found) * len(batch)
            round_ = Round(round_.profile, waiting, round_.done + batch, (*round_.batches, found))
            self.round = round_ if waiting else None
            if waiting:
                return
            profile = bound(profile, situation, selector.params, skip="tests")
        names, tests = _joined(round_, self.contacts)
        self.decision = decide(
            round_.profile, profile, names, tests, self.target, self.target_since, self.failing_since, situation.time
        )
        self.target, self.failing_since, self.evaluated = self.decision.target, self.decision.failing_since, True


def _period(mode: Continuous, now: float) -> int:
    return int((now + EPSILON) / mode.interval)


def _joined(round_: Round, still_there: Collection[str]) -> tuple[tuple[str, ...], list[Measured]]:
    """A round's batches as one, without the candidates that have left or the tests that some batch skipped."""
    if len(round_.batches) == 1:
        return round_.done, round_.batches[0]
    kept, tests = np.array([name in still_there for name in round_.done]), []
    for last in round_.batches[-1]:
        parts = [one for batch in round_.batches for one in batch if one.index == last.index]
        if len(parts) == len(round_.batches):
            values = np.concatenate([one.values for one in parts])[kept]
            tests.append(replace(last, values=values, passed=last.test.passes(values)))
    return tuple(name for name in round_.done if name in still_there), tests
