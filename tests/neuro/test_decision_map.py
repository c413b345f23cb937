"""The grid of every input state."""

import itertools

import numpy as np
import pytest

from navscope.model.neuro.controller import Input
from navscope.model.neuro.decision_map import decision_map, steps_of, whole_layout
from navscope.model.neuro.reference import reference_network, reference_utility

NETWORK, UTILITY = reference_network(), reference_utility()


def whole_map(controller, outputs_of=UTILITY.outputs):
    return decision_map(controller, outputs_of, *whole_layout(controller), [0] * len(controller.inputs))


def test_each_of_the_48_states_is_there_with_its_winner_and_margin():
    grid = whole_map(UTILITY)
    states = grid.states.reshape(-1, 4)
    assert sorted(map(tuple, states)) == list(itertools.product(range(3), range(2), range(2), range(4)))
    for outputs, winner, margin in zip(UTILITY.outputs(states), grid.winners.flat, grid.margins.flat, strict=True):
        best, second, *_ = sorted(outputs, reverse=True)
        assert (outputs[winner], margin) == (best, best - second)
    assert not grid.unknown.any()


def test_states_are_marked_as_taught_or_far_from_every_example():
    grid, known = whole_map(NETWORK), {one.inputs: NETWORK.actions.index(one.action) for one in NETWORK.examples}
    for state, taught, unknown in zip(grid.states.reshape(-1, 4), grid.taught.flat, grid.unknown.flat, strict=True):
        assert taught == known.get(tuple(state), -1)
        assert unknown == all(np.abs(state - one).sum() > 1 for one in known)
    assert whole_map(NETWORK.changed(examples=[])).unknown.all()


def test_inputs_on_neither_side_are_held():
    grid = decision_map(UTILITY, UTILITY.outputs, [3], [0], [9, 1, 0.5, 9])
    assert (grid.states.shape, grid.states[1, 2].tolist()) == ((3, 4, 4), [1, 1, 0.5, 2])


def test_one_input_is_one_row_and_a_large_space_has_no_whole_layout():
    lone = NETWORK.changed(inputs=NETWORK.inputs[:1], examples=[])
    assert whole_map(lone, lambda states: np.hstack([states, 2 - states])).winners.tolist() == [[1, 0, 0]]
    assert whole_layout(NETWORK.changed(inputs=[one.changed(whole=False) for one in NETWORK.inputs])) is None


@pytest.mark.parametrize(
    ("fields", "steps"),
    [
        ({"min": -1, "max": 2}, [-1, 0, 1, 2]),
        ({"max": 100}, list(range(0, 101, 10))),
        ({"whole": False}, [k / 10 for k in range(11)]),
        ({"whole": False, "max": 1e-7}, [k * 1e-8 for k in range(11)]),
    ],
)
def test_steps_cover_the_range(fields, steps):
    assert steps_of(Input.parse({"name": "x"} | fields)).tolist() == pytest.approx(steps)
