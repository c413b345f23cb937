import math

import numpy as np
import pytest

from navscope.model.declare.tree import replaced
from navscope.model.query.pipeline import run_query
from navscope.model.scene import situation_of
from navscope.model.tuning.sensitivity import weight_spans


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("total", "pick"), [("sum", {}), ("product", {}), ("sum", {"mode": "random_above", "threshold": -0.5})]
)
def test_the_best_point_stays_the_best_exactly_within_each_span(field, seed, total, pick):
    weights = np.random.default_rng(seed).uniform(-0.5, 2, 3).tolist()
    tests = [
        field.distance("muted", "self", 1, enabled=False),
        field.distance("chase", "target", weights[0], filter={"min": 7}),
        field.distance("stay", "self", weights[1]),
        {"id": "whim", "type": "noise", "score": {"weight": weights[2] / 5}},
    ]
    project = field.project(options=[field.option(tests, total=total)], pick=pick)
    situation = situation_of(project, field.world)

    def trace_of(project):
        return run_query(project.scope(), "go", situation).attempts[0].trace

    trace = trace_of(project)
    spans = weight_spans(trace)
    assert list(spans) == [1, 2, 3]
    for index, (low, high) in spans.items():
        ends = [end + step for end in (low, high) if math.isfinite(end) for step in (-1e-3, 1e-3)]
        for weight in [*ends, -50, 50]:
            path = ("queries", "go", "options", 0, "tests", index, "score", "weight")
            stays = trace_of(replaced(project, path, weight)).pool[:1].tolist() == [trace.pool[0]]
            assert stays == (low < weight < high)
