"""The utility table, and what an input makes of a reading."""

import numpy as np
import pytest

from navscope.model.declare.errors import InputError
from navscope.model.neuro.controller import Input, UtilityController
from navscope.model.neuro.reference import reference_utility


def utility(*considerations):
    inputs = [{"name": "health", "min": 10, "max": 20}, {"name": "foes", "max": 4}]
    return UtilityController.parse({"inputs": inputs, "actions": ["stay", "go"], "considerations": considerations})


def test_an_output_is_the_sum_of_its_weighted_curves_and_the_first_wins_a_tie():
    table = utility(
        {"action": "go", "input": "health", "score": {"weight": 2, "prefer": "low"}},
        {"action": "go", "input": "foes", "score": {"range": [0, 2]}},
    )
    assert table.decisions(np.array([[12.5, 1], [20, 3], [20, 0]])) == [
        {"action": "go", "outputs": {"stay": 0, "go": 2}},
        {"action": "go", "outputs": {"stay": 0, "go": 1}},
        {"action": "stay", "outputs": {"stay": 0, "go": 0}},
    ]


def test_the_reference_table_uses_all_four_actions():
    states = np.array([[2.0, 0, 1, 1], [0, 0, 1, 2], [1, 1, 1, 0], [1, 0, 0, 1]])
    assert [one["action"] for one in reference_utility().decisions(states)] == ["attack", "run", "wander", "hide"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"input": "fos"}, 'did you mean "foes"'),
        ({"action": "sty"}, 'did you mean "stay"'),
        ({"score": {"weight": {"param": "w"}}}, "cannot be dynamic"),
    ],
)
def test_a_bad_curve_is_refused(change, words):
    with pytest.raises(InputError, match=words):
        utility({"action": "go", "input": "foes", "score": {}} | change)


def test_a_reading_is_scaled_held_and_rounded():
    health = Input.parse({"name": "health", "max": 2, "scale": 0.02})
    assert [health.reading(raw) for raw in (-50, 24, 25, 80, np.inf)] == [0, 0, 1, 2, 2]
    assert health.changed(whole=False).reading(80) == pytest.approx(1.6)
