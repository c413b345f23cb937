"""A frozen result set against the present one, spot by spot."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..query.trace import Trace


@dataclass(frozen=True)
class Comparison:
    """A row for each spot that survives in either. A total is NaN where the spot does not survive."""

    xy: Floats
    before: Floats
    now: Floats

    @property
    def gained(self) -> int:
        return int(np.isnan(self.before).sum())

    @property
    def lost(self) -> int:
        return int(np.isnan(self.now).sum())

    @property
    def change(self) -> Floats:
        return self.now - self.before


def compare(frozen: Trace, present: Trace, axes: int = 2) -> Comparison:
    # Worst first, so that where two points share a spot the better one is written last.
    old, new = frozen.ranked.ranking[::-1], present.ranked.ranking[::-1]
    xy = np.round(np.concatenate([frozen.points.positions[old, :axes], present.points.positions[new, :axes]]), 6)
    _, firsts, places = np.unique(xy[:, 0] + 1j * xy[:, 1], return_index=True, return_inverse=True)
    if axes == 3:
        _, firsts, places = np.unique(places + 1j * xy[:, 2], return_index=True, return_inverse=True)
    before, now = np.full((2, len(firsts)), np.nan)
    before[places[: len(old)]], now[places[len(old) :]] = (
        frozen.ranked.totals[old],
        present.ranked.totals[new],
    )
    return Comparison(xy[firsts], before, now)
