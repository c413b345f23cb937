"""Whole agents in a game, through `Runtime.think`."""

import math
import re

import numpy as np
import pytest
from support.games import EveryMethod
from support.scenarios import states
from support.sketches import box, option

from navscope.model import GameEntity, InputError, Intent, Runtime, Scene
from navscope.model.level.world import LevelWorld
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.runtime import job, slicing
from navscope.projects import examples

NEAR = {"id": "near", "type": "distance", "context": "target", "score": {"range": [0, 10], "prefer": "low"}}
AROUND = {"type": "grid", "context": "target", "half_size": 4, "spacing": 1}
NEAREST = NEAR | {"context": "self"}


def rules(query=None, inputs=({"name": "foes", "sense": "enemies"},), **behaviour):
    """It goes if its first input is high, and otherwise waits."""
    score = {"action": "go", "input": inputs[0]["name"], "score": {}}
    return {
        "format": "navscope-config",
        "version": 2,
        "contexts": {"enemies": {"tag": "enemy"}},
        "queries": {"close": query or {"options": [option(NEAR, generator=AROUND, projection={})]}},
        "selectors": {"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [NEAREST]}]}},
        "controllers": {
            "mood": {"type": "utility", "inputs": inputs, "actions": ["wait", "go"], "considerations": [score]}
        },
        "behaviours": {"hunter": {"selector": "prey", "controller": "mood", "queries": {"go": "close"}} | behaviour},
    }


class Game:
    def __init__(self, world, config, hunters=1):
        self.ai, self.time = Runtime(config, world), 0.0
        self.foe = GameEntity("foe", (20, 0), tags=["enemy"], attributes={"rage": 0.25})
        self.hunters = [GameEntity(f"h{n}", (2, 2 * n)) for n in range(hunters)]

    def frame(self, seconds=1 / 60, **more):
        self.ai.observe([self.foe, *self.hunters], time=self.time)
        self.time += seconds
        return [self.ai.think("hunter", one.id, **more) for one in self.hunters]

    def play(self, seconds, **more):
        return [self.frame(**more) for _ in range(round(seconds * 60))][-1]


def shared(project):
    for index, entity in enumerate(project.entities):
        if entity.agent and not project.entities[index].agent.behaviour:
            project = edits.share_behaviour(project, index, entity.id).project
    return project


@pytest.mark.parametrize(
    ("example", "seed"), [("arena", 0), ("arena", 3), ("squad", 0), ("sentry", 1), ("reactive", 0)]
)
def test_given_the_same_observations_a_game_gets_what_the_simulation_got(example, seed, monkeypatch):
    from navscope.model.simulation import stepper

    project, heard = shared(storage.load(Project, examples()[example])), []

    def listening(agents, frame, name, behaviour, called, events, **more):
        hits, sent = agents[name].hits, list(events)
        changes = think(agents, frame, name, behaviour, called, events, **more)
        state = agents[name]
        heard.append((frame.situation, name, hits, sent, Intent(state.target, state.action, state.destination)))
        return changes

    think = stepper.think
    monkeypatch.setattr(stepper, "think", listening)
    states(project, seconds=12, seed=seed)
    game, last, told = Runtime(to_data(storage.config_of(project)), EveryMethod(LevelWorld(project.level))), None, {}
    for situation, name, hits, events, intent in heard:
        if situation is not last:
            # A strike is reported in the frame in which it lands, and a scripted one before the agents think.
            for now in (situation.time - project.simulation.tick, situation.time):
                if now == situation.time:
                    game.observe(map(observed, situation.entities), time=now)
                for _, victim, struck, *_ in (one for one in heard if one[0] is situation):
                    for hit in (one for one in struck[told.get(victim, 0) :] if one.time == pytest.approx(now)):
                        game.hit(victim, hit.source, hit.damage)
                        told[victim] = told.get(victim, 0) + 1
            last = situation
        assert told.get(name, 0) == len(hits)
        assert game.think(project.entity(name).agent.behaviour, name, events=events, seed=seed) == intent
    assert len({intent for *_, intent in heard}) > 2


def observed(one):
    return GameEntity(
        one.id, one.position, facing=one.facing, eye_height=one.eye_height, tags=one.tags, attributes=one.attributes
    )


def test_the_arena_plays_the_same_once_its_agents_are_behaviours():
    project = storage.load(Project, examples()["arena"])
    before, after = (states(one, seconds=15)[-1].entities.values() for one in (project, shared(project)))
    assert [(one.position, one.attributes) for one in before] == [(one.position, one.attributes) for one in after]


def test_it_keeps_its_spot_until_another_is_better_by_the_margin(world):
    for margin, moved in ((0.1, True), (0.25, False)):
        game = Game(world, rules(margin=margin))
        assert game.frame() == [Intent("foe", "go", (20, 0, 20 / 7))]
        game.foe.position = (22, 0)
        assert game.play(0.4)[0].destination[:2] == (20, 0)
        assert game.play(0.2)[0].destination[:2] == ((22, 0) if moved else (20, 0))


@pytest.mark.parametrize("spacing", [0, 1.5, 3])
def test_destinations_keep_their_spacing(world, spacing):
    spots = [one.destination[:2] for one in Game(world, rules(spacing=spacing), hunters=4).play(1)]
    closest = min(math.dist(a, b) for place, a in enumerate(spots) for b in spots[:place])
    assert spacing <= closest <= spacing + 0.5


def test_a_spot_that_the_game_cannot_reach_is_given_up_for_a_while(world):
    game = Game(world, rules(margin=0))
    (first,), (second,) = game.frame(), game.frame(events=["unreachable"])
    assert math.dist(first.destination, second.destination) >= 1.5
    assert game.play(9) == [second]
    assert game.play(2) == [first]


def test_a_spot_is_given_up_when_the_way_to_it_closes_even_if_it_was_drawn_at_random(world):
    query = {"options": [option(generator=AROUND, projection={})], "pick": {"mode": "random_top_share", "share": 1}}
    game = Game(world, rules(query))
    (first,) = game.frame()
    assert game.play(2) == [first]
    world.path_lengths = lambda start, xy: np.where(xy[:, 1] == first.destination[1], np.inf, 1.0)
    assert game.frame() == [first]
    assert game.frame(events=["world_changed"])[0].destination[1] != first.destination[1]


def test_an_edit_to_a_scene_s_level_is_noticed_at_once():
    crate = {"id": "crate", "polygon": box(4, 4, 6, 6)}
    entities = [{"id": "me", "position": [1, 1]}, {"id": "foe", "position": [15.25, 5.25], "tags": ["enemy"]}]
    scene = Scene(Project.parse({"level": {"bounds": [0, 0, 20, 10], "obstacles": [crate]}, "entities": entities}))
    ai = Runtime(rules(), scene)
    assert ai.think("hunter", "me").destination == (15.25, 5.25, 0)
    scene.move_obstacle("crate", (10, 0))
    assert math.dist(ai.think("hunter", "me").destination, (15, 5, 0)) > 1.4


def test_an_agent_that_the_game_stops_a_little_short_has_arrived(world):
    query = {"options": [option(generator=AROUND, projection={})], "pick": {"mode": "random_top_share", "share": 1}}
    game = Game(world, rules(query))
    (first,) = game.frame()
    game.hunters[0].position = np.add(first.destination, (1, 0, 0))
    assert game.play(1) == [first]
    game.hunters[0].position = np.add(first.destination, (0.4, 0, 0))
    assert game.play(1) != [first]


def test_rechecks_are_spread_over_frames_and_none_is_starved(world):
    asked, project = [], world.project
    world.project = lambda xy, reach: asked.append(len(xy) == 81) or project(xy, reach)
    game, counts = Game(world, rules(spacing=0), hunters=20), []
    for _ in range(121):
        asked.clear()
        game.frame()
        counts.append(sum(asked))
    assert counts[0] == 20
    assert max(counts[1:]) == 2
    assert 20 * 3 <= sum(counts[1:]) <= 20 * 4


def test_a_budget_bounds_each_frame_and_gives_the_same_spots_later(world, monkeypatch):
    clock, sees = [0.0], world.sees
    seen = {"id": "seen", "type": "visible", "context": "target", "filter": {"equals": True}}
    config = rules({"options": [option(seen, NEAR, generator=AROUND | {"half_size": 15}, projection={})]})
    at_once = Game(world, config, hunters=3).frame()

    def slow(eyes, targets):
        clock[0] += 2e-5 * len(targets)
        return sees(eyes, targets)

    world.sees = slow
    for module in (slicing, job):
        monkeypatch.setattr(module, "perf_counter", lambda: clock[0])
    game, ends = Game(world, config, hunters=3), []
    for _ in range(60):
        intents = game.frame(budget=0.002)
        ends.append(clock[0])
        assert [one.action for one in intents] == ["go"] * 3
    assert np.diff(ends, prepend=0).max() < 0.003 < ends[-1] / 10
    assert intents == at_once


def test_a_behaviour_without_a_controller_only_chooses_targets(world):
    assert Game(world, rules(controller=None, queries={})).frame() == [Intent("foe", None, None)]


def test_a_reloaded_behaviour_takes_over_the_agent(export, world):
    game = Game(world, export(**rules()))
    assert game.frame()[0].destination
    export(**rules(queries={}))
    assert game.ai.reload()
    assert game.frame() == [Intent("foe", "go", None)]
    export(**rules() | {"behaviours": {}})
    assert not game.ai.reload() and '"hunter" is missing' in str(game.ai.reload_error)
    export(**rules(inputs=[{"name": "ammo"}]))
    assert not game.ai.reload() and 'reads "ammo", which the agent "h0" lacks' in str(game.ai.reload_error)


@pytest.mark.parametrize(
    ("sense", "reading"),
    [
        ({"sense": "count", "context": "enemies", "within": 18}, 1),
        ({"sense": "count", "context": "enemies", "within": 17.9}, 0),
        ({"sense": "count", "context": "self"}, 0),
        ({"sense": "target_in_sight"}, 1),
        ({"sense": "target_attribute", "attribute": "rage"}, 0.25),
        ({"sense": "target_attribute", "attribute": "absent"}, -5),
        ({"sense": "time_since_hit"}, 1.5),
        ({"sense": "query_finds", "query": "close"}, 1),
        ({"sense": "query_total", "query": "close", "scale": 3}, 3),
    ],
)
def test_what_a_controller_senses(world, sense, reading):
    game = Game(world, rules(inputs=[{"name": "it", "min": -5, "max": 5, "whole": False} | sense]))
    game.frame(1.5)
    game.ai.hit("h0", "foe", 1)
    game.frame()
    assert game.ai._agents["h0"].inputs == (reading,)
    assert game.ai.decide("mood", "h0", selector="prey") == ("go" if reading > -5 else "wait")


@pytest.mark.parametrize(
    ("sense", "reading"),
    [
        ({"sense": "target_in_sight"}, 0),
        ({"sense": "time_since_hit"}, 5),
        ({"sense": "query_finds", "query": "close"}, 0),
        ({"sense": "query_total", "query": "close"}, -5),
    ],
)
def test_what_it_senses_of_nothing(world, sense, reading):
    game = Game(world, rules(inputs=[{"name": "it", "min": -5, "max": 5} | sense]))
    game.foe.position = (-200, 0)
    game.frame()
    assert game.ai._agents["h0"].inputs == (reading,)


def test_a_query_sees_where_the_others_are_heading(world):
    config = rules()
    config["contexts"] |= {
        "pack": {"entities": ["h0", "h1", "h2"], "without_self": True},
        "going": {"destinations": "pack"},
    }
    config["queries"]["list"] = {
        "options": [option(generator={"type": "entities", "context": "going"})],
        "pick": {"mode": "all"},
    }
    game = Game(world, config, hunters=3)
    game.ai.observe([game.foe, *game.hunters])
    spot = game.ai.think("hunter", "h0").destination
    game.ai.think("hunter", "h1")
    assert [(one.entity, one.position) for one in game.ai.run("list", "h1").picked] == [
        ("h0", spot),
        ("h2", (2, 4, 2 / 7)),
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"queries": {"go": "clsoe"}}, 'behaviours.hunter.queries.go: unknown query "clsoe"; did you mean "close"?'),
        ({"queries": {"goo": "close"}}, 'behaviours.hunter.queries.goo: unknown action "goo"; did you mean "go"?'),
        ({"selector": "pray"}, 'behaviours.hunter.selector: unknown selector "pray"; did you mean "prey"?'),
        ({"controller": "moody"}, 'behaviours.hunter.controller: unknown controller "moody"; did you mean "mood"?'),
        ({"controller": None}, "behaviours.hunter.controller: a query for an action needs a controller"),
        ({"inputs": [{"name": "n", "sense": "count"}]}, 'inputs[0].context: the input "n" needs a context'),
        ({"inputs": [{"name": "n", "sense": "query_finds", "query": "clos"}]}, 'inputs[0].query: unknown query "clos"'),
    ],
)
def test_a_faulty_behaviour_is_refused_with_its_path_and_the_nearest_name(world, change, words):
    with pytest.raises(InputError, match=re.escape(words)):
        Runtime(rules(**change), world)


def test_contexts_of_destinations_cannot_form_a_cycle(world):
    config = rules()
    config["contexts"] = {"enemies": {"destinations": "others"}, "others": {"destinations": "enemies"}}
    with pytest.raises(InputError, match="cycle: enemies -> others -> enemies"):
        Runtime(config, world)
