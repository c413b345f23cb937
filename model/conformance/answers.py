"""A level's answers, written down so that a port of the evaluator can be checked without a navgraph."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..arrays import Bools, Floats
from ..world.contract import NO_SPOT, Cover, CoverRequest, Landing, Landmark, Paths, World

if TYPE_CHECKING:
    from ..level.world import LevelWorld


class AnswerTables(World):
    """It keeps a table for each kind of question: a row of the question's numbers, and the answer last."""

    def __init__(self, world: "LevelWorld") -> None:
        self._world = world
        self._tables: dict[str, dict[tuple[float, ...], Any]] = defaultdict(dict)
        self._facts: dict[str, Any] = {}
        self._spots: dict[int, int] = {}
        # A port answers these from the shapes in a case's scene.
        self.clearance, self.in_area = world.clearance, world.in_area

    def to_json(self) -> dict[str, Any]:
        tables = {name: [[*asked, answer] for asked, answer in rows.items()] for name, rows in self._tables.items()}
        return {"reach": self.reach} | tables | self._facts

    @property
    def reach(self) -> float:
        return self._world.reach

    def ground(self, points: Floats) -> Floats:
        heights = self._world.ground(points)
        self._note("ground", (), points[:, :2], heights.tolist())
        return heights

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        seen = self._world.sees(eyes, targets)
        for eye, row in zip(eyes.tolist(), seen.tolist(), strict=True):
            self._note("sees", eye, targets, row)
        return seen

    def project(self, points: Floats, max_distance: float) -> Landing:
        return self._landed("project", [max_distance], points, self._world.project(points, max_distance))

    def project_on_island(self, points: Floats, max_distance: float, home: Floats) -> Landing:
        landing = self._world.project_on_island(points, max_distance, home)
        return self._landed("project_on_island", [*home[:2].tolist(), max_distance], points, landing)

    def path_lengths(self, start: Floats, points: Floats) -> Floats:
        return self._walks("path_length", start, points, self._world.path_lengths(start, points))

    def path_costs(self, start: Floats, points: Floats) -> Floats:
        return self._walks("path_cost", start, points, self._world.path_costs(start, points))

    def paths(self, start: Floats, points: Floats) -> Paths:
        tree = self._world.path_tree(start, points).in_steps()
        self._note(
            "path", start[:2].tolist(), points[:, :2], [tree.path(at).tolist() or None for at in range(len(points))]
        )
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
        """Spots are numbered afresh, since many readers of JSON lose the last digits of a 64-bit number."""
        rows = zip(landing.positions[:, :2].tolist(), landing.spots.tolist(), strict=True)
        numbered = [
            None if spot == NO_SPOT else [*xy, self._spots.setdefault(spot, len(self._spots))] for xy, spot in rows
        ]
        self._note(table, shared, points[:, :2], numbered)
        self.ground(landing.positions)
        return landing

    def _walks(self, table: str, start: Floats, points: Floats, lengths: Floats) -> Floats:
        finite = [one if math.isfinite(one) else None for one in lengths.tolist()]
        self._note(table, start[:2].tolist(), points[:, :2], finite)
        return lengths

    def _note(self, table: str, shared: Sequence[float], points: Floats, answers: list[Any]) -> None:
        for point, answer in zip(points.tolist(), answers, strict=True):
            self._tables[table][*shared, *point] = answer
