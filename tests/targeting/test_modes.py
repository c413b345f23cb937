"""When a selector evaluates, and when it lets go without evaluating."""

import numpy as np
import pytest
from support.scenarios import NEAR, WORTH, cue, history, profile, rival, scenario, selector, sets, switches, walker
from support.sketches import CONTEXTS, option

REACTIVE = {"type": "reactive", "events": ["attack_finished", "damaged"]}


def continuous(**fields):
    return {"type": "continuous"} | fields


def pair(mode, *script, **setting):
    return scenario(selector(mode=mode), [rival("a", 0.6), rival("b")], *script, **setting)


def five(mode, *script):
    """With two a tick: a and b, then c and d, then e."""
    rivals = [rival(name, worth) for name, worth in zip("abcde", (0.9, 0.1, 0.2, 0.3, 0.4), strict=True)]
    return scenario(selector(mode=mode), rivals, *script)


def evaluated(project):
    return np.flatnonzero(history(project).evaluated).tolist()


def test_reactive_waits_for_a_listed_event_that_reaches_the_agent():
    ignored = cue(2, "me", event="sneezed"), cue(3, "b", event="attack_finished")
    project = pair(REACTIVE, sets(1, "b", worth=1), *ignored, cue(4, "me", event="attack_finished"))
    assert switches(project) == [(0, "a"), (4, "b")]
    assert evaluated(project) == [0, 40]


def test_damage_is_an_event_even_without_a_source():
    assert switches(pair(REACTIVE, sets(1, "b", worth=1), cue(2, "me", damage=0))) == [(0, "a"), (2, "b")]


def test_reactive_evaluates_on_every_tick_without_a_target():
    rules = selector(profile(WORTH | {"filter": {"min": 0.6}}), mode=REACTIVE)
    project = scenario(rules, [rival("a")], sets(0.3, "a", worth=1), sets(1, "a", worth=0))
    assert switches(project) == [(0.3, "a")]
    assert evaluated(project) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("interval", "ticks"),
    [(0.3, [0, 3, 6, 9]), (0.25, [0, 3, 5, 8, 10]), (0.04, list(range(11))), (0, list(range(11)))],
)
def test_continuous_evaluates_on_the_first_tick_at_each_multiple(interval, ticks):
    assert evaluated(pair(continuous(interval=interval), duration=1)) == ticks


def test_a_change_between_evaluations_waits_for_the_next():
    assert switches(pair(continuous(interval=2), sets(2.1, "b", worth=1))) == [(0, "a"), (4, "b")]


def test_a_budget_decides_only_after_the_last_candidate():
    # Rounds take three ticks. b changes just after its turn on tick 3, so it is noticed on 6 and chosen on 8.
    project = five(continuous(per_tick=2), sets(0.4, "b", worth=1))
    assert switches(project) == [(0.2, "a"), (0.8, "b")]
    assert history(project, seconds=0.4).tests_run == 2 + 2 + 1 + 2 + 2


def test_a_budget_starts_a_round_at_each_interval():
    assert evaluated(five(continuous(per_tick=2, interval=2))) == [2, 22, 42]


def test_a_budget_scores_against_the_range_of_the_whole_round():
    rules = selector(profile(WORTH | {"score": {}}), mode=continuous(per_tick=1))
    played = history(scenario(rules, [rival("a", 1), rival("b", 5), rival("c", 2)]))
    assert played.totals[2].tolist() == [0, 1, 0.25]


@pytest.mark.parametrize(("gone", "time", "expected"), [("a", 0.1, "e"), ("e", 0.2, "a")])
def test_a_candidate_may_go_during_a_round(gone, time, expected):
    assert switches(five(continuous(per_tick=2), cue(time, gone, remove=True))) == [(0.2, expected)]


def test_losing_the_target_during_a_round_starts_it_again():
    # b and c on tick 21, d and e on 22; the evaluation that was due at 2 s is not put off until 4 s.
    project = five(continuous(per_tick=2, interval=2), cue(2.1, "a", remove=True))
    assert switches(project) == [(0.2, "a"), (2.1, None), (2.2, "e")]


AT_ONCE = [
    (REACTIVE, [(1.5, "b")]),
    (continuous(), [(1.5, "b")]),
    (continuous(interval=2), [(1.5, None), (2, "b")]),
]


@pytest.mark.parametrize(("mode", "after"), AT_ONCE)
def test_a_removed_target_is_dropped_at_once(mode, after):
    played = history(pair(mode, cue(1.5, "a", remove=True)))
    assert [(one.time, one.new) for one in played.switches] == [(0, "a"), *after]
    assert played.events == [(15, "target_lost")]


def shortlisted(rules, rivals, *script, **fields):
    """The candidates are those that a query finds ready."""
    ready = {"id": "ready", "type": "attribute", "name": "ready", "filter": {"min": 1}}
    only = option(ready, generator={"type": "entities", "context": "others"}, **fields)
    return scenario(
        rules | {"candidates": "shortlist"},
        rivals,
        *script,
        contexts=CONTEXTS | {"shortlist": {"query": "ready"}},
        queries={"ready": {"options": [only], "pick": {"mode": "all"}}},
    )


@pytest.mark.parametrize(("mode", "after"), AT_ONCE)
def test_a_target_that_leaves_the_candidates_is_dropped_at_once(mode, after):
    played = history(shortlisted(selector(mode=mode), [rival("a", 0.6), rival("b")], sets(1.5, "a", ready=0)))
    assert [(one.time, one.new) for one in played.switches] == [(0, "a"), *after]
    assert played.switches[1].reason.startswith("a left the candidates")


def test_candidates_from_a_query_are_tested_where_they_stand():
    project = shortlisted(selector(profile(NEAR)), [rival("a", at=(4.4, 0))], projection={})
    assert history(project, seconds=0).totals[0, 0] == pytest.approx(0.56)


def test_reactive_drops_a_target_that_it_no_longer_senses():
    rules = selector(mode=REACTIVE, perception={"sight_range": 5})
    assert switches(scenario(rules, [walker("a", (4, 0), (9, 0), worth=1), rival("b")])) == [(0, "a"), (1.1, "b")]
