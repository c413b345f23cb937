"""Bringing inputs in any units to the size at which a network learns."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats

# An input that stays within ±5 and varies by at least a half learns well as it is, and is easier to follow on paper.
LARGEST_RAW, NARROWEST_RAW = 5.0, 0.5
_FINEST = 1e-6  # A narrower range would need weights too large to be saved.


class Scaling(NamedTuple):
    """An input is taken as (value − centre) / spread."""

    centres: Floats
    spreads: Floats

    @property
    def scaled(self) -> Bools:
        """Which inputs it changes."""
        return (self.centres != 0) | (self.spreads != 1)


def scaling_for(lows: Floats, highs: Floats) -> Scaling | None:
    """The scaling that takes each awkward range to −1 to 1, or None if every range is fine as it is."""
    awkward = (np.maximum(-lows, highs) > LARGEST_RAW) | (highs - lows < NARROWEST_RAW)
    if not awkward.any():
        return None
    centres = (lows + highs) / 2
    spreads = np.maximum((highs - lows) / 2, _FINEST * np.maximum(np.abs(centres), 1))
    return Scaling(np.where(awkward, centres, 0.0), np.where(awkward, spreads, 1.0))
