"""The projects that a command's arguments stand for."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from ...model.declare.errors import InputError
from ...model.declare.files import exists, is_folder
from ...model.project.linking import identity
from ...model.project.users import is_library, users_of
from ...model.tuning.marking import projects_in


def files_named(given: Sequence[Path]) -> list[Path]:
    return list({os.path.realpath(path): path for one in given for path in _files(one)}.values())


def projects_named(given: Sequence[Path]) -> list[Path]:
    """A library stands for the projects that use it, unless projects are named too, as a wildcard does."""
    files = files_named(given)
    if projects := [one for one in files if not is_library(one)]:
        return projects
    if not (users := users_of([identity(one) for one in files])):
        raise InputError(
            "this is a library, and no project near it includes it; name the projects", source=str(files[0])
        )
    return [one.relative_to(Path.cwd()) if one.is_relative_to(Path.cwd()) else one for one in users]


def _files(given: Path) -> list[Path]:
    """Windows leaves wildcards to the program. A folder stands for the projects in it."""
    if is_folder(given):
        found = projects_in(given)
    elif not exists(given) and {"*", "?"} & set(str(given)):
        pattern = str(given).replace("[", "[[]")  # Brackets are plain letters on Windows.
        found = [Path(name) for name in sorted(glob.glob(pattern), key=str.casefold)]  # noqa: PTH207
    else:
        return [given]
    if not found:
        raise InputError("no project is found there", source=str(given))
    return found
