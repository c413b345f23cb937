"""How well a selector did, and variants of it to set beside it."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import EPSILON
from ..declare.words import fresh_name
from ..history.history import FLIP_BACK_SECONDS, NOBODY, History
from ..project.project import Project
from ..targeting.selector import Continuous, Reactive, Selector
from .playthrough import Playthrough

if TYPE_CHECKING:
    from ..level.world import LevelWorld


@dataclass(frozen=True)
class Report:
    history: History
    switches_per_minute: float  # The first target is not counted.
    moves_per_minute: float  # These are changes of destination, and the first is not counted.
    flip_backs: int
    reaction_delay: float  # This is NaN if it never followed a change of the best.
    time_not_on_best: float
    tests_evaluated: int
    most_tested: int  # These are the candidates of its busiest tick.


def in_other_mode(selector: Selector) -> Selector:
    return selector.changed(mode=Continuous.parse({}) if isinstance(selector.mode, Reactive) else Reactive.starter())


def without_stickiness(selector: Selector) -> Selector:
    """The yardstick for "the best": every tick, with no favour or excuse for the current target."""
    profiles = [
        one.changed(
            current_bonus=0,
            switch_ratio=1,
            min_time=0,
            tests=[test.changed(current=None) for test in one.tests if test.kind != "is_current"],
        )
        for one in selector.profiles
    ]
    return selector.changed(mode={"type": "continuous"}, profiles=profiles)


def history_with(project: Project, world: "LevelWorld", agent: str, selector: Selector) -> History:
    """The scenario with this selector for the agent. Where nobody lives, no other's choice matters, so they sit out."""
    name, living = fresh_name("tried", project.selectors), project.has_living_agents
    entities = [one if living else one.changed(agent=None) for one in project.entities]
    own = entities[project.entity_index(agent)]
    entities[project.entity_index(agent)] = own.changed(
        agent=(own.agent.fields() if own.agent else {}) | {"selector": name}
    )
    project = project.changed(entities=entities, selectors=project.selectors | {name: selector})
    return Playthrough(project, world).record().histories[agent]


def report(history: History, ideal: History) -> Report:
    tick, length = history.clock.tick, history.length
    columns = np.array([*(history.names.index(name) if name in history.names else -2 for name in ideal.names), NOBODY])
    targets, best = history.targets[:length], columns[ideal.targets[:length]]
    changes = np.flatnonzero(np.diff(best)) + 1
    delays = []
    for start, end in zip(changes.tolist(), [*changes[1:].tolist(), length], strict=False):
        followed = np.flatnonzero(targets[start:end] == best[start])
        if len(followed) and best[start] != NOBODY and targets[start - 1] != best[start]:
            delays.append(followed[0] * tick)
    return Report(
        history,
        switches_per_minute=per_minute(history.switches, history),
        moves_per_minute=per_minute(history.moves, history),
        flip_backs=_flip_backs(history),
        reaction_delay=float(np.mean(delays)) if delays else np.nan,
        time_not_on_best=float((targets != best).sum() * tick),
        tests_evaluated=history.tests_run,
        most_tested=int(history.tested.max(initial=0)),
    )


def per_minute(changes: Sized, history: History) -> float:
    """How often a target or a destination changes. Taking the first one is no change."""
    return max(len(changes) - 1, 0) * 60 / (max(history.length - 1, 1) * history.clock.tick)


def _flip_backs(history: History) -> int:
    """Returns to a target soon after leaving it."""
    left_at: dict[str | None, float] = {}
    count = 0
    for switch in history.switches:
        away = switch.time - left_at.get(switch.new, -np.inf)
        count += switch.new is not None and away <= FLIP_BACK_SECONDS + EPSILON
        left_at[switch.old] = switch.time
    return count
