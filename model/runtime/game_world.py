"""A game's own world as the runtime's."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import EPSILON, Bools, Floats, lengths, sums_to_root
from ..declare.arguments import plain_list, plain_number
from ..declare.errors import InputError, quoted
from ..world.contract import PATH_REACH, QUESTIONS, Cover, CoverRequest, Landing, Landmark, Paths, World
from ..world.partial import PartialWorld
from ..world.path_tree import PathTree
from ..world.plan import PlanWorld
from . import answers

_LONGEST_STEP = 1.5  # A longer leg of a path is cut, so that sight is checked along it.
_SKY = 1e7


def world_of_game(game: PlanWorld) -> PartialWorld:
    """The game answers the questions that it has methods for, and the others are estimated."""
    supplied = [name for name in QUESTIONS if callable(getattr(game, name, None))]
    if missing := [name for name, question in QUESTIONS.items() if question.basic and name not in supplied]:
        kind = type(game).__name__
        raise InputError(f"expected a Scene or a world, but this {kind} has no method {', '.join(missing)}")
    return PartialWorld(GameWorld(game), supplied)


class GameWorld(World):
    """The game gets copies, in plan unless it has floors. It is never asked about nothing, and may answer in lists."""

    def __init__(self, game: Any) -> None:
        self._game, self.axes = game, 3 if getattr(game, "has_floors", False) is True else 2

    @property
    def reach(self) -> float:
        reach = plain_number(getattr(self._game, "reach", PATH_REACH))
        if not isinstance(reach, float) or not reach >= 0:
            raise InputError(f"the world's reach must be a number of 0 or more; it is {quoted(reach)}")
        return reach

    def ground(self, points: Floats) -> Floats:
        answer = self._game.ground(self._copy(points)) if len(points) else ()
        heights = answers.numbers(answer, (len(points),), "ground", "a height for each point")
        answers.require(np.isfinite(heights), heights, "ground", "finite heights")
        return heights

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        shape = len(eyes), len(targets)
        answer = self._game.sees(eyes.copy(), targets.copy()) if all(shape) else np.zeros(shape)
        return answers.truths(answer, shape, "sees", "a row for each eye and a column for each target")

    def project(self, points: Floats, max_distance: float) -> Landing:
        return self._landing("project", points, max_distance)

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        return self._landing("project_on_island", points, max_distance, self._copy(home))

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        answer = self._game.path_lengths(self._copy(start), self._copy(points)) if len(points) else ()
        return answers.lengths(answer, len(points), "path_lengths")

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        answer = self._game.path_costs(self._copy(start), self._copy(points)) if len(points) else ()
        return answers.lengths(answer, len(points), "path_costs")

    def paths(self, start: Floats, points: Floats) -> Paths:
        answer = plain_list(self._game.paths(self._copy(start), self._copy(points)) if len(points) else ())
        if not isinstance(answer, list) or len(answer) != len(points):
            found = f"{len(answer)} for {len(points)} points" if isinstance(answer, list) else quoted(answer)
            raise answers.wrong("paths", "a list with a path, or None, for each point", found)
        ways = [self._positions(() if way is None else way, "paths", "the corners of each path") for way in answer]
        tree = _tree_of(start[: self.axes], ways)
        return (tree.along_floors(self.ground) if self.axes == 3 else tree).to_paths(self)

    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        answer = self._game.reachable(self._copy(start), distance, spacing)
        return self.on_ground(self._positions(answer, "reachable", "{} for each spot")), spacing

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        answer = self._game.clearance(self._copy(points), max_distance) if len(points) else ()
        return np.minimum(answers.lengths(answer, len(points), "clearance", "where no wall is near"), max_distance)

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        answer = self._game.cover(self._copy(centres), *wanted) if len(centres) else ((), ())
        first, second = answers.pair(answer, "cover", "the spots, and the way from the obstacle to each")
        found = self._positions(first, "cover", "first {} for each spot")
        normals = answers.positions(second, "cover", "second an (x, y) direction for each spot", len(found))
        answers.require(lengths(normals) > EPSILON, lengths(normals), "cover", "directions that have a length")
        obstacle = Landmark("", (wanted.tag,) if wanted.tag else ())
        return Cover(
            self.on_ground(found), normals / lengths(normals)[:, None], np.zeros(len(found), np.int64), (obstacle,)
        )

    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        found = self._positions(self._game.tagged_obstacles(tag), "tagged_obstacles", "{} for each obstacle")
        return self.on_ground(found), [Landmark("", (tag,))] * len(found)

    def in_area(self, points: Floats, tag: str) -> Bools:
        answer = self._game.in_area(self._copy(points), tag) if len(points) else ()
        return answers.truths(answer, (len(points),), "in_area", "True or False for each point")

    def chokepoints(self) -> Floats:
        return self.on_ground(self._positions(self._game.chokepoints(), "chokepoints", "{} for each"))

    def _landing(self, method: str, points: Floats, *more: Any) -> Landing:
        if not len(points):
            return Landing(points, np.empty(0, np.int64))
        found, spots = answers.landing(
            getattr(self._game, method)(self._copy(points), *more), points[:, : self.axes], method
        )
        return Landing(self.on_ground(found), spots)

    def _copy(self, positions: Floats) -> Floats:
        """A z that stands for the highest floor is finite for a game, whose engine may not take infinity."""
        return positions[..., :2].copy() if self.axes == 2 else np.minimum(positions, (math.inf, math.inf, _SKY))

    def _positions(self, answer: Any, method: str, wanted: str) -> Floats:
        return answers.positions(answer, method, wanted.format(answers.a_position(self.axes)), axes=self.axes)


def _tree_of(start: Floats, ways: list[Floats]) -> PathTree:
    """Each way hangs from node 0 by a link that counts for nothing, since it has its own first corner."""
    counts = np.array([len(way) for way in ways], np.int64)
    found, ends = np.vstack([start, *ways]), np.where(counts > 0, np.cumsum(counts), -1)
    parents, firsts = np.arange(-1, len(found) - 1).clip(min=0), (ends - counts + 1)[counts > 0]
    parents[firsts] = 0
    links = lengths((found - found[parents])[:, :2])
    links[firsts] = 0
    z = found[:, 2] if len(start) == 3 else None
    return PathTree(found[:, :2], parents, sums_to_root(parents, links), ends, _LONGEST_STEP, z)
