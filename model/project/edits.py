"""Edits to the things in a project. Each gives the new project and the path of what to select."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..declare.errors import InputError, JsonPath
from ..declare.spec import Spec
from ..declare.tree import inserted, names_used, removed, renamed, replaced, updated, value_at
from ..declare.words import fresh_name
from ..level import shapes
from ..level.level import OffMeshLink, Shape
from ..level.models import Model
from ..level.navgraphs import Waypoint
from ..neuro.controller import Controller
from ..rules.behaviour import Agent, Behaviour
from ..rules.rules import NAMED, SECTIONS
from ..world.entities import BUILT_IN_CONTEXTS, ListContext, TagContext
from ..world.units import XY, XYZ, Position
from . import renaming, waypoint_edits
from .canvas_notes import CanvasNote
from .door_edits import DOOR_LISTS, OFF_MESH_LINKS, forget_doors, is_door
from .entities import PlacedEntity
from .expectation_edits import follow_action_renames, follow_controller_edit, forget_entities
from .expectations import Expectation
from .lengths import scaled_to_level
from .linking import hiding, home_of, logged, with_libraries
from .node_paths import KEYS
from .project import Project
from .scenario_edits import in_every_scenario
from .script import Cue

Thing = Shape | PlacedEntity | Waypoint | OffMeshLink | CanvasNote

COPY_OFFSET = (1.0, 1.0)
_EXPORT = ("editor", "export")


class Edit(NamedTuple):
    project: Project
    selection: JsonPath


def extended(project: Project, items: JsonPath, new: Sequence[dict[str, Any]]) -> tuple[Project, list[JsonPath]]:
    """With more things at the end of a list, each numbered if its id is taken, and their paths."""
    present = value_at(project, items)
    taken, named = set(project.level.doors()) if items in DOOR_LISTS else {one.id for one in present}, []
    for fields in new:
        named.append(fields | {"id": fresh_name(fields["id"], taken)})
        taken.add(named[-1]["id"])
    return replaced(project, items, [*present, *named]), [(*items, len(present) + k) for k in range(len(new))]


def _appended(project: Project, items: JsonPath, item: Any, name: str) -> Edit:
    project, (path,) = extended(project, items, [(item.fields() if isinstance(item, Spec) else item) | {"id": name}])
    return Edit(project, path)


def shifted(thing: Thing, offset: XY) -> Any:
    if isinstance(thing, Shape):
        return shapes.moved(thing, offset)
    if isinstance(thing, OffMeshLink):
        start, end = shapes.corners(np.add([thing.from_, thing.to], (*offset, 0)))
        return thing.changed(**{"from": start, "to": end})
    return thing.changed(position=shapes.corners(np.add([thing.position], (*offset, 0)[: len(thing.position)]))[0])


def add_shape(project: Project, kind: str, name: str, rings: Sequence[Floats], **fields: Any) -> Edit:
    polygon, *holes = map(shapes.corners, rings)
    return _appended(
        project, ("level", kind), {"polygon": polygon, **({"holes": holes} if holes else {}), **fields}, name
    )


def add_hole(project: Project, ring: Floats, among: Callable[[Shape], bool] = lambda _: True) -> Edit:
    """Cut a hole in the topmost obstacle that has room for it."""
    obstacles = project.level.obstacles
    for index in reversed(range(len(obstacles))):
        if shapes.encloses(obstacles[index], ring) and among(obstacles[index]):
            path = ("level", "obstacles", index)
            return Edit(updated(project, (*path, "holes"), lambda holes: [*holes, shapes.corners(ring)]), path)
    raise InputError("a hole must lie wholly inside an obstacle")


def add_link(project: Project, start: XYZ, end: XYZ, one_way: bool = False) -> Edit:
    return _appended(project, OFF_MESH_LINKS, {"from": start, "to": end, "one_way": one_way}, "link")


def add_note(project: Project, position: Position) -> Edit:
    return _appended(project, ("notes",), {"position": position}, "note")


def add_cue(project: Project, cue: Cue | dict[str, Any]) -> Edit:
    path = ("simulation", "script", len(project.simulation.script))
    return Edit(inserted(project, path, cue), path)


def add_entity(project: Project, position: Position, facing: float = 0) -> Edit:
    """The first entity becomes `self` and the second `target`, so that a new query has someone to ask about."""
    role = {0: "agent", 1: "target"}.get(len(project.entities))
    role = role if role and getattr(project.preview, role) is None else None
    name = {"agent": "agent", "target": "enemy"}.get(role or "", "entity")
    enemies = project.contexts.get("enemies")  # A template may have come first.
    tags = [enemies.tag] if role == "target" and isinstance(enemies, TagContext) else []
    project, path = _appended(project, ("entities",), {"position": position, "facing": facing, "tags": tags}, name)
    return Edit(replaced(project, ("preview", role), value_at(project, path).id) if role else project, path)


def add_named(project: Project, section: str, name: str, item: Any) -> Edit:
    name = fresh_name(name, {*value_at(project, (section,)), *BUILT_IN_CONTEXTS})
    return Edit(updated(project, (section,), lambda items: items | {name: item}), (section, name))


def add_expectation(project: Project, expectation: Expectation) -> Edit:
    path, name = (
        ("expectations", len(project.expectations)),
        fresh_name(expectation.name, {one.name for one in project.expectations}),
    )
    return Edit(inserted(project, path, expectation.changed(name=name)), path)


def add_selector(project: Project) -> Edit:
    """One that takes the nearest, for `self` if that has none. Without a context, everyone else becomes one."""
    agent = project.entity(project.preview.agent)
    if not project.contexts:
        others = [entity.id for entity in project.entities if entity is not agent]
        project = add_named(project, "contexts", "enemies", {"entities": others}).project
    near = {"id": "near", "type": "distance", "context": "self", "score": {"range": (0, 30), "prefer": "low"}}
    candidates = "enemies" if "enemies" in project.contexts else next(iter(project.contexts))
    selector = {"candidates": candidates, "profiles": [{"name": "main", "tests": [near]}]}
    project, path = add_named(project, "selectors", "selector", selector)
    if agent is not None and agent.agent is None:
        project = with_selector(project, project.entity_index(agent.id), str(path[1]))
    return Edit(project, path)


def with_selector(project: Project, entity: int, selector: str | None) -> Project:
    if selector is None:
        return replaced(project, ("entities", entity, "agent"), None)
    own = project.behaviour_of(project.entities[entity]) or scaled_to_level(
        Behaviour.parse({"selector": selector}), project.level
    )
    return with_own_behaviour(project, entity, own.changed(selector=selector))


def with_own_behaviour(project: Project, entity: int, wanted: Behaviour) -> Project:
    """The entity keeps the behaviour that it shares, if any, and overrides what differs."""
    agent = project.entities[entity].agent
    shared = project.behaviours.get((agent and agent.behaviour) or "")
    own = Agent.acting_as(wanted, agent and shared and agent.behaviour, shared)
    return replaced(project, ("entities", entity, "agent"), own)


def share_behaviour(project: Project, entity: int, name: str) -> Edit:
    """The entity's agent becomes a behaviour. Other entities with the very same agent take it too."""
    if (own := project.behaviour_of(project.entities[entity])) is None:
        raise InputError("only an entity that has a selector can become a behaviour")
    alike = [place for place, one in enumerate(project.entities) if one.agent == project.entities[entity].agent]
    project, path = add_named(project, "behaviours", name, own if own.controller else own.changed(queries={}))
    for place in alike:
        project = replaced(project, ("entities", place, "agent"), {"behaviour": path[1]})
    return Edit(project, path)


def with_controller(project: Project, name: str, controller: Controller, renamed_actions: dict[str, str]) -> Project:
    """The behaviours and agents that use it follow its actions' new names, and forget the actions that it has lost."""
    for old, new in renamed_actions.items():
        project = logged(project, ("controllers", name, "actions", old), new)
    return in_every_scenario(project, lambda one: _with_controller(one, name, controller, renamed_actions))


def _with_controller(project: Project, name: str, controller: Controller, renamed_actions: dict[str, str]) -> Project:
    def following(user: Behaviour) -> Behaviour:
        queries = {renamed_actions.get(action, action): query for action, query in user.queries.items()}
        return user.changed(
            queries={action: query for action, query in queries.items() if action in controller.actions},
            attack_action=renamed_actions.get(user.attack_action, user.attack_action),
        )

    script = [
        cue.following(project.controllers[name], controller, renamed_actions)
        if cue.instructs and project.controller_of(cue.entity) == name
        else cue
        for cue in project.simulation.script
    ]
    project = replaced(project, ("simulation", "script"), list(filter(None, script)))
    agents = list(map(project.behaviour_of, project.entities))
    behaviours = {key: following(one) if one.controller == name else one for key, one in project.behaviours.items()}
    before = project.controllers.get(name, controller)
    project = replaced(project, ("controllers", name), controller).changed(behaviours=behaviours)
    project = follow_controller_edit(project, name, before, renamed_actions)
    for index, own in enumerate(agents):
        if (
            own is not None
            and own.controller == name
            and project.behaviour_of(project.entities[index]) != following(own)
        ):
            project = with_own_behaviour(project, index, following(own))
    return follow_action_renames(project, name, renamed_actions)


def duplicate(project: Project, path: JsonPath) -> Edit:
    item = value_at(project, path)
    if isinstance(item, Model):
        return _appended(project, path[:-1], item, item.id)
    if isinstance(item, Thing):
        return _appended(project, path[:-1], shifted(item, COPY_OFFSET), item.id)
    if isinstance(item, Expectation):
        return add_expectation(project, item)
    if isinstance(item, Cue):
        return add_cue(project, item.changed(time=round(item.time + 1, 9)))
    return add_named(project, str(path[0]), str(path[1]), item)


def delete(project: Project, path: JsonPath) -> Edit:
    """A query that names a deleted context shows it as missing."""
    if path[:-1] == waypoint_edits.NODES:
        return Edit(waypoint_edits.without_waypoints(project, [int(path[-1])]), ())
    if isinstance(item := value_at(project, path), PlacedEntity):
        return Edit(without_entities(project, {item.id}), ())
    if is_door(path):
        project = forget_doors(project, {item.id})
    if path[0] == "queries" and path[2:3] == ("params",):
        for values in renaming.variants_of(project, str(path[1]), str(path[-1])):
            project = removed(project, (*values, path[-1]))
    if path[0] not in NAMED or len(path) != 2:
        return Edit(removed(project, path), ())
    if hiding(project, path):  # Its namesake in a library takes its place, and keeps all that refers to it.
        return Edit(with_libraries(removed(project, path), ()), ())
    return Edit(with_libraries(in_every_scenario(project, lambda one: _without_item(one, path)), ()), ())


def _without_item(project: Project, path: JsonPath) -> Project:
    project = removed(_unshared(project, str(path[1])) if path[0] == "behaviours" else project, path)
    if path[0] in SECTIONS:
        project = renaming.with_unwired_key(project, path, None) if path[0] in KEYS else project
        # Going from the end keeps the other places from shifting.
        for used, name in reversed(list(names_used(project, NAMED[str(path[0])]))):
            is_optional = used[0] in ("preview", "entities", "fit_limits") or used[:2] == _EXPORT
            if name == path[1] and (is_optional or (used[0] == "behaviours" and path[0] == "queries")):
                project = _without_reference(project, used)
    return project


def without_entities(project: Project, names: Collection[str]) -> Project:
    """Lists, roles, the script and the expectations forget them too. Other scenarios and libraries do not."""
    project = project.changed(entities=[one for one in project.entities if one.id not in names])
    project = forget_entities(project, names)
    gone = set(names) - project.offstage()
    for name, context in project.contexts.items():
        if isinstance(context, ListContext) and gone & {*context.entities} and not home_of(project, ("contexts", name)):
            members = [one for one in context.entities if one not in gone]
            project = replaced(project, ("contexts", name, "entities"), members)
    for role in ("agent", "target"):
        if getattr(project.preview, role) in names:
            project = replaced(project, ("preview", role), None)
    cues = [cue.changed(source=None) if cue.source in names else cue for cue in project.simulation.script]
    return replaced(project, ("simulation", "script"), [cue for cue in cues if cue.entity not in names])


def _without_reference(project: Project, path: JsonPath) -> Project:
    if path[0] == "fit_limits":
        return removed(project, path[:2])
    if path[:2] == _EXPORT or path[-2] in ("queries", "params"):
        return removed(project, path)
    is_all_it_has = path[-1] == "selector" and value_at(project, path[:3]).behaviour is None
    return replaced(project, path[:3] if is_all_it_has else path, None)


def _unshared(project: Project, behaviour: str) -> Project:
    """Each entity that has the behaviour gets a copy of its own, and so acts as it did."""
    for index, entity in enumerate(project.entities):
        if entity.agent and entity.agent.behaviour == behaviour and (own := project.behaviour_of(entity)):
            project = replaced(project, ("entities", index, "agent"), Agent.acting_as(own))
    return project


def rename(project: Project, path: JsonPath, name: str) -> Edit:
    """Every reference follows."""
    name, section = name.strip(), str(path[0])
    if path[:-1] == waypoint_edits.NODES:
        return Edit(waypoint_edits.with_waypoint_renamed(project, int(path[-1]), name), path)
    if path[2:3] == ("params",) and section in KEYS:
        return Edit(renaming.with_param_renamed(project, (section, str(path[1])), str(path[-1]), name), path[:2])
    if path[2:3] == ("attributes",) and section == "entities":
        return Edit(renaming.with_attribute_renamed(project, str(path[-1]), name), path[:2])
    if section == "expectations":
        return Edit(replaced(project, (*path, "name"), name), path)
    if section == "entities":
        return Edit(renaming.with_entity_renamed(project, int(path[1]), name), path)
    if section in NAMED:
        return Edit(renaming.with_item_renamed(project, section, str(path[1]), name), (section, name))
    old, project = value_at(project, path).id, replaced(project, (*path, "id"), name)
    return Edit(renamed(project, "door", old, name) if is_door(path) else project, path)
