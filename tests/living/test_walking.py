"""A living agent walks the navgraph to where its action's query says."""

import itertools
import math

import pytest
import shapely
from support.scenarios import NEAR, cue, destination, fighter, living, orders, place, rival, states, ticks_of, trail
from support.sketches import SPOTS, block, box, spots

TO_THE_SPOT = place(generator=SPOTS)
HIDDEN = {"id": "hidden", "type": "visible", "context": "target", "filter": {"equals": False}}
WALL = block(1.5, -2.5, 2.5, 3.5)


def steps(positions):
    return list(itertools.starmap(math.dist, itertools.pairwise(positions)))


def stops(played):
    return [played[tick].entities["me"].position for tick in ticks_of("action_finished", played)]


def test_it_walks_at_its_speed_faces_its_way_and_stops():
    played = states(living(fighter("me", (0, 0), "run", speed=2.5), TO_THE_SPOT, spots((0, 5)), duration=3))
    assert steps(trail(played)) == pytest.approx([0.25] * 20 + [0] * 10)
    assert played[-1].entities["me"].facing == pytest.approx(90)
    assert (ticks_of("action_finished", played), stops(played)) == ([20], [(0, 5)])


def test_it_takes_the_shortest_way_round_a_wall():
    project = living(fighter("me", (0, 0), "run", speed=2), TO_THE_SPOT, spots((4, 0)), level={"obstacles": [WALL]})
    played = states(project)
    assert ticks_of("action_finished", played) == [50]  # 3 m down, 4 m across and 3 m up
    assert shapely.Polygon(WALL["polygon"]).distance(shapely.LineString(trail(played))) == pytest.approx(0.5)


@pytest.mark.parametrize("action", ["run", "hide"])
def test_it_keeps_to_the_links_when_it_changes_its_mind_on_one(action):
    script = [cue(0.5, "spot0", position=(5, 0)), orders(0.5, "me", action)]
    me, level = fighter("me", (0, 0), "run", speed=1), {"navigation": {"cell": 1, "neighbours": 8}}
    positions = trail(states(living(me, TO_THE_SPOT, spots((9, 9)), *script, level=level, duration=7)))
    assert positions[-1] == (5, 0)
    assert all(any(abs(line - round(line)) < 1e-9 for line in (x, y, x + y, x - y)) for x, y in positions)


def test_it_turns_round_at_once():
    script = [cue(0.5, "spot0", position=(-5, 0))]
    played = states(living(fighter("me", (0, 0), "run", speed=1), TO_THE_SPOT, spots((5, 0)), *script, duration=1))
    assert [x for x, _ in trail(played)[4:8]] == pytest.approx([0.4, 0.5, 0.4, 0.3])


def test_a_spot_that_cannot_be_reached_gives_way_to_the_next_best():
    pen = {"id": "pen", "polygon": box(1.5, -1.5, 4.5, 1.5), "holes": [box(2.2, -0.8, 3.8, 0.8)]}
    query = place(NEAR, generator=SPOTS)
    project = living(fighter("me", (0, 0), "run"), query, spots((3, 0), (-8, 0)), level={"obstacles": [pen]})
    assert stops(states(project)) == [(-8, 0)]


def test_a_spot_off_the_navgraph_is_reached_once():
    query = {"options": [{"name": "only", "generator": SPOTS, "projection": None}]}
    level = {"obstacles": [block(2.5, -4, 8, 4)]}
    assert stops(states(living(fighter("me", (0, 0), "run"), query, spots((3.4, 0)), level=level))) == [(2, 0)]


def test_an_action_without_a_query_stops_it_at_the_next_node():
    me = fighter("me", (0, 0), "run", speed=1, queries={"run": "place"})
    played = states(living(me, TO_THE_SPOT, spots((5, 0)), orders(1.5, "me", "hide"), duration=3))
    assert (trail(played)[-1], destination(played[-1]), stops(played)) == ((2, 0), None, [])


def test_a_route_overrides_its_walking():
    me = fighter("me", (0, 0), "run") | {"route": {"points": [(0, 2)], "speed": 1}}
    last = states(living(me, TO_THE_SPOT, spots((5, 0)), duration=3))[-1]
    assert (last.entities["me"].position, last.agents["me"].action, destination(last)) == (
        (0, 2),
        "run",
        None,
    )


def test_put_somewhere_else_it_sets_out_from_there():
    script = [cue(1.2, "me", position=(5, -4))]
    played = states(living(fighter("me", (0, 0), "run", speed=2), TO_THE_SPOT, spots((5, 0)), *script))
    assert trail(played)[12:14] == [(5, -4), pytest.approx((5, -3.8))]
    assert (ticks_of("action_finished", played), stops(played)) == ([32], [(5, 0)])


def test_running_only_ever_adds_distance():
    far = {"id": "far", "type": "distance", "context": "target", "score": {}}
    query = place(far, generator={"type": "reachable", "context": "self", "distance": 4, "spacing": 1})
    played = states(living(fighter("me", (0, 0), "run"), query, [rival("a", at=(2, 1))], duration=4))
    gaps = [math.dist(one, (2, 1)) for one in trail(played)]
    assert gaps == sorted(gaps)
    assert gaps[-1] > 10


def test_it_hides_and_hides_again_when_the_enemy_comes_round():
    script = [cue(3, "a", position=(-6, 0))]
    level = {"obstacles": [block(1.5, -1.5, 2.5, 1.5)]}
    project = living(fighter("me", (0, 4), "hide"), place(HIDDEN, NEAR), [rival("a", at=(8, 0))], *script, level=level)
    played = states(project)
    wall = shapely.box(1.5, -1.5, 2.5, 1.5)
    sight = [shapely.LineString([one.entities[name].position for name in ("me", "a")]) for one in played]
    assert [wall.intersects(sight[tick]) for tick in (0, 29, 30, 60)] == [False, True, False, True]


def test_it_does_not_stay_in_sight_because_the_next_node_is_hidden():
    # The shadow's edge moves from y = 1.6 to y = 1.3 where it stands.
    level = {
        "bounds": [-10.25, -10.25, 10.25, 10.25],
        "navigation": {"cell": 0.5},
        "obstacles": [block(3.9, -3, 4, 0.8)],
    }
    query = place(HIDDEN, NEAR, generator={"type": "grid", "context": "self", "half_size": 2, "spacing": 0.5})
    script = [cue(1, "a", position=(8, 0.3))]
    played = states(
        living(fighter("me", (0, 1.5), "hide"), query, [rival("a", at=(8, 0))], *script, level=level, duration=2)
    )
    assert (trail(played)[9], trail(played)[-1]) == ((0, 1.5), (0, 1))


def test_wandering_goes_to_one_place_after_another_as_the_seed_says():
    nearby = {"type": "reachable", "context": "self", "distance": 5, "spacing": 1}
    query = place(generator=nearby, pick={"mode": "random_top_share", "share": 1})
    project = living(fighter("me", (0, 0), "wander", speed=4), query, duration=10)
    first, again, other = (states(project, seed=seed) for seed in (1, 1, 2))
    assert trail(first) == trail(again) != trail(other)
    legs = {(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(stops(first))}
    assert len(legs) >= 5
    # It sees each walk through.
    assert {destination(one) for one in first[:-20]} <= set(stops(first))
