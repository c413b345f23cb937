"""Keeping expectations in step with edits to what they name, where `renamed` cannot: map keys, options and actions."""

from collections.abc import Collection, Mapping

from ..declare.tree import with_key_renamed
from ..neuro.controller import Controller
from .controller_expectations import OnController
from .expectations import BY_ENTITY, AnsweredBy, Does, Expectation
from .linking import logged
from .project import Project
from .scenario_edits import is_in_front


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
    return logged(project.changed(expectations=following), ("queries", query, "options", old), new)


def follow_action_renames(project: Project, controller: str, new_names: Mapping[str, str]) -> Project:
    """An expectation of an action that was deleted stays, and fails, until the designer decides."""
    following = [
        one.changed(does=new_names.get(one.does, one.does))
        if isinstance(one, Does) and one.controller_in(project, project.entities) == controller
        else one
        for one in project.expectations
    ]
    return project.changed(expectations=following) if new_names else project


def follow_controller_edit(project: Project, name: str, before: Controller, new_actions: Mapping[str, str]) -> Project:
    """An input has been renamed if its name alone differs among the inputs' names."""
    old, new = before.input_names, project.controllers[name].input_names
    inputs = {one: other for one, other in zip(old, new, strict=False) if one != other}
    inputs = inputs if len(inputs) == 1 and len(old) == len(new) else {}
    following = [
        one.following(inputs, new_actions) if isinstance(one, OnController) and one.controller == name else one
        for one in project.expectations
    ]
    return project.changed(expectations=following) if inputs or new_actions else project


def forget_entities(project: Project, names: Collection[str]) -> Project:
    """Situations lose deleted entities. An expectation about one stays, and fails, until the designer decides."""

    def forgetting(one: Expectation) -> Expectation:
        if not is_in_front(project, one):
            return one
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
