"""The agent's selector beside another, or beside itself in the other mode, on the same scenario."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from ....model.declare.errors import InputError
from ....model.declare.words import amount
from ....model.history.history import History
from ....model.level.baker import Baker
from ....model.picture.colours import BAD, DIM, GOOD, INK, entity_colours
from ....model.picture.marks import SMALL, Mark, line, shortened, text
from ....model.project.project import Project
from ....model.simulation.measures import (
    FLIP_BACK_SECONDS,
    Report,
    history_with,
    in_other_mode,
    report,
    without_stickiness,
)
from ....model.targeting.selector import Selector
from ....model.world.units import XY
from ....widgets import controls
from ....widgets.inputs import Pointer
from ....widgets.timeline import EDGE, LANE, RULER, Axis, band, ruler, work_bars
from ....widgets.view import Child
from ...state.session import Session
from ...state.worker import ByIdentity, Worker

Job = tuple[Project, str, dict[str, Selector]]

_MOVES = "Moves a minute"
_MEASURES: dict[str, tuple[Callable[[Report], float], str]] = {
    "Switches a minute": (lambda one: one.switches_per_minute, ""),
    _MOVES: (lambda one: one.moves_per_minute, ""),
    f"Flip-backs within {FLIP_BACK_SECONDS:g} s": (lambda one: one.flip_backs, ""),
    "Reaction delay": (lambda one: one.reaction_delay, "s"),
    "Time not on the best": (lambda one: one.time_not_on_best, "s"),
    "Tests evaluated": (lambda one: one.tests_evaluated, ""),
    "Most candidates in a tick": (lambda one: one.most_tested, ""),
}
_TIP = (
    "Lower is better\nThe best is whom the same tests would choose on every tick, with no stickiness."
    " The reaction delay is the mean time from a change of the best until the selector follows. A move is a change of"
    " destination. The bars under each band are the share of the candidates tested on each tick."
)
_NAMES, _BAND, _LINE = 150, LANE + 12, 18


def _compare(baker: Baker, job: Job) -> dict[str, Report] | InputError:
    project, agent, selectors = job
    reports = {}
    ideals: list[tuple[Selector, History]] = []
    try:
        world = baker.whole_world(project.level)
        for title, selector in selectors.items():
            yardstick = without_stickiness(selector)
            ideal = next((one for known, one in ideals if known == yardstick), None) or history_with(
                project, world, agent, yardstick
            )
            ideals.append((yardstick, ideal))
            reports[title] = report(history_with(project, world, agent, selector), ideal)
    except InputError as error:
        return error
    return reports


class RivalsPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.worker = Worker("compare", partial(_compare, session.baker))
        self.reports: dict[str, Report] | InputError = {}
        self._rival: str | None = None

    def collect(self) -> bool:
        outcome = self.worker.take()
        self.reports = self.reports if outcome is None else outcome
        return outcome is not None

    def element(self, size: XY) -> Child:
        session, name = self.session, self.session.shown.agent_selector
        project = session.shown.scenario
        if name not in project.selectors or name is None or session.shown.agent is None:
            return controls.text("Give the agent a selector first.", DIM)
        other_mode = in_other_mode(project.selectors[name])
        rivals: dict[str | None, str] = {one: one for one in project.selectors if one != name}
        rivals[None] = f"{name}, {other_mode.mode.kind}"
        rival = self._rival if self._rival in rivals and self.worker.asked is not None else next(iter(rivals))
        self._rival = rival
        pair = {name: project.selectors[name], rivals[rival]: other_mode if rival is None else project.selectors[rival]}
        key = ByIdentity(project), session.watch.changes, session.shown.agent, rival
        self.worker.ask(key, (project, session.shown.agent, pair))
        chooser = controls.row(
            controls.text(f"Compare {shortened(name, 200)} with", DIM),
            controls.combo(rivals, rival, lambda one: setattr(self, "_rival", one), width=240, name="rival"),
            controls.text("playing both…" if self.worker.busy else self._caveat(), DIM),
        )
        if isinstance(self.reports, InputError):
            return chooser, controls.note(f"It cannot play: {self.reports.message}.", size[0], BAD)
        axis = Axis(0, project.simulation.duration, _NAMES, size[0] - EDGE)

        def pointed(event: Pointer) -> None:
            if event.kind in ("press", "drag"):
                session.playback.scrub(axis.time(event.at[0]))

        x, height = float(axis.x(session.playback.time)), RULER + 2 * _BAND
        bands, playhead = list(self._bands(self.reports, axis, height)), [line([(x, RULER), (x, height)], INK)]
        measures = controls.sketch(size[0], _LINE * 5, list(_table(self.reports, size[0])), tip=_TIP, name="measures")
        return chooser, controls.sketch(size[0], height, bands, playhead, pointer=pointed), measures

    def _caveat(self) -> str:
        reports = self.reports.values() if isinstance(self.reports, dict) else ()
        quiet = self._rival is None and reports and not any(one.history.events for one in reports)
        return "No event reaches the agent, so reactive rarely evaluates." if quiet else ""

    def _bands(self, reports: dict[str, Report], axis: Axis, height: float) -> Iterator[Mark]:
        colours = entity_colours(self.session.project.entities)
        yield from ruler(axis, 0, height)
        for place, (title, one) in enumerate(reports.items()):
            history, top = one.history, RULER + place * _BAND
            shades = [colours.get(name, DIM) for name in history.names]
            yield from band(title, history.targets, history.names, shades, history.clock.tick, axis, top)
            yield from work_bars(history, history.length, axis, top + _BAND - 2, 10)


def _table(reports: dict[str, Report], width: float) -> Iterator[Mark]:
    """The measures stand in two halves, side by side."""
    walks = any(one.history.action_names for one in reports.values())
    measures = [one for one in _MEASURES.items() if reports and (walks or one[0] != _MOVES)]
    half, rows = width / 2, math.ceil(len(measures) / 2)
    cell = (half - _NAMES - 24) / 2
    for place, (title, (read, unit)) in enumerate(measures):
        left, y, values = place // rows * half, 9 + _LINE * (place % rows + 1), [read(one) for one in reports.values()]
        yield text((left, y), title, DIM)
        for column, (name, value) in enumerate(zip(reports, values, strict=True), 1):
            x = left + _NAMES + cell * column
            yield from [] if place % rows else [text((x, 9), shortened(name, cell - 6, SMALL), DIM, align=1)]
            yield text((x, y), _cell(value, unit), GOOD if value < max(values) else INK, align=1)


def _cell(value: float, unit: str) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,}" if isinstance(value, int) else amount(value, unit, 3)
