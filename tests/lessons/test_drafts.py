"""A captured scene comes back as it was, and a lesson survives saving and autosave."""

import json
from itertools import pairwise

import pytest

from navscope.editor.workspaces.lessons.changes import settings_between
from navscope.editor.workspaces.lessons.draft import Draft, LessonFile, draft_of, scene_of, with_draft
from navscope.editor.workspaces.lessons.guide import shipped_lessons
from navscope.editor.workspaces.lessons.lesson import Lesson, Setting, prepare, read_lesson
from navscope.model.declare.tree import replaced
from navscope.model.neuro import edits as neuro
from navscope.model.project import edits, storage
from navscope.model.project.project import Project
from navscope.model.rules.text import from_data, to_data
from navscope.projects import examples


def example(name):
    return scene_of(storage.load(Project, examples()[name]))


def restored(old, new):
    return Setting.parse({"set": json.loads(json.dumps(settings_between(old, new)))}).prepared(old)


def test_any_scene_is_reached_from_any_other():
    scenes = [example(name) for name in examples()]
    for path, lesson in shipped_lessons().items():
        scenes += [scene_of(one.project) for one in prepare(lesson, path)]
    for old, new in pairwise(scenes):
        assert restored(old, new) == new


def test_fields_that_must_change_together_and_odd_names_are_reached():
    old = edits.rename(example("arena"), ("queries", "stroll"), "in/out").project
    old = edits.rename(edits.rename(old, ("entities", 0), "1").project, ("entities", 1), "a/b").project
    new = replaced(old, ("controllers", "brain"), neuro.rename_action(old.controllers["brain"], 0, "charge"))
    new = replaced(new, ("queries", "in/out", "pick"), {"mode": "all"})
    new = replaced(replaced(new, ("entities", 0, "facing"), 11), ("entities", 1, "facing"), 22)
    assert restored(old, new) == new


def test_a_small_edit_is_one_readable_setting():
    old = example("cover")
    new = replaced(old, ("queries", "take_cover", "options", 0, "tests", 3, "score", "weight"), 2)
    assert settings_between(old, new) == {"queries/take_cover/options/out of sight/tests/shoot_back/score/weight": 2}


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_a_lesson_is_edited_and_saved_whole_with_its_version(path, tmp_path):
    LessonFile().save(LessonFile().open(path), copy := tmp_path / "copy.json")
    assert read_lesson(copy) == read_lesson(path)
    assert json.loads(copy.read_bytes())["version"] <= json.loads(path.read_bytes())["version"]


def test_a_lesson_saved_elsewhere_still_finds_its_project(tmp_path):
    (tmp_path / "door.json").write_bytes(examples()["door"].read_bytes())
    data = {"format": "navscope-lesson", "version": 1, "name": "A", "project": "door.json", "steps": [{"say": "a"}]}
    (tmp_path / "a.json").write_text(json.dumps(data), encoding="utf-8")
    (tmp_path / "week 2").mkdir()
    LessonFile().save(LessonFile().open(tmp_path / "a.json"), moved := tmp_path / "week 2" / "a.json")
    assert json.loads(moved.read_bytes()) == data | {"project": "../door.json"}


def test_an_autosave_keeps_the_draft_and_saving_exports_nothing():
    scene = replaced(example("door"), ("editor", "export"), {"file": "game.json", "on_save": True})
    draft = Draft(lesson=Lesson.parse({"name": "A", "scene": scene, "steps": [{"say": "a"}, {"say": "b"}]}), index=1)
    recovered = from_data(Project, json.loads(json.dumps(to_data(with_draft(scene, draft)))))
    assert draft_of(recovered) == draft and not recovered.editor.export.on_save
