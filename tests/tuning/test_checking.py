"""Expectations: what each kind means, what its verdict says, and the command."""

from xml.etree import ElementTree

import pytest

from navscope.model.declare.errors import InputError
from navscope.model.project.edits import delete, rename
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_text
from navscope.model.tuning.checking import check


def verdict(field, expectation, **query):
    (only,) = check(field.project(expectation, **query), field.world)
    return only


def test_each_kind_passes_and_fails(field):
    here, there = field.box(8.5, 4.5), field.box(0.5, 4.5)
    true = [{"inside": here}, {"outside": there}, {"prefer": [8, 4], "over": [1, 4]}, {"option": "around"}]
    false = [{"inside": there}, {"outside": here}, {"prefer": [1, 4], "over": [8, 4]}, {"finds": False}]
    verdicts = check(field.project(*true, {"finds": True}, *false), field.world)
    assert [one.passed for one in verdicts] == [True] * 5 + [False] * 4
    assert verdicts[5].reason == (
        "The pick, (8.5, 4.5), is outside the region. "
        'It scores 2 against 1.6 for (0.5, 4.5), the best in it, and gains most on "chase".'
    )
    assert (verdicts[5].wanted.tolist(), verdicts[5].unwanted.tolist()) == ([[0.5, 4.5]], [[8.5, 4.5]])


def test_the_edge_belongs_to_the_region(field):
    assert verdict(field, {"inside": field.box(9.5, 4.5, 1)}).passed
    assert not verdict(field, {"outside": field.box(9.5, 4.5, 1)}).passed


def test_an_expectation_covers_every_point_that_the_pick_could_return(field):
    pick = {"mode": "random_top_share", "share": 0.1}
    assert "of the 8 possible picks are outside" in verdict(field, {"inside": field.box(8.5, 4.5)}, pick=pick).reason
    assert verdict(field, {"inside": field.box(8.5, 4.5, 3)}, pick=pick).passed


def test_finding_nothing_is_outside_everything_and_inside_nothing(field):
    tests = [{"id": "far", "type": "distance", "context": "target", "filter": {"min": 99}}]
    assert verdict(field, {"outside": field.box(4, 4, 9)}, tests=tests).passed
    assert not verdict(field, {"inside": field.box(4, 4, 9)}, tests=tests).passed
    assert not verdict(field, {"prefer": [1, 1], "over": [5, 5]}, tests=tests).passed


def test_a_tie_is_not_a_preference(field):
    assert "ties" in verdict(field, {"prefer": [3.5, 3.5], "over": [3.5, 5.5]}).reason
    assert not verdict(field, {"prefer": [3.5, 3.5], "over": [3.5, 5.5]}).passed


@pytest.mark.parametrize(
    ("spot", "stage", "words"),
    [
        ((0.5, 4.5), ("tests", 0), 'filter "chase" removes'),
        ((7.5, 7.5), ("projection",), "Projection"),
        ((13.5, 1.5), ("generator",), "generator puts no point"),
    ],
)
def test_the_stage_that_removes_the_wanted_spot_is_named(field, spot, stage, words):
    tests = [field.distance("chase", "target", 1, filter={"max": 10})]
    for expectation in ({"inside": field.box(*spot)}, {"prefer": spot, "over": [8.5, 4.5]}):
        found = verdict(field, expectation, tests=tests)
        assert (found.passed, found.blame) == (False, ("queries", "go", "options", 0, *stage))
        assert words in found.reason


def test_the_situation_overrides_the_project(field):
    weight = {"attribute": "health", "from": [0, 1], "to": [-1, 1]}
    option = field.option([field.distance("chase", "target", weight)], half_size={"param": "reach"})
    expectations = [
        {"inside": field.box(4.5, 0.5), "positions": {"player": [4.5, -9]}},
        {"inside": field.box(0.5, 4.5), "target": "door"},
        {"inside": field.box(0.5, 0.5), "attributes": {"guard": {"health": 0}}},
        {"inside": field.box(6.5, 4.5), "params": {"reach": 2}},
        {"inside": field.box(0.5, 0.5), "no_target": True},
        {"inside": field.box(0.5, 0.5), "absent": ["player"]},
    ]
    verdicts = check(field.project(*expectations, options=[option], params={"reach": 4}), field.world)
    assert [one.reason for one in verdicts if not one.passed] == []


@pytest.mark.parametrize(
    ("expectation", "message"),
    [
        ({"insde": []}, 'did you mean "inside"'),
        ({}, "needs one of the keys"),
        ({"inside": [[0, 0], [1, 1]]}, r"expectations\[0\].inside: a polygon needs"),
        ({"prefer": [0, 0]}, "over: this is required"),
        ({"finds": True, "postions": {}}, 'did you mean "positions"'),
        ({"finds": True, "target": "door", "no_target": True}, "either"),
    ],
)
def test_a_malformed_expectation_is_refused(field, expectation, message):
    with pytest.raises(InputError, match=message):
        field.project(expectation)


@pytest.mark.parametrize(
    ("fields", "path", "nearest"),
    [
        ({"query": "goo"}, "query", "go"),
        ({"agent": "gard"}, "agent", "guard"),
        ({"positions": {"playr": [1, 1]}}, "positions.playr", "player"),
        ({"option": "round"}, "option", "around"),
    ],
)
def test_a_missing_name_loads_and_fails_and_is_bad_input_to_the_command(field, navscope, write, fields, path, nearest):
    project = field.project({"option": "around", "expect_failure": True} | fields)
    (found,) = check(from_text(Project, to_text(project)), field.world)
    assert (found.status, f'did you mean "{nearest}"?' in found.reason) == ("failed", True)
    assert f"expectations[0].{path}: unknown" in navscope("check", write(to_text(project))).refusal


def test_expectations_follow_renames_and_forget_the_deleted(field):
    situation = {"target": "door", "positions": {"door": [1, 4.5]}, "attributes": {"door": {"open": 1}}}
    project = field.project({"inside": field.box(0.5, 4.5)} | situation, {"finds": True, "positions": {"door": [1, 1]}})
    project = rename(project, ("entities", 2), "gate").project
    project = rename(project, ("queries", "go"), "walk").project
    assert [one.passed for one in check(project, field.world)] == [True, True]
    about_it, mentioning_it = check(delete(project, ("entities", 2)).project, field.world)
    assert ('unknown entity "gate"' in about_it.reason, mentioning_it.passed) == (True, True)


def test_the_command_fails_only_for_an_expectation_that_is_not_open(field, navscope, write):
    expectations = [{"finds": True, "name": "<a> & \x01é"}, {"finds": False, "expect_failure": True}]
    outcome = navscope("check", write(to_text(field.project(*expectations))), "--json")
    assert (outcome.status, [one["passed"] for one in outcome.json["expectations"]]) == (0, [True, False])

    outcome = navscope("check", write(to_text(field.project(*expectations, {"finds": False}))), "--junit", "r.xml")
    assert (outcome.status, "1 passed, 1 failed, 1 open" in outcome.out) == (1, True)
    suite = ElementTree.parse("r.xml").getroot()[0]
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [[], ["skipped"], ["failure"]]
    assert suite[0].get("name") == "<a> & \ufffdé"


def test_the_command_validates_queries_that_no_expectation_names(field, navscope, write):
    project = field.project(tests=[field.distance("chase", "hom", 1)])
    assert 'did you mean "home"' in navscope("check", write(to_text(project))).refusal
