"""A level's answers, written down so that a port of the evaluator can be checked without a navgraph."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..world.contract import NO_SPOT, QUESTIONS, Cover, CoverRequest, Landing, Landmark, Paths, World
from ..world.path_tree import PathTree

if TYPE_CHECKING:
    from ..level.world import LevelWorld

OPTIONAL = tuple(name for name, question in QUESTIONS.items() if not question.basic)


class Tables:
    """A table for each kind of question: a row of the question's numbers, and the answer last."""

    def __init__(self, world: "LevelWorld") -> None:
        self._world, self.axes = world, world.axes
        self._tables: dict[str, dict[tuple[Any, ...], Any]] = defaultdict(dict)
        self._facts: dict[str, Any] = {}
        self._spots: dict[int, int] = {}

    def to_json(self) -> dict[str, Any]:
        tables = {name: [[*asked, answer] for asked, answer in rows.items()] for name, rows in self._tables.items()}
        return {"reach": self.reach} | tables | self._facts

    @property
    def reach(self) -> float:
        return self._world.reach

    def ground(self, points: Floats) -> Floats:
        heights = self._world.ground(points)
        self._note("ground", (), points[:, : self.axes], heights.tolist())
        return heights

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        seen = self._world.sees(eyes, targets)
        for eye, row in zip(eyes.tolist(), seen.tolist(), strict=True):
            self._note("sees", eye, targets, row)
        return seen

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        return self._walks("path_length", start, points, self._world.path_lengths(start, points))

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        return self._walks("path_cost", start, points, self._world.path_costs(start, points))

    def _landed(self, table: str, shared: Sequence[float], points: Floats, landing: Landing) -> Landing:
        """Spots are numbered afresh, since many readers of JSON lose the last digits of a 64-bit number."""
        rows = zip(landing.positions[:, : self.axes].tolist(), landing.spots.tolist(), strict=True)
        numbered = [
            None if spot == NO_SPOT else [*at, self._spots.setdefault(spot, len(self._spots))] for at, spot in rows
        ]
        self._note(table, shared, points[:, : self.axes], numbered)
        return landing

    def _walks(self, table: str, start: Floats, points: Floats, lengths: Floats) -> Floats:
        finite = [one if math.isfinite(one) else None for one in lengths.tolist()]
        self._note(table, start[: self.axes].tolist(), points[:, : self.axes], finite)
        return lengths

    def _ways(self, start: Floats, points: Floats, tree: PathTree) -> list[Any]:
        ways = [tree.path(at).tolist() or None for at in range(len(points))]
        self._note("path", start[: self.axes].tolist(), points[:, : self.axes], ways)
        return ways

    def _note(self, table: str, shared: Sequence[Any], points: Floats, answers: list[Any]) -> None:
        for point, answer in zip(points.tolist(), answers, strict=True):
            self._tables[table][*shared, *point] = answer


class LevelTables(Tables, World):
    """A level with one floor, as a query asks it. A port answers the questions without a table from its shapes."""

    def __init__(self, world: "LevelWorld") -> None:
        super().__init__(world)
        self.clearance, self.in_area = world.clearance, world.in_area

    def project(self, points: Floats, max_distance: float) -> Landing:
        return self._landed("project", [max_distance], points, self._world.project(points, max_distance))

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        landing = self._world.project_on_island(points, max_distance, home)
        return self._landed("project_on_island", [*home[:2].tolist(), max_distance], points, landing)

    def paths(self, start: Floats, points: Floats) -> Paths:
        self._ways(start, points, self._world.path_tree(start, points).in_steps())
        paths = self._world.paths(start, points)
        self.ground(paths.positions)
        return paths

    def reachable(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        found = self._world.reachable(start, distance, spacing)
        self._tables["nodes_within"][*start[:2].tolist(), distance, spacing] = found[0][:, :2].tolist()
        self.ground(found[0])
        return found

    def cover(self, centres: Floats, wanted: CoverRequest) -> Cover:
        cover = self._world.cover(centres, wanted)
        self.ground(cover.positions)
        return cover

    def tagged_obstacles(self, tag: str) -> tuple[Floats, Sequence[Landmark]]:
        found = self._world.tagged_obstacles(tag)
        self.ground(found[0])
        return found

    def chokepoints(self) -> Floats:
        self._facts["chokepoints"] = self._world.gaps.tolist()
        return self._world.chokepoints()

    def _landed(self, table: str, shared: Sequence[float], points: Floats, landing: Landing) -> Landing:
        self.ground(landing.positions)
        return super()._landed(table, shared, points, landing)


class GameTables(Tables):
    """Any level, dressed as a game's world with some of the optional methods. All that it answers is in a table."""

    def __init__(self, world: "LevelWorld", methods: Collection[str]) -> None:
        super().__init__(world)
        self.has_floors = world.axes == 3
        self._facts = {"has_floors": self.has_floors, "methods": [name for name in OPTIONAL if name in methods]}
        for name in OPTIONAL:
            if name not in methods:
                setattr(self, name, None)

    def project(self, points: Floats, max_distance: float) -> tuple[Floats, Ints]:
        found = self._landed("project", [max_distance], points, self._world.project(points, max_distance))
        return found.positions[:, : self.axes], found.spots

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> tuple[Floats, Ints]:
        found = self._world.project_on_island(points, max_distance, home)
        self._landed("project_on_island", [*home.tolist(), max_distance], points, found)
        return found.positions[:, : self.axes], found.spots

    def paths(self, start: Floats, points: Floats) -> list[Any]:
        return self._ways(start, points, self._world.path_tree(start, points))

    def reachable(self, start: Floats, distance: float, spacing: float) -> Floats:
        return self._listed(
            "nodes_within", (*start.tolist(), distance, spacing), self._world.reachable(start, distance, spacing)[0]
        )

    def clearance(self, points: Floats, max_distance: float) -> Floats:
        room = self._world.clearance(points, max_distance)
        self._note("clearance", [max_distance], points, room.tolist())
        return room

    def cover(self, centres: Floats, *settings: Any) -> tuple[Floats, Floats]:
        wanted = CoverRequest(*settings)
        found = self._world.cover(centres, wanted)
        spots = found.positions[:, : self.axes]
        asked = wanted.tag or "", *wanted[:4], *centres.ravel().tolist()
        self._tables["cover"][asked] = np.hstack([spots, found.normals]).tolist()
        return spots, found.normals

    def tagged_obstacles(self, tag: str) -> Floats:
        return self._listed("tagged_obstacles", (tag,), self._world.tagged_obstacles(tag)[0])

    def in_area(self, points: Floats, tag: str) -> Bools:
        inside = self._world.in_area(points, tag)
        self._note("in_area", [tag], points, inside.tolist())
        return inside

    def chokepoints(self) -> Floats:
        return self._listed("chokepoint_middles", (), self._world.chokepoints())

    def _listed(self, table: str, asked: tuple[Any, ...], positions: Floats) -> Floats:
        self._tables[table][asked] = positions[:, : self.axes].tolist()
        return positions[:, : self.axes]
