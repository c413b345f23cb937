"""A project's level and entities as plain lists, which the C# sample plays an export on."""

import itertools
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..arrays import EPSILON, Floats, Ints
from ..declare.errors import InputError
from ..declare.files import write_atomically
from ..level.faces import heights_on, planes_through
from ..level.floors.mesh import LayeredMesh
from ..level.floors.solids import extruded
from ..level.floors.world import LayeredWorld
from ..level.navigation.mesh import MeshGraph
from ..level.prisms import Prisms, edges_of
from ..level.world import LevelWorld
from ..project.entities import PlacedEntity
from ..project.project import Project
from ..world.units import COORDINATE_LIMIT

FORMAT = "navscope-sample-level"

# A mesh gets spots this far apart, or further if it would have many more than that.
_SPACING, _MOST_SPOTS = 0.5, 20_000


def save_sample_level(project: Project, world: LevelWorld, path: Path) -> None:
    if not any(one.agent and one.agent.behaviour for one in project.entities):
        raise InputError("the sample would have nobody to play; first give an entity a behaviour")
    spots, links = _navgraph(world)
    data = {
        "format": FORMAT,
        "seconds": project.simulation.duration,
        "floors": world.axes == 3,
        "entities": [_entity(one, world) for one in project.entities],
        "triangles": _triangles(world, float(spots[:, 2].min())).reshape(-1, 9).round(4).tolist(),
        "spots": spots.round(4).tolist(),
        "links": links,
    }
    write_atomically(path, json.dumps(data, separators=(",", ":")).encode())


def _entity(entity: PlacedEntity, world: LevelWorld) -> dict[str, Any]:
    route = entity.route
    start, *stops = (
        world.on_ground(np.array([one]))[0].tolist() for one in (entity.position, *(route.points if route else ()))
    )
    if route and route.loop != "once":
        stops += [*stops[-2::-1], start] if route.loop == "bounce" else [start]
    return {
        "id": entity.id,
        "position": start,
        "facing": entity.facing,
        "eye_height": entity.eye_height,
        "tags": entity.tags,
        "attributes": entity.attributes,
        "behaviour": entity.agent and entity.agent.behaviour,
        "stops": stops,
        "speed": route.speed if route else 0,
        "loops": route is not None and route.loop != "once",
    }


def _triangles(world: LevelWorld, lowest: float) -> Floats:
    """All that blocks sight."""
    if isinstance(world, LayeredWorld):
        screens = (one.triangles() for one in world.building.obstacles if one.obstacle.stops_sight)
        return np.concatenate([world.building.solids.triangles, *screens])
    solids = world.geometry.solids + Prisms.flat([""], edges_of(shapely.box(*world.level.bounds)), lowest - EPSILON)
    triangles = [extruded(solids, place, lowest - 1) for place in range(len(solids.names))]
    return np.concatenate(triangles).clip(-COORDINATE_LIMIT, COORDINATE_LIMIT)


def _navgraph(world: LevelWorld) -> tuple[Floats, list[list[int]]]:
    """The walkable spots, and for each, those that it leads to."""
    if not (world.graph.parts >= 0).any():
        raise InputError("the level has nowhere to stand")
    if isinstance(world.graph, MeshGraph):
        spots, ends = _spots_on(world, world.graph)
    else:
        links = world.graph.as_links()
        spots, ends = links.positions, links.ends if links.directed else np.vstack([links.ends, links.ends[:, ::-1]])
    ends = np.unique(ends, axis=0)
    return spots, [one.tolist() for one in np.split(ends[:, 1], np.searchsorted(ends[:, 0], range(1, len(spots))))]


def _spots_on(world: LevelWorld, mesh: MeshGraph) -> tuple[Floats, Ints]:
    """Spots of one triangle can be walked between, and those on a side belong to both of its triangles."""
    faces = mesh.faces if isinstance(mesh, LayeredMesh) else np.pad(mesh.triangles, ((0, 0), (0, 0), (0, 1)))
    spacing = max(_SPACING, math.sqrt(shapely.area(shapely.polygons(mesh.triangles)).sum() / _MOST_SPOTS))
    groups = [_spots_of(face, spacing) for face in faces]
    firsts = np.cumsum([0, *map(len, groups)])
    near = (KDTree(one[:, :2]).query_pairs(2.3 * spacing, output_type="ndarray") for one in groups)
    pairs = np.vstack([one + first for one, first in zip(near, firsts, strict=False)])
    spots, places = np.unique(np.vstack(groups).round(4), axis=0, return_inverse=True)
    spots, pairs = world.on_ground(spots), places.ravel()[pairs]
    jumps = KDTree(spots).query(mesh.jumps.ways[:, [0, -1]])[1]
    return spots, np.vstack([pairs, pairs[:, ::-1], jumps])


def _spots_of(face: Floats, spacing: float) -> Floats:
    # Sorted corners give a side the very same spots from both of its triangles.
    sides = itertools.combinations(sorted(face.tolist()), 2)
    rim = [np.linspace(a, b, math.ceil(math.dist(a[:2], b[:2]) / spacing) + 1) for a, b in sides]
    low, high = np.ceil(face[:, :2].min(axis=0) / spacing), face[:, :2].max(axis=0) / spacing
    xy = spacing * np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T
    xy = xy[shapely.contains_xy(shapely.Polygon(face[:, :2]), xy)]
    return np.vstack([*rim, np.column_stack([xy, heights_on(planes_through(face[None])[0], xy)])])
