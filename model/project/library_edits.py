"""Including libraries, and moving items between a project and its libraries."""

from pathlib import Path

from ..declare.errors import InputError, quoted
from ..declare.spec import Spec
from ..declare.tree import names_used, renamed, replaced, value_at
from ..declare.words import fresh_name
from ..rules.needs import items_under
from ..rules.rules import NAMED
from .edits import Edit
from .libraries import Included, Key, by_section
from .linking import home_of, identity, linked, read_library, short_name, split
from .project import Project
from .renaming import with_unwired_key
from .scenario_edits import in_every_scenario


def with_include(project: Project, path: Path) -> Project:
    """The project's own items give way to their equals in the library. Those that differ are then defined twice."""
    if (new := read_library(identity(path))).cause:
        raise InputError(new.cause, source=str(path))
    own, libraries = split(_including(project, new))
    shared = {key: item for one in libraries for key, item in one.library.items().items()}
    kept = {key: item for key, item in own.items().items() if item != shared.get(key)}
    return linked(own.model_copy(update=by_section(kept)), libraries)


def with_new_library(project: Project, path: Path) -> Project:
    """An empty one, whose file is written when the project is saved."""
    return _including(project, Included(file=identity(path)))


def _including(project: Project, new: Included) -> Project:
    own, libraries = split(project)
    if new.file in map(identity, own.include):
        return project
    return linked(own.changed(include=[*own.include, new.file]), [new, *libraries])


def without_include(project: Project, file: str) -> Project:
    """What names its items shows them as missing."""
    own, libraries = split(project)
    return linked(own.changed(include=[one for one in own.include if identity(one) != file]), libraries)


def foundations(project: Project, key: Key) -> dict[Key, Spec]:
    """An item and all that it builds on, with what its muted parts name."""
    items, found, waiting = project.items(), dict[Key, Spec](), [key]
    while waiting:
        if (key := waiting.pop()) in items and key not in found:
            found[key] = items[key]
            waiting += [(section, name) for section, noun in NAMED.items() for _, name in names_used(items[key], noun)]
    return found


def moved_to_library(project: Project, key: Key, file: str) -> Project:
    """It takes along the project's own items that it builds on, but a context that overrides another stays."""
    own, libraries = split(project)
    target = next(one for one in libraries if one.file == file)
    if target.cause:
        raise InputError(f"{target.name} was not read: {target.cause}")
    moving, include = dict[Key, Spec](), list(target.library.include)
    for one, item in foundations(project, key).items():
        source = next((library for library in libraries if library.defines(*one)), None)
        if source is None or (one == key and source is target and key[0] == "contexts"):
            moving[one] = item
        elif one == key or (one[0] != "contexts" and home_of(project, one) is None):
            raise InputError(f"{source.name} already has a {NAMED[one[0]]} called {quoted(one[1])}")
        elif source.file not in _reach(libraries, [file, *include]):
            if file in _reach(libraries, [source.file]):
                needs = f"it builds on {quoted(one[1])} in {short_name(source.file)}, which includes {target.name}"
                raise InputError(f"{needs}; move it to {source.name} instead")
            include.append(source.file)
    library = target.library.holding(target.library.items() | moving).changed(include=include)
    kept = {one: item for one, item in own.items().items() if one not in moving}
    return linked(own.model_copy(update=by_section(kept)), [*libraries, target.with_library(library)])


def _reach(libraries: tuple[Included, ...], files: list[str]) -> set[str]:
    """These files, and all that they include."""
    includes, found, waiting = {one.file: one.library.include for one in libraries}, set[str](), list(files)
    while waiting:
        if (file := identity(waiting.pop())) not in found:
            found.add(file)
            waiting += includes.get(file, ())
    return found


def with_local_copy(project: Project, key: Key) -> Edit:
    """Copy a shared item and the shared ones that it builds on, and have the project use the copies.

    A context overrides the library's. All else needs a new name, and so does a context that names such a copy.
    """
    copies = {one: item for one, item in foundations(project, key).items() if home_of(project, one)}
    taken, names = {name for _, name in project.items()}, dict[Key, str]()
    for (section, name), item in copies.items():
        builds_on_rules = any(one != "contexts" for one, _ in items_under(project, [item]))
        if section != "contexts" or builds_on_rules:
            taken.add(names.setdefault((section, name), fresh_name(f"{name}_local", taken)))
    own, libraries = split(project)
    items = own.items() | {(one[0], names.get(one, one[1])): item for one, item in copies.items()}
    own = own.model_copy(update=by_section(items))
    for (section, old), new in names.items():
        own = renamed(own, NAMED[section], old, new)
        own = with_unwired_key(own, (section, old), new) if section in ("queries", "selectors") else own
    copied = in_every_scenario(linked(own, libraries), lambda one: _with_variants_kept(one, names))
    return Edit(copied, (key[0], names.get(key, key[1])))


def _with_variants_kept(project: Project, names: dict[Key, str]) -> Project:
    """An agent whose shared behaviour still runs the original query goes on setting that one's parameters."""
    originals = {new: old for (section, old), new in names.items() if section == "queries"}
    for index, entity in enumerate(project.entities):
        if entity.agent and entity.agent.params and home_of(project, ("behaviours", entity.agent.behaviour or "")):
            path = ("entities", index, "agent", "params")
            both = {originals.get(query, query): values for query, values in entity.agent.params.items()}
            project = replaced(project, path, both | value_at(project, path))
    return project


def local_foundations(project: Project) -> list[tuple[Key, Key]]:
    """Shared items that name one of the project's own, which other levels lack. Each level may supply a context."""
    return [
        (key, (section, name))
        for key, item in (project.items().items() if project.libraries else ())
        if home_of(project, key)
        for section, noun in NAMED.items()
        for name in dict.fromkeys(name for _, name in names_used(item, noun))
        if section != "contexts" and name in getattr(project, section) and not home_of(project, (section, name))
    ]
