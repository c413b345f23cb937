"""Getting from the command line to a window, or to a clear reason why there is none."""

import contextlib
import faulthandler
import importlib
import os
import subprocess
import sys
from pathlib import Path

from ...model.declare.errors import InputError
from ...projects import FIRST_EXAMPLE, examples

_WITHOUT = "Every other command works without one."


def open_editor(path: Path | None, level: Path | None = None) -> None:
    """The path may be a lesson, or a recording, which then opens over the project `level`."""
    with _probe() as probe:  # The probe runs while the rest is imported.
        from ...model.project import storage
        from ...model.project.document import Document
        from ...model.project.project import Project
        from ...model.recording.blocks import SUFFIX, is_recording
        from ...model.replay.opening import document_for, first_look
        from ..workspaces.lessons.draft import LessonFile

        viewer, is_lesson = None, False
        if path is not None and (is_recording(path) or path.suffix.lower() == SUFFIX):
            viewer = first_look(path)
            document = Document.of_file(level) if level else document_for(viewer, path)
        elif level is not None:
            raise InputError("this is for opening a recording", source="--level")
        elif path is not None and (is_lesson := LessonFile().reads(path)):
            LessonFile().load(path)  # A mistake in it is told before any window opens.
            document = Document(Project.empty())
        else:
            document = Document.of_file(path) if path else Document(storage.load(Project, examples()[FIRST_EXAMPLE]))
        with contextlib.suppress(ImportError):  # The check says why.
            importlib.import_module(".main_loop", __package__)
        _check(probe)
    from .main_loop import App

    if sys.__stderr__ is not None:
        faulthandler.enable(sys.__stderr__)
    app = App(document)
    if path is not None and viewer is not None:
        from ..files.recordings import show

        show(app.session, viewer, path)
    elif path is not None and is_lesson:
        from ..workspaces.lessons.guide import Guide

        app.bench.feature(Guide).start(path)
    elif path is not None:
        app.session.preferences.add_recent(path.resolve())
    app.run(with_start_screen=path is None)


def _probe() -> subprocess.Popen[bytes]:
    # Without -P, scripts in the current folder would hide Python's modules.
    command = [sys.executable, "-P", "-m", f"{__package__}.probe"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _check(probe: subprocess.Popen[bytes]) -> None:
    if probe.wait() == 0:
        return
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError(f"the editor needs a display, and DISPLAY is not set. {_WITHOUT}")
    try:
        importlib.import_module("dearpygui.dearpygui")
    except ImportError as error:
        raise InputError(f"Dear PyGui cannot be loaded on this system ({type(error).__name__}: {error})") from None
    graphics = {"win32": "Direct3D 11", "darwin": "Metal"}.get(sys.platform, "OpenGL")
    raise InputError(f"the editor needs a display with {graphics}, and no window could be opened. {_WITHOUT}")
