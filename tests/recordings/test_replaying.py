"""Deciding again: nothing changes with the recorded config, and an edit changes what a real run would."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import scenarios
from support.games import EveryMethod, FourMethods
from support.playtests import GO, HIDDEN, PICK, counts, edited, play, replayed
from support.random_scenarios import random_scenario

from navscope.model import GameEntity, Runtime, Scene
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.simulation.recorded import played_into
from navscope.projects import examples
from navscope.projects.game.heist import Heist

# This is the level of the `Yard`.
WALL = {"id": "wall", "polygon": [[-0.05, -3], [0.05, -3], [0.05, 3], [-0.05, 3]]}
LEVEL = {"bounds": [-20.5, -20.5, 20.5, 20.5], "obstacles": [WALL], "navigation": {"type": "grid", "cell": 1}}
EVERY_NODE = Path(__file__).parents[1] / "fixtures" / "v1" / "project.json"
ROOM = {"id": "room", "type": "clearance", "max_distance": 3, "score": {"weight": 9}}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    play(record=(path := tmp_path_factory.mktemp("played") / "play.navrec"))
    return path


@pytest.mark.parametrize("name", [name for name, file in examples().items() if b'"selectors"' in file.read_bytes()])
def test_nothing_changes_in_a_shipped_example(name, tmp_path):
    project = storage.load(Project, examples()[name])
    played_into(tmp_path / "a.navrec", project, Baker().world(project.level), 5)
    decisions, *wrong = counts(replayed(tmp_path / "a.navrec"))
    assert decisions > 0 and wrong == [0, 0]


@pytest.mark.parametrize("budget", [None, 0.0005])
def test_nothing_changes_in_the_example_game(budget, tmp_path):
    game = Heist(budget=budget, record=tmp_path / "a.navrec")
    game.player.xy, game.guards[1].health = game.guards[0].xy + np.array([1, 0]), 0.1
    for _ in range(150):
        game.step(1 / 30, (0, 0.2))
    game.ai.close()
    replay = replayed(tmp_path / "a.navrec")
    assert counts(replay)[1:] == (0, 0) and {"patrol", "attack", "hide"} <= {name for _, name in replay.subjects}


@pytest.mark.parametrize("dress", [None, EveryMethod, FourMethods])
def test_nothing_changes_for_any_node_whole_or_spread_over_frames(dress, tmp_path):
    project = storage.load(Project, EVERY_NODE)
    config, scene = to_data(storage.config_of(project)), Scene(project)
    markup = ("tagged_obstacles", "in_area", "chokepoint", "things")  # The last is a query that needs some.
    for name, query in list(config["queries"].items()):
        if dress is FourMethods and any(f'"{kind}"' in json.dumps(query) for kind in markup):
            del config["queries"][name]
    with Runtime(config, dress(scene._world()) if dress else scene, record=tmp_path / "a.navrec") as runtime:
        runtime.observe(
            GameEntity(one.id, one.position, tags=one.tags, attributes=one.attributes) for one in project.entities
        )
        for name in config["queries"]:
            runtime.run(name, project.preview.agent, target=project.preview.target)
            job = runtime.start(name, project.preview.agent, target=project.preview.target)
            while not job.done:
                runtime.work(0)
    assert counts(replayed(tmp_path / "a.navrec")) == (2 * len(config["queries"]), 0, 0)


@pytest.mark.parametrize("seed", range(12))
def test_nothing_changes_for_a_selector_with_memory_stickiness_or_a_budget(seed, tmp_path):
    rules, me, rivals, script = random_scenario(seed)
    perception = {"sight_range": 6, "lose_sight_range": 9, "field_of_view": 200, "hearing_range": 2, "memory": 1}
    rules |= {"perception": perception} if seed % 2 else {}
    rules |= {"mode": {"type": "continuous", "interval": 0.4, "per_tick": 1}} if seed % 3 == 0 else {}
    project = scenarios.scenario(rules, rivals, *script, me=me)
    played = played_into(tmp_path / "a.navrec", project, Baker().world(project.level))
    assert counts(replayed(tmp_path / "a.navrec"))[1:] == (0, 0)
    assert replayed(tmp_path / "a.navrec").decisions >= played.histories["me"].evaluated.sum() > 0


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ((*GO, "tests", 1, "score", "weight"), 3.5),
        ((*GO, "tests", 0, "filter"), {"equals": False}),
        ((*GO, "generator", "half_size"), 2),
        ((*GO, "tests", 0), {"id": "near", "type": "distance", "context": "self", "filter": {"min": 3}}),
        ((*PICK, "tests", 1, "score", "weight"), -0.4),
        (("controllers", "mood", "layers", 0, "biases"), [-3, 0]),
        (("controllers", "mood", "inputs", 0, "scale"), 0.6),
    ],
)
def test_an_edit_changes_exactly_what_a_game_with_that_config_decides_otherwise(path, where, value):
    before, after, replay = play(), play(edited(where, value)), replayed(path, edited(where, value))
    wanted = {key: [before[key], after[key]] for key in before if before[key] != after[key]}
    found = {
        (one["time"], one["kind"]): [one["was"], one["now"]]
        for one in json.loads(json.dumps(replay.to_json()))["changes"]
    }
    assert found == wanted and replay.unknown == 0
    assert wanted or where[-1] == "half_size"


@pytest.mark.parametrize(
    ("where", "value", "count"),
    [
        ((*GO, "tests", 0), ROOM, 40),
        ((*GO, "generator", "half_size"), 5, 40),
        ((*GO, "tests", 0, "item_height"), 0.5, 40),
        (("selectors", "pick", "perception"), {"sight_range": 50}, 40),
    ],
)
def test_what_needs_other_answers_is_unknown_unless_there_is_a_level(path, where, value, count):
    config, level = edited(where, value), Baker().world(Project.parse({"level": LEVEL}).level)
    assert counts(replayed(path, config)) == (120, 0, count)
    assert replayed(path, config, level).unknown == 0


def test_the_level_fills_in_only_what_was_not_recorded(path):
    """It has no wall, so by its own answers nowhere is hidden."""
    level = Baker().world(Project.parse({"level": LEVEL | {"obstacles": []}}).level)
    hiding = HIDDEN | {"combine": "min", "filter": {"equals": False}}

    def picks(*tests):
        return [one.now for one in replayed(path, edited((*GO, "tests"), [*tests]), level).changes]

    assert picks(hiding, ROOM) == picks(hiding) and all(picks(hiding))
    assert picks(hiding | {"item_height": 0.5}) == [None] * 40


def test_the_command_reports_and_exits_with_1_on_a_change(path, navscope, write):
    same = navscope("replay", path, "--json")
    assert (same.status, same.json) == (0, {"decisions": 120, "changed": 0, "unknown": 0, "changes": []})
    config = write(edited(("controllers", "mood", "layers", 0, "biases"), [-3.9, 0]), "export.json")
    changed = navscope("replay", path, "--config", config, "--json")
    first = {"time": 0.75, "agent": "me", "kind": "controller", "name": "mood", "was": "fight", "now": "flee"}
    assert (changed.status, changed.json["changes"][0]) == (1, first)
    assert "0.75 s  me, mood: fight → flee" in (text := navscope("replay", path, "--config", config).out)
    assert "is not simulated" in text

    write(edited((*GO, "tests", 0), ROOM), "export.json")
    unknown = navscope("replay", path, "--config", config, "--json")
    assert (unknown.status, unknown.json["unknown"]) == (0, 40) and "needs the room from walls" in unknown.err
    level = write({"format": "navscope-project", "version": 1, "level": LEVEL})
    assert navscope("replay", path, "--config", config, "--level", level, "--json").json["unknown"] == 0
    assert "queries.go.options" in navscope("replay", path, "--config", write(edited(GO[:3], []))).refusal


def test_simulate_records_and_prints_the_same(navscope, write):
    arena = write(examples()["arena"].read_text(encoding="utf-8"))
    plain = navscope("simulate", arena, "--seconds", 3, "--json")
    for _ in range(2):
        assert navscope("simulate", arena, "--seconds", 3, "--json", "--record", "a.navrec").json == plain.json
    assert navscope("replay", "a.navrec").status == 0
    assert "would replace the input" in navscope("simulate", arena, "--record", arena).refusal
    assert "would replace a recording" in navscope("export", arena, "-o", "a.navrec").refusal
