"""Editing a level with floors, with the mouse."""

import json
import shutil
import time

from support.window import in_window

from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples


def quiet_mill():
    """Without expectations, which would be played again after every edit."""
    return storage.load(Project, examples()["mill"]).changed(expectations=[])


@in_window
def test_clicks_land_on_the_storey_that_is_shown(ui, folder):
    ui.app.guarded(lambda: ui.session.open(Document(quiet_mill())))
    ui.settle()
    level = ui.project.level
    ui.drag(ui.at(16.25, 11.25), ui.at(25, 14))
    assert ui.project.entity("archer").position[2] == 3, "it is on the bridge"
    ui.key("b")
    ui.drag(ui.at(6, 10), ui.at(8, 12))
    assert ui.project.level.obstacles[-1].floor == 3
    ui.key("j")
    ui.click(ui.at(14, 12))
    ui.wheel("floor cut", -1)
    ui.click(ui.at(14, 12), holding="shift")
    link = ui.project.level.links[-1]
    assert (link.from_[2], link.to[2], link.one_way) == (3, 0, True)
    ui.drag(ui.at(14, 12), ui.at(16, 12))
    assert ui.project.level.links[-1].from_ == link.from_ and ui.project.level.links[-1].to[0] > 15
    for hidden in ((7, 11), (25, 14)):
        ui.click(ui.at(*hidden))
        assert ui.session.selection.path not in (("level", "obstacles", 1), ("entities", 0))
    ui.click(ui.at(20, 14), button=3)
    ui.click("menu/Shut it")
    ui.fill("name", "portal")
    assert not ui.project.level.obstacles[0].open and ui.project.simulation.script[0].shut == "portal"
    ui.click("outline/entities/archer")
    assert ui.session.viewport.camera.cut.storey == 1
    ui.app.guarded(lambda: ui.session.step_history(lambda: ui.session.document.travel(-5)))
    assert ui.project.level == level


@in_window
def test_a_model_is_saved_with_an_example_and_missed_when_it_goes(ui, folder):
    ui.app.guarded(lambda: ui.session.open(Document(quiet_mill())))
    ui.settle()
    ui.key("ctrl+s")
    ui.key("Return")
    (saved,) = folder.glob("*.json")
    assert json.loads(saved.read_bytes())["level"]["models"][0]["file"] == "mill.glb"
    shutil.move(folder / "mill.glb", folder / "moved.glb")
    time.sleep(0.6)
    ui.frames()
    ui.settle()
    assert "mill.glb" in ui.session.results.errors[0].text
    ui.app.guarded(lambda: ui.session.open(Document.of_file(saved)))
    ui.settle()
    ui.click("outline/models/mill")
    ui.click("model/file")
    ui.type("moved.glb")
    ui.key("Return")
    assert not ui.session.results.errors
    nodes = ui.session.results.evaluation.world.graph.node_count
    ui.click("model/leave out")
    ui.search("bridge")
    assert ui.session.results.evaluation.world.graph.node_count < nodes
