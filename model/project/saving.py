"""Saving a document: its own file, the libraries that it has changed, and the other projects that a rename concerns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError
from ..declare.files import same_file, write_together
from . import storage
from .document import Document
from .following import following_renames
from .libraries import Rename
from .linking import identity
from .project import Project
from .renaming import changed_libraries

# It is told all that a save is about to write, so that the save can be finished after a crash.
Journal = Callable[[Mapping[Path, bytes]], object]


class Saved(NamedTuple):
    written: list[Path]
    mended: list[Path]
    not_mended: dict[Path, str]  # Each has its cause.


def save_document(
    document: Document, path: Path, others: Callable[[], Iterable[Path]] = tuple, journal: Journal = dict
) -> Saved:
    """Only what has changed is written. `others` finds the projects that use its libraries."""
    project, renames = document.project, document.shared.renames_to_pass_on(document.project)
    if any(one.file == identity(path) and not one.cause for one in project.libraries):
        raise InputError("this is one of the project's libraries; choose another name", source=str(path))
    files = {Path(one.file): one.library for one in document.shared.edited(project)}
    contents = {file: storage.content_of(rules, file) for file, rules in {**files, path: project}.items()}
    contents = {file: data for file, data in contents.items() if not storage.holds(file, data)}
    # The others are read first, while the libraries on disk still have the names that they use.
    mendings, failures = dict[Path, dict[Path, bytes]](), dict[Path, str]()
    for other in [one for one in others() if not same_file(one, path)] if renames else ():
        try:
            mendings[other] = _mended(other, renames, {one.file for one in project.libraries})
        except InputError as error:
            failures[other] = str(InputError(error.message, error.path))
    journal(contents | {file: data for mending in mendings.values() for file, data in mending.items()})
    write_together(contents, keep_backup=True)
    document.mark_saved(path)
    for other, mending in mendings.items():
        try:
            write_together(mending, keep_backup=True)
        except InputError as error:
            failures[other] = error.message
    return Saved(list(contents), [one for one, data in mendings.items() if data and one not in failures], failures)


def _mended(path: Path, renames: Sequence[Rename], ours: set[str]) -> dict[Path, bytes]:
    """What to write of another project, and of those of its libraries that this one does not have."""
    before = storage.load(Project, path, forgiving=True)
    for one in (one for one in before.libraries if one.cause):
        raise InputError(f"its library {one.name} was not read: {one.cause}")
    after = following_renames(before, renames, ours)
    libraries = {Path(one.file): one.library for one in changed_libraries(before, after) if one.file not in ours}
    contents = {file: storage.content_of(library, file) for file, library in libraries.items()}
    content = storage.content_of(after, path)
    return contents | ({} if content == storage.content_of(before, path) else {path: content})
