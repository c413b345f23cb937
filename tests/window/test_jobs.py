"""The first steps of a designer and of a teacher who bring their own work."""

import json

import openpyxl
from support.window import in_window

from navscope.model.project.document import Document
from navscope.model.project.project import Project


@in_window
def test_a_squad_is_grown_tuned_and_saved_for_the_sample(ui, folder):
    cast = [{"id": name, "position": [4 + 5 * place, 9]} for place, name in enumerate(["me", "mate", "boss"])]
    fields = {"entities": cast, "preview": {"agent": "me", "target": "boss"}, "simulation": {"duration": 0.5}}
    ui.session.open(Document(Project.empty().changed(**fields)))
    ui.menu("Simulate", "New behaviour", "Squad that surrounds")
    ui.choose("give", "mate")
    assert [one.tags for one in ui.project.entities] == [("ally",), ("ally",), ("enemy",)]
    ui.key("ctrl+z")
    assert ui.project.entity("mate").tags == ("enemy",)
    ui.click("outline/contexts/allies")
    ui.choose("recruit", "all tagged enemy")
    assert all("ally" in one.tags for one in ui.project.entities)
    ui.key("ctrl+z")

    ui.click("workspace/Queries")
    x, y = ui.on("options/0/tests/2/dial")
    ui.drag((x, y), (x + 30, y))
    assert not ui.has("options/0/tests/2/map")
    assert ui.project.queries["encircle"].options[0].tests[2].score.weight > 3

    ui.click(ui.at(14, 16), 3)
    ui.click("It should have gone here")
    (left, _), (right, _), *_ = ui.project.expectations[0].inside
    assert 2 < right - left <= 3 and ui.text("expect/0/sign") == "×"

    ui.session.preferences.set_folder(folder)
    ui.menu("File", "Save the level for the C# sample…")
    ui.key("Return")
    entities = json.loads((folder / "untitled.level.json").read_bytes())["entities"]
    assert [one["behaviour"] for one in entities] == ["squad", None, None]


@in_window
def test_a_spreadsheet_with_names_and_a_total_becomes_a_network_and_an_expectation(ui, folder):
    book = openpyxl.Workbook()
    rows = [["Group A", 2, "Yes", "Hide"], ["Group B", 3, "No", "Run"], ["Group A", 30, "No", "Eat"]]
    for row in [["Observer", "Fox", "Burrow?", "It did"], *rows, [], ["Average", 11.7]]:
        book.active.append(row)
    book.save(folder / "Rabbits.xlsx")
    ui.session.open(Document(Project.empty()))
    ui.session.preferences.set_folder(folder)
    ui.click("workspace/Neurocontroller")
    for button in ("New network from a spreadsheet…", "+ A table from a file…"):
        ui.click(button)
        ui.fill("file/name", "Rabbits.xlsx")
        assert '("Observer") has no numbers' in ui.text("table/notes") and "From row 6" in ui.text("table/notes")
        ui.click("Load")
        ui.click("tab/Expect")
    network = ui.project.controllers["rabbits"]
    assert (list(network.input_names), network.actions) == (["Fox", "Burrow?"], ("Hide", "Run", "Eat"))
    assert ui.project.expectations[0].rows == network.examples
    ui.session.open(Document(ui.project))
    assert ui.session.view.workspace == "neurocontroller"
