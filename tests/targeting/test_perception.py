"""What the agent senses and remembers. Walkers go at 1 m/s, so metres are seconds."""

import pytest
from support.scenarios import NEAR, WORTH, cue, profile, replay, rival, scenario, selector, switches, walker
from support.sketches import block

# From the origin it hides x = 4 from y = 1.05 to y = 4.
WALL = {"obstacles": [block(1, 0.525, 2, 1)]}
SURE = {"id": "sure", "type": "certainty", "score": {"range": [0, 1]}}


def sensing(rivals, *profiles, script=(), me=None, level=None, **perception):
    rules = selector(*profiles, perception={"sight_range": 5} | perception)
    return scenario(rules, rivals, *script, me=me, level=level, duration=9)


def leaver(**fields):
    """Last seen at 1 s, at (5, 0)."""
    return walker("a", (4, 0), (10, 0), **fields)


@pytest.mark.parametrize(("lose_at", "lost"), [(None, 5.1), (6.5, 6.6), (3, 5.1)])
def test_it_notices_at_the_sight_range_and_lets_go_at_the_longer_one(lose_at, lost):
    # In from 7 m: 5 m at 2 s, turning at 3.5 m, 5 m again at 5 s.
    there_and_back = walker("a", (7, 0), (3.5, 0), (9, 0))
    assert switches(sensing([there_and_back], lose_sight_range=lose_at)) == [(2, "a"), (lost, None)]


def test_someone_who_is_only_remembered_must_come_within_the_sight_range_again():
    # Always over 4.1 m away once hidden at 1.1 s, so the memory runs out although it reappears at 4 s.
    project = sensing([walker("a", (4, 0), (4, 6))], level=WALL, sight_range=4.1, lose_sight_range=10, memory=4)
    assert switches(project) == [(0, "a"), (5.1, None)]


@pytest.mark.parametrize(("facing", "expected"), [(0, [(1, "a"), (5.1, None)]), (90, [(5, "a")]), (180, [])])
def test_the_field_of_view_is_side_to_side_around_the_facing(facing, expected):
    # Along x = 2 from y = -3: at -45 degrees after 1 s, and at 45 degrees after 5 s.
    project = sensing([walker("a", (2, -3), (2, 4))], me={"facing": facing}, field_of_view=90)
    assert switches(project) == expected


def test_the_view_turns_with_the_route():
    # It turns north at 2 s, and is first seen to have done so one tick later.
    me = {"route": {"points": [[2, 0], [2, 1]], "speed": 1}}
    assert switches(sensing([rival("a", at=(2, 4))], me=me, field_of_view=60)) == [(2.1, "a")]


def test_a_wall_hides():
    project = sensing([walker("a", (4, 0.02), (4, 6))], level=WALL, sight_range=10)
    assert switches(project) == [(0, "a"), (1.1, None), (4, "a")]


@pytest.mark.parametrize(("eye_height", "expected"), [(1.7, [(0, "a")]), (0.5, [])])
def test_sight_runs_from_eye_to_eye(eye_height, expected):
    level = {"obstacles": [block(3, -1, 4, 1, height=1.2)]}
    assert switches(sensing([rival("a", eye_height=eye_height)], level=level)) == expected


def test_hearing_works_behind_the_back_and_through_walls():
    level = {"obstacles": [block(-1.5, -5, -1, 5)]}
    project = sensing([walker("a", (-6, 0), (-2, 0), (-6, 0))], level=level, field_of_view=90, hearing_range=3)
    assert switches(project) == [(3, "a"), (5.1, None)]


def test_someone_is_forgotten_whatever_its_favour():
    sticky = profile(WORTH | {"current": {"skip_filter": True}}, current_bonus=100, min_time=100)
    assert switches(sensing([leaver(), rival("b", 0.1)], sticky, memory=2)) == [(0, "a"), (3.1, "b")]


def test_a_remembered_candidate_is_tested_where_it_was_last_sensed():
    # At 2.5 s it is really 6.5 m away, which would fail the filter and score 0.35.
    played = replay(sensing([leaver()], profile(NEAR | {"filter": {"max": 5.5}}), memory=2))
    state = played.state_at(25)
    assert played.histories["me"].totals[25].tolist() == [0.5]
    assert state.entities["a"].position == pytest.approx((6.5, 0))
    assert played.stepper.situation(state, "me", None).target.position == pytest.approx((5, 0))


def test_certainty_fades_until_a_lesser_candidate_wins():
    # a has 0.8 + 1 - (t - 1) / 4 against 1.5: level at 2.2 s.
    project = sensing([leaver(worth=0.8), rival("b")], profile(WORTH, SURE), memory=4)
    assert switches(project) == [(0, "a"), (2.3, "b")]


def test_a_removed_candidate_is_not_remembered():
    assert switches(sensing([leaver()], script=[cue(2, "a", remove=True)], memory=5)) == [(0, "a"), (2, None)]


def test_perception_copes_with_nobody_left_to_sense():
    project = sensing([rival("a")], script=[cue(1, "a", remove=True)], field_of_view=90, hearing_range=1)
    assert switches(project) == [(0, "a"), (1, None)]
