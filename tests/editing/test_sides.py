"""Templates put entities on sides by tags, and a squad takes in whoever is given its behaviour."""

import pytest

from navscope.model.project import edits, sides, storage
from navscope.model.project.behaviour_edits import with_behaviour
from navscope.model.project.project import Project
from navscope.model.project.scenario_edits import add_scenario
from navscope.model.project.templates import from_template, templates_in
from navscope.model.world.entities import TagContext, members_of
from navscope.projects import TEMPLATES, examples

TEMPLATE = {one.name: one for one in templates_in(TEMPLATES)}


def with_entities(project, count=4):
    for place in range(count):
        project = edits.add_entity(project, (3 + 4 * place, 5)).project
    return project


def members(project, context, agent="agent"):
    return [one.id for one in members_of(context, project.contexts, project.entities, project.entity(agent), None)]


def given_squad(project, name):
    for group, is_in in sides.changes_of_side(project, name, "squad").items():
        project = sides.with_member(project, group, name, is_in)
    return with_behaviour(project, project.entity_index(name), "squad")


@pytest.mark.parametrize("name", TEMPLATE)
def test_a_template_names_no_entity_so_that_it_works_on_another_level(name):
    project = from_template(with_entities(Project.empty()), TEMPLATE[name]).project
    assert not any(hasattr(one, "entities") for one in project.contexts.values())
    assert all(members(project, key, None) for key, one in project.contexts.items() if isinstance(one, TagContext))


@pytest.mark.parametrize("is_template_first", [False, True])
def test_a_squad_does_not_fight_its_new_members_in_any_scenario(is_template_first):
    if is_template_first:
        project = add_scenario(with_entities(from_template(Project.empty(), TEMPLATE["squad"]).project))
    else:
        project = from_template(add_scenario(with_entities(Project.empty())), TEMPLATE["squad"]).project
    for name in ("agent", "entity", "entity_2"):
        project = given_squad(project, name)
    for staged in (project, project.in_scenario(None)):
        assert (members(staged, "enemies"), members(staged, "allies")) == (["enemy"], ["entity", "entity_2"])


def test_the_target_and_the_users_of_a_loner_s_behaviour_keep_their_sides():
    squad = storage.load(Project, examples()["squad"])
    assert sides.changes_of_side(squad, squad.preview.target, "squad") == {}
    loner = from_template(with_entities(Project.empty()), TEMPLATE["skirmisher"]).project
    assert sides.changes_of_side(loner, "entity", "skirmisher") == {}


def test_a_self_that_is_chosen_after_the_template_is_not_its_own_enemy():
    project = from_template(with_entities(Project.empty(), 3).changed(preview={}), TEMPLATE["cover"]).project
    assert members(project, "enemies") == ["enemy", "entity"]
