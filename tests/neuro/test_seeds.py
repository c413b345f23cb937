"""A table, a recipe and a seed give the same network in every release, so that a team can train it again."""

import json
from pathlib import Path

import pytest

from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import Trainer, train

TABLE = Path(__file__).parents[1] / "fixtures" / "table.csv"

# What the first release trains: the epochs, the weights from the first input, the hidden biases and the output biases.
RELEASED = {
    ("modern", 0): (
        500,
        [-2.1574, -0.50023, -2.05116],
        [-1.59061, 3.20962, -0.61763],
        [0.37272, -0.57578, 1.06297, -0.01014],
    ),
    ("modern", 7): (
        500,
        [-0.94626, -2.06241, -2.06036],
        [-1.136, -3.3557, 0.11791],
        [1.28526, -1.00576, -1.23108, 0.76408],
    ),
    ("book", 0): (
        2425,
        [-6.06858, 3.19274, -4.65356],
        [1.66467, 2.5485, -6.97421],
        [-3.57431, 3.3823, -3.2061, -5.42068],
    ),
    ("book", 7): (
        1876,
        [-2.5904, -4.87343, -5.95766],
        [-2.36919, -6.42332, -0.96375],
        [4.08546, -3.56094, -4.91918, -4.60523],
    ),
}
# Changing the rate by one part in 10¹² moves these weights by less than 1e-10, so another platform's rounding fits.
TOLERANCE = 1e-4


@pytest.mark.parametrize(("recipe", "seed"), RELEASED)
def test_a_seed_gives_the_released_network(navscope, tmp_path, recipe, seed):
    outcome = navscope("train", TABLE, "-o", tmp_path / "out.json", "--recipe", recipe, "--seed", seed, "--json")
    (controller,) = json.loads((tmp_path / "out.json").read_bytes())["controllers"].values()
    (hidden, output), (epochs, *numbers) = controller["layers"], RELEASED[recipe, seed]
    assert outcome.json["epochs"] == epochs
    found = [hidden["weights"][0], hidden["biases"], output["biases"]]
    assert found == [pytest.approx(part, abs=TOLERANCE) for part in numbers]


def test_books_budget_is_100_000_rows_not_epochs():
    assert Trainer(reference_network().changed(recipe="book")).most_epochs == 5556  # of 18 rows


def test_a_goal_of_zero_is_not_taken_for_no_goal():
    reference = reference_network()
    easy = reference.changed(examples=[reference.examples[0], reference.examples[-1]])
    assert [train(easy.changed(goal=goal))[1].stopped for goal in (None, 0)] == ["goal", "budget"]


def test_training_goes_on_from_the_weights_that_it_is_given():
    trained, last = train(reference_network())
    trainer = Trainer(trained)
    assert trainer.checkpoint(trainer.start(trained.network())).error == pytest.approx(last.error)


@pytest.mark.parametrize("part", ["weights", "biases"])
def test_a_layer_of_the_wrong_size_is_refused(navscope, tmp_path, part):
    navscope("train", TABLE, "-o", path := tmp_path / "out.json")
    config = json.loads(path.read_bytes())
    (controller,) = config["controllers"].values()
    controller["layers"][1][part].pop()
    path.write_text(json.dumps(config), encoding="utf-8")
    assert "do not fit a 4-3-4 network" in navscope("decide", path, "--table", TABLE).refusal
