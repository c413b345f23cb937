"""What happens within a tick, and who takes part."""

import pytest
from support.scenarios import (
    NEAR,
    WORTH,
    cue,
    history,
    profile,
    replay,
    rival,
    scenario,
    selector,
    sets,
    switches,
    walker,
)

THREAT = {"id": "threat", "type": "threat", "half_life": 1, "score": {"range": [0, 100]}}


@pytest.mark.parametrize(("time", "tick_time"), [(0.3, 0.3), (0.1 + 0.2, 0.3), (0.31, 0.4), (0.7, 0.7), (6, 6)])
def test_a_row_counts_on_the_first_tick_at_or_after_its_time(time, tick_time):
    project = scenario(selector(), [rival("a", 0.6), rival("b")], sets(time, "b", worth=1))
    assert switches(project) == [(0, "a"), (tick_time, "b")]


def test_rows_within_one_tick_go_by_time_and_then_as_listed():
    script = sets(1, "a", worth=0.1), sets(1, "a", worth=0.2), sets(0.95, "a", worth=0.3)
    state = replay(scenario(selector(), [rival("a")], *script)).state_at(10)
    assert state.entities["a"].attributes == {"worth": 0.2, "ready": 1}


def test_a_decision_sees_the_script_and_the_movement_of_its_own_tick():
    # At 1 s: worth 0.9, and 4 m between a at 5 and the agent at 1.
    me = {"route": {"points": [[9, 0]], "speed": 1}}
    project = scenario(selector(profile(WORTH, NEAR)), [walker("a", (6, 0), (0, 0))], sets(1, "a", worth=0.9), me=me)
    assert history(project).totals[9:11, 0].tolist() == pytest.approx([0.5 + 0.58, 0.9 + 0.6])


def test_a_removed_entity_neither_moves_nor_comes_back():
    script = cue(0, "a", remove=True), sets(1, "a", worth=1)
    played = replay(scenario(selector(), [walker("a", (1, 0), (9, 0))], *script))
    assert list(played.state_at(20).entities) == ["me"]
    assert played.histories["me"].switches == []


def test_a_removed_agent_stops_deciding():
    project = scenario(selector(), [rival("a", 0.6), rival("b")], cue(1, "me", remove=True), sets(2, "b", worth=1))
    assert switches(project) == [(0, "a")]
    assert history(project).targets[9:11].tolist() == [0, -1]


def test_an_agent_is_never_its_own_candidate():
    me = {"tags": ["other"], "route": {"points": [[1, 1]]}}
    played = replay(scenario(selector(profile(NEAR)), [rival("a", agent={"selector": "main"})], me=me)).record()
    chosen = {name: [switch.new for switch in one.switches] for name, one in played.histories.items()}
    assert chosen == {"me": ["a"], "a": ["me"]}


def threatened(*script):
    return scenario(selector(profile(WORTH, THREAT)), [rival("a", 0.6), rival("b")], *script)


def test_threat_halves_every_half_life():
    # b needs 0.1 from threat to draw level: 0.4 at 1 s, 0.2 at 2 s, 0.1 at 3 s.
    assert switches(threatened(cue(1, "me", damage=40, source="b"))) == [(0, "a"), (1, "b"), (3.1, "a")]


def test_hits_add_up():
    # 0.08 is not enough alone; at 2 s there is 0.04 + 0.08, which is down to 0.1 after log2(1.2) = 0.26 s.
    hits = [cue(time, "me", damage=8, source="b") for time in (1, 2)]
    assert switches(threatened(*hits)) == [(0, "a"), (2, "b"), (2.3, "a")]


def test_damage_to_someone_else_is_no_threat():
    assert switches(threatened(cue(1, "a", damage=90, source="b"))) == [(0, "a")]
