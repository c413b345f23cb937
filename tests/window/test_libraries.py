"""One AI for three levels, as a designer works with it."""

import json
import time
from pathlib import Path

from support.window import in_window

from navscope.editor.workspaces.libraries.feature import Libraries


def label(ui, name):
    return ui.find(name).element.config["label"]


def until(ui, done):
    """Files are looked at only now and then."""
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.1)
        ui.frames(1)
    ui.settle()


def tune_all_levels(ui, home):
    before, checks = {path: path.read_bytes() for path in home.iterdir()}, ui.app.bench.feature(Libraries).checks
    assert ui.text("levels/summary") == "3 levels, none failing." and ui.text("outline/queries/take_cover/file") == "ai"
    ui.drag(ui.at(5, 12), ui.at(9, 14), button=3)
    ui.click("outline/scenarios/breached")
    ui.key("ctrl+s")
    assert {path: path.read_bytes() for path in home.iterdir()} == before
    panned = ui.session.viewport.as_stored()

    ui.click("tab/Nodes")
    ui.click("options/0/tests/1")
    ui.click("tab/Levels")
    ui.drag("score/weight~", ui.on("score/weight~", 0.9), release=False)
    assert ui.session.document.is_mid_edit and "2_docks" in ui.text("levels/summary")
    ui.release()
    assert (
        label(ui, "levels") == "1 of 2 other levels passes" and checks.glance_at(home / "2_docks.json").image.std() > 10
    )

    ui.click("level/2_docks")  # The edit comes along, unsaved and unasked.
    assert (ui.session.document.name, label(ui, "expectations")) == ("2_docks.json", "1 of 2 expectations met")
    ui.menu("File", "Compare", "With the saved file")
    assert label(ui, "change/0").startswith("take_cover: short_walk ×1 → ×") and "met → not met" in ui.text("effect/0")
    ui.click("Close")
    ui.menu("Query", "Fit the weights…")
    assert ui.session.dialogs.current.fit.of == 5
    ui.click("Accept")
    assert ui.text("levels/summary") == "3 levels, none failing."

    ui.click("outline/queries/take_cover")
    ui.fill("name", "hide")
    assert label(ui, "levels") == "2 of 2 other levels pass"
    ui.key("ctrl+s")
    assert "passed on to 1_gate.json, 3_keep.json" in ui.session.dialogs.message.words
    ui.click("tab/Levels")
    ui.click("level/1_gate")
    assert (ui.project.scenario, ui.session.viewport.as_stored()) == ("breached", panned)


def stage_a_scenario(ui):
    main = ui.project.in_scenario(None).entities
    ui.click("add/Scenarios")
    ui.fill("scenario name", "night")
    ui.drag(ui.at(24, 4), ui.at(30, 12))
    ui.click("tab/Expect")
    ui.click("+ Other…")
    ui.click("menu/It finds a point")
    ui.click("outline/scenarios/main")
    assert ui.project.entities == main and ui.project.scenarios["breached"].entities[3].position == (24, 4)
    ui.click("expect/3")
    assert ui.project.scenario == ui.project.expectations[3].scenario == "night" and ui.text("expect/3/sign") == "✓"
    ui.click("view/back")


def vary_note_and_find(ui):
    ui.click("outline/entities/sniper")
    ui.fill("variant/firing_spot/least_range", "12")
    assert ui.project.entity("sniper").agent.params == {"firing_spot": {"least_range": 12}}
    ui.click("outline/queries/firing_spot")
    ui.click("variant/the entity sniper")
    assert ui.session.results.trace.ranked.tests[1].test.filter.min == 12
    ui.click("view/back")
    ui.click("$note")
    ui.type("For all who shoot")
    ui.click("Find its uses")
    assert ui.project.queries["firing_spot"].note_ == "For all who shoot"
    assert ui.text("find/tally") == "The query firing_spot: 5 uses here, and 1 on 1 other level"
    ui.key("ctrl+f")
    ui.search("enemies")
    ui.click("use/hide › out of sight › keep_away")
    assert ui.session.selection.item.id == "keep_away"

    ui.click("tool/note")
    ui.click(ui.at(20, 2))
    ui.type("Too open")
    ui.drag(ui.at(20, 2), ui.at(16, 2))
    assert (ui.project.notes[1].text, round(ui.project.notes[1].position[0])) == ("Too open", 16)


def share_with_a_colleague(ui, home):
    ui.click("outline/selectors/nearest")
    ui.click("Make a local copy")
    assert ui.session.selection.path == ("selectors", "nearest_local") and not ui.has("nearest_local/file")
    ui.click("Move to a library")
    assert ui.text("nearest_local/file") == "ai"

    theirs = json.loads((home / "ai.json").read_bytes())
    theirs["behaviours"]["scout"]["speed"] = 7
    (home / "ai.json").write_text(json.dumps(theirs), encoding="utf-8")
    until(ui, lambda: ui.project.behaviours["scout"].speed == 7)
    theirs["queries"]["firing_spot"]["params"]["least_range"] = 1
    (home / "ai.json").write_text(json.dumps(theirs), encoding="utf-8")
    until(ui, lambda: "so has firing_spot here" in ui.session.dialogs.message.words)
    ui.key("ctrl+s")
    ui.click("Take theirs")
    saved = json.loads((home / "ai.json").read_bytes())
    assert saved["queries"] == theirs["queries"] and "nearest_local" in saved["selectors"]

    (home / "ai.json").rename(home / "moved.json")
    ui.key("ctrl+o")
    ui.fill("file/name", str(home / "3_keep.json"))
    assert "ai.json, which this project includes, was not read" in ui.text("dialog/text")
    ui.key("Return")
    ui.click("outline/libraries/ai.json")
    ui.click("menu/Choose its file again…")
    ui.fill("file/name", "moved.json")
    assert not list(ui.project.faults()) and [Path(one).name for one in ui.project.include] == ["moved.json"]


@in_window
def test_a_campaign_is_tuned_staged_and_shared(ui, folder):
    ui.open("campaign")
    home = ui.session.document.path.parent
    tune_all_levels(ui, home)
    stage_a_scenario(ui)
    vary_note_and_find(ui)
    share_with_a_colleague(ui, home)
