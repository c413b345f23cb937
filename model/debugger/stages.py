"""The moments of an option's run that can be looked at."""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Ints
from ..query.trace import Trace

StageKind = Literal["generated", "projected", "filter", "score", "test", "total", "pool", "spread", "pick", "change"]


class Stage(NamedTuple):
    """`filter` shows all filters so far, `score` one test's score, and `test` one test alone."""

    kind: StageKind
    test: int = -1  # This is the test's place in the option.


RESULT = Stage("pick")
SPREAD_SEEDS = 500


def stages_of(trace: Trace) -> list[Stage]:
    """In the order in which they happen."""
    tests, placed = trace.ranked.tests, trace.ranked.placed()
    return [
        Stage("generated"),
        Stage("projected"),
        *(Stage("filter", one.index) for one in tests if one.test.filter or not one.passed[placed].all()),
        *(Stage("score", one.index) for one in tests if one.scores is not None),
        Stage("total"),
        *([Stage("pool"), Stage("spread")] if trace.pick.random else []),
        RESULT,
    ]


def times_picked(trace: Trace) -> Ints:
    """How many of the first seeds pick each point. The points and their totals stay those of the present seed."""
    seeds = range(SPREAD_SEEDS if trace.pick.random else 1)
    picks = np.concatenate([trace.pick.choose(trace.pool, seed) for seed in seeds])
    return np.bincount(picks, minlength=len(trace.generated)) * (SPREAD_SEEDS // len(seeds))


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
        "spread": f"Picks of {SPREAD_SEEDS} seeds",
        "pick": "Total and pick",
        "change": "Change since frozen",
    }[stage.kind]
