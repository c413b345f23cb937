"""Loading, saving and exporting."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from ..declare.errors import InputError, check_limit, located, raise_first, unknown
from ..declare.files import FILE_LIMIT, read_bytes, read_text, write_atomically
from ..declare.hints import Unsaved
from ..declare.json_text import parse_json
from ..declare.notes import without_notes
from ..declare.spec import Spec
from ..declare.tree import names_used
from ..rules.needs import items_under, requirements_of
from ..rules.rules import SECTIONS, Config, Rules
from ..rules.text import VERSIONS, from_data, to_text
from .file_paths import with_absolute_paths, with_relative_paths
from .libraries import Library
from .linking import linked, naming_libraries, split
from .project import Project

R = TypeVar("R", bound=Rules)


def load(kind: type[R], path: Path, forgiving: bool = False) -> R:
    """A project comes with its libraries. If `forgiving`, what is wrong with those is left among its faults."""
    with located(source=str(path)):
        return _read(kind, parse_json(read_text(path)), path, forgiving)


def load_rules(path: Path, forgiving: bool = False) -> Rules:
    """A project, a library or a config, whichever the file is."""
    with located(source=str(path)):
        data = parse_json(read_text(path))
        keys = data if isinstance(data, dict) else {}
        kind = Library if keys.get("format") == Library.FORMAT else Config
        is_project = keys.get("format") == Project.FORMAT or "level" in keys
        return _read(Project if is_project else kind, data, path, forgiving)


def _read(kind: type[R], data: Any, path: Path, forgiving: bool) -> R:
    saved = [key for key, slot in kind.slots().items() if not isinstance(slot.hint, Unsaved)]
    if isinstance(data, dict) and data.get("format") == kind.FORMAT and data.get("version") in VERSIONS:
        for key in (key for key in data if key not in (*saved, "format", "version")):
            raise InputError(unknown("key", key, saved), (key,))
    rules = with_absolute_paths(from_data(kind, data), path)
    if isinstance(rules, Project):
        rules = linked(rules)
        raise_first(() if forgiving else rules.library_faults())
    return cast(R, rules)


def own_part(project: Project) -> Project:
    """What its own file holds."""
    return split(project).own.in_scenario(None).model_copy(update={"renames": ()})


def content_of(rules: Rules, path: Path) -> bytes:
    """What saving it there would write."""
    with located(source=str(path)):
        rules = own_part(rules) if isinstance(rules, Project) else rules
        data = to_text(with_relative_paths(rules, path)).encode("utf-8")
        check_limit(len(data), FILE_LIMIT, "bytes")  # A larger file could not be opened again.
    return data


def holds(path: Path, content: bytes) -> bool:
    """Whether the file already says this, however it is laid out."""
    with suppress(InputError):
        return read_bytes(path) == content or content_of(load_rules(path, forgiving=True), path) == content
    return False


def save(rules: Rules, path: Path) -> None:
    """One file, and not its libraries. Unless it is a config, the previous one stays as a backup.

    Callers ask `overwriting` first.
    """
    write_atomically(path, content_of(rules, path), keep_backup=not isinstance(rules, Config))


def config_of(project: Project, **chosen: Collection[str] | None) -> Config:
    """What is named by section, or else everything, with what it builds on. Anything half-built is refused."""
    raise_first(project.library_faults())
    if all(names is None for names in chosen.values()):
        chosen = {section: getattr(project, section) for section in SECTIONS}
    kept: dict[tuple[str, str], Spec] = {}
    for section, names in chosen.items():
        for name in names or ():
            if name not in (items := getattr(project, section)):
                raise InputError(unknown(SECTIONS[section], name, items))
            with naming_libraries(project):
                raise_first(project.faults_of(section, name))
            kept[section, name] = items[name]
    kept |= items_under(project, kept.values())
    # A muted part keeps its contexts too, so that it can be switched on in the file.
    keys = {*kept, *(("contexts", name) for item in kept.values() for _, name in names_used(item, "context"))}
    sections = {
        section: {name: item for name, item in getattr(project, section).items() if (section, name) in keys}
        for section in ("contexts", *SECTIONS)
    }
    config = without_notes(Config.parse({"name": project.name} | sections))
    return config.changed(requires=requirements_of(config))


def with_config(project: Project, config: Config) -> Project:
    """The project with the config's queries in place of its own. Its own contexts override the config's."""
    return project.changed(queries=config.queries, contexts=config.contexts | project.contexts)


def project_with(project: Project, config: Rules) -> Project:
    """The project with all that the config holds, which replaces what has the same name. Its own contexts stay."""
    return project.changed(
        # The project's contexts win, and keep their order.
        contexts=project.contexts | config.contexts | project.contexts,
        **{section: getattr(project, section) | getattr(config, section) for section in SECTIONS},
    )
