"""Strikes, and the events that they and the rest of living send."""

import pytest
from support.scenarios import (
    NEAR,
    cue,
    fighter,
    history,
    living,
    orders,
    place,
    profile,
    rival,
    selector,
    states,
    switches,
    ticks_of,
    trail,
    walker,
)
from support.sketches import SPOTS, block, entity, spots


def dummy(name="a", at=(5, 0), health=100):
    return entity(name, *at, "other", attributes={"health": health})


def health(played, name="a"):
    return [one.entities[name].attributes["health"] if name in one.entities else None for one in played]


def reactive(*events, tests=(NEAR,), **fields):
    return selector(profile(*tests), mode={"type": "reactive", "events": events}, **fields)


def evaluations(project):
    return history(project).evaluated.nonzero()[0].tolist()


@pytest.mark.parametrize("start", [75, 60])
def test_it_strikes_at_its_rate_until_the_target_is_removed(start):
    me = fighter("me", (0, 0), "attack", damage=25, attack_time=0.7)
    played = states(living(me, None, [dummy(at=(0, 5), health=start)], duration=2.5))
    assert health(played) == [start - 25] * 7 + [start - 50] * 7 + [None] * 12
    assert played[-1].struck_at["me"] == 1.4
    assert played[-1].entities["me"].facing == pytest.approx(90)


def test_it_strikes_only_in_range():
    nearing = walker("a", (8, 0), (0, 0), speed=2) | {"attributes": {"health": 100}}
    played = states(living(fighter("me", (0, 0), "attack", attack_range=5), None, [nearing], duration=2))
    assert health(played) == [100] * 15 + [90] * 6


@pytest.mark.parametrize(("height", "left"), [(3, 100), (1, 80)])
def test_it_strikes_only_in_sight(height, left):
    level = {"obstacles": [block(2, -1, 3, 1, height=height)]}
    assert health(states(living(fighter("me", (0, 0), "attack"), None, [dummy()], level=level, duration=1)))[-1] == left


def test_it_strikes_only_during_its_attack_action():
    me = fighter("me", (0, 0), "attack", attack_action="run")
    played = states(living(me, None, [dummy()], orders(1, "me", "run"), orders(1.5, "me", "hide"), duration=3))
    assert health(played) == [100] * 10 + [90] * 21


def test_it_walks_to_a_firing_position():
    clear = {"id": "clear", "type": "visible", "context": "target", "filter": {"equals": True}}
    level = {"obstacles": [block(1.5, -3.5, 2.5, 1.5)]}
    played = states(living(fighter("me", (0, 0), "attack"), place(clear, NEAR), [dummy()], level=level, duration=3))
    assert health(played)[5] == 100 != health(played)[-1]
    assert trail(played)[-1][1] >= 2


def test_a_target_without_health_is_struck_but_stays():
    played = states(living(fighter("me", (0, 0), "attack", damage=500), None, [rival("a")], duration=1.5))
    assert ticks_of("damaged", played, "a") == [1, 11]
    assert played[-1].entities["a"].attributes == rival("a")["attributes"]


def test_an_even_duel_removes_both_and_nothing_reaches_them_afterwards():
    me, foe = (fighter(name, at, "attack", "other", health=20) for name, at in [("me", (0, 0)), ("a", (5, 0))])
    played = states(living(me, None, [foe], duration=2))
    assert health(played) == health(played, "me") == [10] * 10 + [None] * 11
    assert ticks_of("damaged", played) == ticks_of("attack_finished", played) == [1]


@pytest.mark.parametrize(
    ("event", "ticks"), [("attack_finished", [1, 11, 21]), ("damaged", [1, 16]), ("action_finished", [20])]
)
def test_a_reactive_selector_evaluates_on_each_event_that_it_lists(event, ticks):
    foe = fighter("a", (5, 0), "attack", "other", attack_time=1.5, queries={})
    me = fighter("me", (0, 0), "attack", "other", speed=2)
    project = living(me, place(generator=SPOTS), [foe, *spots((0, 4))], rules=reactive(event), duration=2.5)
    assert evaluations(project) == [0, *ticks]


def test_being_shot_turns_it_on_the_shooter():
    threat = {"id": "threat", "type": "threat", "score": {"range": [0, 10]}}
    sniper = fighter("sniper", (-8, 0), "hide", "other")
    rules = reactive("damaged", tests=(NEAR, threat))
    project = living(
        fighter("me", (0, 0), "hide", "other"), None, [dummy(), sniper], orders(2, "sniper", "attack"), rules=rules
    )
    assert switches(project) == [(0, "a"), (2.1, "sniper")]


def test_a_kill_loses_the_target_and_the_next_is_chosen_on_that_event():
    dummies = [dummy(health=20), dummy("b", (7, 0))]
    project = living(fighter("me", (0, 0), "attack"), None, dummies, rules=reactive("target_lost"), duration=3)
    assert ticks_of("target_lost", states(project)) == [11]
    assert (evaluations(project), switches(project)) == ([0, 11], [(0, "a"), (1.1, "b")])


def test_a_remembered_target_behind_a_wall_is_not_struck_and_is_lost_in_time():
    rules = reactive("target_lost", perception={"sight_range": 9, "memory": 2})
    level, script = {"obstacles": [block(-3, -1, -2, 1)]}, [cue(0.5, "a", position=(-5, 0))]
    played = states(
        living(fighter("me", (0, 0), "attack"), None, [dummy()], *script, rules=rules, level=level, duration=3)
    )
    assert (health(played)[-1], ticks_of("target_lost", played)) == (90, [25])
