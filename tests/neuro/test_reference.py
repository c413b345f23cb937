"""The book's example: see tests/fixtures/README.md."""

import csv
import itertools
from pathlib import Path

import numpy as np
import pytest

from navscope.model.neuro.edits import taught
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import train

ARMED_AND_ALONE = [(health, *arms, 0) for health, arms in itertools.product(range(3), [(1, 0), (0, 1), (1, 1)])]


def fixture(name):
    header, *rows = csv.reader((Path(__file__).parents[1] / "fixtures" / name).read_text().splitlines())
    return header, [tuple(map(float, row[:4])) for row in rows], [row[4] for row in rows]


def actions(controller, states):
    return [one["action"] for one in controller.decisions(np.array(states, float))]


def test_the_reference_is_the_books_table():
    (header, states, answers), reference = fixture("table.csv"), reference_network()
    assert (reference.input_names, reference.sizes) == (header[:4], [4, 3, 4])
    assert [(one.inputs, one.action) for one in reference.examples] == list(zip(states, answers, strict=True))


@pytest.mark.parametrize(("recipe", "seed"), [("modern", 0), ("modern", 1), ("modern", 2), ("book", 0)])
def test_it_fits_the_table_and_gives_the_probes(recipe, seed):
    trained, _ = train(reference_network().changed(recipe=recipe, seed=seed))
    for name in ("table.csv", "probes.csv"):
        _, states, answers = fixture(name)
        assert actions(trained, states) == answers


def test_it_attacks_when_nobody_is_there_until_nine_rows_cure_it():
    controller, _ = train(reference_network())
    assert actions(controller, [(1, 1, 1, 0)]) == ["attack"]
    for state in ARMED_AND_ALONE:
        controller = taught(controller, state, "wander")
    cured, last = train(controller)
    assert (last.correct, actions(cured, ARMED_AND_ALONE)) == (27, ["wander"] * 9)
