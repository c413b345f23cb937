"""The questions that queries, selectors and agents can ask of a world. Every position is a row of (x, y, z)."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..declare.errors import InputError
from .entities import Entity
from .units import Position

NO_SPOT = -1
PATH_REACH = 2.0
POINT_LIMIT = 2_000_000

Method = TypeVar("Method", bound=Callable[..., Any])


class Question(NamedTuple):
    name: str
    words: str  # These tell a designer what the answer is.
    basic: bool  # Every world answers a basic question.


QUESTIONS: dict[str, Question] = {}


def question(words: str, basic: bool = False) -> Callable[[Method], Method]:
    """Declares a method of `World` as a question, which a node can then name in its `asks`."""

    def declare(method: Method) -> Method:
        QUESTIONS[method.__name__] = Question(method.__name__, words, basic)
        return method

    return declare


class Landing(NamedTuple):
    """Where points come to stand."""

    positions: Floats
    spots: Ints  # Points on the same spot have the same number, and one that found none has NO_SPOT.


class Paths(NamedTuple):
    """Walks from one start, as a tree of short steps. Node 0 is the start and its own parent."""

    positions: Floats
    parents: Ints
    steps: Floats  # This is the length in plan from each node's parent to the node.
    ends: Ints  # This is the node for each point that was asked for, or -1 if there is no way to it.


class Landmark(NamedTuple):
    """An obstacle, as far as a query can know it."""

    id: str
    tags: Sequence[str]


class CoverRequest(NamedTuple):
    radius: float
    spacing: float
    gap: float
    min_height: float
    tag: str | None


class Cover(NamedTuple):
    """Spots beside obstacles."""

    positions: Floats
    normals: Floats  # Each is a unit vector in plan, from the obstacle's side to the spot.
    owners: Ints  # Each is a place in `obstacles`, or -1.
    obstacles: tuple[Landmark, ...] = ()


class World:
    """A world overrides the questions that it can answer. Callers must not modify an answer.

    A position's z chooses the floor that is meant.
    """

    # So many coordinates tell spots apart: 3 where floors lie above one another.
    axes = 2

    @property
    def reach(self) -> float:
        """How far the ends of a walk may be from a walkable spot."""
        return PATH_REACH

    @question("the height of the ground", basic=True)
    def ground(self, points: Floats) -> Floats:
        """The height of the floor that each point belongs to."""
        _refuse("ground")

    @question("lines of sight", basic=True)
    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        """For each eye (a row) and target (a column), whether nothing that blocks sight is between."""
        _refuse("sees")

    @question("the nearest walkable spot", basic=True)
    def project(self, points: Floats, max_distance: float) -> Landing:
        """The nearest walkable spot to each point, within a distance in plan."""
        _refuse("project")

    @question("the lengths of walks", basic=True)
    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        """The shortest walk in plan to each point, which is infinite where there is none."""
        _refuse("path_lengths")

    @question("the spots within a walk")
    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        """The walkable spots within a walk, thinned to about the spacing, and the spacing that they have."""
        _refuse("reachable")

    @question("the nearest spot on the agent's island")
    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        """As `project`, but only onto the part of the navgraph that `home` is on."""
        _refuse("project_on_island")

    @question("the costs of walks")
    def path_costs(self, start: Floats, points: Floats) -> Floats:
        """As `path_lengths`, for the cheapest walk over slow ground."""
        _refuse("path_costs")

    @question("the way that a walk takes")
    def paths(self, start: Floats, points: Floats) -> Paths:
        """The shortest walk to each point."""
        _refuse("paths")

    @question("the room from walls")
    def clearance(self, points: Floats, max_distance: float) -> Floats:
        """The distance in plan to the nearest thing that blocks movement, up to a limit."""
        _refuse("clearance")

    @question("the spots beside cover")
    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        """At least those spots that are within the radius of any centre."""
        _refuse("cover")

    @question("the obstacles with a tag")
    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        """The middle of each, on the ground, and the obstacles themselves."""
        _refuse("tagged_obstacles")

    @question("the areas with a tag")
    def in_area(self, points: Floats, tag: str) -> Bools:
        """Whether each point is in, or on the edge of, an area with the tag."""
        _refuse("in_area")

    @question("the chokepoints")
    def chokepoints(self) -> Floats:
        """The middle of each, on the ground."""
        _refuse("chokepoints")

    def answers(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(World, name)

    def for_agent(self, agent: Entity | None) -> "World":
        """The world as it is for an agent of this size."""
        return self

    def spot_of(self, position: Position) -> Position:
        """Where something stands, with as many coordinates as tell spots apart."""
        return position[:2] if self.axes == 2 else tuple(self.on_ground(np.array([position]))[0].tolist())

    def is_on_floor(self, points: Floats, floor: float | None) -> Bools:
        """Whether each point is over the floor that a height chooses at its place. With None, every floor will do."""
        if floor is None or self.axes == 2:
            return np.ones(len(points), np.bool_)
        chosen = np.column_stack([points[:, :2], np.full(len(points), floor)])
        return np.abs(self.ground(chosen) - self.ground(points)) < 1e-4

    def walk_ends(self, points: Floats) -> Landing:
        """Where a walk to or from each point joins the navgraph."""
        return self.project(points, self.reach)

    def on_ground(self, points: Floats) -> Floats:
        """The points on their floors. Rows of (x, y) are put on the highest one."""
        positions = np.empty((len(points), 3))
        positions[:, 0], positions[:, 1] = points[:, 0], points[:, 1]
        positions[:, 2] = points[:, 2] if points.shape[1] == 3 else math.inf
        positions[:, 2] = self.ground(positions)
        return positions


def _refuse(name: str) -> NoReturn:
    raise InputError(f"this needs {QUESTIONS[name].words}, and the world has no method {name}()")
