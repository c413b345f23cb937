"""The project that a recording is looked at in."""

from contextlib import suppress

import numpy as np

from ..declare.errors import InputError
from ..project.entities import PlacedEntity
from ..project.project import Project
from ..rules.behaviour import Agent
from ..rules.rules import NAMED, SECTIONS, Rules
from ..world.entities import Entity, ListContext
from ..world.units import COORDINATE_LIMIT
from .survey import Survey

MARGIN = 8.0  # A project that is made for a recording reaches this far beyond where anyone stood.
MOST_CELLS_ACROSS = 200


def belongs_with(survey: Survey, project: Project) -> bool:
    """Whether the project has any of the rules that the recording ran."""
    config = survey.recording.rules(survey.recording.latest_rules).config
    return any(name in getattr(project, section) for section in SECTIONS for name in getattr(config, section))


def project_of(survey: Survey, name: str) -> Project:
    """The recording's latest rules and its entities, on an empty level."""
    config = survey.recording.rules(survey.recording.latest_rules).config
    low, high = (survey.low, survey.high) if survey.cast else (np.zeros(2), np.zeros(2))
    low, high = (np.clip(one, -COORDINATE_LIMIT, COORDINATE_LIMIT) for one in (low - MARGIN, high + MARGIN))
    cell = max(float(np.ceil((high - low).max() / MOST_CELLS_ACROSS)), 1.0)
    level = {"bounds": [*np.floor(low).tolist(), *np.ceil(high).tolist()], "navigation": {"type": "grid", "cell": cell}}
    project = Project.parse({"name": name, "level": level} | {section: getattr(config, section) for section in NAMED})
    # A context may list an entity that never came, and a project must have all that it lists.
    listed = [
        one for context in config.contexts.values() if isinstance(context, ListContext) for one in context.entities
    ]
    absent = [PlacedEntity.parse({"id": one, "position": low.tolist()}) for one in dict.fromkeys(listed)]
    entities = {one.id: one for one in absent} | {one.id: one for one in cast_of(survey, project)}
    preview = {"agent": next(filter(None, survey.parts), None)} if survey.cast else {}
    return project.changed(entities=list(entities.values()), preview=preview)


def cast_of(survey: Survey, project: Project) -> tuple[PlacedEntity, ...]:
    """The project's entities, and then those that only the recording has. Each agent has the rules that it ran."""
    own, recorded = {one.id: one for one in project.entities}, survey.cast
    return tuple(
        (own.get(name) or _placed(recorded[name])).model_copy(
            update={"route": None, "agent": _agent(survey, name, project)}
        )
        for name in own | recorded
    )


def _placed(entity: Entity) -> PlacedEntity:
    return PlacedEntity.model_construct(**entity.__dict__)


def _agent(survey: Survey, name: str, rules: Rules) -> Agent | None:
    uses = survey.parts[name].uses.copy() if name in survey.parts else {}
    if uses.get("behaviour") in rules.behaviours:
        return Agent.parse({"behaviour": uses["behaviour"]})
    if uses.get("selector") not in rules.selectors:
        return None
    controller, queries = rules.controllers.get(uses.get("controller", "")), {}
    with suppress(InputError, KeyError):
        recorded = survey.recording.rules(survey.recording.latest_rules).config.behaviours[uses["behaviour"]].queries
        actions = controller.actions if controller else ()
        queries = {action: query for action, query in recorded.items() if action in actions and query in rules.queries}
    return Agent.parse(
        {"selector": uses["selector"], "controller": controller and uses["controller"], "queries": queries}
    )
