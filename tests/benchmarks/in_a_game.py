"""What a game pays in each frame, now and in the first release. The two take turns, each in a Python of its own."""

import io
import json
import statistics
import subprocess
import tarfile
import tempfile
from pathlib import Path

from .timing import python

RELEASE, ROUNDS = "c209653", 5
WORK = str(Path(__file__).with_name("game_frames.py"))


def released(folder):
    """Unpack the release as a package, and give the folder that holds it."""
    command = ["git", "archive", "--prefix=navscope/", RELEASE, "model", "projects"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    (Path(folder) / "navscope" / "__init__.py").touch()
    return folder


def rounds_of(work):
    with tempfile.TemporaryDirectory() as folder:
        sources = [released(folder), ""]
        rounds = [[json.loads(python(WORK, work, source)[0]) for source in sources] for _ in range(ROUNDS)]
    assert all(then["outcome"] == now["outcome"] for then, now in rounds), "the results differ"
    return rounds


def compared(rounds, name, old_name=None):
    then, now = (
        statistics.median(one[side][key] for one in rounds) for side, key in enumerate([old_name or name, name])
    )
    gain = statistics.median(then[old_name or name] / now[name] for then, now in rounds)
    return f"{now:.3g} ms against {then:.3g} ms, {gain:.1f}x cheaper"


def selecting():
    """`select` for 30 of the example game's guards among 30 intruders (wanted: 5x cheaper, no frame above 3x)"""
    rounds = rounds_of("selecting")
    print(f"  a frame: {compared(rounds, 'mean')}")
    print(f"  without the time in the game's own world: {compared(rounds, 'own')}")
    then, now = (statistics.median(one[side]["uneven"] for one in rounds) for side in (0, 1))
    print(f"  a frame in which all evaluate takes {now:.1f}x the median frame, against {then:.1f}x")


def observing():
    """200 entities that all move (wanted: 5x cheaper, and 20x with arrays)"""
    rounds = rounds_of("observing")
    print(f"  making and observing them: {compared(rounds, 'observe')}")
    print(f"  `update` with arrays: {compared(rounds, 'update', 'observe')}")
    print(f"  `update` when only 50 move: {compared(rounds, 'some', 'observe')}")


def living():
    """100 agents with selector, controller and queries for 10 s, one thread (wanted: 5x real time)"""
    rounds = rounds_of("living")
    then, now = (statistics.median(10_000 / one[side]["play"] for one in rounds) for side in (0, 1))
    print(f"  {now:.1f}x real time, against {then:.1f}x: {compared(rounds, 'play')}")
