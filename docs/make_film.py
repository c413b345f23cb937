"""Film the editor for the README. It needs xdotool and a bare X display, such as Xvfb's."""

import os
import tempfile
from pathlib import Path

import numpy as np
from make_pictures import HERE, Driver, go_to_a_change, open_playtest
from PIL import Image, ImageDraw

from navscope.model.picture.colours import INK
from navscope.model.picture.gif import Film, gif_of
from navscope.model.picture.typefaces import font_for

BAND, BAND_COLOUR, SECONDS = 64, (24, 62, 104), 0.16


class Camera:
    def __init__(self, ui: Driver, spare: Path) -> None:
        self.ui, self.caption, self.frames, self._spare = ui, "", list[Image.Image](), spare

    def hold(self, count: int) -> None:
        self.ui.app.guarded(self.ui.session.dialogs.clear_message)
        self.ui.settle()
        self.ui.screenshot(self._spare)
        with Image.open(self._spare) as shot:
            frame = Image.new("RGB", (shot.width, shot.height + BAND), BAND_COLOUR)
            frame.paste(shot, (0, BAND))
        ImageDraw.Draw(frame).text((frame.width / 2, BAND / 2), self.caption, INK, font_for(self.caption, 36), "mm")
        self.frames += [frame] * count

    def pause(self, count: int) -> None:
        self.ui.move((700, 758))  # No tooltip opens there.
        self.hold(count)

    def drag(self, start: tuple[float, float], end: tuple[float, float], steps: int) -> None:
        self.ui.press(start)
        for spot in np.linspace(start, end, steps + 1)[1:].tolist():
            self.ui.move(spot)
            self.hold(1)
        self.ui.release()


def film(camera: Camera, folder: Path) -> None:
    ui = camera.ui
    camera.caption = "Tune on a live heatmap, and ask any spot why it loses"
    ui.open("cover")
    camera.pause(4)
    camera.drag(ui.at(*ui.project.entity("player").position), ui.at(27, 6.5), 12)
    ui.key("ctrl+z")
    ui.click(ui.at(30.25, 23.25))
    camera.pause(14)

    camera.caption = "Draw where the agent should go, and Fit finds the weights"
    ui.open("mistuned")
    ui.click("tab/Expect")
    for control in ("expect/1", "Fit…", "Accept"):
        ui.click(control)
        camera.pause(13 if control == "Fit…" else 9)
    ui.key("ctrl+z")

    camera.caption = "Open your own 3D level: every answer knows its floors"
    ui.open("storeys")
    ui.click("tab/Nodes")
    ui.click("layout/3d")
    ui.wheel(ui.on("3D canvas", 0.5, 0.4), 2)
    camera.drag(ui.on("3D canvas", 0.3), ui.on("3D canvas", 0.42), 7)
    camera.pause(10)
    ui.click("layout/plan")

    camera.caption = "Share one AI between levels, and see at once which of them a change breaks"
    ui.open("campaign")
    ui.click("tab/Nodes")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click("tab/Levels")
    camera.pause(8)
    ui.fill("score/weight", "2")
    camera.pause(14)
    ui.key("ctrl+z")

    camera.caption = "Record the real game, change a weight, and see which decisions would differ"
    open_playtest(ui, folder)
    go_to_a_change(ui)
    for keys in ("ctrl+z", "ctrl+y"):
        ui.key(keys)
        camera.pause(10)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NAVSCOPE_HOME"] = home
        camera = Camera(Driver(), Path(home) / "frame.png")
        camera.ui.settle()
        film(camera, Path(home))
    frames = camera.frames
    (HERE / "pictures" / "editor.gif").write_bytes(gif_of(Film(len(frames), frames.__getitem__, SECONDS)))


if __name__ == "__main__":
    main()
