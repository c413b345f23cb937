"""What is wrong or suspect in a query, each with the path of the thing to fix."""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPSILON
from ..declare.errors import InputError, JsonPath, quoted
from ..declare.files import is_file, is_on_another_computer
from ..declare.tree import names_used, value_at
from ..level.navgraphs import GridNavigation
from ..project.library_edits import local_foundations
from ..project.project import Project
from ..query.dynamic import AttributeCondition, Condition, TargetCondition
from ..query.generators.base import Around
from ..query.picking import RandomAbove
from ..query.query import Option, Query
from ..query.scope import live_parts
from ..query.situation import Situation
from ..query.tests.walking import WalkTest
from ..query.trace import Attempt, Measured, Ranked, Result, Status
from ..rules.needs import unanswered
from ..rules.rules import NAMED
from ..world.contract import NO_SPOT
from .level_problems import level_warnings
from .shortfalls import shortfalls, unexported

if TYPE_CHECKING:
    from ..level.world import LevelWorld


class Severity(enum.IntEnum):
    ERROR = 0  # The query cannot be run or exported.
    WARNING = 1
    HINT = 2


@dataclass(frozen=True)
class Problem:
    severity: Severity
    path: JsonPath
    text: str
    mark: str = ""  # The node at the path shows this word.


def find_problems(
    project: Project, name: str | None, result: Result | None, situation: Situation, world: "LevelWorld"
) -> list[Problem]:
    """The errors of every query, and all that is suspect in the one that was run."""
    errors = [*project.library_faults(), *project.rule_faults(), *project.scenario_faults(), *world.faults]
    stopped = [attempt.error for attempt in (result.attempts if result else ()) if attempt.error]
    # A preview as the game stops at a node that the game refuses, which already has its warning.
    refused = {error.path for error in unanswered(project, situation.world)}
    errors += [error for error in stopped if error.path not in refused]
    problems = [Problem(Severity.ERROR, error.path, error.message) for error in errors]
    problems += [Problem(Severity.WARNING, path, text) for path, text in level_warnings(world)]
    problems += [*_off_the_navgraph(project, situation, world), *_in_the_game(project)]
    for user, (section, own) in local_foundations(project):
        text = f"it is shared, but the {NAMED[section]} {quoted(own)} is this project's own; move that to a library too"
        problems.append(Problem(Severity.WARNING, user, text))
    if (backdrop := project.editor.backdrop) is not None and (cause := _why_not_shown(backdrop.file)):
        problems.append(Problem(Severity.WARNING, ("editor", "backdrop"), f"the backdrop {backdrop.file} {cause}"))
    if name is not None and result is not None:
        query, root = project.queries[name], ("queries", name)
        found = [*_never_run(query, result), *_empty_contexts(query, situation), *_short_projections(query, project)]
        found += [problem for attempt in result.attempts for problem in _of_attempt(attempt, result)]
        problems += [Problem(problem.severity, (*root, *problem.path), problem.text) for problem in found]
        for index in range(len(project.editor.unwired.get(name, ()))):
            problems.append(
                Problem(Severity.HINT, ("editor", "unwired", name, index), "not wired in, so it does nothing")
            )
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.severity)


def _in_the_game(project: Project) -> Iterator[Problem]:
    for one in shortfalls(project, project.editor.game_supplies):
        yield Problem(Severity.WARNING if one.is_refused else Severity.HINT, one.path, one.text, one.fate)
    yield from (Problem(Severity.HINT, path, text) for path, text in unexported(project))


def _why_not_shown(picture: str) -> str:
    if is_on_another_computer(picture):
        return "is on another computer; choose it again, or keep it beside the project"
    return "" if is_file(picture) else "is missing"


def _off_the_navgraph(project: Project, situation: Situation, world: "LevelWorld") -> Iterator[Problem]:
    for role, entity in (("agent", situation.agent), ("target", situation.target)):
        if entity is None or project.entity(entity.id) is None:
            continue
        spot, path = world.on_ground(np.array([entity.position])), ("entities", project.entity_index(entity.id))
        if world.walk_ends(spot).spots[0] == NO_SPOT:
            text = f"the {role} is over {world.reach:g} m off the navgraph, so no path starts from it"
            yield Problem(Severity.WARNING, path, text)
        elif world.is_in_an_obstacle(spot)[0]:
            yield Problem(Severity.WARNING, path, f"the {role} is off the navgraph, inside an obstacle")


def _short_projections(query: Query, project: Project) -> Iterator[Problem]:
    """Sparse waypoints are often meant to catch only the points near them, so this speaks of grids alone."""
    navigation = project.level.navigation
    if isinstance(navigation, GridNavigation) and (needed := navigation.projection_reach()) > 1:
        for index, option in enumerate(query.options):
            reach = option.projection and option.projection.max_distance
            on_nodes = option.generator is None or option.generator.kind == "reachable"
            if option.enabled and not on_nodes and isinstance(reach, float) and reach < needed:
                text = f"it loses points on open floor; raise its reach to the cell size, {navigation.cell:g} m"
                yield Problem(Severity.WARNING, ("options", index, "projection"), text)


def _empty_contexts(query: Query, situation: Situation) -> Iterator[Problem]:
    for path, part in live_parts(query):
        if _switched_off(query, path, situation):
            continue
        for name in dict.fromkeys(name for _, name in names_used(part, "context")):
            if _is_empty(name, situation):
                advice = "make an entity the target" if name == "target" else "give it members"
                yield Problem(Severity.WARNING, path, f"the context {quoted(name)} is empty; {advice}")


def _switched_off(query: Query, path: JsonPath, situation: Situation) -> bool:
    """Whether the part's own `when`, or its option's, does not hold."""
    owners = (value_at(query, path[:length]) for length in (2, 4) if length <= len(path))
    return not all(condition.holds(situation) for owner in owners for condition in owner.when)


def _is_empty(context: str, situation: Situation) -> bool:
    try:
        return not len(situation.members(context))
    except InputError:  # The fault is already listed as an error.
        return False


def _never_run(query: Query, result: Result) -> Iterator[Problem]:
    sure: Option | None = None
    fruitless = {attempt.index for attempt in result.attempts if attempt.status is Status.NOTHING}
    for index, option in enumerate(query.options):
        if not option.enabled:
            continue
        if _contradictory(option.when):
            yield Problem(
                Severity.WARNING, ("options", index), "it can never run: its conditions contradict each other"
            )
        elif sure is not None:
            cause = f"{quoted(sure.name)} has no condition or filter"
            text = f"it can never run while the agent is on the navgraph: {cause}"
            yield Problem(Severity.WARNING, ("options", index), text)
        elif _always_answers(option) and index not in fruitless and not isinstance(query.pick, RandomAbove):
            sure = option
        for place, test in enumerate(option.tests):
            if test.enabled and _contradictory(option.when + test.when) and not _contradictory(option.when):
                yield Problem(Severity.WARNING, ("options", index, "tests", place), "its conditions can never all hold")


def _always_answers(option: Option) -> bool:
    generator = option.generator
    on_the_agent = generator is not None and generator.kind in ("grid", "reachable", "current")
    if not on_the_agent or (isinstance(generator, Around) and generator.context != "self"):
        return False
    return not option.when and not any(
        test.filter or test.if_empty == "reject" or test.kind == "attribute" or _walks_from_others(test)
        for test in option.tests
        if test.enabled
    )


def _walks_from_others(test: object) -> bool:
    return isinstance(test, WalkTest) and test.context != "self"


def _contradictory(conditions: Sequence[Condition]) -> bool:
    ranges = [one for one in conditions if isinstance(one, AttributeCondition)]
    return len({one.has_target for one in conditions if isinstance(one, TargetCondition)}) > 1 or any(
        low.attribute == high.attribute and low.min is not None and high.max is not None and low.min > high.max
        for low in ranges
        for high in ranges
    )


def _of_attempt(attempt: Attempt, result: Result) -> Iterator[Problem]:
    if attempt.trace is None:
        return
    ranked, root = attempt.trace.ranked, ("options", attempt.index)
    # Finding nothing is what an option with a fallback is for.
    severity = Severity.HINT if result.answer else Severity.WARNING
    if not len(ranked.fates):
        yield Problem(severity, (*root, "generator"), "it makes no points")
    elif not ranked.placed().any():
        yield Problem(severity, (*root, "projection"), "no point is within its reach of the navgraph")
    elif len(ranked.ranking) and not len(attempt.trace.picked):
        yield Problem(severity, ("pick",), f"no total in {quoted(attempt.name)} reaches the threshold")
    for place, measured in enumerate(ranked.tests if ranked.placed().any() else ()):
        path = (*root, "tests", measured.index)
        if not measured.passed.any():
            yield Problem(severity, path, "it rejects every point")
        elif not len(ranked.ranking) and place == ranked.fates.max():
            yield Problem(severity, path, "it rejects every point that the filters before it leave")
        elif _zeroes_the_product(measured, ranked):
            yield Problem(Severity.HINT, path, "it scores 0 everywhere, which makes every total 0")
        elif cause := _why_idle(measured, ranked):
            yield Problem(Severity.HINT, path, f"it changes nothing here: {cause}")


def _zeroes_the_product(measured: Measured, ranked: Ranked) -> bool:
    if ranked.method != "product" or measured.scores is None or not len(ranked.ranking):
        return False
    return not measured.scores[ranked.ranking].any()


def _why_idle(measured: Measured, ranked: Ranked) -> str:
    if len(ranked.ranking) < 2 or not measured.passed[ranked.placed()].all():
        return ""
    if measured.scores is None:
        return "it rejects no point"
    return "every point gets the same score" if np.ptp(measured.scores[ranked.ranking]) < EPSILON else ""
