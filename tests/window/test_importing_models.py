"""Importing a model, with a navmesh beside it."""

import numpy as np
from support.buildings import box_triangles, storeys
from support.gltf_files import write_nodes
from support.window import in_window


@in_window
def test_a_model_is_previewed_trimmed_and_given_its_navmesh(ui, folder):
    house, sky = box_triangles(storeys(2)), box_triangles([(-20, -20, 30, 40, 40, 31)])
    write_nodes(folder / "house.glb", house=house * 100, sky=sky * 100)
    write_nodes(folder / "walk.glb", floor=np.array([[(0, 3, 0), (2000, 3, 0), (0, 1400, 0)]]))
    ui.key("ctrl+i")
    ui.fill("file/name", "house.glb")
    assert all(words in ui.text("import/notes") for words in ("60 × 60", "taken for geometry", "centimetres"))
    ui.click("nodes/sky")
    assert "20 × 14" in ui.text("import/notes")
    ui.click("import/navmesh")
    ui.fill("file/name", "walk.glb")
    ui.click("New project")
    (model,), mesh = ui.project.level.models, ui.project.level.navigation
    assert (model.scale, model.leave_out, np.max(mesh.vertices)) == (0.01, ("sky",), 20)
    before = ui.project
    ui.key("ctrl+r")
    assert ui.project == before
    ui.key("ctrl+i")
    ui.fill("file/name", "house.glb")
    ui.click("Cancel")
    assert ui.project == before and not ui.has("import/preview")
