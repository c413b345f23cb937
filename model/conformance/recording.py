"""A level's answers, written down so that a port of the evaluator can be checked without a navgraph."""

import math
from collections import defaultdict
from typing import Any

from ..arrays import Bools, Floats, Ints
from ..world.protocol import PathTree, reach_of


class RecordingWorld:
    """A `Survey` that keeps a table for each kind of question: a row of its numbers, and the answer last."""

    def __init__(self, world: Any) -> None:
        self._world = world
        self._tables: dict[str, dict[tuple[float, ...], Any]] = defaultdict(dict)
        self._facts: dict[str, Any] = {}
        self._spots: dict[int, int] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)  # the shapes, which a case has in its scene

    def answers(self) -> dict[str, Any]:
        tables = {name: [[*asked, answer] for asked, answer in rows.items()] for name, rows in self._tables.items()}
        return {"reach": reach_of(self._world)} | tables | self._facts

    @property
    def chokepoints(self) -> Floats:
        self._facts["chokepoints"] = self._world.chokepoints.tolist()
        return self._world.chokepoints

    def ground(self, xy: Floats) -> Floats:
        heights = self._world.ground(xy)
        self._note("ground", (), xy, heights.tolist())
        return heights

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        seen = self._world.sees(eyes, targets)
        for eye, row in zip(eyes.tolist(), seen.tolist(), strict=True):
            self._note("sees", eye, targets, row)
        return seen

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        landed = self._world.project(xy, max_distance)
        self._note("project", [max_distance], xy, self._landings(*landed))
        return landed

    def walk_ends(self, xy: Floats) -> tuple[Floats, Ints]:
        """A port finds them by projecting, as the runtime does on a game's world."""
        return self.project(xy, reach_of(self._world))

    def project_on_island(self, xy: Floats, max_distance: float, home_xy: Floats) -> tuple[Floats, Ints]:
        landed = self._world.project_on_island(xy, max_distance, home_xy)
        self._note("project_on_island", [*home_xy.tolist(), max_distance], xy, self._landings(*landed))
        return landed

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        return self._walks("path_length", start, xy, self._world.path_lengths(start, xy))

    def path_costs(self, start: Floats, xy: Floats) -> Floats:
        return self._walks("path_cost", start, xy, self._world.path_costs(start, xy))

    def path_tree(self, start: Floats, xy: Floats) -> PathTree:
        tree = self._world.path_tree(start, xy)
        stepped = tree.in_steps()
        paths = [stepped.path(point).tolist() or None for point in range(len(xy))]
        self._note("path", start.tolist(), xy, paths)
        return tree

    def nodes_within(self, start: Floats, distance: float, spacing: float) -> tuple[Floats, float]:
        found = self._world.nodes_within(start, distance, spacing)
        self._tables["nodes_within"][*start.tolist(), distance, spacing] = found[0].tolist()
        return found

    def _walks(self, table: str, start: Floats, xy: Floats, lengths: Floats) -> Floats:
        self._note(table, start.tolist(), xy, [one if math.isfinite(one) else None for one in lengths.tolist()])
        return lengths

    def _note(self, table: str, shared: Any, points: Floats, answers: list[Any]) -> None:
        for point, answer in zip(points.tolist(), answers, strict=True):
            self._tables[table][*shared, *point] = answer

    def _landings(self, xy: Floats, spots: Ints) -> list[list[float] | None]:
        """Spots are numbered afresh, since many readers of JSON lose the last digits of a 64-bit number."""
        numbers = [None if spot < 0 else self._spots.setdefault(spot, len(self._spots)) for spot in spots.tolist()]
        return [None if spot is None else [*point, spot] for point, spot in zip(xy.tolist(), numbers, strict=True)]
