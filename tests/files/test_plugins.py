"""Generators and tests from plugins, and projects whose plugin is missing."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from navscope.model import InputError, Scene, plugins
from navscope.model.declare import plugin_loading
from navscope.model.project import edits, node_edits, storage
from navscope.model.project.project import Project
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS
from navscope.model.rules.text import from_data, to_text

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
EXAMPLE = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
OPTION = ("queries", "approach", "options", 0)

WITH_THE_PLUGIN = """
import json, sys
from pathlib import Path
from navscope.model import Scene
from navscope.model.project import schemas, storage
from navscope.model.project.project import Project

early = "mygame_queries" in sys.modules
project = storage.load(Project, Path("yard.json"))
storage.save(project, Path("saved.json"))
storage.save(storage.config_of(project), Path("game.json"))
result = Scene.load("yard.json", config="game.json").run().to_json(trace=True)
print(json.dumps({"early": early, "result": result, "schema": json.loads(schemas.schema_text("config"))}))
"""


def install(folder, name, module, source):
    (info := folder / f"{module}-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n", encoding="utf-8")
    (info / "entry_points.txt").write_text(f"[navscope.plugins]\n{name} = {module}\n", encoding="utf-8")
    (folder / f"{module}.py").write_text(source, encoding="utf-8")


@pytest.fixture(autouse=True)
def no_plugins_yet(monkeypatch):
    monkeypatch.setattr(plugin_loading, "_failures", None)
    for family in (TESTS, GENERATORS):
        monkeypatch.setattr(family, "_members", dict(family._members))


@pytest.fixture
def warm(yard):
    yard["entities"].append({"id": "fire", "position": [0.5, 3.5], "attributes": {"temperature": 100}})
    yard["contexts"]["fires"] = {"entities": ["fire"]}
    yard["queries"]["approach"]["options"] = [json.loads(EXAMPLE["json"])]
    return yard


def test_the_documented_plugin_works_once_installed(write, warm, tmp_path):
    ((name, module),) = tomllib.loads(EXAMPLE["toml"])["project"]["entry-points"]["navscope.plugins"].items()
    install(tmp_path / "site", name, module, EXAMPLE["python"])
    install(tmp_path / "site", "broken", "broken_queries", "import absent_library")
    write(warm)
    paths = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-c", WITH_THE_PLUGIN]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True)
    assert re.fullmatch(r'warning: the plugin "broken" .*absent_library.*\n', done.stderr)
    found = json.loads(done.stdout)
    assert not found["early"]
    points = found["result"]["trace"][0]["points"]
    assert [(point["position"][0], point["values"]["heat"]) for point in points] == [(2.5, 80), (1.5, 90), (0.5, 100)]
    heat = found["schema"]["$defs"]["test.mygame.heat"]
    assert (heat["title"], heat["properties"]["reach"]["default"]) == ("Heat", 8)
    requires = json.loads(Path("game.json").read_bytes())["requires"]
    assert (requires["attributes"], requires["plugins"]) == (["temperature"], ["mygame.heat", "mygame.trail"])

    # This process lacks the plugin.
    storage.save(storage.load(Project, Path("saved.json")), Path("again.json"))
    assert Path("again.json").read_bytes() == Path("saved.json").read_bytes()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("raise SystemExit('no licence')", "SystemExit: no licence"),
        ("def (", "SyntaxError"),
        ("plugins.test('first.one', 'Again')(print)", 'already is a test called "first.one"'),
        ("plugins.test('distance', 'Again')(print)", "a dot"),
        ("plugins.test('second.x', 'X', fields={'score': plugins.flag(True)})(print)", 'a field called "score"'),
        ("plugins.test('second.x', 'X', fields={'n': plugins.number(0, least=1)})(print)", "at least 1"),
    ],
)
def test_a_bad_plugin_is_reported_and_left_out_whole(tmp_path, monkeypatch, caplog, mistake, words):
    built_in = dict(TESTS._members)
    for name, last in {"first": "", "second": mistake, "third": ""}.items():
        source = f"from navscope.model import plugins\nplugins.test('{name}.one', '{name}')(print)\n{last}"
        install(tmp_path, name, f"{name}_{tmp_path.name}", source)
    monkeypatch.syspath_prepend(tmp_path)
    assert {kind: one.title for kind, one in TESTS.members.items() if built_in.get(kind) is not one} == {
        "first.one": "first",
        "third.one": "third",
    }
    assert words in plugin_loading.load_plugins()["second"]
    assert words in caplog.text
    assert 'plugin "second", which could not be loaded' in TESTS.parse({"id": "a", "type": "second.one"}).fault()
    assert 'did you mean "first.one"' in TESTS.parse({"id": "a", "type": "first.noe"}).fault()


def test_a_new_node_has_a_form_and_its_fields_reach_the_function(yard):
    fields = {"title": plugins.choice(["x", "y"]), "flip": plugins.flag(False), "past": plugins.number(3)}

    @plugins.test("mygame.beyond", "Beyond", fields=fields, yes_no=True, context=False)
    def beyond(points, members, world, title, flip, past):
        """Past a line."""
        return 7 * ((points.positions[:, "xy".index(title)] > past) != flip)

    project, kind = from_data(Project, yard), TESTS.members["mygame.beyond"]
    assert (kind.title, kind.summary(), kind.slots()["flip"].hint.label) == ("Beyond", "Past a line.", "Flip")
    test = node_edits.fresh(kind, project, OPTION[:2]).changed(flip=True, past={"param": "radius"})
    scene = Scene(node_edits.add_test(project, OPTION[:2], test, ()).project)
    assert [scene.run(params={"radius": radius}).picked[0].position[0] for radius in (2, 3)] == [1.5, 2.5]


@pytest.mark.parametrize(
    ("declare", "function", "words"),
    [
        (plugins.test, lambda *_: 1 / 0, r"failed at .*test_plugins.py, line \d+: ZeroDivisionError"),
        (plugins.test, lambda *_: np.zeros((2, 9)), r"shape \(2, 9\) for 1 member and 9 points"),
        (plugins.test, lambda *_: None, r"shape \(\)"),
        (plugins.test, lambda *_: "hot", "ValueError"),
        (plugins.generator, lambda *_: [[1, 2, 3]], r"not rows of \(x, y\)"),
        (plugins.generator, lambda *_: [[1, np.nan]], "no number"),
    ],
)
def test_a_functions_mistake_is_a_message_on_its_node(yard, option, declare, function, words):
    declare("mygame.odd", "Odd")(function)
    node = option["tests"][0] if declare is plugins.test else option["generator"]
    for key in ("half_size", "spacing"):
        node.pop(key, None)
    node["type"] = "mygame.odd"
    with pytest.raises(
        InputError, match=rf'options\[0\]\.(tests\[0\]|generator): the plugin\'s "mygame.odd" .*{words}'
    ):
        Scene(from_data(Project, yard)).run()


def test_a_missing_plugin_is_named_until_its_node_is_muted(navscope, write, yard, option):
    option["tests"].append({"id": "heat", "type": "mygame.heat", "score": {}})
    for command in (["run"], ["export", "-o", "game.json"]):
        message = navscope(*command, write(yard)).refusal
        assert message.endswith(
            'tests[1].type: the test "mygame.heat" needs the plugin "mygame", which is not installed'
        )
    option["tests"][1]["enabled"] = False
    assert navscope("run", write(yard)).status == navscope("export", "yard.json", "-o", "game.json").status == 0
    option["generator"] = {"type": "merge", "generators": [{"type": "other.trail"}]}
    assert 'generators[0].type: the generator "other.trail" needs' in navscope("run", write(yard)).refusal


def test_a_missing_plugins_data_survives_edits(warm):
    own = {"z": 1.0, "kind": None, "a": {"deep": [[], {}, 2.0, "Двор"]}, "describe": "", "self": 0}
    warm["queries"]["approach"]["options"][0]["tests"][0] |= own
    project, node = from_data(Project, warm), (*OPTION, "tests", 0)
    project = edits.rename(project, ("contexts", "fires"), "hearths").project
    project, node = node_edits.unwire(*node_edits.toggle_mute(*node_edits.duplicate_node(project, node)))
    project = node_edits.delete_node(project, (*OPTION, "tests", 0)).project
    saved = json.loads(to_text(project))
    (test,) = saved["editor"]["unwired"]["approach"]
    head = {"id": "heat_2", "type": "mygame.heat", "context": "hearths", "reach": 10}
    assert json.dumps(test) == json.dumps(head | own | {"score": {"weight": 1}, "enabled": False})
    assert "tests" not in saved["queries"]["approach"]["options"][0]
    assert "mygame.heat" in project.editor.unwired["approach"][0].describe()


def test_the_public_names_are_documented():
    assert [name for name in plugins.__all__ if not re.search(rf"`{name}[(`]", PAGE)] == []
