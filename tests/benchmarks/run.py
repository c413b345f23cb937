"""Run the benchmarks: `python tests/benchmarks/run.py [NAMES]`. docs/performance.md says what each measures."""

import argparse
import contextlib
import importlib
import importlib.metadata
import os
import platform
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

# Each is a function in this folder that prints its figures.
BENCHMARKS = {
    "step": "queries.step",
    "large": "queries.large",
    "navgraphs": "queries.navgraphs",
    "sight": "queries.sight",
    "paths": "queries.paths",
    "weight": "queries.weight",
    "nearby": "queries.nearby",
    "selecting": "in_a_game.selecting",
    "observing": "in_a_game.observing",
    "agents": "in_a_game.living",
    "replay": "scenarios.replay",
    "graph": "growth.graph",
    "start": "starting.main",
    "floors": "floors.main",
    "walks": "floors.walks",
    "frames": "runtime_steps.main",
    "teaching": "teaching.main",
    "recording": "recordings.overhead",
}
# These take minutes or need a display, so they run only when named. A list is a script here and its arguments.
ON_REQUEST = {
    "csharp": "csharp.main",
    "growth": "growth.main",
    "estimates": "estimates.main",
    "million": "floors.million",
    "views": "views.main",
    "playtest": "recordings.playtest",
    "hour": "scenarios.hour",
    "training": "training.main",
    "fitting": ["fitting.py", "corrective"],
    "sweeping": ["sweeping.py"],
    "editor": ["editor.py"],
    "levels": ["levels.py"],
}


def processor():
    with contextlib.suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
        return next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return platform.processor() or platform.machine()


def version_of(package):
    try:
        return f"{package} {importlib.metadata.version(package)}"
    except importlib.metadata.PackageNotFoundError:
        return f"no {package}"


def run(name, benchmark):
    if isinstance(benchmark, list):
        print(f"\n{name}: {' '.join(benchmark)}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(benchmark[0]), *benchmark[1:]], check=True)
    else:
        module, function = benchmark.split(".")
        measure = getattr(importlib.import_module(f"benchmarks.{module}"), function)
        print(f"\n{name}: {measure.__doc__.splitlines()[0]}", flush=True)
        measure()


def main():
    known = BENCHMARKS | ON_REQUEST
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(known)}; by default all but {', '.join(ON_REQUEST)}")
    names = parser.parse_args().names or list(BENCHMARKS)
    if strange := [name for name in names if name not in known]:
        parser.error(f"no benchmark is called {strange[0]}; there are {', '.join(known)}")
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}")
    print(", ".join(map(version_of, ("numpy", "numba", "embreex", "scipy", "networkx"))))
    for name in names:
        run(name, known[name])


if __name__ == "__main__":
    main()
