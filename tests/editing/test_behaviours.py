"""Sharing, overriding, renaming, deleting and exporting behaviours."""

from pathlib import Path

import pytest

from navscope.model import InputError
from navscope.model.declare.tree import replaced, to_json
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.project.templates import from_template, templates_in
from navscope.model.rules.behaviour import Agent, Behaviour
from navscope.model.rules.text import from_text, to_data, to_text
from navscope.projects import TEMPLATES, examples

FILE = Path(__file__).parents[1] / "fixtures" / "v2" / "project_behaviours.json"
PACK = storage.load(Project, FILE)


def acted(project):
    return [project.behaviour_of(one) for one in project.entities]


def test_an_agent_can_override_every_field_even_with_its_default():
    assert Agent.slots().keys() - {"behaviour"} == Behaviour.slots().keys() - {"$note"}
    project = from_text(Project, to_text(replaced(PACK, ("entities", 0, "agent", "speed"), 3)))
    first, second, prey = acted(project)
    assert (first.speed, second.speed, second.spacing, second.recheck, prey) == (3, 4, 3, 0.4, None)


def test_sharing_takes_along_the_agents_that_are_the_same_and_changes_none():
    arena = storage.load(Project, examples()["arena"])
    project, path = edits.share_behaviour(arena, 2, "rifle")
    assert [one.id for one in project.entities if one.agent.behaviour == path[1]] == ["gunner", "sentry"]
    assert acted(project) == acted(arena)
    assert (to_data(arena)["version"], to_data(project)["version"]) == (1, 2)


def test_a_deleted_behaviour_leaves_each_of_its_entities_a_copy():
    project = edits.delete(PACK, ("behaviours", "hunter")).project
    assert acted(project) == acted(PACK) and not list(project.faults())


def test_renames_reach_behaviours_and_overrides():
    project = replaced(PACK, ("entities", 1, "agent", "queries"), {"attack": "close_in"})
    for path in [("behaviours", "hunter"), ("queries", "close_in"), ("selectors", "prey"), ("contexts", "allies")]:
        project = edits.rename(project, path, "new").project
    mood = project.controllers["mood"].changed(actions=["wait", "bite"], considerations=[])
    project = edits.with_controller(project, "mood", mood, {"attack": "bite"})
    assert not list(project.faults())
    assert [(one.queries, one.attack_action) for one in acted(project)[:2]] == [({"bite": "new"}, "bite")] * 2
    assert to_json(project.entities[0].agent) == {"behaviour": "new"}


def test_a_fault_is_placed_where_it_can_be_mended():
    def paths(path, value):
        return {fault.path for fault in replaced(PACK, path, value).faults()}

    assert paths(("behaviours", "hunter", "selector"), "x") == {("behaviours", "hunter", "selector")}
    assert paths(("entities", 1, "agent", "selector"), "x") == {("entities", 1, "agent", "selector")}
    assert paths(("entities", 1, "agent", "behaviour"), "x") == {("entities", 1, "agent", "behaviour")}
    with pytest.raises(InputError, match='selector: this is required but missing, unless there is a "behaviour"'):
        Agent.parse({"speed": 1})


def test_an_exported_behaviour_brings_all_that_it_builds_on(navscope, tmp_path):
    facts = navscope("export", FILE, "--behaviour", "hunter", "-o", tmp_path / "out.json", "--json").json
    assert [facts[key] for key in ("behaviours", "queries", "selectors", "controllers", "contexts")] == [
        ["hunter"],
        ["close_in"],
        ["prey"],
        ["mood"],
        ["enemies", "allies", "heading"],
    ]
    assert facts["requires"] == {
        "contexts": ["allies", "enemies"],
        "attributes": ["worth"],
        "events": ["damaged"],
        "tags": ["enemy", "pack"],
        "world": ["reachable"],
    }


@pytest.mark.parametrize(
    "template", [one for one in templates_in(TEMPLATES) if one.section == "behaviours"], ids=lambda one: one.name
)
def test_a_template_can_be_added_twice_to_any_project_and_exported(template):
    project = storage.load(Project, examples()["courtyard"])
    for _ in range(2):
        project, path = from_template(project, template)
    assert project.entity(project.preview.agent).agent.behaviour == template.name
    assert storage.config_of(project, behaviours=[path[1]]).queries.keys() == set(
        project.behaviours[path[1]].queries.values()
    )
