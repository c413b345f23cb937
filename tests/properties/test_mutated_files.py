"""However a file is spoilt, it gives a result or an InputError."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from support.properties import cases, chances, damaged, mutate

from navscope.model import InputError, Scene
from navscope.model.level.world import LevelWorld
from navscope.model.neuro.table import read_inputs, with_table
from navscope.model.neuro.training import Trainer
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.rules import Config
from navscope.model.rules.text import from_text, to_text
from navscope.model.simulation.playthrough import Playthrough

FIXTURES = Path(__file__).parents[1] / "fixtures"
V1 = FIXTURES / "v1"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("mutated") / "file"


def use(project, changed):
    """Runs the query that was changed, or else the first one and the scenario."""
    list(project.faults())
    in_query = changed[0] == "queries" and changed[1:2]
    for name in in_query or list(project.queries)[:1]:
        with suppress(InputError):
            json.dumps(Scene(project).run(name).to_json(trace=True), allow_nan=False)
    if not in_query:
        with suppress(InputError):
            json.dumps(Playthrough(project, LevelWorld(project.level), 0.6, None).record().to_json(), allow_nan=False)


def spoil(source, file, chance):
    data = json.loads(source.read_bytes())
    changed = mutate(data, chance)
    file.write_text(json.dumps(data), encoding="utf-8")
    return changed


@cases(40)
@given(chances)
def test_a_mutated_project(file, chance):
    source = chance.choice([V1 / "project.json"] * 8 + sorted(V1.glob("project_*.json")))
    changed = spoil(source, file, chance)
    try:
        project = storage.load(Project, file)
    except InputError as error:
        assert error.source == str(file)
        return
    use(project, changed)
    assert from_text(Project, to_text(project)) == project


@cases(20)
@given(chances)
def test_a_mutated_config(file, chance):
    changed = spoil(V1 / "config.json", file, chance)
    with suppress(InputError):
        use(storage.project_with(storage.load(Project, V1 / "project.json"), storage.load(Config, file)), changed)


@cases(40)
@given(chances)
def test_a_project_with_damaged_bytes(file, chance):
    text = (FIXTURES / "courtyard.json").read_text(encoding="utf-8")
    file.write_bytes(damaged(text.encode(chance.choice(["utf-8", "utf-8", "utf-16"])), chance))
    with suppress(InputError):
        storage.load_rules(file)


@cases(40)
@given(chances)
def test_a_table_with_damaged_bytes(file, chance):
    file.write_bytes(damaged((FIXTURES / "table.csv").read_bytes(), chance))
    with suppress(InputError):
        trainer = Trainer(with_table(None, file))
        trained = trainer.controller.with_network(next(iter(trainer.run(trainer.start()))).state.network)
        json.dumps(trained.decisions(read_inputs(trained, file)), allow_nan=False)
