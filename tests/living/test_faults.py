"""A living agent that cannot run says where and why."""

import pytest
from support.scenarios import OBEDIENT, fighter, living, place, replay

from navscope.model.declare.errors import InputError
from navscope.model.neuro.reference import reference_network

AGENT = ("entities", 0, "agent")


def refusal(project):
    with pytest.raises(InputError) as caught:
        replay(project).record()
    return caught.value


@pytest.mark.parametrize(
    ("rules", "path", "words"),
    [
        ({"controller": "brian"}, (*AGENT, "controller"), ['controller "brian"', '"brain"']),
        ({"queries": {"hide": "plaice"}}, (*AGENT, "queries", "hide"), ['query "plaice"', '"place"']),
        ({"queries": {"hyde": "place"}}, (*AGENT, "queries", "hyde"), ['action "hyde"', '"hide"']),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest(rules, path, words):
    error = refusal(living(fighter("me", (0, 0), "run", **rules), None))
    assert error.path == path
    assert all(word in error.message for word in words), error.message


def test_an_untrained_network_is_refused():
    error = refusal(living(fighter("me", (0, 0), "run"), None, brain=reference_network()))
    assert error.path == ("controllers", "brain", "layers")
    assert "not been trained" in error.message


def test_a_missing_attribute_names_the_agent_and_the_input():
    brain = OBEDIENT | {"inputs": [*OBEDIENT["inputs"], {"name": "vigour", "attribute": "helth"}]}
    error = refusal(living(fighter("me", (0, 0), "run"), None, brain=brain))
    assert error.path == ("entities", 0, "attributes")
    assert all(word in error.message for word in ['"me"', '"vigour"', '"helth"', '"health"']), error.message


def test_a_fault_in_a_query_is_located_in_the_query():
    radius = {"attribute": "nerve", "from": [0, 1], "to": [1, 5]}
    query = place(generator={"type": "circle", "context": "self", "radius": radius, "count": 4})
    error = refusal(living(fighter("me", (0, 0), "run"), query))
    assert error.path[:2] == ("queries", "place")
    assert '"nerve"' in error.message
