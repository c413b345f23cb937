"""From a file's units to metres."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Floats, rows
from ..declare.errors import InputError
from ..level.level import SHAPE_LISTS
from ..level.navgraphs import PATH_REACH, GridNavigation, Link, MeshNavigation, Navigation, Waypoint, WaypointNavigation
from ..level.shapes import corners, transformed
from ..project.editor_state import ImportChoices
from ..project.entities import PlacedEntity
from .parsed_level import ParsedLevel


def scaled(parsed: ParsedLevel, scale: float) -> ParsedLevel:
    """The level and entities, scaled. Bands stay in the file's units, as they are chosen in those."""
    if scale == 1:
        return parsed
    level = parsed.level
    try:
        if not 1e-6 <= scale <= 1e6:
            raise InputError("the limits are 0.000001 and 1,000,000")
        shapes = {key: [transformed(one, lambda xy: xy * scale) for one in getattr(level, key)] for key in SHAPE_LISTS}
        navigation = _navigation(level.navigation, scale)
        level = level.changed(bounds=_times(level.bounds, scale), navigation=navigation, **shapes)
        return replace(parsed, level=level, entities=[_entity(one, scale) for one in parsed.entities])
    except InputError as error:
        raise InputError(f"a scale of {scale:g} cannot be used: {error}") from None


def reach_for(nodes: Sequence[Waypoint], links: Sequence[Link]) -> float:
    """A reach that lets a walk start from the middle of the longest link."""
    places = {node.id: node.xy for node in nodes}
    longest = max((math.dist(places[link.from_], places[link.to]) for link in links), default=0)
    return PATH_REACH if longest <= 2 * PATH_REACH else math.floor(longest * 5 + 1) / 10


def has_small_units(edges: Floats) -> bool:
    return len(edges) > 0 and bool(np.median(edges) > 30)


def scale_advice(edges: Floats, choices: ImportChoices, in_pixels: bool, is_flat: bool) -> list[str]:
    """A note if no scale was chosen and edges of these lengths are unlikely to be in metres."""
    if choices.scale not in (None, 1) or not (in_pixels or has_small_units(edges)):
        return []
    if is_flat:
        return ["The coordinates look like pixels; at 32 to a metre, the scale would be 0.03125."]
    return ["The coordinates look like centimetres; if they are, the scale should be 0.01."]


def _times(numbers: Any, scale: float) -> Any:
    return corners(np.multiply(numbers, scale))


def _navigation(navigation: Navigation, scale: float) -> Navigation:
    if isinstance(navigation, GridNavigation):
        # The widths go with the cell, so that the same cells stay walkable and the same doors are chokepoints.
        widths = {key: _times(getattr(navigation, key), scale) for key in ("agent_radius", "chokepoint_width")}
        return navigation.changed(cell=navigation.cell * scale, **widths)
    if isinstance(navigation, MeshNavigation):
        vertices, margin = (_times(one, scale) for one in (rows(navigation.vertices, 3), navigation.edge_margin))
        return navigation.changed(vertices=vertices, edge_margin=margin)
    assert isinstance(navigation, WaypointNavigation)
    nodes = [node.changed(position=_times(node.position, scale)) for node in navigation.nodes]
    return navigation.changed(nodes=nodes, reach=reach_for(nodes, navigation.links))


def _entity(entity: PlacedEntity, scale: float) -> PlacedEntity:
    route = entity.route and entity.route.changed(points=_times(entity.route.points, scale))
    return entity.changed(position=_times(entity.position, scale), route=route)
