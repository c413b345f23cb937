"""Heavy libraries load only where they are needed."""

import subprocess
import sys

WHOLE_MODEL = """
import importlib, pkgutil, navscope.model
for module in pkgutil.walk_packages(navscope.model.__path__, "navscope.model."):
    importlib.import_module(module.name)
"""


def libraries_loaded_by(code, *arguments):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    done = subprocess.run([sys.executable, "-c", report + code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {name.partition(".")[0] for name in done.stderr.split()}


def test_no_part_of_the_model_loads_dearpygui():
    loaded = libraries_loaded_by(WHOLE_MODEL)
    assert "numba" in loaded
    assert "dearpygui" not in loaded


def test_help_loads_neither_numba_nor_dearpygui():
    loaded = libraries_loaded_by("from navscope.editor.cli import main; main()", "--help")
    assert "typer" in loaded
    assert not loaded & {"numba", "dearpygui"}
