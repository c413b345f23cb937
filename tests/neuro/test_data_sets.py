"""Each made-up data set teaches what its description says, and its maps show what the network gives."""

import numpy as np
import pytest

from navscope.model.neuro.advice import advice
from navscope.model.neuro.data_sets import DATA_SETS, generated
from navscope.model.neuro.edits import with_held_out
from navscope.model.neuro.plane import plane_of, widest_axes
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import Trainer, train


def held_out_share_right(controller):
    return train(controller)[1].held_correct / controller.held_out().sum()


@pytest.mark.parametrize("name", DATA_SETS)
def test_its_own_cells_learn_it_and_no_hidden_layer_learns_only_the_straight_ones(name):
    controller = with_held_out(generated(DATA_SETS[name], 400), 0.25)
    assert held_out_share_right(controller) >= 0.9
    assert (held_out_share_right(controller.changed(hidden=[])) > 0.75) == (name in ("duel", "weapons"))


def test_a_large_network_overfits_a_few_noisy_rows_and_a_penalty_helps():
    free = with_held_out(generated(DATA_SETS["duel"], 100, noise=0.3), 0.5).changed(hidden=[12, 12], penalty=0)
    last, held_back = train(free)[1], train(free.changed(penalty=0.03))[1]
    assert last.correct == 50 and "overfits" in advice(Trainer(free), last)
    assert held_back.held_error < last.held_error / 2 and held_back.held_correct > last.held_correct


def test_a_plane_shows_each_cell_at_the_inputs_that_lie_there():
    controller = train(reference_network())[0]
    network, axes = controller.network(), widest_axes(controller)
    plane = plane_of(controller, network, axes, [1, 0, 1, 1])
    for (row, column), inputs in {(0, 0): [0, 0, 1, 3], (-1, 0): [0, 0, 1, 0], (0, -1): [2, 0, 1, 3]}.items():
        for layer, values in zip(plane.values, network.forward(np.array([inputs], float)), strict=True):
            assert layer[row, column] == pytest.approx(values[0])
        assert plane.inputs_at(-column, -row).tolist() == inputs
        assert plane.shares(np.array([inputs])).tolist() == [[-column, -row]]
    assert plane.holds(np.array([[2, 0, 1, 2], [2, 1, 1, 2]])).tolist() == [True, False]
