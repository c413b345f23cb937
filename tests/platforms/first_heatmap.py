"""Times the first heatmap of the application and of this Python's install, in turns. It needs Linux or macOS.

.venv/bin/python tests/platforms/first_heatmap.py dist/navscope [ROUNDS]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from benchmarks.starting import FIRST_HEATMAP

LATER_STARTS = 3


def seconds_of(command, cache):
    """By the clock, and of CPU in the process and its helpers."""
    before, started = os.times(), time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([*command, cache, "all"], cwd=cache, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, cpu


def main(built, rounds="3"):
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(built, Path(folder, "navscope"), symlinks=True)
        (copy / "_internal" / "timed.py").write_text(FIRST_HEATMAP, encoding="utf-8")
        commands = {
            "application": [copy / "navscope", "-P", "-m", "timed"],
            "install": [sys.executable, "-P", "-c", FIRST_HEATMAP],
        }
        for turn in range(int(rounds)):
            caches = {name: tempfile.mkdtemp(dir=folder) for name in commands}
            for state in ("empty cache", *["warm"] * LATER_STARTS):
                for name in sorted(commands, reverse=bool(turn % 2)):
                    times[state, name].append(seconds_of(commands[name], caches[name]))
    for (state, name), runs in times.items():
        wall, cpu = (
            f"{statistics.median(one):.2f} s ({min(one):.2f} to {max(one):.2f})" for one in zip(*runs, strict=True)
        )
        print(f"{state}, {name}, median of {len(runs)}: {wall} by the clock, {cpu} of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
