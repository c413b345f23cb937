"""A lesson written with the mouse, saved, opened again and taken."""

import json
import math

from support.window import in_window

from navscope.editor.workspaces.lessons.writer import Writer
from navscope.model.debugger.stages import Stage
from navscope.model.declare.tree import value_at
from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples

HEALTH = "entities/0/attributes/health"


def point_at(ui, where):
    pixel = ui.on(where) if isinstance(where, str) else where
    ui.click("writer/point")
    ui.click(pixel)


def must(ui, words):
    ui.click("writer/goal")
    ui.click(next(one.title for one in ui.session.dialogs.current.entries if one.title.startswith(words)))


@in_window
def test_a_lesson_is_written_tried_saved_and_edited_again(ui, folder):
    writer = ui.app.bench.feature(Writer)
    ui.session.open(Document(storage.load(Project, examples()["cover"])))
    ui.settle()
    ui.menu("File", "Teaching", "Write a lesson")
    ui.click("writer/capture")
    ui.search("Move it")
    point_at(ui, ui.at(21.25, 16.25))
    assert not ui.session.selection.path, "pointing presses nothing"
    ui.drag(ui.at(21.25, 16.25), ui.at(15, 12))
    must(ui, "move soldier to within 2 m")

    ui.click("writer/capture")
    ui.search("Hurt it")
    point_at(ui, f"{HEALTH}~")
    ui.fill(HEALTH, "0.2")
    must(ui, "make soldier health at most 0.2")
    ui.fill("writer/then", "It runs")

    ui.click("writer/capture")
    ui.search("Look")
    point_at(ui, "tab/Tests")
    ui.click("writer/earlier")
    ui.click("writer/delete")
    assert [one.say for one in writer.steps] == ["Move it", "Hurt it"]
    ui.key("ctrl+z")
    assert [one.say for one in writer.steps] == ["Move it", "Look", "Hurt it"]

    ui.click("writer/try it")
    assert ui.text("lesson/words") == "Look" and ui.app.window.guide.marks()
    ui.click("lesson/next")
    assert ui.project.entities[0].attributes["health"] == 1 and ui.session.document.modified
    ui.click("lesson/do")
    assert ui.text("lesson/words") == "It runs"
    ui.click("lesson/next")
    ui.click("writer/save")
    ui.fill("file/name", "mine")
    saved = json.loads((folder / "mine.json").read_text(encoding="utf-8"))
    assert [one["point_at"] for one in saved["steps"]] == [
        {"item": "entities/soldier"},
        {"tab": "Tests"},
        {"item": "entities/soldier/attributes/health"},
    ]
    assert list(saved["steps"][2]["set"]) == ["entities/soldier/position"]

    lesson = writer.lesson
    ui.click("writer/close")
    assert not ui.has("writer/say")
    ui.key("ctrl+o")
    ui.fill("file/name", "mine")
    ui.choose("writer/steps", "3 of 3: Hurt it")
    assert writer.lesson == lesson and ui.session.selection.path == ("entities", 0)
    assert not ui.session.document.modified, "looking at a step changes nothing"
    a_view_a_tool_and_a_new_test_are_captured(ui, writer)


def a_view_a_tool_and_a_new_test_are_captured(ui, writer):
    ui.session.viewport.zoom(2, (100, 80))
    ui.session.clear_selection()
    ui.session.heatmap.show_stage(stage := Stage("score", 2), 0)
    camera = ui.session.viewport.camera
    writer.capture()
    ui.settle()
    point_at(ui, "tool/ruler")
    tests = ("queries", "take_cover", "options", 0, "tests")
    ui.session.change(
        "Add", tests, [*value_at(ui.project, tests), {"id": "more", "type": "distance", "context": "self", "score": {}}]
    )
    must(ui, "add distance to the tests")
    ui.click("writer/try it")
    now, guide = ui.session.viewport.camera, ui.app.window.guide
    assert math.dist((now.x, now.y), (camera.x, camera.y)) < 1 and ui.session.heatmap.stage == stage
    assert guide.points_aside and guide.marks() and not guide.done
    ui.click("lesson/do")
    assert guide.done
