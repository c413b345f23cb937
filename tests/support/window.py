"""Drives the real editor with the real mouse and keyboard, through xdotool.

A window test is a function `(ui, folder)` under `@in_window`. It runs in a process of its own, which contains
crashes and Dear PyGui's leaks, and there the driver renders frames between inputs.
"""

import importlib.util
import inspect
import os
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).parents[1]


# Software drawing is most of a test's time, so Mesa is told to skip the pixels. NAVSCOPE_DRAW=1 keeps them.
UNDRAWN = {} if os.environ.get("NAVSCOPE_DRAW") else {"LP_NO_RAST": "1"}


def in_window(scenario, drawn=False):
    def test(display, tmp_path):
        import pytest  # The application has none, and its tour uses this module.

        command = [sys.executable, "-m", "support.window", inspect.getfile(scenario), scenario.__name__]
        search_path = os.pathsep.join(filter(None, [str(TESTS), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"DISPLAY": display, "PYTHONPATH": search_path} | ({} if drawn else UNDRAWN)
        limit = None if "NAVSCOPE_MONKEY" in os.environ else 280
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=limit)
        if done.returncode:
            pytest.fail(
                f"{done.stdout}{done.stderr}\nWith NAVSCOPE_DRAW=1, the window is in {tmp_path / 'failure.png'}",
                pytrace=False,
            )
        print(done.stdout, end="")

    test.scenario = scenario
    return test


def in_drawn_window(scenario):
    """For a test that looks at the pixels."""
    return in_window(scenario, drawn=True)


class Driver:
    def __init__(self, project=None, size=(1366, 768), path=None):
        import dearpygui.dearpygui as dpg

        from navscope.editor.app.main_loop import App
        from navscope.model.project.document import Document
        from navscope.model.project.project import Project
        from navscope.widgets.view import MOUNTED

        self.dpg, self._mounted = dpg, MOUNTED
        self.app = App(Document(project or Project.empty(), path), size, at=(0, 0))
        self.session = self.app.session
        self.crashes_expected = False
        self._xdotool("mousemove", 600, 12)
        self.frames(2)

    @property
    def project(self):
        return self.session.project

    @property
    def result(self):
        return self.session.results.evaluation.result

    def open(self, example):
        """Open the shipped example whose title has these words."""
        rows = [one.element.name for one in self.find("File/Open an example").children]
        self.menu(*next(row for row in rows if example in row).split("/"))

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True)

    def frames(self, count=2):
        for _ in range(count):
            self.app.frame()
        message = self.session.dialogs.message
        assert not any(one.element.name == "failed pane" for one in self._mounted.values()), "a pane failed"
        assert self.crashes_expected or not (message and message.words.startswith("Something went")), message.words

    def settle(self):
        """Render until the workers are done and their results are on screen."""
        deadline = time.monotonic() + 200
        while not self.app.settled:
            assert time.monotonic() < deadline, "the editor never settled"
            time.sleep(0.25 if self.app.engine.starting else 0.003)
            self.frames(1)
        self.frames(2 if self.session.dialogs.current else 1)  # a dialog finds its size in its second frame

    def find(self, name):
        """The element with this name, or with a name that ends in it."""
        from navscope.widgets.view import mounted_with, named

        found = named(name)
        assert found, (
            f"nothing is called {name!r}; there is: {sorted(one.element.name for one in mounted_with('name'))}"
        )
        return found

    def has(self, name):
        from navscope.widgets.view import named

        return named(name) is not None

    def text(self, name):
        return self.dpg.get_value(self.find(name).item).replace("\n", " ")

    def box(self, name):
        item = self.find(name).item
        return (*self.dpg.get_item_rect_min(item), *self.dpg.get_item_rect_size(item))

    def on(self, name, across=0.5, down=0.5):
        left, top, width, height = self.box(name)
        return left + across * width, top + down * height

    def at(self, x, y):
        """The pixel of a spot in the level."""
        left, top, _, _ = self.box("canvas")
        across, down = self.session.viewport.camera.dense().to_pixels((x, y))
        return left + across, top + down

    def pin(self, node, side):
        left, _, width, _ = self.box(node)
        return left + width * (side == "out"), self.box(f"{node}/body")[1]

    def move(self, where):
        x, y = self._reach(where) if isinstance(where, str) else where
        self._xdotool("mousemove", round(x), round(y))
        self.frames(2)

    def _reach(self, name):
        """Where a control is, after scrolling its side pane to bring it into view."""
        for _ in range(30):
            x, y = self.on(name)
            panes = map(self.find, filter(self.has, ("inspector", "why", "outline")))
            pane = next((one for one in panes if _holds(one, self.find(name))), None)
            if pane is None:
                return x, y
            (left, top), (_, height) = self.dpg.get_item_pos(pane.item), self.dpg.get_item_rect_size(pane.item)
            if top + 8 < y < top + height - 8:
                return x, y
            self.wheel(
                (left + 14, top + height - 20) if pane.element.name == "outline" else (left + 5, top + 50),
                -1 if y > top + 8 else 1,
            )
        raise AssertionError(f"{name} cannot be scrolled into view")

    def press(self, where, button=1):
        self.move(where)
        self._xdotool("mousedown", button)
        self.frames(1)

    def release(self, button=1):
        self._xdotool("mouseup", button)
        self.frames(2)
        self.settle()

    def click(self, where, button=1, holding=None):
        if holding:
            self._xdotool("keydown", holding)
        self.press(where, button)
        self.release(button)
        if holding:
            self._xdotool("keyup", holding)
            self.frames(1)
        self.app.inputs._last_press = (0.0, (0, 0))  # however fast the next one comes, it is no double click

    def double_click(self, where):
        from navscope.widgets import inputs

        usual, inputs.DOUBLE_CLICK_SECONDS = inputs.DOUBLE_CLICK_SECONDS, 30  # frames are slow on a busy machine
        self.press(where)
        self.release()
        self.click(where)
        inputs.DOUBLE_CLICK_SECONDS = usual

    def drag(self, start, end, button=1, release=True):
        x, y = self._reach(start) if isinstance(start, str) else start
        self.press((x, y), button)
        self.move(((x + end[0]) / 2, (y + end[1]) / 2))
        self.move(end)
        if release:
            self.release(button)
        else:
            self.settle()

    def wheel(self, where, turns):
        self.move(where)
        for _ in range(abs(turns)):
            self._xdotool("click", 4 if turns > 0 else 5)
            self.frames(2)
        self.settle()

    def key(self, keys, settle=True):
        """While the simulation plays, the window never settles."""
        self._xdotool("keydown", keys)
        self.frames(1)
        self._xdotool("keyup", keys)
        self.frames(3)
        if settle:
            self.settle()

    def type(self, text):
        self._xdotool("type", "--delay", 1, "--", text)
        quiet = 0
        while quiet < 6:  # Dear PyGui lets queued keys in a few at a frame
            self.frames(1)
            quiet = 0 if any(self.dpg.is_key_down(key) for key in range(512, 632)) else quiet + 1

    def fill(self, name, text):
        self.click(name)
        self.key("ctrl+a")
        self.type(text)
        self.key("Return")

    def choose(self, name, label):
        """Pick from a drop-down list, whose rows Dear PyGui does not expose."""
        self.click(name)
        labels, (left, top, _, height) = self.find(name).element.config["items"], self.box(name)
        zoom = self.session.viewport.camera.density
        tall = (21 * len(labels) + 12) * zoom
        first = top + height if top + height + tall < self.dpg.get_viewport_client_height() else top - tall
        self.click((left + 20, first + (16 + 21 * labels.index(label)) * zoom))

    def menu(self, *path):
        """Menu rows know only their place in their own pop-up."""
        left, top = 0, 3
        for depth in range(1, len(path) + 1):
            item = self.find("/".join(path[:depth])).item
            x, y = self.dpg.get_item_pos(item)
            self.click((left + x + 12, top + y + 8))
            if depth < len(path):
                left, top = (x - 6, 23) if depth == 1 else (left + self._width_of(path[: depth - 1]), top + y - 8)

    def _width_of(self, menu):
        return self.dpg.get_item_rect_size(self.find("/".join(menu)).item)[0]

    def search(self, words):
        """Choose from the pop-up that is open by typing."""
        self.type(words)
        self.key("Return")

    def screenshot(self, path):
        for _ in range(3):  # a new texture reaches the screen a frame or two late
            self.app.frame()
        self.dpg.output_frame_buffer(str(path))
        for _ in range(4):
            self.app.frame()
        time.sleep(0.3)


def _holds(parent, wanted):
    return any(child is wanted or _holds(child, wanted) for child in parent.children)


def _main(file, name):
    spec = importlib.util.spec_from_file_location("scenarios", file)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    ui = Driver()
    try:
        ui.settle()
        getattr(module, name).scenario(ui, Path.cwd())
    except Exception:
        ui.screenshot("failure.png")
        raise
    finally:
        ui._xdotool("mouseup", 1, "keyup", "ctrl", "keyup", "shift")


if __name__ == "__main__":
    _main(*sys.argv[1:])
