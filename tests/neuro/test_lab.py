"""Scaling, held-out rows, noise, regularisation, cells that are off, and the advice after a stall."""

from pathlib import Path

import numpy as np
import pytest
from support.tables import with_table

from navscope.model.declare.errors import InputError
from navscope.model.declare.tree import version_needed
from navscope.model.neuro.advice import advice
from navscope.model.neuro.edits import taught, with_held_out
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import Trainer, first_network, train

REFERENCE = reference_network()
CENTIMETRES = with_table(None, Path(__file__).parents[1] / "fixtures" / "faults" / "centimetres.csv")
both_recipes = pytest.mark.parametrize("recipe", ["modern", "book"])


def as_a_port_would(controller, inputs):
    """The winners from the stored weights and biases alone, as docs/porting.md has it."""
    for layer in controller.layers[:-1]:
        sums = inputs @ np.array(layer.weights) + layer.biases
        inputs = np.tanh(sums) if controller.recipe == "modern" else 1 / (1 + np.exp(-sums))
    return (inputs @ np.array(controller.layers[-1].weights) + controller.layers[-1].biases).argmax(axis=1)


def epochs(controller, count):
    trainer = Trainer(controller)
    *_, last = trainer.run(trainer.start(controller.network() if controller.layers else None), count)
    return last


def test_centimetres_train_and_the_stored_weights_take_raw_numbers():
    trained, last = train(CENTIMETRES)
    inputs, answers = trained.table()
    assert (last.correct, version_needed(trained)) == (60, 1)
    assert (as_a_port_would(trained, inputs) == answers).all()


@both_recipes
@pytest.mark.parametrize(("factor", "offset"), [(1000, 0), (1e-5, 0), (1, 1e5)])
def test_units_make_no_difference_to_training(recipe, factor, offset):
    plain = CENTIMETRES.changed(recipe=recipe)
    other = plain.changed(
        inputs=[one.changed(min=one.min * factor + offset, max=one.max * factor + offset) for one in plain.inputs],
        examples=[one.changed(inputs=[value * factor + offset for value in one.inputs]) for one in plain.examples],
    )
    assert epochs(other, 20).error == pytest.approx(epochs(plain, 20).error)


def test_training_goes_on_from_stored_weights_when_a_new_example_widens_the_range():
    trained, _ = train(CENTIMETRES)
    wider = taught(trained, [50, 20_000], "wander")
    inputs, resumed = wider.table()[0], Trainer(wider).start(wider.network()).network
    assert resumed.forward(inputs)[-1] == pytest.approx(trained.outputs(inputs))
    assert np.abs(resumed.forward(inputs)[0]).max() == pytest.approx(1)


@both_recipes
def test_held_out_rows_are_measured_and_never_learnt(recipe):
    split = with_held_out(CENTIMETRES.changed(recipe=recipe), 0.25)
    without = split.changed(examples=[one for one in split.examples if not one.held_out])
    last, (inputs, answers), held = epochs(split, 30), split.table(), split.held_out()
    trained = split.with_network(last.state.network)
    assert trained.layers == without.with_network(epochs(without, 30).state.network).layers
    assert last.held_correct == (as_a_port_would(trained, inputs) == answers)[held].sum()
    assert held.sum() == 15 and np.abs(np.bincount(answers[held]) - np.bincount(answers) / 4).max() <= 1
    assert with_held_out(split, 0.5).held_out()[held].all()
    assert with_held_out(split, 0).examples == CENTIMETRES.examples


def test_a_taught_row_is_learnt_even_if_it_was_held_out():
    split = with_held_out(REFERENCE, 0.5)
    held = next(one for one in split.examples if one.held_out)
    assert Trainer(taught(split, held.inputs, "run")).rows == 10
    with pytest.raises(InputError, match="held out"):
        Trainer(split.changed(examples=[held]))


@both_recipes
@pytest.mark.parametrize("regularisation", ["l1", "l2"])
def test_single_rows_add_up_to_an_epoch_and_a_penalty_shrinks_the_weights(recipe, regularisation):
    free = REFERENCE.changed(recipe=recipe, regularisation=regularisation, penalty=0, noise=0.1)
    held_back = free.changed(penalty=0.02)
    sizes = [np.abs(epochs(one, 60).state.network.layers[0].weights).sum() for one in (free, held_back)]
    assert sizes[1] < 0.8 * sizes[0]
    if recipe == "book":
        state = (trainer := Trainer(held_back)).start()
        for _ in range(18):
            state, _ = trainer.example(state)
        assert state.network.layers[0].weights == pytest.approx(epochs(held_back, 1).state.network.layers[0].weights)


def test_noise_fills_its_share_of_each_range_and_changes_with_the_epoch():
    noisy = CENTIMETRES.changed(noise=0.1, recipe="book")
    state, moves = (trainer := Trainer(noisy)).start(), {}
    for _ in range(120):
        state, step = trainer.example(state)
        moves.setdefault(step.row, []).append(step.inputs - noisy.examples[step.row].inputs)
    shares = np.array(list(moves.values())) / [one.max - one.min for one in noisy.inputs]
    assert np.abs(shares).max(axis=(0, 1)) == pytest.approx([0.1, 0.1], abs=0.01)
    assert (shares[:, 0] != shares[:, 1]).all()


@both_recipes
def test_a_cell_that_is_off_is_as_good_as_gone_and_comes_back_as_it_was(recipe):
    whole = REFERENCE.changed(recipe=recipe, penalty=0.001)
    whole = whole.with_network(first_network(whole))
    off = whole.with_network(whole.network().switched((1, 2)))
    first, second = whole.layers
    kept = [
        {"weights": [row[:2] for row in first.weights], "biases": first.biases[:2]},
        {"weights": second.weights[:2], "biases": second.biases},
    ]
    last = epochs(off, 40)
    assert last.error == pytest.approx(epochs(whole.changed(hidden=[2], layers=kept), 40).error)
    trained, inputs = off.with_network(last.state.network), off.table()[0]
    assert (as_a_port_would(trained, inputs) == trained.outputs(inputs).argmax(axis=1)).all()
    back = trained.with_network(trained.network().switched((1, 2)))
    assert (back.layers[1].weights[2], back.layers[0].biases[2]) == (second.weights[2], first.biases[2])


@pytest.mark.parametrize(
    ("controller", "words"),
    [
        (REFERENCE.changed(examples=[*REFERENCE.examples, REFERENCE.examples[2].changed(action="run")]), "3 and 19"),
        (REFERENCE.changed(hidden=[1]), "too few cells"),
        (REFERENCE.changed(rate=20), "rate is probably too high"),
        (REFERENCE.changed(rate=0.0001), "rate is probably too low"),
        (REFERENCE.changed(penalty=0.5), "penalty"),
        (CENTIMETRES.changed(raw_inputs=True), "not scaled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stall_is_put_down_to_its_cause(controller, words):
    said = advice(Trainer(controller), train(controller)[1])
    assert words in said and ("cells" in words or "cells" not in said)


def test_a_run_that_fits_needs_no_advice():
    assert advice(Trainer(REFERENCE), train(REFERENCE)[1]) == ""
