"""The rows under a test's weight: how far it can move, and what Fit may do to it."""

import functools
import math
from typing import Any, cast

from ...model.declare.errors import JsonPath
from ...model.declare.tree import find
from ...model.declare.words import figure
from ...model.picture.colours import DIM, GOOD
from ...model.picture.marks import Block
from ...model.project.fit_limit_edits import limit_of, with_limit
from ...model.query.scoring import WEIGHT
from ...model.query.tests import PointTest
from ...model.query.trace import Trace
from ...model.tuning.sensitivity import weight_spans
from ...widgets import theme
from ...widgets.controls import column, note, sketch
from ...widgets.form import Form
from ...widgets.rows import LABEL
from ...widgets.view import Child
from ..state.session import Session
from ..state.worker import ByIdentity
from .owner import FormOwner


class _LimitOwner(FormOwner):
    """A limit is stored only while it limits something, so its path is (query, test, key)."""

    def change(self, label: str, path: JsonPath, value: Any) -> None:
        session, (query, test, key) = self.session, map(str, path[1:])
        limit = limit_of(session.project, query, test).changed(**{key: value})
        session.edit("Change fit limit", with_limit(session.project, limit))


def limit_rows(session: Session, form: Form, query: str, test: PointTest) -> Child:
    limits = Form(form.width, owner=_LimitOwner(session))
    rows = limits.fields(limit_of(session.project, query, test.id), ("limit", query, test.id), ["locked", "min", "max"])
    return form.heading("For Fit", tip="What Fit may do to this weight"), rows


@functools.lru_cache(1)
def _spans(same_trace: ByIdentity) -> dict[int, tuple[float, float]]:
    return weight_spans(cast(Trace, same_trace.value))


def sensitivity_row(session: Session, form: Form, test: JsonPath) -> Child:
    """Mark the weights at which the pick stays. The row is always as tall, so that nothing jumps."""
    attempt, measured = session.results.attempt(int(test[3])), session.results.measured(test)
    span = _spans(ByIdentity(attempt.trace)).get(measured.index) if attempt and attempt.trace and measured else None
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
