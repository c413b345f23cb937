"""Sweep the player over the courtyard: in one thread, in a thread for each core, and as the product does it.

Meanwhile another thread stands for the window, and notes how late it wakes for each frame.
"""

import argparse
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from navscope.model.level.world import LevelWorld
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.tuning.sweep_plans import Move, SweepPlan
from navscope.model.tuning.sweeping import sweep
from navscope.projects import examples

FRAME = 1 / 60


def in_threads(plan, world):
    inputs, _ = plan.change.samples(plan.project, world)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda batch: plan.outcomes(world, batch), np.array_split(inputs, 50)))


WAYS = {
    "one thread": lambda plan, world: list(sweep(plan, world, cores=1)),
    "threads": in_threads,
    "processes from the start": lambda plan, world: list(sweep(plan, world, worth_processes=0)),
    "as shipped": lambda plan, world: list(sweep(plan, world)),
}


def timed(work, plan):
    worker, late = threading.Thread(target=work, args=(plan, LevelWorld(plan.project.level))), []
    wall, cpu = time.perf_counter(), time.process_time()
    worker.start()
    while worker.is_alive():
        asleep = time.perf_counter()
        time.sleep(FRAME)
        late.append(time.perf_counter() - asleep - FRAME)
    return time.perf_counter() - wall, time.process_time() - cpu, 1000 * np.percentile(late, 99)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spacing", type=float, default=1.15)
    parser.add_argument("--move", default="player")
    asked, project = parser.parse_args(), storage.load(Project, examples()["courtyard"])
    plan, world = SweepPlan(project, "take_cover", Move(asked.move, asked.spacing)), LevelWorld(project.level)
    inputs, _ = plan.change.samples(project, world)
    plan.outcomes(world, inputs[:1])  # loads the kernels
    print(f"{len(inputs):,} positions, {os.cpu_count()} cores")
    for name, work in WAYS.items():
        wall, cpu, late = timed(work, plan)
        print(f"{name}: {wall:.2f} s, {cpu:.2f} s of CPU in this process; 99% of frames under {late:.1f} ms late")
