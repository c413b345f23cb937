"""Keeping expectations in step with edits to what they name, where `renamed` cannot: map keys and option names."""

from collections.abc import Collection

from ..declare.tree import with_key_renamed
from .expectations import BY_ENTITY, AnsweredBy, Expectation
from .project import Project


def follow_entity_rename(project: Project, old: str, new: str) -> Project:
    def following(one: Expectation) -> Expectation:
        for field in BY_ENTITY:
            if old in (items := getattr(one, field)):
                one = one.changed(**{field: with_key_renamed(items, old, new)})
        return one

    return project.changed(expectations=list(map(following, project.expectations)))


def follow_option_rename(project: Project, query: str, old: str, new: str) -> Project:
    following = [
        one.changed(option=new) if isinstance(one, AnsweredBy) and (one.query, one.option) == (query, old) else one
        for one in project.expectations
    ]
    return project.changed(expectations=following)


def forget_entities(project: Project, names: Collection[str]) -> Project:
    """Situations lose deleted entities. An expectation about one stays, and fails, until the designer decides."""

    def forgetting(one: Expectation) -> Expectation:
        maps = {
            field: {key: item for key, item in getattr(one, field).items() if key not in names} for field in BY_ENTITY
        }
        lists = {
            field: [name for name in listed if name not in names]
            for field in ("present", "absent")
            if (listed := getattr(one, field, None))
        }
        return one.changed(**maps, **lists)

    return project.changed(expectations=list(map(forgetting, project.expectations)))
