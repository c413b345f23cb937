"""What a living agent senses, and the action that follows."""

import pytest
from support.scenarios import (
    ACTIONS,
    NEAR,
    cue,
    fighter,
    history,
    living,
    orders,
    profile,
    replay,
    rival,
    selector,
    sets,
    states,
    walker,
)
from support.sketches import block

from navscope.model.neuro.reference import reference_network, reference_utility
from navscope.model.neuro.training import train


def sensing(*inputs):
    return {"type": "utility", "inputs": list(inputs), "actions": ACTIONS}


def changes(project):
    return [(one["time"], one["action"]) for one in history(project).action_changes()]


def test_an_attribute_is_scaled_held_to_the_range_and_rounded():
    brain = sensing(
        {"name": "health", "max": 2, "scale": 0.02},
        {"name": "exact", "attribute": "health", "max": 2, "scale": 0.02, "whole": False},
    )
    script = [sets(tick / 10, "me", health=health) for tick, health in enumerate([500, 75, 74, 24, -5])]
    played = states(living(fighter("me", (0, 0), "hide"), None, [], *script, brain=brain, duration=0.4))
    assert [one.agents["me"].inputs for one in played] == [(2, 2), (2, 1.5), (1, 1.48), (0, 0.48), (0, 0)]


def test_enemies_are_those_that_it_perceives_or_remembers():
    rivals = [
        rival("seen", at=(3, 0)),
        rival("leaves", at=(0, 3)),
        rival("far", at=(9, 0)),
        rival("hidden", at=(-4, 0)),
    ]
    project = living(
        fighter("me", (0, 0), "hide"),
        None,
        rivals,
        cue(1, "leaves", position=(0, 9)),
        rules=selector(profile(NEAR), perception={"sight_range": 6, "memory": 0.5}),
        brain=sensing({"name": "enemies", "max": 9, "sense": "enemies"}),
        level={"obstacles": [block(-3, -1, -2, 1)]},
        duration=2,
    )
    assert [one.agents["me"].inputs[0] for one in states(project)] == [2] * 15 + [1] * 6


def test_the_distance_is_to_the_target_and_the_highest_without_one():
    brain = sensing({"name": "gap", "max": 20, "sense": "target_distance", "whole": False})
    rivals = [walker("a", (3, 4), (6, 8), speed=2)]
    played = states(
        living(fighter("me", (0, 0), "hide"), None, rivals, cue(2, "a", remove=True), brain=brain, duration=2)
    )
    assert [played[tick].agents["me"].inputs[0] for tick in (0, 10, 20)] == pytest.approx([5, 7, 20])


@pytest.mark.parametrize("make", [lambda: train(reference_network())[0], reference_utility], ids=["network", "utility"])
def test_the_action_follows_the_controller(make):
    me = fighter("me", (0, 0), "hide") | {"attributes": {"health": 2, "knife": 0, "gun": 1}}
    script = [sets(1, "me", health=0), cue(2, "a", remove=True), cue(3, "b", remove=True), sets(3, "me", gun=0)]
    project = living(me, None, [rival("a"), rival("b")], *script, brain=make(), duration=4)
    assert changes(project) == [(0, "attack"), (1, "run"), (2, "hide"), (3, "wander")]


def test_an_action_lasts_at_least_one_recheck():
    script = [orders(0.2, "me", "run"), orders(1.1, "me", "wander"), orders(1.3, "me", "run")]
    project = living(fighter("me", (0, 0), "hide", recheck=1), None, [], *script, duration=3)
    assert changes(project) == [(0, "hide"), (1, "run")]


def test_the_actions_reach_the_timeline_the_table_and_the_report():
    script = [orders(0.5, "me", "run"), cue(0.8, "me", remove=True)]
    played = replay(living(fighter("me", (0, 0), "hide"), None, [], *script, duration=0.9)).record()
    title, series, names = played.histories["me"].bands()[-1]
    assert (title, list(names), series.tolist()) == ("action", ACTIONS, [3] * 5 + [1] * 3 + [-1] * 2)
    rows = played.histories["me"].to_csv().decode("utf-8-sig").splitlines()
    assert [row.split(",")[-1] for row in rows] == ["action", *["hide"] * 5, *["run"] * 3, "", ""]
    assert played.to_json()["agents"]["me"]["actions"] == [
        {"time": 0, "action": "hide"},
        {"time": 0.5, "action": "run"},
    ]
