"""What each stage draws agrees with the trace that `navscope run --trace` prints."""

from collections import Counter

import pytest
from debugger.bench import PEN, distance, evaluate, project_of, trace_of
from support.sketches import option

from navscope.model.debugger.stages import RESULT, Stage, stage_title, stages_of
from navscope.model.picture.layers import layer_of


@pytest.fixture(scope="module")
def trace():
    """Points spill over the bounds, share nodes and land in the pen, so that every fate occurs."""
    only = option(
        distance("muted", score={}, enabled=False),
        distance("ring", filter={"min": 3}),
        {"id": "walk", "type": "path_length", "context": "self", "score": {"prefer": "low"}},
        distance("near", filter={"max": 9}, score={"weight": 2}),
        generator={"type": "grid", "context": "self", "half_size": 12, "spacing": 0.8},
        projection={},
    )
    query = {"options": [only], "pick": {"mode": "random_top_share", "share": 0.25}}
    return evaluate(project_of(query, level={"obstacles": [PEN]})).trace


def counts(trace, *stage):
    return {group.words: len(group.xy) for group in layer_of(trace, Stage(*stage)).groups}


def test_stages_come_in_order_and_a_test_that_rejects_without_a_filter_has_one(trace):
    assert [stage_title(stage, trace) for stage in stages_of(trace)] == [
        "Generated",
        "Projected",
        "After filter: ring",
        "After filter: walk",
        "After filter: near",
        "Score: walk",
        "Score: near",
        "Total score",
        "Pool of the random pick",
        "Picks of 500 seeds",
        "Total and pick",
    ]


def test_the_counts_of_each_stage(trace):
    fates = Counter(point["rejected_by"] for point in trace.to_json())
    assert set(fates) == {None, "projection", "duplicate", "ring", "walk", "near"}
    unplaced = fates["projection"] + fates["duplicate"]
    placed = left = 31 * 31 - unplaced
    assert counts(trace, "generated") == {"generated": 31 * 31}
    assert counts(trace, "projected") == {
        "duplicate": fates["duplicate"],
        "no node in reach": fates["projection"],
        "projected": placed,
    }
    for index, name in enumerate(["ring", "walk", "near"], 1):
        earlier, left = placed - left, left - fates[name]
        expected = {"rejected earlier": earlier, "rejected here": fates[name], "left": left}
        assert counts(trace, "filter", index) == expected
    for kind in ("total", "pick"):
        assert counts(trace, kind) == {"off the navgraph": unplaced, "rejected": placed - left, "scored": left}
    pool = -(-left // 4)
    assert counts(trace, "pool") == {
        "rejected": placed - left,
        "outside it": left - pool,
        "in the pool": pool,
    }
    assert counts(trace, "test", 0) == {"not tested": placed}
    assert counts(trace, "test", 1) == {"rejected by it": fates["ring"], "pass": placed - fates["ring"]}


def test_one_test_alone_shows_all_that_it_rejects_whatever_came_before(trace):
    points = [point for point in trace.to_json() if point["values"]]
    too_far = sum(point["values"]["near"] > 9 for point in points)
    assert counts(trace, "test", 3)["rejected by it"] == too_far > counts(trace, "filter", 3)["rejected here"]
    assert sum(counts(trace, "test", 3).values()) == len(points)


@pytest.mark.parametrize(
    ("stage", "value"),
    [(Stage("score", 3), lambda point: point["scores"]["near"]), (RESULT, lambda point: point["total"])],
)
def test_heat_is_each_survivors_number_at_its_place(trace, stage, value):
    survivors = [point for point in trace.to_json() if point["rejected_by"] is None]
    layer, values = layer_of(trace, stage), [value(point) for point in survivors]
    assert layer.groups[-1].xy.tolist() == [point["position"][:2] for point in survivors]
    assert layer.groups[-1].values.tolist() == values
    assert layer.range == (min(values), max(values))


def test_the_pick_is_marked_only_once_it_is_made(trace):
    assert layer_of(trace, Stage("total")).picks is None
    assert layer_of(trace, RESULT).picks.tolist() == [trace.to_json()[trace.picked[0]]["position"][:2]]


def test_an_option_without_points_has_empty_layers():
    trace = trace_of(distance(filter={"max": 1}, score={}))
    assert [sum(counts(trace, *stage).values()) for stage in stages_of(trace)] == [0] * 6
