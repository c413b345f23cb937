"""Saving loses nothing and is stable."""

import json
from pathlib import Path

import pytest

from navscope.model import InputError
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_text
from navscope.projects import examples


def saved_again(path):
    storage.save(storage.load(Project, path), path)
    return json.loads(path.read_bytes())


def keys_reversed(value):
    if isinstance(value, dict):
        return {key: keys_reversed(value[key]) for key in reversed(value)}
    return [keys_reversed(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", examples())
def test_save_then_load_changes_nothing(name, tmp_path):
    project, path = storage.load(Project, examples()[name]), tmp_path / "saved.json"
    storage.save(project, path)
    first = path.read_bytes()
    assert storage.load(Project, path) == project
    saved_again(path)
    assert path.read_bytes() == first


def test_the_order_of_fields_in_the_source_does_not_matter(yard):
    del yard["contexts"]["pets"]  # names, unlike fields, keep their author's order
    one, other = (from_text(Project, json.dumps(data)) for data in (yard, keys_reversed(yard)))
    assert to_text(one) == to_text(other)


def test_moving_an_entity_changes_one_line(yard):
    before = to_text(from_text(Project, json.dumps(yard))).splitlines()
    yard["entities"][0]["position"] = [4, 0.1 + 0.2]
    after = to_text(from_text(Project, json.dumps(yard))).splitlines()
    assert [new.strip() for old, new in zip(before, after, strict=True) if old != new] == [
        '"position": [4, 0.30000000000000004]'
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_is_read_and_plain_utf8_is_written(write, yard, encoding):
    path = write("")
    text = json.dumps(yard | {"name": "Двор 庭"}, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    saved_again(path)
    assert path.read_bytes().startswith(b"{\n")
    assert '"name": "Двор 庭"'.encode() in path.read_bytes()


def test_sections_that_are_only_kept_survive(write, yard):
    kept = {
        "expectations": [{"name": "closer", "query": "approach", "prefer": [4, 3], "over": [2, 3]}],
        "editor": {"nodes": {"approach": [[10, 20]]}, "grid": False, "empty": {}, "camera": None},
    }
    saved = saved_again(write(yard | kept))
    assert {key: saved[key] for key in kept} == kept


def test_a_controller_is_saved_with_its_examples_and_exact_weights(write, yard):
    brain = {
        "inputs": [{"name": "fear", "min": 0, "max": 2}],
        "actions": ["stay", "go"],
        "recipe": "book",
        "hidden": [],
        "examples": [{"inputs": [1.5], "action": "go"}],
        "layers": [{"weights": [[0.1 + 0.2, -1e-12]], "biases": [1 / 3, 0]}],
    }
    saved = saved_again(write(yard | {"controllers": {"brain": brain}}))["controllers"]["brain"]
    assert {key: saved[key] for key in brain} == brain


def test_a_scenario_is_saved_as_it_was_written(write, yard):
    seen = {"id": "seen", "type": "visible", "context": "self", "filter": {"equals": True}, "current": {"grace": 1}}
    hurt = {"name": "hurt", "when": [{"has_target": True}], "current_bonus": 0.1, "min_time": 2, "tests": [seen]}
    yard["selectors"] = {
        "threat": {
            "candidates": "enemies",
            "perception": {"sight_range": 9, "memory": 2},
            "mode": {"type": "reactive", "events": ["damaged"]},
            "profiles": [hurt],
        },
        "draft": {"candidates": "pets", "mode": {"type": "continuous"}},
    }
    script = [
        {"time": 2, "entity": "dog", "remove": True},
        {"time": 1, "entity": "guard", "event": "ouch", "damage": 0, "source": "dog", "set": {"health": 0}},
    ]
    yard["simulation"] = {"tick": 0.1, "duration": 5, "script": script}
    route = {"points": [[1, 2]], "speed": 1.5, "loop": "bounce", "times": [3]}
    yard["entities"][0] |= {"route": route, "agent": {"selector": "threat"}}
    saved = saved_again(write(yard))
    for key in ("selectors", "simulation", "entities"):
        assert saved[key] == yard[key]


def test_no_projection_is_not_taken_for_the_default_one(write, yard, option):
    option["projection"] = None
    assert saved_again(write(yard))["queries"]["approach"]["options"][0]["projection"] is None


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda query: query.pop("options"), "no options"),
        (lambda query: query["options"][0].pop("generator"), "needs a generator"),
        (lambda query: query["options"][0]["tests"][0].pop("score"), "a filter, a score or both"),
        (lambda query: query["options"][0]["tests"][0].update(context="allies"), "unknown context"),
        (lambda query: query.pop("params"), "unknown parameter"),
    ],
)
def test_a_half_built_query_is_saved_but_neither_run_nor_exported(navscope, write, yard, spoil, words):
    spoil(yard["queries"]["approach"])
    path = write(yard)
    project = storage.load(Project, path)
    saved_again(path)
    assert storage.load(Project, path) == project
    assert words in navscope("run", path).refusal
    assert words in navscope("export", path, "-o", "game.json").refusal
    assert not Path("game.json").exists()


def test_a_half_built_query_does_not_stop_the_others(navscope, write, yard):
    yard["queries"]["draft"] = {}
    assert navscope("run", write(yard), "--query", "approach").status == 0


def test_a_project_keeps_its_previous_file_and_a_config_does_not(navscope, write, yard):
    path = write(yard)
    before = path.read_bytes()
    saved_again(path)
    assert navscope("export", path, "-o", write("{}", "game.json")).status == 0
    assert {one.name: one.read_bytes() for one in Path().glob("*.bak")} == {"yard.json.bak": before}


def test_the_schema_key_stays_first_and_is_not_exported(write, yard):
    path = write(yard | {"$schema": "../project.schema.json"})
    assert next(iter(saved_again(path).items())) == ("$schema", "../project.schema.json")
    assert "$schema" not in to_text(storage.config_of(storage.load(Project, path)))


def test_a_file_too_large_to_open_again_does_not_replace_the_old_one(write, yard, monkeypatch):
    monkeypatch.setattr(storage, "FILE_LIMIT", 100)
    with pytest.raises(InputError, match=r"yard\.json: .* bytes is past the limit"):
        saved_again(write(yard))
    assert json.loads(Path("yard.json").read_bytes()) == yard
