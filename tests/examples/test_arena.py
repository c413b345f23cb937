"""The arena shows what it claims."""

import functools
import itertools
import math

import pytest
import shapely
from support.scenarios import ACTIONS, hits_in, replay, states

from navscope.model.declare.tree import replaced
from navscope.model.neuro.reference import reference_network
from navscope.model.neuro.training import train
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.projects import examples


@functools.cache
def arena():
    return storage.load(Project, examples()["arena"])


@functools.cache
def played():
    return states(arena())


def present(name):
    return [state for state in played() if name in state.entities]


def first_action(project, name):
    return replay(project).state_at(0).agents[name].action


def test_it_opens_on_the_untouched_reference_network_with_every_row_learnt():
    project, brain = arena(), arena().controllers["brain"]
    inputs, answers = brain.table()
    assert (project.editor.workspace, project.preview.target, project.simulation.script) == (
        "neurocontroller",
        None,
        (),
    )
    assert {one.agent.controller for one in project.entities} == {"brain"}
    assert brain.examples == reference_network().examples
    assert brain.outputs(inputs).argmax(axis=1).tolist() == answers.tolist()


@pytest.mark.parametrize("action", ACTIONS)
def test_the_watched_agent_spends_seconds_and_metres_on_each_action(action):
    name = arena().preview.agent
    pairs = [pair for pair in itertools.pairwise(present(name)) if pair[0].agents[name].action == action]
    assert len(pairs) * arena().simulation.tick > 3
    assert sum(math.dist(a.entities[name].position, b.entities[name].position) for a, b in pairs) > 4


def test_both_teams_land_blows_and_someone_falls():
    last = played()[-1]
    assert {arena().entity(hit.source).tags for hits in hits_in(last).values() for hit in hits} == {("blue",), ("red",)}
    assert last.walkers.keys() - last.entities.keys() == {"scout"}


def test_nobody_walks_through_anything():
    solid = shapely.union_all([one.outline() for one in arena().level.obstacles if one.blocks_movement])
    for one in arena().entities:
        track = shapely.LineString([state.entities[one.id].position for state in present(one.id)])
        assert solid.distance(track) > 0.35, one.id


def test_the_reactive_team_reconsiders_on_its_own_events_only():
    events = set()
    for name in ("gunner", "cutthroat", "sentry"):
        for before, state in itertools.pairwise(present(name)):
            if before.agents[name].selector_state.target is not None:
                assert state.agents[name].selector_state.evaluated == bool(state.events.get(name))
                events.update(state.events.get(name, ()))
    assert events == {"attack_finished", "action_finished", "damaged", "target_lost"}


def test_the_sentry_attacks_when_nobody_is_there():
    idle = [
        one
        for one in present("sentry")
        if one.agents["sentry"].action == "attack" and not one.agents["sentry"].selector_state.contacts
    ]
    assert idle[0].tick == 0
    assert len(idle) * arena().simulation.tick > 10


def test_one_more_example_cures_the_sentry():
    brain, lesson = arena().controllers["brain"], {"inputs": played()[0].agents["sentry"].inputs, "action": "wander"}
    cured, _ = train(brain.changed(examples=[*brain.examples, lesson]))
    assert first_action(replaced(arena(), ("controllers", "brain"), cured), "sentry") == "wander"


def test_the_table_reads_the_same_inputs_and_has_no_such_flaw():
    project = replaced(arena(), ("entities", arena().entity_index("sentry"), "agent", "controller"), "table")
    assert project.controllers["table"].inputs == project.controllers["brain"].inputs
    assert first_action(project, "sentry") == "wander"
