import json
from pathlib import Path

import pytest

from navscope.editor.files.autosave import report_settings
from navscope.editor.state.session import Session
from navscope.editor.state.settings import Preferences
from navscope.model.declare.folders import state_folder
from navscope.model.project.document import Document
from navscope.model.project.project import Project


def test_two_open_editors_keep_each_others_preferences():
    state_folder().mkdir(parents=True)
    (file := state_folder() / "settings.json").write_text('{"snap": true, "recent": ["old"], "later": 1}', "utf-8")
    first, second = Preferences(Path()), Preferences(Path())
    first.change(light=True)
    first.add_recent(Path("a"))
    second.change(snap=False)
    second.add_recent(Path("b"))
    assert json.loads(file.read_bytes()) == {"recent": ["b", "a", "old"], "light": True, "later": 1}


GOOD = {"recent": ["a", "b"], "light": True, "keys": {"Save": "Ctrl+Shift+PageUp", "Undo": ""}, "panes": {"left": 200}}


def started_with(text):
    state_folder().mkdir(parents=True)
    (state_folder() / "settings.json").write_text(text, "utf-8")
    session = Session(Document(Project.empty()))
    report_settings(session)
    return session


def after_a_change(session):
    session.preferences.change(snap=True)
    return json.loads((state_folder() / "settings.json").read_bytes())


@pytest.mark.parametrize(
    ("bad", "place"),
    [
        ({"scale": 7}, "scale: "),
        ({"snap_step": float("nan")}, "snap_step: "),
        ({"start_screen": "no"}, "start_screen: "),
        ({"later": [float("inf")]}, "later: "),
        ({"recent": ["a", None, "b"]}, "recent[1]: "),
        ({"recent": ["a", "b", "\ud800"]}, "recent[2]: "),
        ({"keys": GOOD["keys"] | {"Redo": 5}}, "keys.Redo: "),
        ({"keys": GOOD["keys"] | {"Redo": "Ctrl+Banana"}}, "keys.Redo: expected a shortcut"),
        ({"panes": {"left": 200, "right": -1}}, "panes.right: "),
    ],
)
def test_only_the_bad_value_is_dropped_and_it_is_named(bad, place):
    session = started_with(text := json.dumps(GOOD | bad))
    assert place in session.dialogs.current.words
    assert after_a_change(session) == GOOD | {"snap": True}
    assert (state_folder() / "settings.json.bak").read_text("utf-8") == text


@pytest.mark.parametrize(("text", "cause"), [('{"light": true,\n}', "trailing comma"), ("[1]", "expected an object")])
def test_a_file_that_cannot_be_read_is_named_and_stays_as_a_backup(text, cause):
    session = started_with(text)
    assert cause in session.dialogs.current.words and after_a_change(session) == {"snap": True}
    session.preferences.change(light=True)
    assert (state_folder() / "settings.json.bak").read_text("utf-8") == text


def test_a_file_that_is_damaged_while_the_editor_runs_gets_the_editors_preferences():
    session = started_with(json.dumps(GOOD))
    assert session.dialogs.current is None and session.dialogs.message is None
    (state_folder() / "settings.json").write_text("{", "utf-8")
    assert after_a_change(session) == GOOD | {"snap": True}


def test_an_unknown_key_is_kept_and_mentioned():
    session = started_with(json.dumps(GOOD | {"ligth": False}))
    assert session.dialogs.current is None and "ligth" in session.dialogs.message.words
    assert after_a_change(session) == GOOD | {"snap": True, "ligth": False}
