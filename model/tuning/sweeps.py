"""A sweep's samples, finished or not, and the maps that come from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, lengths
from ..declare.csv_text import csv_bytes, plain_cell
from ..project.project import Project
from ..world.units import Position
from .sweep_plans import NOTHING, Move, SweepPlan

LARGEST_SQUARE = 1.5


@dataclass(frozen=True, eq=False)
class Sweep:
    """The results so far. Arrays have an entry for each sample, with NaN where nothing was found or has run yet."""

    plan: SweepPlan
    inputs: Floats  # A row is (x, y), among floors (x, y, z), or the one varied value.
    done: Bools
    outcomes: np.ndarray  # Its dtype is `sweep_plans.OUTCOME`.

    @property
    def progress(self) -> float:
        return float(self.done.mean())

    @property
    def option_names(self) -> list[str]:
        return [option.name for option in self.plan.project.queries[self.plan.query].options]

    @property
    def options(self) -> Ints:
        """For each sample, the index of the option that answered, or NOTHING."""
        return self.outcomes["option"]

    @property
    def found(self) -> Bools:
        return self.options != NOTHING

    @property
    def nothing(self) -> Bools:
        return self.done & ~self.found

    @property
    def best_totals(self) -> Floats:
        return self.outcomes["best_total"]

    @property
    def picks(self) -> Floats:
        """For each sample, (x, y, z) of the first pick."""
        return self.outcomes["pick"]

    @cached_property
    def nearest_done(self) -> Ints:
        """The nearest sample that has run, which is shown in a sample's place until it has."""
        from scipy.spatial import KDTree

        done = np.flatnonzero(self.done)
        if len(done) in (0, len(self.done)):
            return np.arange(len(self.done))
        return done[KDTree(self.inputs[done]).query(self.inputs)[1]]

    @cached_property
    def jumps(self) -> Floats:
        """The furthest that the best point moves, in metres, on a step to a neighbouring sample."""
        from scipy.spatial import KDTree

        jumps, done = np.where(self.found, 0.0, np.nan), np.flatnonzero(self.done)
        if len(done) > 1:
            level = self.plan.project.level
            tree, best = KDTree(self.inputs[done]), self.outcomes["best"][done, : 3 if level.has_floors else 2]
            step = float(np.median(tree.query(self.inputs[done], 2)[0][:, 1]))
            step = max(step, self.plan.change.spacing) if isinstance(self.plan.change, Move) else step
            pairs = tree.query_pairs(1.3 * step, output_type="ndarray")
            climbs = np.abs(np.diff(self.inputs[done, 2:][pairs], axis=1)).sum(axis=(1, 2))
            pairs = pairs[climbs < level.navigation.agent_height]  # The sample overhead is no step away.
            np.fmax.at(jumps, done[pairs], lengths(best[pairs[:, 0]] - best[pairs[:, 1]])[:, None])
        return jumps

    def piles(self, spacing: float) -> tuple[Floats, Ints]:
        """The middles of the squares that have picks, and how many each has. They are at most LARGEST_SQUARE wide."""
        corner, size = np.array(self.plan.project.level.bounds[:2]), min(spacing, LARGEST_SQUARE)
        level, picks = self.plan.project.level, self.picks[self.found]
        squares = (picks[:, :2] - corner) // size
        storeys = picks[:, 2:] // level.navigation.agent_height * level.has_floors
        _, firsts, counts = np.unique(np.hstack([squares, storeys]), axis=0, return_index=True, return_counts=True)
        middles = corner + (squares[firsts] + 0.5) * size
        return np.hstack([middles, picks[firsts, 2:]]) if level.has_floors else middles, counts

    def sample_near(self, spot: Position | float) -> int:
        """The sample nearest to a position, or to a value."""
        wanted = np.ravel(spot)[: self.inputs.shape[1]]
        return int(lengths(self.inputs[:, : len(wanted)] - wanted).argmin())

    def project_at(self, sample: int) -> Project:
        return self.plan.project_at(self.inputs[sample])

    def to_json(self) -> dict[str, Any]:
        moving, names = isinstance(self.plan.change, Move), self.option_names
        columns = (self.inputs, self.options, self.outcomes["total"], self.picks, self.jumps)
        return {
            "samples": [
                ({"position": inputs} if moving else {"value": inputs[0]})
                | (
                    dict.fromkeys(("option", "total", "pick", "jump"))
                    if option == NOTHING
                    else {"option": names[option], "total": total if np.isfinite(total) else None}
                    | {"pick": pick, "jump": jump}
                )
                for inputs, option, total, pick, jump in zip(*(one[self.done].tolist() for one in columns), strict=True)
            ]
        }

    def to_csv(self) -> bytes:
        def row(sample: dict[str, Any]) -> list[Any]:
            place, pick = sample.get("position") or [sample["value"]], sample["pick"] or [None] * 3
            return [*place, plain_cell(sample["option"] or ""), sample["total"], *pick, sample["jump"]]

        axes = ["x", "y", "z"][: self.inputs.shape[1]]
        inputs = axes if isinstance(change := self.plan.change, Move) else [plain_cell(change.label)]
        header = [*inputs, "option", "total", "pick x", "pick y", "pick z", "jump"]
        return csv_bytes(header, map(row, self.to_json()["samples"]))
