"""Each way of favouring the current target, with switch times worked by hand."""

import pytest
from support.scenarios import NEAR, READY, WORTH, history, profile, rival, scenario, selector, sets, switches, walker


def race(*tests, **stickiness):
    """With NEAR, a scores 0.5 throughout and b scores 0.2 + t / 10."""
    rivals = [walker("b", (0, 8), (0, 0)), rival("a")]
    return scenario(selector(profile(*tests, **stickiness)), rivals, duration=8)


def lapses(current, *script):
    """a is the better one whenever it passes the filter."""
    return scenario(selector(profile(READY | {"current": current}, WORTH)), [rival("a", 0.9), rival("b")], *script)


@pytest.mark.parametrize(
    ("stickiness", "time"),
    [
        ({}, 3.1),  # level at 3 s, and the target wins the tie although b is listed first
        ({"current_bonus": 0.1}, 4.1),  # b must pass 0.6
        ({"switch_ratio": 1.5}, 5.6),  # b must pass 0.75
        ({"current_bonus": 0.1, "switch_ratio": 1.5}, 7.1),  # b must pass 1.5 x 0.6
        ({"min_time": 4.5}, 4.5),
        ({"min_time": 2}, 3.1),
        ({"current_bonus": {"attribute": "calm", "from": [0, 1], "to": [0, 0.4]}}, 5.1),  # b must pass 0.7
    ],
)
def test_when_a_rising_challenger_takes_over(stickiness, time):
    project = race(NEAR, **stickiness)
    me, *rivals = project.entities
    calm = project.changed(entities=[me.changed(attributes={"calm": 0.5}), *rivals])
    assert switches(calm) == [(0, "a"), (time, "b")]


def test_without_a_target_a_tie_goes_to_the_first_listed():
    assert switches(scenario(selector(), [rival("b"), rival("a")])) == [(0, "b")]


@pytest.mark.parametrize(
    ("total", "favoured", "time"),
    [
        ("sum", "near", 4.1),  # 0.5 x 1.2 + 0.5 against b + 0.5
        ("sum", "worth", 4.1),  # 0.5 + 0.5 x 1.2 likewise; a factor on the whole total would give 5.1
        ("product", "worth", 4.1),  # 0.5 x 0.6 against b x 0.5
    ],
)
def test_a_weight_factor_multiplies_one_score(total, favoured, time):
    tests = [test | {"current": {"weight_factor": 1.2}} if test["id"] == favoured else test for test in (NEAR, WORTH)]
    assert switches(race(*tests, total=total)) == [(0, "a"), (time, "b")]


def test_a_ratio_is_a_margin_on_negative_totals_too():
    # a has -0.5 and b has -0.8 + t / 10, which must pass -0.5 + 0.2 x 0.5.
    far = NEAR | {"score": {"range": [0, 10], "weight": -1}}
    assert switches(race(far, switch_ratio=1.2)) == [(0, "a"), (4.1, "b")]


def test_the_least_time_starts_again_with_each_target():
    script = sets(0.5, "b", worth=0.7), sets(2.5, "a", worth=0.9)
    project = scenario(selector(profile(WORTH, min_time=2)), [rival("a", 0.6), rival("b")], *script)
    assert switches(project) == [(0, "a"), (2, "b"), (4, "a")]


def test_no_favour_keeps_a_target_that_fails_a_filter():
    rules = selector(profile(READY, WORTH, min_time=5, current_bonus=9, switch_ratio=2))
    assert switches(scenario(rules, [rival("a", 0.9), rival("b")], sets(1, "a", ready=0))) == [(0, "a"), (1, "b")]


def test_only_the_target_skips_a_filter():
    # a stays although it is not ready; once beaten it cannot come back, however much it is worth.
    script = sets(1, "a", ready=0), sets(3, "b", worth=1), sets(4, "b", worth=0)
    assert switches(lapses({"skip_filter": True}, *script)) == [(0, "a"), (3, "b")]


@pytest.mark.parametrize(("grace", "time"), [(0, 1), (0.3, 1.4), (0.35, 1.4), (2, 3.1)])
def test_grace_ends_on_the_first_tick_past_it(grace, time):
    assert switches(lapses({"grace": grace}, sets(1, "a", ready=0))) == [(0, "a"), (time, "b")]


def test_passing_for_one_tick_renews_the_grace():
    script = sets(1, "a", ready=0), sets(1.9, "a", ready=1), sets(2, "a", ready=0)
    assert switches(lapses({"grace": 1}, *script)) == [(0, "a"), (3.1, "b")]


def test_a_new_target_does_not_inherit_spent_grace():
    # b beats a 0.5 s into a's grace, and fails from the next tick on.
    script = sets(1, "a", ready=0), sets(1.5, "b", worth=1), sets(1.6, "b", ready=0)
    assert switches(lapses({"grace": 1}, *script)) == [(0, "a"), (1.5, "b"), (2.7, None)]


def test_grace_on_one_filter_does_not_excuse_another():
    rules = selector(profile(READY | {"current": {"grace": 5}}, WORTH | {"filter": {"min": 0.5}}))
    assert switches(scenario(rules, [rival("a")], sets(1, "a", ready=0), sets(2, "a", worth=0))) == [
        (0, "a"),
        (2, None),
    ]


def test_the_recorded_total_includes_the_favour():
    assert history(race(NEAR, current_bonus=0.1)).totals[10].tolist() == pytest.approx([0.3, 0.6])
