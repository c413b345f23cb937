import contextlib
import random

import pytest

from navscope.model.declare.errors import InputError
from navscope.model.declare.tree import replaced
from navscope.model.level.world import LevelWorld
from navscope.model.neuro import edits as neuro
from navscope.model.project import edits, node_edits, storage
from navscope.model.project.document import Document
from navscope.model.project.known_names import known_names
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_text
from navscope.model.scene import Scene
from navscope.model.tuning.checking import check
from navscope.projects import examples


def example(name):
    return storage.load(Project, examples()[name])


def things(project):
    yield from (("entities", index) for index in range(len(project.entities)))
    for section in ("contexts", "queries", "selectors", "controllers"):
        yield from ((section, name) for name in getattr(project, section))


def nodes(project):
    for section, rows, head in (("queries", "options", "generator"), ("selectors", "profiles", "name")):
        for name, owner in getattr(project, section).items():
            for index, row in enumerate(getattr(owner, rows)):
                yield (section, name, rows, index, head)
                yield from ((section, name, rows, index, "tests", place) for place in range(len(row.tests)))


@pytest.mark.parametrize("name", ["arena", "door", "boss"])
def test_renaming_everything_breaks_no_reference(name):
    project = before = example(name)
    for path in list(things(project)):
        project = edits.rename(project, path, f"новое ##{path[0]} {path[1]}").project
    assert not list(project.scenario_faults()) and storage.config_of(project)
    if project.queries:
        assert [one.position for one in Scene(project).run().picked] == [
            one.position for one in Scene(before).run().picked
        ]


def test_a_renamed_parameter_is_followed_in_its_own_query_alone():
    project = example("courtyard")
    project = edits.duplicate(project, ("queries", "take_cover")).project
    expectation = {"name": "near", "query": "take_cover", "finds": True, "params": {"radius": 3}}
    project = project.changed(expectations=[expectation, expectation | {"query": "take_cover_2"}])
    path = ("queries", "take_cover", "params", "radius")
    after = edits.rename(project, path, " reach ").project
    assert [one.params for one in after.expectations] == [{"reach": 3}, {"radius": 3}]
    assert after.queries["take_cover_2"] == project.queries["take_cover_2"]
    assert Scene(after).run(params={"reach": 3}).picked == Scene(project).run(params={"radius": 3}).picked
    crowded = replaced(project, (*path[:-1], "other"), 1)
    for name, words in (("other", "already is a parameter"), (" ", "must not be empty")):
        with pytest.raises(InputError, match=words):
            edits.rename(crowded, path, name)


@pytest.mark.parametrize("name", ["arena", "boss", "courtyard"])
def test_renamed_attributes_change_no_verdict_and_rename_back(name):
    project = before = example(name)
    fights = project.has_living_agents
    holders = {key: index for index, one in enumerate(project.entities) for key in one.attributes}
    holders = {key: index for key, index in holders.items() if not (fights and key == "health")}
    for key, index in holders.items():
        project = edits.rename(project, ("entities", index, "attributes", key), f"сила ##{key}").project
    assert not holders.keys() & {*known_names(project, "attribute"), *storage.config_of(project).requires.attributes}
    world = LevelWorld(project.level)
    assert holders and [one.passed for one in check(project, world)] == [one.passed for one in check(before, world)]
    for key, index in holders.items():
        project = edits.rename(project, ("entities", index, "attributes", f"сила ##{key}"), key).project
    assert project == before


def test_an_attribute_is_renamed_in_cues_and_expectations_but_never_onto_another():
    project = example("courtyard")
    cue = {"time": 1, "entity": "guard", "set": {"health": 0.5, "fear": 1}}
    expectation = {"name": "hurt", "query": "take_cover", "finds": True, "attributes": {"guard": {"health": 0.1}}}
    project = replaced(project.changed(expectations=[expectation]), ("simulation", "script"), [cue])
    path = ("entities", project.entity_index("guard"), "attributes", "health")
    after = edits.rename(project, path, "hp").project
    assert after.simulation.script[0].set == {"hp": 0.5, "fear": 1}
    assert after.expectations[0].attributes == {"guard": {"hp": 0.1}}
    for name, words in (("fear", "already is an attribute"), (" ", "must not be empty")):
        with pytest.raises(InputError, match=words):
            edits.rename(project, path, name)


def test_agents_forget_what_is_deleted_and_keep_the_rest():
    project = example("arena")
    agent = project.entities[0].agent
    without_query = edits.delete(project, ("queries", agent.queries["hide"])).project
    assert without_query.entities[0].agent.queries.keys() == agent.queries.keys() - {"hide"}
    assert edits.delete(project, ("controllers", agent.controller)).project.entities[0].agent.selector == agent.selector
    assert edits.delete(project, ("selectors", agent.selector)).project.entities[0].agent is None


def test_agents_follow_a_renamed_action():
    project = example("arena")
    renamed = neuro.rename_action(project.controllers["brain"], 0, "charge")
    agent = edits.with_controller(project, "brain", renamed, {"attack": "charge"}).entities[0].agent
    assert (agent.attack_action, agent.queries["charge"]) == ("charge", project.entities[0].agent.queries["attack"])


def test_a_deleted_entity_leaves_the_script():
    project = example("reactive")
    source = next(cue.source for cue in project.simulation.script if cue.source)
    assert not list(edits.delete(project, ("entities", project.entity_index(source))).project.scenario_faults())


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_can_be_saved_and_undone(seed):
    rng, document = random.Random(seed), Document(example(["arena", "sniper", "duck"][seed % 3]))
    original = to_text(document.project)
    for _ in range(25):
        project = document.project
        thing, node = rng.choice(list(things(project))), rng.choice([*nodes(project), None])
        choices = [(edits.duplicate, thing), (edits.duplicate, thing), (edits.delete, thing)]
        if node is not None:
            other = rng.choice([one for one in nodes(project) if one[:2] == node[:2]])
            choices += [
                (change, node) for change in (node_edits.duplicate_node, node_edits.delete_node, node_edits.toggle_mute)
            ]
            choices += [(change, node, other) for change in (node_edits.connect, node_edits.disconnect)]
        change, *arguments = rng.choice(choices)
        with contextlib.suppress(InputError):
            document.edit("Edit", change(project, *arguments).project)
        document.seal()
        assert from_text(Project, to_text(document.project)).fields() == document.project.fields()
    assert document.modified
    while document.undo() is not None:
        pass
    assert to_text(document.project) == original


def test_a_new_query_inherits_nothing_from_a_deleted_one_of_its_name():
    project = example("courtyard")
    kept, gone = project.queries
    limits = [{"query": name, "test": test, "locked": True} for name in (gone, kept, gone) for test in "ab"]
    project = replaced(project.changed(fit_limits=limits), ("editor", "export", "without_queries"), [gone, kept])
    project = edits.delete(project, ("queries", gone)).project
    assert project.editor.export.without_queries == (kept,)
    assert [(one.query, one.test) for one in project.fit_limits] == [(kept, "a"), (kept, "b")]


def test_every_event_that_a_simulation_sends_is_offered():
    assert known_names(Project.empty(), "event") == [
        "action_finished",
        "attack_finished",
        "damaged",
        "target_lost",
        "unreachable",
    ]
