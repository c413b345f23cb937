"""The reason for a switch carries the numbers that decided it."""

import pytest
from support.scenarios import NEAR, READY, WORTH, cue, profile, reasons, replay, rival, scenario, selector, sets, walker


def pair(only, *script):
    """With NEAR, a scores 0.5 and b scores 0.4."""
    return scenario(selector(only), [rival("a", 0.6), rival("b", 0.2, (6, 0))], *script)


def test_a_first_target_is_set_against_the_runner_up():
    project = scenario(selector(), [rival("a", 0.1), rival("b", 0.7), rival("c", 0.4)])
    assert reasons(project) == ["b is the best, with 0.7 against c's 0.4."]


@pytest.mark.parametrize(
    ("only", "worth", "reason"),
    [
        (profile(WORTH), 0.9, "b scored 0.9 against a's 0.6."),
        (profile(WORTH), 0.60001, "b scored 0.60001 against a's 0.6."),
        (profile(WORTH, current_bonus=0.1), 0.9, "b scored 0.9 against a's 0.7 (with 0.1 for being the target)."),
        (
            profile(WORTH | {"current": {"weight_factor": 1.25}}),
            0.9,
            "b scored 0.9 against a's 0.75 (with 0.15 for being the target).",
        ),
        (profile(WORTH, switch_ratio=1.2), 0.9, "b scored 0.9 against a's 0.6, more than the 120% needed."),
        (profile(NEAR, WORTH), 0.9, "b scored 1.3 against a's 1.1; it gained most on worth, 0.9 against 0.6."),
    ],
)
def test_being_outscored(only, worth, reason):
    assert reasons(pair(only, sets(1, "b", worth=worth)))[1] == reason


@pytest.mark.parametrize(("current", "late"), [({}, ""), ({"grace": 0.5}, " for 0.6 s, past its 0.5 s of grace")])
def test_failing_a_filter(current, late):
    project = pair(profile(WORTH, READY | {"current": current}), sets(1, "a", ready=0.25))
    assert reasons(project)[1] == f"a failed ready (0.25){late}; b is the only candidate that passes, with 0.2."


def test_the_last_candidate_failing():
    project = scenario(selector(profile(NEAR | {"filter": {"max": 5}})), [walker("a", (4, 0), (9, 0))])
    assert reasons(project)[1] == "a failed near (5.1 m); no candidate passes the filters."


def test_removal():
    assert reasons(pair(profile(WORTH), cue(1, "a", remove=True), cue(2, "b", remove=True)))[1:] == [
        "a was removed; b is the only candidate that passes, with 0.2.",
        "b was removed.",
    ]


@pytest.mark.parametrize(
    ("memory", "reason"), [(0, "a is no longer sensed."), (2, "a was forgotten, 2 s after it was last sensed.")]
)
def test_losing_touch(memory, reason):
    rules = selector(perception={"sight_range": 5, "memory": memory})
    assert reasons(scenario(rules, [walker("a", (4, 0), (9, 0))]))[1] == reason


@pytest.mark.parametrize(
    ("stickiness", "words"),
    [
        ({"switch_ratio": 2}, "b is ahead, but not by the 200% needed"),
        ({"min_time": 4}, "b is ahead, but the target is kept for 2.5 s more"),
    ],
)
def test_why_a_beaten_target_is_kept(stickiness, words):
    state = replay(pair(profile(WORTH, **stickiness), sets(1, "b", worth=0.9))).state_at(15)
    assert state.agents["me"].selector_state.decision.held_by == words
