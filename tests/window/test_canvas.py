import numpy as np
import pytest
from support.window import in_window

from navscope.editor.tools.handles import grips


def grip(ui, label, number=0):
    left, top, _, _ = ui.box("canvas")
    x, y = [one.at for one in grips(ui.session, ui.session.viewport.camera, (0, 0)) if one.label == label][number]
    return left + x, top + y


def near(value):
    return pytest.approx(value, abs=0.16)  # a pixel or two


@in_window
def test_obstacles_are_drawn_and_reshaped_and_all_of_it_is_undone(ui, folder):
    def outline(index=-1):
        return ui.project.level.obstacles[index].outline()

    empty = ui.project
    ui.key("b")
    ui.drag(ui.at(4, 4), ui.at(12, 8))
    assert outline().bounds == near((4, 4, 12, 8))
    ui.drag(ui.at(8, 5), ui.at(10, 9))
    assert outline().bounds == near((6, 8, 14, 12))
    ui.drag(grip(ui, "Reshape", 2), ui.at(16, 14))
    assert outline().bounds == near((6, 8, 16, 14)) and outline().equals(outline().envelope)
    ui.drag(grip(ui, "Rotate"), ui.at(25, 11))
    assert outline().bounds == near((8, 6, 14, 16))
    ui.drag(grip(ui, "Add corner"), ui.at(5, 11))
    assert len(ui.project.level.obstacles[0].polygon) == 5
    ui.click(ui.at(5, 11), button=3)
    ui.click("menu/Remove this corner")
    ui.key("h")
    ui.drag(ui.at(10, 9), ui.at(12, 13))
    assert outline().area == pytest.approx(60 - 8, abs=2)
    ui.key("ctrl+d")
    assert [one.id for one in ui.project.level.obstacles] == ["box", "box_2"]
    ui.key("Delete")

    ui.key("c")
    ui.drag(ui.at(30, 20), ui.at(32, 20))
    assert outline().area == pytest.approx(np.pi * 4, rel=0.15)
    ui.key("p")
    ui.click(ui.at(20, 3))
    ui.click(ui.at(28, 3))
    ui.double_click(ui.at(24, 8))
    assert outline().area == pytest.approx(20, abs=1.5)

    before = ui.project
    ui.drag(ui.at(24, 4), ui.at(30, 10), release=False)
    ui.key("Escape")
    ui.release()
    assert ui.project is before
    while ui.session.document.undo_label:
        ui.key("ctrl+z")
    assert ui.project is empty and not ui.session.document.modified
    ui.key("ctrl+y")
    assert outline().bounds == near((4, 4, 12, 8))


@in_window
def test_ground_entities_and_the_camera(ui, folder):
    ui.click("tool/platform")
    ui.drag(ui.at(24, 8), ui.at(34, 18))
    ui.fill("elevation", "2,5 m")
    ui.click("tool/ramp")
    ui.drag(ui.at(16, 13), ui.at(26, 13))
    world = ui.session.results.evaluation.world
    assert world.ground(np.array([(20.0, 13.0), (25.0, 13.0)])) == near([1.25, 2.5])
    assert world.path_lengths(np.array([10.0, 13.0]), np.array([(30.0, 13.0)])) == pytest.approx(20, abs=0.6)
    ui.click("tool/area")
    ui.drag(ui.at(4, 18), ui.at(12, 24))
    ui.drag("cost~", ui.on("cost~", 1.2))
    assert ui.project.level.areas[0].cost == 10

    ui.key("e")
    ui.click(ui.at(8, 8))
    ui.drag(grip(ui, "Turn"), ui.at(8, 14))
    ui.fill("entities/0/tags", "guard, a##b")
    ui.fill("entities/0/attributes", "health")
    ui.click("Group all tagged guard")
    entity = ui.project.entities[0]
    assert entity.facing == pytest.approx(90, abs=2)
    assert (entity.tags, entity.attributes) == (("guard", "a##b"), {"health": 1})
    assert ui.project.contexts["guard"].tag == "guard"
    ui.click("outline/entities/agent")
    ui.click("name")
    ui.type("sentry")
    ui.click(ui.at(8, 21))
    assert (ui.project.preview.agent, ui.project.level.areas[0].id) == ("sentry", "area"), "leaving a field commits it"

    framed, anchor = ui.session.viewport.camera, ui.at(5, 3)
    ui.wheel(anchor, 3)
    assert ui.session.viewport.camera.scale > 1.5 * framed.scale and ui.at(5, 3) == pytest.approx(anchor, abs=1.5)
    ui.drag(anchor, (anchor[0] + 90, anchor[1] - 60), button=2)
    assert ui.at(5, 3) == pytest.approx((anchor[0] + 90, anchor[1] - 60), abs=2.5)
    ui.click("Frame all")
    assert ui.session.viewport.camera == framed
