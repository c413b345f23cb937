"""What differs between keyboards, file systems and the places that the editor is started from."""

import locale
import os
import subprocess
import sys
from pathlib import Path

from support.window import in_window


@in_window
def test_page_keys_zoom(ui, folder):
    scale = ui.session.viewport.camera.scale
    ui.key("Prior")
    assert ui.session.viewport.camera.scale == scale * 1.5
    ui.key("Next")
    assert ui.session.viewport.camera.scale == scale * 1.5 / 1.5


@in_window
def test_a_letter_typed_with_altgr_is_no_command(ui, folder):
    """Windows reports AltGr as Ctrl and Alt. With Q it types @ in German, and with S it types ś in Polish."""
    for keys in ("ctrl+alt+q", "ctrl+alt+s"):
        ui.key(keys)
        assert not ui.session.quitting and ui.session.dialogs.current is None


@in_window
def test_an_export_warns_of_another_name_for_the_project(ui, folder):
    """A link stands in for other capitals, which on a Mac name the same file."""
    ui.key("ctrl+s")
    ui.fill("file/name", "yard")
    (folder / "alias.json").hardlink_to(folder / "yard.json")
    ui.key("ctrl+e")
    ui.click("Export…")
    ui.fill("file/name", "alias")
    ui.key("Return")
    assert "you would lose the input, the project's own file" in ui.text("file/message")
    assert b"navscope-project" in (folder / "alias.json").read_bytes()


@in_window
def test_an_export_to_a_place_that_cannot_be_looked_at_can_be_redirected(ui, folder):
    """A name that is too long fails as another user's folder does, even for root."""
    closed = str(folder / ("x" * 300) / "game.json")
    ui.session.change("Change export", ("editor", "export"), {"file": closed, "on_save": True})
    ui.key("ctrl+s")
    ui.fill("file/name", "yard")
    assert "cannot be written" in ui.text("dialog/text") and not ui.session.document.modified
    ui.key("Return")
    ui.key("ctrl+e")
    ui.click("Export…")
    ui.fill("file/name", "game")
    assert ui.project.editor.export.file == str(folder / "game.json")


def test_scripts_in_the_current_folder_are_not_imported(display, tmp_path):
    (tmp_path / "inspect.py").write_text("raise SystemExit('a script of the game')", encoding="utf-8")
    command = [sys.executable, "-P", "-c", "from navscope.editor.app import launch; launch._check(launch._probe())"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"DISPLAY": display}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_on_windows_a_font_under_a_name_like_jose_is_opened_as_utf8(monkeypatch):
    from navscope.widgets import fonts

    chosen = []
    with monkeypatch.context() as patch:
        patch.setattr(locale, "setlocale", lambda *given: chosen.append(given))
        patch.setattr(sys, "platform", "win32")
        fonts._make_openable(Path("Users/Jose/font.ttf"))
        assert not chosen
        fonts._make_openable(Path("Users/José/font.ttf"))
    assert chosen == [(locale.LC_CTYPE, ".UTF-8")]
