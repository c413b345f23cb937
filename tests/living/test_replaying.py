"""With living agents too, playing, scrubbing and continuing all give one history."""

import functools
import random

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
    replay,
    selector,
    states,
)
from support.sketches import block

from navscope.model.declare.tree import replaced
from navscope.model.level.world import LevelWorld
from navscope.model.simulation.measures import history_with, in_other_mode

LAST = 90


@functools.cache
def brawl():
    """Uses everything that an agent carries from tick to tick, and ends with one agent removed."""
    rules = selector(
        profile(NEAR, {"id": "threat", "type": "threat", "score": {"range": [0, 20]}}),
        mode={"type": "reactive", "events": ["damaged", "attack_finished", "action_finished"]},
        perception={"sight_range": 9, "memory": 1},
    )
    nearby = {"type": "reachable", "context": "self", "distance": 4, "spacing": 1}
    query = place(NEAR | {"context": "target"}, generator=nearby, pick={"mode": "random_top_share", "share": 0.6})
    others = [
        fighter("a", (5, 0), "attack", "other", attack_time=1.3),
        fighter("b", (-3, 3), "run", "other", health=30),
    ]
    script = [orders(2, "b", "attack"), orders(4.5, "me", "hide"), cue(6, "me", position=(-5, -5))]
    me = fighter("me", (0, 0), "attack", "other", health=200, speed=2.3)
    return living(me, query, others, *script, rules=rules, level={"obstacles": [block(1.5, 0.5, 2.5, 2.5)]}, duration=9)


def snapshot(state):
    walkers = {name: vars(walker) | {"path": walker.path.tolist()} for name, walker in state.walkers.items()}
    agents = {
        name: vars(agent) | {"selectors": (agent.target, agent.selector_state.contacts)}
        for name, agent in state.agents.states.items()
    }
    return state.tick, state.entities, walkers, agents, state.struck_at, state.events, state.posted


def outcome(played):
    tables = [one.to_csv() for one in played.record().histories.values()]
    return tables, played.to_json(), [snapshot(played.state_at(tick)) for tick in (LAST, 5, 41, 81)]


@functools.cache
def original():
    return replay(brawl()).record()


def test_scrubbing_in_any_order_gives_what_playing_gave():
    played, scrubbed = states(brawl()), replay(brawl())
    assert len(played[-1].entities) == 2
    ticks = [41, 40, 39, 0, 80, 79, *random.Random(0).sample(range(LAST + 1), 15), LAST]
    fetched = [scrubbed.state_at(tick) for tick in ticks]
    assert [snapshot(one) for one in fetched] == [snapshot(played[tick]) for tick in ticks]


@pytest.mark.parametrize(
    ("path", "value", "kept"),
    [
        (("simulation", "script", 1, "time"), 4.1, 40),
        (("simulation", "script", 2, "position"), (8, 8), 59),
        (("queries", "place", "pick", "share"), 0.1, -1),
        (("controllers", "brain", "considerations", 0, "score", "weight"), -1, -1),
        (("selectors", "main", "perception", "sight_range"), 3, -1),
        (("entities", 0, "agent", "speed"), 1, -1),
    ],
)
def test_continuing_after_a_change_equals_a_fresh_replay(path, value, kept):
    changed, before = replaced(brawl(), path, value), outcome(original())
    continued = replay(changed).continuing(original())
    assert continued.recorded == kept
    assert outcome(continued) == outcome(replay(changed)) != before
    assert outcome(original()) == before


def test_a_selector_is_tried_with_everyone_still_living_by_their_own():
    project, own = brawl(), brawl().selectors["main"]
    world, other = LevelWorld(project.level), in_other_mode(own)
    assert history_with(project, world, "me", own).to_csv() == original().histories["me"].to_csv()
    edited = replaced(
        project.changed(selectors={"main": own, "other": other}), ("entities", 0, "agent", "selector"), "other"
    )
    tried = history_with(project, world, "me", other)
    assert tried.to_csv() == history(edited).to_csv() != original().histories["me"].to_csv()
