"""One query, run with other parameters by each behaviour or entity."""

import math

import pytest
from support.games import FourMethods

from navscope.model import GameEntity, InputError, Runtime
from navscope.model.level.world import LevelWorld
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.rules.behaviour import Agent
from navscope.model.rules.text import to_data

NEAR = {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 50], "prefer": "low"}}
RING = {"type": "circle", "context": "target", "radius": {"param": "reach"}, "count": {"param": "count"}}
FIGHTER = {"selector": "prey", "controller": "mood", "queries": {"go": "ring"}}


@pytest.fixture
def project():
    option = {"name": "", "generator": RING, "projection": None, "tests": [NEAR]}
    mood = {
        "type": "utility",
        "inputs": [{"name": "foes", "sense": "enemies"}],
        "actions": ["wait", "go"],
        "considerations": [{"action": "go", "input": "foes", "score": {}}],
    }
    ace = {"behaviour": "sniper", "params": {"ring": {"count": 4}}}
    return Project.parse(
        {
            "level": {"bounds": [0, 0, 40, 40]},
            "entities": [{"id": "ace", "position": [1, 20], "agent": ace}],
            "contexts": {"enemies": {"tag": "enemy"}},
            "queries": {"ring": {"params": {"reach": 3, "count": 8}, "options": [option]}},
            "selectors": {"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [NEAR]}]}},
            "controllers": {"mood": mood},
            "behaviours": {"scout": FIGHTER, "sniper": FIGHTER | {"params": {"ring": {"reach": 12}}}},
        }
    )


@pytest.mark.parametrize("budget", [None, 10])
def test_each_behaviour_runs_the_shared_query_with_its_own_parameters(project, budget):
    ai = Runtime(to_data(storage.config_of(project)), FourMethods(LevelWorld(project.level)))
    ai.observe([GameEntity("foe", (20, 20), tags=["enemy"]), GameEntity("a", (1, 20)), GameEntity("b", (39, 20))])
    goals = [ai.think(*who, budget=budget).destination for who in (("scout", "a"), ("sniper", "b"))]
    assert [math.dist(goal[:2], (20, 20)) for goal in goals] == pytest.approx([3, 12], abs=0.5)


def test_an_entity_overrides_parameters_one_by_one(project):
    own = project.behaviour_of(project.entities[0])
    assert own.params == {"ring": {"reach": 12, "count": 4}}
    assert Agent.acting_as(own, "sniper", project.behaviours["sniper"]) == project.entities[0].agent


def test_variants_follow_renaming_and_deleting(project):
    project = edits.rename(project, ("queries", "ring"), "round").project
    project = edits.rename(project, ("queries", "round", "params", "reach"), "range").project
    assert project.behaviour_of(project.entities[0]).params == {"round": {"range": 12, "count": 4}}
    fewer = edits.delete(project, ("queries", "round", "params", "count")).project
    assert fewer.behaviour_of(fewer.entities[0]).params == {"round": {"range": 12}}
    assert list(edits.delete(project, ("queries", "round")).project.faults()) == []


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"ring": {"reech": 1}}, r"params\.ring\.reech: .*reach"),
        ({"rign": {}}, r"params\.rign: .*ring"),
    ],
)
def test_a_name_that_does_not_exist_is_refused_where_it_stands(project, params, message):
    config = to_data(storage.config_of(project))
    config["behaviours"]["sniper"]["params"] = params
    with pytest.raises(InputError, match=message):
        Runtime(config, FourMethods(LevelWorld(project.level)))
