"""Undo, redo and the modified mark."""

from pathlib import Path

import pytest

from navscope.model.project import document as history
from navscope.model.project.document import Document
from navscope.model.project.project import Project


@pytest.fixture
def document():
    return Document(Project.empty().changed(name="start"))


def rename(document, *names, label="Rename", seal=True):
    for name in names:
        document.edit(label, document.project.changed(name=name))
        if seal:
            document.seal()


def names_while_undoing(document):
    names = [document.project.name]
    while document.undo() is not None:
        names.append(document.project.name)
    return names


def test_undo_and_redo_walk_the_history_and_stop_at_its_ends(document):
    rename(document, "a", "b")
    assert (document.undo_label, document.redo_label, document.redo()) == ("Rename", None, None)
    assert names_while_undoing(document) == ["b", "a", "start"]
    assert (document.undo_label, document.redo_label) == (None, "Rename")
    document.redo()
    assert document.project.name == "a"


def test_edits_merge_until_a_seal_or_another_label(document):
    rename(document, "a", "b", seal=False)
    document.seal()
    rename(document, "c", "d", seal=False)
    rename(document, "e", label="Drag", seal=False)
    assert names_while_undoing(document) == ["e", "d", "b", "start"]


def test_a_new_edit_ends_what_could_be_redone(document):
    rename(document, "a")
    document.undo()
    rename(document, "b")
    assert document.redo() is None
    assert names_while_undoing(document) == ["b", "start"]


def test_cancel_leaves_no_trace(document):
    rename(document, "a")
    document.undo()
    rename(document, "b", "c", seal=False)
    document.cancel()
    assert (document.project.name, document.modified) == ("start", False)
    document.redo()
    assert document.project.name == "a"


def test_a_drag_that_ends_where_it_began_is_no_step(document):
    rename(document, "a", "start", seal=False)
    document.seal()
    assert (document.undo_label, document.modified) == (None, False)


def test_a_merged_step_restores_its_first_and_last_selection(document):
    for index in (0, 1):
        document.edit("Drag", document.project.changed(name=str(index)), ("from", index), ("to", index))
    assert document.undo() == ("from", 0)
    assert document.redo() == ("to", 1)


def test_modified_means_away_from_the_saved_state(document):
    assert not document.modified
    rename(document, "a", seal=False)
    assert document.modified
    document.mark_saved(Path("a.json"))
    assert (document.modified, document.path) == (False, Path("a.json"))
    document.undo()
    assert document.modified
    document.redo()
    assert not document.modified


def test_a_project_that_was_never_saved_is_modified():
    assert Document(Project.empty(), unsaved=True).modified


def test_the_oldest_steps_are_forgotten(document, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_LIMIT", 2)
    rename(document, *"abcd")
    assert names_while_undoing(document) == ["d", "c", "b"]
