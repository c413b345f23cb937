import csv

import pytest
from PIL import Image
from support.window import in_window

from navscope.model.picture.marks import Text


@in_window
def test_stages_pins_tables_and_comparisons(ui, folder):
    ui.open("Courtyard")
    titles = []
    for _ in range(8):
        ui.click("▶")
        titles.append(ui.app.engine.picture.layer.title)
    assert titles[:3] == ["Generated", "Projected", "After filter: hidden"] and titles[-1] == "Total and pick"

    ui.move(ui.at(26.25, 13.25))
    card = [mark.text for mark in ui.app.bench.canvas.hover_card((1366, 768)) if isinstance(mark, Text)]
    assert card[0] == "Rejected by hidden: seen by any of enemies"
    ui.click(ui.at(26.25, 13.25))
    assert ui.text("why/advice").startswith("No change of one weight or filter bound")

    ui.click("Freeze")
    ui.click(ui.at(21.25, 10.25))
    assert {ray.blocker for ray in ui.session.results.evaluation.pinned.rays} == {"pillar", "wall"}
    ui.click(ui.at(25.25, 21.75))
    ui.click("why/apply/0")
    assert ui.result.picked[0].position[:2] == (25.25, 21.75)
    assert ui.text("compare/1") == "The pick moved 11 m."
    ui.click(ui.on("gallery", 0.85, 0.3))
    assert ui.app.engine.picture.layer.title == "Change since frozen"

    ui.click("tab/Tests")
    ui.click(ui.on("gallery", 0.1, 0.3))
    assert ui.session.selection.item.id == "hidden"
    ui.click("tab/Points")
    ui.click("points/by/x")
    ui.click("points/by/x")
    ui.click(ui.on("points/0", 0.1))
    assert ui.session.heatmap.pin[0] == pytest.approx(ui.session.results.evaluation.positions[:, 0].max())
    ui.click("Save as CSV…")
    ui.key("Return")
    with (folder / "take_cover_points.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 625 and float(rows[0]["x"]) == pytest.approx(ui.session.heatmap.pin[0])
    ui.menu("File", "Save heatmap as PNG…")
    ui.key("Return")
    assert Image.open(folder / "take_cover.png").width == 1400

    ui.click("outline/queries/sniper")
    ui.click("tab/Run")
    assert ui.text("run/0/because") == '"far" rejected the last 23 points.'
    ui.click("run/1")
    assert ui.session.results.evaluation.shown.name == "high ground nearby"
    ui.click("problems")
    ui.click("problem/0")
    assert (ui.session.selection.item.id, ui.session.view.tab) == ("far", "Nodes")
