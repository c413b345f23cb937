"""Noticing that something else, such as git or another editor, has written the project or one of its libraries."""

import time
from contextlib import suppress
from pathlib import Path

from ...model.declare.errors import InputError
from ...model.declare.words import first_few
from ...model.picture.colours import WARNING
from ...model.project.following import clashes
from ...model.project.libraries import Included
from ...model.project.linking import read_library, split, stamp_here
from ..state.session import Session

LOOK_SECONDS = 0.5


class FileWatch:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._stamps: dict[str, object] = {}
        self._document: object = None
        self._looked = 0.0

    def look(self) -> bool:
        """Say whether anything has changed. It waits while a drag or a dialog holds an earlier project."""
        session, document = self.session, self.session.document
        if time.monotonic() < self._looked + LOOK_SECONDS or document.is_mid_edit or session.dialogs.current:
            return False
        before, said = self._stamps if document is self._document else {}, session.dialogs.message
        libraries = [one.file for one in session.project.libraries]
        self._stamps = {file: stamp_here(file) for file in [*map(str, filter(None, [document.path])), *libraries]}
        self._document, self._looked = document, time.monotonic()
        for file in (file for file, now in self._stamps.items() if file not in before or before[file] != now):
            if file in libraries:
                self._take_in(read_library(file))
            elif file in before:
                self._mention(Path(file))
        return session.dialogs.message is not said

    def _mention(self, path: Path) -> None:
        with suppress(InputError):
            if self.session.document.changed_on_disk:
                self.session.dialogs.say(
                    f"{path.name} has changed on disk. File > Reload from disk takes it in.", WARNING
                )

    def _take_in(self, new: Included) -> None:
        session, old = self.session, self.session.document.shared.on_disk[new.file]
        ours = next((one for one in split(session.project).libraries if one.file == new.file), None)
        if ours is None or new.digest == old.digest:
            return
        if new.cause and not old.cause:
            session.dialogs.say(f"{new.name} can no longer be read, so it stays as it was here: {new.cause}.", WARNING)
        elif both := [name for _, name in clashes(ours.library, old.library, new.library)]:
            words = f"{new.name} has changed on disk, and so has {first_few(both)} here. Saving will ask which to keep."
            session.dialogs.say(words, WARNING)
        else:
            session.take_in(new)
            session.dialogs.say(f"{new.name} has changed on disk, and was read again.")
