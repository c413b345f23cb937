"""The editor's work on its main thread, apart from drawing. It needs xdotool and a bare X display, such as Xvfb's."""

import ctypes
import gc
import itertools
import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from scipy.ndimage import gaussian_filter
from support.standard_scene import make_scene
from support.window import Driver

from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.model.rules.text import from_data
from navscope.projects import GAME


def timed(app):
    """Keeps the main thread's CPU time for each frame's work."""
    respond, spent = app.respond, []

    def measured():
        started = time.thread_time()
        respond()
        spent.append((time.thread_time() - started) * 1000)

    app.respond = measured
    return spent


def open_scene(ui, scale):
    ui.session.open(Document(from_data(Project, make_scene(scale))))
    ui.app.guarded(lambda: None)
    ui.settle()


def dragging(ui, spent):
    for scale in (1, 10):
        open_scene(ui, scale)
        for what in ("an enemy", "an obstacle"):
            rock = max(ui.project.level.obstacles, key=lambda one: one.outline().area).outline().centroid
            x, y = ui.at(*(ui.project.entities[1].position if what == "an enemy" else (rock.x, rock.y)))
            ui.press((x, y))
            ui.move((x + 8, y))
            spent.clear()
            shown, behind = [], []
            for step in range(150):
                ui._xdotool("mousemove", round(x + 30 * math.cos(step / 8)), round(y + 30 * math.sin(step / 8)))
                ui.frames(1)
                shown.append(ui.project)
                painted = ui.app.engine.picture.shot.evaluation.request.project
                behind.append(next((age for age, one in enumerate(reversed(shown)) if one is painted), step))
            times = sorted(spent)
            ui.release()
            print(
                f"scale {scale}, dragging {what}: median {statistics.median(times):.1f} ms a frame, "
                f"95% within {times[len(times) * 95 // 100]:.1f} ms; "
                f"heatmap {statistics.median(behind):g} frames behind"
            )


def big_map(ui, spent, folder):
    """A 512 × 512 cave, from the file's name to its heatmap, and then panned."""
    walls = gaussian_filter(np.random.default_rng(0).normal(size=(512, 512)), 6) > 0.02
    path, rows = folder / "cave.map", ["".join(row) for row in np.where(walls, "@", ".")]
    path.write_text("\n".join(["type octile", "height 512", "width 512", "map", *rows]), encoding="ascii")
    ui.session.open(Document(Project.empty()))
    ui.key("ctrl+i")
    ui.type(str(path))
    started = time.perf_counter()
    ui.key("Return")
    ui.click("New project")
    opening = time.perf_counter() - started
    assert ui.project.level.bounds == (0, 0, 512, 512)

    scene, spots = make_scene(), iter((np.argwhere(~walls)[40_000::3_000, ::-1] + 0.5).tolist())
    scene["entities"] = [one | {"position": next(spots)} for one in scene["entities"]]
    ui.session.open(Document(from_data(Project, scene | {"level": ui.project.level})))
    ui.app.guarded(lambda: None)
    ui.settle()
    x, y = ui.on("canvas")
    ui.wheel((x, y), 3)
    ui.press((x, y), 3)
    spent.clear()
    cameras, behind = [], []
    for step in range(150):
        ui._xdotool("mousemove", round(x + 90 * math.cos(step / 8)), round(y + 90 * math.sin(step / 8)))
        ui.frames(1)
        cameras.insert(0, ui.session.viewport.camera)
        behind.append(next((age for age, one in enumerate(cameras) if one == ui.app.engine.picture.shot.camera), step))
    panning = statistics.median(spent)
    ui.release(3)
    query = ui.session.results.evaluation.seconds
    print(
        f"512 × 512: previewed and opened in {opening:.1f} s; query {query * 1000:.0f} ms; "
        f"panning {panning:.1f} ms a frame, {statistics.median(behind):g} frames behind"
    )


def following(ui, folder):
    """The example game runs in a process of its own, on the wall's clock, so the two can be compared."""
    script = (
        "import sys, time; from navscope.projects.game.heist import Heist\n"
        "game, began = Heist(record=sys.argv[1]), time.time()\n"
        "print(began, flush=True)\n"
        "while True:\n"
        "    game.player.health = 1; game.step(time.time() - began - game.time, (0, 0)); time.sleep(1 / 60)"
    )
    ui.session.open(Document(storage.load(Project, GAME)))
    ui.session.preferences.set_folder(folder)
    with subprocess.Popen([sys.executable, "-c", script, folder / "live.navrec"], stdout=subprocess.PIPE) as game:
        try:
            began, lags = float(game.stdout.readline()), []
            time.sleep(1)
            ui.settle = lambda: None  # It never would.
            ui.key("ctrl+shift+o")
            ui.fill("file/name", "live.navrec")
            while (now := time.time() - began) < 25:
                if now > 10:
                    lags.append(now - ui.session.results.recorded.time)
                ui.frames(1)
        finally:
            game.kill()
            del ui.settle
    print(f"following a game: {statistics.median(lags):.2f} s behind, and at most {max(lags):.2f} s")


def idling(ui, spent):
    open_scene(ui, 1)

    def watch():
        time.sleep(11)
        spent.clear()
        time.sleep(10)
        print(f"idle: {sum(spent) / 100:.2f}% of a core, {len(spent) / 10:.1f} frames a second")
        ui.session.quit()

    threading.Thread(target=watch).start()
    ui.app.run()


def starting():
    times = []
    for _ in range(3):
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, "-m", "navscope.editor"]) as editor:
            while subprocess.run(["xdotool", "search", "--name", " - navscope"], capture_output=True).returncode:
                time.sleep(0.05)
            times.append(time.perf_counter() - started)
            editor.kill()
    print(f"start to the first full window: {statistics.median(times):.1f} s")


def allocated():
    """The bytes that glibc has handed out. The resident size also counts what it keeps for later."""

    class Usage(ctypes.Structure):
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    report = ctypes.CDLL(None).mallinfo2
    report.restype = Usage
    counts = report().counts
    return counts[4] + counts[7]  # mapped, and on the heap


def leaking(ui, minutes):
    """Real drags, selections, tabs and workspaces, round and round."""
    ui.settle()
    ui.open("Arena")
    started, due = time.monotonic(), 0
    for turn in itertools.count():
        ui.click("workspace/Queries")
        x, y = ui.at(*ui.project.entities[turn % 3].position)
        ui.drag((x, y), (x + (9 if turn % 6 < 3 else -9), y))
        for name in (
            "tab/Nodes",
            "options/0/tests/0",
            "tab/Tests",
            "tab/Points",
            "workspace/Targets",
            "workspace/Neurocontroller",
        ):
            ui.click(name)
        for key in ("ctrl+e", "Escape", "ctrl+z", "ctrl+y"):
            ui.key(key)
        if (elapsed := (time.monotonic() - started) / 60) >= due:
            gc.collect()
            megabytes = (
                int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
            )
            print(
                f"{elapsed:4.0f} min, {turn + 1} rounds: {len(ui.dpg.get_all_items())} items, "
                f"{allocated() / 1e6:.0f} MB allocated, {sys.getallocatedblocks():,} Python blocks, "
                f"{megabytes:.0f} MB resident",
                flush=True,
            )
            if due >= minutes:
                return
            due += minutes / 6


def main(leak_minutes=0):
    with tempfile.TemporaryDirectory() as home:
        os.environ["NAVSCOPE_HOME"] = home
        if leak_minutes:
            leaking(Driver(), float(leak_minutes))
            return
        starting()
        ui = Driver()
        spent = timed(ui.app)
        dragging(ui, spent)
        big_map(ui, spent, Path(home))
        following(ui, Path(home))
        idling(ui, spent)


if __name__ == "__main__":
    main(*sys.argv[1:])
