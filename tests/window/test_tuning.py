"""Tuning by example, with the mouse."""

import math

import pytest
from support.window import in_window

from navscope.editor.workspaces.tuning.feature import Tuning
from navscope.model import Scene
from navscope.model.project.document import Document
from navscope.model.query.pipeline import run_query
from navscope.model.tuning.situations import situation_for
from navscope.widgets import theme


def signs(ui):
    return "".join(ui.text(f"expect/{index}/sign") for index in range(len(ui.project.expectations)))


def weights(project):
    return [test.score.weight for test in project.queries[project.preview.query].options[0].tests if test.score]


def losing_spot(ui):
    """The worst point: it wins once the weights are turned round."""
    trace = ui.session.results.trace
    return trace.points.xy[trace.ranked.ranking[-1]].tolist()


@in_window
def test_two_expectations_are_drawn_red_fitted_green_and_undone(ui, folder):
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
    walk = ui.session.dialogs.current.fit.weights[0]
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
    assert ui.session.shown.project.entities[0].position == guard != ui.project.entities[0].position
    assert ui.session.heatmap.pin is not None

    ui.click("+ Go here")  # against the second expectation
    ui.drag(ui.at(pick_x - 1, pick_y - 1), ui.at(pick_x + 1, pick_y + 1))
    ui.click("Fit…")
    assert ui.project.expectations[2].positions == ui.project.expectations[0].positions, "it is made in the view"
    assert any("together with" in ui.text(f"fit/{place}/why") for place in range(3) if ui.has(f"fit/{place}/why"))


@in_window
def test_a_sweep_shows_its_samples_and_a_slider_shows_its_span(ui, folder):
    ui.open("Courtyard")
    ui.click("tab/Sweep")
    ui.fill("sweep/spacing", "4")
    ui.click("sweep/go")
    sweep = ui.app.bench.feature(Tuning).sweeps.sweep
    assert sweep.done.all() and ui.app.engine.picture.layer.title == "Best total"
    ui.choose("sweep/show", "Which option")
    sample = sweep.sample_near((22, 26))
    ui.click(ui.at(*sweep.inputs[sample]))
    assert not ui.session.document.modified and "a sample with" in ui.text("view/title")
    assert ui.result.picked[0].total == pytest.approx(sweep.best_totals[sample])
    ui.click("view/adopt")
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
    switches = len(ui.session.results.history.switches)
    ui.click(ui.on("timeline", 0.5, 0.4), button=3)
    menu = ui.session.dialogs.current
    heading = next(one.group for one in menu.entries if one.group.startswith("At "))
    assert ui.box("No dithering")[2] >= ui.dpg.get_text_size(heading, font=theme.bold())[0], "the heading fits"
    ui.click("No dithering")
    assert signs(ui)[-1] == "×"
    ui.click("Fit…")
    ui.click("Accept")
    assert signs(ui)[-1] == "✓" and len(ui.session.results.history.switches) < switches / 2


@in_window
def test_an_expectation_is_viewed_without_an_edit_and_adopted_as_one(ui, folder):
    ui.open("Courtyard")
    own = ui.project
    query, agent = own.expectations[0].query, own.preview.agent
    (param, default), *_ = own.queries[query].params.items()
    situation = {"absent": ["raider"], "positions": {agent: [20, 12]}, "params": {param: default + 1}}
    project = own.changed(expectations=[own.expectations[0].changed(**situation)])
    ui.session.open(Document(project))
    ui.settle()
    ui.click("tab/Expect")
    ui.click("expect/0")
    document, world = ui.session.document, ui.session.results.evaluation.world
    assert (ui.project is project, document.modified, document.undo_label) == (True, False, None)
    assert "Without raider" in ui.text("view/facts")
    assert "raider" not in [one.id for one in ui.session.results.entities]
    checked = situation_for(project, world, project.expectations[0])
    expected = run_query(project.scope(), query, checked, situation["params"]).to_json(trace=True)
    assert ui.result.to_json(trace=True) == expected != Scene(project).run(query).to_json(trace=True)
    ui.drag(ui.at(20, 12), ui.at(23, 12))
    assert ui.project is project and "This is a view" in ui.session.dialogs.message.words
    ui.click("view/back")
    assert ui.result.to_json(trace=True) == Scene(project).run(query).to_json(trace=True)

    ui.click("expect/0")
    ui.click("view/adopt")
    assert (ui.project.entity(agent).position, ui.project.queries[query].params[param]) == ((20, 12), default + 1)
    assert ui.session.shown.situation is None and ui.project.entity("raider")
    ui.key("ctrl+z")
    assert ui.project is project and document.undo_label is None


@in_window
def test_a_newcomer_stays_out_of_an_expectation_until_it_is_brought_in(ui, folder):
    ui.open("Courtyard")
    ui.click("tab/Expect")
    x, y, _ = ui.result.picked[0].position
    ui.click("+ Go here")
    ui.drag(ui.at(x - 1, y - 1), ui.at(x + 1, y + 1))
    last = len(ui.project.expectations) - 1
    ui.click("outline/entities/raider")
    ui.key("ctrl+d")
    newcomer = ui.project.entities[-1]
    ui.drag(ui.at(*newcomer.position), ui.at(x + 0.5, y))
    assert signs(ui)[last] == "✓"
    ui.click(f"expect/{last}")
    assert f"Without {newcomer.id}" in ui.text("view/facts")
    ui.click("view/bring in")
    assert signs(ui)[last] == "×" and ui.session.shown.project.entity(newcomer.id)
    ui.click(f"cast/{newcomer.id}")
    assert signs(ui)[last] == "✓" and not ui.session.shown.project.entity(newcomer.id)


@in_window
def test_looking_around_edits_nothing(ui, folder):
    ui.open("dithering")
    project = ui.project
    ui.click("tab/Expect")
    for index in range(len(project.expectations)):
        ui.click(f"expect/{index}")
    ui.click("Fit…")
    ui.key("Escape")
    ui.click(f"outline/entities/{project.entities[1].id}")
    assert ui.session.shown.situation is None, "an entity's form is the project's, so the canvas must be too"
    for tab in ("Compare", "Nodes", "Timeline"):
        ui.click(f"tab/{tab}")
    ui.click(ui.on("timeline", 0.5, 0.4))
    assert ui.project is project and ui.session.document.undo_label is None
