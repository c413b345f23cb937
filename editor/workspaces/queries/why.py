"""Why the pinned point loses to the winner, and what would change that."""

import math
from collections.abc import Iterator
from functools import partial

from ....model.debugger.evaluation import Evaluation
from ....model.debugger.pinning import verdict
from ....model.debugger.suggestions import Suggestion
from ....model.declare.tree import find
from ....model.declare.words import figure
from ....model.picture.colours import BAD, DIM, GOOD, INK, PIN, Colour, rgb
from ....model.query.dynamic import FromAttribute
from ....model.query.trace import Measured, Trace
from ....widgets import theme
from ....widgets.bars import ROW_HEIGHT, Bar, BarRow, bar_table, table_height
from ....widgets.controls import button, note, row, sketch, small_button, text
from ....widgets.view import Child
from ...state.session import Session
from ..tuning import expectations

PINNED, BEST = rgb(0x8F4A7B), rgb(0x2C6E5C)
MOST_SUGGESTIONS = 3


def why_height(session: Session) -> int:
    trace = session.results.trace
    tests = len(trace.ranked.tests) if trace and (session.heatmap.pin or len(trace.ranked.ranking)) else -1
    return ROW_HEIGHT * (tests + 2) + (168 if session.heatmap.pin else 72)


def why_panel(session: Session, width: float) -> Iterator[Child]:
    evaluation, trace = session.results.evaluation, session.results.trace
    pinned = evaluation.pinned if evaluation and session.heatmap.pin else None
    unpin = small_button("Unpin", partial(session.heatmap.pin_at, None), width=48) if pinned else None
    yield row(text("Why not here?" if pinned else "Why here?", font=theme.bold()), unpin, xoffset=width - 48)
    if evaluation is None or trace is None:
        yield note(
            "Once a query has points, this shows what each test gives the winner and any point you click.", width
        )
        return
    columns = [("pinned", PIN, PINNED, pinned.point)] if pinned else []
    columns += [("best", GOOD, BEST, int(best)) for best in trace.ranked.ranking[:1]]
    if pinned:
        yield note(verdict(trace, pinned.point), width, PIN, name="why/verdict")
    if columns:
        rows = _rows(trace, [(colour, point) for _, _, colour, point in columns])
        marks = bar_table([(words, colour) for words, colour, _, _ in columns], rows, width, 84 if pinned else 130)
        tip = "Each test's score, and in brackets the value that it measured"
        yield sketch(width, table_height(rows), marks, tip=tip, name="why/bars")
    if pinned is None:
        nothing = "No point survives. Click one to see why." if len(trace.generated) else "There are no points."
        yield note("Click a point on the canvas to compare it with this one." if columns else nothing, width)
        return
    yield note(pinned.advice or "It wins if you do one of these:", width, INK, name="why/advice")
    if not pinned.suggestions and pinned.point in trace.ranked.ranking[1:]:
        tip = "Makes it an expectation. Fit then changes several weights together, or suggests a test."
        yield button("Say that it should win", lambda: expectations.beats_the_pick(session, pinned.point), tip=tip)
    for number, suggestion in enumerate(pinned.suggestions[:MOST_SUGGESTIONS]):
        run, look = partial(_apply, session, evaluation, suggestion), 0 if number else theme.chosen()
        apply = small_button("Apply", run, width=48, theme=look, name=f"why/apply/{number}")
        yield row(
            apply, note(_words(evaluation, suggestion) + ("" if number else " (the smallest change)"), width - 56)
        )


def _words(evaluation: Evaluation, suggestion: Suggestion) -> str:
    request, option = evaluation.request, evaluation.shown.index if evaluation.shown else 0
    test = ("queries", request.query or "", "options", option, "tests", suggestion.test.index)
    stored = find(request.project, (*test, *suggestion.field))
    shifted = f", and as much at every {stored.attribute}" if isinstance(stored, FromAttribute) else ""
    return suggestion.describe() + shifted


def _apply(session: Session, evaluation: Evaluation, suggestion: Suggestion) -> None:
    name, shown = evaluation.request.query, evaluation.shown
    if name is not None and shown is not None and evaluation.request.project is session.shown.project:
        session.change(
            "Apply suggestion", ("queries", name), suggestion.applied(session.project.queries[name], shown.index)
        )


def _rows(trace: Trace, points: list[tuple[Colour, int]]) -> list[BarRow]:
    ranked = trace.ranked
    rows = [
        BarRow(one.test.id, [_bar(one, colour, point, trace) for colour, point in points], DIM) for one in ranked.tests
    ]
    totals = [(float(ranked.totals[point]), colour) for colour, point in points]
    bars = [
        Bar(total, colour, "rejected", BAD) if math.isnan(total) else Bar(total, colour, figure(total))
        for total, colour in totals
    ]
    return [*rows, BarRow("product" if ranked.method == "product" else "total", bars)]


def _bar(measured: Measured, colour: Colour, point: int, trace: Trace) -> Bar:
    if not trace.ranked.placed()[point]:
        return Bar(math.nan, colour, "not tested", DIM)
    value, score = measured.test.value_text(measured.values[point]), measured.scores
    if not measured.passed[point]:
        return Bar(math.nan, colour, f"× rejects ({value})", BAD)
    if score is None or math.isnan(score[point]):
        return Bar(math.nan, colour, f"✓ passes ({value})" if measured.test.filter else f"not scored ({value})", DIM)
    return Bar(float(score[point]), colour, f"{figure(score[point])}  ({value})")
