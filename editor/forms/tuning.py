"""The inspector's forms for an expectation, and for what Fit may do to a weight."""

import functools
import math
from collections.abc import Iterator
from functools import partial
from typing import Any, cast

from ...model.declare.errors import JsonPath
from ...model.declare.spec import Hint
from ...model.declare.tree import find
from ...model.declare.words import figure
from ...model.picture.colours import DIM, GOOD
from ...model.picture.expectations import verdict_style
from ...model.picture.marks import Block, shortened
from ...model.project.edits import Edit
from ...model.project.expectations import Expectation, OnQuery
from ...model.project.fit_limit_edits import limit_of, with_limit
from ...model.project.node_paths import node_at
from ...model.query.scoring import WEIGHT
from ...model.query.tests import PointTest
from ...model.query.trace import Trace
from ...model.tuning.sensitivity import weight_spans
from ...widgets import theme
from ...widgets.controls import checkbox, column, note, sketch
from ...widgets.form import Form
from ...widgets.rows import LABEL
from ...widgets.view import Child
from ..session import Session
from ..tuning import expectations
from ..worker import Same
from .owner import FormOwner

MOST_LISTED = 40


def expectation_rows(session: Session, form: Form, path: JsonPath, expectation: Expectation) -> Iterator[Child]:
    index = int(path[1])
    verdict, expected = (
        session.verdict_on(index),
        [key for key, slot in expectation.slots().items() if slot.hint and not slot.hint.late],
    )
    yield form.fields(expectation, path, [*expected, "expect_failure"])
    yield form.heading("Situation")
    yield form.fields(expectation, path, ["agent", *(["target"] if isinstance(expectation, OnQuery) else []), "seed"])
    yield form.labelled(
        Hint("Entities", "It keeps who was there, where they stood, and their attributes."),
        form.switch("View", False, partial(expectations.go_to, session, index), "Show them as they were"),
        form.switch(
            "Recapture", False, partial(expectations.recapture, session, index), "Take them as they are in the project"
        ),
    )
    yield form.heading("Verdict")
    yield form.remark(verdict.reason if verdict else "Checking…", verdict_style(verdict)[1], name="verdict")
    if verdict is not None and not verdict.passed and verdict.blame:
        yield form.action("Show what is in the way", partial(session.reveal, node_at(verdict.blame)))
    yield form.remark(expectation.summary())
    yield _cast_rows(session, form, index)


def _cast_rows(session: Session, form: Form, index: int) -> Iterator[Child]:
    project, expectation = session.project, session.project.expectations[index]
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


class _LimitOwner(FormOwner):
    """A limit is stored only while it limits something, so its path is (query, test, key)."""

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        session, (query, test, key) = self.session, map(str, path[1:])
        limit = limit_of(session.project, query, test).changed(**{key: value})
        session.apply("Change fit limit", Edit(with_limit(session.project, limit), session.selection))


def limit_rows(session: Session, form: Form, query: str, test: PointTest) -> Child:
    limits = Form(form.width, owner=_LimitOwner(session))
    rows = limits.fields(limit_of(session.project, query, test.id), ("limit", query, test.id), ["locked", "min", "max"])
    return form.heading("For Fit", tip="What Fit may do to this weight"), rows


@functools.lru_cache(1)
def _spans(same_trace: Same) -> dict[int, tuple[float, float]]:
    return weight_spans(cast(Trace, same_trace.value))


def sensitivity_row(session: Session, form: Form, test: JsonPath) -> Child:
    """Under the weight's slider, the stretch in which the pick stays. It is always as tall, so nothing jumps."""
    attempt, measured = session.attempt(int(test[3])), session.measured(test)
    span = _spans(Same(attempt.trace)).get(measured.index) if attempt and attempt.trace and measured else None
    weight, marks, words = find(session.project, (*test, "score", "weight")), [], " "
    if span is not None:
        low, high = span
        words = {
            (True, True): f"Same pick from {figure(low)} to {figure(high)}",
            (True, False): f"Same pick from {figure(low)} up",
            (False, True): f"Same pick up to {figure(high)}",
            (False, False): "Same pick at any weight",
        }[math.isfinite(low), math.isfinite(high)]
        if isinstance(weight, float):
            start, end = (form.on_slider(WEIGHT, weight, one) for one in span)
            marks = [Block((start - 1, 0), (end + 1, 4), GOOD, 2)]
    tip = "The weights at which the best point stays the best, while the others stay as they are"
    return column(
        sketch(form.room, 4, marks, name="sensitivity/span"),
        note(words, form.room, GOOD if span else DIM, name="sensitivity", tip=tip),
        indent=LABEL,
        theme=theme.variant(ItemSpacing=(0, 1), FramePadding=(0, 0)),
    )
