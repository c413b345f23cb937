"""A mixed-integer linear program, built a block at a time and solved by SciPy's HiGHS."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints

# The node limit bounds the work alike on every machine. The time limit is for a program whose nodes are slow.
NODE_LIMIT, SECONDS_LIMIT = 3000, 4.0

_INFEASIBLE = 2
_one_at_a_time = threading.Lock()


class Solution(NamedTuple):
    values: Floats | None
    finished: bool  # The solver proved that the values are the best, or that there are none.


class Program:
    def __init__(self) -> None:
        self._variables: list[Floats] = []  # The columns are low, high, whether it is whole, and cost.
        self._entries: list[Floats] = []  # Each entry is a row, a column and a coefficient.
        self._limits: list[Floats] = []  # The columns are low and high.
        self._columns = self._rows = 0

    def variables(
        self, count: int, low: ArrayLike = 0, high: ArrayLike = 1, whole: bool = False, cost: ArrayLike = 0
    ) -> Ints:
        self._variables.append(np.column_stack([np.broadcast_to(one, count) for one in (low, high, whole, cost)]))
        self._columns += count
        return np.arange(self._columns - count, self._columns)

    def require(self, *terms: tuple[ArrayLike, Ints], low: ArrayLike = -np.inf, high: ArrayLike = np.inf) -> None:
        """Bound sums of coefficients × variables. The two broadcast to rows × addends, as do the terms' rows."""
        pairs = [np.broadcast_arrays(*np.atleast_2d(coefficients, variables)) for coefficients, variables in terms]
        count = max(len(coefficients) for coefficients, _ in pairs)
        rows = self._rows + np.arange(count)[:, None]
        for coefficients, variables in pairs:
            self._entries.append(np.reshape(np.broadcast_arrays(rows, variables, coefficients), (3, -1)))
        self._limits.append(np.column_stack([np.broadcast_to(end, count) for end in (low, high)]))
        self._rows += count

    def solve(self, gap: float) -> Solution:
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import csc_array

        low, high, whole, cost = np.vstack(self._variables).T
        rows, columns, coefficients = np.hstack(self._entries)
        places = (rows.astype(np.int32), columns.astype(np.int32))
        matrix = csc_array((coefficients, places), shape=(self._rows, self._columns))
        with _silenced():
            found = milp(
                cost,
                integrality=whole,
                bounds=Bounds(low, high),
                constraints=LinearConstraint(matrix, *np.vstack(self._limits).T),
                options={"mip_rel_gap": gap, "node_limit": NODE_LIMIT, "time_limit": SECONDS_LIMIT},
            )
        return Solution(found.x, found.success or found.status == _INFEASIBLE)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Some versions of HiGHS print debugging lines from C whatever they are told, which would spoil `--json`."""
    with _one_at_a_time, contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # A windowed program may have no standard output.
            library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
            kept = os.dup(1)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 1)
            undo.callback(library.fflush, None)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, 1)
            os.close(nowhere)
        yield
