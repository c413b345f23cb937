"""An autosave is offered once its editor is gone, and not before."""

import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from navscope.model import InputError
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.recovery import Autosave, abandoned

STUCK_IN_MID_SAVE = """
import os, sys
from pathlib import Path
from navscope.model.project import recovery, storage
from navscope.model.project.project import Project

path = Path(sys.argv[1])
edited, autosave = storage.load(Project, path).changed(name="Двор"), recovery.Autosave()
autosave.write(edited, path)
os.fsync = lambda _: (print("saving", flush=True), input())
storage.save(edited, path)
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NAVSCOPE_HOME", str(tmp_path / "дом"))
    return tmp_path / "дом"


def crash(home, name):
    """Leaves a copy of an autosave that nobody has locked."""
    autosave, before = Autosave(), set(home.glob("recovery/*"))
    autosave.write(Project.empty().changed(name=name), None)
    (folder,) = set(home.glob("recovery/*")) - before
    shutil.copytree(folder, folder.with_name(name), ignore=shutil.ignore_patterns("lock"))
    autosave.clear()


def test_a_kill_in_mid_save_leaves_the_old_file_and_the_edits(write, yard, home):
    path, started = write(yard), time.time()
    before = path.read_bytes()
    command = [sys.executable, "-c", STUCK_IN_MID_SAVE, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as editor:
        assert editor.stdout.readline() == "saving\n"
        assert abandoned() == []
        editor.kill()
    assert path.read_bytes() == before
    (recovery,) = abandoned()
    assert recovery.path.samefile(path) and started <= recovery.time <= time.time()
    assert recovery.load() == storage.load(Project, path).changed(name="Двор")
    assert abandoned() == [recovery]
    recovery.discard()
    assert list(home.glob("recovery/*")) == []


def test_each_editor_has_one_autosave_until_it_clears_it(home):
    first, second = Autosave(), Autosave()
    with ThreadPoolExecutor(1) as thread:
        for autosave in (first, second, first):
            thread.submit(autosave.write, Project.empty(), None).result()
    assert (len(list(home.rglob("*.json"))), abandoned()) == (2, [])
    for autosave in (first, second, first):
        autosave.clear()
    assert list(home.glob("recovery/*")) == []


def test_the_newest_comes_first(home):
    for name in ("b", "c", "a"):
        crash(home, name)
        time.sleep(0.02)
    assert [(one.load().name, one.path) for one in abandoned()] == [("a", None), ("c", None), ("b", None)]


@pytest.mark.parametrize("content", ["", "[]", '{"path": 3}', '{"path": null, "time": 1, "project": {}}'])
def test_a_damaged_autosave_says_so_when_it_is_loaded(home, content):
    crash(home, "a")
    abandoned()[0].file.write_text(content, encoding="utf-8")
    (recovery,) = abandoned()
    with pytest.raises(InputError, match=r"autosave\.json"):
        recovery.load()


@pytest.mark.parametrize("spoilt", [{"time": 1e30}, {"time": -1e9}, {"path": "a\0"}])
def test_an_autosave_with_an_impossible_time_or_path_counts_as_damaged(home, spoilt):
    crash(home, "a")
    file = abandoned()[0].file
    file.write_text(json.dumps(json.loads(file.read_bytes()) | spoilt), encoding="utf-8")
    (recovery,) = abandoned()
    assert (recovery.path, recovery.time) == (None, file.stat().st_mtime)
    with pytest.raises(InputError, match=next(iter(spoilt))):
        recovery.document()


def test_a_home_that_cannot_be_written_is_a_message(home):
    home.write_bytes(b"a file")
    with pytest.raises(InputError, match="cannot be written"):
        Autosave().write(Project.empty(), None)
    assert abandoned() == []
