"""Joining a project with its libraries, so that all else sees one set of rules, and splitting them again."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError, JsonPath, quoted
from ..declare.files import exists, fingerprint, is_file, is_on_another_computer, read_text
from ..declare.spec import Spec
from ..level.stamps import Stamp, stamp
from ..rules.rules import NAMED
from ..rules.text import from_text
from .file_paths import with_absolute_paths
from .libraries import Included, Key, Library, Rename, by_section
from .project import Project

LIBRARY_LIMIT = 200

_Fault = tuple[tuple[str, ...], str]


class Parts(NamedTuple):
    own: Project  # This is what the project's file holds.
    libraries: tuple[Included, ...]


def identity(file: str | Path) -> str:
    """One spelling for all the ways to name a file. A path to another computer is not followed."""
    return file if isinstance(file, str) and is_on_another_computer(file) else os.path.realpath(file)


def stamp_here(file: str | Path) -> Stamp:
    """A path to another computer is not followed, and so never changes."""
    return None if is_on_another_computer(str(file)) else stamp(file)


def read_library(file: str) -> Included:
    """One that cannot be read comes back empty, with the cause."""
    if is_on_another_computer(file):
        return Included(file=file, cause="it is on another computer; include it again, or keep it beside the project")
    if not is_file(file):
        return Included(file=file, cause="it is not a plain file" if exists(file) else "it is missing")
    digest = None
    try:
        digest = fingerprint(Path(file))
        library = with_absolute_paths(from_text(Library, read_text(Path(file))), Path(file))
    except InputError as error:
        return Included(file=file, digest=digest, cause=str(InputError(error.message, error.path)))
    return Included(file=file, library=library, digest=digest)


def linked(own: Project, known: Iterable[Included] = ()) -> Project:
    """The project with its libraries' rules before its own. Libraries that are not `known` are read.

    Of two items with one name the project's is in effect, or else the first library's. The other is kept, hidden.
    """
    if not own.include:
        return own
    found = _Gatherer(known).all_under(own.include)
    items, own_items, first, libraries = dict[Key, Spec](), own.items(), dict[Key, str](), []
    for one, faults in found:
        hidden = []
        for key, item in one.library.items().items():
            if key in first or (key in own_items and key[0] != "contexts"):
                places = f"in {first.get(key, 'this project')} and in {short_name(one.file)}"
                faults.append((key, f"the {NAMED[key[0]]} {quoted(key[1])} is defined twice: {places}"))
            if key in first or key in own_items:
                hidden.append(key)
            first.setdefault(key, short_name(one.file))
            items.setdefault(key, item)
        libraries.append(one.model_copy(update={"hidden": tuple(hidden), "faults": tuple(faults)}))
    return own.model_copy(update={**by_section(items | own_items), "libraries": tuple(libraries)})


class _Gatherer:
    """Finds each library once, after those that it includes."""

    def __init__(self, known: Iterable[Included]) -> None:
        self._known = {one.file: one for one in known}
        self._faults: dict[str, list[_Fault]] = {}

    def all_under(self, include: Iterable[str]) -> list[tuple[Included, list[_Fault]]]:
        return [(one, self._faults[one.file]) for one in self._under(include, ())]

    def _under(self, include: Iterable[str], chain: tuple[str, ...]) -> Iterator[Included]:
        for file in map(identity, include):
            if file in chain:
                ring = " -> ".join(map(short_name, [*chain[chain.index(file) :], file]))
                self._faults[file].append((("include",), f"the library {short_name(file)} includes itself: {ring}"))
            elif file not in self._faults:
                if len(self._faults) == LIBRARY_LIMIT:
                    raise InputError(f"its libraries are past the limit of {LIBRARY_LIMIT}", ("include",))
                one, user = self._known.get(file) or read_library(file), short_name(chain[-1]) if chain else ""
                words = f"the library {short_name(file)}, which {user or 'this project'} includes, was not read"
                self._faults[file] = [(("include",), f"{words}: {one.cause}")] if one.cause else []
                yield from self._under(one.library.include, (*chain, file))
                yield one


def short_name(file: str | Path) -> str:
    """With its folder, since libraries in different folders often have one name."""
    return "/".join(Path(file).parts[-2:])


def split(project: Project) -> Parts:
    """What belongs in each file, with every edit so far."""
    if not project.libraries:
        return Parts(project, ())
    items, libraries = project.items(), []
    for one in project.libraries:
        held = one.library.items()
        now = {key: held[key] if key in one.hidden else items.pop(key, None) for key in held}
        library = one.library.holding({key: item for key, item in now.items() if item is not None})
        libraries.append(one.with_library(library))
    return Parts(project.model_copy(update={**by_section(items), "libraries": ()}), tuple(libraries))


def with_libraries(project: Project, libraries: Iterable[Included]) -> Project:
    """The project with these versions of its libraries. Those that it does not include are ignored."""
    own, present = split(project)
    return linked(own, [*present, *libraries])


def standalone(project: Project) -> Project:
    """The project as if all that it includes were its own."""
    is_alone = not (project.include or project.libraries or project.renames)
    return project if is_alone else project.model_copy(update={"include": (), "libraries": (), "renames": ()})


def home_of(project: Project, path: JsonPath) -> Included | None:
    """The library that holds the item that a path leads into, unless that is the project's own."""
    holders = (one for one in project.libraries if len(path) >= 2 and one.defines(path[0], path[1]))
    return next((one for one in holders if path[:2] not in one.hidden), None)


@contextmanager
def naming_libraries(project: Project) -> Iterator[None]:
    """An error in a shared item names the file in which it can be mended."""
    try:
        yield
    except InputError as error:
        if home := home_of(project, error.path):
            error.source = error.source or home.file
        raise


def hiding(project: Project, path: JsonPath) -> Included | None:
    """The library whose item of this name is not in effect, if there is one."""
    return next((one for one in project.libraries if path[:2] in one.hidden), None)


def logged(project: Project, path: tuple[str, ...], new: str) -> Project:
    """For after a part of an item is renamed. If the item is shared, the other projects will follow."""
    if path[-1] == new or home_of(project, path) is None:
        return project
    return project.model_copy(update={"renames": (*project.renames, Rename(path=path, new=new))})
