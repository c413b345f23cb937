"""A tile layer's cells, from each of the ways that they are stored."""

import base64
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...declare.errors import InputError, check_limit, quoted, unknown
from ...level.navgraphs import NODE_LIMIT
from ...level.packing import unpacked
from .format import Chunk

Gids = NDArray[np.uint32]


def decode(chunk: Chunk, encoding: str, compression: str) -> Gids:
    """The gids by row and column."""
    count, size = chunk.width * chunk.height, f"{chunk.width} × {chunk.height}"
    check_limit(count, NODE_LIMIT, "cells")
    if isinstance(chunk.data, list):
        gids = _from_numbers(chunk.data)
    elif not isinstance(chunk.data, str):
        raise InputError(f"expected its cells, not {quoted(chunk.data)}")
    elif encoding == "csv":
        gids = _from_numbers(chunk.data.replace(",", " ").split())
    elif encoding == "base64":
        packed = _from_base64(chunk.data)
        raw = unpacked(packed, compression, 4 * count + 1) if compression else packed
        if compression and len(raw) > 4 * count:
            raise InputError(f"it unpacks past the limit of {4 * count:,} bytes that its size of {size} allows")
        gids = np.frombuffer(raw, "<u4", len(raw) // 4)
    else:
        raise InputError(unknown("encoding", encoding, ("csv", "base64")))
    if len(gids) != count:
        hint = "; it may be cut off" if len(gids) < count else ""
        raise InputError(f"it has {len(gids):,} cells, but its size of {size} needs {count:,}{hint}")
    return gids.reshape(chunk.height, chunk.width)


def _from_numbers(numbers: list[Any]) -> Gids:
    with suppress(ValueError, TypeError, OverflowError):
        gids = np.fromiter(map(int, numbers), np.int64, len(numbers))
        # Some exporters write a flipped tile as a negative number.
        if not len(gids) or -(2**31) <= gids.min() <= gids.max() < 2**32:
            return gids.astype(np.uint32)
    raise InputError("a cell is not a whole number of 32 bits")


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise InputError("its cells are not valid base64; they may be cut off") from None
