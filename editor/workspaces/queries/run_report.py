"""What became of each option of a query, and the time of each stage."""

from collections.abc import Iterator
from functools import partial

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
    options = []
    for one in attempts:
        words, name = shortened(f"{one.index + 1}. {one.name} {one.status.value}", left - 24), f"run/{one.index}"
        look = {"theme": theme.tinted(OUTCOME_COLOURS.get(one.status, DIM)), "tip": "Show this option on the canvas"}
        options.append(item(words, one is evaluation.shown, partial(session.show_option, one.index), name=name, **look))
        options.append(note(_because(one), left - 36, indent=16, name=f"{name}/because"))
    rows = [
        BarRow(name, [Bar(seconds, rgb(0x2B5F8A), f"{seconds * 1000:.2f} ms")], DIM)
        for name, seconds in _times(evaluation)
    ]
    tip = "Time per stage\nA stage whose inputs did not change answers from memory. Tests may run side by side."
    bars = bar_table([("Time for the option on show", DIM)], rows, right, 100)
    times = sketch(right, table_height(rows), bars, name="run/times", tip=tip)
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
