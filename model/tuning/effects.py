"""What a change does: the expectations that it meets or breaks, and the picks and decisions that differ."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ..declare.errors import InputError, quoted
from ..declare.words import amount, figure
from ..level.baker import Baker
from ..project.expectations import OnQuery
from ..project.project import Project
from ..query.pipeline import run_query
from ..scene import situation_of
from ..simulation.playthrough import Playthrough
from .checking import check
from .fits import Report
from .situations import situation_for

if TYPE_CHECKING:
    from ..level.world import LevelWorld


class Effect(NamedTuple):
    kind: str  # This is "expectation", "pick" or "agent".
    name: str
    was: str
    now: str
    reason: str = ""

    @property
    def is_break(self) -> bool:
        return self.kind == "expectation" and self.now == "not met"

    def __str__(self) -> str:
        name = f"expectation {quoted(self.name)}" if self.kind == "expectation" else self.name
        return f"{name}: {self.was} → {self.now}" + f". {self.reason}" * bool(self.reason)


def effects(old: Project, new: Project, report: Report = lambda _: None) -> list[Effect]:
    """Only what both versions have is compared."""
    baker = Baker()
    first = baker.world(old.level)
    worlds = first, first if old.level == new.level else baker.world(new.level)
    report("Checking the expectations")
    before = {one.expectation.name: one.passed for one in check(old, worlds[0])}
    found = [
        Effect("expectation", one.expectation.name, _MET[not one.passed], _MET[one.passed], one.reason)
        for one in check(new, worlds[1])
        if before.get(one.expectation.name, one.passed) != one.passed
    ]
    report("Running the queries")
    was, now = (dict(_picks(*side)) for side in zip((old, new), worlds, strict=True))
    found += [Effect("pick", name, was[name], pick) for name, pick in now.items() if was.get(name, pick) != pick]
    for scenario in (None, *(name for name in new.scenarios if name in old.scenarios)):
        report(f"Playing {scenario or 'the main scenario'}")
        plays = [_decisions(one.in_scenario(scenario), world) for one, world in zip((old, new), worlds, strict=True)]
        for agent in (name for name in plays[1] if name in plays[0]):
            found += _first_difference(agent + f" in {scenario}" * bool(scenario), plays[0][agent], plays[1][agent])
    return found


_MET = {True: "met", False: "not met"}


def _picks(project: Project, world: "LevelWorld") -> Iterator[tuple[str, str]]:
    """Of each query as each scenario starts, and in the situation of each expectation."""
    for scenario in (None, *project.scenarios):
        for query in project.queries:
            name = f"the pick of {query}" + f" in {scenario}" * bool(scenario)
            yield name, _pick(project.in_scenario(scenario), world, query, None)
    for one in (one for one in project.expectations if isinstance(one, OnQuery)):
        yield f"the pick of {one.query} for {quoted(one.name)}", _pick(project, world, one.query, one)


def _pick(project: Project, world: "LevelWorld", query: str, expectation: OnQuery | None) -> str:
    try:
        situation = situation_for(project, world, expectation) if expectation else situation_of(project, world)
        picked = run_query(project.scope(), query, situation, expectation.params if expectation else None).picked
    except InputError:
        return "cannot run"
    return ", ".join(_place(one.position[: world.axes]) for one in picked) or "nothing"


def _place(position: tuple[float, ...]) -> str:
    return f"({', '.join(figure(one, 5) for one in position)})"


def _decisions(project: Project, world: "LevelWorld") -> dict[str, list[tuple[float, str]]]:
    """A scenario that cannot be played has none."""
    found = {}
    with suppress(InputError):
        histories = Playthrough(project, world).record().histories if any(one.agent for one in project.entities) else {}
        for agent, history in histories.items():
            targets = [(one.time, f"targets {one.new or 'nobody'}") for one in history.switches]
            actions: list[tuple[Any, str]] = [
                (one["time"], f"does {one['action']}") for one in history.action_changes()
            ]
            moves = [(one.time, f"goes to {_place(one.new[: world.axes])}") for one in history.moves if one.new]
            found[agent] = sorted([*targets, *actions, *moves], key=lambda one: one[0])
    return found


def _first_difference(name: str, was: list[tuple[float, str]], now: list[tuple[float, str]]) -> Iterator[Effect]:
    """All that follows differs because of it."""
    for place in range(max(len(was), len(now))):
        pair = [
            f"at {amount(one[place][0], 's')} {one[place][1]}" if place < len(one) else "no more" for one in (was, now)
        ]
        if pair[0] != pair[1]:
            yield Effect("agent", f"the first decision of {name} that differs", *pair)
            return
