"""Time one step of editing on the standard scene: move an obstacle, then run `cover`."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.standard_scene import make_scene

from navscope.model import Scene

FRAME_MS = 1000 / 60


def step_times(seed, steps=100):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.json"
        path.write_text(json.dumps(make_scene(1, seed)), encoding="utf-8")
        scene = Scene.load(path)
    scene.run("cover")
    for step in range(steps):
        started = time.perf_counter()
        scene.move_obstacle(f"rock_{step}", (0.3, -0.2))
        scene.run("cover")
        yield (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    for seed in range(3):
        times = sorted(step_times(seed))
        median, within = statistics.median(times), sum(one <= FRAME_MS for one in times)
        print(f"seed {seed}: best {times[0]:.1f} ms, median {median:.1f} ms, {within} of {len(times)} in a 60 Hz frame")
