"""Importing, importing again, waypoints and backdrops."""

import json

import networkx as nx
from PIL import Image
from support.window import in_window


def tiled_map(rows, chest_x):
    walls = {"type": "tilelayer", "name": "Hedges", "width": 8, "height": 4, "data": [int(one == "#") for one in rows]}
    chest = {"id": 7, "name": "chest", "x": chest_x, "y": 8, "point": True}
    layers = [walls, {"type": "objectgroup", "name": "Things", "objects": [chest]}]
    tiles = {"firstgid": 1, "name": "tiles", "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1}
    size = {"width": 8, "height": 4, "tilewidth": 16, "tileheight": 16}
    return json.dumps({"type": "map", "orientation": "orthogonal", "layers": layers, "tilesets": [tiles]} | size)


def blocked(ui):
    return sum(one.outline().area for one in ui.project.level.obstacles)


@in_window
def test_a_tiled_map_is_previewed_imported_and_imported_again(ui, folder):
    source, before = folder / "garden.tmj", ui.project
    source.write_text(tiled_map("." * 11 + "##" + "." * 19, 8)[:-30], encoding="utf-8")
    ui.key("ctrl+i")
    ui.fill("file/name", "garden")
    assert "not valid JSON" in ui.text("import/trouble")
    ui.key("Return")
    ui.key("Escape")
    assert ui.project is before

    source.write_text(tiled_map("." * 11 + "##" + "." * 19, 8), encoding="utf-8")
    ui.key("ctrl+i")
    ui.fill("file/name", "garden")
    assert "what is a wall" in ui.text("import/trouble")
    ui.choose("roles/Hedges", "wall")
    ui.click("New project")
    assert blocked(ui) == 2
    ui.key("e")
    ui.click(ui.at(6.5, 3.5))
    ui.click("Start from a template…")
    ui.click("Patrol")
    edited = ui.project

    source.write_text(tiled_map("." * 11 + "###" + "." * 18, 24), encoding="utf-8")
    ui.key("ctrl+r")
    assert blocked(ui) == 3 and ui.project.queries == edited.queries
    assert [one.position[0] for one in ui.project.entities] == [1.5, edited.entities[1].position[0]]
    ui.key("ctrl+z")
    assert ui.project is edited
    ui.click("outline/entities/chest_7")
    ui.key("Delete")
    ui.key("ctrl+r")
    assert blocked(ui) == 3 and ui.project.entity("chest_7") is None

    ui.click(ui.at(4.5, 1.5))
    ui.fill("height", "1.2")
    edited = ui.project
    ui.key("ctrl+r")
    assert ui.project is edited and "1.2 here and 3 in the file" in ui.text("keep/0/change")
    ui.key("Return")
    assert [one.height for one in ui.project.level.obstacles] == [1.2]
    ui.key("ctrl+r")
    ui.click("keep/0")
    ui.click("Keep ticked")
    assert [one.height for one in ui.project.level.obstacles] == [3]

    Image.new("RGB", (64, 32), (250, 0, 0)).save(folder / "plan.jpg")
    ui.menu("File", "Choose a backdrop…")
    ui.fill("file/name", "plan.jpg")
    x, y = ui.session.viewport.camera.to_pixels((1.2, 3.2)).astype(int)
    assert ui.app.engine.picture.image[y, x, 0] > 140


@in_window
def test_waypoints_are_placed_linked_cut_and_saved_as_graphml(ui, folder):
    def graph():
        return ui.session.results.evaluation.world.graph

    ui.key("y")
    ui.click(ui.at(5, 5))
    ui.click("Start empty")
    ui.click(ui.at(5, 5))
    ui.drag(ui.at(5, 5), ui.at(20, 5))
    ui.drag(ui.at(20, 5), ui.at(20, 20))
    ui.drag(ui.at(20, 20), ui.at(5, 5))
    ui.click("one_way")
    ui.fill("cost", "3")
    assert (graph().node_count, graph().edge_count) == (3, 3)
    ui.key("b")
    ui.drag(ui.at(10, 3), ui.at(12, 7))
    ui.key("Escape")
    assert "cut 1 more" in ui.text("navgraph/size")
    ui.drag(ui.at(5, 5), ui.at(5, 12))
    assert graph().edge_count == 3

    ui.menu("File", "Save navgraph as GraphML…")
    ui.fill("file/name", "ways")
    saved = nx.read_graphml(folder / "ways.graphml")
    assert len(saved.edges) == 5 and saved.edges["w3", "w1"]["cost"] == 3
    ui.key("Delete")
    assert (graph().node_count, graph().edge_count) == (2, 1)

    ui.click("Generate…")
    ui.click("Every 5 m")
    assert graph().node_count >= 39 and graph().uncut.all()
    ui.choose("navigation", "Mesh")
    ui.key("i")
    ui.key("k")
    assert graph().island_count == 1 and "triangles" in ui.text("navgraph/size")
