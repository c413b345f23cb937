"""The report on a history, on cases worked by hand."""

import math

import pytest
from support.scenarios import READY, WORTH, cue, profile, rival, scenario, selector, sets

from navscope.model.level.world import LevelWorld
from navscope.model.simulation.measures import history_with, in_other_mode, report, without_stickiness

# The best is a, then b from 1 s, a from 1.5 s, and b from 5 s to the end at 6 s.
SEESAW = sets(1, "b", worth=0.7), sets(1.5, "b", worth=0.5), sets(5, "b", worth=1)


def reported(rules, *script, variant=lambda one: one):
    project = scenario(rules, [rival("a", 0.6), rival("b")], *script)
    world, tried = LevelWorld(project.level), variant(project.selectors["main"])
    return report(*(history_with(project, world, "me", one) for one in (tried, without_stickiness(tried))))


def figures(found):
    return (
        found.switches_per_minute,
        found.flip_backs,
        found.reaction_delay,
        found.time_not_on_best,
        found.tests_evaluated,
    )


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        # Three switches in 6 s. It is back on a after 0.5 s, but on b only after 3.5 s. 61 ticks x 2 candidates.
        (selector(), (30, 1, 0, 0, 122)),
        # The bonus sits out the blip of 0.5 s.
        (selector(profile(WORTH, current_bonus=0.2)), (10, 0, 0, 0.5, 122)),
        # Evaluating at 0, 2, 4 and 6 s misses the blip and follows the last change 1 s late.
        (selector(mode={"type": "continuous", "interval": 2}), (10, 0, 1, 1.5, 8)),
        # It follows at 1.2, 2.4 and 5 s: late by 0.2, 0.9 and 0 s, and back on each within 3 s.
        (selector(profile(WORTH, min_time=1.2)), (30, 2, 1.1 / 3, 1.1, 122)),
        # It never follows, and is wrong for 5 + 11 ticks.
        (selector(mode={"type": "reactive"}), (0, 0, math.nan, 1.6, 2)),
    ],
)
def test_a_worked_report(rules, expected):
    assert figures(reported(rules, *SEESAW)) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(("back_at", "flip_backs"), [(4.4, 1), (4.5, 0)])
def test_a_flip_back_is_a_return_within_three_seconds(back_at, flip_backs):
    assert reported(selector(), sets(1.4, "b", worth=1), sets(back_at, "b", worth=0)).flip_backs == flip_backs


def test_the_yardstick_has_no_grace():
    # a is kept from 1 s to 2 s inclusive, which is 11 ticks.
    found = reported(selector(profile(READY | {"current": {"grace": 1}}, WORTH)), sets(1, "a", ready=0))
    assert (found.time_not_on_best, found.reaction_delay) == pytest.approx((1.1, 1.1))


@pytest.mark.parametrize(("mode", "time"), [("continuous", 3), ("reactive", 1)])
def test_the_other_mode(mode, time):
    script = sets(1, "b", worth=1), cue(3, "me", event="attack_finished")
    found = reported(selector(mode={"type": mode}), *script, variant=in_other_mode)
    assert [one.time for one in found.history.switches] == [0, time]
