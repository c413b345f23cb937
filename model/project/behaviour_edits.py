"""Edits to behaviours, to who has them, and to what their controllers sense."""

import re
from typing import Any

from ..declare.tree import replaced
from ..declare.words import fresh_name
from ..neuro import edits as neuro
from ..neuro.controller import SENSED_BY, SENSES, Controller, Input, NetworkController
from ..rules.behaviour import Agent, Behaviour
from .edits import Edit, add_named, add_selector
from .known_names import known_names
from .lengths import scaled_to_level
from .project import Project

# For each sense, this is the highest reading that usually matters, and whether readings are whole.
_USUAL: dict[str, tuple[float, bool]] = {
    "enemies": (5, True),
    "count": (5, True),
    "target_distance": (30, False),
    "time_since_hit": (10, False),
    "query_total": (5, False),
}


def add_behaviour(project: Project) -> Edit:
    """One that only chooses targets, by the project's first selector or a new one. `self` takes it if it is idle."""
    agent = project.entity(project.preview.agent)
    project = project if project.selectors else add_selector(project).project
    blank = scaled_to_level(Behaviour.parse({"selector": next(iter(project.selectors))}), project.level)
    project, path = add_named(project, "behaviours", "behaviour", blank)
    if agent is not None and agent.agent is None:
        project = with_behaviour(project, project.entity_index(agent.id), str(path[1]))
    return Edit(project, path)


def with_behaviour(project: Project, entity: int, name: str | None) -> Project:
    """The entity takes a shared behaviour without overrides, or else stops being an agent."""
    return replaced(project, ("entities", entity, "agent"), None if name is None else {"behaviour": name})


def with_own_copy(project: Project, entity: int) -> Project:
    """The entity acts as it did, but no longer follows a shared behaviour."""
    own = project.behaviour_of(project.entities[entity])
    return replaced(project, ("entities", entity, "agent"), own and Agent.acting_as(own))


def users_of(project: Project, behaviour: str) -> list[str]:
    return [one.id for one in project.entities if one.agent and one.agent.behaviour == behaviour]


def steered_by(project: Project, behaviour: Behaviour, controller: str | None) -> Behaviour:
    """An action keeps its query, or else takes the one of its own name."""
    actions = project.controllers[controller].actions if controller else ()
    queries = {action: behaviour.queries.get(action, action) for action in actions}
    kept = {action: query for action, query in queries.items() if query in project.queries}
    return behaviour.changed(controller=controller, queries=kept)


def going_by(behaviour: Behaviour, action: str, query: str | None) -> Behaviour:
    queries = behaviour.queries | {action: query}
    return behaviour.changed(queries={key: value for key, value in queries.items() if value is not None})


def queries_run_by(project: Project, behaviour: Behaviour) -> list[str]:
    """For its actions, and for its controller's inputs."""
    controller = project.controllers.get(behaviour.controller or "")
    names = [*behaviour.queries.values(), *(one.query for one in controller.inputs)] if controller else []
    return [name for name in dict.fromkeys(names) if name is not None and name in project.queries]


def with_param(behaviour: Behaviour, query: str, name: str, value: float | None) -> Behaviour:
    """With None, the parameter has the query's default again."""
    values = {key: one for key, one in (behaviour.params.get(query, {}) | {name: value}).items() if one is not None}
    return behaviour.changed(params={key: one for key, one in (behaviour.params | {query: values}).items() if one})


def variants(project: Project, query: str) -> dict[str, dict[str, float]]:
    """The parameters that each behaviour, and each entity that overrides any, runs the query with."""
    users = {f"the behaviour {name}": one for name, one in project.behaviours.items()}
    for entity in project.entities:
        if entity.agent and query in (entity.agent.params or ()) and (own := project.behaviour_of(entity)):
            users[f"the entity {entity.id}"] = own
    known = project.queries[query].params
    found = {
        who: {key: one for key, one in own.params.get(query, {}).items() if key in known} for who, own in users.items()
    }
    return {who: values for who, values in found.items() if values and query in queries_run_by(project, users[who])}


def with_sense(project: Project, controller: Controller, index: int, sense: str) -> Controller:
    """The input drops what only its old sense used, and starts with things that the project has."""
    old, keys = controller.inputs[index], SENSES[sense].keys
    if sense == old.sense:
        return controller
    starts = _starts(project, old)
    fields = {key: starts[key] if key in keys else None for key in SENSED_BY}
    fields |= {key: kept for key in keys if (kept := getattr(old, key)) is not None}
    top, whole = _usual(project, sense, fields["attribute"] or old.name)
    is_taught = isinstance(controller, NetworkController) and any(one.inputs[index] for one in controller.examples)
    if is_taught:  # Its examples are in the old range, so the reading is scaled to that.
        fields["scale"] = 1.0 if whole and top > 1 else float(f"{old.max / top:.3g}") or 1.0
    else:
        fields |= {"min": 0.0, "max": top, "whole": whole, "scale": 1.0}
    controller = replaced(controller, ("inputs", index), old.changed(sense=sense, **fields))
    if re.fullmatch(rf"(input|{old.sense})(_\d+)?", old.name) and sense != "attribute":
        return neuro.rename_input(controller, index, fresh_name(sense, controller.input_names))
    return controller


def _starts(project: Project, old: Input) -> dict[str, Any]:
    attributes = known_names(project, "attribute")
    return {
        "attribute": None if old.name in attributes else _first(attributes, "health"),
        "context": _first(list(project.contexts), "enemies") or "target",
        "within": 10 * project.level.navigation.scale(),
        "query": _first(list(project.queries)),
    }


def _first(names: list[str], preferred: str = "") -> str | None:
    return preferred if preferred in names else next(iter(names), None)


def _usual(project: Project, sense: str, attribute: str) -> tuple[float, bool]:
    if "attribute" in SENSES[sense].keys:
        return max([1.0, *(one.attributes.get(attribute, 0) for one in project.entities)]), False
    top, whole = _USUAL.get(sense, (1, True))
    return top * (project.level.navigation.scale() if sense == "target_distance" else 1), whole
