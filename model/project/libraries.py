"""Libraries: rules that many projects include, and what a project remembers of each."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..declare.hints import File, Several
from ..declare.spec import Spec
from ..rules.rules import NAMED, Rules
from ..rules.text import LIBRARY_FORMAT

Key = tuple[str, str]  # An item is known by its section and its name.


class Including(Rules):
    include: Annotated[
        tuple[str, ...],
        Several("Libraries", "Their rules count as this file's own.", each=File("Library"), since=2),
    ] = ()

    def items(self) -> dict[Key, Spec]:
        return {(section, name): item for section in NAMED for name, item in getattr(self, section).items()}


def by_section(items: dict[Key, Spec]) -> dict[str, dict[str, Spec]]:
    return {section: {name: item for (own, name), item in items.items() if own == section} for section in NAMED}


class Library(Including):
    """Contexts, queries, selectors, controllers and behaviours that many projects share."""

    FORMAT = LIBRARY_FORMAT
    title = "Library"
    since = 2

    def holding(self, items: dict[Key, Spec]) -> "Library":
        return self.model_copy(update=by_section(items))


class Included(Spec):
    """One library of a project. Its items are edited in the project, so `library` may lag until they are split."""

    file: str
    library: Library = Field(default_factory=lambda: Library.parse({}))
    digest: str | None = None  # This is the file's fingerprint when it was read.
    cause: str = ""  # This says why it could not be read. Such a library is empty, and is never written.
    hidden: tuple[Key, ...] = ()  # Another file's items of these names are in effect.
    faults: tuple[tuple[tuple[str, ...], str], ...] = ()  # Each has a path in the project, and a message.

    @property
    def name(self) -> str:
        return Path(self.file).name

    def with_library(self, library: Library) -> "Included":
        return self.model_copy(update={"library": library})

    def defines(self, section: object, name: object) -> bool:
        return section in NAMED and name in getattr(self.library, str(section))


class Rename(Spec):
    """A new name for something shared, which the other projects must follow.

    The path is a section and a name, and then perhaps "params", "options", "tests" or "actions" and a name in there.
    An attribute's is "attributes" and its name.
    """

    path: tuple[str, ...]
    new: str

    def undone(self) -> "Rename":
        return Rename(path=(*self.path[:-1], self.new), new=self.path[-1])
