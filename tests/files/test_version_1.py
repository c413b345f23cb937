"""Files of version 1 open, and mean the same, for ever. Never rewrite the fixtures to make this pass."""

import json
from pathlib import Path

import pytest

from navscope.model import Scene
from navscope.model.project import storage
from navscope.model.project.project import Project

FOLDER = Path(__file__).parents[1] / "fixtures" / "v1"
PROJECTS = sorted(FOLDER.glob("project*.json"))
PINNED = json.loads((FOLDER / "results.json").read_bytes())


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.name)
def test_a_project_opens_whole(path, tmp_path):
    project = storage.load(Project, path)
    assert list(project.faults()) == []
    storage.save(project, tmp_path / "saved.json")
    assert storage.load(Project, tmp_path / "saved.json") == project


@pytest.mark.parametrize(
    ("name", "config"), [("project.json", "config.json"), *((name, None) for name in PINNED["picks"])]
)
def test_queries_pick_the_same(name, config):
    scene = Scene.load(FOLDER / name, config=config and FOLDER / config)
    for query, rows in PINNED["picks"][name].items():
        picks = [[*point.position, point.total] for point in scene.run(query).picked]
        assert picks == [pytest.approx(row, abs=1e-6) for row in rows], query


def test_the_scenario_plays_the_same(navscope):
    agents = navscope("simulate", FOLDER / "project.json", "--json").json["agents"]
    for name, pinned in PINNED["agents"].items():
        assert [[switch["time"], switch["to"]] for switch in agents[name]["switches"]] == pinned["switches"]
        assert agents[name]["position"] == pytest.approx(pinned["position"], abs=1e-6)


@pytest.mark.parametrize("name", ["project.json", "config.json"])
def test_controllers_decide_the_same(navscope, name):
    for controller, (inputs, outputs) in PINNED["decisions"].items():
        (row,) = navscope("decide", FOLDER / name, "--controller", controller, *inputs, "--json").json
        assert row["outputs"] == pytest.approx(outputs, abs=1e-6)
