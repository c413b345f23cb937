"""Who belongs to which group, and so who fights beside whom."""

from collections.abc import Collection

from ..declare.tree import names_used, replaced
from ..rules.behaviour import Behaviour
from ..world.entities import Group, ListContext, TagContext, sources_of
from .project import Project
from .scenario_edits import in_every_scenario


def with_tag(project: Project, tag: str, names: Collection[str], is_on: bool = True) -> Project:
    """These entities get the tag, or lose it, in every scenario that has them."""

    def change(staged: Project) -> Project:
        for index, one in enumerate(staged.entities):
            if one.id in names and (tag in one.tags) != is_on:
                tags = [*one.tags, tag] if is_on else [other for other in one.tags if other != tag]
                staged = replaced(staged, ("entities", index, "tags"), tags)
        return staged

    return in_every_scenario(project, change)


def with_member(project: Project, group: str, name: str, is_in: bool = True) -> Project:
    context = project.contexts[group]
    if isinstance(context, TagContext):
        return with_tag(project, context.tag, [name], is_in)
    assert isinstance(context, ListContext)
    others = [one for one in context.entities if one != name]
    return replaced(project, ("contexts", group, "entities"), [*others, name] if is_in else others)


def changes_of_side(project: Project, name: str, behaviour: str) -> dict[str, bool]:
    """The groups that an entity joins (True) or leaves, so that a squad that it is added to does not fight it.

    A squad is a group without self that the behaviour reads, and that holds all who have the behaviour.
    """
    entity, shared = project.entity(name), project.behaviours[behaviour]
    if entity is None or name == project.preview.target or shared.selector not in project.selectors:
        return {}
    users = [one for one in project.entities if one.agent and one.agent.behaviour == behaviour and one is not entity]
    groups, foes = _groups_read(project, shared), project.selectors[shared.selector].candidates
    squads = [key for key, one in groups.items() if key != foes and one.without_self and all(map(one.holds, users))]
    wanted = dict.fromkeys(squads, True)
    if squads and foes in groups and not any(map(groups[foes].holds, users)):
        wanted[foes] = False
    return {key: is_in for key, is_in in wanted.items() if groups[key].holds(entity) != is_in}


def _groups_read(project: Project, behaviour: Behaviour) -> dict[str, Group]:
    queries = (project.queries[one] for one in behaviour.queries.values() if one in project.queries)
    named = (
        name for one in (project.selectors[behaviour.selector], *queries) for _, name in names_used(one, "context")
    )
    sources = (sources_of(name, project.contexts)[-1] for name in named)
    return {name: one for name in sources if isinstance(one := project.contexts.get(name), Group)}
