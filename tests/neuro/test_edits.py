"""Edits keep a controller's examples, weights and curves in step with it."""

import pytest

from navscope.model.declare.errors import InputError
from navscope.model.neuro import edits
from navscope.model.neuro.reference import reference_network, reference_utility
from navscope.model.neuro.training import first_network

NETWORK = reference_network().with_network(first_network(reference_network()))
UTILITY = reference_utility()


def test_a_new_input_is_zero_in_every_example():
    wider = edits.add_input(edits.add_input(NETWORK))
    assert (wider.input_names[4:], wider.examples[2].inputs) == (["input", "input_2"], (2, 0, 1, 1, 0, 0))
    assert not wider.layers


def test_removing_an_input_removes_its_column_and_its_curves():
    assert edits.remove_input(NETWORK, 1).examples[2].inputs == (2, 1, 1)
    assert {one.input for one in edits.remove_input(UTILITY, 0).considerations} == {"knife", "gun", "enemies"}


def test_removing_an_action_removes_its_rows():
    fewer = edits.remove_action(NETWORK, 1)
    assert (fewer.actions, len(fewer.examples), fewer.layers) == (("attack", "wander", "hide"), 16, ())
    assert len(edits.remove_action(UTILITY, 0).considerations) == 5


def test_a_new_shape_drops_the_weights_but_not_the_examples():
    for edited, sizes in ((edits.add_action(NETWORK), [4, 3, 5]), (edits.reshaped(NETWORK, "hidden", []), [4, 4])):
        assert (edited.sizes, edited.layers, edited.examples) == (sizes, (), NETWORK.examples)


@pytest.mark.parametrize("controller", [NETWORK, UTILITY], ids=["network", "utility"])
def test_renaming_changes_no_output(controller):
    renamed, states = edits.rename_action(edits.rename_input(controller, 0, "vigour"), 1, "flee"), NETWORK.table()[0]
    assert (renamed.input_names[0], renamed.actions[1]) == ("vigour", "flee")
    assert (renamed.outputs(states) == controller.outputs(states)).all()


def test_teaching_replaces_the_example_for_that_state_and_keeps_the_weights():
    edited = edits.taught(NETWORK, [2, 0, 1, 1], "run")
    assert [one.action for one in edited.examples if one.inputs == (2, 0, 1, 1)] == ["run"]
    assert (len(edited.examples), edited.layers) == (18, NETWORK.layers)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda: edits.rename_input(NETWORK, 0, "gun"), "duplicate input"),
        (lambda: edits.rename_action(NETWORK, 0, "run"), "duplicate action"),
        (lambda: edits.taught(NETWORK, [0, 0, 0, 0], "hdie"), 'did you mean "hide"'),
        (lambda: edits.taught(NETWORK, [0], "hide"), "expected 4 numbers"),
        (lambda: edits.reshaped(NETWORK, "hidden", [200, 200]), "limit"),
        (lambda: NETWORK.changed(hidden=[2]), "do not fit a 4-2-4 network"),
    ],
)
def test_an_edit_that_would_break_it_is_refused(edit, words):
    with pytest.raises(InputError, match=words):
        edit()
