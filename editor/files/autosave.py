"""Autosaving, and getting back what a crash or a damaged settings file left."""

import copy
import threading
import time
from collections.abc import Sequence
from functools import partial

from ...model.declare.errors import InputError, quoted
from ...model.declare.words import first_few
from ...model.picture.colours import GOOD, WARNING
from ...model.project.project import Project
from ...model.project.recovery import Recovery, abandoned
from ..commands.tasks import attempt
from ..state.session import Session

SECONDS_BETWEEN = 2.0
SHARE_OF_TIME = 0.05  # A huge project is saved less often.


class Autosaver:
    """It has a thread of its own, because frames stop while the window is minimised."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._autosave, self._closed = session.autosave, threading.Event()
        self._kept: Project | None = None
        self._kept_file: object = None
        threading.Thread(target=self._watch, name="autosave", daemon=True).start()

    def keep(self) -> None:
        with self._autosave.turn:
            document = self.session.document
            # The file is read first, so that a reload on the main thread cannot pair old edits with the new file.
            file, project = (document.path, document.on_disk, copy.copy(document.shared)), document.project
            if self.session.quitting or not document.modified:
                self._autosave.clear()
                self._kept = None
            elif project is not self._kept or file != self._kept_file:
                self._autosave.write(project, *file)
                self._kept, self._kept_file = project, file

    def close(self) -> None:
        """Unsaved work stays, unless the designer chose to quit without it."""
        self._closed.set()
        self.keep()

    def _watch(self) -> None:
        pause, warned = SECONDS_BETWEEN, False
        while not self._closed.wait(pause):
            started = time.thread_time()
            try:
                if not self.session.document.is_mid_edit:
                    self.keep()
            except InputError as error:
                if not warned:
                    self.session.dialogs.say(f"Autosave does not work, so save often. {error}", WARNING)
                warned = True
            pause = max(SECONDS_BETWEEN, (time.thread_time() - started) / SHARE_OF_TIME)


def offer_recovery(session: Session, autosaver: Autosaver, found: Sequence[Recovery] | None = None) -> None:
    if not (found := abandoned() if found is None else found):
        return
    newest, *older = found

    def recover() -> None:
        document, left = newest.finish_saving()
        session.open(document)
        autosaver.keep()
        newest.discard()
        if left:
            words = f"These have changed since, or cannot be written: {first_few(one.name for one in left)}."
            words += " A level among them may still use old names."
            session.dialogs.ask("Not every file was saved", words, [("OK", lambda: None)])
        elif not document.modified:
            session.dialogs.say("Your work is back, and saved.", GOOD)
        elif document.changed_on_disk:
            session.dialogs.say(
                f"Your work is back, but not saved yet. {document.name} may have changes that it lacks.", WARNING
            )
        else:
            session.dialogs.say("Your work is back, but not saved yet.", GOOD)

    def discard() -> None:
        newest.discard()
        offer_recovery(session, autosaver, older)

    when = time.strftime("%H:%M on %d %B", time.localtime(newest.time))
    what = newest.path or "a project that was never saved"
    answers = [
        ("Recover", lambda: attempt(session, "It could not be recovered", recover)),
        ("Discard", discard),
        ("Later", lambda: None),
    ]
    words = f"navscope did not close properly. It kept your changes to {what}, as they were at {when}."
    words += " It was in the middle of saving them, and Recover finishes that." * newest.is_mid_save
    session.dialogs.ask("Recover your work?", words, answers)


def report_settings(session: Session) -> None:
    """The dialog that the editor starts with waits behind this one."""
    if unknown := list(session.preferences.settings.model_extra or ()):
        session.dialogs.say(
            f"settings.json has keys that this version keeps but does not use: {quoted(unknown)}", WARNING
        )
    if words := session.preferences.at_start.complaint():
        waiting = session.dialogs.current
        answers = [("OK", partial(session.dialogs.open, waiting))]
        session.dialogs.ask("Some preferences were not read", words, answers)
