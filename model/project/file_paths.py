"""The paths of other files, which follow a project when its folder is moved, shared or opened on another system."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TypeVar

from ..declare.files import is_on_another_computer
from ..declare.hints import File
from ..declare.spec import Spec
from ..declare.tree import replaced, walk

S = TypeVar("S", bound=Spec)


def with_absolute_paths(spec: S, file: Path) -> S:
    """What was read from `file`, as it is kept in memory."""
    return _with_paths(spec, absolute, file)


def with_relative_paths(spec: S, file: Path) -> S:
    """What is kept in memory, as it is written to `file`."""
    return _with_paths(spec, _relative, file)


def _with_paths(spec: S, convert: Callable[[str, Path], str], file: Path) -> S:
    folder = Path(os.path.realpath(file)).parent
    for place, hint, text in walk(spec):
        if isinstance(hint, File) and text:
            spec = replaced(spec, place, convert(text, folder))
    return spec


def absolute(text: str, folder: Path) -> str:
    text = text.replace("\\", "/")
    is_rooted = PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()
    if is_rooted and not Path(text).is_absolute():
        return text  # The path is another system's, and must still work there.
    if is_on_another_computer(text):
        return text  # Its forward slashes tell it from a path that the user has chosen, or one beside the project.
    return os.path.normpath(folder / text)


def _relative(text: str, folder: Path) -> str:
    if Path(text).is_absolute() and not is_on_another_computer(text):
        # The file may have been chosen through a link to the project's folder.
        ways = [way for spelling in (text, os.path.realpath(text)) if (way := _way(folder, spelling))]
        text = min(ways, key=lambda way: Path(way).parts.count(".."), default=text)
    return text.replace("\\", "/")


def _way(folder: Path, file: str) -> str | None:
    try:
        return os.path.relpath(file, folder)
    except ValueError:  # The file is on another drive.
        return None
