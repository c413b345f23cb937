"""A frozen result against the present one."""

import numpy as np
from debugger.bench import distance, trace_of
from support.sketches import spots

from navscope.model.debugger.comparison import compare
from navscope.model.debugger.stages import Stage
from navscope.model.picture.layers import layer_of


def row(xs, weight=1, **bounds):
    """Spots along the x axis, whose total is weight * x."""
    test = distance(filter=bounds or None, score={"weight": 10 * weight, "range": [0, 10]})
    return trace_of(test, entities=spots(*((x, 0) for x in xs)))


def test_spots_are_matched_by_place_and_not_by_order():
    comparison = compare(row([1, 2, 3, 4], max=3), row([5, 4, 3, 2, 1], weight=2, min=2))
    assert comparison.xy.tolist() == [[x, 0] for x in (1, 2, 3, 4, 5)]
    np.testing.assert_allclose(comparison.before, [1, 2, 3, np.nan, np.nan])
    np.testing.assert_allclose(comparison.change, [np.nan, 2, 3, np.nan, np.nan])
    assert (comparison.gained, comparison.lost) == (2, 1)


def test_rounding_noise_does_not_make_a_new_spot():
    comparison = compare(row([0.1 + 0.2, -1e-12]), row([0.3, 0]))
    assert (len(comparison.xy), comparison.gained, comparison.lost) == (2, 0, 0)


def test_of_points_on_one_spot_the_best_counts():
    entities = [one | {"attributes": {"loot": n}} for one, n in zip(spots(*[(1, 1)] * 3), (1, 3, 2), strict=True)]
    trace = trace_of({"id": "loot", "type": "attribute", "name": "loot", "score": {}}, entities=entities)
    comparison = compare(trace, trace)
    assert (comparison.before.tolist(), comparison.now.tolist()) == ([1], [1])


def test_either_side_may_have_no_survivor():
    some, none = row([1, 2]), row([1, 2], min=9)
    counts = [(one.gained, one.lost) for one in (compare(some, none), compare(none, some), compare(none, none))]
    assert counts == [(0, 2), (2, 0), (0, 0)]


def test_the_change_is_drawn_on_a_scale_centred_on_zero():
    layer = layer_of(row([2, 3, 4], weight=0.5), Stage("change"), frozen=row([1, 2, 3]))
    assert {group.words: group.xy[:, 0].tolist() for group in layer.groups} == {
        "lost": [1],
        "gained": [4],
        "in both": [2, 3],
    }
    assert layer.range == (-1.5, 1.5)
