"""A Godot scene from its preview to a change in one of its files."""

import time

from PIL import Image
from support import godot_files as godot
from support import godot_writing
from support.window import in_window

from navscope.model.project import storage
from navscope.model.project.document import Document


def crate(folder, side):
    shape = godot.resource("RectangleShape2D", size=godot.vector(side, side))
    godot_writing.written(folder / "crate.tscn", [godot.node("Crate", "Node2D"), *godot.body("Body", shape)])


def cover(ui):
    return [(one.outline().area, one.height) for one in ui.project.level.obstacles if "crate" in one.tags]


def look_again(ui):
    time.sleep(0.55)
    ui.frames(3)
    ui.settle()


@in_window
def test_a_scene_is_previewed_given_roles_and_imported_again_when_it_changes(ui, folder):
    Image.new("RGB", (64, 16), (250, 0, 0)).save(folder / "tiles.png")
    crate(folder, 16)
    cells = [(x, y, *(godot.FLOOR if y else godot.WALL), 0) for x in range(8) for y in range(5)]
    crates = [godot.node(f"C{x}", godot.scene_file("crate.tscn"), position=godot.vector(x, 40)) for x in (24, 88)]
    nodes = [godot.node("R", "Node2D"), godot.tile_layer("Map", godot.tile_set(), cells), godot.node("Way", "Path2D")]
    godot_writing.written(folder / "yard.scn", nodes + crates, "zstd")
    ui.key("ctrl+i")
    ui.fill("file/name", "yard")
    assert ui.text("import/unread/0") == "Way"
    ui.choose("roles/scene:crate", "low cover")
    ui.fill("import/height/scene:crate", "1.2")
    ui.choose("import/as", "a grid, baked from its walls")
    ui.click("New project")
    assert (cover(ui), ui.project.level.bounds, ui.project.level.navigation.kind) == (
        [(1, 1.2)] * 2,
        (0, 0, 8, 5),
        "grid",
    )

    def redness():
        x, y = ui.session.viewport.camera.to_pixels((3.2, 4.1)).astype(int)
        return ui.app.engine.picture.image[y, x, 0]

    assert redness() > 150
    ui.click("Level and preview")
    ui.fill("art_opacity", "0")
    assert redness() < 100

    crate(folder, 16)
    look_again(ui)
    assert not ui.session.watch.outdated
    storage.save(ui.project, folder / "yard.json")
    crate(folder, 8)
    look_again(ui)
    assert "crate.tscn has changed" in ui.session.dialogs.message.words
    ui.session.open(Document.of_file(folder / "yard.json"))
    ui.settle()
    ui.click("outdated")
    assert (cover(ui), ui.session.watch.outdated) == ([(0.25, 1.2)] * 2, "")
    ui.key("ctrl+z")
    assert (cover(ui), ui.session.watch.outdated) == ([(1, 1.2)] * 2, "crate.tscn")
