"""Noticing that a model's file, or a file that the level was imported from, has been written, removed or put back."""

import time
from pathlib import Path

from ...model.declare.files import is_on_another_computer
from ...model.importers.losses import content_digest
from ...model.level.model_files import stamp_of
from ...model.level.stamps import Stamp, stamp
from ...model.project.document import Document

LOOK_SECONDS = 0.5


class LevelWatch:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.changes = 0  # Whoever keeps an answer about the level works it out again when this grows.
        self.outdated = ""  # This names a file that differs from what the last import read.
        self._models: dict[str, Stamp] = {}
        self._sources: dict[str, tuple[Stamp, str]] = {}  # Each has a digest of its content.
        self._first_seen: dict[str, str] = {}
        self._looked, self._subject = 0.0, object()

    def look(self) -> str:
        """Give what there is to say since the last look, if anything."""
        project = self._document.project
        subject = [model.file for model in project.level.models], id(project.editor.imported)
        if time.monotonic() < self._looked + LOOK_SECONDS and subject == self._subject:
            return ""
        self._looked, self._subject = time.monotonic(), subject
        before, self._models = self._models, {file: stamp_of(file) for file in subject[0]}
        changed = [file for file, now in self._models.items() if before.get(file, now) != now]
        self.changes += bool(changed)
        was, self.outdated = self.outdated, self._outdated()
        if self.outdated and not was:
            return f"{self.outdated} has changed on disk. To bring that in, choose File > Import it again."
        return f"{Path(changed[0]).name} has changed on disk." if changed else ""

    def _outdated(self) -> str:
        """A file is read only when its stamp changes. One that was saved as it was, or is gone, is no news."""
        source, imported = self._document.project.editor.source, self._document.project.editor.imported
        if source is None:
            return ""
        # A project of version 1 has no record, so its file is compared with what it was when the project was opened.
        recorded = (
            {one.file: one.digest for one in imported.files} if imported and imported.files else {source.file: None}
        )
        for file, digest in recorded.items():
            if is_on_another_computer(file):
                continue
            if file not in self._sources or self._sources[file][0] != stamp(file):
                self._sources[file] = stamp(file), content_digest(file)
            now = self._sources[file][1]
            if now and now != (self._first_seen.setdefault(file, now) if digest is None else digest):
                return Path(file).name
        return ""
