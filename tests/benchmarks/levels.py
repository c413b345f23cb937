"""Thirty levels with twenty expectations each: `navscope check`, and then the Levels tab if there is a display."""

import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from navscope.model.declare.tree import replaced
from navscope.model.level import shapes
from navscope.model.picture.glances import Asked, Packed, glance
from navscope.model.project import library_edits, storage
from navscope.model.project.document import Document
from navscope.model.project.linking import split
from navscope.model.project.project import Project
from navscope.model.project.saving import save_document
from navscope.projects import examples

LEVELS, EXPECTATIONS = 30, 20
SHOOT_BACK = ("queries", "take_cover", "options", 0, "tests", 3)


def write_campaign(folder):
    """Each level is the market square with its obstacles shifted, and each expectation has a situation of its own."""
    chance, base = (
        random.Random(0),
        library_edits.with_new_library(storage.load(Project, examples()["cover"]), folder / "ai.json"),
    )
    document = Document(library_edits.moved_to_library(base, ("queries", "take_cover"), base.libraries[0].file))
    save_document(document, folder / "level_00.json")
    for number in range(LEVELS):
        obstacles = [shapes.moved(one, (chance.uniform(-1, 1), chance.uniform(-1, 1))) for one in base.level.obstacles]
        expectations = [
            {
                "name": f"case {place}",
                "query": "take_cover",
                "outside": [[44, 10], [50, 10], [50, 20], [44, 20]],
                "positions": {
                    name: [chance.uniform(*span), chance.uniform(12, 19)]
                    for name, span in {"soldier": (15, 23), "player": (40, 48), "raider": (40, 48)}.items()
                },
                "attributes": {"soldier": {"health": chance.random()}},
            }
            for place in range(EXPECTATIONS)
        ]
        level = document.project.changed(level=base.level.changed(obstacles=obstacles), expectations=expectations)
        storage.save(level, folder / f"level_{number:02}.json")


def command(folder):
    """The CPU time is that of all its processes, and is 0 on Windows."""
    started, spent = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run([sys.executable, "-m", "navscope.editor", "check", folder], capture_output=True, text=True)
    times = f"{time.perf_counter() - started:.1f} s of wall time, {sum(os.times()[2:4]) - spent:.1f} s of CPU"
    print(f"navscope check: {times}; {done.stdout.splitlines()[-1]}")


def glances(folder):
    """What the editor's helpers do, here in one process."""
    project = storage.load(Project, folder / "level_00.json")
    for what, weight in (("at first", 0.5), ("after a change of weight", 0.7)):
        libraries = split(replaced(project, (*SHOOT_BACK, "score", "weight"), weight)).libraries
        started = time.process_time()
        for path in folder.glob("level_*.json"):
            found = glance(Asked(path, None, list(map(Packed.of, libraries)), [], "take_cover", (150, 90)))
            assert len(found.outcomes) == EXPECTATIONS and not found.problem
        print(f"every level with its picture, {what}: {time.process_time() - started:.1f} s of CPU")


def panel(folder):
    from benchmarks.editor import timed
    from support.window import Driver

    def until_checked(what):
        """Frames are paced as the main loop paces them."""
        started = time.perf_counter()
        while time.perf_counter() < started + 0.2 or not ui.app.settled:
            ui.frames(1)
            time.sleep(1 / 60)
        print(f"{what}: {time.perf_counter() - started:.1f} s of wall time; {ui.text('levels/summary')}")

    def drag(what):
        x, y = ui.on("score/weight~")
        ui.press((x, y))
        spent.clear()
        walls = []
        for step in range(150):
            ui._xdotool("mousemove", round(x + 30 * math.sin(step / 8)), round(y))
            started = time.perf_counter()
            ui.frames(1)
            walls.append(1000 * (time.perf_counter() - started))
        ui._xdotool("mouseup", 1)
        print(
            f"dragging a weight, {what}: median {statistics.median(spent):.1f} ms of CPU a frame, "
            f"95% within {sorted(spent)[len(spent) * 95 // 100]:.1f} ms; {statistics.median(walls):.1f} ms of wall time"
        )

    def open_level(document):
        ui.session.open(document)
        ui.session.select(SHOOT_BACK)
        ui.session.view.show_tab("Levels")
        ui.app.guarded(lambda: None)

    ui = Driver()
    spent = timed(ui.app)
    open_level(Document(storage.load(Project, examples()["cover"])))
    ui.settle()
    drag("with no other levels")
    open_level(Document.of_file(folder / "level_00.json"))
    until_checked("from opening a level")
    drag(f"with {LEVELS} levels")
    until_checked("from letting go")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["NAVSCOPE_HOME"], campaign = name, Path(name).resolve() / "game" / "levels"
        campaign.mkdir(parents=True)
        write_campaign(campaign)
        command(campaign)
        glances(campaign)
        if os.environ.get("DISPLAY"):
            panel(campaign)
