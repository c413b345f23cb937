"""The names that a form can offer for a field."""

from ..declare.hints import NameKind
from ..declare.tree import names_used
from ..world.entities import BUILT_IN_CONTEXTS
from ..world.events import ACTION_FINISHED, ATTACK_FINISHED, DAMAGED, TARGET_LOST, UNREACHABLE
from .project import Project


def known_names(project: Project, kind: NameKind) -> list[str]:
    """What the project offers for a field of this kind. Parameters belong to a query, not to the project."""
    match kind:
        case "context":
            return [*BUILT_IN_CONTEXTS, *project.contexts]
        case "query":
            return list(project.queries)
        case "controller":
            return list(project.controllers)
        case "behaviour":
            return list(project.behaviours)
        case "selector":
            return list(project.selectors)
        case "event":
            found = {UNREACHABLE, ACTION_FINISHED, ATTACK_FINISHED, DAMAGED, TARGET_LOST}
            found |= {name for _, name in names_used(project.simulation, kind)}
        case "entity":
            return [entity.id for entity in project.entities]
        case "scenario":
            return list(project.scenarios)
        case "door":
            return list(project.level.doors())
        case "attribute":
            found = {name for entity in project.entities for name in entity.attributes}
        case "param":
            return []
        case _:
            tagged = {"tag": project.entities, "obstacle tag": project.level.obstacles, "area tag": project.level.areas}
            found = {tag for one in tagged[kind] for tag in one.tags}
    used = (name for context in project.contexts.values() for _, name in names_used(context, kind))
    return sorted(found.union(used), key=str.casefold)
