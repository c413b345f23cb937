"""Checking a project's expectations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ..declare.errors import InputError, quoted, raise_first, unknown
from ..declare.tree import names_used
from ..declare.words import sentence
from ..history.history import History
from ..project.controller_expectations import OnController
from ..project.expectations import Chooses, Expectation, OnAgent, OnQuery, OnSelector, OnStretch, ShouldChoose
from ..project.fit_limit_edits import stray_limits
from ..project.project import Project
from ..query.pipeline import run_query
from ..simulation.measures import history_with
from ..simulation.playthrough import Playthrough
from ..world.entities import Entity, Group, TagContext, entities_in
from .agent_verdicts import judge_agent
from .controller_verdicts import judge_controller
from .recorded import choice_of, judge_choice
from .situations import project_for, situation_for
from .verdicts import Verdict, judge_query, judge_selector

if TYPE_CHECKING:
    from ..level.world import LevelWorld


def check(project: Project, world: "LevelWorld", expectations: Sequence[Expectation] | None = None) -> list[Verdict]:
    """A verdict for each expectation, by default the project's. One that cannot be checked fails with an `error`."""
    expectations = project.expectations if expectations is None else expectations
    verdicts = []

    @cache
    def played_in(scenario: str | None) -> _Plays:
        return _Plays(project.in_scenario(scenario), world, [one for one in expectations if one.scenario == scenario])

    for place, one in enumerate(expectations):
        try:
            index = next((index for index, stored in enumerate(project.expectations) if stored is one), place)
            raise_first(project.expectation_faults(one, index))
            raise_first(() if isinstance(one, OnController) else world.faults)
            if isinstance(one, ShouldChoose):
                verdicts.append(judge_choice(one, choice_of(project, world, one)))
            elif isinstance(one, OnSelector):
                verdicts.append(judge_selector(one, (plays := played_in(one.scenario)).history(one), plays.end(one)))
            elif isinstance(one, OnController):
                raise_first(project.faults_of("controllers", one.controller))
                verdicts.append(judge_controller(one, project.controllers[one.controller]))
            elif isinstance(one, OnAgent):
                until = one.last_moment(project.in_scenario(one.scenario).simulation.duration)
                verdicts.append(judge_agent(one, played_in(one.scenario).played(one, until), until, world))
            else:
                assert isinstance(one, OnQuery)
                result = run_query(project.scope(), one.query, situation_for(project, world, one), one.params)
                verdicts.append(replace(judge_query(one, result, world), warnings=tuple(result.warnings)))
        except InputError as error:
            reason = sentence(f"it cannot be checked: {error.message.removesuffix('.')}")
            verdicts.append(Verdict(one, False, reason + "." * (reason[-1] != "?"), blame=error.path, error=error))
    return verdicts


def warnings_of(project: Project, verdicts: Sequence[Verdict]) -> list[str]:
    """Warnings about what lets expectations pass by accident: skipped tests, and names that bear on nothing."""
    warnings, attributes = [], {name for _, name in names_used(project, "attribute")}
    casts = (project.entities, *(one.entities for one in project.scenarios.values()))
    attributes.update(name for cast in casts for entity in cast for name in entity.attributes)
    for verdict in verdicts:
        expectation = verdict.expectation
        warnings += [f"{expectation.subject[1]}: {words}" for words in verdict.warnings]
        for name in (name for given in expectation.attributes.values() for name in given if name not in attributes):
            warnings.append(f"{quoted(expectation.name)} sets an {unknown('attribute', name, attributes)}")
    return list(dict.fromkeys([*warnings, *_unfilled(project, casts), *stray_limits(project)]))


def _unfilled(project: Project, casts: Sequence[Sequence[Entity]]) -> Iterator[str]:
    """A level that has just included a library often lacks the members of its contexts."""
    used = {name for _, name in names_used(project, "context")} if project.libraries else ()
    for name, group in project.contexts.items():
        if name in used and isinstance(group, Group) and not any(entities_in(group, cast) for cast in casts):
            cause = f"has the tag {quoted(group.tag)}" if isinstance(group, TagContext) else "is on its list"
            yield f"the context {quoted(name)} is empty: no entity of this level {cause}"


class _Plays:
    """Plays one scenario for expectations on selectors and agents. Those in one situation share a playthrough."""

    def __init__(self, project: Project, world: "LevelWorld", expectations: Sequence[Expectation]) -> None:
        self._project, self._world = project, world
        self._expectations = [one for one in expectations if isinstance(one, Chooses | OnStretch)]
        self._histories: dict[str, History] = {}
        self._playthroughs: dict[str, Playthrough] = {}

    def played(self, expectation: OnAgent, until: float) -> History:
        """The agent's history to that time at least, with every agent as the project has it."""
        key, last_tick = self._situation(expectation), self._project.simulation.tick_at_or_before(until)
        # It is taken out while it plays, since one that raises an error is left half way through a tick.
        playthrough = self._playthroughs.pop(key, None)
        if playthrough is None or playthrough.last_tick < last_tick:
            seconds = max(until, self._project.simulation.duration)
            playthrough = Playthrough(project_for(self._project, expectation), self._world, seconds)
        self._playthroughs[key] = playthrough.record(last_tick)
        return playthrough.histories[expectation.agent]

    def end(self, expectation: OnSelector) -> float:
        if isinstance(expectation, Chooses):
            return expectation.time
        assert isinstance(expectation, OnStretch)
        return (
            max(self._project.simulation.duration, expectation.from_)
            if expectation.until is None
            else expectation.until
        )

    def history(self, expectation: OnSelector) -> History:
        if (key := self._setting(expectation)) not in self._histories:
            project = project_for(self._project, expectation)
            raise_first(project.faults_of("selectors", expectation.selector))
            if project.preview.agent is None:
                raise InputError("this needs an agent (self), and none is chosen")
            clock, selector = project.simulation, project.selectors[expectation.selector]
            seconds = max(self.end(one) for one in self._expectations if self._setting(one) == key)
            project = project.changed(simulation=clock.changed(duration=max(seconds, clock.tick)))
            selector = selector.changed(params=selector.params | expectation.params)
            self._histories[key] = history_with(project, self._world, project.preview.agent or "", selector)
        return self._histories[key]

    def _setting(self, one: OnSelector) -> str:
        return repr((one.selector, one.agent, one.params, self._situation(one)))

    def _situation(self, one: Expectation) -> str:
        return repr((one.seed, one.positions, one.facings, one.attributes, one.newcomers(self._project.entities)))
