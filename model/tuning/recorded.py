"""Expectations on recorded decisions: making and judging them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..declare.errors import quoted
from ..declare.words import fresh_name, told_apart
from ..project.expectations import EXPECTATIONS, Expectation, OnQuery, ShouldChoose, excerpt_in
from ..project.project import Project
from ..query.situation import Situation
from ..query.trace import SURVIVED
from ..recording.rulebook import Rulebook
from ..replay.decided import Decided
from ..replay.excerpts import decision_of, excerpt_of
from ..targeting.decision import Decision
from .verdicts import Verdict

if TYPE_CHECKING:
    from ..level.world import LevelWorld


def capture_recorded(project: Project, decided: Decided, expected: Mapping[str, Any]) -> Expectation:
    """`expected` is as in the file, such as {"inside": polygon} or {"should_choose": id}."""
    fields = {decided.entry.type: decided.entry.name, "recorded": excerpt_of(decided)}
    if decided.entry.type == "query":
        fields["params"] = dict(decided.asking(Rulebook(project), None)[1])
    expectation = EXPECTATIONS.parse({"name": "expectation"} | fields | dict(expected))
    name = f"{expected.get('name') or expectation.title.lower()} at {decided.frame.time:.2f} s"
    return expectation.changed(name=fresh_name(name, {one.name for one in project.expectations}))


def decision_in(expectation: Expectation) -> Decided:
    excerpt = excerpt_in(expectation)
    assert excerpt is not None
    return decision_of(excerpt, expectation.subject)


def _level(project: Project, world: "LevelWorld") -> "LevelWorld | None":
    return None if project.level.is_empty else world


def recorded_situation(project: Project, world: "LevelWorld", expectation: OnQuery | ShouldChoose) -> Situation:
    return decision_in(expectation).asking(Rulebook(project), _level(project, world))[0]


def choice_of(project: Project, world: "LevelWorld", expectation: ShouldChoose) -> Decision | None:
    """None if no profile applies."""
    return decision_in(expectation).selecting(Rulebook(project), _level(project, world)).decision


def judge_choice(expectation: ShouldChoose, decision: Decision | None) -> Verdict:
    wanted, target = expectation.should_choose, decision and decision.target
    reason = f"It chooses {target or 'nobody'}"
    if target == wanted:
        return Verdict(expectation, True, f"{reason}.")
    if decision is None or wanted is None:
        return Verdict(expectation, False, reason + ", since no profile applies" * (decision is None) + ".")
    if wanted not in decision.candidates:
        return Verdict(expectation, False, f"{reason}. It does not know of {wanted}.", blame=expectation.subject)
    place, ranked = decision.candidates.index(wanted), decision.ranked
    if ranked.fates[place] != SURVIVED:
        test = ranked.tests[ranked.fates[place]]
        blame = *expectation.subject, "profiles", decision.profile_index, "tests", test.index
        return Verdict(
            expectation, False, f"{reason}. The filter {quoted(test.test.id)} rejects {wanted}.", blame=blame
        )
    theirs, ours = told_apart(*decision.totals[[decision.chosen or 0, place]].tolist())
    held = f"; {decision.held_by}" * bool(decision.held_by)
    return Verdict(expectation, False, f"{reason}, with {theirs} against {ours} for {wanted}{held}.")
