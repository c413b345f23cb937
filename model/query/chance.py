"""Seeded randomness in 32-bit integer arithmetic, so that any language can give the same numbers."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats


def uniform(seed: int, *keys: ArrayLike) -> Floats:
    """A number in [0, 1) for the seed and each combination of whole-number keys, which broadcast."""
    state = np.zeros(1, np.uint32)
    for key in (seed % 2**32, *keys):
        state = (state ^ np.asarray(key, np.int64).astype(np.uint32)) + np.uint32(0x9E3779B9)
        state = (state ^ state >> 16) * np.uint32(0x85EBCA6B)  # The constants are those of MurmurHash3's finaliser.
        state = (state ^ state >> 13) * np.uint32(0xC2B2AE35)
        state = state ^ state >> 16
    return state / 2.0**32
