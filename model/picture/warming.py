"""The first start after installing: compile what a heatmap needs on all cores, and the rest in the background."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..level.level import Level
from ..tuning.helpers import Helper, cores, on_all_cores

Report = Callable[[str, float], None]


@dataclass
class _Compiler:
    report: Report | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _Compiler, ()  # Another process has nobody to report to.

    def __call__(self, job: tuple[str, float]) -> None:
        from ..kernels.first import FIRST_KERNELS

        if self.report:
            self.report(*job)
        kernel, arguments = FIRST_KERNELS[job[0]]
        kernel.compile(arguments)


def warm_up(report: Report) -> None:
    """Compile the kernels of a first heatmap, unless they are in the cache. Report each step and the share done."""
    from ..kernels.compiler import can_be_kept, is_compiled
    from ..kernels.first import FIRST_KERNELS

    names = [name for name, (kernel, _) in FIRST_KERNELS.items() if not is_compiled(kernel)]
    jobs = [(name, (done + 1) / (len(names) + 1)) for done, name in enumerate(names)]
    # Other processes hand over their work through the cache.
    if all(can_be_kept(kernel) for kernel, _ in FIRST_KERNELS.values()):
        on_all_cores(lambda: _Compiler(report), jobs)
    else:
        for job in jobs:
            _Compiler(report)(job)


def compile_the_rest() -> None:
    """Have another process compile what a click or another navgraph would wait for. This returns when it is done."""
    from ..kernels.compiler import can_be_kept, is_compiled
    from ..kernels.geodesics import geodesics

    if cores() > 1 and can_be_kept(geodesics) and not is_compiled(geodesics):
        with suppress(EOFError, OSError):  # What is left is compiled when it is needed.
            helper = Helper(_ask_everything)
            helper(None)
            helper.close()


def _ask_everything(_: None) -> None:
    """The search on a mesh comes last, so all is done once it is in the cache."""
    from ..level.world import LevelWorld

    if sys.platform != "win32":
        os.nice(10)
    box = {"id": "box", "polygon": [[1, 1], [2, 1], [2, 2]]}
    start, goals = np.array([0.5, 0.5, 1.0]), np.array([[1.8, 1.2, 1.0], [3.0, 3.0, 1.0]])
    waypoints = {"type": "waypoints", "nodes": [{"id": "only", "position": [0.5, 0.5]}], "reach": 9}
    for navigation in ({"type": "grid"}, waypoints, {"type": "mesh"}):
        world = LevelWorld(Level.parse({"bounds": [0, 0, 4, 4], "obstacles": [box], "navigation": navigation}))
        world.project(goals, 2.0)
        world.obstruction(start, goals[1])
        world.project_on_island(goals, 2.0, start)
        world.path_lengths(start, goals)
