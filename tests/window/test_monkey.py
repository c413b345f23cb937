"""Random clicks break nothing. NAVSCOPE_MONKEY="steps seed" makes it longer, and `-s` shows what it missed."""

import json
import os
import random
import shutil
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
from support import godot_files, godot_writing, mesh_files, tile_maps
from support.properties import mutate
from support.window import in_window

from navscope.model import InputError
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.model.simulation.recorded import played_into
from navscope.projects import CAMPAIGN, MODELS, examples, exercises, key_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def lay_out(folder):
    """A file of each kind that a dialog asks for. A dialog prefers one whose name is a word of its title."""
    (folder / "class").mkdir(parents=True)
    copies = {
        "key.json": key_of(exercises()[0]),
        "class/student.json": exercises()[0],
        "lesson.json": CAMPAIGN.parents[1] / "lessons" / "2_weights.json",
        "config.json": FIXTURES / "v2" / "config_behaviours.json",
        "library.json": FIXTURES / "v2" / "library.json",
        "table.csv": FIXTURES / "table.csv",
        "floors.obj": FIXTURES / "v2" / "floors.obj",
        "mill.glb": MODELS / "mill.glb",
        "play.navrec": FIXTURES / "outputs" / "play.navrec",
    }
    for name, source in (copies | {one.name: one for one in CAMPAIGN.parent.glob("*.json")}).items():
        shutil.copyfile(source, folder / name)
    book = openpyxl.Workbook()
    for row in [["health", "armed", "action"], [0.2, 1, "run"], [0.9, 0, "hide"], [0.5, 1, "run"]]:
        book.active.append(row)
    book.save(folder / "table.xlsx")
    (folder / "plan.png").write_bytes(mesh_files.png(np.uint8(~mesh_files.PLAN * 255)))
    godot_writing.written(folder / "yard.tscn", godot_files.yard())
    godot_writing.written(folder / "keep.scn", godot_files.keep(), "zstd")
    tile_maps.written(folder / "map.tmx", tile_maps.tiled_map(tile_maps.tile_layer("Walls", [[1, 0, 0], [0, 0, 1]])))


def scenes(ui, folder, chance):
    from navscope.editor.commands import teaching
    from navscope.editor.files import imports, projects, recordings
    from navscope.editor.workspaces.lessons.guide import Guide, shipped_lessons
    from navscope.editor.workspaces.lessons.writer import Writer
    from navscope.editor.workspaces.neuro.importing import network_from_table

    session = ui.session

    def example(path):
        project = storage.load(Project, path)  # Playing all of it would take most of the time.
        session.open(Document(replaced(project, ("simulation", "duration"), min(project.simulation.duration, 4))))

    def recording(name):
        example(examples()[name])
        if not (path := folder / f"{name}.navrec").exists():
            played_into(path, ui.project, Baker().world(ui.project.level), 1.5)
        recordings.open_recording(session, path, lambda then: then())

    def on_its_own(start):
        session.open(Document(Project.empty()))
        start()

    def spoilt():
        """It opens, but something in it is missing or extreme."""
        source = chance.choice([*sorted(examples().values()), *sorted((FIXTURES / "v2").glob("project_*.json"))])
        while True:
            mutate(data := json.loads(source.read_bytes()), chance)
            (folder / "spoilt.json").write_text(json.dumps(data), encoding="utf-8")
            with suppress(InputError):
                return projects.enter(session, Document.of_file(folder / "spoilt.json"))

    def taking_over():
        example(examples()["arena"])
        session.show_workspace("neurocontroller")
        session.shown.watch(next(one.id for one in ui.project.entities if teaching.network_of(session, one.id)))
        teaching.toggle_control(session)

    def writing():
        on_its_own(partial(projects.open_recent, session, folder / "lesson.json"))
        ui.frames(2)
        ui.app.bench.feature(Writer).point()

    def level():
        imports._preview(
            session, folder / chance.choice(["yard.tscn", "keep.scn", "mill.glb", "map.tmx", "floors.obj"])
        )

    return {
        "an example": lambda: example(chance.choice(sorted(examples().values()))),
        "agents": lambda: example(examples()[chance.choice(["arena", "skirmish", "door", "sentry"])]),
        "a network": lambda: example(examples()[chance.choice(["weapon", "reactive", "arena"])]),
        "layers": partial(example, examples()["layers"]),
        "chance": partial(example, examples()["random"]),
        "floors": lambda: example(examples()["mill"]),
        "libraries": lambda: projects.enter(
            session, Document.of_file(chance.choice(sorted(folder.glob("[123]_*.json"))))
        ),
        "a recording": lambda: recording(chance.choice(["arena", "skirmish"])),
        "a recording with floors": partial(recording, "mill"),
        "a game's recording": lambda: on_its_own(partial(projects.open_recent, session, folder / "play.navrec")),
        "an exercise": lambda: example(chance.choice(exercises())),
        "a lesson": lambda: on_its_own(partial(ui.app.bench.feature(Guide).start, chance.choice([*shipped_lessons()]))),
        "writing a lesson": writing,
        "taking over": taking_over,
        "a table": partial(on_its_own, partial(network_from_table, session)),
        "a spoilt file": spoilt,
        "an import": partial(on_its_own, level),
    }


@in_window
def test_a_monkey_breaks_nothing(ui, folder):
    from support.monkey import Monkey, confine

    steps, seed = map(int, os.environ.get("NAVSCOPE_MONKEY", "51 0").split())
    os.environ |= {"NAVSCOPE_HOME": str(folder / "home"), "SDL_VIDEODRIVER": "dummy"}
    if "NAVSCOPE_MONKEY" in os.environ:
        warnings.simplefilter("error", RuntimeWarning)
    confine(folder)
    lay_out(files := folder / "game" / "files")
    chance = random.Random(seed)
    monkey, starts = Monkey(ui, files, chance), scenes(ui, files, chance)
    order, length = chance.sample(list(starts), len(starts)), min(max(steps // len(starts), 1), 40)
    try:
        for visit in range(steps // length):
            monkey.trail.append(scene := order[visit % len(order)])
            ui.app.guarded(starts[scene])
            ui.frames(2)
            monkey.wait(length / 10)
            for step in range(length):
                monkey.step(is_first=not step)
            monkey.check_history()
            monkey.tidy()
    finally:
        monkey.tidy()
        print(f"{steps // length * length} steps with seed {seed}\n{monkey.report()}")
    assert not monkey.faults, f"{len(monkey.faults)} faults, which are printed above"
