"""Autosaves, and finding those that a crash left behind.

Each editor has a folder with its autosave and a lock. The system frees a lock however its process ends, so an
autosave whose lock is free has lost its editor.
"""

import json
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from filelock import BaseFileLock, FileLock

from ..declare.errors import InputError, located
from ..declare.files import read_text, write_atomically
from ..declare.folders import state_folder
from ..declare.hints import Text
from ..declare.json_text import parse_json
from ..declare.spec import Spec
from ..declare.tree import to_json
from ..rules.text import from_data, to_data
from .document import Document
from .libraries import Included, Rename
from .project import Project
from .shared_files import SharedFiles

_FILE = "autosave.json"


def _root() -> Path:
    return state_folder() / "recovery"


def _lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock", timeout=0, thread_local=False)


class _Record(Spec):
    path: Annotated[str | None, Text("Path")]
    time: float
    based_on: str | None = None  # The autosaves of version 0.1 do not have this.
    project: Any
    libraries: Any = ()  # These are as they were on disk before the edits.
    renames: tuple[Rename, ...] = ()

    @classmethod
    def read(cls, file: Path) -> "_Record":
        with located(source=str(file)):
            return cls.parse(parse_json(read_text(file)))


class Autosave:
    """One editor's autosave. Any thread may use it, one at a time."""

    def __init__(self) -> None:
        self._held: tuple[Path, BaseFileLock] | None = None

    def write(
        self, project: Project, path: Path | None, based_on: str | None = None, shared: SharedFiles | None = None
    ) -> None:
        """`path` is the project's own file, if it has one, and `based_on` its fingerprint before the edits."""
        record = {
            "path": path and str(path.absolute()),
            "time": time.time(),
            "based_on": based_on,
            "project": to_data(project),
        } | (to_json({"libraries": list(shared.on_disk.values()), "renames": shared.renames}) if shared else {})
        write_atomically(self._folder() / _FILE, json.dumps(record, ensure_ascii=False).encode("utf-8", "replace"))

    def clear(self) -> None:
        """For when the work is saved, or given up."""
        if self._held is not None:
            (folder, lock), self._held = self._held, None
            with suppress(OSError):
                (folder / _FILE).unlink()  # The folder is still locked, so nobody takes it for abandoned.
            lock.release()
            shutil.rmtree(folder, ignore_errors=True)

    def _folder(self) -> Path:
        if self._held is None or not self._held[0].is_dir():
            self.clear()
            folder = _root() / secrets.token_hex(8)
            try:
                folder.mkdir(parents=True)
                (lock := _lock(folder)).acquire()
            except OSError as error:
                raise InputError(f"cannot be written: {error.strerror or error}", source=str(_root())) from None
            self._held = folder, lock
        return self._held[0]


@dataclass(frozen=True)
class Recovery:
    file: Path
    path: Path | None  # This is the project's own file.
    time: float  # The autosave was made at this many seconds since the epoch.
    based_on: str | None = None

    def load(self) -> Project:
        with located(source=str(self.file)):
            return from_data(Project, _Record.read(self.file).project)

    def document(self) -> Document:
        """Saving it asks first, unless the file is known to be the one that the edits were made to."""
        document = Document(self.load(), self.path, unsaved=True)
        document.on_disk, record = self.based_on, _Record.read(self.file)
        with located(source=str(self.file)):
            document.shared = SharedFiles.of(map(Included.parse, record.libraries), record.renames)
        document.shared.meet(document.project)
        return document

    def discard(self) -> None:
        shutil.rmtree(self.file.parent, ignore_errors=True)


def abandoned() -> list[Recovery]:
    """The autosaves of editors that no longer run, newest first. A damaged one says so when it is loaded."""
    found = []
    for file in _root().glob(f"*/{_FILE}"):
        with suppress(OSError), _lock(file.parent):  # A lock that is held raises TimeoutError.
            found.append(_recovery(file))
    return sorted(found, key=lambda recovery: recovery.time, reverse=True)


def _recovery(file: Path) -> Recovery:
    try:
        record = _Record.read(file)
    except InputError:
        return Recovery(file, None, file.stat().st_mtime)
    return Recovery(file, Path(record.path) if record.path else None, record.time, record.based_on)
