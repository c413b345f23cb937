"""`navscope export`, and running what it wrote."""

import json
from pathlib import Path

import pytest

from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.rules import Config
from navscope.model.rules.text import from_data
from navscope.projects import examples


@pytest.fixture
def exported(navscope, write):
    def export(project):
        assert navscope("export", write(project), "-o", "game.json", "--json").json["output"] == "game.json"
        return json.loads(Path("game.json").read_bytes())

    return export


def test_a_config_has_the_queries_and_only_the_contexts_they_need(exported, yard):
    config = exported(yard | {"editor": {"view": [1, 2, 30]}})
    assert (config["format"], config["version"]) == ("navscope-config", 1)
    assert (list(config["queries"]), config["contexts"]) == (["approach"], {"enemies": {"tag": "enemy"}})
    assert not config.keys() & {"level", "entities", "editor", "preview"}


def test_selectors_bring_their_contexts_and_controllers_come_along(exported, yard):
    near = {"id": "near", "type": "distance", "context": "home", "score": {}, "current": {"grace": 2}}
    play = {"candidates": "pets", "perception": {"sight_range": 9}, "profiles": [{"name": "only", "tests": [near]}]}
    yard["contexts"] |= {"home": {"entities": ["guard"]}, "unused": {"tag": "pet"}}
    yard |= {"selectors": {"play": play}, "simulation": {"tick": 0.1}}
    yard["controllers"] = {"brain": {"type": "utility", "inputs": [{"name": "fear"}], "actions": ["stay", "go"]}}
    config = exported(yard)
    assert config["controllers"]["brain"]["actions"] == ["stay", "go"]
    assert config["controllers"]["brain"]["inputs"][0]["scale"] == 1
    assert list(config["contexts"]) == ["enemies", "pets", "home"]
    assert "simulation" not in config
    assert storage.load(Config, Path("game.json")).selectors == storage.load(Project, Path("yard.json")).selectors
    # A game need not know the defaults.
    assert config["selectors"]["play"]["mode"]["interval"] == 0
    assert config["selectors"]["play"]["profiles"][0]["switch_ratio"] == 1


def test_a_half_built_selector_is_not_exported(navscope, write, yard):
    project = write(yard | {"selectors": {"play": {"candidates": "pets"}}})
    assert "selectors.play.profiles" in navscope("export", project, "-o", "game.json").refusal
    assert not Path("game.json").exists()


@pytest.mark.parametrize("query", ["take_cover", "sniper"])
def test_an_export_gives_the_same_trace_as_its_project(navscope, tmp_path, query):
    project, config = examples()["courtyard"], tmp_path / "game.json"
    assert navscope("export", project, "-o", config).status == 0
    run = ("run", project, "--query", query, "--trace", "--json")
    assert navscope(*run, "--config", config).json == navscope(*run).json


@pytest.mark.parametrize(("contexts", "x"), [({}, 4.5), ({"enemies": {"tag": "pet"}}, 2.5)])
def test_queries_come_from_the_config_and_the_projects_contexts_win(navscope, write, exported, yard, contexts, x):
    exported(yard)
    level = write(yard | {"queries": {}, "contexts": contexts})
    outcome = navscope("run", level, "--config", "game.json", "--json")
    assert outcome.json["picked"][0]["position"] == [x, 3.5, 0]


def test_with_a_config_an_error_names_the_file_that_is_at_fault(navscope, write, exported, yard):
    config = exported(yard)
    run = ("run", "yard.json", "--config", "game.json")
    assert navscope(*run, "--agent", "gaurd").refusal.startswith("yard.json with game.json: unknown entity")
    config["queries"]["approach"]["options"][0]["tests"][0]["context"] = "enemys"
    write(config, "game.json")
    assert navscope(*run).refusal.startswith("game.json: queries.approach.options[0].tests[0].context")
    write(yard | {"preview": {"agent": "gaurd"}})
    assert navscope(*run).refusal.startswith("yard.json: preview.agent")


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("./yard.json", "would replace the input"),
        ("absent/game.json", "no such folder"),
        (".", "not a plain file"),
    ],
)
def test_a_bad_output_is_refused_and_the_project_is_untouched(navscope, write, yard, output, words):
    project = write(yard)
    assert words in navscope("export", project, "-o", output).refusal
    assert json.loads(project.read_bytes()) == yard


@pytest.fixture
def camp(yard):
    """`retreat` builds on `posts` through a context, and that on `approach` through a generator."""
    far = {"id": "far", "type": "distance", "context": "posts", "score": {}}
    yard["contexts"]["posts"] = {"query": "posts"}
    yard["queries"] |= {
        "draft": {},
        "posts": {"options": [{"name": "all", "generator": {"type": "query", "query": "approach"}}]},
        "retreat": {"options": [{"name": "here", "generator": {"type": "current"}, "tests": [far]}]},
    }
    yard["selectors"] = {"play": {"candidates": "pets", "profiles": [{"name": "any"}]}}
    yard["controllers"] = {"brain": {"type": "utility", "inputs": [{"name": "fear"}], "actions": ["stay", "go"]}}
    return yard


@pytest.mark.parametrize(
    ("choice", "queries", "others", "contexts"),
    [
        ("--query approach", ["approach"], [], ["enemies"]),
        ("--query retreat", ["approach", "posts", "retreat"], [], ["enemies", "posts"]),
        ("--selector play --controller brain", [], ["play", "brain"], ["pets"]),
        ("--query posts --query approach --selector play", ["approach", "posts"], ["play"], ["enemies", "pets"]),
    ],
)
def test_what_is_chosen_brings_what_it_builds_on(navscope, write, camp, choice, queries, others, contexts):
    assert navscope("export", write(camp), "-o", "game.json", *choice.split()).status == 0
    config = storage.load(Config, Path("game.json"))
    assert (list(config.queries), [*config.selectors, *config.controllers]) == (queries, others)
    assert list(config.contexts) == contexts
    assert list(config.requires.contexts) == [name for name in contexts if name != "posts"]


def test_a_choice_must_exist_and_be_whole(navscope, write, camp):
    export = ("export", write(camp), "-o", "game.json")
    assert 'did you mean "retreat"' in navscope(*export, "--query", "retret").refusal
    assert "queries.draft" in navscope(*export).refusal
    camp["queries"]["approach"]["options"] = []
    write(camp)
    assert 'in "approach"' in navscope(*export, "--query", "retreat").refusal


def test_a_config_lists_what_the_game_must_supply(exported, yard, option):
    weight = {"attribute": "nerve", "from": [0, 1], "to": [0, 2]}
    option["when"] = {"attribute": "ammo", "min": 1}
    option["generator"] = {
        "type": "merge",
        "generators": [{"type": "tagged_entities", "context": "self", "radius": 5, "tag": "post"}],
    }
    option["tests"] += [
        {"id": "rich", "type": "attribute", "name": "gold", "score": {"weight": weight}},
        {"id": "off", "type": "distance", "context": "pets", "enabled": False, "when": {"attribute": "unused"}},
    ]
    mode = {"type": "reactive", "events": ["alarm", "target_lost"]}
    profile = {"name": "any", "tests": [{"id": "hurt", "type": "threat", "score": {}}]}
    yard["selectors"] = {"foe": {"candidates": "enemies", "mode": mode, "profiles": [profile]}}
    inputs = [{"name": "fear"}, {"name": "life", "attribute": "health"}, {"name": "foes", "sense": "enemies"}]
    yard["controllers"] = {"brain": {"type": "utility", "inputs": inputs, "actions": ["stay", "go"]}}
    assert exported(yard)["requires"] == {
        "contexts": ["enemies"],
        "attributes": ["ammo", "fear", "gold", "health", "nerve"],
        "events": ["alarm", "damaged"],
        "tags": ["enemy", "post"],
    }


def test_a_config_without_requirements_runs(navscope, write, exported, yard):
    config = exported(yard)
    del config["requires"]
    assert navscope("run", "yard.json", "--config", write(config, "game.json")).status == 0


def test_a_config_that_would_read_back_differently_is_not_written(navscope, write, yard, monkeypatch):
    monkeypatch.setattr(
        "navscope.model.rules.text.format_json", lambda data: json.dumps(data).replace('"low"', '"high"')
    )
    assert "would not read back" in navscope("export", write(yard), "-o", "game.json").refusal
    assert not Path("game.json").exists()


def test_a_config_opens_back_into_a_project(camp):
    source = from_data(Project, camp)
    config = storage.config_of(source, queries=["retreat"], selectors=["play"], controllers=["brain"])
    own = {"queries": {"mine": {}, "approach": {}}, "contexts": {"enemies": {"tag": "orc"}}}
    project = Project.empty().changed(**own)
    merged = storage.project_with(project, config)
    assert list(merged.queries) == ["mine", "approach", "posts", "retreat"]
    assert merged.queries["approach"] == source.queries["approach"]
    assert (merged.selectors, merged.controllers) == (source.selectors, source.controllers)
    assert (list(merged.contexts), merged.contexts["enemies"].tag) == (["enemies", "pets", "posts"], "orc")
