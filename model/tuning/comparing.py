"""Comparing two files: what differs, and what that does on each level."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..declare.errors import InputError, located, raise_first
from ..project import storage
from ..project.differences import Difference, differences
from ..project.following import following_renames, renames_between
from ..project.libraries import Included, Library
from ..project.linking import identity, linked, split, with_libraries
from ..project.project import Project
from ..project.users import titles_of, users_of
from ..rules.rules import Rules
from .effects import Effect, effects
from .fits import Report


class Comparison(NamedTuple):
    differences: list[Difference]
    effects: dict[str, list[Effect]]  # They are listed by level.
    warnings: Sequence[str] = ()


def compare_projects(old: Project, new: Project, title: str, report: Report = lambda _: None) -> Comparison:
    """A copy that was taken out of its folder, as git makes one, borrows the libraries of the new version."""
    warnings = []
    ours = {one.name: one.file for one in new.libraries}
    if lost := [one for one in old.libraries if one.digest is None and one.name in ours]:
        files = {one.file: ours[one.name] for one in lost}
        own = split(old).own
        old = linked(
            own.changed(include=[files.get(identity(file), file) for file in own.include]), split(new).libraries
        )
        warnings += [f"{one.name} is not beside the old version, so the new version's is used for both" for one in lost]
    raise_first(old.library_faults())
    found = differences(old, new)
    try:
        return Comparison(found, {title: effects(old, new, report)}, warnings)
    except InputError as error:
        return Comparison(found, {}, [*warnings, f"what it does could not be tried: {error}"])


def compare_files(old_path: Path, new_path: Path) -> Comparison:
    old, new = storage.load_rules(old_path, forgiving=True), storage.load_rules(new_path)
    if type(old) is not type(new):
        kinds = f"this is a {new.title.lower()}, and {old_path} is a {old.title.lower()}"
        raise InputError(f"{kinds}; compare two of one kind", source=str(new_path))
    if isinstance(old, Project) and isinstance(new, Project):
        with located(source=str(old_path)):
            return compare_projects(old, new, new_path.name)
    found, tried, warnings = differences(old, new), {}, []
    paths = _users(new_path, old_path) if isinstance(new, Library) and found else []
    for path, title in zip(paths, titles_of(paths), strict=True):
        try:
            project = storage.load(Project, path, forgiving=True)
            before, after = (_using(project, {old_path, new_path}, one) for one in (old, new))
            tried[title] = effects(before, after)
        except InputError as error:
            warnings.append(f"{title} could not be tried: {InputError(error.message, error.path)}")
    return Comparison(found, tried, warnings)


def _users(*libraries: Path) -> list[Path]:
    return next(filter(None, (users_of([identity(one)]) for one in libraries)), [])


def _using(project: Project, files: set[Path], version: Rules) -> Project:
    """The project with this version of whichever of the two files it includes."""
    assert isinstance(version, Library)
    present = next(one for one in project.libraries if one.file in map(identity, files))
    project = following_renames(project, renames_between(present.library, version), {present.file})
    library = version.changed(include=present.library.include)
    return with_libraries(project, [Included(file=present.file, library=library)])
