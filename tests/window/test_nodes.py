import math

import pytest
from support.window import in_window

from navscope.model.debugger.stages import Stage


def option(ui, index=0):
    return ui.project.queries[ui.session.shown.query].options[index]


def order(ui, index=0):
    return [test.id for test in option(ui, index).tests]


def on_curve(ui, value, down):
    """The pixel of a test's value in the curve editor."""
    from navscope.widgets.curve_editor import _axes

    left, top, width, _ = ui.box("curve")
    return left + _axes(ui.session.results.measured(ui.session.selection.path), width).x(value), top + down


@in_window
def test_nodes_are_wired_reordered_muted_and_deleted(ui, folder):
    ui.open("Courtyard")
    ui.drag("splitter/lower", (600, 400))
    picked = ui.result.picked
    ui.drag(ui.on("tests/2", down=0.1), ui.on("tests/0", down=0.1))
    assert order(ui) == ["keep_away", "hidden", "short_walk"]
    ui.drag(ui.pin("options/0/projection", "out"), ui.pin("tests/2", "in"))
    assert order(ui) == ["short_walk", "keep_away", "hidden"]
    assert ui.result.picked == picked

    (left, y), (right, _) = ui.pin("tests/1", "out"), ui.pin("tests/2", "in")
    ui.click(((left + right) / 2, y), holding="ctrl")
    assert order(ui) == ["short_walk", "keep_away"] and ui.text("unwired/take_cover/0/footer") == "not wired"
    ui.drag(ui.pin("tests/0", "out"), ui.pin("unwired/take_cover/0", "in"))
    assert order(ui) == ["short_walk", "hidden", "keep_away"] and not ui.project.editor.unwired

    ui.click("tests/1", button=3)
    ui.click("menu/Mute")
    assert ui.text("tests/1/footer") == "muted" and len(ui.session.results.trace.ranked.ranking) > 235
    ui.key("Delete")
    ui.drag(ui.pin("tests/0", "out"), ui.on("nodes", 0.5, 0.9))
    ui.search("clearance")
    assert order(ui) == ["short_walk", "clearance", "keep_away"]

    ui.click(ui.on("nodes", 0.5, 0.9), button=3)
    ui.search("circle")
    assert option(ui, 1).generator.kind == "circle"
    guard = ui.project.entities[0].position
    ui.drag(ui.at(guard[0] + 10, guard[1]), ui.at(guard[0] + 6, guard[1]))
    ui.drag(ui.at(guard[0] - 6, guard[1]), ui.at(guard[0], guard[1] + 6))
    assert (option(ui, 1).generator.radius, option(ui, 1).generator.arc) == pytest.approx((6, 180), rel=0.04)
    ui.click("↑ Earlier")
    assert ui.result.option == "fallback"

    ui.click("options/1/generator")
    ui.key("Delete")
    assert "needs a generator" in ui.text("options/1/generator/words")
    ui.key("ctrl+e")
    assert "needs a generator" in ui.text("dialog/text")
    ui.key("Escape")
    ui.key("ctrl+s")
    ui.key("Return")
    assert '"generator"' in (folder / "courtyard.json").read_text(encoding="utf-8") and not ui.session.document.modified


@in_window
def test_a_test_is_tuned_by_curve_binding_and_condition(ui, folder):
    ui.open("Courtyard")
    ui.click("tests/1")
    assert ui.session.heatmap.stage == Stage("test", 1) and ui.app.engine.picture.layer.title == "Only short_walk"
    ui.move("curve")
    ui.drag(on_curve(ui, 20, 9), on_curve(ui, 10, 9))
    assert option(ui).tests[1].filter.max == pytest.approx(10, abs=0.3)
    ui.double_click(on_curve(ui, 5, 70))
    ui.move("curve")
    assert [u for u, _ in option(ui).tests[1].score.curve.points] == pytest.approx([0, 0.75, 1], abs=0.02)
    ui.fill("curve/points/1/1", "0.9")
    assert option(ui).tests[1].score.curve.points[1][1] == 0.9
    ui.choose("preset", "Sweet spot")
    assert option(ui).tests[1].score.curve.kind == "bell"

    ui.click("filter/max=")
    ui.click("menu/A new parameter")
    assert ui.project.queries["take_cover"].params["max"] == pytest.approx(10, abs=0.3)
    ui.fill("params/max/name", "reach")
    assert option(ui).tests[1].filter.max.param == "reach" and "max" not in ui.project.queries["take_cover"].params
    ui.click("tests/1/when+")
    ui.click("menu/An attribute is in a range")
    assert ui.text("tests/1/footer") == "off for now", "the guard is healthy"

    def distance_to_player():
        return math.dist(ui.result.picked[0].position[:2], ui.project.entities[2].position)

    ui.click("tests/1")
    ui.key("Delete")
    ui.click("tests/1")
    healthy = distance_to_player()
    ui.drag("attributes/health~", (1000, 300), release=False)
    assert ui.project.entities[0].attributes["health"] == 0 and distance_to_player() > healthy + 15
    assert ui.app.engine.picture.layer.title == "Total and pick"
    ui.release()
    ui.key("ctrl+z")
    assert distance_to_player() == healthy
