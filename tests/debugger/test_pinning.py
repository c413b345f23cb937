"""The evidence and the words for one pinned point."""

import numpy as np
import pytest
from debugger.bench import GRID, PEN, distance, evaluate, project_of
from support.sketches import block, box, option, others, spots

from navscope.model.debugger.pinning import verdict

LEVEL = {
    "obstacles": [block(2, -2, 3, 2, id="wall"), block(4, -1, 4.5, 1, id="second wall"), PEN],
    "platforms": [{"id": "mound", "polygon": box(-6, -1, -4, 1), "elevation": 3}],
}
SEEN = {"id": "seen", "type": "visible", "context": "self", "filter": {"equals": True}}
WALK = {"id": "walk", "type": "path_length", "context": "self", "score": {}}


def pin(xy, *tests, entities=(), node=(), level=LEVEL):
    """The spot is the second point, after one that is 1 m from the agent."""
    project = project_of(option(*tests), [*spots((0, 1), xy), *entities], level=level)
    return evaluate(project, pin=xy, node=node)


def length(path):
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()


@pytest.mark.parametrize(
    ("xy", "blocker", "stop"),
    [((7, 0), "wall", (2, 0)), ((-8, 0), "mound", (-4, 0)), ((0, -5), None, (0, -5))],
)
def test_a_ray_stops_at_the_first_thing_in_its_way_and_names_it(xy, blocker, stop):
    evaluation = pin(xy, SEEN)
    (ray,) = evaluation.pinned.rays
    assert ray.blocker == blocker
    assert [*ray.eye, *ray.stop, *ray.target] == pytest.approx([0, 0, 1.7, *stop, 1.7, *xy, 1.7], abs=1e-4)
    assert evaluation.trace.ranked.tests[0].values[1] == (blocker is None)


def test_there_is_a_ray_for_each_member():
    rays = pin((7, 0), SEEN | {"context": "others"}, entities=others((0, 0), (9, 0))).pinned.rays
    assert [ray.blocker for ray in rays] == ["wall", None]


@pytest.mark.parametrize("neighbours", [4, 8, 16])
def test_the_path_is_as_long_as_the_value(neighbours):
    evaluation = pin((7, 0), WALK, level=LEVEL | {"navigation": {"cell": 1, "neighbours": neighbours}})
    (path,) = evaluation.pinned.paths
    assert path[[0, -1]].tolist() == [[0, 0], [7, 0]]
    assert 8 < length(path) == pytest.approx(evaluation.trace.ranked.tests[0].values[1])


def test_the_path_of_a_cost_test_goes_round_the_mud():
    level = {"areas": [{"id": "mud", "polygon": box(1.5, -1.5, 5.5, 1.5), "cost": 9}]}
    evaluation = pin((7, 0), WALK, WALK | {"id": "cost", "type": "path_cost"}, level=level)
    assert [length(path) for path in evaluation.pinned.paths] == [7, 11]
    assert [one.values[1] for one in evaluation.trace.ranked.tests] == [7, 11]


def test_an_unreachable_point_has_no_path():
    evaluation = pin((7, 7), WALK)
    assert not any(map(len, evaluation.pinned.paths))
    assert verdict(evaluation.trace, 1) == "Rejected by walk: no path"


@pytest.mark.parametrize(
    ("index", "counts"), [(None, (1, 1, 0)), (0, (0, 0, 0)), (1, (1, 0, 0)), (2, (0, 1, 0)), (3, (0, 0, 1))]
)
def test_a_selected_test_shows_only_its_own_evidence(index, counts):
    tests = SEEN | {"id": "muted", "enabled": False}, SEEN, WALK, distance(score={})
    pinned = pin((7, 0), *tests, node=() if index is None else ("tests", index)).pinned
    assert (len(pinned.rays), len(pinned.paths), len(pinned.strokes)) == counts


@pytest.mark.parametrize(
    ("xy", "tests", "words"),
    [
        ((7, 0), [distance(score={})], "This is the best point"),
        ((7, 0), [SEEN], "seen rejects it and has no bound to move"),
        ((7, 0), [SEEN, distance(filter={"max": 2})], "seen and far each reject it"),
        ((0, -1), [distance(score={})], "another point still beats it"),
        ((7, 7), [WALK | {"filter": {"max": 5}}], "walk rejects it and has no bound to move"),
    ],
)
def test_advice_when_there_is_nothing_to_suggest(xy, tests, words):
    pinned = pin(xy, *tests).pinned
    assert pinned.suggestions == []
    assert words in pinned.advice


def test_advice_blames_the_threshold_when_no_point_is_better():
    query = {
        "options": [option(distance(filter={"max": 5}))],
        "pick": {"mode": "random_above", "threshold": 1},
    }
    assert "threshold" in evaluate(project_of(query, spots((1, 0))), pin=(1, 0)).pinned.advice


def test_a_point_of_an_option_that_was_not_needed_cannot_win():
    query = {"options": [option(name="first"), option(distance(score={}))]}
    pinned = evaluate(project_of(query, spots((1, 0), (5, 0))), option=1, pin=(1, 0)).pinned
    assert pinned.suggestions == []
    assert '"first" answers first' in pinned.advice


def test_a_verdict_for_each_fate():
    entities = spots((0, 1), (0, 3), (0.1, 3), (30, 0), (7, 0), (0, -9))
    only = option(SEEN, distance(filter={"max": 8}, score={}), projection={})
    evaluation = evaluate(project_of(only, entities, level=LEVEL), pin=(30, 0))
    assert [verdict(evaluation.trace, point) for point in range(6)] == [
        "Rank 2 of 2, total 0",
        "Picked: rank 1 of 2, total 1",
        "A duplicate: an earlier point took the same node",
        "Rejected by projection: no walkable node is within reach",
        "Rejected by seen: hidden from self",
        "Rejected by far: 9 m",
    ]
    assert evaluation.pinned.point == 3
    assert "out before any test" in evaluation.pinned.advice


def test_a_pin_takes_the_nearest_point_within_reach():
    project = project_of(option(distance(score={}), generator=GRID))
    evaluation = evaluate(project, pin=(1.8, -1.3))
    assert evaluation.positions[evaluation.pinned.point].tolist() == [2, -1]
    assert evaluate(project, pin=(8, 8)).pinned is None
