"""A game's own world as the runtime's."""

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


def world_of_game(game: PlanWorld) -> PartialWorld:
    """The game answers the questions that it has methods for, and the others are estimated."""
    supplied = [name for name in QUESTIONS if callable(getattr(game, name, None))]
    if missing := [name for name, question in QUESTIONS.items() if question.basic and name not in supplied]:
        kind = type(game).__name__
        raise InputError(f"expected a Scene or a world, but this {kind} has no method {', '.join(missing)}")
    return PartialWorld(GameWorld(game), supplied)


class GameWorld(World):
    """The game gets copies in plan, is never asked about nothing, and may answer in lists."""

    def __init__(self, game: Any) -> None:
        self._game = game

    @property
    def reach(self) -> float:
        reach = plain_number(getattr(self._game, "reach", PATH_REACH))
        if not isinstance(reach, float) or not reach >= 0:
            raise InputError(f"the world's reach must be a number of 0 or more; it is {quoted(reach)}")
        return reach

    def ground(self, points: Floats) -> Floats:
        answer = self._game.ground(_plan(points)) if len(points) else ()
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
        return self._landing("project_on_island", points, max_distance, _plan(home))

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        answer = self._game.path_lengths(_plan(start), _plan(points)) if len(points) else ()
        return answers.lengths(answer, len(points), "path_lengths")

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        answer = self._game.path_costs(_plan(start), _plan(points)) if len(points) else ()
        return answers.lengths(answer, len(points), "path_costs")

    def paths(self, start: Floats, points: Floats) -> Paths:
        answer = plain_list(self._game.paths(_plan(start), _plan(points)) if len(points) else ())
        if not isinstance(answer, list) or len(answer) != len(points):
            found = f"{len(answer)} for {len(points)} points" if isinstance(answer, list) else quoted(answer)
            raise answers.wrong("paths", "a list with a path, or None, for each point", found)
        ways = [answers.positions(() if way is None else way, "paths", "the corners of each path") for way in answer]
        return _tree_of(start, ways).to_paths(self)

    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        answer = self._game.reachable(_plan(start), distance, spacing)
        return self.on_ground(answers.positions(answer, "reachable", "an (x, y) for each spot")), spacing

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        answer = self._game.clearance(_plan(points), max_distance) if len(points) else ()
        return np.minimum(answers.lengths(answer, len(points), "clearance", "where no wall is near"), max_distance)

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        answer = self._game.cover(_plan(centres), *wanted) if len(centres) else ((), ())
        first, second = answers.pair(answer, "cover", "the spots, and the way from the obstacle to each")
        xy = answers.positions(first, "cover", "first an (x, y) for each spot")
        normals = answers.positions(second, "cover", "second an (x, y) direction for each spot", len(xy))
        answers.require(lengths(normals) > EPSILON, lengths(normals), "cover", "directions that have a length")
        obstacle = Landmark("", (wanted.tag,) if wanted.tag else ())
        return Cover(self.on_ground(xy), normals / lengths(normals)[:, None], np.zeros(len(xy), np.int64), (obstacle,))

    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        xy = answers.positions(self._game.tagged_obstacles(tag), "tagged_obstacles", "an (x, y) for each obstacle")
        return self.on_ground(xy), [Landmark("", (tag,))] * len(xy)

    def in_area(self, points: Floats, tag: str) -> Bools:
        answer = self._game.in_area(_plan(points), tag) if len(points) else ()
        return answers.truths(answer, (len(points),), "in_area", "True or False for each point")

    def chokepoints(self) -> Floats:
        return self.on_ground(answers.positions(self._game.chokepoints(), "chokepoints", "an (x, y) for each"))

    def _landing(self, method: str, points: Floats, *more: Any) -> Landing:
        if not len(points):
            return Landing(points, np.empty(0, np.int64))
        xy, spots = answers.landing(getattr(self._game, method)(_plan(points), *more), points[:, :2], method)
        return Landing(self.on_ground(xy), spots)


def _plan(positions: Floats) -> Floats:
    return positions[..., :2].copy()


def _tree_of(start: Floats, ways: list[Floats]) -> PathTree:
    """Each way hangs from node 0 by a link that counts for nothing, since it has its own first corner."""
    counts = np.array([len(way) for way in ways], np.int64)
    xy, ends = np.vstack([start[:2], *ways]), np.where(counts > 0, np.cumsum(counts), -1)
    parents, firsts = np.arange(-1, len(xy) - 1).clip(min=0), (ends - counts + 1)[counts > 0]
    parents[firsts] = 0
    links = lengths(xy - xy[parents])
    links[firsts] = 0
    return PathTree(xy, parents, sums_to_root(parents, links), ends, step=_LONGEST_STEP)
