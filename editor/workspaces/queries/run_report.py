"""What became of each option of a query, and the time of each stage."""

from collections.abc import Iterator

from ....model.debugger.evaluation import Evaluation
from ....model.declare.words import sentence
from ....model.picture.colours import DIM, rgb
from ....model.picture.marks import shortened
from ....model.query.trace import Attempt, Status
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.bars import Bar, BarRow, bar_table, table_height
from ....widgets.controls import item, note, pane, row, sketch, text
from ....widgets.view import Element
from ...state.session import Session
from .nodes import OUTCOME_COLOURS


def run_report(session: Session, evaluation: Evaluation, size: XY) -> Element:
    left, right = size[0] * 0.52, size[0] * 0.48 - 24
    attempts = evaluation.result.attempts if evaluation.result else ()
    options = [
        (
            item(
                shortened(f"{one.index + 1}. {one.name} {one.status.value}", left - 24),
                one is evaluation.shown,
                lambda one=one: session.show_option(one.index),
                theme=theme.tinted(OUTCOME_COLOURS.get(one.status, DIM)),
                name=f"run/{one.index}",
                tip="Show this option on the canvas",
            ),
            note(_because(one), left - 36, indent=16, name=f"run/{one.index}/because"),
        )
        for one in attempts
    ]
    rows = [
        BarRow(name, [Bar(seconds, rgb(0x2B5F8A), f"{seconds * 1000:.2f} ms")], DIM)
        for name, seconds in _times(evaluation)
    ]
    times = sketch(
        right,
        table_height(rows),
        bar_table([("Time for the option on show", DIM)], rows, right, 100),
        name="run/times",
        tip="Time per stage\nA stage whose inputs did not change answers from memory. Tests may run side by side.",
    )
    return row(
        pane(options or text("The query has no options yet.", DIM), width=int(left), theme=theme.flush()),
        pane(times, theme=theme.flush()),
    )


def _because(attempt: Attempt) -> str:
    if attempt.status is Status.ANSWERED and attempt.trace:
        return f"{len(attempt.trace.ranked.ranking):,} of its {len(attempt.trace.generated):,} points survived."
    return sentence(attempt.reason) + "."


def _times(evaluation: Evaluation) -> Iterator[tuple[str, float]]:
    yield "bake navgraph", evaluation.bake_seconds
    if (trace := evaluation.trace) is not None:
        yield from ((stage, trace.seconds[stage]) for stage in ("generate", "project"))
        yield from ((one.test.id, one.seconds) for one in trace.ranked.tests)
        yield from ((stage, trace.seconds[stage]) for stage in ("score", "pick"))
