import numpy as np
import pytest
from support.window import in_window

from navscope.model.neuro.network import Link


def on_diagram(ui, *cells):
    """The point between these cells, which is nearer the last."""
    (left, top, _, _), diagram = ui.box("network"), ui.app.bench.workspace.network.diagram
    first, last = (np.array(diagram.at(*cell)) for cell in (cells[0], cells[-1]))
    return tuple((left, top) + 0.2 * first + 0.8 * last)


@in_window
def test_a_data_set_is_learnt_looked_into_edited_and_worked_through(ui, folder):
    def blast():
        return ui.project.controllers["blast"]

    def decisions():
        return workspace.network.planes._last[2].values[-1]

    ui.menu("Simulate", "New network from a data set…")
    ui.click("Create")
    workspace, small = ui.app.bench.workspace, ui.box("network")
    ui.click("Expand")
    assert ui.box("network")[3] > 0.7 * ui.dpg.get_viewport_client_height()
    assert ui.box("network")[3] > 1.2 * small[3] and ui.has("decisions") and ui.has("held-out confusion")
    ui.choose("pace", "Full speed")
    ui.click("train")
    trained, before = ui.project, decisions()
    assert workspace.training.checkpoint.held_correct >= 80

    ui.click(on_diagram(ui, (1, 1)))
    assert any(one.element.name == "enlarged" for one in ui._mounted.values())
    ui.click("cell/switch")
    assert not any(blast().layers[1].weights[1]) and np.abs(decisions() - before).max() > 0.5
    ui.click("train")
    assert "1 cell switched off" in ui.text("advice")
    ui.key("ctrl+z")
    ui.key("ctrl+z")
    assert ui.project is trained and decisions() == pytest.approx(before)

    ui.click(on_diagram(ui, (1, 0), (2, 0)))
    ui.drag(ui.on("weight~", 0.3), ui.on("weight~", 0.6))
    assert blast().layers != trained.controllers["blast"].layers
    ui.key("ctrl+z")
    assert ui.project is trained, "a drag is one step"
    ui.fill("weight", "0,5")
    edited = ui.project
    assert blast().layers[1].weights[0][0] == 0.5

    ui.click("Step by step")
    while ui.has("steps/next"):
        ui.click("steps/next")
    assert ui.text("steps/title") == "The change of cell 1 → dive" and ui.project is edited
    promised = float(ui.text("steps/sum/5").rpartition("=")[2].replace("−", "-"))
    ui.click("steps/apply")
    assert Link(2, 0, 0).of(blast().network().layers) == pytest.approx(promised, abs=1e-4) != 0.5

    ui.choose("quick/held_out", "50%")
    assert (blast().held_out().sum(), blast().layers) == (150, ())
    ui.click("Restore")
    assert ui.has("outline")
