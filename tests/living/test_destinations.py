"""When a living agent keeps its spot, and when it takes another."""

import itertools
import math

import pytest
from support.scenarios import (
    NEAR,
    WORTH,
    cue,
    destination,
    fighter,
    living,
    orders,
    place,
    profile,
    rival,
    selector,
    sets,
    states,
    trail,
)
from support.sketches import SPOTS, entity

BEST_SPOT = place(WORTH, generator=SPOTS)


def spot(name, x, y, worth):
    return entity(name, x, y, "spot", attributes={"worth": worth})


def destinations(played, name="me"):
    """Each with the tick on which it was chosen."""
    runs = itertools.groupby(played, lambda state: destination(state, name))
    return [(next(run).tick, where) for where, run in runs]


def test_a_clearly_better_spot_is_taken_at_the_next_recheck():
    both = [spot("east", 8, 0, 0.5), spot("west", -8, 0, 0.4)]
    played = states(living(fighter("me", (0, 0), "hide", recheck=1), BEST_SPOT, both, sets(1.2, "west", worth=0.65)))
    assert destinations(played) == [(0, (8, 0)), (20, (-8, 0))]


@pytest.mark.parametrize("total", ["sum", "product"])
def test_it_does_not_shuttle_between_near_equal_spots(total):
    both = [spot("east", 3, 0, 0.5), spot("west", -3, 0, 0.48)]
    script = [sets(second, "west", worth=0.52 if second % 2 else 0.48) for second in range(1, 6)]
    query = {"options": [BEST_SPOT["options"][0] | {"total": total}]}
    assert destinations(states(living(fighter("me", (0, 0), "hide"), query, both, *script))) == [(0, (3, 0))]


def test_a_spot_that_fails_a_filter_is_left_however_well_it_scores():
    query = place(WORTH | {"filter": {"max": 0.55}}, generator=SPOTS)
    both = [spot("east", 3, 0, 0.5), spot("west", -3, 0, 0.1)]
    played = states(living(fighter("me", (0, 0), "hide"), query, both, sets(2, "east", worth=0.6)))
    assert destinations(played) == [(0, (3, 0)), (20, (-3, 0))]


def test_a_new_target_does_not_wait_for_the_recheck():
    query = place(generator={"type": "entities", "context": "target"})
    rivals = [rival("a", 0.5, (8, 0)), rival("b", 0.1, (-8, 0))]
    me = fighter("me", (0, 0), "run", recheck=5)
    played = states(living(me, query, rivals, sets(0.7, "b", worth=1), rules=selector(), duration=1))
    assert destinations(played) == [(0, (8, 0)), (7, (-8, 0))]


def test_allies_spread_over_the_spots_and_take_over_one_that_is_left():
    places = [spot("best", 5, 0, 1), spot("beside_it", 5, 1, 0.9), spot("second", 5, 4, 0.5)]
    allies = [fighter("friend", (0, 2), "hide"), fighter("late", (0, -2), "hide")]
    played = states(living(fighter("me", (0, 0), "hide"), BEST_SPOT, places + allies, cue(3, "me", remove=True)))
    assert destinations(played[:30]) == [(0, (5, 0))]
    assert destinations(played, "friend") == [(0, (5, 4)), (30, (5, 0))]
    assert destinations(played, "late") == [(0, None), (30, (5, 4))]


def test_it_goes_elsewhere_when_someone_stops_on_its_spot():
    places = [spot("best", 8, 0, 1), spot("second", 8, 4, 0.5)]
    idler = fighter("idler", (0, 5), "hide", queries={})
    played = states(
        living(fighter("me", (0, 0), "hide"), BEST_SPOT, [*places, idler], cue(1.2, "idler", position=(8, 0)))
    )
    assert destinations(played) == [(0, (8, 0)), (12, (8, 4))]


def test_two_who_shoot_at_each_other_do_not_share_a_spot():
    places = [spot("best", 5, 0, 1), spot("second", 5, 4, 0.5)]
    me, foe = (fighter(name, at, "attack", "other", damage=0) for name, at in [("me", (0, 0)), ("foe", (0, 2))])
    played = states(living(me, BEST_SPOT, [*places, foe]))
    assert (trail(played)[-1], trail(played, "foe")[-1]) == ((5, 0), (5, 4))


def test_a_knife_gets_close_enough_and_gives_room_again_afterwards():
    query = place(NEAR, generator={"type": "circle", "context": "target", "radius": 1, "count": 4})
    me, foe = fighter("me", (0, 0), "attack", attack_range=1), fighter("foe", (4, 0), "hide", "other", queries={})
    played = states(living(me, query, [foe], orders(2.5, "me", "hide"), rules=selector(profile(NEAR)), duration=3))
    assert math.dist(trail(played)[20], (4, 0)) == 1
    assert played[-1].entities["foe"].attributes["health"] == 80
    assert destination(played[-1]) is None
