import json
import math
import re
from pathlib import Path

import pytest

from navscope.editor.workspaces.lessons.addresses import path_of
from navscope.editor.workspaces.lessons.goals import GOALS
from navscope.editor.workspaces.lessons.guide import shipped_lessons
from navscope.editor.workspaces.lessons.lesson import Lesson, Step, prepare, read_lesson
from navscope.editor.workspaces.lessons.pointing import CONTROLS, TARGETS
from navscope.editor.workspaces.lessons.showing import Showing
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.declare.errors import InputError
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.projects import examples

PAGE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
HEALTH = "entities/soldier/attributes/health"


def opened(folder, step=None, **changes):
    data = {"format": "navscope-lesson", "version": 1, "name": "A", "example": "cover"}
    data |= {"steps": [{"say": "Hello"} | (step or {})]} | changes
    path = folder / "урок.json"
    path.write_text(json.dumps({key: value for key, value in data.items() if value is not None}), encoding="utf-8-sig")
    return prepare(read_lesson(path), path)


def shipped(number):
    path, lesson = list(shipped_lessons().items())[number - 1]
    return prepare(lesson, path)


def test_no_shipped_step_starts_from_a_broken_project():
    for number in range(1, len(shipped_lessons()) + 1):
        faults = {fault.path[:1] for step in shipped(number) for fault in step.project.faults()}
        assert faults <= {("controllers",)}, "only a network that is yet to be trained"


def test_the_manual_has_every_lesson_and_every_word_of_the_format():
    specs = [Lesson, Step, Showing, *GOALS.members.values(), *TARGETS.members.values()]
    words = [*CONTROLS, *(key for spec in specs for key in spec.slots())]
    assert [word for word in words if f"`{word}`" not in PAGE and f'"{word}"' not in PAGE] == []
    assert [one.name for one in shipped_lessons().values() if f"| {one.name} |" not in PAGE] == []


def test_the_manuals_lesson_opens_and_steps_do_not_carry_over(tmp_path):
    data = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    steps = opened(tmp_path, **data | {"steps": data["steps"][::-1]})
    assert [one.project.entities[0].attributes["health"] for one in steps] == [0.1, 1]
    assert (steps[1].show.query, steps[1].show.select) == ("take_cover", "entities/soldier")


def test_a_teachers_project_is_found_beside_the_lesson(tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "дверь.json").write_bytes(examples()["door"].read_bytes())
    assert "guard_door" in opened(tmp_path, example=None, project="levels\\дверь.json")[0].project.queries


def test_an_address_takes_names_or_places(tmp_path):
    project, path = opened(tmp_path)[0].project, ("queries", "take_cover", "options", 0, "tests", 2)
    assert path_of(project, "queries/take_cover/options/out of sight/tests/short_walk") == path
    assert path_of(project, "queries/take_cover/options/0/tests/2") == path


@pytest.mark.parametrize(
    ("step", "changes", "words"),
    [
        ({}, {"format": "navscope-project"}, "not a lesson"),
        ({}, {"version": 3}, "version: this navscope reads versions 1 to 2, not 3"),
        ({}, {"example": "covr"}, 'did you mean "cover"'),
        ({}, {"project": "mine.json"}, 'either "example" or "project"'),
        ({}, {"example": None, "project": "gone.json"}, "gone.json: cannot be read"),
        ({}, {"steps": []}, "steps: needs at least 1"),
        ({}, {"steps": [{"say": "a"}] * 101}, "limit of 100"),
        ({"say": "a" * 601}, {}, "steps[0].say: 601 characters is past the limit"),
        ({"untill": {}}, {}, 'did you mean "until"'),
        ({"then": "Well done"}, {}, "steps[0].then: this would never be shown"),
        ({"set": []}, {}, "steps[0].set: expected an object"),
        ({"set": {"entities/solder/facing": 3}}, {}, 'in "entities": unknown name "solder"; did you mean "soldier"'),
        ({"set": {HEALTH: "low"}}, {}, f'steps[0].set["{HEALTH}"]: expected a number'),
        ({"set": {f"{HEALTH}/more": 1}}, {}, "has nothing in it"),
        ({"set": {"entities/0/__class__": 1}}, {}, 'unknown name "__class__"'),
        ({"show": {"query": "takecover"}}, {}, 'steps[0].show.query: unknown query "takecover"'),
        ({"show": {"tab": "Map"}}, {"show": {"workspace": "queries"}}, "steps[0].show.tab: unknown tab of queries"),
        ({"show": {"select": "preview"}}, {}, "not something that can be selected"),
        ({"show": {"time": 99}}, {}, "the simulation ends at 20 s"),
        ({"show": {"area": [5, 0, 1, 9]}}, {}, "must be less than"),
        ({"show": {"inputs": [1]}}, {}, "no controller with 1 input"),
        ({"point_at": "Play"}, {}, "expected a thing to point at as an object"),
        ({"point_at": {"control": "play"}}, {}, 'did you mean "Play"'),
        ({"point_at": {"item": "entities/7"}}, {}, "steps[0].point_at.item: in"),
        ({"until": {"value": HEALTH}}, {}, 'needs either "is"'),
        ({"until": {"value": HEALTH, "min": 2, "max": 1}}, {}, "until.max: must not be less"),
        ({"until": {"value": "name", "min": 2}}, {}, "it can never be 2"),
        ({"until": {"showing": {}}}, {}, "must not be empty"),
        ({"until": {"entity": "ghost", "near": [1, 1]}}, {}, "until.entity: unknown entity"),
        ({"until": {"trained": "one example"}}, {}, "no network"),
        ({"until": {"chooses": "flee", "inputs": [1, 1, 1, 0]}}, {"example": "arena"}, 'unknown action "flee"'),
    ],
)
def test_a_mistake_is_named(tmp_path, step, changes, words):
    with pytest.raises(InputError) as caught:
        opened(tmp_path, step, **changes)
    assert words in str(caught.value) and ".json: " in str(caught.value)


@pytest.mark.parametrize(("index", "option"), [(2, 0), (3, 2)])
def test_the_same_option_answers_all_round_the_snipers_ring(index, option):
    prepared, evaluate = shipped(3)[index], Evaluator(Baker())
    (x, y), radius = prepared.step.until.near, prepared.step.until.within
    for angle in range(12):
        spot = x + radius * math.cos(angle * math.tau / 12), y + radius * math.sin(angle * math.tau / 12)
        moved = replaced(prepared.project, ("entities", 0, "position"), spot)
        assert evaluate(Request(moved, "snipe")).result.answer.index == option, spot
