"""The inspector's form for an expectation."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ....model.declare.errors import JsonPath
from ....model.declare.hints import Choice, Hint
from ....model.picture.expectations import verdict_style
from ....model.picture.marks import shortened
from ....model.project.expectations import BY_ENTITY, Does, Expectation, OnQuery, WithRegion, excerpt_in
from ....model.project.node_paths import node_at
from ....model.project.project import Project
from ....model.project.scenario_edits import staged
from ....model.tuning.verdicts import Verdict
from ....widgets.controls import checkbox
from ....widgets.form import Form
from ....widgets.view import Child
from ...state.session import Session
from . import expectations
from .checker import Checker

MOST_LISTED = 40


def expectation_rows(
    session: Session, checker: Checker, form: Form, path: JsonPath, expectation: Expectation
) -> Iterator[Child]:
    index = int(path[1])
    verdict = checker.verdict_on(index)
    expected = [key for key, slot in expectation.slots().items() if slot.hint and not slot.hint.late]
    expected += ["floor"] if isinstance(expectation, WithRegion) and session.project.level.has_floors else []
    yield form.fields(
        expectation, path, [*expected, "expect_failure"], _choices(staged(session.project, expectation), expectation)
    )
    yield form.heading("Situation")
    roles = [
        *["scenario"] * bool(session.project.scenarios or expectation.scenario),
        "agent",
        *(["target"] if isinstance(expectation, OnQuery) else []),
        "seed",
    ]
    if (excerpt := excerpt_in(expectation)) is not None:
        source = f" in {Path(excerpt.source).name}" if excerpt.source else ""
        yield form.remark(f"The decision of {excerpt.describe()}{source}, with the answers that the game gave.")
        yield form.action("View it", partial(expectations.go_to, session, index, verdict))
        yield _verdict_rows(session, form, verdict)
        return
    yield form.fields(expectation, path, [key for key in roles if key not in expected])
    view, recapture = (partial(run, session, index, verdict) for run in (expectations.go_to, expectations.recapture))
    yield form.labelled(
        Hint("Entities", "It keeps who was there, where they stood, and their attributes."),
        form.switch("View", False, view, "Show them as they were"),
        form.switch("Recapture", False, recapture, "Take them as they are in the project"),
    )
    if expectation.present is not None or any(getattr(expectation, key) for key in BY_ENTITY):
        tip = "Forget where they stood, and take them as the scenario has them whenever it is checked"
        yield form.action("Follow the scenario", partial(expectations.follow_scenario, session, index), tip)
    yield _verdict_rows(session, form, verdict)
    yield form.remark(expectation.summary())
    yield _cast_rows(session, form, index)


def _verdict_rows(session: Session, form: Form, verdict: Verdict | None) -> Iterator[Child]:
    yield form.heading("Verdict")
    yield form.remark(verdict.reason if verdict else "Checking…", verdict_style(verdict)[1], name="verdict")
    if verdict is not None and not verdict.passed and verdict.blame:
        yield form.action("Show what is in the way", partial(session.reveal, node_at(verdict.blame)))


def _choices(project: Project, expectation: Expectation) -> dict[str, Hint]:
    name = expectation.controller_in(project, project.entities) if isinstance(expectation, Does) else None
    controller = project.controllers.get(name or "")
    return {"does": Choice("Action", words={one: one for one in controller.actions})} if controller else {}


def _cast_rows(session: Session, form: Form, index: int) -> Iterator[Child]:
    expectation = session.project.expectations[index]
    project = staged(session.project, expectation)
    cast, newcomers = set(expectation.cast(project.entities)), set(expectation.newcomers(project.entities))

    def tick(name: str, is_there: bool) -> None:
        if is_there:
            expectations.bring_in(session, index, [name])
        else:
            expectations.leave_out(session, index, name)

    yield form.heading("Who is there", tip="Tick an entity to bring it into this expectation")
    names = [one.id for one in project.entities]
    for name in [*names[:MOST_LISTED], *[one for one in names[MOST_LISTED:] if one not in cast][:MOST_LISTED]]:
        yield checkbox(shortened(name, form.width - 40), name in cast, partial(tick, name), name=f"cast/{name}")
    if newcomers:
        yield form.remark("An entity that is added to the project later stays out until it is ticked.")
