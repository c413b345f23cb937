"""Work is not lost, and nothing takes the window down."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.window import in_window

from navscope.editor.workspaces.queries import commands
from navscope.model.debugger import evaluation

MAPS = Path(__file__).parents[3] / "shared" / "data" / "levels" / "movingai"


def import_map(ui, path):
    ui.menu("File", "Import a level…")
    ui.fill("file/name", str(path))
    ui.click("New project")


@in_window
def test_unsaved_work_and_bad_files(ui, folder):
    ui.key("b")
    ui.drag(ui.at(4, 4), ui.at(12, 8))
    drawn = ui.project
    ui.key("ctrl+n")
    ui.click("Cancel")
    ui.key("ctrl+q")
    ui.key("Escape")
    assert ui.project is drawn and not ui.session.quitting

    (folder / "broken.json").write_text('{\n"format": "navscope-project",\n}', encoding="utf-8")
    ui.key("ctrl+o")
    ui.click("Don't save")
    ui.click("file/broken.json")
    ui.click("Open")
    assert "line 2" in ui.text("dialog/text") and ui.project is drawn
    ui.key("Return")

    ui.key("ctrl+n")
    ui.click("Save")
    ui.fill("file/name", "broken")
    assert "already exists" in ui.text("file/message")
    ui.click("Replace")
    assert not ui.project.level.obstacles
    ui.key("ctrl+o")
    ui.fill("file/name", "broken.json")
    assert ui.project.level == drawn.level

    (folder / "tiny.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", encoding="ascii")
    import_map(ui, "tiny.map")
    assert ui.session.results.evaluation.world.graph.node_count == 5 and ui.session.document.modified


@in_window
def test_failures_show_a_message_and_the_window_goes_on(ui, folder):
    ui.open("Courtyard")
    ui.click("options/0/generator")
    before, chosen = ui.project, ui.session.selection.path
    for opener in ("0/generator/context", (22, 12)):
        ui.click(opener)
        ui.key("Delete")
        ui.key("Escape")
        assert ui.project is before and ui.session.selection.path == chosen, "keys do nothing behind an open list"
    ui.fill("generator/spacing", "0")
    assert "more than 0" in ui.session.dialogs.message.words and ui.project is before
    assert ui.text("generator/spacing") == "1 m"
    ui.fill("generator/spacing", "0.001")
    assert "limit" in ui.text("options/0/generator/words")
    ui.key("ctrl+z")

    ui.crashes_expected, commands.freeze = True, lambda session: 1 / 0
    ui.click("Total")  # The bar binds its commands when it is rebuilt.
    ui.click("Freeze")
    assert "ZeroDivisionError" in ui.session.dialogs.message.words

    gate, preview = threading.Event(), evaluation.preview_query
    evaluation.preview_query = lambda *given: gate.wait() and preview(*given)
    ui.press(ui.at(35.37, 14.83))
    ui.move(ui.at(30, 20))
    ui.move(ui.at(30, 24))
    assert ui.project.entities[2].position == pytest.approx((30, 24), abs=0.2), "a stuck evaluation stalls nothing"
    assert ui.session.results.evaluation.request.project is not ui.project
    gate.set()
    ui.release()
    assert ui.session.results.evaluation.request.project is ui.project


@pytest.mark.skipif(not MAPS.is_dir(), reason="the public Moving AI maps are not beside the checkout")
@in_window
def test_the_public_maps_open(ui, folder):
    passable = {"arena": 2054, "AR0011SR": 120458}
    for name, count in passable.items():
        (folder / f"{name}.map").write_bytes((MAPS / f"{name}.map").read_bytes())
        import_map(ui, name)
        assert ui.app.engine.picture.shot.evaluation.world.graph.node_count == count
        ui.key("ctrl+n")
        ui.click("Don't save")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_is_one_clear_message():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([sys.executable, "-m", "navscope.editor"], env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "needs a display" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("display", [["-extension", "GLX"]], indirect=True)
def test_a_display_without_opengl_is_one_clear_message(display):
    environment = os.environ | {"DISPLAY": display}
    done = subprocess.run([sys.executable, "-m", "navscope.editor"], env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "OpenGL" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("has_lesson", [False, True])
def test_the_command_opens_a_window_and_quits(display, tmp_path, has_lesson):
    lesson = {"format": "navscope-lesson", "version": 1, "name": "A", "example": "sniper", "steps": [{"say": "Look."}]}
    (tmp_path / "lesson.json").write_text(json.dumps(lesson), encoding="utf-8")
    files, title = ([tmp_path / "lesson.json"], "three plans") if has_lesson else ([], "taking cover")

    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=environment, check=True, timeout=120, capture_output=True)

    environment = os.environ | {"DISPLAY": display}
    editor = subprocess.Popen([sys.executable, "-m", "navscope.editor", *files], env=environment)
    try:
        xdotool("search", "--sync", "--name", f"{title} - navscope", "mousemove", "700", "300")
        xdotool("keydown", "ctrl+q", "sleep", "1", "keyup", "ctrl+q")
        assert editor.wait(120) == 0
    finally:
        editor.kill()


@in_window
def test_a_canvas_that_changes_size_keeps_its_texture(ui, folder):
    """Each new one would leak megabytes."""
    ui.open("Arena")
    textures, heights = set(), set()
    for workspace in ("Queries", "Neurocontroller", "Targets", "Queries"):
        ui.click(f"workspace/{workspace}")
        textures.add(ui.app.engine.plan.texture.drawn().key)
        heights.add(ui.session.viewport.camera.height)
    assert len(heights) > 1 and len(textures) == 1
