"""A correction holds from its tick on, and an agent that is taken over learns to do as it was made to."""

import functools

import pytest
from support.scenarios import cue, fighter, living, orders, replay, states

from navscope.model import Runtime, Scene
from navscope.model.declare.tree import replaced, to_json
from navscope.model.neuro import edits as neuro
from navscope.model.neuro.controller import NetworkController
from navscope.model.neuro.training import train
from navscope.model.project import edits, storage
from navscope.model.simulation.imitation import Demonstration, correction, with_examples_learnt

ACTIONS = ["attack", "run", "wander", "hide"]


@functools.cache
def brain():
    """It does the action whose place is the attribute `order`."""
    rows = [{"inputs": [place], "action": action} for place, action in enumerate(ACTIONS)]
    fields = {"inputs": [{"name": "order", "max": 3}], "actions": ACTIONS, "hidden": [6], "examples": rows}
    return train(NetworkController.parse(fields))[0]


def yard(*script, **settings):
    settings = {"brain": to_json(brain())} | settings
    return living(fighter("me", (0, 0), "attack"), None, [fighter("twin", (3, 3), "attack")], *script, **settings)


def teach(time, order, action):
    return cue(time, "me", teach={"action": action, "inputs": {"order": order}})


def actions(project, name="me"):
    return [(one["time"], one["action"]) for one in replay(project).record().histories[name].action_changes()]


def test_a_correction_holds_from_its_tick_for_all_who_share_the_network():
    project = yard(teach(0.2, 0, "hide"))
    assert actions(project) == actions(project, "twin") == [(0, "attack"), (0.2, "hide")]
    assert project.controllers["brain"] == brain()


def test_the_simulation_learns_the_very_weights_that_a_game_and_keeping_do(tmp_path):
    project = yard(teach(2, 2, "run"), teach(1, 0, "hide"))
    storage.save(project, tmp_path / "yard.json")
    storage.save(storage.config_of(project, controllers=["brain"]), tmp_path / "config.json")
    game = Runtime(tmp_path / "config.json", Scene.load(tmp_path / "yard.json"))
    assert game.teach("brain", {"order": 0}, "hide") and game.teach("brain", {"order": 2}, "run")
    game.save(tmp_path / "config.json")
    learnt = states(project)[-1].learning.controllers
    assert learnt == storage.load_rules(tmp_path / "config.json").controllers
    assert learnt == with_examples_learnt(project, project.simulation.script).controllers


def test_scrubbing_and_continuing_give_the_weights_and_actions_of_playing():
    script = [teach(1, 0, "hide"), cue(2, "me", act="run"), teach(4.5, 0, "wander"), cue(5, "me", hand_back=True)]
    project = yard(*script)
    straight = states(project)
    continued = replay(project).continuing(replay(yard(*script[:2])).record())
    assert continued.recorded == project.simulation.tick_at_or_after(4.5) - 1
    for played in (replay(project).record(), continued.record()):
        for tick in (-1, 3, -12, 25, 9, 10):
            state, wanted = played.state_at(straight[tick].tick), straight[tick]
            assert state.learning.controllers == wanted.learning.controllers
            assert state.agents["me"].action == wanted.agents["me"].action


def test_an_agent_that_is_taken_over_obeys_at_once_until_it_is_handed_back():
    project = yard(cue(0.1, "me", act="run"), cue(0.2, "me", act="hide"), cue(3, "me", hand_back=True))
    assert actions(project) == [(0, "attack"), (0.1, "run"), (0.2, "hide"), (3, "attack")]
    assert actions(project, "twin") == [(0, "attack")]


def demonstrated(readings, choices):
    """The events of a user who makes these choices, by tick, while the agent senses these readings."""
    user, cues = Demonstration("me"), []
    for tick, order in enumerate(readings):
        moment = tick / 10, {"order": order}
        cues.append(user.choose(*moment, choices[tick]) if tick in choices else user.watch(*moment))
    return [one for one in cues if one]


def examples(cues):
    return [(one.time, one.teach.inputs["order"], one.teach.action) for one in cues]


def test_a_choice_and_a_new_situation_are_one_example_each():
    assert examples(demonstrated([0] * 30 + [1] * 30 + [0] * 30, {2: "hide"})) == [(0.2, 0, "hide"), (4, 1, "hide")]


def test_the_action_left_on_while_the_user_reacts_is_no_example():
    assert examples(demonstrated([0] * 30 + [1] * 30, {2: "hide", 37: "run"})) == [(0.2, 0, "hide"), (3.7, 1, "run")]


def test_inputs_that_never_rest_give_about_an_example_a_second():
    assert len(demonstrated([tick / 100 for tick in range(111)], {0: "hide"})) == 11


def test_after_a_demonstration_it_does_as_it_was_shown():
    shown = demonstrated([0] * 10 + [1] * 20, {0: "wander", 14: "hide"})
    script = [orders(1, "me", "run"), cue(3, "me", hand_back=True), orders(4, "me", "attack"), orders(5, "me", "run")]
    assert actions(yard(*map(to_json, shown), *script))[-2:] == [(4, "wander"), (5, "hide")]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (cue(1, "me", act="hdie"), 'did you mean "hide"'),
        (teach(1, 0, "hdie"), 'did you mean "hide"'),
        (to_json(correction(1, "me", {}, "hide")), 'the input "order" needs a number'),
        (to_json(correction(1, "me", {"order": 0, "ordre": 1}, "hide")), 'unknown input "ordre"'),
    ],
)
def test_an_event_that_does_not_suit_the_controller_is_a_fault_at_its_row(row, words):
    (fault,) = yard(row).scenario_faults()
    assert words in fault.message
    assert fault.path[:3] == ("simulation", "script", 0)


def test_only_a_network_can_be_taught_and_only_a_controller_taken_over_from():
    (fault,) = living(fighter("me", (0, 0), "attack"), None, [], teach(1, 0, "hide")).scenario_faults()
    assert "only a network can be taught" in fault.message
    (fault,) = replaced(yard(cue(1, "twin", act="run")), ("entities", 1, "agent"), None).scenario_faults()
    assert '"twin" has no controller' in fault.message


def test_events_follow_edits_to_the_controller():
    project = yard(teach(1, 2, "hide"), cue(2, "me", act="hide"))

    def after(controller, renamed):
        return [
            one.describe() for one in edits.with_controller(project, "brain", controller, renamed).simulation.script
        ]

    assert after(neuro.rename_action(brain(), 3, "duck"), {"hide": "duck"}) == [
        "me: learns to duck at order 2",
        "me: is made to duck",
    ]
    assert after(neuro.rename_input(brain(), 0, "wish"), {})[0] == "me: learns to hide at wish 2"
    assert after(neuro.add_input(brain()), {})[0] == "me: learns to hide at order 2, input 0"
    assert after(neuro.remove_action(brain(), 3), {}) == ["me: is handed back"]
