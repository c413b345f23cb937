"""Exports, files that change underneath, and crashes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

from support.window import UNDRAWN, in_window

from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.recovery import abandoned
from navscope.projects import examples


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@in_window
def test_chosen_items_are_copied_exported_on_save_and_opened_again(ui, folder):
    ui.open("Courtyard")
    kept, dropped = ui.project.queries
    ui.key("ctrl+e")
    ui.click(f"export/{dropped}")
    assert "enemies" in ui.text("export/needs")
    ui.click("Copy")
    assert list(json.loads(ui.dpg.get_clipboard_text())["queries"]) == [kept]
    ui.click("export/on save")
    ui.click("Export…")
    ui.fill("file/name", "game")
    ui.click("options/0/tests/1")
    ui.fill("score/weight", "2.5")
    ui.key("ctrl+s")
    ui.fill("file/name", "yard")
    assert read(folder / "game.json")["queries"][kept]["options"][0]["tests"][1]["score"]["weight"] == 2.5
    assert read(folder / "yard.json")["editor"]["export"]["file"] == "game.json"

    theirs = json.dumps(read(folder / "yard.json") | {"name": "theirs"})
    (folder / "yard.json").write_text(theirs, encoding="utf-8")
    exported = (folder / "game.json").rename(folder / "export.json")
    (folder / "game.json").write_text('{"notes": "precious"}', encoding="utf-8")
    ui.key("ctrl+s")
    assert read(folder / "yard.json")["name"] == "theirs"
    ui.click("Overwrite")
    assert read(folder / "yard.json.bak")["name"] == "theirs" != read(folder / "yard.json")["name"]
    assert "would replace a file with other" in ui.text("dialog/text") and read(folder / "game.json") == {
        "notes": "precious"
    }
    ui.key("Return")

    query = ui.project.queries[kept]
    ui.key("ctrl+n")
    ui.menu("File", "Open a config into this project…")
    ui.fill("file/name", exported.name)
    assert ui.project.queries == {kept: query}
    ui.click(f"outline/queries/{kept}")
    ui.click("options/0/tests/1")
    ui.fill("score/weight", "4")
    for answer, weight in (("Keep ticked", 4), ("Replace all", 2.5)):
        ui.menu("File", "Open a config into this project…")
        ui.fill("file/name", exported.name)
        assert "weight is 4 here and 2.5 in the file" in ui.text("keep/0/change")
        ui.click(answer)
        assert ui.project.queries[kept].options[0].tests[1].score.weight == weight
    ui.key("ctrl+p")
    ui.search("yard.json")
    ui.click("Don't save")
    assert ui.session.document.path == folder / "yard.json"


def test_work_is_recovered_after_the_editor_is_killed(display, tmp_path):
    environment, path = os.environ | {"DISPLAY": display} | UNDRAWN, tmp_path / "yard.json"
    path.write_bytes(original := examples()["courtyard"].read_bytes())

    def start():
        editor = subprocess.Popen([sys.executable, "-m", "navscope.editor", str(path)], env=environment)
        until(lambda: not xdotool("search", "--name", "yard.json - navscope").returncode)
        xdotool("mousemove", "700", "300")
        return editor

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=environment, timeout=60, capture_output=True)

    def until(done, *keys):
        """The keys are pressed again if a busy machine has missed them."""
        deadline = time.monotonic() + 120
        while not done():
            assert time.monotonic() < deadline
            for key in keys:
                xdotool("keydown", key, "sleep", "0.15", "keyup", key, "sleep", "0.15")
            time.sleep(0.2)

    with start() as editor:
        try:
            until(lambda: list(Path(os.environ["NAVSCOPE_HOME"]).glob("recovery/*/autosave.json")), "ctrl+a", "Delete")
            assert not abandoned(), "a running editor's autosave is not offered"
        finally:
            editor.kill()
    assert path.read_bytes() == original and len(abandoned()) == 1
    with start() as editor:
        try:
            until(lambda: not xdotool("search", "--name", r"yard.json\* - navscope").returncode, "Return")
            until(lambda: path.read_bytes() != original, "ctrl+s")
            until(lambda: editor.poll() is not None, "ctrl+q")
        finally:
            editor.kill()
    assert editor.returncode == 0 and not abandoned() and not storage.load(Project, path).level.obstacles


@in_window
def test_paths_to_another_computer_are_kept_but_never_followed(ui, folder):
    """Here a doubled slash leads to the same folder, so following one would show."""
    far = {name: f"/{folder.as_posix()}/far/{name}" for name in ("plan.png", "game.json", "yard.tmx")}
    editor = {
        "backdrop": {"file": far["plan.png"], "width": 10},
        "export": {"file": far["game.json"], "on_save": True},
        "source": {"file": far["yard.tmx"]},
    }
    (folder / "far").mkdir()
    (folder / "theirs.json").write_text(json.dumps(read(examples()["courtyard"]) | {"editor": editor}), "utf-8")
    with mock.patch("os.stat", wraps=os.stat) as stat, mock.patch("os.lstat", wraps=os.lstat) as lstat:
        ui.key("ctrl+o")
        ui.fill("file/name", str(folder / "theirs.json"))
        assert "on another computer" in ui.session.results.evaluation.problems[0].text
        assert not ui.project.editor.source.is_at(folder / "theirs.json")
        ui.key("ctrl+s")
        assert "on another computer" in ui.text("dialog/text")
        ui.key("Return")
        ui.key("ctrl+e")
        ui.click("Export…")
    looked_at = [str(call.args[0]) for call in stat.mock_calls + lstat.mock_calls]
    assert looked_at and not [path for path in looked_at if path.startswith("//") or "/far/" in path]
    assert {key: read(folder / "theirs.json")["editor"][key] for key in editor} == editor


@in_window
def test_a_dialog_names_what_would_be_lost_and_only_a_click_replaces_it(ui, folder):
    (folder / "other.json").write_bytes(theirs := examples()["courtyard"].read_bytes())
    ui.key("ctrl+e")
    ui.click("Export…")
    ui.fill("file/name", "other")
    ui.key("Return")
    assert "you would lose a project with the query" in ui.text("file/message")
    assert (folder / "other.json").read_bytes() == theirs
    ui.click("Replace")
    assert read(folder / "other.json")["format"] == "navscope-config"
