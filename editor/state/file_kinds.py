"""How the document is read and written. A feature may add a kind of its own, which then has undo, autosave and Save."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ...model.project import storage
from ...model.project.document import Document
from ...model.project.project import Project
from ...model.project.saving import Journal, Saved, save_document


class FileKind:
    """This one is for projects, and takes whatever no other kind does."""

    noun = "project"
    has_view = True  # It opens where the user left it.

    def reads(self, path: Path) -> bool:
        return True

    def writes(self, project: Project) -> bool:
        return True

    def open(self, path: Path) -> Document:
        return Document.of_file(path)

    def load(self, path: Path) -> Project:
        return storage.load(Project, path, forgiving=True)

    def save(self, document: Document, path: Path, others: Callable[[], Iterable[Path]], journal: Journal) -> Saved:
        return save_document(document, path, others, journal)
