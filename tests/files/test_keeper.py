"""The editor's autosave lasts until the designer has saved the work or given it up."""

import json
import os
import shutil
from pathlib import Path

import pytest

from navscope.editor.files.projects import save
from navscope.editor.files.safekeeping import Keeper, offer_recovery
from navscope.editor.session import Session
from navscope.model import InputError
from navscope.model.project.document import Document
from navscope.model.project.project import Project


@pytest.fixture
def keeper():
    keeper = Keeper(Session(Document(Project.empty())))
    keeper.session.change("Rename", ("name",), "precious")
    yield keeper
    keeper.session.quitting = True
    keeper.close()


def autosaves():
    return [file.read_text("utf-8") for file in Path(os.environ["NAVSCOPE_HOME"]).glob("recovery/*/autosave.json")]


def test_a_failed_autosave_is_tried_again_without_another_edit(keeper):
    home = Path(os.environ["NAVSCOPE_HOME"])
    home.mkdir(parents=True)
    (home / "recovery").touch()
    with pytest.raises(InputError):
        keeper.keep()
    (home / "recovery").unlink()
    keeper.keep()
    assert ["precious" in text for text in autosaves()] == [True]


@pytest.mark.parametrize("asked", [True, False])
def test_a_window_that_closes_unasked_leaves_its_autosave(keeper, asked):
    keeper.keep()
    keeper.session.quitting = asked
    keeper.close()
    assert len(autosaves()) == (not asked)


def crash(keeper):
    """Leaves a copy of the editor's autosave that nobody has locked."""
    keeper.keep()
    (folder,) = Path(os.environ["NAVSCOPE_HOME"]).glob("recovery/*")
    left = shutil.copytree(folder, folder.with_name("left"), ignore=shutil.ignore_patterns("lock"))
    keeper.session.open(Document(Project.empty()))
    keeper.keep()
    return left / "autosave.json"


def recover(keeper):
    offer_recovery(keeper.session, keeper)
    dict(keeper.session.dialog.answers)["Recover"]()


@pytest.fixture
def edited(keeper, write, yard):
    keeper.session.open(Document.of_file(path := write(yard)))
    keeper.session.change("Rename", ("name",), "mine")
    return path


@pytest.mark.parametrize("crashes", [1, 2])
def test_saving_recovered_work_asks_about_a_change_pulled_before_the_autosave(keeper, edited, write, yard, crashes):
    os.utime(write(yard | {"name": "theirs"}), (1, 1))
    for _ in range(crashes):
        crash(keeper)
        recover(keeper)
    save(keeper.session)
    assert keeper.session.dialog.title == "The file has changed" and keeper.session.project.name == "mine"
    assert json.loads(edited.read_bytes())["name"] == "theirs"


def test_a_file_that_was_only_touched_is_saved_without_a_question(keeper, edited):
    crash(keeper)
    os.utime(edited, (2**31 - 1, 2**31 - 1))
    recover(keeper)
    save(keeper.session)
    assert keeper.session.dialog is None and json.loads(edited.read_bytes())["name"] == "mine"


def test_an_autosave_follows_a_save_that_is_undone_before_the_next_autosave(keeper, edited):
    keeper.keep()
    keeper.session.change("Change the name", ("name",), "saved")
    save(keeper.session)
    keeper.session.document.undo()
    crash(keeper)
    recover(keeper)
    assert keeper.session.project.name == "mine" and not keeper.session.document.changed_on_disk


def test_an_autosave_that_names_no_content_opens_and_saving_it_asks(keeper, edited, yard):
    record = {"path": str(edited.resolve()), "time": 2.0**31, "project": yard | {"name": "old"}}
    crash(keeper).write_text(json.dumps(record), "utf-8")
    recover(keeper)
    save(keeper.session)
    assert keeper.session.project.name == "old" and "may have written" in keeper.session.dialog.words
