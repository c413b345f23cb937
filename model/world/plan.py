"""The world as games and plugins know it: four methods, mostly on (x, y)."""

from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, rows
from .contract import NO_SPOT, World


class PlanWorld(Protocol):
    """What a game implements. It is public as `navscope.model.World`.

    One with the attribute `has_floors = True` gets and gives (x, y, z) wherever this says (x, y).
    """

    def ground(self, xy: Floats) -> Floats:
        """The height of the ground at each (x, y)."""
        ...

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        """For each eye (a row) and target (a column), both (x, y, z): whether nothing solid is between."""
        ...

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        """The nearest walkable (x, y) for each point, and a number that names that spot; -1 for none."""
        ...

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        """The shortest walk from one (x, y) to each of the others; infinite where there is none."""
        ...


class PlanView:
    """Any world as a `PlanWorld`, which is what a plugin is given. It answers in 3D if it is asked in 3D."""

    def __init__(self, world: World) -> None:
        self._world = world

    def ground(self, xy: Floats) -> Floats:
        return self._on_ground(xy)[:, 2]

    def sees(self, eyes: Floats, targets: Floats) -> Bools:
        return self._world.sees(rows(eyes, 3).copy(), rows(targets, 3).copy()).copy()  # A recording keeps its own.

    def project(self, xy: Floats, max_distance: float) -> tuple[Floats, Ints]:
        positions, spots = self._world.project(self._on_ground(xy), max_distance)
        # A game's number may have come out negative, and to a plugin that would mean no spot.
        return positions[:, : _axes(xy)].copy(), np.where(spots == NO_SPOT, spots, spots & (2**63 - 1))

    def path_lengths(self, start: Floats, xy: Floats) -> Floats:
        return self._world.path_lengths(self._on_ground(start)[0], self._on_ground(xy)).copy()

    def _on_ground(self, xy: Floats) -> Floats:
        return self._world.on_ground(rows(xy, _axes(xy)))


def _axes(positions: Floats) -> int:
    return 3 if np.shape(positions)[-1:] == (3,) else 2
