"""From an empty project to an export, with only the mouse and keys."""

import json
import subprocess
import sys

import numpy as np
import shapely
from PIL import Image
from support.window import in_drawn_window


def pick(ui):
    return ui.result.picked[0].position


def is_behind_the_wall(ui):
    sight_line = shapely.LineString([ui.project.entities[1].position, pick(ui)[:2]])
    return sight_line.intersects(ui.project.level.obstacles[0].outline())


def add_node(ui, words):
    ui.click("+ Add node")
    ui.search(words)


@in_drawn_window
def test_a_cover_query_is_built_tried_saved_and_exported(ui, folder):
    open_ground = ui.session.results.evaluation.world.graph.node_count
    ui.click("tool/wall")
    ui.drag(ui.at(20, 9), ui.at(20, 17))
    assert ui.session.results.evaluation.world.graph.node_count < open_ground
    for spot in ((17, 6), (32, 13)):
        ui.click("tool/entity")
        ui.click(ui.at(*spot))
    assert (ui.project.preview.agent, ui.project.preview.target) == ("agent", "enemy")

    ui.click("Add a generator…")
    ui.click("menu/Generators/Grid")
    add_node(ui, "line of sight")
    add_node(ui, "path length")
    assert [test.kind for test in ui.project.queries["query"].options[0].tests] == ["visible", "path_length"]
    assert ui.text("options/0/tests/0/words").startswith("Only hidden")
    assert ui.text("options/0/tests/1/footer") == f"{len(ui.session.results.trace.ranked.ranking)} left"
    first = pick(ui)
    assert first[0] < 20 and is_behind_the_wall(ui)

    ui.drag(ui.at(32, 13), ui.at(8, 13), release=False)
    assert pick(ui)[0] > 20 and is_behind_the_wall(ui), "the pick follows before the button is let go"
    ui.release()
    ui._xdotool("key", "ctrl+z")  # down and up within one frame
    ui.frames(5)
    ui.settle()
    assert pick(ui) == first, "the whole drag is one step"

    ui.screenshot(folder / "window.png")
    left, top, width, height = map(int, ui.box("canvas"))
    on_screen = np.asarray(Image.open(folder / "window.png"))[top : top + height, left : left + width, :3]
    differing = np.abs(on_screen.astype(int) - ui.app.engine.picture.image[..., :3]).sum(axis=2) > 60
    assert differing.mean() < 0.04, "apart from labels, the screen shows the heatmap that was painted"

    ui.key("ctrl+s")
    ui.fill("file/name", "cover")
    assert not ui.session.document.modified
    ui.menu("File", "Export JSON…")
    ui.click("Export…")
    ui.click("Save")
    assert "level" not in json.loads((folder / "cover.config.json").read_text(encoding="utf-8"))
    command = ["-m", "navscope.editor", "run", "cover.json", "--config", "cover.config.json", "--json"]
    printed = subprocess.run([sys.executable, *command], capture_output=True, check=True).stdout
    assert tuple(json.loads(printed)["picked"][0]["position"]) == first
