"""Finding the projects that use a library. A library does not list them, so that adding a level changes one file."""

import os
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..declare.errors import InputError
from ..declare.files import is_file, is_on_another_computer, read_text
from ..declare.json_text import parse_json
from ..rules.text import LIBRARY_FORMAT, PROJECT_FORMAT
from .file_paths import absolute
from .linking import identity, short_name, stamp_here

MOST_ENTRIES, DEEPEST = 20_000, 5


def users_of(libraries: Collection[str], project: Path | None = None, also: Iterable[Path] = ()) -> list[Path]:
    """The projects that include one of the libraries, however indirectly, by name.

    They are looked for in and below the folder that holds both a library and `project`, and among `also`.
    """
    wanted = {file for file in libraries if not is_on_another_computer(file)}
    folders = {folder for file in wanted for folder in _folders(Path(file), project)}
    near = (path for folder in sorted(folders) for path in _json_files(folder))
    paths = {identity(path) for path in (*near, *also)} if wanted else set()
    found = [Path(file) for file in paths if _head(file)[0] == PROJECT_FORMAT and wanted & _under(file)]
    return sorted(found, key=lambda path: (path.name.casefold(), path))


def titles_of(paths: Sequence[Path]) -> list[str]:
    """The files' names, with their folders where those alone tell them apart."""
    counts = Counter(path.name for path in paths)
    return [path.name if counts[path.name] == 1 else short_name(identity(path)) for path in paths]


def is_library(path: Path) -> bool:
    return _head(identity(path))[0] == LIBRARY_FORMAT


def _folders(library: Path, project: Path | None) -> list[Path]:
    """With no project to go by, the levels are taken to be beside the library's folder at the furthest."""
    home = Path(identity(project)).parent if project else library.parent.parent
    shared = (
        next((one for one in home.parents if one in library.parents), None) if home not in library.parents else home
    )
    is_too_wide = shared is None or shared == shared.parent or shared == Path.home() or shared in Path.home().parents
    return [library.parent, *[home] * bool(project)] if shared is None or is_too_wide else [library.parent, shared]


def _json_files(root: Path) -> Iterator[Path]:
    """Nearest first, and not in hidden folders."""

    def entries() -> Iterator[os.DirEntry[str]]:
        waiting = deque([(str(root), 0)])
        while waiting:
            folder, depth = waiting.popleft()
            with suppress(OSError), os.scandir(folder) as listing:
                for entry in (one for one in listing if not one.name.startswith(".")):
                    if depth < DEEPEST and entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, depth + 1))
                    yield entry

    return (Path(one.path) for one in islice(entries(), MOST_ENTRIES) if one.name.lower().endswith(".json"))


def _under(file: str) -> set[str]:
    found, waiting = set[str](), list(_head(file)[1])
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _head(file)[1]
    return found


def _head(file: str) -> tuple[str, tuple[str, ...]]:
    """A file's format, and the libraries that it names."""
    return _read_head(file, now) if (now := stamp_here(file)) and is_file(file) else ("", ())


@lru_cache(MOST_ENTRIES)
def _read_head(file: str, version: object) -> tuple[str, tuple[str, ...]]:
    """The text is searched and not parsed, so that a project that is broken further on is still found."""
    kind, names = None, []
    with suppress(InputError):
        kind = re.search(r'"format"\s*:\s*"(navscope-\w+)"', text := read_text(Path(file)))
        if re.search(r'"project"\s*:\s*\{\s*"format"', text):
            kind = None  # An autosave holds a project, but is no level.
        for found in re.finditer(r'"include"\s*:\s*(\[(?:\s*"(?:[^"\\]|\\.)*"\s*,?)*\s*\])', text) if kind else ():
            names += parse_json(found[1])
    folder = Path(file).parent
    return kind[1] if kind else "", tuple(identity(absolute(name, folder)) for name in names if "\0" not in name)
