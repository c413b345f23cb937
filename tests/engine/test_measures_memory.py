"""A worked example of each test of what the agent has been through."""

import pytest
from support.scenarios import cue, history, profile, rival, scenario, selector, walker
from support.sketches import measured, spots


def test_measure_threat():
    test = {"id": "it", "type": "threat", "half_life": 2, "score": {"range": [0, 100], "weight": 100}}
    hits = [cue(time, "me", damage=40, source=source) for time, source in [(0, "a"), (2, "a"), (4, "b")]]
    played = history(scenario(selector(profile(test)), [rival(name) for name in "abc"], *hits))
    assert played.totals[40].tolist() == pytest.approx([40 / 4 + 40 / 2, 40, 0])
    assert measured({"type": "threat"}, spots((1, 0))) == [0]


def test_measure_certainty():
    test = {"id": "it", "type": "certainty", "score": {"range": [0, 1]}}
    rules = selector(profile(test), perception={"sight_range": 5, "memory": 4})
    # a is last seen at 1 s.
    played = history(scenario(rules, [walker("a", (4, 0), (10, 0)), rival("b")]))
    assert played.totals[[10, 20, 50]].tolist() == [[1, 1], [0.75, 1], [0, 1]]
    assert measured({"type": "certainty"}, spots((1, 0))) == [1]
