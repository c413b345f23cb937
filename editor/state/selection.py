"""What is selected, as paths into the project."""

from collections.abc import Sequence
from typing import Any

from ...model.declare.errors import JsonPath
from ...model.declare.tree import find
from ...model.project.document import Document
from ...model.project.node_paths import is_test, row_of


class Selection:
    """Tests, and things on the canvas, can be selected in groups. `path` and `item` are then the last of them."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.paths: Sequence[JsonPath] = []

    @property
    def path(self) -> JsonPath:
        return self.paths[-1] if self.paths else ()

    @property
    def item(self) -> Any:
        return find(self._document.project, self.path) if self.path else None

    def set(self, *paths: JsonPath) -> None:
        self.paths = [path for path in paths if path]

    def drop_missing(self) -> None:
        """The head of a row stays selected while its row is there, even if it has no generator."""
        project = self._document.project
        if self.item is None and (is_test(self.path) or find(project, row_of(self.path) or ("",)) is None):
            self.set()
        elif len(self.paths) > 1 and any(find(project, path) is None for path in self.paths):
            self.set(self.path)
