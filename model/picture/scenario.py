"""The marks of a simulation: routes, perception, the line to the target, and remembered positions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import headings
from ..declare.words import amount
from ..history.moment import Moment
from ..project.entities import PlacedEntity
from ..project.project import Project
from ..query.guides import arc
from ..simulation.routes import stops_of
from ..targeting.selector import Perception
from ..world.entities import Entity
from . import colours
from .camera import Camera
from .colours import Colour, faded
from .cut_marks import as_shown, way_marks
from .entities import ENTITY_RADIUS, entity_marks
from .marks import Dot, Mark, Patch, label, line
from .orbit import OrbitCamera


def route_marks(entities: Sequence[PlacedEntity], colour_of: Mapping[str, Colour], camera: Camera) -> Iterator[Mark]:
    for entity in entities:
        if entity.route is not None and entity.route.points:
            corners, colour = camera.placed(stops_of(entity)), faded(colour_of[entity.id], 130)
            yield from way_marks(corners, camera, colour)
            yield from (
                Dot((x, y), 2.5, colour) for x, y in camera.to_pixels(corners[camera.keeps(corners)][:40]).tolist()
            )


def selector_marks(moment: Moment, colour_of: Mapping[str, Colour], camera: Camera) -> Iterator[Mark]:
    selecting, situation = moment.selector_state, moment.situation
    if selecting is None or (agent := situation.agent) is None:
        return
    if selecting.selector.perception is not None:
        showing = camera.showing(camera.placed([agent.position]))[0]
        yield from as_shown(_senses(selecting.selector.perception, agent, camera), showing)
    for name, contact in selecting.contacts.items():
        if (age := situation.time - contact.sensed_at) > 0:
            spot, colour = camera.placed([contact.entity.position])[0], colour_of.get(name, colours.DIM)
            x, y = camera.to_pixels(spot).tolist()
            words = label((x - 18, y), f"{amount(age, 's', 2)} ago", colour, align=1)
            ghost = Dot((x, y), ENTITY_RADIUS, faded(colours.VOID, 170), colour, 2)
            yield from as_shown([ghost, *words], int(camera.showing(spot)))
    if getattr(selecting.selector.mode, "per_tick", None):
        tested = camera.placed([selecting.contacts[name].entity.position for name in selecting.tested])
        for x, y in camera.to_pixels(tested[camera.keeps(tested)]).tolist():
            yield Dot((x, y), ENTITY_RADIUS + 11, faded(colours.ACCENT, 70), colours.ACCENT, 2.5)
    if situation.target is not None:
        ends = camera.to_pixels(camera.placed([agent.position, situation.target.position]))
        yield line(ends, faded(colours.VOID, 180), 5)
        yield line(ends, colour_of.get(situation.target.id, colours.INK), 2.5)
        yield Dot(tuple(ends[1].tolist()), ENTITY_RADIUS + 6, colours.CLEAR, colours.INK, 2)


def _senses(perception: Perception, agent: Entity, camera: Camera) -> Iterator[Mark]:
    centre, width = np.array(agent.xy), perception.field_of_view
    if isinstance(camera, OrbitCamera):  # The shapes lie level with the agent's feet, whatever is under them.
        camera = replace(camera.at_height(float(camera.placed([agent.position])[0, 2])), cut=None)
    here = camera.to_pixels(centre).tolist()
    rim = camera.to_pixels(arc(centre, perception.sight_range, agent.facing, width)).tolist()
    for part in (rim[:25], rim[24:]) if width > 180 else (rim,):  # A patch must be convex.
        yield Patch([here, *part], faded(colours.ACCENT, 22))
    yield line(rim if width >= 360 else [here, *rim, here], faded(colours.ACCENT, 190))
    if perception.keeping_range > perception.sight_range:
        dashes = centre + perception.keeping_range * headings(agent.facing + np.linspace(-width / 2, width / 2, 48))
        yield from (line(dash, faded(colours.ACCENT, 160)) for dash in camera.to_pixels(dashes).reshape(-1, 2, 2))
    if perception.hearing_range:
        yield line(camera.to_pixels(arc(centre, perception.hearing_range)), faded(colours.WARNING, 150))


def action_marks(moment: Moment, colour_of: Mapping[str, Colour], camera: Camera) -> Iterator[Mark]:
    """Marks for where each living agent is going, and for its latest strike."""
    present = {one.id: one.position for one in moment.situation.entities}
    for name, corners in moment.ways.items():
        if len(corners):
            way, colour = camera.placed([present[name], *map(tuple, corners)]), colour_of.get(name, colours.DIM)
            yield from way_marks(way, camera, faded(colour, 170))
            yield from as_shown([Dot(tuple(camera.to_pixels(way[-1]).tolist()), 3, colour)], camera.showing(way)[-1])
    for pair in moment.strikes:
        if all(name in present for name in pair):
            yield from way_marks(camera.placed([present[name] for name in pair]), camera, colours.BAD, 3)


def action_labels(moment: Moment) -> dict[str, str]:
    """What to say after each living agent's name: its action and its health."""
    return {
        entity.id: f": {moment.agents[entity.id].action}"
        + (f", {amount(entity.attributes['health'], digits=3)} hp" if "health" in entity.attributes else "")
        for entity in moment.situation.entities
        if entity.id in moment.agents
    }


def cast_marks(
    project: Project,
    moment: Moment | None,
    camera: Camera,
    routes: bool = True,
    entities: Sequence[Entity] | None = None,
    colour_of: Mapping[str, Colour] | None = None,
) -> Iterator[Mark]:
    """Marks for all entities, at the start or at a moment. `entities` replace the moment's, which may be stale."""
    colour_of = colour_of or colours.entity_colours(project.entities)
    if routes:
        yield from route_marks(project.entities, colour_of, camera)
    if moment is None:
        yield from entity_marks(project, camera, colour_of=colour_of).marks
        return
    for draw in (selector_marks, action_marks):
        yield from draw(moment, colour_of, camera)
    now = moment.situation if entities is None else replace(moment.situation, entities=entities)
    yield from entity_marks(project, camera, now, action_labels(moment), colour_of=colour_of).marks
