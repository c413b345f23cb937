"""Playing, scrubbing and continuing all give one history."""

import random

import pytest
from support.scenarios import NEAR, cue, hits_in, profile, replay, rival, scenario, selector, walker
from support.sketches import CONTEXTS, block, option

from navscope.model.declare.tree import replaced
from navscope.model.rules.text import to_text
from navscope.model.simulation.routes import dragged

LAST = 100


@pytest.fixture(scope="module")
def busy():
    """Uses everything that a mind carries from tick to tick."""
    tests = [
        NEAR | {"filter": {"max": 6}, "current": {"grace": 0.5}},
        {"id": "threat", "type": "threat", "score": {"range": [0, 50]}},
        {"id": "sure", "type": "certainty", "score": {"weight": 0.3, "range": [0, 1]}},
        {"id": "whim", "type": "noise", "score": {"weight": 0.6, "range": [0, 1]}},
    ]
    rules = selector(
        profile(*tests, min_time=0.6),
        mode={"type": "continuous", "interval": 0.3, "per_tick": 2},
        perception={"sight_range": 6, "lose_sight_range": 8, "memory": 1},
    )
    rivals = [
        walker("a", (2, -4), (3, 7), speed=4, loop="bounce"),
        walker("b", (-7, 0), (-2, 0), speed=2.5, loop="bounce"),
        walker("c", (0, 4), (-4, 4), (0, -6), speed=4, loop="cycle"),
    ]
    script = [
        cue(3, "me", damage=30, source="b"),
        cue(5, "a", set={"worth": 1}),
        cue(7, "me", damage=30, source="a"),
        cue(8.5, "a", remove=True),
    ]
    return scenario(rules, rivals, *script, level={"obstacles": [block(1, 1, 1.5, 2)]}, duration=10)


def recorded(played):
    history = played.histories["me"]
    return history.to_csv(), history.switches, history.events, history.tests_run, played.to_json()


def snapshot(state):
    mind = state.agents["me"].selector_state
    entities = {name: (*(round(x, 6) for x in one.position), one.attributes) for name, one in state.entities.items()}
    sensed = {name: (one.sensed_at, one.seen) for name, one in mind.contacts.items()}
    thoughts = mind.target, mind.target_since, mind.tests_run, sensed
    return state.tick, entities, thoughts, hits_in(state), state.events, state.happened


def rerouted(project, since):
    route = dragged(project.entity("b"), 0.1, since, since + 5, (0.5, 0))
    return replaced(project, ("entities", 2, "route"), route)


def test_the_seed_decides_the_history(busy):
    first, again, other = (recorded(replay(busy, seed=seed).record()) for seed in (1, 1, 2))
    assert first == again
    assert first[1] != other[1]
    assert recorded(replay(replaced(busy, ("preview", "seed"), 1)).record()) == first


def test_scrubbing_in_any_order_gives_what_playing_gave(busy):
    stepper, scrubbed = replay(busy).stepper, replay(busy)
    state, played = stepper.start(), []
    for _ in range(LAST + 1):
        stepper.step(state)
        played.append(snapshot(state.copy()))
    ticks = [41, 40, 39, 0, 80, 79, *random.Random(0).sample(range(LAST + 1), 30), LAST]
    # All are fetched before any is read, since a state is the caller's to keep.
    states = [scrubbed.state_at(tick) for tick in ticks]
    assert [snapshot(one) for one in states] == [played[tick] for tick in ticks]
    assert recorded(scrubbed) == recorded(replay(busy).record())


def test_recording_stops_where_it_is_told_to(busy):
    played = replay(busy).record(17)
    assert (played.recorded, played.finished, played.histories["me"].length) == (17, False, 18)
    assert played.state_at(LAST + 50).tick == LAST
    assert played.finished


@pytest.mark.parametrize("since", [0, 39, 40, 63])
def test_continuing_after_a_route_change_equals_a_fresh_replay(busy, since):
    earlier, changed = replay(busy).record(), rerouted(busy, since)
    before = recorded(earlier)
    continued, fresh = replay(changed).continuing(earlier), replay(changed)
    assert continued.recorded == since
    assert recorded(continued) == recorded(fresh.record(since))
    assert recorded(continued.record()) == recorded(fresh.record()) != before
    for tick in (LAST, 5, 45, 81):
        assert snapshot(continued.state_at(tick)) == snapshot(fresh.state_at(tick))
    assert recorded(earlier) == before


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("profiles", 0, "min_time"), 3),
        (("profiles", 0, "tests", 0, "filter", "max"), 3),
        (("profiles", 0, "tests", 0, "context"), "target"),
        (("profiles", 0, "tests", 1, "half_life"), 0.2),
        (("profiles", 0, "tests", 3, "score", "weight"), 5),
        (("perception", "memory"), 0.2),
        (("mode", "per_tick"), 1),
    ],
)
def test_continuing_after_a_selector_change_equals_a_fresh_replay(busy, path, value):
    earlier, changed = replay(busy).record(), replaced(busy, ("selectors", "main", *path), value)
    continued = replay(changed).continuing(earlier).record()
    assert recorded(continued) == recorded(replay(changed).record()) != recorded(earlier)


def test_candidates_that_depend_on_the_target_are_found_anew_after_a_selector_change():
    # The candidates are those within 3 m of the target, or everyone while there is none.
    close = {"id": "close", "type": "distance", "context": "target", "filter": {"max": 3}}
    nearby = {"options": [option(close, generator={"type": "entities", "context": "others"})], "pick": {"mode": "all"}}
    project = scenario(
        selector(candidates="nearby"),
        [rival("a", 0.9, (5, 0)), rival("b", 0.1, (-5, 0))],
        contexts=CONTEXTS | {"nearby": {"query": "nearby"}},
        queries={"nearby": nearby},
        duration=1,
    )
    changed = replaced(project, ("selectors", "main", "profiles", 0, "tests", 0, "score", "prefer"), "low")
    continued = replay(changed).continuing(replay(project).record()).record()
    assert [one.new for one in continued.histories["me"].switches] == ["b"]


def test_continuing_after_a_script_change_keeps_the_ticks_before_it(busy):
    earlier, changed = replay(busy).record(), replaced(busy, ("simulation", "script", 0, "damage"), 1)
    continued = replay(changed).continuing(earlier)
    assert continued.recorded == 29
    assert recorded(continued.record()) == recorded(replay(changed).record()) != recorded(earlier)


def test_continuing_takes_over_no_more_than_was_played(busy):
    assert replay(rerouted(busy, 60)).continuing(replay(busy).record(10)).recorded == 10


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("selectors", "main", "profiles", 0, "min_time"), 2),
        (("entities", 0, "position"), [1, 0]),
        (("entities", 1, "route"), None),
        (("level", "obstacles"), []),
        (("preview", "seed"), 5),
    ],
)
def test_any_other_change_starts_afresh(busy, path, value):
    assert replay(replaced(busy, path, value)).continuing(replay(busy).record(10)).recorded == -1


@pytest.mark.parametrize("arguments", [{"seed": 5}, {"seconds": 3}])
def test_another_seed_or_length_starts_afresh(busy, arguments):
    assert replay(busy, **arguments).continuing(replay(busy).record(10)).recorded == -1


def test_playing_never_changes_the_project(busy):
    before = to_text(busy)
    final = replay(busy).state_at(60).entities["a"]
    assert (final.attributes["worth"], busy.entity("a").attributes["worth"]) == (1, 0.5)
    assert to_text(busy) == before
