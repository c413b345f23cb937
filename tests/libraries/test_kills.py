"""A kill in mid-save loses nothing: every file opens, and recovery leads to the files of a save that was left alone."""

import random
import shutil
import time
from typing import NamedTuple

import pytest
from support.killing import LAST_EDIT, LEVEL, saving
from support.properties import THOROUGH

from navscope.editor.files import projects
from navscope.editor.files.autosave import Autosaver, offer_recovery
from navscope.editor.state.session import Session
from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.model.project.recovery import abandoned
from navscope.projects import CAMPAIGN


class WholeSave(NamedTuple):
    files: dict[str, bytes]
    steps: int
    seconds: float


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def copied(root):
    return shutil.copytree(CAMPAIGN.parent, root / "game" / "levels", ignore=shutil.ignore_patterns("pictures"))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = copied(root := tmp_path_factory.mktemp("whole"))
    with saving(folder, root / "home") as editor:
        started, steps = time.monotonic(), editor.recv()
        seconds = time.monotonic() - started
    assert storage.load(Project, folder / "2_docks.json").preview.query == "firing_spot"
    assert len(files_in(folder).items() - files_in(CAMPAIGN.parent).items()) == 5
    return WholeSave(files_in(folder), steps, seconds)


@pytest.fixture
def fresh(tmp_path_factory, monkeypatch):
    def campaign_and_home():
        root = tmp_path_factory.mktemp("kill")
        monkeypatch.setenv("NAVSCOPE_HOME", str(root / "дом"))
        return copied(root), root / "дом"

    return campaign_and_home


def recovered(folder):
    """The editor is started again, and its offer is taken."""
    autosaver = Autosaver(session := Session(Document.of_file(folder / LEVEL)))
    offer_recovery(session, autosaver)
    if session.dialogs.current:
        session.dialogs.current.answers[0][1]()
    autosaver.close()
    return session


def assert_nothing_is_lost(folder, whole):
    for path in [*folder.glob("*.json"), *folder.glob("*.bak")]:
        Document.of_file(path)
    is_untouched = files_in(folder) == files_in(CAMPAIGN.parent) and not list(folder.glob(".*"))
    session = recovered(folder)
    if is_untouched and session.project.name != LAST_EDIT:  # This is the same as a kill just before the save.
        session.change("Name", ("name",), LAST_EDIT)
    projects.save(session)
    assert session.dialogs.current is None, session.dialogs.current.words
    assert files_in(folder) == whole.files and not abandoned()


def test_a_kill_before_each_step(whole, fresh):
    for step in range(whole.steps):
        folder, home = fresh()
        with saving(folder, home, step) as editor:
            assert editor.recv() == "stopped"
        assert_nothing_is_lost(folder, whole)


def test_a_kill_at_any_moment(whole, fresh):
    for _ in range(5 * max(THOROUGH, 1)):
        folder, home = fresh()
        with saving(folder, home):
            time.sleep(random.uniform(0, whole.seconds))
        assert_nothing_is_lost(folder, whole)


def test_a_file_that_changes_after_the_kill_is_named_and_left_alone(whole, fresh):
    folder, home = fresh()
    with saving(folder, home, whole.steps // 2) as editor:
        assert editor.recv() == "stopped"
    (folder / "3_keep.json").write_bytes(theirs := (folder / "3_keep.json").read_bytes().replace(b"keep", b"tower"))
    session = recovered(folder)
    assert "cannot be written: 3_keep.json." in session.dialogs.current.words
    session.dialogs.close()
    projects.save(session)
    while session.dialogs.current:
        dict(session.dialogs.current.answers)["Overwrite"]()
    assert files_in(folder) == whole.files | {"3_keep.json": theirs}
