import json
from pathlib import Path

from navscope.editor.settings import Settings
from navscope.model.declare.folders import state_folder


def test_two_open_editors_keep_each_others_preferences():
    state_folder().mkdir(parents=True)
    (file := state_folder() / "settings.json").write_text('{"snap": true, "recent": ["old"], "later": 1}', "utf-8")
    first, second = Settings.load(), Settings.load()
    first.changed(light=True).having_used(Path("a")).store(before=first)
    second.changed(snap=False).having_used(Path("b")).store(before=second)
    assert json.loads(file.read_bytes()) == {"recent": ["b", "a", "old"], "light": True, "later": 1}
