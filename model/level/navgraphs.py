"""The three kinds of navigation, as stored."""

import math
from typing import Annotated

import numpy as np
import shapely
from pydantic import StrictInt

from ..arrays import EPSILON, Floats, Ints, rows
from ..declare.errors import InputError, check_limit, check_unique, unknown
from ..declare.hints import Choice, Flag, Number, Text
from ..declare.spec import Family, Spec
from ..declare.tree import once_per_spec
from ..world.contract import PATH_REACH
from ..world.units import XY, Box, Coordinate, Position, position_hint
from .faces import face_outlines, overlap_of

NODE_LIMIT = 4_000_000
WAYPOINT_LIMIT, LINK_LIMIT, FACE_LIMIT = 50_000, 400_000, 200_000


def reach_across(spacing: float, agent_radius: float) -> float:
    """A reach that finds a node from the corner of a room, rounded up to a tenth."""
    return max(PATH_REACH, math.ceil(10 * math.sqrt(2) * (spacing + agent_radius)) / 10)


class Navigation(Spec):
    agent_radius: Annotated[
        float,
        Number("Agent radius", "The gap kept from obstacles.", unit="m", least=0, slider=(0, 2), fixed=True, late=True),
    ] = 0.4
    max_step: Annotated[
        float,
        Number(
            "Highest step", "A higher ledge cannot be walked.", unit="m", least=0, slider=(0, 2), fixed=True, late=True
        ),
    ] = 0.5
    agent_height: Annotated[
        float,
        Number(
            "Agent height",
            "In a model, a floor needs this much room above it.",
            unit="m",
            above=0,
            slider=(0.5, 4),
            fixed=True,
            late=True,
            since=2,
        ),
    ] = 1.8
    max_slope: Annotated[
        float | None,
        Number(
            "Steepest slope",
            "Steeper ground cannot be walked.",
            unit="°",
            least=0,
            most=90,
            slider=(0, 90),
            fixed=True,
            unset="any slope",
            start=45,
            late=True,
            since=2,
        ),
    ] = None
    chokepoint_width: Annotated[
        float,
        Number(
            "Chokepoints to",
            "The widest gap that counts as a chokepoint.",
            unit="m",
            least=0,
            slider=(1, 12),
            fixed=True,
            late=True,
        ),
    ] = 4.0

    @property
    def most_rise(self) -> float:
        """How far walkable ground may rise in a metre, with a little to spare for rounding."""
        return math.inf if self.max_slope is None else math.tan(math.radians(self.max_slope)) + 1e-5

    def check_within(self, bounds: Box) -> None:
        """Raise InputError if it does not suit a level of this size."""

    def walk_reach(self) -> float:
        """How far the ends of a walk may be from the navgraph."""
        return reach_across(0, self.agent_radius)

    def projection_reach(self) -> float:
        """The least reach with which a projection finds a node from anywhere on open floor."""
        return 0.0

    def _node_spacing(self) -> float:
        return 0.0

    def scale(self) -> float:
        """What a default length is multiplied by. Defaults are made for people, on cells of up to a metre."""
        size = max(self._node_spacing(), 2 * self.agent_radius)
        return size if size > 1 or (self.agent_radius > 0 and size < 0.25) else 1.0


NAVIGATIONS: Family[Navigation] = Family("navigation", default="grid")


@NAVIGATIONS.add("grid", "Grid")
class GridNavigation(Navigation):
    """A node at the centre of every whole cell that an agent fits on."""

    cell: Annotated[
        float, Number("Cell size", "The distance between nodes.", unit="m", above=0, slider=(0.25, 2), fixed=True)
    ] = 0.5
    neighbours: Annotated[
        int, Choice("Neighbours", "More directions give straighter paths.", words={4: "4", 8: "8", 16: "16"})
    ] = 16

    def walk_reach(self) -> float:
        return reach_across(self.cell, self.agent_radius)

    def projection_reach(self) -> float:
        return self.cell * math.sqrt(0.5)

    def _node_spacing(self) -> float:
        return self.cell

    def cells_in(self, bounds: Box) -> XY:
        """Columns and rows of whole cells."""
        xmin, ymin, xmax, ymax = bounds
        slack = 10 * EPSILON  # The largest coordinates round by more than EPSILON.
        return (xmax - xmin + slack) // self.cell, (ymax - ymin + slack) // self.cell

    def check_within(self, bounds: Box) -> None:
        columns, rows = self.cells_in(bounds)
        if columns < 1 or rows < 1:
            raise InputError("the bounds do not hold one whole cell", ("cell",))
        check_limit(columns * rows, NODE_LIMIT, "navgraph nodes", ("cell",))


class Waypoint(Spec):
    """A spot where agents can stand, unless it is within the agent radius of an obstacle."""

    title = "Waypoint"
    id: Annotated[str, Text("Name")]
    position: Annotated[Position, position_hint("Position", "A z chooses the floor.")]

    @property
    def xy(self) -> XY:
        return self.position[0], self.position[1]


class Link(Spec):
    """A straight walk between two waypoints. An obstacle within the agent radius cuts it; a ledge does not."""

    title = "Link"
    from_: Annotated[str, Text("From")]
    to: Annotated[str, Text("To")]
    one_way: Annotated[bool, Flag("One way", "It can be walked only from `from` to `to`.")] = False
    cost: Annotated[
        float, Number("Walking cost", "What a metre of it counts as.", unit="×", least=0, slider=(1, 10), fixed=True)
    ] = 1.0

    def check(self) -> None:
        if self.from_ == self.to:
            raise InputError("a link needs two different waypoints", ("to",))


@NAVIGATIONS.add("waypoints", "Waypoints")
class WaypointNavigation(Navigation):
    """Placed `nodes` and the `links` between them."""

    reach: Annotated[
        float,
        Number(
            "Walks join within",
            "How far the ends of a walk may be from a waypoint. Raise it for a sparse graph.",
            unit="m",
            least=0,
            slider=(1, 20),
            fixed=True,
        ),
    ] = PATH_REACH
    nodes: tuple[Waypoint, ...] = ()
    links: tuple[Link, ...] = ()

    def walk_reach(self) -> float:
        return self.reach

    def projection_reach(self) -> float:
        return self.reach

    def _node_spacing(self) -> float:
        return self.reach / 4

    def check(self) -> None:
        check_limit(len(self.nodes), WAYPOINT_LIMIT, "waypoints", ("nodes",))
        check_limit(len(self.links), LINK_LIMIT, "links", ("links",))
        check_unique([node.id for node in self.nodes], "id", "nodes", "id")
        names = {node.id for node in self.nodes}
        for index, link in enumerate(self.links):
            if link.from_ not in names or link.to not in names:
                key, name = ("to", link.to) if link.from_ in names else ("from", link.from_)
                raise InputError(unknown("waypoint", name, sorted(names)[:2000]), ("links", index, key))


@once_per_spec
def waypoint_positions(placed: WaypointNavigation) -> Floats:
    return rows([node.xy for node in placed.nodes], 2)


@once_per_spec
def link_ends(placed: WaypointNavigation) -> Ints:
    """The places in `nodes` of each link's two ends."""
    places = {node.id: place for place, node in enumerate(placed.nodes)}
    return np.array([(places[link.from_], places[link.to]) for link in placed.links], np.int64).reshape(-1, 2)


@NAVIGATIONS.add("mesh", "Mesh")
class MeshNavigation(Navigation):
    """Walkable polygons: `faces` that list places in `vertices` ([x, y, z]), or without those the whole level.

    Obstacles are cut out of it, widened by the agent radius. Faces join where they share two vertices.
    """

    edges_block_sight: Annotated[
        bool, Flag("Edges are walls", "Whatever lies outside the `faces` blocks sight, at any height.")
    ] = False
    edge_margin: Annotated[
        float,
        Number(
            "Walls stand back",
            "How far outside the edges the walls are: the agent radius that the mesh was baked with.",
            unit="m",
            least=0,
            slider=(0, 2),
            fixed=True,
            since=2,
        ),
    ] = 0.0
    vertices: tuple[tuple[Coordinate, Coordinate, Coordinate], ...] = ()
    faces: tuple[tuple[StrictInt, ...], ...] = ()

    def check(self) -> None:
        check_limit(len(self.faces), FACE_LIMIT, "faces", ("faces",))
        for index, face in enumerate(self.faces):
            if len(face) < 3 or min(face) < 0 or max(face) >= len(self.vertices):
                wanted = f"3 or more places among the {len(self.vertices)} vertices, counted from 0"
                raise InputError(f"a face needs {wanted}", ("faces", index))
        outlines = face_outlines(self.vertices, self.faces)
        for index in np.flatnonzero(~shapely.is_valid(outlines))[:1].tolist():
            raise InputError("in plan, the face crosses itself or has no area", ("faces", index))


@once_per_spec
def faces_overlap(mesh: MeshNavigation) -> bool:
    return overlap_of(face_outlines(mesh.vertices, mesh.faces)) > 0
