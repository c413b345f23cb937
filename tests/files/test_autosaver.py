"""The editor's autosave lasts until the designer has saved the work or given it up."""

import json
import os
import shutil
from pathlib import Path

import pytest

from navscope.editor.files.autosave import Autosaver, offer_recovery
from navscope.editor.files.projects import save
from navscope.editor.state.session import Session
from navscope.model import InputError
from navscope.model.project.document import Document
from navscope.model.project.project import Project


@pytest.fixture
def autosaver():
    autosaver = Autosaver(Session(Document(Project.empty())))
    autosaver.session.change("Rename", ("name",), "precious")
    yield autosaver
    autosaver.session.quit()
    autosaver.close()


def autosaves():
    return [file.read_text("utf-8") for file in Path(os.environ["NAVSCOPE_HOME"]).glob("recovery/*/autosave.json")]


def test_a_failed_autosave_is_tried_again_without_another_edit(autosaver):
    home = Path(os.environ["NAVSCOPE_HOME"])
    home.mkdir(parents=True)
    (home / "recovery").touch()
    with pytest.raises(InputError):
        autosaver.keep()
    (home / "recovery").unlink()
    autosaver.keep()
    assert ["precious" in text for text in autosaves()] == [True]


@pytest.mark.parametrize("asked", [True, False])
def test_a_window_that_closes_unasked_leaves_its_autosave(autosaver, asked):
    autosaver.keep()
    if asked:
        autosaver.session.quit()
    autosaver.close()
    assert len(autosaves()) == (not asked)


def crash(autosaver):
    """Leaves a copy of the editor's autosave that nobody has locked."""
    autosaver.keep()
    (folder,) = Path(os.environ["NAVSCOPE_HOME"]).glob("recovery/*")
    left = shutil.copytree(folder, folder.with_name("left"), ignore=shutil.ignore_patterns("lock"))
    autosaver.session.open(Document(Project.empty()))
    autosaver.keep()
    return left / "autosave.json"


def recover(autosaver):
    offer_recovery(autosaver.session, autosaver)
    dict(autosaver.session.dialogs.current.answers)["Recover"]()


@pytest.fixture
def edited(autosaver, write, yard):
    autosaver.session.open(Document.of_file(path := write(yard)))
    autosaver.session.change("Rename", ("name",), "mine")
    return path


@pytest.mark.parametrize("crashes", [1, 2])
def test_saving_recovered_work_asks_about_a_change_pulled_before_the_autosave(autosaver, edited, write, yard, crashes):
    os.utime(write(yard | {"name": "theirs"}), (1, 1))
    for _ in range(crashes):
        crash(autosaver)
        recover(autosaver)
    save(autosaver.session)
    assert (
        autosaver.session.dialogs.current.title == "The file has changed" and autosaver.session.project.name == "mine"
    )
    assert json.loads(edited.read_bytes())["name"] == "theirs"


def test_a_file_that_was_only_touched_is_saved_without_a_question(autosaver, edited):
    crash(autosaver)
    os.utime(edited, (2**31 - 1, 2**31 - 1))
    recover(autosaver)
    save(autosaver.session)
    assert autosaver.session.dialogs.current is None and json.loads(edited.read_bytes())["name"] == "mine"


def test_an_autosave_follows_a_save_that_is_undone_before_the_next_autosave(autosaver, edited):
    autosaver.keep()
    autosaver.session.change("Change the name", ("name",), "saved")
    save(autosaver.session)
    autosaver.session.document.undo()
    crash(autosaver)
    recover(autosaver)
    assert autosaver.session.project.name == "mine" and not autosaver.session.document.changed_on_disk


def test_an_autosave_that_names_no_content_opens_and_saving_it_asks(autosaver, edited, yard):
    record = {"path": str(edited.resolve()), "time": 2.0**31, "project": yard | {"name": "old"}}
    crash(autosaver).write_text(json.dumps(record), "utf-8")
    recover(autosaver)
    save(autosaver.session)
    assert autosaver.session.project.name == "old" and "may have written" in autosaver.session.dialogs.current.words
