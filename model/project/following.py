"""Bringing a project up to date with what was done to its libraries elsewhere."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from ..declare.errors import InputError
from ..declare.tree import find
from ..neuro.edits import rename_action
from . import edits, renaming
from .expectation_edits import follow_option_rename
from .fit_limit_edits import limit_of, with_limit
from .libraries import Included, Key, Library, Rename
from .linking import home_of, split, with_libraries
from .project import Project


def renames_since(saved: Sequence[Rename], now: Sequence[Rename]) -> list[Rename]:
    """What leads from one log to the other. Those that were saved and then undone come first, reversed."""
    pairs = enumerate(zip(saved, now, strict=False))
    same = next((place for place, (one, other) in pairs if one != other), min(len(saved), len(now)))
    return [*(one.undone() for one in reversed(saved[same:])), *now[same:]]


def following_renames(project: Project, renames: Iterable[Rename], files: Collection[str]) -> Project:
    """The project after those of the renames that concern it, which are those that reach one of these libraries."""
    log = project.renames
    for rename in renames:
        if rename.path[0] == "attributes" or len(rename.path) == 2:
            project = _after_a_whole_rename(project, rename, files)
        elif (home := home_of(project, rename.path)) and home.file in files:
            project = _with_part_renamed(project, rename)
    return project.model_copy(update={"renames": log})


def _after_a_whole_rename(project: Project, rename: Rename, files: Collection[str]) -> Project:
    def renamed_to(new: str) -> Project:
        if rename.path[0] == "attributes":
            return renaming.with_attribute_renamed(project, rename.path[1], new)
        return renaming.with_item_renamed(project, rename.path[0], rename.path[1], new)

    # The trial takes a name that cannot be taken, so that a clash is an error only where the rename matters.
    is_felt = any(one.file in files for one in renaming.changed_libraries(project, renamed_to("\0")))
    return renamed_to(rename.new) if is_felt else project


def _with_part_renamed(project: Project, rename: Rename) -> Project:
    (section, name, part, old), new = rename.path, rename.new
    if part == "params":
        is_there = find(project, rename.path) is not None
        return renaming.with_param_renamed(project, (section, name), old, new) if is_there else project
    if part == "options":
        return follow_option_rename(project, name, old, new)
    if part == "tests":
        limit = limit_of(project, name, old)
        others = project.changed(fit_limits=[one for one in project.fit_limits if one is not limit])
        return with_limit(others, limit.changed(test=new)) if limit in project.fit_limits else project
    if old not in (controller := project.controllers[name]).actions:
        return project
    return edits.with_controller(
        project, name, rename_action(controller, controller.actions.index(old), new), {old: new}
    )


def renames_between(old: Library, new: Library) -> list[Rename]:
    """An item that has gone, where an equal one has come, is taken to have been renamed."""
    before, after = old.items(), new.items()
    come, found = {key: item for key, item in after.items() if key not in before}, []
    for key in (key for key in before if key not in after):
        if twin := next((one for one, item in come.items() if one[0] == key[0] and item == before[key]), None):
            found.append(Rename(path=key, new=twin[1]))
            del come[twin]
    return found


def _renamed(library: Library, renames: Iterable[Rename]) -> Library:
    """An item whose references merely followed a rename then counts as unchanged."""
    for one in renames:
        library = renaming.with_name(library, one.path[0], one.path[1], one.new)
    return library


def clashes(ours: Library, old: Library, theirs: Library) -> list[Key]:
    """The items that both sides have changed, and not alike."""
    renames = renames_between(old, theirs)
    mine, base, other = _renamed(ours, renames).items(), _renamed(old, renames).items(), theirs.items()
    return [
        key
        for key in base | mine | other
        if base.get(key) not in (mine.get(key), other.get(key)) and mine.get(key) != other.get(key)
    ]


def with_their_changes(project: Project, old: Included, new: Included) -> Project:
    """The project with each item that differs between two versions of a library as the new one has it."""
    if all(one.file != old.file for one in project.libraries):
        return project
    renames = renames_between(old.library, new.library)
    with suppress(InputError):  # The project has that name already, which is then said to be defined twice.
        project = following_renames(project, renames, {old.file})
        old = old.with_library(_renamed(old.library, renames))
    ours = next(one.library for one in split(project).libraries if one.file == old.file)
    items = _merged(ours.items(), old.library.items(), new.library.items())
    heads = (
        {key: one.fields()[key] for key in ("$schema", "name", "include")} for one in (ours, old.library, new.library)
    )
    return with_libraries(project, [new.with_library(Library.parse(_merged(*heads)).holding(items))])


def _merged(ours: dict[Any, Any], old: dict[Any, Any], theirs: dict[Any, Any]) -> dict[Any, Any]:
    chosen = {key: (ours if old.get(key) == theirs.get(key) else theirs).get(key) for key in theirs | ours}
    return {key: value for key, value in chosen.items() if value is not None}


def sharing(level: Project, libraries: Sequence[Included], renames: Iterable[Rename]) -> Project:
    """Another level, read from disk, as it will be once these libraries are saved and the renames passed on."""
    return with_libraries(following_renames(level, renames, {one.file for one in libraries}), libraries)
