"""The window as a whole: reading a query at a glance, panes that fill it, searching, and names in any script."""

from collections import defaultdict

import numpy as np
from PIL import Image
from support.window import in_drawn_window, in_window


@in_window
def test_a_query_is_read_and_tuned_on_its_nodes_and_any_pane_fills_the_window(ui, folder):
    ui.open("Courtyard")
    before, ranked = ui.project, ui.session.results.trace.ranked
    assert ui.text("tests/0/removed") == f"−{np.count_nonzero(ranked.fates == 0)}" and ui.has("tests/0/map")
    x, y = ui.on("tests/1/dial")
    ui.drag((x, y), (x + 100, y))
    old, new = (one.queries["take_cover"].options[0].tests for one in (before, ui.project))
    assert [one.id for one in new] == [one.id for one in old] and 1 < new[1].score.weight - old[1].score.weight <= 2
    ui.key("ctrl+z")
    assert ui.project is before

    ui.click("outline search")
    ui.type("CRA")
    ui.settle()
    assert ui.has("outline/obstacles/crate") and not ui.has("outline/entities/guard")
    ui.key("Escape")
    assert ui.has("outline/entities/guard")
    ui.key("Escape")

    panes = {"canvas": "canvas", "tabs": "nodes", "inspector": "inspector", "side": "why", "outline": "outline"}
    spots = {"canvas": (600, 90), "tabs": (800, 535), "inspector": (1034, 90), "side": (1034, 720), "outline": (8, 300)}
    for pane, name in panes.items():
        ui.move(spots[pane])
        ui.key("shift+space")
        assert (shown := [one for one in panes.values() if ui.has(one)]) == [name], shown
        assert ui.dpg.get_item_rect_size(ui.find(name).item)[0] > 1200
        assert ui.has("tests/1/dial") == (pane == "tabs")
        ui.click("Restore" if pane == "tabs" else "restore panes")
    ui.menu("View", "Fill the window with", "The canvas")
    ui.click("tool/box")
    assert ui.session.view.tool == "box" and not ui.has("outline") and ui.project is before


@in_drawn_window
def test_a_name_in_chinese_gets_the_systems_font(ui, folder):
    from navscope.model.picture import typefaces

    # This stands in for a system's font. It has no such letters either, but its others are far heavier.
    typefaces.SCRIPTS = dict.fromkeys(typefaces.SCRIPTS, ("no such font.ttc", str(typefaces.own_file("Black"))))
    ui.open("Courtyard")
    ui.click("outline/entities/guard")
    inks = []
    for name in ("illil\u0621", "illil\u5b88"):
        ui.app.guarded(lambda name=name: ui.session.change("Rename", ("entities", 1, "id"), name))
        ui.settle()
        ui.screenshot(folder / "window.png")
        (left, top, _, _), (x, y) = ui.box(f"outline/entities/{name}"), ui.at(*ui.project.entities[1].position)
        with Image.open(folder / "window.png") as image:
            boxes = (left, top, left + 14, top + 17), (x - 30, y + 14, x + 30, y + 30)
            inks.append([np.count_nonzero(np.asarray(image.convert("L").crop(box)) > 110) for box in boxes])
    assert (np.array(inks[1]) > 1.2 * np.array(inks[0])).all(), inks


@in_window
def test_no_command_hides_another_s_key(ui, folder):
    owners = defaultdict(list)
    for action in ui.app.actions:
        for key in action.usual_keys:
            owners[key].append(action.title)
    shared = {key: titles[0].split()[0] for key, titles in owners.items() if len(titles) > 1}
    # The first is enabled only while something is selected, or while an agent is taken over.
    assert shared == dict.fromkeys(["Left", "Right", "Shift+Left"], "Nudge") | dict.fromkeys("123", "Choose")


@in_window
def test_three_long_options_are_all_in_view(ui, folder):
    ui.open("three plans")
    _, top, _, height = ui.box("nodes")
    for place, option in enumerate(ui.project.queries["snipe"].options):
        _, y, _, tall = ui.box(f"options/{place}/tests/{len(option.tests) - 1}")
        assert top <= y and y + tall <= top + height
