"""Running a sweep, and its map on the canvas."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import dearpygui.dearpygui as dpg
import numpy as np

from ....model import overwriting
from ....model.arrays import lengths
from ....model.declare.errors import InputError
from ....model.declare.words import amount, counted, parse_number, rounded
from ....model.picture.colours import DIM, WARNING
from ....model.picture.marks import shortened
from ....model.picture.png import save_sweep_png
from ....model.picture.sweep_maps import MAPS, chart_marks, chart_value, sweep_layer
from ....model.tuning.sweep_plans import Move, SweepPlan, Vary, usual_range
from ....model.tuning.sweeps import Sweep
from ....model.world.units import XY, Position
from ....widgets.controls import button, combo, field, note, row, sketch, text, toggle
from ....widgets.inputs import Pointer
from ....widgets.view import Child, element
from ...files import tables
from ...files.picking import file_name, pick_output
from ...state.heatmap import Map
from ...state.session import Session
from ...state.worker import WAKE, Worker
from .expectations import world_in
from .views import SampleView

if TYPE_CHECKING:
    from ....model.level.world import LevelWorld

TAB = "Sweep"
USUAL_SAMPLES = 1000
# A sweep varies an entity's position, an entity's attribute, or a parameter.
Subject = tuple[str | None, str | None]

_MEANINGS = {
    "total": "The best total with {} on each spot.",
    "option": "Which option answers with {} on each spot.",
    "nothing": "Where {} stands when the query finds nothing.",
    "picks": "Where the picks pile up as {} goes everywhere.",
    "jumps": "How far the pick jumps when {} takes one step from each spot. Bright means twitchy.",
}


class _Run:
    """The thread of a sweep only ever replaces `latest`."""

    def __init__(self, plan: SweepPlan, world: "LevelWorld") -> None:
        self.plan, self.world, self.cancelled = plan, world, threading.Event()
        self.latest: Sweep | None = None

    def __call__(self) -> None:
        from ....model.tuning.sweeping import sweep

        with closing(sweep(self.plan, self.world)) as steps:
            for self.latest in steps:
                WAKE.set()
                if self.cancelled.is_set():
                    break


class SweepPanel:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.worker = Worker[_Run, None]("sweep", _Run.__call__)
        self._run: _Run | None = None
        self._document: object = None
        self._change: Move | Vary | None = None
        self._show = "total"
        self._mapped: object = None

    @property
    def sweep(self) -> Sweep | None:
        return self._run and self._run.latest

    def collect(self) -> bool:
        session, was_busy = self.session, self.worker.busy
        if self._document is not session.document or (self._run and self._run.plan.query != session.shown.query):
            self.cancel()
            self._document, self._run, self._change = session.document, None, None
        self.worker.take()
        sweep = self.sweep if (session.view.workspace, session.view.tab) == ("queries", TAB) else None
        if (sweep, self._show) == self._mapped:
            return was_busy != self.worker.busy
        self._mapped = sweep, self._show
        session.heatmap.show_map(sweep and Map(sweep_layer(sweep, self._show), self._clicked))
        return True

    def start(self) -> None:
        session = self.session
        if session.shown.query is None or (change := self._chosen()) is None:
            raise InputError("a sweep needs a query, and an entity to move")
        self.cancel()
        session.leave_situation()
        self._run = _Run(SweepPlan(session.project, session.shown.query, change), world_in(session))
        self.worker.submit(self._run)

    def cancel(self) -> None:
        if self._run is not None:
            self._run.cancelled.set()

    def _clicked(self, spot: Position) -> None:
        """On a map of the picks, a click shows the sample whose pick is nearest."""
        if (sweep := self.sweep) is None:
            return
        if isinstance(sweep.plan.change, Move) and self._show != "picks":
            self._view(sweep, sweep.sample_near(spot))
        elif sweep.found.any():
            self._view(sweep, int(np.nanargmin(lengths(sweep.picks[:, : len(spot)] - spot))))

    def _view(self, sweep: Sweep, sample: int) -> None:
        self.session.look_at(SampleView(self.session.project, sweep.plan, sweep.inputs[sample]))

    def _subjects(self) -> dict[Subject, str]:
        project = self.session.project
        roles = (project.preview.target, project.preview.agent)
        entities = sorted(project.entities, key=lambda one: roles.index(one.id) if one.id in roles else 2)[:60]
        query = project.queries.get(self.session.shown.query or "")
        return {
            **{(one.id, None): f"position of {one.id}" for one in entities},
            **{(one.id, name): f"{name} of {one.id}" for one in entities for name in one.attributes},
            **{(None, name): f"parameter {name}" for name in (query.params if query else ())},
        }

    def _usual(self, subject: Subject) -> Move | Vary:
        project, (entity, name) = self.session.project, subject
        if name is not None:
            return Vary(entity, name, *usual_range(project, self.session.shown.query or "", entity, name))
        xmin, ymin, xmax, ymax = project.level.bounds
        spacing = math.sqrt((xmax - xmin) * (ymax - ymin) / USUAL_SAMPLES)
        return Move(entity or "", rounded(spacing, 10 * spacing))

    def _chosen(self) -> Move | Vary | None:
        subjects = self._subjects()
        if self._change is not None and _subject_of(self._change) in subjects:
            return self._change
        return next(map(self._usual, subjects), None)

    def _choose(self, subject: Subject) -> None:
        self._change = self._usual(subject)

    def _settings(self, change: Move | Vary) -> Iterator[Child]:
        def box(key: str, unit: str = "") -> Child:
            def typed(words: str) -> None:
                self._change = replace(change, **{key: parse_number(words, unit)})

            return field(amount(getattr(change, key), unit), typed, width=58, name=f"sweep/{key}")

        yield text("Vary the", DIM)
        yield combo(self._subjects(), _subject_of(change), self._choose, width=190, name="sweep/what")
        if isinstance(change, Move):
            yield text("every", DIM), box("spacing", "m")
        else:
            yield text("from", DIM), box("low"), text("to", DIM), box("high")

    def element(self, size: XY) -> Child:
        session, sweep, running = self.session, self.sweep, self.worker.busy
        if session.shown.query is None or (change := self._chosen()) is None:
            return text("A sweep runs a query with an entity on every spot. Make a query and an entity first.", DIM)
        done = sweep.progress if sweep else 0.0
        label, run = ("Cancel", self.cancel) if running else ("Sweep", self.start)
        go = toggle(label, not running, run, width=64, name="sweep/go")
        bar = element(dpg.add_progress_bar, value=done, width=-1, overlay=f"{done:.0%}", show=running or 0 < done < 1)
        advice = "Find where the query fails, falls back or jumps about, before a player does."
        return row(self._settings(change), go, bar), self._outcome(sweep, size) if sweep else note(advice, size[0])

    def _outcome(self, sweep: Sweep, size: XY) -> Iterator[Child]:
        change, then, now = sweep.plan.change, sweep.plan.project, self.session.project
        maps = MAPS if isinstance(change, Move) else {name: MAPS[name] for name in ("total", "jumps")}
        name = f"{sweep.plan.query} sweep"
        facts = f"{counted(int(sweep.done.sum()), 'sample')}; {int(sweep.nothing.sum()):,} find nothing"
        stale = (
            then.level is not now.level
            or then.queries[sweep.plan.query].options != now.queries[sweep.plan.query].options
        )
        shown = self._show if self._show in maps else "total"
        yield row(
            text("Show", DIM),
            combo(maps, shown, partial(setattr, self, "_show"), width=170, name="sweep/show"),
            button("Save as CSV…", partial(tables.export_table, self.session, name, sweep.to_csv)),
            button("Save as PNG…", partial(self._save_picture, sweep, f"{file_name(name)}.png")),
            text("Out of date; sweep again" if stale else facts, WARNING if stale else DIM, name="sweep/facts"),
        )
        if isinstance(change, Move):
            words = _MEANINGS[self._show].format(shortened(change.entity, 200))
            yield note(f"{words} Click the map to view that situation; the other tabs show its heatmap.", size[0])
            return
        box = (size[0], max(size[1] - 56, 110))

        def pointed(event: Pointer) -> None:
            if event.kind in ("press", "drag"):
                self._view(sweep, sweep.sample_near(chart_value(change, event.at[0], 0, box[0])))

        marks = list(chart_marks(sweep, self._show, (0, 0), box))
        yield sketch(*box, marks, pointer=pointed, name="sweep/chart", tip="Click or drag to view a value")

    def _save_picture(self, sweep: Sweep, name: str) -> None:
        if (run := self._run) is not None:
            save = partial(save_sweep_png, sweep, run.world, self._show)
            pick_output(self.session, "Save the map", name, overwriting.picture, save)


def _subject_of(change: Move | Vary) -> Subject:
    return change.entity, change.name if isinstance(change, Vary) else None
