"""Expectations of a whole agent. The guard walks east at 3 m/s from (2.5, 3.5), and reaches (11.5, 3.5) at 3 s."""

from pathlib import Path

import pytest

from navscope import projects
from navscope.model import InputError
from navscope.model.declare.tree import replaced, to_json
from navscope.model.level.world import LevelWorld
from navscope.model.project import edits, storage
from navscope.model.project.expectations import EXPECTATIONS
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.simulation.measures import history_with, in_other_mode, report
from navscope.model.simulation.playthrough import Playthrough
from navscope.model.tuning.checking import check
from navscope.model.tuning.fitting import fit_query
from navscope.model.tuning.remedies import remedies_for
from navscope.model.tuning.situations import capture, restored
from navscope.model.tuning.stickiness import fit_selector

CHASE = storage.load(Project, Path(__file__).parents[1] / "fixtures" / "v2" / "project_agent_expectations.json")
WORLD = LevelWorld(CHASE.level)
JUMP = {"time": 5, "entity": "player", "position": [4.5, 3.5]}  # The guard then goes back to (6.5, 3.5).


def strip(left, right):
    return [[left, 0], [right, 0], [right, 8], [left, 8]]


def chase(*expectations, script=()):
    listed = [{"name": f"e{index}", "agent": "guard"} | one for index, one in enumerate(expectations)]
    return CHASE.changed(expectations=listed, simulation=CHASE.simulation.changed(script=script))


@pytest.mark.parametrize(
    ("expected", "script", "passed", "words"),
    [
        ({"settles_by": 3}, [], True, "comes to rest at 3 s, and is still at (11.5, 3.5) at 8 s"),
        ({"settles_by": 2.9}, [], False, "only at 3 s. At 2.9 s it is still walking to (11.5, 3.5)"),
        ({"settles_by": 1, "until": 2}, [], False, "has not come to rest by 2 s"),
        ({"settles_by": 4}, [JUMP], False, "changes destination 1 time at 5 s, because its spot left"),
        ({"settles_by": 4, "until": 4.9}, [JUMP], True, "at 4.9 s"),
        ({"settles_by": 8}, [JUMP | {"time": 10}], False, "1 time at 10 s"),
        ({"settles_by": 4}, [{"time": 6, "entity": "guard", "remove": True}], False, "is removed at 6 s"),
        ({"is_in": strip(5, 6), "time": 1}, [], True, "At 1 s it is at (5.5, 3.5), in the region"),
        ({"is_in": strip(11.5, 12), "time": 20}, [], True, "in the region"),
        ({"is_in": strip(8, 9), "time": 1}, [], False, "2.5 m from the region. It is there from 1.9 s until 2.2 s"),
        ({"is_in": strip(0, 1), "time": 1}, [], False, "never gets there. At 0 s it set out for (11.5, 3.5), because"),
        ({"does": "attack", "time": 4}, [], True, "from 0 s on"),
        ({"does": "wait", "time": 4}, [], False, "attack, not wait. It never does that"),
        ({"does": "wait", "time": 4}, [{"time": 6, "entity": "player", "remove": True}], False, "does that from 6 s"),
    ],
)
def test_a_verdict_says_what_happened(expected, script, passed, words):
    (verdict,) = check(chase(expected, script=script), WORLD)
    assert (verdict.passed, verdict.error) == (passed, None)
    assert words in verdict.reason


def test_a_verdict_does_not_depend_on_its_neighbours():
    expected = [{"settles_by": 4}, {"does": "wait", "time": 30}, {"settles_by": 4, "positions": {"guard": [9.5, 3.5]}}]
    project = chase(*expected, expected[0], script=[JUMP | {"time": 10}])
    alone = [check(project, WORLD, [one])[0].reason for one in project.expectations]
    assert [one.reason for one in check(project, WORLD)] == alone
    assert alone[0] != alone[2]


@pytest.mark.parametrize("expected", [{"settles_by": 1}, {"is_in": strip(1, 2), "time": 1}, {"does": "a", "time": 1}])
def test_each_kind_needs_an_agent_and_version_2_and_takes_no_parameters(expected):
    with pytest.raises(InputError, match="agent: this is required"):
        EXPECTATIONS.parse({"name": "a"} | expected)
    with pytest.raises(InputError, match="has no parameters"):
        chase(expected | {"params": {"reach": 1}})
    assert to_data(Project.empty().changed(expectations=chase(expected).expectations))["version"] == 2


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ({"does": "atack", "time": 1}, r'expectations\[0\].does: .*did you mean "attack"'),
        ({"settles_by": 1, "agent": "player"}, '"player" has no controller'),
        ({"settles_by": 1, "agent": "gaurd"}, 'did you mean "guard"'),
        ({"settles_by": 2, "until": 2}, "must be after"),
        ({"is_in": [[0, 0], [1, 1]], "time": 1}, "is_in"),
    ],
)
def test_a_mistake_is_named(expected, words):
    with pytest.raises(InputError, match=words):
        raise next(chase(expected).faults())


def test_it_follows_renames_and_outlives_deletions():
    orders = to_json(CHASE.controllers["orders"])
    biting = orders | {
        "actions": ["wait", "bite"],
        "considerations": [orders["considerations"][0] | {"action": "bite"}],
    }
    controller = CHASE.controllers["orders"].family.parse(biting)
    project = edits.with_controller(CHASE, "orders", controller, {"attack": "bite"})
    project = edits.rename(project, ("entities", 0), "dog").project
    assert (project.expectations[2].agent, project.expectations[2].does) == ("dog", "bite")
    assert [one.passed for one in check(project, WORLD)] == [True] * 3
    assert 'action "attack"' in check(edits.with_controller(CHASE, "orders", controller, {}), WORLD)[2].reason
    assert [one.status for one in check(edits.delete(CHASE, ("entities", 0)).project, WORLD)] == ["failed"] * 3


def test_a_captured_one_keeps_its_start():
    project = CHASE.changed(expectations=[capture(CHASE, WORLD, {"is_in": strip(5, 6), "time": 1})])
    moved = replaced(project, ("entities", 0, "position"), (9.5, 3.5))
    assert check(moved, WORLD)[0].passed
    assert restored(moved, moved.expectations[0]).entities == project.entities
    with pytest.raises(InputError, match="has a controller"):
        capture(CHASE, WORLD, {"settles_by": 1, "agent": "player"})


def test_fit_says_what_it_breaks_and_what_it_cannot_aim_at():
    behind, never = {"query": "approach", "target": "player", "inside": strip(15, 16)}, {"does": "wait", "time": 1}
    fit = fit_query(chase(behind, {"is_in": strip(11, 12), "time": 7}, never), WORLD, "approach")
    assert (fit.met, fit.of) == (1, 1)
    assert fit.notes[0].startswith('The new weights break "e1", which depends on this query. At 7 s it is at')
    assert fit.notes[1] == 'Fit cannot aim at what a whole agent does, so it leaves unmet "e2".'
    assert fit_selector(chase(never), WORLD, "nearest").notes == [fit.notes[1].replace("e2", "e0")]
    with pytest.raises(InputError, match="cannot aim at what a whole agent does"):
        fit_query(CHASE, WORLD, "approach")


def test_a_suggested_test_says_what_it_would_break():
    aside = {"query": "approach", "target": "player", "inside": [[13, 3], [14, 3], [14, 4], [13, 4]]}
    remedies = remedies_for(fit_query(chase(aside, {"is_in": strip(11, 12), "time": 7}), WORLD, "approach"))
    assert remedies[0].describe().endswith("would meet 1 of 1, but break 1 other.")
    assert not check(remedies[0].fit.project, WORLD)[1].passed


def test_changes_of_destination_are_counted_without_the_first():
    history = Playthrough(chase(script=[JUMP]), WORLD).record().histories["guard"]
    assert report(history, history).moves_per_minute == pytest.approx(60 / 8)
    assert [history.move_at(time).time for time in (0, 4.9, 5, 8)] == [0, 0, 5, 5]


def test_selectors_are_compared_checked_and_fitted_through_a_shared_behaviour():
    own = storage.load(Project, projects.examples()["dither"])
    world, agent = LevelWorld(own.level), own.preview.agent
    shared = edits.share_behaviour(own, own.entity_index(agent), "watcher").project
    name = shared.behaviours["watcher"].selector
    for selector in (own.selectors[name], in_other_mode(own.selectors[name])):
        assert (
            history_with(shared, world, agent, selector).switches == history_with(own, world, agent, selector).switches
        )
    assert [one.reason for one in check(shared, world)] == [one.reason for one in check(own, world)]
    assert fit_selector(shared, world, name).project.selectors == fit_selector(own, world, name).project.selectors
    expectation = next(one for one in shared.expectations if one.subject == ("selectors", name))
    assert restored(shared, expectation).entity(agent).agent.overrides() == {}
