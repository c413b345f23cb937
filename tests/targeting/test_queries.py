"""The chosen target is the `target` of the agent's queries."""

import pytest
from support.scenarios import cue, replay, rival, scenario, selector, sets
from support.sketches import option

from navscope.model import Scene
from navscope.model.query.pipeline import run_query

ANY = {"id": "any", "type": "distance", "context": "self", "score": {}}
WHO = {"who": {"options": [option(ANY, generator={"type": "entities", "context": "target"})]}}


def asking(*script, rules=None, **sections):
    rivals = [rival("a", 0.4, (1, 0)), rival("b", 0.6, (2, 0)), rival("c", 0.5, (3, 0))]
    return scenario(rules or selector(), rivals, *script, queries=WHO, **sections)


def found(result):
    return [point.entity for point in result.picked]


def test_a_query_follows_the_target_through_a_scenario():
    project = asking(sets(1, "a", worth=1), *(cue(2, name, remove=True) for name in "abc"))
    played = replay(project)
    situations = [played.stepper.situation(played.state_at(tick), "me", "c") for tick in (9, 10, 20)]
    assert [found(run_query(project.scope(), "who", one, None)) for one in situations] == [["b"], ["a"], []]


def test_an_entity_without_a_selector_has_the_target_that_it_is_given():
    played = replay(asking())
    assert played.stepper.situation(played.state_at(0), "a", "c").target.id == "c"


@pytest.mark.parametrize("mode", [{"type": "continuous"}, {"type": "continuous", "per_tick": 1}, {"type": "reactive"}])
def test_a_scene_asks_the_selector_afresh_on_each_run(mode):
    scene = Scene(asking(rules=selector(mode=mode)))
    assert found(scene.run()) == ["b"]
    scene.set_attribute("a", "worth", 1)
    assert found(scene.run()) == ["a"]


def test_a_named_target_overrules_the_selector():
    assert found(Scene(asking()).run(target="c")) == ["c"]
    assert found(Scene(asking(preview={"agent": "me", "target": "a"})).run()) == ["a"]


def test_a_scene_respects_perception():
    assert found(Scene(asking(rules=selector(perception={"sight_range": 1.5}))).run()) == ["a"]
