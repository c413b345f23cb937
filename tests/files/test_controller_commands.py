"""`navscope train` and `navscope decide`, and exporting a controller."""

import sys
from pathlib import Path

import numpy as np
import pytest

from navscope.model.neuro.reference import reference_network, reference_utility
from navscope.model.neuro.training import train
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.rules import Config

TABLE, PROBES = (Path(__file__).parents[1] / "fixtures" / name for name in ("table.csv", "probes.csv"))
STATE = ("health=2", "knife=0", "gun=1", "enemies=1")


@pytest.fixture(scope="module")
def controllers():
    return {"net": train(reference_network())[0], "curves": reference_utility()}


@pytest.fixture
def project(write, yard, controllers):
    path = write(yard)
    storage.save(storage.load(Project, path).changed(controllers=controllers), path)
    return path


@pytest.fixture
def small(write):
    return write("fear;do\n0;stay\n1,5;go\n", "small.csv")


def written():
    (controller,) = storage.load(Config, Path("out.json")).controllers.values()
    return controller


def test_what_train_writes_gives_the_probes(navscope, tmp_path):
    outcome = navscope("train", TABLE, "-o", tmp_path / "out.json", "--json")
    assert (outcome.status, outcome.err, outcome.json["rows"], outcome.json["correct"]) == (0, "", 18, 18)
    assert 0 < outcome.json["loss"] < 0.05
    decisions = navscope("decide", tmp_path / "out.json", "--table", PROBES, "--json").json
    assert [one["action"] for one in decisions] == ["attack", "hide", "wander", "hide", "hide", "hide", "run"]


@pytest.mark.parametrize(("typed", "hidden"), [("0", ()), ("4,3", (4, 3))])
def test_the_options_are_the_controllers_settings(navscope, small, typed, hidden):
    options = ("--hidden", typed, "--recipe", "book", "--seed", 4, "--rate", "2,5", "--activation", "tanh")
    assert "2 of 2 rows right" in navscope("train", small, "-o", "out.json", *options).out
    one = written()
    assert (one.hidden, one.recipe, one.seed, one.rate, one.activation) == (hidden, "book", 4, 2.5, "tanh")


def test_a_terminal_gets_a_progress_bar(navscope, small, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    outcome = navscope("train", small, "-o", "out.json", "--json")
    assert ("Training" in outcome.err, outcome.json["correct"]) == (True, 2)


def test_divergence_writes_the_last_finite_weights_and_fails(navscope, small):
    outcome = navscope("train", small, "-o", "out.json", "--rate", "1e9", "--activation", "relu", "--json")
    assert (outcome.status, outcome.json["stopped"], "Diverged" in outcome.err) == (1, "diverged", True)
    assert np.isfinite(written().outputs(np.ones((1, 1)))).all()


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--hidden", "3,0", "at least 1"),
        ("--hidden", "2.5", "whole number"),
        ("--hidden", "999999", "limit"),
        ("--recipe", "boko", '"book"'),
        ("--activation", "tan", '"tanh"'),
        ("--rate", "0", "more than 0"),
        ("--rate", "nan", "expected a number"),
        ("--seed", 10**30, "limit"),
    ],
)
def test_a_bad_option_is_one_message(navscope, small, option, value, words):
    refusal = navscope("train", small, "-o", "out.json", option, value).refusal
    assert (refusal.startswith(f"{option}: "), words in refusal, Path("out.json").exists()) == (True, True, False)


def test_the_table_is_not_overwritten(navscope, small):
    assert "would replace the input" in navscope("train", small, "-o", small).refusal


@pytest.mark.parametrize("name", ["net", "curves"])
def test_an_export_decides_exactly_as_its_project(navscope, project, controllers, name):
    assert navscope("export", project, "-o", "game.json", "--json").json["controllers"] == ["net", "curves"]
    expected = controllers[name].decisions(reference_network().table()[0])
    for file in (project, "game.json"):
        assert navscope("decide", file, "--controller", name, "--table", TABLE, "--json").json == expected


def test_typed_values_are_matched_by_name(navscope, project):
    outcome = navscope("decide", project, "--controller", "curves", "Enemies=2", "gun=1", "knife=0", "health=0,5")
    assert [line.split() for line in outcome.out.strip().splitlines()] == [
        ["health", "knife", "gun", "enemies", "action", "attack", "run", "wander", "hide"],
        ["0.5", "0", "1", "2", "run", "0.875", "1.225", "0.000", "1.120"],
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "health=NUMBER"),
        ((*STATE, "--table", TABLE), "either"),
        (STATE[:3], 'no value is given for "enemies"'),
        ((*STATE, "GUN=0"), "gun: this input is given twice"),
        (("helth=1",), 'did you mean "health"'),
        (("health=good",), "health: expected a number"),
        (("health=1e300",), "limit"),
        (("rows.csv",), "--table"),
        (("--table", "absent.csv"), "absent.csv: cannot be read"),
    ],
)
def test_bad_inputs_are_one_message(navscope, project, arguments, words):
    assert words in navscope("decide", project, "--controller", "net", *arguments).refusal


def test_the_controller_must_be_there_chosen_and_trained(navscope, project, write, yard):
    assert '"net", "curves" with --controller' in navscope("decide", project, *STATE).refusal
    assert 'did you mean "net"' in navscope("decide", project, *STATE, "--controller", "nett").refusal
    assert "no controller" in navscope("decide", write(yard), *STATE).refusal
    write(yard | {"controllers": {"raw": {"inputs": [{"name": "a"}], "actions": ["x", "y"]}}})
    for command in (("decide", project, "a=1"), ("export", project, "-o", "game.json")):
        assert navscope(*command).refusal.startswith("yard.json: controllers.raw.layers: the network has not been")
