from support.window import in_window

from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples


def actions(ui):
    return [(one["time"], one["action"]) for one in ui.session.results.history.action_changes()]


def go_to(ui, time):
    ui.app.guarded(lambda: ui.session.playback.pause_at(time))
    ui.settle()


@in_window
def test_an_agent_is_taken_over_with_keys_and_then_does_as_it_was_shown(ui, folder):
    arena = storage.load(Project, examples()["arena"])
    ui.session.open(Document(arena.changed(expectations=[], simulation=arena.simulation.changed(duration=4))))
    ui.click("workspace/Neurocontroller")
    ui.choose("agent", "sentry")
    ui.click("tab/Network")
    start, playback = ui.project, ui.session.playback
    go_to(ui, 1)
    ui.key("o")
    assert ui.text("play bar/who") == "You control sentry:"
    playback.set_speed(0.1)
    ui.key("4", settle=False)
    assert playback.playing
    go_to(ui, 2)
    ui.click("choose/wander")
    assert ui.text("play bar/examples") == "2 examples"
    go_to(ui, 3)
    ui.click("Hand back")
    assert actions(ui)[:3] == [(0, "attack"), (1, "hide"), (2, "wander")]
    assert ui.session.results.moment.living_agent.wanted == "wander" and ui.project is start

    assert ui.has("network/taught")

    shown = actions(ui)
    ui.click("teaching/script")
    assert actions(ui) == shown and not ui.has("teaching/discard")
    ui.app.guarded(lambda: ui.session.select(("simulation", "script", len(start.simulation.script) + 1)))
    ui.settle()
    assert ui.has("teach/inputs/enemies")
    ui.key("ctrl+z")
    assert ui.project is start

    go_to(ui, 0.5)
    ui.key("o")
    ui.key("4", settle=False)
    for time in (1, 1.5, 3):  # An enemy comes in sight at 1.2 s, and the choice is left to stand.
        go_to(ui, time)
    assert [(one.teach.inputs["enemies"] > 0, one.teach.action) for one in playback.instructions()] == [
        (False, "hide"),
        (True, "hide"),
    ]
    ui.click("rewind")
    assert not ui.has("play bar/who"), "going back hands back"
    ui.click("teaching/discard")
    assert playback.scenario() is start
