"""Selecting, snapping, copying and finding one's way."""

import json
import os
from pathlib import Path

import pytest
from support.window import in_window


def draw_box(ui, low, high):
    ui.key("b")
    ui.drag(ui.at(*low), ui.at(*high))


def corners(ui):
    return [one.polygon[0] for one in ui.project.level.obstacles]


@in_window
def test_groups_are_snapped_nudged_copied_and_undone(ui, folder):
    ui.key("ctrl+v")
    assert "nothing to paste" in ui.session.dialogs.message.words
    ui.click("Snap")
    ui.fill("snap step", "1")
    draw_box(ui, (4.2, 4.3), (7.8, 7.9))
    draw_box(ui, (11.8, 4.3), (15.1, 7.9))
    assert corners(ui) == [(4, 4), (12, 4)]
    ui.drag(ui.at(2, 2), ui.at(18, 10))
    assert ui.text("inspector/title") == "2 things"
    ui.drag(ui.at(6, 6), ui.at(8.2, 9.1))
    ui.key("Up")
    ui.key("Right")
    assert corners(ui) == [(7, 8), (15, 8)]
    ui.fill("height", "1.2")
    assert [one.height for one in ui.project.level.obstacles] == [1.2, 1.2]

    ui.key("ctrl+c")
    ui.move(ui.at(12.5, 20))
    ui.key("ctrl+v")
    assert corners(ui)[2:] == [(7, 18), (15, 18)]
    ui.click(ui.at(9, 10), holding="shift")
    ui.click(ui.at(9, 20), holding="shift")
    ui.key("Delete")
    assert corners(ui) == [(15, 8), (7, 18)]
    ui.key("ctrl+l")
    ui.click(ui.at(16, 10))
    assert not ui.session.selection.path

    ui.key("u")
    ui.drag(ui.at(12, 10), ui.at(21, 10))
    assert ui.app.bench.canvas.tool._walk[0] > 10, "the walk goes round the box"
    ui.key("ctrl+h")
    ui.click("Nudge: box and 1 more")
    assert corners(ui) == [(7, 8), (15, 8)] and ui.session.document.redo_label == "Change height"


@in_window
def test_templates_nodes_between_queries_the_palette_and_preferences(ui, folder):
    ui.menu("Help", "Start screen")
    ui.click(ui.on("start/examples", 0.1, 0.1))
    assert ui.session.shown.query == "take_cover"
    ui.click("options/0/tests/1")
    copied = ui.session.selection.item
    ui.key("ctrl+c")
    ui.click("add/Queries")
    ui.click("Flee")
    assert ui.result.picked
    ui.key("ctrl+v")
    assert ui.session.selection.item == copied and ui.session.selection.path[1] == "flee"
    ui.click(f"node/{'/'.join(map(str, (*ui.session.selection.path[:-1], 0)))}", holding="shift")
    count = len(ui.project.queries["flee"].options[0].tests)
    ui.key("ctrl+c")
    ui.key("Delete")
    assert len(ui.project.queries["flee"].options[0].tests) == count - 2
    ui.key("ctrl+v")
    assert len(ui.project.queries["flee"].options[0].tests) == count
    for _ in range(14):
        ui.key("ctrl+d")
    left, top, width, height = ui.box("nodes")
    x, y = ui.on(f"node/{'/'.join(map(str, ui.session.selection.path))}")
    assert ui.has("Details") and left < x < left + width and top < y < top + height

    ui.key("ctrl+p")
    ui.search("raider")
    ui.key("F2")
    ui.search("bandit")
    assert ui.session.selection.item.id == "bandit"
    ui.key("ctrl+p")
    ui.search("light theme")
    ui.key("F1")
    ui.click("keys/New")
    ui.key("F9")
    ui.key("Escape")
    ui.key("F9")
    assert ui.has("Don't save")
    ui.key("Escape")
    ui.drag("splitter/left", (300, 300))
    stored = json.loads((Path(os.environ["NAVSCOPE_HOME"]) / "settings.json").read_text(encoding="utf-8"))
    assert stored == {"light": True, "keys": {"New": "F9"}, "panes": {"left": pytest.approx(294, abs=3)}}

    ui.key("F5")
    assert ui.session.viewport.camera.density > 1 and not ui.has("outline")
    x, y = ui.project.entity("bandit").position
    ui.drag(ui.at(x, y), ui.at(x - 2, y))
    assert ui.project.entity("bandit").position == pytest.approx((x - 2, y), abs=0.15)


@in_window
def test_an_attribute_is_renamed_by_typing_over_it(ui, folder):
    ui.open("Arena")
    ui.click("workspace/Queries")
    before = ui.project
    ui.key("ctrl+p")
    ui.search(before.entities[0].id)
    ui.fill("attributes/health/name", "hp")
    assert [one.attributes.get("hp") for one in ui.project.entities] == [
        one.attributes.get("health") for one in before.entities
    ]
    assert "wound nobody" in ui.session.dialogs.message.words
    ui.key("ctrl+z")
    assert ui.project.entities == before.entities


@in_window
def test_no_gesture_carries_over_to_another_project(ui, folder):
    for tool in ("ruler", "polygon"):
        ui.click(f"tool/{tool}")
        ui.drag(ui.at(5, 5), ui.at(15, 5))
        assert list(ui.app.bench.canvas.tool.marks(ui.session.viewport.camera))
        ui.key("ctrl+n")
        assert not ui.app.bench.canvas.tools[tool].cancel()
