import numpy as np
from PIL import Image
from support.window import in_window

from navscope.model.project import storage
from navscope.model.rules.rules import Config


def brain(ui):
    return ui.project.controllers["brain"]


def answer(controller, *inputs):
    return controller.decisions(np.array([inputs], float))[0]["action"]


def on_map(ui, *state):
    grid, (left, top, _, _) = ui.app.bench.workspace.map.grid, ui.box("map")
    x, y = grid.middle(*np.argwhere((grid.map.states == state).all(axis=2))[0])
    return left + x, top + y


@in_window
def test_a_network_is_trained_stepped_scrubbed_and_corrected(ui, folder):
    ui.click("workspace/Neurocontroller")
    ui.click("New network")
    training = ui.app.bench.workspace.training
    ui.click("One example")
    assert training.backprop is not None and any(change.weights.any() for change in training.backprop.changes)
    ui.click("Reset")
    assert not brain(ui).layers
    ui.click("One epoch")
    assert training.checkpoint.epochs == 1
    ui.choose("pace", "Full speed")
    ui.click("train")
    trained = ui.project
    assert training.checkpoint.correct == 18 and "18 of 18" in ui.session.dialogs.message.words

    ui.menu("File", "Save an animated GIF", "Of the training run…")
    ui.fill("file/name", "learning")
    with Image.open(folder / "learning.gif") as film:
        assert film.n_frames > 30

    ui.click(ui.on("curves", 0.02))
    assert training.checkpoint.correct < 18 and ui.project is trained, "looking back changes nothing"
    ui.click(ui.on("curves", 0.995))

    ui.click("tab/Map")
    ui.click(on_map(ui, 1, 1, 1, 0))
    assert ui.text("probe/answer").startswith("It chooses attack"), "it attacks when nobody is there"
    ui.click("menu/Here it should/wander")
    assert answer(brain(ui), 1, 1, 1, 0) == "wander" and training.checkpoint.correct == 19
    ui.key("ctrl+e")
    ui.click("Export…")
    ui.fill("file/name", "game")
    exported = storage.load(Config, folder / "game.json").controllers["brain"]
    states = ui.app.bench.workspace.map.grid.map
    assert (exported.outputs(states.states.reshape(-1, 4)).argmax(axis=1) == states.winners.ravel()).all()
    ui.key("ctrl+z")
    assert ui.project is trained, "the example and what it learned are one step"

    ui.click("tab/Examples")
    ui.fill("examples/2/2", "0")
    assert ui.text("examples/2/clash") == "contradicts row 2"
    (folder / "doors.csv").write_text("Near;Locked;Action\n1;0;open\n2;1;knock\n0,5;0;wait\n", encoding="utf-8-sig")
    ui.click("Load…")
    ui.fill("file/name", "doors.csv")
    ui.choose("column/1", "left out")
    assert "1 input" in ui.text("table/outcome")
    ui.click("Load")
    ui.click("Replace all")
    assert brain(ui).actions == ("open", "knock", "wait") and brain(ui).input_names == ["Near"]
    ui.click("tab/Sizes")
    ui.fill("sizes/cells", "3")
    ui.click("sizes/run")
    assert ui.app.bench.workspace.sizes.shares == {3: 1.0}


@in_window
def test_a_living_agent_is_corrected_from_the_playhead_on(ui, folder):
    ui.open("rena")
    history = ui.session.results.history
    tick = int(np.argmax(history.actions == history.action_names.index("attack")))
    ui.click("tab/Timeline")
    left, top, _, _ = ui.box("timeline")
    time = (tick + 4) * history.clock.tick
    ui.click((left + float(ui.app.bench.timeline.widget.axis.x(time)), top + 80))
    sensed = ui.session.results.moment.living_agent.inputs
    assert ui.session.shown.agent in ui.text("probe/title") and ui.text("probe/answer").startswith("It chooses attack")

    ui.click("teach/hide")
    before = [one for one in history.action_changes() if one["time"] < ui.session.playback.time]
    corrected = [*before, {"time": ui.session.playback.time, "action": "hide"}]
    assert ui.session.results.history.action_changes()[: len(corrected)] == corrected
    assert ui.text("probe/answer").startswith("It chooses hide") and answer(brain(ui), *sensed) == "attack"
    ui.click("step back")
    assert ui.text("probe/answer").startswith("It chooses attack")
    ui.click("Keep in network")
    assert answer(brain(ui), *sensed) == "hide"
    ui.key("ctrl+z")
    ui.click((left + float(ui.app.bench.timeline.widget.axis.x(time)), top + 80))
    assert ui.session.results.history.action_changes() == history.action_changes()

    start, here = ui.project, ui.session.results.moment.situation.agent.position
    ui.drag(ui.at(*here), ui.at(here[0] + 3, here[1]))
    assert ui.session.results.moment.situation.agent.position[0] > here[0] + 2 and ui.project is start
    ui.click("Keep in script")
    assert ui.project.simulation.script[-1].position is not None


def train_meanwhile(ui):
    """As if a run that was started earlier ended just now."""
    training = ui.app.bench.workspaces["neurocontroller"].training
    training.pace = "full"
    training.toggle()
    ui.settle()
    assert brain(ui).layers
    return brain(ui)


@in_window
def test_training_that_ends_during_a_drag_or_a_fit_is_kept(ui, folder):
    ui.open("mistuned")
    ui.menu("Simulate", "New network")
    ui.click("workspace/Queries")
    queries = ui.project.queries
    ui.menu("Query", "Fit the weights…")
    trained = train_meanwhile(ui)
    ui.click("Accept")
    assert brain(ui) == trained and ui.project.queries != queries

    ui.app.bench.workspaces["neurocontroller"].training.reset()
    x, y = ui.project.entities[0].position
    ui.press(ui.at(x, y))
    trained = train_meanwhile(ui)
    ui.move(ui.at(x + 2, y))
    ui.release()
    assert brain(ui) == trained and ui.project.entities[0].position[0] > x + 1
