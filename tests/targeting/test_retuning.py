"""After an edit, a replay reuses nothing that it measured against a target that the agent no longer has."""

import pytest
from support.scenarios import WORTH, profile, replay, rival, scenario, selector
from support.sketches import CONTEXTS, option


def keeping_close(context, prefer):
    close = {"id": "close", "type": "distance", "context": context, "filter": {"max": 3}}
    return scenario(
        selector(profile(WORTH | {"score": {"range": [0, 1], "prefer": prefer}}, close)),
        [rival("a", 0.9, (5, 0)), rival("b", 0.1, (-5, 0))],
        contexts=CONTEXTS | {"at_target": {"query": "at_target"}},
        queries={"at_target": {"options": [option(generator={"type": "entities", "context": "target"})]}},
        duration=1,
    )


@pytest.mark.parametrize("context", ["target", "at_target"])
def test_what_was_measured_against_another_target_is_measured_again(context):
    earlier = replay(keeping_close(context, "high")).record()
    later = replay(keeping_close(context, "low")).continuing(earlier).record()
    assert [[one.new for one in played.histories["me"].switches] for played in (earlier, later)] == [["a"], ["b"]]
