"""Photograph the editor for the docs. It needs xdotool and a bare X display, such as Xvfb's."""

import math
import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from navscope.editor.workspaces.recordings.feature import Recordings
from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import GAME
from navscope.projects.game.heist import Heist

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.window import Driver  # noqa: E402


def photograph(ui: Driver, name: str) -> None:
    ui.move((700, 758))
    ui.app.guarded(ui.session.dialogs.clear_message)
    ui.settle()
    ui.screenshot(HERE / "pictures" / f"{name}.png")


def photographs(ui: Driver) -> None:
    ui.open("cover")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click(ui.at(30.25, 23.25))
    photograph(ui, "queries")
    ui.open("reactive")
    ui.click(ui.on("timeline", 0.5, 0.4))
    ui.click("key/threat")
    photograph(ui, "targets")
    ui.open("sentry")
    ui.click(ui.on("scrub", 0.35))
    photograph(ui, "behaviours")
    ui.open("storeys")
    ui.click("layout/both")
    photograph(ui, "floors")
    ui.click("layout/plan")
    ui.open("campaign")
    ui.click("tab/Nodes")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click("tab/Levels")
    ui.fill("score/weight", "2")
    photograph(ui, "levels")
    ui.key("ctrl+z")
    ui.open("mistuned")
    ui.click("tab/Expect")
    ui.click("Fit…")
    photograph(ui, "fit")
    ui.key("Escape")
    ui.open("Arena")
    ui.click("Reset")
    ui.choose("pace", "Full speed")
    ui.click("train")
    ui.click(ui.on("scrub", 0.1))
    photograph(ui, "neurocontroller")
    ui.menu("Simulate", "New network from a data set…")
    ui.click("Swamp")
    ui.fill("data/rows", "500")
    ui.click("Create")
    ui.click("Expand")
    ui.click("train")
    photograph(ui, "lab")
    ui.click("Restore")
    for _ in range(4):
        ui.key("ctrl+z")


def open_playtest(ui: Driver, folder: Path) -> None:
    """Play the example game for a minute, and open that with a weight of its attack selected."""
    game, chance = Heist(budget=None, record=folder / "playtest.navrec"), random.Random(1)
    way: list[np.ndarray] = []
    for _ in range(60 * 60):
        game.player.health, way = 1, way or game.world.path(game.player.xy, tuple(chance.choice(game.guards).xy))
        ahead = way[0] - game.player.xy
        way = way[1:] if np.abs(ahead).max() < 0.15 else way
        game.step(1 / 60, tuple(0.6 * ahead / max(np.abs(ahead).max(), 1e-9)))
    game.ai.close()
    ui.session.open(Document(storage.load(Project, GAME)))
    ui.session.preferences.set_folder(folder)
    ui.key("ctrl+shift+o")
    ui.fill("file/name", "playtest.navrec")
    ui.click("workspace/Queries")
    ui.click("outline/queries/attack")
    ui.click("options/0/tests/3")


def go_to_a_change(ui: Driver) -> None:
    ui.fill("options/0/tests/3/score/weight", "0.1")
    ui.click("Total")
    ui.click("recording/what if")
    changes = ui.app.bench.feature(Recordings).analysis.what_if.found.changes[:7]
    ui.click(f"recording/{max(range(7), key=lambda at: math.dist(changes[at].was, changes[at].now))}")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NAVSCOPE_HOME"] = home
        ui = Driver()
        ui.settle()
        photographs(ui)
        open_playtest(ui, Path(home))
        go_to_a_change(ui)
        photograph(ui, "recording")


if __name__ == "__main__":
    main()
