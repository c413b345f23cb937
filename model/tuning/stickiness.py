"""Fitting a selector: the least stickiness that meets its expectations and ends dithering."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..declare.errors import InputError, JsonPath, quoted, unknown
from ..declare.tree import find, replaced
from ..project.expectations import EXPECTATIONS, Expectation, OnStretch, ShouldChoose
from ..project.project import Project
from .fits import Fit, Report, Shortfall, with_met_ones_closed
from .fitting import Fitter
from .levels import Levels, OtherLevel
from .other_decisions import with_other_decisions
from .settling import best_weights
from .side_effects import with_side_effects
from .verdicts import Verdict
from .weights import Weight

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# These are all numbers of two significant digits over three decades, as shares of the largest.
_STEPS = [0.0, *(digits / 10**shift for shift in (4, 3, 2) for digits in range(10, 100)), 1.0]
STRIDE = 54  # The coarse climb tries every 54th step.


@dataclass(frozen=True)
class _Setting:
    """One kind of stickiness, set alike wherever the selector has it."""

    places: Sequence[Weight]
    most: float  # This is a power of ten, so that the values tried stay round.

    def at(self, step: int) -> list[Weight]:
        return [replace(one, after=round(_STEPS[step] * self.most, 12)) for one in self.places]


def fit_selector(
    project: Project,
    world: "LevelWorld",
    name: str,
    report: Report = lambda _: None,
    others: Sequence[OtherLevel] = (),
    title: str = "",
) -> Fit:
    """Tries the bonus, then grace, then the least time, and takes the first that meets everything.

    Unless an expectation limits switches, the agent must also never flip back. With none, that is the only demand.
    Before all that, the weights are fitted to any recorded choices.
    """
    if name not in project.selectors:
        raise InputError(unknown("selector", name, project.selectors))
    levels = Levels(("selectors", name), world, others, title)
    stored = levels.expectations(project)
    choices = [one for one in stored if isinstance(one, ShouldChoose)]
    is_played = len(choices) < len(stored) or not stored
    may_dither = is_played and not any(isinstance(one, OnStretch) for one in stored)
    goals, counted = [*stored, _no_dithering(project, name)] if may_dither else stored, len(stored) or 1
    before = levels.check(project, goals)
    levels.raise_errors(before)

    def merit(verdicts: Sequence[Verdict]) -> tuple[int, int]:
        return sum(one.passed for one in verdicts[:counted]), sum(one.passed for one in verdicts)

    best: tuple[Sequence[Weight], Sequence[Verdict]] = ((), before)
    if choices:
        weights = Fitter(project, levels, choices, report).fit(best_weights).weights
        if merit(after := levels.check(_set(project, weights), goals)) > merit(before):
            best = weights, after
    weighted = best[0]
    for setting in _settings(project, name) if not choices or merit(best[1])[1] < len(goals) else ():
        tried = _verdicts_by_step(_set(project, weighted), levels, goals, setting, report)
        step = max(sorted(tried), key=lambda step: merit(tried[step]))
        all_met = merit(tried[step])[1] == len(goals)
        if all_met or merit(tried[step]) > merit(best[1]):
            best = [*weighted, *setting.at(step)], tried[step]
        if merit(best[1])[1] == len(goals):
            break
    weights, after = best
    tried_kinds = "set of weights, and no " * bool(choices) + "one bonus, grace or least time"
    shortfalls = [
        Shortfall(one.expectation, f"{one.reason} No {tried_kinds} meets it along with the rest.", (), one.blame)
        for one in after[:counted]
        if not one.passed
    ]
    notes = [f"It still dithers: {one.reason}" for one in after[counted:] if not one.passed]
    fitted = with_met_ones_closed(_set(project, weights), after)
    fit = Fit(fitted, levels, weights, before[:counted], after[:counted], shortfalls, notes=notes)
    return with_other_decisions(project, with_side_effects(project, fit), report)


def _no_dithering(project: Project, name: str) -> Expectation:
    users = project.users_of(name)
    agent = users[0] if users and project.preview.agent not in users else project.preview.agent
    if agent is None:
        raise InputError(f"no agent uses the selector {quoted(name)}, and none is chosen as self")
    return EXPECTATIONS.parse(
        {"name": "no dithering", "selector": name, "agent": agent, "scenario": project.scenario, "max_flip_backs": 0}
    )


def _settings(project: Project, name: str) -> Iterator[_Setting]:
    bonus, grace, least_time, size = [], [], [], 0.0
    profiles = project.selectors[name].profiles

    def place(path: JsonPath, label: str) -> list[Weight]:
        """The number at a path as a list of one, or an empty list if it is bound to an attribute or a parameter."""
        value = find(project, path) or 0.0
        return [Weight(path, label, value, value, low=0)] if isinstance(value, float) else []

    for index, profile in enumerate(profiles):
        if not profile.enabled:
            continue
        path, lead = ("selectors", name, "profiles", index), f"{profile.name}: " * (len(profiles) > 1)
        bonus += place((*path, "current_bonus"), f"{lead}bonus")
        least_time += place((*path, "min_time"), f"{lead}least time")
        for at, test in enumerate(profile.tests):
            if test.filter and test.enabled:
                grace += place((*path, "tests", at, "current", "grace"), f"{lead}grace of {test.id}")
        weights = [test.score.weight for test in profile.tests if test.score]
        size = max(size, sum(abs(weight) if isinstance(weight, float) else 1 for weight in weights))
    decade = next((10.0**power for power in range(-6, 9) if 10.0**power >= size), 1e9)
    yield from (
        setting
        for setting in (_Setting(bonus, decade), _Setting(grace, 10), _Setting(least_time, 10))
        if setting.places
    )


def _verdicts_by_step(
    project: Project, levels: Levels, goals: Sequence[Expectation], setting: _Setting, report: Report
) -> dict[int, list[Verdict]]:
    """The verdicts at each step tried: a coarse climb, and a bisection wherever an expectation starts to hold."""
    tried: dict[int, list[Verdict]] = {}

    def passes(step: int) -> list[bool]:
        if step not in tried:
            report(f"Trying a {setting.places[0].label} of {setting.at(step)[0].after:g}")
            tried[step] = levels.check(_set(project, setting.at(step)), goals)
        return [one.passed for one in tried[step]]

    for start, end in itertools.pairwise([*range(0, len(_STEPS) - STRIDE, STRIDE), len(_STEPS) - 1]):
        if all(passes(start)):
            break
        for goal in range(len(goals)):
            low, high = start, end
            while high - low > 1 and passes(high)[goal] and not passes(low)[goal]:
                middle = (low + high) // 2
                low, high = (low, middle) if passes(middle)[goal] else (middle, high)
        if any(all(passes(step)) for step in list(tried)):
            break
    return tried


def _set(project: Project, weights: Sequence[Weight]) -> Project:
    for one in weights:
        if one.after != one.before:
            owner = find(project, one.path[:-1])  # A test may have no `current` yet.
            project = replaced(
                project, *((one.path, one.after) if owner else (one.path[:-1], {one.path[-1]: one.after}))
            )
    return project
