"""Queries, selectors and controllers through the public runtime."""

import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.sketches import option

import navscope.model
from navscope.model import GameEntity, InputError, Runtime, Scene
from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.stepper import Stepper
from navscope.projects import examples

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "runtime.md").read_text(encoding="utf-8")
NEAR = {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 10], "prefer": "low"}}
NEAREST = option(NEAR, generator={"type": "entities", "context": "enemies"})
AT_TARGET = option(generator={"type": "entities", "context": "target"})


def selector(*tests, **fields):
    return {"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [NEAR, *tests]}]} | fields}


def test_the_page_s_code_prints_what_it_says_and_loads_numba_only_for_a_level():
    *own_world, on_a_level = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    light = "import sys; assert not {'numba', 'dearpygui'} & sys.modules.keys()"
    code = "\n".join([*own_world, light, on_a_level])
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", code), done.stderr


def test_the_page_names_all_that_is_public():
    members = [name for kind in (Runtime, navscope.model.Job) for name in vars(kind) if not name.startswith("_")]
    assert [name for name in [*members, "GameEntity", "Job", "World"] if not re.search(rf"[`.]{name}[`(]", PAGE)] == []


def exported(name, tmp_path):
    project = storage.load(Project, examples()[name])
    storage.save(storage.config_of(project), tmp_path / "config.json")
    scene = Scene(project)
    return project, scene, Runtime(tmp_path / "config.json", scene)


def test_on_a_scene_it_gives_what_the_scene_gives(tmp_path):
    _, scene, runtime = exported("courtyard", tmp_path)
    before = runtime.run("take_cover", "guard", target="player").picked
    scene.move_obstacle("crate", (-1, 3))
    scene.move_entity("raider", (20, 26))
    after = runtime.run("take_cover", "guard", target="player", params={"radius": np.float32(8)})
    assert after.to_json(trace=True) == scene.run("take_cover", params={"radius": 8}).to_json(trace=True)
    assert after.picked != before


@pytest.mark.parametrize("example", ["reactive", "dither"])
def test_a_selector_chooses_as_in_the_simulation(example, tmp_path):
    project, _, runtime = exported(example, tmp_path)
    stepper = Stepper(project, LevelWorld(project.level), 200, 0)
    state, ours, theirs = stepper.start(), [], []
    for tick in range(200):
        stepper.step(state)
        now = project.simulation.time_of(tick)
        present = state.entities.values()
        runtime.observe(
            [GameEntity(e.id, e.position, facing=e.facing, tags=e.tags, attributes=e.attributes) for e in present],
            time=now,
        )
        for name in stepper.behaviours:
            for hit in state.agents[name].hits:
                if hit.time == now:
                    runtime.hit(name, hit.source, hit.damage)
            ours.append(runtime.select(state.entities[name].agent.selector, name, events=state.events.get(name, ())))
            theirs.append(state.agents[name].target)
    assert ours == theirs
    assert len(set(ours)) > 1


def test_contexts_come_from_tags_lists_or_the_call(started):
    runtime = started(NEAREST)
    assert runtime.run("main", "me").picked[0].entity == "near"
    assert runtime.run("main", "me", contexts={"enemies": {"far"}}).picked[0].entity == "far"
    assert runtime.run("main", "me", contexts={"enemies": []}).picked == []
    runtime = started(NEAREST, contexts={"enemies": {"entities": ["gone", "far"]}})
    assert runtime.run("main", "me").picked[0].entity == "far"


def test_a_hit_wakes_a_reactive_selector_once(started, cast):
    threat = {"id": "threat", "type": "threat", "half_life": 1, "score": {"range": [0, 10]}}
    runtime = started(selectors=selector(threat, mode={"type": "reactive", "events": ["damaged", "look"]}))
    assert runtime.select("prey", "me") == "near"
    runtime.hit("me", "far", 10)
    assert runtime.select("prey", "me") == "far"
    runtime.observe(time=10)
    assert runtime.select("prey", "me") == "far"
    assert runtime.select("prey", "me", events=["look"]) == "near"


def test_a_query_aims_where_the_target_was_last_sensed_until_memory_is_cleared(started, cast):
    runtime = started(AT_TARGET, selectors=selector(perception={"sight_range": 5, "memory": 9}))
    runtime.select("prey", "me")
    cast[1].position = (-7, 0)
    runtime.observe(cast, time=2)
    assert runtime.select("prey", "me") == "near"
    assert runtime.run("main", "me", selector="prey").picked[0].position[:2] == (5, 0)
    assert runtime.run("main", "me", target="near").picked[0].position[:2] == (-7, 0)
    runtime.observe(time=1)
    assert runtime.select("prey", "me") is None


def test_an_agent_that_leaves_comes_back_with_no_target(started, cast):
    runtime = started(AT_TARGET, selectors=selector())
    runtime.select("prey", "me")
    runtime.observe(cast[1:])
    runtime.observe(cast)
    assert runtime.run("main", "me", selector="prey").picked == []


def test_a_controller_senses_what_it_is_not_given(started):
    inputs = [{"name": "health"}, {"name": "gap", "sense": "target_distance", "max": 10}]
    scores = [
        {"action": "stay", "input": "health", "score": {"weight": 0.5}},
        {"action": "go", "input": "gap", "score": {}},
    ]
    mood = {"type": "utility", "inputs": inputs, "actions": ["stay", "go"], "considerations": scores}
    runtime = started(controllers={"mood": mood}, selectors=selector())
    assert runtime.decide("mood", "me", selector="prey") == "go"
    runtime.select("prey", "me")
    assert runtime.decide("mood", "me", selector="prey") == "stay"
    assert runtime.decide("mood", "me", selector="prey", inputs={"health": 0.5}) == "go"
    assert runtime.decide("mood", inputs={"health": 1, "gap": 4}) == "stay"
    with pytest.raises(InputError, match='"gap" a value, or name an agent and its selector'):
        runtime.decide("mood", "me")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda ai: ai.start("mian", "me"), 'did you mean "main"'),
        (lambda ai: ai.start("main", "me", params={"x": 1}), 'unknown parameter "x"'),
        (lambda ai: ai.run("main", "mee"), 'unknown entity "mee"'),
        (lambda ai: ai.run("main", GameEntity("me", (0, 0))), "expected an entity's id"),
        (lambda ai: ai.run("main", "me", seed=0.5), "seed: expected a whole number"),
        (lambda ai: ai.run("main", "me", target="far", selector="prey"), "not both"),
        (lambda ai: ai.run("main", "me", contexts={"enemys": []}), 'did you mean "enemies"'),
        (lambda ai: ai.run("main", "me", contexts={"enemies": "far"}), "contexts.enemies: expected a list"),
        (lambda ai: ai.select("prey", "me", events="damaged"), "events: expected a list"),
        (lambda ai: ai.observe([GameEntity("a", (math.nan, 0))]), "entities[0].position[0]: expected a finite"),
        (lambda ai: ai.observe([GameEntity("a", 3)]), "position: expected [x, y]"),
        (lambda ai: ai.observe([GameEntity("a", (0, 0), tags="enemy")]), "tags: expected a list"),
        (lambda ai: ai.observe([GameEntity("a", (0, 0))] * 2), 'duplicate id "a"'),
        (lambda ai: ai.observe([{"id": "a"}]), "expected a GameEntity"),
        (lambda ai: ai.work(math.nan), "seconds: expected a number"),
    ],
)
def test_a_wrong_call_is_named_and_changes_nothing(started, call, words):
    runtime = started(NEAREST, selectors=selector())
    with pytest.raises(InputError, match=re.escape(words)):
        call(runtime)
    assert runtime.run("main", "me").picked[0].entity == "near"


def test_a_faulty_config_is_refused_on_loading(export, world):
    with pytest.raises(InputError, match=r"config\.json: selectors\.prey\.candidates: unknown context"):
        Runtime(export(selectors=selector(candidates="foes")), world)
    with pytest.raises(InputError, match='this is a "navscope-project" file'):
        Runtime(examples()["courtyard"], world)
