"""Loading, saving and exporting."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

from ..declare.errors import InputError, check_limit, located, raise_first, unknown
from ..declare.files import FILE_LIMIT, read_text, write_atomically
from ..declare.json_text import parse_json
from ..declare.tree import names_used
from ..rules.needs import queries_under, requirements_of
from ..rules.rules import Config, Rules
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
        check_limit(len(data), FILE_LIMIT, "bytes")  # it could not be opened again
    write_atomically(path, data, keep_backup=isinstance(rules, Project))


def config_of(
    project: Project,
    queries: Collection[str] | None = None,
    selectors: Collection[str] | None = None,
    controllers: Collection[str] | None = None,
) -> Config:
    """What is named, or everything if all three are None, with what it builds on. Anything half-built is refused."""
    if queries is None and selectors is None and controllers is None:
        queries, selectors, controllers = project.queries, project.selectors, project.controllers
    kept_queries = _chosen(project.queries, queries, "query")
    kept_selectors = _chosen(project.selectors, selectors, "selector")
    kept_controllers = _chosen(project.controllers, controllers, "controller")
    checks = [*map(project.scope().faults, kept_queries), *map(project.selector_faults, kept_selectors)]
    for faults in (*checks, *map(project.controller_faults, kept_controllers)):
        raise_first(faults)
    under = queries_under(project, [*kept_queries.values(), *kept_selectors.values()])
    kept_queries = _chosen(project.queries, under.union(kept_queries), "query")
    users = [*kept_queries.values(), *kept_selectors.values()]
    named = {name for user in users for _, name in names_used(user, "context")}
    config = Config.parse(
        {
            "name": project.name,
            "contexts": {name: one for name, one in project.contexts.items() if name in named},
            "queries": kept_queries,
            "selectors": kept_selectors,
            "controllers": kept_controllers,
        }
    )
    return config.changed(requires=requirements_of(config))


def _chosen(items: dict[str, Any], names: Collection[str] | None, noun: str) -> dict[str, Any]:
    for name in names or ():
        if name not in items:
            raise InputError(unknown(noun, name, items))
    return {name: item for name, item in items.items() if name in (names or ())}


def with_config(project: Project, config: Config) -> Project:
    """The project with the config's queries in place of its own. Its own contexts override the config's."""
    return project.changed(queries=config.queries, contexts=config.contexts | project.contexts)


def project_with(project: Project, config: Config) -> Project:
    """The project with all that the config holds, which replaces what has the same name. Its own contexts stay."""
    return project.changed(
        contexts=project.contexts | config.contexts | project.contexts,  # in the project's order
        queries=project.queries | config.queries,
        selectors=project.selectors | config.selectors,
        controllers=project.controllers | config.controllers,
    )
