"""What a document knows of its libraries' files. Undo does not change this, since it does not change the disk."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..declare.files import fingerprint
from .following import renames_since
from .libraries import Included, Rename
from .linking import split
from .project import Project


@dataclass
class SharedFiles:
    """Its fields are replaced and never modified, so another thread can take a shallow copy."""

    on_disk: dict[str, Included]  # Each is as it was last read or written, by its file.
    renames: tuple[Rename, ...]  # The other projects have been told of these.

    @classmethod
    def of(cls, on_disk: Iterable[Included], renames: Iterable[Rename]) -> "SharedFiles":
        return cls({one.file: one for one in on_disk}, tuple(renames))

    def meet(self, project: Project) -> None:
        """Note the libraries that have just been included."""
        new = [one for one in project.libraries if one.file not in self.on_disk]
        self.on_disk = self.on_disk | {one.file: one for one in new} if new else self.on_disk

    def note(self, library: Included) -> None:
        self.on_disk = self.on_disk | {library.file: library}

    def forget_edits(self, read: Project) -> None:
        """The project has just been read, with its libraries."""
        self.on_disk = self.on_disk | {one.file: one for one in read.libraries}

    def edited(self, project: Project) -> list[Included]:
        """The libraries that saving would write. One that was never read or written is new."""
        return [
            one
            for one in split(project).libraries
            for known in [self.on_disk[one.file]]
            if not one.cause and (known.digest is None or one.library != known.library)
        ]

    def overwritten(self, project: Project) -> list[Included]:
        """Those of the edited libraries that something else has written meanwhile."""
        return [
            one
            for one in self.edited(project)
            if fingerprint(Path(one.file)) not in (None, self.on_disk[one.file].digest)
        ]

    def renames_to_pass_on(self, project: Project) -> list[Rename]:
        return renames_since(self.renames, project.renames)

    def mark_saved(self, project: Project) -> None:
        for one in self.edited(project):
            self.note(one.model_copy(update={"digest": fingerprint(Path(one.file))}))
        self.renames = project.renames
