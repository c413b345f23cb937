"""What the forms and the clipboard do to behaviours and to a controller's senses."""

from itertools import permutations

import pytest

from navscope.model.declare.tree import replaced
from navscope.model.neuro import edits as neuro
from navscope.model.neuro.controller import SENSED_BY, SENSES
from navscope.model.neuro.reference import reference_network
from navscope.model.project import behaviour_edits, clipboard, edits, storage
from navscope.model.project.project import Project
from navscope.projects import examples


def example(name):
    return storage.load(Project, examples()[name])


def pasted(source, path, into):
    return clipboard.pasted_rules(into, clipboard.clip_in(clipboard.copied(source, [path])), ())


@pytest.mark.parametrize(("name", "behaviour"), [("sentry", "sentry"), ("skirmish", "skirmisher"), ("squad", "squad")])
def test_a_pasted_behaviour_brings_all_that_it_names(name, behaviour):
    source = example(name)
    project, _ = pasted(source, ("behaviours", behaviour), Project.empty().changed(entities=_bare(source)))
    there, here = (storage.config_of(one, behaviours=[behaviour]).changed(name="") for one in (source, project))
    assert here == there


def _bare(project):
    return [one.changed(agent=None) for one in project.entities]


def test_a_paste_shares_what_is_the_same_and_leaves_a_namesake_alone():
    source = example("sentry")
    edited = replaced(source, ("queries", "guard", "pick"), {"mode": "all"})
    project, path = pasted(source, ("behaviours", "sentry"), edited)
    assert project.behaviours[path[1]].queries == {"patrol": "patrol", "attack": "guard_2", "hide": "cover"}
    assert project.queries == edited.queries | {"guard_2": source.queries["guard"]}
    assert (project.behaviours["sentry"], project.selectors) == (source.behaviours["sentry"], source.selectors)


def test_a_blank_behaviour_runs_in_a_project_that_has_only_entities():
    project = edits.add_entity(edits.add_entity(Project.empty(), (3, 3)).project, (9, 9)).project
    project, path = behaviour_edits.add_behaviour(project)
    assert not list(project.faults())
    assert behaviour_edits.users_of(project, path[1]) == ["agent"]


def test_an_own_copy_acts_alike_and_no_longer_follows():
    project = replaced(example("squad"), ("entities", 0, "agent", "speed"), 9)
    apart = replaced(behaviour_edits.with_own_copy(project, 0), ("behaviours", "squad", "spacing"), 7)
    assert apart.behaviour_of(apart.entities[0]) == project.behaviour_of(project.entities[0])


def test_any_change_of_sense_leaves_an_input_that_works_and_holds_nothing_unused():
    project = replaced(example("sentry"), ("entities", 0, "attributes"), {"health": 80})
    controller = neuro.add_input(project.controllers["alertness"])
    for first, second in permutations(SENSES, 2):
        changed = behaviour_edits.with_sense(project, controller, 2, first)
        source = behaviour_edits.with_sense(project, changed, 2, second).inputs[2]
        assert {key for key in SENSED_BY if getattr(source, key) is not None} <= set(SENSES[second].keys)
        assert not list(source.faults(project.scope()))
        assert not source.reads_an_attribute or source.attribute_read == "health"


def test_a_taught_input_keeps_the_range_of_its_examples():
    old = reference_network()
    new = behaviour_edits.with_sense(example("sentry"), old, 0, "time_since_hit")
    assert (new.inputs[0].max, new.examples) == (old.inputs[0].max, old.examples)
    assert new.inputs[0].reading(10) == old.inputs[0].max > new.inputs[0].reading(1)
