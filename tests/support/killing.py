"""An editor without a window that saves edits to a campaign, in a process that waits to be killed."""

import multiprocessing
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from navscope.editor.files import projects
from navscope.editor.files.autosave import Autosaver
from navscope.editor.state.session import Session
from navscope.model.project import edits, library_edits
from navscope.model.project.document import Document
from navscope.model.project.linking import identity

LEVEL, LAST_EDIT = "1_gate.json", "Двор"


def edit(session, folder):
    """Two queries swap names, which goes wrong in a level that is told so twice, and a new library gets an item."""
    for old, new in (("take_cover", "spare"), ("firing_spot", "take_cover"), ("spare", "firing_spot")):
        session.apply("Rename", edits.rename(session.project, ("queries", old), new))
    session.apply("Rename", edits.rename(session.project, ("behaviours", "scout"), "runner"))
    session.apply("Add", edits.add_named(session.project, "contexts", "friends", {"tag": "friend"}))
    project = library_edits.with_new_library(session.project, folder / "more.json")
    session.edit(
        "Move", library_edits.moved_to_library(project, ("contexts", "friends"), identity(folder / "more.json"))
    )
    session.document.seal()


def _edit_and_save(folder, home, stop_at, pipe):
    """A step is whatever changes the disk. It says when it starts to save, and how far it has come."""
    os.environ["NAVSCOPE_HOME"], steps = str(home), []

    def before_each(event, given):
        is_writing = event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
        if is_writing or event == "os.rename" or (event == "os.remove" and not str(given[0]).endswith(".tmp")):
            steps.append(event)
            if len(steps) - 1 == stop_at:
                pipe.send("stopped")
                pipe.recv()

    autosaver = Autosaver(session := Session(Document.of_file(Path(folder, LEVEL))))
    autosaver.close()  # Its thread would make the steps differ from run to run.
    edit(session, folder)
    autosaver.keep()
    session.change("Name", ("name",), LAST_EDIT)  # This one is too recent to have been autosaved.
    sys.dont_write_bytecode = True
    sys.addaudithook(before_each)
    pipe.send("saving")
    projects.save(session)
    autosaver.keep()
    pipe.send(len(steps))
    pipe.recv()


@contextmanager
def saving(folder, home, stop_at=None):
    """The block runs from the start of the save, and the process is killed at its end."""
    context = multiprocessing.get_context(
        "forkserver" if sys.platform == "linux" else "spawn"
    )  # Imports take a second.
    if sys.platform == "linux":
        context.set_forkserver_preload([projects.__name__, Autosaver.__module__])
    ours, theirs = context.Pipe()
    (process := context.Process(target=_edit_and_save, args=(folder, home, stop_at, theirs))).start()
    theirs.close()
    try:
        assert ours.recv() == "saving"
        yield ours
    finally:
        process.kill()
        process.join()
