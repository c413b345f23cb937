"""Loading, saving and exporting."""

from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from ..declare.errors import InputError, check_limit, located, raise_first, unknown
from ..declare.files import FILE_LIMIT, read_text, write_atomically
from ..declare.json_text import parse_json
from ..declare.spec import Spec
from ..declare.tree import names_used
from ..rules.needs import items_under, requirements_of
from ..rules.rules import SECTIONS, Config, Rules
from ..rules.text import from_data, from_text, to_text
from .file_paths import with_absolute_paths, with_relative_paths
from .project import Project

R = TypeVar("R", bound=Rules)


def load(kind: type[R], path: Path) -> R:
    with located(source=str(path)):
        return with_absolute_paths(from_text(kind, read_text(path)), path)


def load_rules(path: Path) -> Rules:
    """A project or a config, whichever the file is."""
    with located(source=str(path)):
        data = parse_json(read_text(path))
        is_project = isinstance(data, dict) and (data.get("format") == Project.FORMAT or "level" in data)
        return with_absolute_paths(from_data(Project if is_project else Config, data), path)


def save(rules: Rules, path: Path) -> None:
    """A project's previous file stays beside it as a backup. Callers ask `overwriting` first."""
    with located(source=str(path)):
        data = to_text(with_relative_paths(rules, path)).encode("utf-8")
        check_limit(len(data), FILE_LIMIT, "bytes")  # A larger file could not be opened again.
    write_atomically(path, data, keep_backup=isinstance(rules, Project))


def config_of(project: Project, **chosen: Collection[str] | None) -> Config:
    """What is named by section, or else everything, with what it builds on. Anything half-built is refused."""
    if all(names is None for names in chosen.values()):
        chosen = {section: getattr(project, section) for section in SECTIONS}
    kept: dict[tuple[str, str], Spec] = {}
    for section, names in chosen.items():
        for name in names or ():
            if name not in (items := getattr(project, section)):
                raise InputError(unknown(SECTIONS[section], name, items))
            raise_first(project.faults_of(section, name))
            kept[section, name] = items[name]
    kept |= items_under(project, kept.values())
    # A muted part keeps its contexts too, so that it can be switched on in the file.
    keys = {*kept, *(("contexts", name) for item in kept.values() for _, name in names_used(item, "context"))}
    sections = {
        section: {name: item for name, item in getattr(project, section).items() if (section, name) in keys}
        for section in ("contexts", *SECTIONS)
    }
    config = Config.parse({"name": project.name} | sections)
    return config.changed(requires=requirements_of(config))


def with_config(project: Project, config: Config) -> Project:
    """The project with the config's queries in place of its own. Its own contexts override the config's."""
    return project.changed(queries=config.queries, contexts=config.contexts | project.contexts)


def project_with(project: Project, config: Config) -> Project:
    """The project with all that the config holds, which replaces what has the same name. Its own contexts stay."""
    return project.changed(
        # The project's contexts win, and keep their order.
        contexts=project.contexts | config.contexts | project.contexts,
        **{section: getattr(project, section) | getattr(config, section) for section in SECTIONS},
    )
