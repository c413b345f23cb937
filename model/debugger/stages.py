"""The moments of an option's run that can be looked at."""

from typing import Literal, NamedTuple

from ..query.trace import Trace

StageKind = Literal["generated", "projected", "filter", "score", "test", "total", "pool", "pick", "change"]


class Stage(NamedTuple):
    """`filter` shows all filters so far, `score` one test's score, and `test` one test alone."""

    kind: StageKind
    test: int = -1  # This is the test's place in the option.


RESULT = Stage("pick")


def stages_of(trace: Trace) -> list[Stage]:
    """In the order in which they happen."""
    tests, placed = trace.ranked.tests, trace.ranked.placed()
    return [
        Stage("generated"),
        Stage("projected"),
        *(Stage("filter", one.index) for one in tests if one.test.filter or not one.passed[placed].all()),
        *(Stage("score", one.index) for one in tests if one.scores is not None),
        Stage("total"),
        *([Stage("pool")] if trace.pick.random else []),
        RESULT,
    ]


def stage_title(stage: Stage, trace: Trace) -> str:
    place = trace.ranked.place_of(stage.test)
    name = "a test that is off" if place is None else trace.ranked.tests[place].test.id
    return {
        "generated": "Generated",
        "projected": "Projected",
        "filter": f"After filter: {name}",
        "score": f"Score: {name}",
        "test": f"Only {name}",
        "total": "Total score",
        "pool": "Pool of the random pick",
        "pick": "Total and pick",
        "change": "Change since frozen",
    }[stage.kind]
