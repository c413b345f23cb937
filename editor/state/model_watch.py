"""Noticing that a model's file has been written, removed or put back."""

import time

from ...model.level.model_files import Stamp, stamp_of
from ...model.project.document import Document

LOOK_SECONDS = 0.5


class ModelWatch:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.changes = 0  # Whoever keeps an answer about the level works it out again when this grows.
        self._stamps: dict[str, Stamp] = {}
        self._looked = 0.0

    def look(self) -> list[str]:
        """Give the files that have changed since the last look."""
        files = [model.file for model in self._document.project.level.models]
        if time.monotonic() < self._looked + LOOK_SECONDS and self._stamps.keys() == set(files):
            return []
        before, self._stamps, self._looked = self._stamps, {file: stamp_of(file) for file in files}, time.monotonic()
        changed = [file for file, stamp in self._stamps.items() if before.get(file, stamp) != stamp]
        self.changes += bool(changed)
        return changed
