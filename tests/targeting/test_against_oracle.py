"""Random scenarios against a plain re-implementation."""

import pytest
from support.oracle_targets import switches_of
from support.random_scenarios import TICK, TICKS, random_scenario
from support.scenarios import scenario, switches


@pytest.mark.parametrize("seed", range(60))
def test_the_switches_agree(seed):
    rules, me, rivals, script = random_scenario(seed)
    expected = switches_of(rules, me, rivals, script, TICK, TICKS)
    assert expected
    assert switches(scenario(rules, rivals, *script, me=me, duration=TICK * TICKS)) == expected
