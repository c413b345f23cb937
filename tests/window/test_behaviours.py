"""Behaviours, and the game's world, with the mouse."""

from support.window import in_window

from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples


def click_card(ui, card):
    left, top, right, bottom = ui.app.bench.workspace.chart.boxes[card]
    x, y, _, _ = ui.box("chart")
    ui.click((x + (left + right) / 2, y + (top + bottom) / 2))


@in_window
def test_a_shared_behaviour_is_overridden_reset_and_rewired(ui, folder):
    squad = storage.load(Project, examples()["squad"])
    ui.session.open(Document(squad.changed(simulation={"duration": 0.5}, expectations=())))  # Each edit plays it all.
    ui.click("Frame all")
    shared = ui.project.behaviours["squad"]
    assert (ui.session.view.workspace, ui.session.selection.path) == ("behaviours", ("behaviours", "squad"))
    assert "Action: attack" in ui.text("doing")
    ui.click("outline/entities/leader")
    ui.fill("agent/spacing", "3")
    assert (ui.project.entity("leader").agent.overrides(), ui.project.behaviours["squad"]) == ({"spacing": 3}, shared)
    ui.click("reset/spacing")
    assert not ui.project.entity("leader").agent.overrides()

    ui.choose("behaviour", "(its own)")
    ui.click(ui.at(*ui.project.entity("leader").position), button=3)
    ui.click("menu/Make it a behaviour")
    assert ui.project.behaviours == {"squad": shared, "leader": shared}
    click_card(ui, ("action", "attack"))
    ui.click("(stands still)")
    assert (ui.project.behaviours["leader"].queries, ui.project.behaviours["squad"]) == ({}, shared)

    click_card(ui, ("input", ui.project.controllers["orders"].inputs[0].name))
    ui.choose("input/0/sense", "how many of a context are near")
    assert ui.project.controllers["orders"].inputs[0].context == "enemies"
    assert ui.has("inputs/0/within") and not ui.has("inputs/0/query")


@in_window
def test_the_editor_says_what_a_game_refuses_until_it_has_the_method(ui, folder):
    ui.open("ambush")
    before, badge = ui.project, "options/0/tests/1/badge"
    assert ui.text(badge) == "game: refused"
    ui.click("As the game")
    assert not ui.result.picked and ui.project is before
    ui.key("ctrl+e")
    assert ui.text("cost/ambush/0") == "refused without chokepoints()"
    ui.click("supplies/chokepoints")
    assert int(ui.text("cost/ambush/0").replace(",", "")) > 0 and not ui.has("export/refused")
    ui.key("Escape")
    assert ui.result.picked and not ui.text(badge)
    storage.save(ui.session.with_view(), folder / "bank.json")
    assert storage.load(Project, folder / "bank.json").editor.game_supplies == ("chokepoints",)
    ui.key("ctrl+z")
    assert ui.text(badge) == "game: refused"
