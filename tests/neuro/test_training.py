"""The steps of training, and when it stops."""

import numpy as np
import pytest

from navscope.model.declare.errors import InputError
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import Trainer, first_network, fitting_seeds, train

MODERN = reference_network()
BOOK = MODERN.changed(recipe="book")
both_recipes = pytest.mark.parametrize("controller", [MODERN, BOOK], ids=["modern", "book"])


def flat(layers, index=()):
    return np.concatenate([part[index].ravel() for layer in layers for part in layer])


def after(trainer, epochs):
    state = trainer.start()
    for _ in range(epochs):
        state = trainer.epoch(state)
    return state


def test_modern_is_adam_as_published():
    inputs, answers = MODERN.table()
    parts = [part.copy() for layer in first_network(MODERN).layers for part in layer]
    m, v = [0] * 4, [0] * 4
    for t in range(1, 31):
        w1, b1, w2, b2 = parts
        hidden = np.tanh(inputs @ w1 + b1)
        raised = np.exp(hidden @ w2 + b2)
        d2 = (raised / raised.sum(1, keepdims=True) - np.eye(4)[answers]) / 18
        d1 = d2 @ w2.T * (1 - hidden**2)
        for k, g in enumerate([inputs.T @ d1 + 0.001 * w1, d1.sum(0), hidden.T @ d2 + 0.001 * w2, d2.sum(0)]):
            m[k], v[k] = 0.9 * m[k] + 0.1 * g, 0.999 * v[k] + 0.001 * g * g
            parts[k] = parts[k] - 0.05 * (m[k] / (1 - 0.9**t)) / (np.sqrt(v[k] / (1 - 0.999**t)) + 1e-8)
    assert flat(after(Trainer(MODERN), 30).network.layers) == pytest.approx(flat([parts]), abs=1e-9)


def test_first_weights_fill_each_recipes_range():
    (weights, biases), _ = first_network(MODERN, np.arange(200)).layers
    assert (weights.min(), weights.max()) == pytest.approx((-((6 / 7) ** 0.5), (6 / 7) ** 0.5), abs=0.01)
    assert not biases.any()
    for part in first_network(BOOK, np.arange(200)).layers[0]:
        assert (part.min(), part.max()) == pytest.approx((-0.5, 0.5), abs=0.01)


@both_recipes
def test_stacked_seeds_train_as_they_do_alone(controller):
    seeds = [0, 7, -3]
    stacked = after(Trainer(controller, seeds), 4).network.layers
    for index, seed in enumerate(seeds):
        alone = after(Trainer(controller.changed(seed=seed)), 4).network.layers
        assert flat(stacked, index) == pytest.approx(flat(alone), abs=1e-12)
    assert flat(stacked, 0) != pytest.approx(flat(stacked, 1))


def test_fitting_seeds_says_what_single_runs_do():
    shaky = MODERN.changed(hidden=[2])
    *_, (done, fits) = fitting_seeds(shaky, 6)
    assert (done, fits.tolist()) == (1, [train(shaky.changed(seed=seed))[1].correct == 18 for seed in range(6)])
    assert 0 < fits.sum() < 6


def test_a_backprop_step_has_the_numbers_to_redo_it_by_hand():
    trainer = Trainer(BOOK)
    state, backprop = trainer.example(trainer.start())
    example, (inputs, hidden, outputs) = BOOK.examples[backprop.row], backprop.values
    first, second = backprop.network.layers
    assert inputs.tolist() == [list(example.inputs)]
    assert hidden == pytest.approx(1 / (1 + np.exp(-inputs @ first.weights - first.biases)))
    late = (outputs - [action == example.action for action in BOOK.actions]) * outputs * (1 - outputs)
    early = late @ second.weights.T * hidden * (1 - hidden)
    assert flat([backprop.deltas]) == pytest.approx(flat([[early, late]]))
    assert flat(backprop.changes) == pytest.approx(-0.2 * flat([[inputs.T @ early, early, hidden.T @ late, late]]))
    assert flat(state.network.layers) == pytest.approx(flat(backprop.network.layers) + flat(backprop.changes))


def test_an_epoch_of_book_is_each_row_once_in_a_new_order():
    trainer, rows = Trainer(BOOK), []
    state = trainer.start()
    for _ in range(36):
        state, backprop = trainer.example(state)
        rows.append(backprop.row)
    assert sorted(rows[:18]) == sorted(rows[18:]) == list(range(18))
    assert rows[:18] != rows[18:]
    assert flat(state.network.layers) == pytest.approx(flat(after(trainer, 2).network.layers), abs=1e-12)


@both_recipes
def test_an_epoch_ends_a_begun_one_and_leaves_earlier_states_alone(controller):
    trainer = Trainer(controller)
    begun, _ = trainer.example(trainer.start())
    weights = flat(begun.network.layers)
    assert trainer.epoch(begun).rows_seen == 18
    assert (flat(begun.network.layers) == weights).all()


@pytest.mark.parametrize("goal", [0.1, 5])
def test_it_stops_at_the_first_epoch_that_meets_the_goal_with_every_row_right(goal):
    trainer = Trainer(MODERN.changed(goal=goal))
    *earlier, last = trainer.run(trainer.start())
    assert (last.stopped, last.correct, last.error <= goal) == ("goal", 18, True)
    assert earlier
    assert all(one.error > goal or one.correct < 18 for one in earlier)


def test_contradictory_rows_are_flagged_and_use_up_the_budget():
    torn = MODERN.changed(examples=[*MODERN.examples, MODERN.examples[2].changed(action="run")])
    last = train(torn)[1]
    assert torn.contradictions() == {2: 18, 18: 2}
    assert (last.stopped, last.epochs, last.correct) == ("budget", 500, 18)


@both_recipes
def test_divergence_keeps_weights_that_can_be_saved(controller):
    big = [one.changed(inputs=[100 * value for value in one.inputs]) for one in controller.examples]
    wild = controller.changed(rate=1e9, activation="relu", hidden=[], examples=big, raw_inputs=True)
    trained, last = train(wild)
    assert last.stopped == "diverged"
    assert np.isfinite([last.error, *trained.outputs(wild.table()[0]).ravel()]).all()
    assert "Lower the rate" in Trainer(wild).outcome(last)


def test_no_examples_and_no_weights_are_refused():
    with pytest.raises(InputError, match="no examples"):
        train(MODERN.changed(examples=[]))
    with pytest.raises(InputError, match="not been trained"):
        MODERN.outputs(np.zeros((1, 4)))
