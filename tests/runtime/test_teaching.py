"""A network learns in mid-game, keeps what it knew, and can be saved."""

import functools
import itertools
import json
import math
import random

import pytest

from navscope.model import GameEntity, InputError, Runtime, overwriting
from navscope.model.declare.tree import to_json
from navscope.model.neuro import controller as controllers
from navscope.model.neuro.reference import reference_network, reference_utility
from navscope.model.neuro.training import train
from navscope.model.project import storage
from navscope.model.project.project import Project

NAMES = ["health", "knife", "gun", "enemies"]
STATES = list(itertools.product(range(3), range(2), range(2), range(4)))
TABLE = {one.inputs: one.action for one in reference_network().examples}
ALONE = (2, 1, 1, 0)  # The table has no such row, and the trained network attacks.
SELECTORS = {"prey": {"candidates": "enemies", "profiles": [{"name": ""}]}}


def named(state):
    return dict(zip(NAMES, state, strict=True))


@functools.cache
def trained(recipe="modern"):
    return train(reference_network().changed(recipe=recipe))[0]


def sections(brain=None, **others):
    return {
        "controllers": {"brain": to_json(brain or trained()), "table": to_json(reference_utility())},
        "selectors": SELECTORS,
        "behaviours": {"guard": {"selector": "prey", "controller": "brain", "recheck": 5}},
    } | others


def answers(ai, states=STATES):
    return {state: ai.decide("brain", inputs=named(state)) for state in states}


def saved(ai, folder):
    ai.save(folder / "learnt.json")
    return storage.load_rules(folder / "learnt.json").controllers["brain"]


@pytest.mark.parametrize("recipe", ["modern", "book"])
def test_a_correction_is_learnt_or_changes_nothing_and_the_table_stays(started, recipe):
    chance, learnt = random.Random(1), []
    for state in chance.sample(STATES, 20):
        ai = started(**sections(trained(recipe)))
        before = answers(ai)
        action = chance.choice([one for one in trained().actions if one != before[state]])
        learnt.append(ai.teach("brain", named(state), action))
        wanted = TABLE | {state: action} if learnt[-1] else before
        assert answers(ai, wanted) == wanted
    assert sum(learnt) >= 18


def test_corrections_add_up_to_another_controller_s_ways(started):
    ai = started(**sections())
    wanted = {state: ai.decide("table", inputs=named(state)) for state in STATES}
    assert answers(ai) != wanted
    for state, action in wanted.items():
        ai.teach("brain", named(state), action)
    assert answers(ai) == wanted


def test_think_follows_at_once_without_waiting_for_a_recheck(started):
    ai = started(**sections())
    ai.observe([GameEntity("me", (0, 0), attributes=named(ALONE))])
    assert ai.think("guard", "me").action == "attack"
    assert ai.teach("brain", {}, "wander", agent="me", selector="prey")
    ai.observe(time=0.01)
    assert ai.think("guard", "me").action == ai.decide("brain", inputs=named(ALONE)) == "wander"


def test_an_example_replaces_all_with_its_inputs_and_other_contradictions_do_not_hinder_it(started, tmp_path):
    rows = [{"inputs": [2, 0, 0, 0], "action": "run"}, {"inputs": [0, 0, 0, 0], "action": "run"}]
    ai = started(**sections(trained().changed(examples=[*trained().examples, *rows])))
    assert ai.teach("brain", named((2, 0, 0, 0)), "hide")
    assert answers(ai, TABLE) == TABLE | {(2, 0, 0, 0): "hide"}
    assert [one.action for one in saved(ai, tmp_path).examples if one.inputs == (2, 0, 0, 0)] == ["hide"]


def test_a_network_without_examples_keeps_nearly_all_its_answers(started):
    ai = started(**sections(trained().changed(examples=[])))
    assert ai.teach("brain", named(ALONE), "wander")
    assert sum(action == TABLE[state] for state, action in answers(ai, TABLE).items()) >= 17


def test_what_cannot_be_learnt_leaves_the_weights_and_keeps_the_example(started, tmp_path):
    rows = [{"inputs": [x], "action": "stay"} for x in (0, 2)]
    line = {"inputs": [{"name": "x", "max": 2}], "actions": ["stay", "go"], "hidden": [], "examples": rows}
    line["layers"] = [{"weights": [[0, 0]], "biases": [1, 0]}]
    ai = started(controllers={"brain": line})
    assert not ai.teach("brain", {"x": 1}, "go")
    brain = saved(ai, tmp_path)
    assert (to_json(brain.layers), len(brain.examples)) == (line["layers"], 3)


def test_a_rate_that_diverges_in_training_plays_no_part(started):
    assert started(**sections(trained().changed(rate=1e9))).teach("brain", named(ALONE), "wander")


def test_raw_units_are_learnt(started):
    rows = [{"inputs": [x], "action": "near" if x < 2000 else "far"} for x in range(100, 4000, 400)]
    source = {"inputs": [{"name": "cm", "max": 6000, "whole": False}], "actions": ["near", "far", "lost"]}
    ai = started(
        controllers={"brain": to_json(train(controllers.NetworkController.parse(source | {"examples": rows}))[0])}
    )
    assert ai.teach("brain", {"cm": 5500}, "lost")
    assert [ai.decide("brain", inputs={"cm": row["inputs"][0]}) for row in rows] == [row["action"] for row in rows]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("table", named(ALONE), "hide"), '"table" is a utility table, and only a network can be taught'),
        (("brain", named(ALONE), "hdie"), 'did you mean "hide"'),
        (("brain", {"health": 1}, "hide"), 'give the input "knife" a value'),
        (("brain", named(ALONE) | {"gnu": 1}, "hide"), 'unknown input "gnu"'),
        (("brain", named(ALONE) | {"gun": math.inf}, "hide"), "inputs.gun"),
    ],
)
def test_a_refusal_names_its_cause_and_teaches_nothing(started, tmp_path, arguments, words):
    ai = started(**sections())
    with pytest.raises(InputError, match=words):
        ai.teach(*arguments)
    assert saved(ai, tmp_path) == trained()


def test_a_full_table_takes_only_replacements(started, monkeypatch):
    ai = started(**sections())
    monkeypatch.setattr(controllers, "EXAMPLE_LIMIT", len(TABLE))
    with pytest.raises(InputError, match="examples"):
        ai.teach("brain", named(ALONE), "wander")
    assert ai.teach("brain", named((2, 0, 0, 1)), "hide")


@pytest.mark.parametrize("each_frame", ["work", "decide", "think"])
def test_a_budget_spreads_the_same_learning_over_frames(started, tmp_path, each_frame):
    whole, ai = started(**sections()), started(**sections())
    whole.teach("brain", named(ALONE), "wander")
    ai.observe([GameEntity("me", (0, 0), attributes=named(ALONE))])
    assert not ai.teach("brain", named(ALONE), "wander", budget=0)
    calls = {"work": (0,), "decide": ("table", "me"), "think": ("guard", "me")}
    for frame in range(200):
        ai.observe(time=frame / 60)
        getattr(ai, each_frame)(*calls[each_frame], **{"selector": "prey"} if each_frame == "decide" else {})
    assert ai.decide("brain", inputs=named(ALONE)) == "wander"
    assert saved(ai, tmp_path) == saved(whole, tmp_path)


def test_the_later_of_two_waiting_examples_wins_and_saving_finishes_them(started, world, tmp_path):
    ai = started(**sections())
    for state, action in ((ALONE, "hide"), ((1, 1, 0, 0), "wander"), (ALONE, "wander")):
        ai.teach("brain", named(state), action, budget=0)
    ai.save(tmp_path / "learnt.json")
    wanted = TABLE | {ALONE: "wander", (1, 1, 0, 0): "wander"}
    assert answers(Runtime(tmp_path / "learnt.json", world), wanted) == wanted


def test_a_query_takes_turns_with_learning_instead_of_waiting_for_it(started):
    def pieces(**taught):
        ai = started({"name": "", "generator": {"type": "entities", "context": "enemies"}}, **sections())
        for state in STATES if taught else ():
            ai.teach("brain", named(state), budget=0, **taught)
        job = ai.start("main", "me")
        return next(count for count in itertools.count() if job.done or ai.work(0))

    assert pieces(action="run") <= 2 * pieces() + 1


def test_what_is_saved_opens_in_a_project(started, tmp_path):
    ai = started(**sections())
    ai.teach("brain", named(ALONE), "wander")
    brain = saved(ai, tmp_path)
    project = storage.project_with(Project.empty(), storage.load_rules(tmp_path / "learnt.json"))
    assert (project.controllers["brain"], brain.examples[-1].inputs, list(project.faults())) == (brain, ALONE, [])


def test_an_export_does_not_replace_what_was_saved_unasked(started, tmp_path):
    started(**sections(requires={})).save(tmp_path / "learnt.json")
    assert "brain" in overwriting.Output(overwriting.export).loss(tmp_path / "learnt.json")


def test_a_reload_keeps_what_was_learnt_unless_that_controller_changed(started, export):
    ai = started(**sections())
    ai.teach("brain", named(ALONE), "wander")
    export(**sections(name="retitled"))
    assert (ai.reload(), answers(ai)[ALONE]) == (True, "wander")
    ai.teach("brain", named(ALONE), "hide", budget=0)
    export(**sections(trained().changed(seed=5)))
    assert ai.reload()
    ai.work(math.inf)
    assert answers(ai)[ALONE] == "attack"


def test_saving_over_the_watched_file_loses_no_later_example(started, export):
    ai, path = started(**sections()), export(**sections())
    ai.teach("brain", named(ALONE), "wander")
    ai.save(path)
    assert len(json.loads(path.read_text(encoding="utf-8"))["controllers"]["brain"]["examples"]) == 19
    ai.teach("brain", named(ALONE), "hide")
    assert (ai.reload(), answers(ai)[ALONE]) == (True, "hide")


def test_starting_the_clock_again_keeps_what_was_learnt(started):
    ai = started(**sections())
    ai.observe(time=9)
    ai.teach("brain", named(ALONE), "wander")
    ai.observe(time=0)
    assert answers(ai)[ALONE] == "wander"
