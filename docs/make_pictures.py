"""Photograph the editor for the docs. It needs xdotool and a bare X display, such as Xvfb's."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.window import Driver  # noqa: E402


def main() -> None:
    ui = Driver(size=(1640, 900))

    def photograph(name: str) -> None:
        ui.session.message = None
        ui.click((1100, 888))
        ui.screenshot(HERE / "pictures" / f"{name}.png")

    ui.settle()
    ui.open("cover")
    ui.click("options/0/tests/1")
    ui.click("Total")
    ui.click(ui.at(30.25, 23.25))
    photograph("queries")
    ui.open("reactive")
    ui.click(ui.on("timeline", 0.5, 0.4))
    ui.click("key/threat")
    photograph("targets")
    ui.open("Arena")
    ui.click("Reset")
    ui.choose("pace", "Full speed")
    ui.click("train")
    ui.click(ui.on("scrub", 0.1))
    photograph("neurocontroller")


if __name__ == "__main__":
    main()
