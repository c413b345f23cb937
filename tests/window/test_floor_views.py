import numpy as np
import pytest
from debugger.test_seeing_floors import project_in
from support.buildings import box_triangles, storeys
from support.window import in_window

from navscope.model.project.document import Document


@in_window
def test_storeys_are_chosen_and_points_are_pinned_in_the_plan_and_in_3d(ui, folder):
    session = ui.session

    def open_project(project):
        ui.app.guarded(lambda: session.open(Document(project, folder / "house.json")))
        ui.settle()

    open_project(project_in(folder, box_triangles(storeys(3))))
    ui.click("layout/both")
    ui.click(ui.at(15, 6))
    assert session.heatmap.pin[2] == 3
    ui.key("shift+Prior")
    ui.click(ui.at(15, 9))
    assert session.heatmap.pin[2] == 6
    ui.click(ui.on("floor cut", down=0.95))
    assert session.viewport.camera.cut.storey == 0

    yaw = session.viewport.orbit.yaw
    ui.drag(ui.on("3D canvas"), ui.on("3D canvas", 0.6, 0.55))
    orbit, positions = session.viewport.orbit, session.results.evaluation.positions
    assert orbit.yaw != yaw and not orbit.moving
    point = positions[np.linalg.norm(positions - (16, 7, 0), axis=1).argmin()]
    ui.click(tuple(ui.box("3D canvas")[:2] + orbit.dense().to_pixels(point)))
    assert session.heatmap.pin == pytest.approx(point)

    assert not session.document.modified
    open_project(session.with_view())
    assert session.viewport.camera.cut.storey == 0
