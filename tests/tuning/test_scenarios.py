"""Expectations on selectors, situations taken from a scenario, and fitting stickiness."""

import pytest

from navscope.model import InputError, Scene
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import edits
from navscope.model.project.project import Project
from navscope.model.query.pipeline import run_query
from navscope.model.simulation.player import Player
from navscope.model.tuning.checking import check
from navscope.model.tuning.situations import capture, restored, situation_for, with_entities, without_entity
from navscope.model.tuning.stickiness import fit_selector


def duel(field, *expectations, test=None, selector=None, script=()):
    """The wolf is 4 m away. The fox is 4.5 m away, but 3.5 m at 1 s and at 3 s, and 1 m from 5 s on."""
    jumps = [(1, 8), (2, 9), (3, 8), (4, 9), (5, 5.5)]
    profile = {"name": "main", "tests": [field.distance("near", "self", 1) | (test or {})]}
    return Project.parse(
        {
            "level": field.level,
            "entities": [
                {"id": "guard", "position": [4.5, 4.5], "agent": {"selector": "aim"}},
                {"id": "wolf", "position": [0.5, 4.5], "tags": ["enemy"]},
                {"id": "fox", "position": [9, 4.5], "tags": ["enemy"]},
            ],
            "contexts": {"enemies": {"tag": "enemy"}},
            "queries": {"go": {"options": [field.option([field.distance("chase", "target", 1)])]}},
            "selectors": {"aim": {"candidates": "enemies", "profiles": [profile]} | (selector or {})},
            "simulation": {
                "tick": 0.5,
                "duration": 6,
                "script": [*({"time": time, "entity": "fox", "position": [x, 4.5]} for time, x in jumps), *script],
            },
            "expectations": [{"name": f"r{index}", "selector": "aim"} | one for index, one in enumerate(expectations)],
            "preview": {"agent": "guard", "query": "go"},
        }
    )


def test_expectations_on_a_selector(field):
    cases = [
        ({"time": 0.9, "chooses": "wolf"}, True),
        ({"time": 1, "chooses": "wolf"}, False),
        ({"time": 60, "chooses": "fox"}, True),
        ({"time": 0, "chooses": None}, False),
        ({"time": 0, "chooses": "fox", "positions": {"wolf": [15, 1]}}, True),
        ({"max_switches": 5}, True),
        ({"max_switches": 4}, False),
        ({"max_switches": 2, "from": 2, "until": 3}, True),
        ({"max_switches": 1, "from": 2, "until": 3}, False),
        ({"max_flip_backs": 4}, True),
        ({"max_flip_backs": 3}, False),
        ({"max_flip_backs": 1, "from": 4.5}, True),
        ({"max_flip_backs": 0, "until": 1.5}, True),
    ]
    verdicts = check(duel(field, *(expected for expected, _ in cases)), field.world)
    assert [one.passed for one in verdicts] == [passes for _, passes in cases]
    assert verdicts[1].reason.startswith("At 1 s the target is fox, not wolf. The last switch was at 1 s: fox scored")
    assert verdicts[6].time == 5


def test_the_least_bonus_that_ends_dithering_is_what_the_rival_leads_by(field):
    fit = fit_selector(duel(field), field.world, "aim")
    assert (fit.met, fit.of, fit.project.selectors["aim"].profiles[0].current_bonus) == (1, 1, 0.5 / 20)


def test_grace_is_used_where_a_filter_drops_the_target(field):
    expectations = {"max_switches": 0, "from": 1.5, "expect_failure": True}, {"time": 3, "chooses": "fox"}
    project = duel(field, *expectations, test={"filter": {"max": 4.2}}, selector={"candidates": "foxes"})
    project = project.changed(contexts={"foxes": {"entities": ["fox"]}})
    fit = fit_selector(project, field.world, "aim")
    assert (fit.met, fit.project.selectors["aim"].profiles[0].tests[0].current.grace) == (2, 0.5)
    assert not fit.project.expectations[0].expect_failure


def test_expectations_that_no_stickiness_meets_are_reported(field):
    fit = fit_selector(duel(field, {"max_switches": 0}, {"time": 6, "chooses": "fox"}), field.world, "aim")
    assert (fit.met, len(fit.shortfalls)) == (1, 1)


@pytest.mark.parametrize("tick", [0, 2, 7, 11])
@pytest.mark.parametrize("perception", [None, {"sight_range": 4.2, "memory": 9}])
def test_a_captured_moment_gives_the_same_run(field, tick, perception):
    script = [{"time": 3, "entity": "wolf", "remove": True}, {"time": 5.5, "entity": "fox", "remove": True}]
    project = duel(field, selector={"perception": perception}, script=script)
    moment = Player(Baker())(project, tick + (tick == 7), "guard", False).moment
    expectation = capture(project, field.world, {"finds": True}, moment)
    ours, theirs = (
        run_query(project.scope(), "go", situation).to_json(trace=True)
        for situation in (situation_for(project, field.world, expectation), moment.situation)
    )
    assert ours == theirs
    assert (expectation.time is not None) == (perception is not None and tick == 7)  # the fox is then only remembered


def test_a_captured_situation_outlasts_edits_and_can_be_restored(field):
    project = field.project()
    expectation = capture(project, field.world, {"inside": field.box(8.5, 4.5)})
    moved = project.changed(
        entities=[one.changed(position=[1.5, 1.5], facing=90) for one in project.entities],
        preview={"agent": "door", "query": "go"},
        expectations=[expectation],
    )
    assert check(moved, field.world)[0].passed
    assert restored(moved, expectation) == project.changed(expectations=[expectation])
    assert Scene(restored(moved, expectation)).run().picked[0].position[:2] == (8.5, 4.5)
    assert capture(restored(moved, expectation), field.world, {"inside": field.box(1, 1)}).name == "goes here_2"


def test_a_selector_expectation_takes_its_time_and_selector_from_the_moment(field):
    project = duel(field)
    expectation = capture(project, field.world, {"chooses": "fox"}, Player(Baker())(project, 2, "guard", False).moment)
    assert (expectation.selector, expectation.time, check(project, field.world, [expectation])[0].passed) == (
        "aim",
        1,
        True,
    )


def test_an_entity_that_comes_later_stays_out_until_it_is_brought_in(field):
    project = field.project().changed(contexts={"home": {"tag": "door"}})
    project = replaced(project, ("entities", 2, "tags"), ["door"])
    captured = capture(project, field.world, {"finds": True})
    later = project.changed(entities=[{"id": "gate", "position": [15.5, 0.5], "tags": ["door"]}, *project.entities])

    def run(project, expectation):
        return run_query(project.scope(), "go", situation_for(project, field.world, expectation)).to_json(trace=True)

    alone, joined = (Scene(one).run().to_json(trace=True) for one in (project, later))
    assert (captured.newcomers(later.entities), alone != joined) == (["gate"], True)
    assert run(later, captured) == alone
    assert run(later, captured.changed(present=None)) == joined, "a version 1 expectation takes everyone"
    assert run(later, brought := with_entities(later, captured, ["gate"])) == joined
    assert run(replaced(later, ("entities", 0, "position"), [1, 1]), brought) == joined
    assert run(later, without_entity(later, brought, "gate")) == alone


def test_a_newcomer_is_no_candidate_and_its_events_do_not_happen(field):
    project = duel(field)
    first = Player(Baker())(project, 2, "guard", False).moment
    captured = capture(project, field.world, {"chooses": first.situation.target.id}, first)
    bear = project.entity("fox").changed(id="bear", position=project.entity("guard").position, route=None)
    script = [*project.simulation.script, {"time": 0.5, "entity": "bear", "position": bear.position}]
    later = project.changed(entities=[*project.entities, bear], simulation=project.simulation.changed(script=script))
    both = [captured, with_entities(later, captured, ["bear"])]
    assert [one.passed for one in check(later, field.world, both)] == [True, False]
    assert without_entity(later, both[1], "bear").cast(later.entities) == captured.cast(later.entities)
    with pytest.raises(InputError, match="cannot be left out"):
        without_entity(later, captured, "guard")


def test_who_is_present_follows_renaming_and_deleting(field):
    project = field.project()
    project = project.changed(expectations=[capture(project, field.world, {"finds": True})])
    project = edits.rename(project, ("entities", 2), "gate").project
    assert project.expectations[0].present == ("guard", "player", "gate")
    project = edits.delete(project, ("entities", 2)).project
    assert (project.expectations[0].present, list(project.faults())) == (("guard", "player"), [])
