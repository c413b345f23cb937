"""One turn of a benchmark of `in_a_game`, in milliseconds of CPU time. It uses only what the first release had."""

import json
import statistics
import sys
import time
import zlib

sys.path[:1] = filter(None, sys.argv[2:])

import numpy as np  # noqa: E402

from navscope.model import GameEntity, Runtime  # noqa: E402
from navscope.projects.game.heist import CONFIG  # noqa: E402
from navscope.projects.game.tiles import TileWorld, spots  # noqa: E402


def clock():
    return 1000 * time.thread_time()


class Repeating(TileWorld):
    """The second time round it gives its sight at no cost."""

    def __init__(self):
        self.answers, self.again = [], None

    def sees(self, eyes, targets):
        if self.again is None:
            self.answers.append(super().sees(eyes, targets))
            return self.answers[-1]
        return next(self.again)


def wandering(count, frames):
    """For each frame, everyone's position and facing."""
    chance = np.random.default_rng(0)
    homes, phases = chance.permutation(spots("."))[:count], chance.uniform(0, 7, count)
    for frame in range(frames):
        turn = phases + frame / 40
        yield homes + 0.4 * np.column_stack([np.cos(turn), np.sin(turn)]), np.degrees(turn) % 360


def cast(positions, facings, tags):
    pairs = enumerate(zip(positions, facings.tolist(), tags, strict=True))
    return [
        GameEntity(f"e{at}", xy, facing=way, tags=[tag], attributes={"health": 1.0}) for at, (xy, way, tag) in pairs
    ]


def selecting():
    frames, targets = frames_of_selecting(world := Repeating())
    world.again = iter(world.answers)
    times = {"mean": statistics.mean(frames), "own": statistics.mean(frames_of_selecting(world)[0])}
    uneven = statistics.median(frames[12::12]) / statistics.median(frames)
    return times | {"uneven": uneven, "outcome": zlib.crc32(repr(targets).encode())}


def frames_of_selecting(world):
    runtime, frames, targets = Runtime(CONFIG, world), [], []
    for frame, (positions, facings) in enumerate(wandering(60, 360)):
        runtime.observe(cast(positions, facings, ["guard"] * 30 + ["intruder"] * 30), time=frame / 60)
        began = clock()
        targets.append([runtime.select("intruder", f"e{at}") for at in range(30)])
        frames.append(clock() - began)
    return frames, targets


def observing():
    runtime, times, names = Runtime(CONFIG, TileWorld()), {"observe": []}, [f"e{at}" for at in range(200)]
    for frame, (positions, facings) in enumerate(wandering(200, 100)):
        began = clock()
        runtime.observe(cast(positions, facings, ["guard"] * 200), time=frame)
        times["observe"].append(clock() - began)
        if hasattr(runtime, "update"):
            began = clock()
            runtime.update(names, positions + 0.1, facings=facings, time=frame + 0.5)
            times.setdefault("update", []).append(clock() - began)
            began = clock()
            runtime.update(names[:50], positions[:50], facings=facings[:50], time=frame + 0.7)
            times.setdefault("some", []).append(clock() - began)
    return {name: statistics.median(own) for name, own in times.items()} | {"outcome": None}


def living():
    from support.target_scene import make_crowd

    from navscope.model.project.project import Project

    if sys.argv[2:] and sys.argv[2]:
        from navscope.model.navigation.level_world import LevelWorld
        from navscope.model.simulation.replay import Replay as Playthrough
    else:
        from navscope.model.level.world import LevelWorld
        from navscope.model.simulation.playthrough import Playthrough
    data = make_crowd(100, 10)
    project = Project.parse({key: value for key, value in data.items() if key not in ("format", "version")})
    Playthrough(project, LevelWorld(project.level), 1).record()
    played, began = Playthrough(project, LevelWorld(project.level)), clock()
    played.record()
    return {"play": clock() - began, "outcome": zlib.crc32(repr(played.to_json()).encode())}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
