"""Each node asks the world exactly the questions that it declares, and a level answers them all."""

import pytest

from navscope.model.conformance.suite import query_cases
from navscope.model.conformance.yard import YARD
from navscope.model.level.world import LevelWorld
from navscope.model.project.project import Project
from navscope.model.query.pipeline import run_query
from navscope.model.rules.needs import live_nodes
from navscope.model.scene import situation_of
from navscope.model.world.contract import QUESTIONS, World

PROJECT = Project.parse(YARD)
QUERIES = {name: query for name, query, _ in query_cases() if name.startswith(("generator", "projection", "test"))}


@pytest.fixture(scope="module")
def level():
    return LevelWorld(PROJECT.level)


class Listener(World):
    def __init__(self, level):
        self.asked = set()
        for name in QUESTIONS:
            setattr(self, name, lambda *question, name=name: self.asked.add(name) or getattr(level, name)(*question))


def test_a_level_answers_every_question(level):
    assert [name for name in QUESTIONS if not level.answers(name)] == []


@pytest.mark.parametrize("name", QUERIES)
def test_what_is_asked_is_what_is_declared(level, name):
    project, world = PROJECT.changed(queries=PROJECT.queries | {"main": QUERIES[name]}), Listener(level)
    run_query(project.scope(), "main", situation_of(project, world, "guard", "player"))
    used = project.queries if name == "generator query" else ["main"]
    declared = {question for path, node in live_nodes(project) if path[1] in used for question in node.questions()}
    assert world.asked - {"ground"} == declared
