import csv

import pytest
from support.window import in_window

from navscope.model.project import storage
from navscope.model.project.project import Project


def on_timeline(ui, time, down):
    """`down` is in pixels from the top, or from the row of switch marks if negative."""
    timeline, (left, top, _, _) = ui.app.bench.timeline.widget, ui.box("timeline")
    return left + float(timeline.axis.x(time)), top + (down if down > 0 else timeline._bands_top + down)


def switches(ui):
    return [(one.time, one.new) for one in ui.session.results.history.switches]


@in_window
def test_a_scenario_is_built_explained_and_tuned(ui, folder):
    for spot in ((20, 13), (14, 13), (32, 13)):
        ui.key("e")
        ui.click(ui.at(*spot))
    ui.click("tool/route")
    ui.double_click(ui.at(22, 13))
    ui.click("add/Selectors")
    ui.click("Nearest")
    assert ui.session.view.workspace == "targets" and ui.text("selector/mode/footer") == "enemy"

    # At 2 m/s the walker closes from 12 m to the other's 6 m in 3 s.
    ui.click("tab/Timeline")
    (_, first), (when, second) = switches(ui)
    assert (first, second) == ("enemy", "entity") and when == pytest.approx(3.05, abs=0.16)
    ui.click(on_timeline(ui, when + 0.08, -4))
    assert ui.session.playback.time == when and "entity scored 0.8" in ui.text("timeline/caption")
    assert ui.session.results.evaluation.request.moment.situation.target.position[0] == pytest.approx(
        32 - 2 * when, abs=0.1
    )

    # A bonus of 0.1 is worth 3 m of the 30 m range, so 1.5 s more.
    ui.click("tab/Nodes")
    ui.click("profiles/0/name")
    ui.click("tab/Timeline")
    ui.fill("current_bonus", "0.1")
    assert switches(ui)[1][0] == pytest.approx(when + 1.5, abs=0.051) and ui.has("key/for being the target")

    ui.click("outline/entities/entity")
    ui.click(on_timeline(ui, 10, 24), button=3)
    ui.click("menu/Remove entity")
    ui.drag(on_timeline(ui, 10, 24), on_timeline(ui, 8, 24))
    assert switches(ui)[2] == (pytest.approx(8, abs=0.06), "enemy")
    ui.click("Save as CSV…")
    ui.key("Return")
    with (folder / "agent_targets.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 401 and sum("entity was removed" in row["switch"] for row in rows) == 1

    ui.click("tab/Compare")
    continuous, reactive = ui.app.bench.workspace.rivals.reports.values()
    assert (continuous.switches_per_minute, reactive.switches_per_minute) == (6, 0)
    assert reactive.tests_evaluated == 2 < continuous.tests_evaluated


@in_window
def test_playing_and_dragging_leave_the_start_alone_until_kept(ui, folder):
    ui.open("dithering")
    start, dithering = ui.project, len(switches(ui))
    ui.click("step")
    ui.key("Right")
    assert ui.text("clock") == "00:00.10"

    guard = start.entities[0].position
    ui.press(ui.at(*guard))
    ui.session.playback.playing = True  # the hand is on the mouse, and a click on Play would never settle
    for step in range(1, 9):
        ui.move(ui.at(guard[0] - step, guard[1]))
    ui.session.playback.playing = False
    ui.release()
    dropped = ui.session.results.moment.situation.agent.position
    assert ui.project is start and dropped == pytest.approx((guard[0] - 8, guard[1]), abs=0.15)
    assert len(switches(ui)) < dithering

    ui.key("ctrl+n")
    assert "dragged" in ui.text("dialog/text")
    ui.key("Escape")
    ui.click("Keep as route")
    assert ui.project.entities[0].position == guard and ui.project.entities[0].route.points[-1] == dropped
    ui.key("ctrl+s")
    ui.fill("file/name", "kept")
    assert storage.load(Project, folder / "kept.json").entities == ui.project.entities
    ui.key("ctrl+z")
    assert ui.project is start and len(switches(ui)) == dithering

    ui.click("rewind")
    ui.press("play")
    ui._xdotool("mouseup", 1)
    while ui.session.playback.time < 0.5:
        ui.frames(1)
    ui.key("space")
    assert not ui.session.playback.playing and ui.session.results.moment.tick == ui.session.playback.tick
