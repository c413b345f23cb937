"""Tuning by example, with the mouse."""

import math

import pytest
from support.window import in_window

from navscope.model import Scene
from navscope.widgets import theme


def signs(ui):
    return "".join(ui.text(f"expect/{index}/sign") for index in range(len(ui.project.expectations)))


def weights(project):
    return [test.score.weight for test in project.queries[project.preview.query].options[0].tests if test.score]


def losing_spot(ui):
    """The worst point: it wins once the weights are turned round."""
    trace = ui.session.trace
    return trace.points.xy[trace.ranked.ranking[-1]].tolist()


@in_window
def test_two_rulings_are_drawn_red_fitted_green_and_undone(ui, folder):
    ui.open("Courtyard")
    ui.click("tab/Expect")
    while ui.project.expectations:
        ui.click("expect/0")
        ui.key("Delete")
    ui.click("outline/queries/take_cover")
    ui.click("tab/Expect")
    (x, y), (pick_x, pick_y, _) = losing_spot(ui), ui.result.picked[0].position
    ui.click("+ Go here")
    ui.drag(ui.at(x - 1.5, y - 1.5), ui.at(x + 1.5, y + 1.5))
    ui.click("+ Never there")
    ui.drag(ui.at(pick_x - 2, pick_y - 2), ui.at(pick_x + 2, pick_y + 2))
    assert signs(ui) == "××" and "in the region" in ui.text("verdict")

    before = ui.project
    ui.click("Fit…")
    assert ui.project is before, "nothing changes until it is accepted"
    ui.click("Fit again, keeping the signs")
    walk = ui.session.dialog.fit.weights[0]
    assert walk.before == 1 and walk.after >= 0
    ui.key("Escape")
    ui.click("Fit…")
    ui.click("Accept")
    assert signs(ui) == "✓✓" and weights(ui.project) != weights(before)
    assert math.dist(ui.result.picked[0].position[:2], (x, y)) < 2.2
    ui.key("ctrl+z")
    assert ui.project is before and signs(ui) == "××"

    guard = ui.project.entities[0].position
    ui.drag(ui.at(*guard), ui.at(guard[0] + 3, guard[1]))
    ui.click("expect/0")
    assert ui.project.entities[0].position == guard and ui.session.pin is not None

    ui.click("+ Go here")  # against the second ruling
    ui.drag(ui.at(pick_x - 1, pick_y - 1), ui.at(pick_x + 1, pick_y + 1))
    ui.click("Fit…")
    assert any("together with" in ui.text(f"fit/{place}/why") for place in range(3) if ui.has(f"fit/{place}/why"))


@in_window
def test_a_sweep_loads_its_samples_and_a_slider_shows_its_span(ui, folder):
    ui.open("Courtyard")
    ui.click("tab/Sweep")
    ui.fill("sweep/spacing", "4")
    ui.click("sweep/go")
    sweep = ui.app.window.workspace.sweeps.sweep
    assert sweep.done.all() and ui.app.engine.picture.layer.title == "Best total"
    ui.choose("sweep/show", "Which option")
    sample = sweep.sample_near((22, 26))
    ui.click(ui.at(*sweep.inputs[sample]))
    assert list(ui.project.entity(sweep.plan.change.entity).position) == sweep.inputs[sample].tolist()
    assert Scene(ui.project).run().picked[0].total == pytest.approx(sweep.best_totals[sample])
    ui.click("Save as CSV…")
    ui.fill("file/name", "sweep")
    assert len((folder / "sweep.csv").read_text(encoding="utf-8-sig").splitlines()) == len(sweep.inputs) + 1
    ui.key("ctrl+z")

    ui.click("tab/Nodes")
    ui.click("options/0/tests/1")
    pick, low = ui.result.picked[0].position, float(ui.text("sensitivity").split()[3])
    ui.fill("score/weight", f"{low + 0.02:.3f}")
    assert ui.result.picked[0].position == pick
    ui.fill("score/weight", f"{low - 0.02:.3f}")
    assert ui.result.picked[0].position != pick
    ui.click("locked")
    assert [limit.locked for limit in ui.project.fit_limits] == [True]


@in_window
def test_dithering_is_ruled_out_on_the_timeline_and_cured(ui, folder):
    ui.open("dithering")
    switches = len(ui.session.history.switches)
    ui.click(ui.on("timeline", 0.5, 0.4), button=3)
    menu = ui.session.dialog
    heading = next(one.group for one in menu.entries if one.group.startswith("At "))
    assert ui.box("No dithering")[2] >= ui.dpg.get_text_size(heading, font=theme.bold())[0], "the heading fits"
    ui.click("No dithering")
    assert signs(ui)[-1] == "×"
    ui.click("Fit…")
    ui.click("Accept")
    assert signs(ui)[-1] == "✓" and len(ui.session.history.switches) < switches / 2


@in_window
def test_restoring_a_ruling_says_who_is_absent_from_it(ui, folder):
    ui.open("Courtyard")
    ui.session.change("Leave out", ("expectations", 0, "absent"), ["raider"])
    ui.settle()
    ui.click("tab/Expect")
    ui.click("expect/0")
    assert "without raider" in ui.session.message.words and ui.project.entity("raider")
