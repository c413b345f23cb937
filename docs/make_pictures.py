"""Photograph the editor for the docs. It needs xdotool and a bare X display, such as Xvfb's."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from navscope.model.picture.gif import Film, gif_of

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.window import Driver  # noqa: E402


def photographs(ui: Driver) -> None:
    def photograph(name: str) -> None:
        ui.session.dialogs.clear_message()
        ui.move((700, 758))
        ui.settle()
        ui.screenshot(HERE / "pictures" / f"{name}.png")

    ui.open("cover")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click(ui.at(30.25, 23.25))
    photograph("queries")
    ui.open("reactive")
    ui.click(ui.on("timeline", 0.5, 0.4))
    ui.click("key/threat")
    photograph("targets")
    ui.open("sentry")
    ui.click(ui.on("scrub", 0.35))
    photograph("behaviours")
    ui.open("storeys")
    ui.click("layout/both")
    photograph("floors")
    ui.click("layout/plan")
    ui.open("campaign")
    ui.click("tab/Nodes")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click("tab/Levels")
    ui.fill("score/weight", "2")
    photograph("levels")
    ui.key("ctrl+z")
    ui.open("mistuned")
    ui.click("tab/Expect")
    ui.click("Fit…")
    photograph("fit")
    ui.key("Escape")
    ui.open("Arena")
    ui.click("Reset")
    ui.choose("pace", "Full speed")
    ui.click("train")
    ui.click(ui.on("scrub", 0.1))
    photograph("neurocontroller")
    ui.menu("Simulate", "New network from a data set…")
    ui.click("Swamp")
    ui.fill("data/rows", "500")
    ui.click("Create")
    ui.click("Expand")
    ui.click("train")
    photograph("lab")
    ui.click("Restore")
    for _ in range(4):
        ui.key("ctrl+z")


def film(ui: Driver, spare: Path) -> None:
    frames: list[Image.Image] = []

    def hold(count: int) -> None:
        ui.settle()
        ui.screenshot(spare)
        with Image.open(spare) as shot:
            frames.extend([shot.convert("RGB")] * count)

    ui.open("cover")
    hold(4)
    start = ui.project.entity("player").position
    ui.press(ui.at(*start))
    for x, y in np.linspace(start, (27, 6.5), 16)[1:].tolist():
        ui.move(ui.at(x, y))
        hold(1)
    ui.release()
    ui.key("ctrl+z")
    ui.click(ui.at(30.25, 23.25))
    hold(14)
    ui.open("mistuned")
    ui.click("tab/Expect")
    for control in ("expect/1", "Fit…", "Accept"):
        ui.click(control)
        ui.move((700, 758))
        hold(1 if control == "Accept" else 14)
    (HERE / "pictures" / "editor.gif").write_bytes(gif_of(Film(len(frames), frames.__getitem__, 0.18)))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NAVSCOPE_HOME"] = home
        ui = Driver()
        ui.settle()
        photographs(ui)
        film(ui, Path(home) / "frame.png")


if __name__ == "__main__":
    main()
