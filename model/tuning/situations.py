"""An expectation's situation: capturing it, setting it up again, and restoring it into the project."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..declare.errors import InputError, quoted
from ..declare.tree import updated
from ..declare.words import fresh_name
from ..history.moment import Moment
from ..project.edits import with_selector, without_entities
from ..project.entities import PlacedEntity
from ..project.expectations import BY_ENTITY, EXPECTATIONS, Expectation, OnAgent, OnMoment, OnQuery, OnSelector
from ..project.project import Project
from ..query.situation import Situation
from ..scene import query_name, situation_of
from ..simulation.playthrough import Playthrough
from ..world.entities import Entity, QueryContext
from .recorded import recorded_situation

if TYPE_CHECKING:
    from ..level.world import LevelWorld


def _is_a(base: type[Expectation], expected: Mapping[str, Any]) -> bool:
    return any(issubclass(member, base) for kind, member in EXPECTATIONS.members.items() if kind in expected)


def capture(
    project: Project,
    world: "LevelWorld",
    expected: Mapping[str, Any],
    moment: Moment | None = None,
    amend: Callable[[Situation], Situation] | None = None,
) -> Expectation:
    """A new expectation in the present situation, which later edits to entities then leave alone.

    `expected` is as in the file, such as {"inside": polygon}. The name, query or selector may be left out.
    Parameters are not captured, since their defaults are part of what is being tuned.
    `amend` is what the view on show changes in a query's situation.
    """
    start = _placed(project.entities) | {"agent": project.preview.agent, "seed": project.preview.seed}
    start["scenario"] = project.scenario
    if moment is not None and moment.situation.agent is not None:
        start["agent"] = moment.situation.agent.id
    if _is_a(OnAgent, expected):
        if not project.is_living(project.entity(expected.get("agent", start["agent"]))):
            raise InputError("this expectation needs an agent (self) that has a controller")
        fields = start | ({"time": moment.situation.time if moment else 0} if _is_a(OnMoment, expected) else {})
    elif _is_a(OnSelector, expected):
        fields = start | {"selector": expected.get("selector") or _selector_of(project, start["agent"])}
        fields |= {"time": moment.situation.time if moment else 0} if "chooses" in expected else {}
    else:
        query = query_name(project, expected.get("query"))
        now = moment.situation if moment else situation_of(project, world)
        fields = start | {"query": query} | _as_asked(project, query, amend(now) if amend else now, moment is not None)
    expectation = EXPECTATIONS.parse({"name": "expectation"} | fields | dict(expected))
    name = expected.get("name") or expectation.title.lower()
    return expectation.changed(name=fresh_name(name, {one.name for one in project.expectations}))


def with_entities(project: Project, expectation: Expectation, names: Collection[str]) -> Expectation:
    """The expectation with these entities, placed as in the project unless it still knows where they stood."""
    placed = _placed([one for one in project.entities if one.id in names])
    fields = {field: placed[field] | getattr(expectation, field) for field in BY_ENTITY}
    if expectation.present is not None:
        fields["present"] = list(dict.fromkeys([*expectation.present, *placed["present"]]))
    if isinstance(expectation, OnQuery):
        fields["absent"] = [name for name in expectation.absent if name not in names]
    return expectation.changed(**fields)


def without_entity(project: Project, expectation: Expectation, name: str) -> Expectation:
    others = [one for one in expectation.cast(project.entities) if one != name]
    if isinstance(expectation, OnQuery):
        return expectation.changed(absent=[*expectation.absent, name])
    if name in (changed := expectation.changed(present=others)).cast(project.entities):
        raise InputError(f"this expectation is about {quoted(name)}, who cannot be left out")
    return changed


def _selector_of(project: Project, agent: str | None) -> str:
    if (behaviour := project.behaviour_of(project.entity(agent))) is None:
        raise InputError("this expectation needs an agent (self) that has a selector")
    return behaviour.selector


def _placed(entities: Sequence[Entity]) -> dict[str, Any]:
    return {
        "present": [one.id for one in entities],
        "positions": {one.id: one.position for one in entities},
        "facings": {one.id: one.facing for one in entities},
        "attributes": {one.id: one.attributes for one in entities if one.attributes},
    }


def _as_asked(project: Project, query: str, now: Situation, is_played: bool) -> dict[str, Any]:
    if _rests_on_memory(project, query, now):
        return {"time": now.time} if is_played else {"target": project.preview.target}
    present = {one.id for one in now.entities}
    return _placed(now.entities) | {
        "target": now.target and now.target.id,
        "no_target": now.target is None,
        "absent": [one.id for one in project.entities if one.id not in present],
    }


def _rests_on_memory(project: Project, query: str, now: Situation) -> bool:
    """Whether the query could see something that positions and attributes cannot express."""
    # The target is only remembered, where it was last sensed.
    if now.target is not None and now.target not in now.entities:
        return True
    nested = [context.query for context in project.contexts.values() if isinstance(context, QueryContext)]
    options = [
        option for name in (query, *nested) if name in project.queries for option in project.queries[name].options
    ]
    remembers = bool(now.hits) or now.certainty is not None
    return remembers and any(test.group == "Memory" for option in options for test in option.tests)


def restored(project: Project, expectation: Expectation) -> Project:
    """The project in the expectation's situation. Those who are not in it stay, since this must not delete anything.

    An expectation with a `time` is about the scenario played that far from here.
    """
    section, name = expectation.subject
    project = _arranged(project, expectation)
    if isinstance(expectation, OnAgent) or (rules := getattr(project, section).get(name)) is None:
        return project
    if params := {key: value for key, value in expectation.params.items() if key in rules.params}:
        project = updated(project, (section, name, "params"), lambda defaults: defaults | params)
    if isinstance(expectation, OnQuery):
        return project
    if (agent := project.entity(project.preview.agent)) is None:
        return project
    return with_selector(project, project.entity_index(agent.id), name)


def project_for(project: Project, expectation: Expectation) -> Project:
    """The project with the expectation's entities, roles and seed. Those who are not there have left it."""
    project = _arranged(project.in_scenario(expectation.scenario), expectation)
    return _without(project, _left_out(project, expectation))


def _left_out(project: Project, expectation: Expectation) -> list[str]:
    """The entities that are missing from the start. With a time, `absent` ones play their part until then."""
    absent = expectation.absent if isinstance(expectation, OnQuery) and expectation.time is None else ()
    return [*(name for name in absent if project.entity(name)), *expectation.newcomers(project.entities)]


def _arranged(project: Project, expectation: Expectation) -> Project:
    def placed(entity: PlacedEntity) -> PlacedEntity:
        fields = {
            "position": expectation.positions.get(entity.id, entity.position),
            "facing": expectation.facings.get(entity.id, entity.facing),
            "attributes": entity.attributes | expectation.attributes.get(entity.id, {}),
        }
        same = all(value == getattr(entity, key) for key, value in fields.items())
        return entity if same else entity.model_copy(update=fields)

    roles = {role: getattr(expectation, role, None) for role in ("agent", "target")}
    preview: dict[str, Any] = {role: name for role, name in roles.items() if project.entity(name)}
    if expectation.seed is not None:
        preview["seed"] = expectation.seed
    if isinstance(expectation, OnQuery) and expectation.no_target:
        preview["target"] = None
    entities = tuple(map(placed, project.entities))
    return project.model_copy(update={"entities": entities, "preview": project.preview.model_copy(update=preview)})


def situation_for(project: Project, world: "LevelWorld", expectation: OnQuery) -> Situation:
    """The situation in which the expectation's query is run."""
    if expectation.recorded is not None:
        return recorded_situation(project, world, expectation)
    project = project_for(project, expectation)
    if expectation.time is None:
        return as_expected(situation_of(project, world), expectation)
    playthrough, agent = Playthrough(project, world, expectation.time), project.preview.agent
    now = playthrough.stepper.situation(playthrough.state_at(playthrough.last_tick), agent, project.preview.target)
    if agent is not None and now.agent is None:
        raise InputError(f"the agent {quoted(agent)} has been removed by then")
    return as_expected(now, expectation)


def as_expected(now: Situation, expectation: OnQuery) -> Situation:
    """A situation made from `project_for`, with what the expectation says of it that a project cannot hold."""
    if expectation.time is not None:
        present = [one for one in now.entities if one.id not in expectation.absent]
        named = next((one for one in present if one.id == expectation.target), now.target)
        now = replace(now, entities=present, target=named)
    return now.knowing(None, now.certainty) if expectation.no_target else now


def _without(project: Project, names: Sequence[str]) -> Project:
    if not names:
        return project
    bare = without_entities(project.model_copy(update={"expectations": ()}), set(names))
    return bare.model_copy(update={"expectations": project.expectations})
