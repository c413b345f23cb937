"""What a controller is expected to choose, and the shipped exercises."""

import itertools

import numpy as np
import pytest

from navscope.model import InputError
from navscope.model.level.baker import Baker
from navscope.model.neuro import edits as neuro
from navscope.model.neuro.reference import reference_network, reference_utility
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.tuning.checking import check
from navscope.projects import exercises, key_of

NAMES = ["health", "knife", "gun", "enemies"]
ARMED = {"inputs": {"enemies": 1, "gun": 1, "health": 2}, "decides": "attack"}
TABLE = {"min_right": 1, "inputs": NAMES, "rows": [{"inputs": [2, 0, 1, 1], "action": "attack"}]}


def project_with(*expected, controller=None):
    expectations = [{"name": f"e{place}", "controller": "brain"} | one for place, one in enumerate(expected)]
    return Project.empty().changed(controllers={"brain": controller or reference_utility()}, expectations=expectations)


def verdicts(project):
    return check(project, None)


def test_inputs_go_by_name_and_one_left_out_is_at_its_lowest():
    right, wrong = verdicts(project_with(ARMED, ARMED | {"inputs": {"gun": 1, "health": 2}}))
    assert (right.passed, wrong.passed) == (True, False)
    assert wrong.reason == "For gun 1, health 2 it chooses wander, not attack."


@pytest.mark.parametrize(("right", "share", "passed"), [(7, 0.7, True), (6, 0.7, False), (9, 1, False), (0, 0, True)])
def test_a_share_of_the_rows_must_be_right(right, share, passed):
    controller, states = reference_utility(), list(itertools.product(range(3), range(2), range(2), range(4)))[::5]
    places = [controller.actions.index(one["action"]) for one in controller.decisions(np.array(states, float))]
    rows = [
        {"inputs": state[::-1], "action": controller.actions[place - (row >= right)]}
        for row, (state, place) in enumerate(zip(states, places, strict=True))
    ]
    (verdict,) = verdicts(project_with({"min_right": share, "inputs": NAMES[::-1], "rows": rows}))
    assert verdict.passed is passed and verdict.reason.startswith(f"It gets {right} of 10 rows right")


def test_they_follow_the_new_names_of_controllers_inputs_and_actions():
    project = edits.rename(project_with(ARMED, TABLE), ("controllers", "brain"), "mind").project
    project = edits.with_controller(project, "mind", neuro.rename_input(project.controllers["mind"], 2, "bow"), {})
    shooting = neuro.rename_action(project.controllers["mind"], 0, "shoot")
    project = edits.with_controller(project, "mind", shooting, {"attack": "shoot"})
    assert [one.reason for one in verdicts(project)] == [
        "For enemies 1, bow 1, health 2 it chooses shoot.",
        "It gets 1 of 1 row right, and needs 1.",
    ]


@pytest.mark.parametrize(
    ("controller", "words"),
    [
        (reference_network(), "not been trained"),
        (neuro.remove_input(reference_utility(), 2), 'unknown input "gun"'),
        (neuro.remove_action(reference_utility(), 0), 'unknown action "attack"'),
    ],
)
def test_one_that_cannot_be_checked_says_why(controller, words):
    project = edits.with_controller(project_with(ARMED, TABLE), "brain", controller, {})
    assert [not one.passed and words in one.reason for one in verdicts(project)] == [True, True]


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        (ARMED | {"seed": 1}, "seed: an expectation of a controller has no situation"),
        (TABLE | {"rows": []}, "rows: needs at least 1"),
        (TABLE | {"inputs": NAMES[:3]}, r"rows\[0\].inputs: expected 3 numbers"),
        (TABLE | {"inputs": ["gun"] * 4}, "duplicate input"),
        (TABLE | {"min_right": 90}, "at most 1"),
    ],
)
def test_a_mistake_is_named(expected, words):
    with pytest.raises(InputError, match=words):
        project_with(expected)


@pytest.mark.parametrize("exercise", exercises(), ids=lambda path: path.stem)
def test_an_exercise_starts_unmet_and_its_key_meets_all(navscope, exercise):
    start, key = (storage.load(Project, path) for path in (exercise, key_of(exercise)))
    assert start.task and start.expectations == key.expectations[: len(start.expectations)] != key.expectations
    assert (start.level, start.entities, start.contexts) == (key.level, key.entities, key.contexts)
    assert sum(one.passed for one in check(start, Baker().world(start.level))) <= 1
    assert navscope("check", exercise, "--against", key_of(exercise)).status == 1
    assert navscope("check", key_of(exercise), "--against", key_of(exercise)).status == 0
