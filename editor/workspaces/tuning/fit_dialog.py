"""A fit, before and after, to accept or not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....model.arrays import rows
from ....model.debugger.evaluation import Evaluation, Request, shown_attempt
from ....model.declare.errors import quoted
from ....model.declare.words import figure, first_few
from ....model.picture import colours
from ....model.picture.composition import Shot, compose
from ....model.picture.entities import entity_marks
from ....model.picture.expectations import expectation_marks, spots_of, verdict_style
from ....model.picture.marks import Block, Mark, label, shortened
from ....model.project.expectations import OnQuery, OnSelector, ShouldChoose
from ....model.project.fit_limit_edits import with_signs_kept
from ....model.project.linking import home_of, identity
from ....model.project.project import Project
from ....model.query.pipeline import run_query
from ....model.simulation.measures import history_with
from ....model.tuning.fits import Fit
from ....model.tuning.levels import Levels, other_levels
from ....model.tuning.recorded import choice_of
from ....model.tuning.situations import project_for, situation_for
from ....model.tuning.verdicts import Verdict
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import button, item, note, pane, row, sketch, text
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.screen import SCREEN
from ....widgets.texture import Pixels, Texture
from ....widgets.timeline import Axis, band, ruler
from ....widgets.utility_bars import utility_bars
from ....widgets.view import Child, Element
from ...commands.tasks import Progress, Task
from ...files.projects import level_finder
from ...state.session import Session
from ...state.worker import Worker
from .expectations import world_in

if TYPE_CHECKING:
    from ....model.level.world import LevelWorld
    from ....model.tuning.remedies import Remedy

WIDTH, HALF, LISTS, TALLEST_LISTS = 966, 480, 196, 280
MAP_HEIGHT, BAND_HEIGHT = 280, 76
_TEXTURES = Texture(), Texture()


def start_fit(session: Session, subject: tuple[str, str], keep_signs: bool = False) -> None:
    project, world, progress = session.project, world_in(session), Progress()

    project = with_signs_kept(project, subject[1]) if keep_signs else project

    find_levels, renames = level_finder(session), session.document.shared.renames_to_pass_on(project)
    here = session.document.path and Path(identity(session.document.path))

    def work() -> Fit:
        from ....model.tuning.fitting import fit_query  # SciPy takes a while to import.
        from ....model.tuning.stickiness import fit_selector

        paths = [one for one in find_levels() if one != here] if home_of(project, subject) else []
        others, notes = other_levels(project, subject, paths, renames, progress)
        fit_with = fit_query if subject[0] == "queries" else fit_selector
        fit = fit_with(project, world, subject[1], progress, others, here.name if here else "this level")
        return replace(fit, notes=[*notes, *fit.notes])

    def show(fit: Fit) -> None:
        session.dialogs.open(FitDialog(session, subject[1], fit))

    session.dialogs.open(
        Task(session, f"Fitting {shortened(subject[1], 240)}…", "It cannot be fitted", work, show, progress)
    )


class Side(NamedTuple):
    pixels: Pixels | None
    marks: list[Mark]


def _heatmap(project: Project, world: "LevelWorld", expectation: OnQuery, verdict: Verdict, texture: Texture) -> Side:
    situation = situation_for(project, world, expectation)
    result = run_query(project.scope(), expectation.query, situation, expectation.params)
    evaluation = Evaluation(
        Request(project_for(project, expectation), expectation.query), world, result, shown_attempt(result)
    )
    project = evaluation.request.project
    cast = [one.xy for one in (situation.agent, situation.target) if one is not None]
    xy = np.concatenate([evaluation.positions[:, :2], spots_of(expectation), rows(cast, 2)])
    bounds = np.reshape(project.level.bounds, (2, 2))
    box = np.clip([xy.min(axis=0) - 2, xy.max(axis=0) + 2], *bounds) if len(xy) else bounds
    camera = replace(SCREEN.camera(HALF, MAP_HEIGHT), y_up=project.level.y_axis == "up").framing(
        tuple(box.ravel().tolist()), 6
    )
    picture = compose(Shot(evaluation, camera, overlays=frozenset()))
    marks = [
        *picture.marks,
        *expectation_marks(expectation, verdict, camera, picture.placer, False),
        *entity_marks(project, picture.shot.camera, situation, most_names=0).marks,
    ]
    return Side(texture.pixels_of(picture.image), marks)


def _targets(project: Project, world: "LevelWorld", expectation: OnSelector) -> Side:
    colour_of = colours.entity_colours(project.entities)
    project = project_for(project, expectation)
    axis = Axis(0, project.simulation.duration, 50, HALF - 14)
    history = history_with(project, world, project.preview.agent or "", project.selectors[expectation.selector])
    shades = [colour_of.get(name, colours.DIM) for name in history.names]
    return Side(
        None,
        [*ruler(axis, 28, 68), *band("target", history.targets, history.names, shades, history.clock.tick, axis, 48)],
    )


def _bars(project: Project, world: "LevelWorld", expectation: ShouldChoose) -> Side:
    decision = choice_of(project, world, expectation)
    return Side(None, utility_bars(decision, decision.target, {}, HALF - 20, (10, 32))[0] if decision else [])


def _sides(job: tuple[Levels, list[tuple[Project, Verdict]]]) -> list[Side]:
    sides = []
    for (project, verdict), texture in zip(job[1], _TEXTURES, strict=True):
        project, world = job[0].setting(project, verdict.expectation)
        if isinstance(expectation := verdict.expectation, OnQuery):
            sides.append(_heatmap(project, world, expectation, verdict, texture))
        elif isinstance(expectation, ShouldChoose):
            sides.append(_bars(project, world, expectation))
        elif isinstance(expectation, OnSelector):
            sides.append(_targets(project, world, expectation))
    return sides


class FitDialog(Dialog):
    def __init__(self, session: Session, name: str, fit: Fit) -> None:
        self.session, self.name = session, name
        self._start, self._sides = session.project, list[Side]()
        self._worker = Worker("fit pictures", _sides)
        self.remedies: list[Remedy] = []
        self._searching, self._progress = Worker("remedies", self._search), Progress()
        if fit.shortfalls and isinstance(fit.after[0].expectation, OnQuery):
            self._searching.submit(fit)
        self._consider(fit)

    def _search(self, fit: Fit) -> "list[Remedy]":
        from ....model.tuning.remedies import remedies_for  # SciPy takes a while to import.

        return remedies_for(fit, self._progress)

    def cancel(self) -> None:
        self._progress.cancelled = True
        self.session.dialogs.close()

    def _consider(self, fit: Fit, added: str = "") -> None:
        self.fit, self._added = fit, added
        self._show(next((place for place, one in enumerate(fit.before) if not one.passed), 0))

    def _show(self, place: int) -> None:
        self._place = place
        self._worker.submit(
            (self.fit.levels, [(self._start, self.fit.before[place]), (self.fit.project, self.fit.after[place])])
        )

    @property
    def busy(self) -> bool:
        return self._worker.busy or self._searching.busy

    def collect(self) -> bool:
        if (sides := self._worker.take()) is not None:
            self._sides = sides
            for place, side in enumerate(sides):
                if side.pixels is not None:
                    _TEXTURES[place].put(side.pixels)
        found = self._searching.take()
        self.remedies = found or self.remedies
        return sides is not None or found is not None

    @property
    def _outcome(self) -> Project:
        """The outcome leaves out any limits that were set for this fit alone."""
        return self.fit.project.changed(fit_limits=self._start.fit_limits)

    @property
    def _changes_something(self) -> bool:
        return self._outcome.fields() != self._start.fields()

    def accept(self) -> None:
        self.cancel()
        self.session.heatmap.pin_at(None)  # The pin was there to show a failure.
        self.session.apply_prepared("Fit", self._outcome)

    def _keep_signs(self) -> None:
        self.cancel()
        start_fit(self.session, ("queries", self.name), keep_signs=True)

    def _picture(self, place: int, height: int) -> Element:
        side, verdicts = self._sides[place] if self._sides else None, (self.fit.before, self.fit.after)[place]
        words = f"{('Before', 'After')[place]}: {sum(one.passed for one in verdicts)} of {len(verdicts)} met"
        return sketch(
            HALF,
            height,
            [Block((0, 0), (HALF, height), colours.VOID)],
            _TEXTURES[place].drawn() if side and side.pixels is not None else None,
            side and side.marks,
            label((10, 14), words, align=0),
        )

    def _weights(self) -> Iterator[Child]:
        yield _cells(text("Numbers", font=theme.bold()), text("before", colours.DIM), text("after", colours.DIM))
        for one in self.fit.weights:
            colour = colours.INK if one.after != one.before else colours.DIM
            words = shortened(one.label + f" ({one.held})" * bool(one.held), HALF - 170)
            after = text(figure(one.after, 4), colours.ACCENT if one.after != one.before else colour)
            yield _cells(text(words, colour), text(figure(one.before, 4), colour), after)
        if turned := [one.label for one in self.fit.weights if one.before * one.after < 0]:
            words = f"A change of sign turns a test round, so that it seeks the opposite: {', '.join(turned)}."
            yield note(words, HALF - 30, colours.WARNING)
            yield button("Fit again, keeping the signs", self._keep_signs, theme=theme.variant(FramePadding=(6, 3)))
        yield note(f"With a new test: {self._added}.", HALF - 30, colours.ACCENT) if self._added else None
        in_footer = self.fit.altered[0].describe() if self.fit.altered and not self.fit.broken else None
        yield [note(words, HALF - 30, colours.WARNING) for words in self.fit.notes if words != in_footer]

    def _expectations(self) -> Iterator[Child]:
        fit, why = self.fit, {id(one.expectation): one.reason for one in self.fit.shortfalls}
        yield _cells(text("Expectations", font=theme.bold()), text("before", colours.DIM), text("after", colours.DIM))
        for place, (before, after) in sorted(
            enumerate(zip(fit.before, fit.after, strict=True)), key=lambda one: one[1][1].passed
        ):
            name = shortened(after.expectation.name, HALF - 170)
            choice = item(
                name, place == self._place, partial(self._show, place), name=f"fit/{place}", disable_popup_close=True
            )
            yield _cells(choice, *(text(*verdict_style(one), font=theme.bold()) for one in (before, after)))
            if not after.passed:
                reason = why.get(id(after.expectation), after.reason)
                yield note(reason, HALF - 44, colours.WARNING, indent=12, name=f"fit/{place}/why")

    def _remedies(self) -> Iterator[Child]:
        if self._searching.busy:
            yield text("Looking for an unused test that would meet more…", colours.DIM)
        for place, one in enumerate(self.remedies):
            add = button("Try it", partial(self._consider, one.fit, one.test.describe()), name=f"fit/remedy/{place}")
            yield row(add, text(shortened(one.describe(), WIDTH - 80)))

    def element(self, window: XY) -> Element:
        fit, look = self.fit, theme.variant(WindowPadding=(10, 8), FramePadding=(0, 0))
        height = (
            MAP_HEIGHT if any(isinstance(one.expectation, OnQuery | ShouldChoose) for one in fit.after) else BAND_HEIGHT
        )
        room = int(min(max(window[1] - height - 200, LISTS), TALLEST_LISTS))
        lists = room - 29 * max(len(self.remedies), self._searching.busy)
        unchanged = "Nothing needs to change." if fit.met == fit.of else "No other numbers would meet more."
        verdict = "Click an expectation to see its situation." if self._changes_something else unchanged
        if fit.conflicts:
            verdict = shortened(f"These levels conflict: {'; '.join(map(' and '.join, fit.conflicts))}.", WIDTH - 320)
        verdict = shortened(fit.altered[0].describe(), WIDTH - 320) if fit.altered else verdict
        if fit.broken:
            names = first_few(quoted(one.expectation.name) for one in fit.broken)
            verdict = shortened(f"This breaks {names}.", WIDTH - 320)
        answers = [("Accept", self.accept if self._changes_something else None), ("Cancel", self.cancel)]
        pictures = row(self._picture(0, height), self._picture(1, height))
        tables = row(
            pane(rows, width=HALF, height=lists, theme=look) for rows in (self._weights(), self._expectations())
        )
        footer = row(
            text(verdict, colours.BAD if fit.broken or fit.conflicts else colours.DIM, name="fit/verdict"),
            answer_row(answers, 300),
            xoffset=WIDTH - 300,
        )
        title = f"Fit {shortened(self.name, 500)}" + f", on {len(fit.levels.others) + 1} levels" * bool(
            fit.levels.others
        )
        return modal(self, title, (WIDTH, height + room + 80), window, pictures, tables, self._remedies(), footer)


def _cells(title: Element, before: Element, after: Element) -> Element:
    return row(row(title, before, xoffset=HALF - 150), after, xoffset=HALF - 86)
