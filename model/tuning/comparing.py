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
    if not (isinstance(old, Library) and isinstance(new, Library)):
        return Comparison(differences(old, new), {})
    found, tried, warnings = differences(old, new), {}, []
    paths, files = _users(new_path, old_path) if found else [], {identity(old_path), identity(new_path)}
    for path, title in zip(paths, titles_of(paths), strict=True):
        try:
            project = storage.load(Project, path, forgiving=True)
            if present := next((one for one in project.libraries if one.file in files), None):
                tried[title] = effects(using(project, present, old), using(project, present, new))
        except InputError as error:
            warnings.append(f"{title} could not be tried: {InputError(error.message, error.path)}")
    return Comparison(found, tried, warnings)


def _users(*libraries: Path) -> list[Path]:
    return next(filter(None, (users_of([identity(one)]) for one in libraries)), [])


def using(project: Project, present: Included, version: Library) -> Project:
    """The project with another version of one of its libraries."""
    present = next(one for one in split(project).libraries if one.file == present.file)
    project = following_renames(project, renames_between(present.library, version), {present.file})
    return with_libraries(project, [present.with_library(version.changed(include=present.library.include))])
