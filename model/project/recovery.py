"""Autosaves, and finding those that a crash left behind.

Each editor has a folder with its autosave and a lock. The system frees a lock however its process ends, so an
autosave whose lock is free has lost its editor. During a save the folder also has a journal of all that is to be
written, since several files cannot be swapped in at once.
"""

import json
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from filelock import BaseFileLock, FileLock
from pydantic import Field

from ..declare.errors import InputError, located
from ..declare.files import exists, fingerprint, read_bytes, read_text, write_atomically
from ..declare.folders import state_folder
from ..declare.hints import File
from ..declare.json_text import parse_json
from ..declare.spec import Spec
from ..declare.tree import to_json
from ..rules.text import from_data, to_data
from .document import Document
from .libraries import Included, Rename
from .project import Project
from .saving import Journal
from .shared_files import SharedFiles

_FILE, _JOURNAL = "autosave.json", "saving.json"
_LATEST = 3e10  # Windows cannot name a day that is many more seconds after the epoch.

S = TypeVar("S", bound=Spec)


def _root() -> Path:
    return state_folder() / "recovery"


def _lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock", timeout=0, thread_local=False)


class _Record(Spec):
    path: Annotated[str | None, File("Path")]
    time: Annotated[float, Field(ge=0, le=_LATEST)]
    based_on: str | None = None  # The autosaves of version 0.1 do not have this.
    project: Any
    libraries: Any = ()  # These are as they were on disk before the edits.
    renames: tuple[Rename, ...] = ()


class _Write(Spec):
    file: Annotated[str, File("File")]
    before: str | None  # This is the fingerprint of the file that it replaces.
    text: str

    def finish(self) -> bool:
        """Say whether the file now holds the text. One that something else has written meanwhile is left alone."""
        file, data = Path(self.file), self.text.encode("utf-8")
        with suppress(InputError):
            if fingerprint(file) == self.before:
                write_atomically(file, data, keep_backup=True)
            return read_bytes(file) == data
        return False


class _Journal(Spec):
    path: Annotated[str, File("Path")]  # Save as gives the project another file than the autosave names.
    writes: tuple[_Write, ...]


def _read(kind: type[S], file: Path) -> S:
    with located(source=str(file)):
        return kind.parse(parse_json(read_text(file)))


class Autosave:
    """One editor's autosave. Any thread may use it while it holds `turn`."""

    def __init__(self) -> None:
        self._held: tuple[Path, BaseFileLock] | None = None
        self.turn = threading.Lock()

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
        self._keep(_FILE, record)

    @contextmanager
    def during_save(self, document: Document, path: Path) -> Iterator[Journal]:
        """The very last edits are kept first. An autosave that does not work is no reason not to save."""
        with self.turn:
            with suppress(InputError):
                self.write(document.project, document.path, document.on_disk, document.shared)
            try:
                yield partial(self._keep_journal, path)
            finally:
                if not document.modified:
                    self.clear()
                elif self._held is not None:
                    with suppress(OSError):
                        (self._held[0] / _JOURNAL).unlink()

    def _keep_journal(self, path: Path, files: Mapping[Path, bytes]) -> None:
        with suppress(InputError):
            writes = [
                {"file": str(file.absolute()), "before": fingerprint(file), "text": data.decode("utf-8")}
                for file, data in files.items()
            ]
            self._keep(_JOURNAL, {"path": str(path.absolute()), "writes": writes})

    def _keep(self, name: str, data: object) -> None:
        write_atomically(self._folder() / name, json.dumps(data, ensure_ascii=False).encode("utf-8", "replace"))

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
            return from_data(Project, _read(_Record, self.file).project)

    def document(self) -> Document:
        """Saving it asks first, unless the file is known to be the one that the edits were made to."""
        document = Document(self.load(), self.path, unsaved=True)
        document.on_disk, record = self.based_on, _read(_Record, self.file)
        with located(source=str(self.file)):
            document.shared = SharedFiles.of(map(Included.parse, record.libraries), record.renames)
        document.shared.meet(document.project)
        return document

    @property
    def is_mid_save(self) -> bool:
        return exists(self.file.with_name(_JOURNAL))

    def finish_saving(self) -> tuple[Document, list[Path]]:
        """Write what a save had not got to, if one was cut short, and list the files that had to be left."""
        try:
            journal = _read(_Journal, self.file.with_name(_JOURNAL))
        except InputError:
            return self.document(), []
        left = [Path(one.file) for one in journal.writes if not one.finish()]
        if not left:
            return Document.of_file(Path(journal.path)), []
        document = self.document()
        document.shared.renames = document.project.renames  # Passing them on a second time could undo them.
        return document, left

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
        record = _read(_Record, file)
    except InputError:
        return Recovery(file, None, file.stat().st_mtime)
    return Recovery(file, Path(record.path) if record.path else None, record.time, record.based_on)
