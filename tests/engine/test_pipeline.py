"""Options, projection, conditions, dynamic values and contexts, by worked example."""

import pytest
from support.sketches import block, entity, option, others, picked, sketch, spots, traced

from navscope.model import InputError
from navscope.model.query.tests import TESTS

LINE = spots((1, 0), (3, 0), (5, 0))
FAR = {"id": "far", "type": "distance", "context": "self", "score": {}}
NOTHING = FAR | {"filter": {"min": 99}}


def tried(result):
    return [one["option"] for one in result.to_json(trace=True)["trace"]]


def test_the_first_option_with_a_pick_wins():
    options = [
        option(NOTHING, name="filtered"),
        option(name="empty", generator={"type": "entities", "context": "nobody"}),
        option(name="muted", enabled=False),
        option(FAR, name="good"),
        option(name="unneeded"),
    ]
    result = sketch({"options": options}, LINE).run()
    assert (result.option, result.picked[0].entity) == ("good", "spot2")
    assert tried(result) == ["filtered", "empty", "good"]


def test_no_option_may_answer():
    assert sketch(option(NOTHING), LINE).run().to_json() == {"option": None, "picked": [], "warnings": []}


def test_a_missed_threshold_runs_the_next_option():
    options = [option(FAR, name="weak"), option(FAR | {"score": {"weight": 2}}, name="strong")]
    scene = sketch({"options": options, "pick": {"mode": "random_above", "threshold": 1.5}}, LINE)
    assert (scene.run().option, picked(scene)) == ("strong", ["spot2"])


def landings(places, level, **projection):
    scene = sketch(option(projection=projection), spots(*places), level=level)
    fates, positions = traced(scene, "rejected_by"), traced(scene, "position")
    return [fate or tuple(position[:2]) for fate, position in zip(fates, positions, strict=True)]


def test_projection_ties_duplicates_and_reach():
    places = [(0.5, 0.5), (0.1, 0), (11, 3), (11.01, 4)]
    assert landings(places, {}) == [(0, 0), "duplicate", (10, 3), "projection"]


def test_only_a_point_inside_an_obstacle_may_cross_one():
    level = {"obstacles": [block(0.3, -9, 0.5, 9)]}  # too near the nodes at x = 0
    assert landings([(0.25, 0), (0.35, 1)], level, max_distance=2) == [(-1, 0), (1, 1)]


def test_a_point_past_the_height_limit_does_not_take_its_node():
    level, places = {"platforms": [block(0.8, -9, 9, 9, elevation=2)]}, [(0.7, 0), (1.2, 0)]
    assert landings(places, level, max_height=1.9) == ["projection", (1, 0)]
    assert landings(places, level, max_height=2) == [(1, 0), "duplicate"]


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ({"attribute": "health", "min": 0.5, "max": 0.5}, True),
        ({"attribute": "health", "min": 0.6}, False),
        ({"attribute": "health", "max": 0.4}, False),
        ({"attribute": "ammo", "max": 9}, False),
        ({"has_target": True}, True),
        ({"has_target": False}, False),
        ([{"has_target": True}, {"attribute": "health", "max": 1}], True),
        ([{"has_target": True}, {"attribute": "health", "max": 0}], False),
    ],
)
def test_when_switches_options_and_tests(when, holds):
    me = {"attributes": {"health": 0.5}}
    assert picked(sketch(option(when=when), LINE, me=me), target="spot0") == (["spot0"] if holds else [])
    scene = sketch(option(FAR | {"when": when}), LINE, me=me)
    assert picked(scene, target="spot0") == ["spot2" if holds else "spot0"]


def test_having_no_target_can_switch_an_option_on():
    options = [option(name=str(wanted), when={"has_target": wanted}) for wanted in (True, False)]
    assert sketch({"options": options}, LINE).run().option == "False"


def test_a_muted_test_does_nothing():
    assert traced(sketch(option(NOTHING | {"enabled": False}), LINE), "total") == [0, 0, 0]


def test_parameters_reach_every_stage_and_last_one_run():
    n = {"param": "n"}
    test = FAR | {"filter": {"max": n}, "score": {"weight": n, "range": [0, n]}}
    grid = {"type": "grid", "context": "self", "half_size": n, "spacing": n}
    pick = {"mode": "top", "count": n}
    scene = sketch({"params": {"n": 2}, "options": [option(test, generator=grid)], "pick": pick})
    found = [(one.position[:2], one.total) for one in scene.run(params={"n": 3}).picked]
    assert found == [((0, -3), 3), ((-3, 0), 3), ((3, 0), 3)]
    assert [(one.position[:2], one.total) for one in scene.run().picked] == [((0, -2), 2), ((-2, 0), 2)]


@pytest.mark.parametrize(("health", "weight"), [(-5, 3), (10, 3), (15, 2), (30, -1), (99, -1)])
@pytest.mark.parametrize("order", [1, -1])
def test_an_attribute_is_mapped_and_clamped(health, weight, order):
    mapped = {"attribute": "health", "from": [10, 30][::order], "to": [3, -1][::order]}
    scene = sketch(option(FAR | {"score": {"weight": mapped}}), LINE)
    scene.set_attribute("me", "health", health)
    assert traced(scene, "total") == pytest.approx([0, weight / 2, weight])


def test_a_missing_attribute_rejects_the_point():
    entities = [entity("a", 1, 0, "spot"), entity("b", 2, 0, "spot", attributes={"ammo": 0})]
    test = {"id": "armed", "type": "attribute", "name": "ammo", "filter": {"equals": False}}
    assert traced(sketch(option(test), entities), "rejected_by") == ["armed", None]


@pytest.mark.parametrize("kind", [kind for kind, spec in TESTS.members.items() if "context" in spec.slots()])
@pytest.mark.parametrize("context", ["nobody", "target"])
def test_an_empty_context_skips_with_a_warning_or_rejects(kind, context):
    test = TESTS.members[kind].starter(id="it", context=context, filter={"min": 99})
    result = sketch(option(test), LINE).run()
    (warning,) = result.warnings
    assert (result.picked[0].total, '"it"' in warning, context in warning) == (0, True, True)
    strict = test.changed(if_empty="reject", filter=None, score={})
    assert traced(sketch(option(strict), LINE), "rejected_by") == ["it"] * 3


def test_a_query_as_a_context_gives_its_picks():
    best = {"options": [option(FAR, generator={"type": "entities", "context": "others"})]}
    setting = {"queries": {"best": best}, "contexts": {"rally": {"query": "best"}}}
    scene = sketch(option(FAR | {"context": "rally"}), LINE + others((2, 0), (9, 0)), **setting)
    assert traced(scene, "values") == [{"far": 8}, {"far": 6}, {"far": 4}]
    scene.move_entity("me", (8, 0))
    assert traced(scene, "values") == [{"far": 1}, {"far": 1}, {"far": 3}]


def test_an_inner_query_shares_the_seed_but_not_the_parameters():
    ring = {"type": "circle", "context": "self", "radius": {"param": "r"}, "count": 50}
    anywhere = {"mode": "random_top_share", "share": 1}
    inner = {"params": {"r": 2}, "options": [option(generator=ring)], "pick": anywhere}
    outer = {"params": {"r": 5}, "options": [option(generator={"type": "query", "query": "inner"})]}
    scene = sketch(outer, queries={"inner": inner})
    assert scene.run(seed=1, params={"r": 7}).picked == scene.run("inner", seed=1).picked
    assert scene.run(seed=1).picked != scene.run(seed=2).picked


def test_a_query_that_finds_nothing_is_an_empty_context():
    setting = {"queries": {"none": {"options": [option(NOTHING)]}}, "contexts": {"rally": {"query": "none"}}}
    assert "rally" in sketch(option(FAR | {"context": "rally"}), LINE, **setting).run().warnings[0]


def test_a_missing_attribute_in_a_dynamic_value_is_an_error():
    mapped = {"attribute": "helth", "from": [0, 1], "to": [0, 1]}
    scene = sketch(option(FAR | {"score": {"weight": mapped}}), LINE, me={"attributes": {"health": 1}})
    with pytest.raises(InputError, match=r'options\[0\]\.tests\[0\]\.score\.weight.*did you mean "health"'):
        scene.run()
