"""A playtest in the real window: opening it, asking what if, correcting it, and following a game."""

import json
import os
import time

import numpy as np
from support.playtests import CONFIG, GO, Yard, cast_at, edited, play
from support.window import in_window

from navscope.model import Runtime
from navscope.model.project import storage
from navscope.model.project.project import Project

WEIGHT = "queries/go/options/0/tests/1/score/weight"


def open_recording(ui, name):
    ui.key("ctrl+shift+o")
    ui.fill("file/name", name)


def picks(ui):
    return [list(one.position) for one in ui.result.picked]


def wait_for(ui, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
        ui.frames(1)


@in_window
def test_a_playtest_is_opened_stepped_through_changed_and_corrected(ui, folder):
    decided, after = play(record=folder / "play.navrec"), play(edited((*GO, "tests", 1, "score", "weight"), 9))
    ui.session.preferences.set_folder(folder)
    open_recording(ui, "play.navrec")
    assert list(ui.project.queries) == ["go"] and not ui.session.document.modified
    for step in range(1, 9):
        ui.click("recording/on")
        assert picks(ui) == [decided[step / 4, "query"]]
    assert ui.text("recording/decision").startswith("At 2.00 s, go gave")

    ui.click("queries/go/options/0/tests/1")
    ui.fill(WEIGHT, "9")
    changed = [key[0] for key in decided if decided[key] != after[key]]
    assert ui.find("recording/what if").element.config["label"] == f"{len(changed)} of 40 decisions of go would change"
    assert picks(ui) == [after[2, "query"]]
    ui.click("recording/what if")
    ui.click("recording/1")
    assert ui.session.results.recorded.time == changed[1] and "is not simulated" in ui.text("recording/remark")
    ui.key("ctrl+z")
    assert ui.text("recording/remark").startswith("Edit a query")

    ui.click(ui.on("recording/track", 0.02 + 0.96 * 2.1 / 9.75, 0.1))
    ui.click(ui.at(*after[2, "query"][:2]), 3)
    ui.click("It should have gone here")
    assert ui.text("expect/0/sign") == "×"
    ui.click("Fit…")
    assert ui.text("fit/verdict").endswith("of 39 other decisions in play.navrec.")
    ui.click("Accept")
    assert ui.text("expect/0/sign") == "✓" and picks(ui) == [after[2, "query"]]
    ui.click("expect/0")
    assert ui.has("view/back") and not ui.has("recording/on") and picks(ui) == [after[2, "query"]]
    ui.click("view/back")
    assert ui.session.results.recorded.time == 2

    ui.click("workspace/Targets")
    assert ui.session.results.history.switches and ui.has("utility")
    ui.click("Should have…")
    ui.click("a")
    ui.click("Fit…")
    ui.click("Accept")
    assert ui.session.results.moment.selector_state.decision.target == "a"
    ui.click("workspace/Neurocontroller")
    ui.key("ctrl+Right")
    assert ui.session.results.moment.agent.inputs == (abs(np.cos(2.25 / 3)),)
    ui.click("Should have…")
    ui.click("flee")
    assert [one.kind for one in ui.project.expectations] == ["inside", "should_choose", "decides"]

    ui.choose("recording/map", "Time spent: all agents")
    assert ui.app.engine.picture.layer.title == "Seconds spent"
    ui.click("outline/entities/me")
    assert ui.session.shown.recording is None and ui.session.heatmap.map is None
    ui.click("recording/return")
    ui.click("recording/close")
    assert not ui.has("recording/on") and ui.session.playback.last_tick == 400


@in_window
def test_a_running_game_is_followed_and_takes_up_a_save(ui, folder):
    (config := folder / "config.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    game = Runtime(config, Yard(), record=folder / "live.navrec")

    def frame(number):
        game.observe(cast_at(number), time=number)
        pick = list(game.run("go", "me").picked[0].position)
        wait_for(ui, lambda: not (view := ui.session.shown.recording) or view.viewer.survey.decisions > number)
        return pick

    frame(0)
    game._recorder.writer.write()
    ui.session.preferences.set_folder(folder)
    open_recording(ui, "live.navrec")
    if not ui.session.shown.recording.following:  # A busy machine may have taken too long to open it.
        ui.click("Live")
    pick = frame(1)
    ui.settle()
    assert (ui.session.playback.time, picks(ui)) == (1, [pick])
    ui.click("rewind")
    frame(2)
    ui.settle()
    assert ui.session.playback.time == 0 and not ui.session.shown.recording.following
    ui.click("Live")
    assert ui.session.playback.time == 2

    ui.click("recording/close")
    os.environ["SDL_VIDEODRIVER"] = "dummy"  # With no window manager, the game's window would take the keyboard.
    ui.app.guarded(
        next(one.run for one in ui.app.actions if one.title == "Watch the example game")
    )  # It never settles.
    process = next(one for one in ui.app.bench.features if hasattr(one, "game")).game._process
    try:
        wait_for(ui, lambda: (moment := ui.session.results.recorded) and moment.time > 0.5)
        path, recording = ("queries", "patrol", "params", "max_walk"), ui.session.shown.recording.viewer.recording
        ui.app.guarded(lambda: ui.session.change("Change", path, 6))
        ui.key("ctrl+s", settle=False)
        wait_for(ui, lambda: recording.latest_rules == 1)
        assert recording.rules(1).config.queries["patrol"].params["max_walk"] == 6
        assert storage.load(Project, ui.session.document.path).queries == recording.rules(1).config.queries
    finally:
        process.kill()
