"""The part of the tour that runs in the program under test, which may be the application or a Windows Python.

Neither can run xdotool, so each input is printed for tour.py, which answers when it has made it.
"""

import ctypes
import importlib
import json
import runpy
import sys
import time
from pathlib import Path


def corner_of_window():
    """On Windows the window has a frame, so its content does not start at the screen's corner."""
    if sys.platform != "win32":
        return 0, 0
    user, corner = ctypes.windll.user32, (ctypes.c_long * 2)()
    user.ClientToScreen(user.GetActiveWindow(), corner)
    return corner


def ask_for_input(_, *arguments):
    if arguments[0] == "mousemove":
        arguments = ["mousemove", *(one + other for one, other in zip(arguments[1:], corner_of_window(), strict=True))]
    print("xdotool", json.dumps([*map(str, arguments)]), flush=True)
    input()


def wait_for(ui, condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
        ui.frames(1)


def every_module_imports(_):
    """A library that the build has left out shows here, even if only one command needs it."""
    for folder in ("editor", "model", "projects", "widgets"):
        for path in (TESTS.parent / folder).rglob("*.py"):
            if path.stem not in ("__init__", "__main__"):
                importlib.import_module(".".join(["navscope", *path.relative_to(TESTS.parent).with_suffix("").parts]))


def every_other_file_is_there(_):
    """These are the icon, the examples, the lessons and the C# sources."""
    for folder in ("projects", "widgets"):
        own = Path(importlib.import_module(f"navscope.{folder}").__file__).parent
        for path in (TESTS.parent / folder).rglob("*.*"):
            if path.is_file() and path.suffix not in (".py", ".pyc", ".bak"):
                assert (own / path.relative_to(TESTS.parent / folder)).read_bytes() == path.read_bytes(), path


def text_is_as_wide_as_the_layout_expects(ui):
    from navscope.model.picture.marks import TEXT, text_width
    from navscope.widgets import theme

    words = "Drag things to move them, or the floor to select several."
    assert abs(ui.dpg.get_text_size(words, font=theme.font(TEXT, "Regular"))[0] - text_width(words, TEXT)) < 3


def a_helper_process_works(_):
    from navscope.model.tuning.helpers import Helper

    helper = Helper(abs)
    assert helper(-3) == 3
    helper.close()


def the_tutorial_can_be_followed(ui):
    tutorial = runpy.run_path(str(TESTS / "window" / "test_tutorial.py"))
    tutorial["test_the_tutorial_can_be_followed"].scenario(ui, Path.cwd())


def a_name_in_another_script_is_saved(ui):
    ui.key("ctrl+shift+s")
    ui.dpg.set_clipboard_text(str(file := Path.cwd() / "крепость é.json"))
    ui.click("file/name")
    for keys in ("ctrl+a", "ctrl+v", "Return"):
        ui.key(keys)
    assert file.is_file() and ui.session.document.path == file


def a_lesson_starts(ui):
    from navscope.editor.workspaces.lessons.guide import shipped_lessons

    assert len(shipped_lessons()) == len(list((TESTS.parent / "projects" / "lessons").glob("*.json")))
    ui.app.guarded(ui.app.window.guide.entries()[0].run)
    ui.settle()
    assert ui.app.window.guide.pointed_at()


def the_example_game_is_followed(ui):
    ui.app.guarded(next(one.run for one in ui.app.actions if one.title == "Watch the example game"))
    game = next(one for one in ui.app.bench.features if hasattr(one, "game")).game._process
    try:
        wait_for(ui, lambda: (moment := ui.session.results.recorded) and moment.time > 0.5)
    finally:
        game.kill()


if __name__ == "__main__":
    sys.path.append(str(TESTS := Path(sys.argv[1])))
    from support.window import Driver

    Driver._xdotool = ask_for_input
    ui = Driver()
    ui.settle()
    for stop in (
        every_module_imports,
        every_other_file_is_there,
        text_is_as_wide_as_the_layout_expects,
        a_helper_process_works,
        the_tutorial_can_be_followed,
        a_name_in_another_script_is_saved,
        a_lesson_starts,
        the_example_game_is_followed,
    ):
        stop(ui)
        print("ok:", stop.__name__.replace("_", " "), flush=True)
