"""A short pass through a whole navscope, from a folder of its own with an awkward name.

python tests/platforms/tour.py dist/navscope              the commands, and on Linux the editor under Xvfb
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FOLDER = "José's проект"
LIMIT = 900  # A crash under Wine can hang.
# Under Wine, Python does not start if one of its streams is a file.
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}

COMMANDS = [
    "run projects/cover.json --json",
    "run projects/mesh.json",
    "render projects/mill.json --3d -o mill.png",
    "import docs/ruins.tmx -o развалины.json",
    "import docs/yard.tscn -o yard.json",
    "import projects/models/mill.glb -o mill.json",
    "graph развалины.json -o ruins.graphml",
    "format развалины.json",
    "simulate projects/sentry.json --seconds 2 --record sentry.navrec",
    "replay sentry.navrec",
    "train table.csv -o net.json",
    "decide net.json --table table.csv",
    "export projects/cover.json -o cover.config.json",
    "csharp .",
    "conformance -o cases projects/cover.json",
    "schema config",
    "fit projects/mistuned.json -o tuned.json",
    "diff tuned.json tuned.json",
    "sweep tuned.json --move player --png sweep.png",
    "check projects/campaign",
]


@contextmanager
def workplace(variables):
    """Gives the options with which to start a program there. It finds no Python, and no compiled kernels."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary) / FOLDER
        for name in ("docs", "projects"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "table.csv").write_text("health,action\n0,hide\n1,бой\n", encoding="utf-8")
        own = {"NAVSCOPE_HOME": "home", "NUMBA_CACHE_DIR": str(folder / "kernels"), "LP_NO_RAST": "1"}
        # Wine needs the path to start, and gives Windows programs another.
        path = {} if "WINEPREFIX" in variables else {"PATH": ""}
        yield {"cwd": folder, "env": os.environ | own | path | variables}


@contextmanager
def screen(place):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset", "-r"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        started = [server]
        try:
            display = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
            place["env"]["DISPLAY"] = display["DISPLAY"]
            if "WINEPREFIX" in place["env"]:  # Wine gets no keys without a window manager.
                subprocess.run(["wineserver", "-k"], env=place["env"])  # It would keep the screen that it has.
                started.append(subprocess.Popen(["openbox"], env=display, stderr=subprocess.DEVNULL))
            yield display
        finally:
            for process in reversed(started):
                process.terminate()
                process.wait()


def commands_work(navscope, place):
    for command in COMMANDS:
        done = subprocess.run([*navscope, *command.split()], **place, input=b"", capture_output=True, timeout=LIMIT)
        if done.returncode or b"Traceback" in done.stderr:
            sys.exit(f"navscope {command} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")
        print("ok: navscope", ascii(command)[1:-1], flush=True)


def editor_opens(navscope, place, display):
    """As from a double click: the probe, the window, and a clean end when it is asked to quit."""
    with subprocess.Popen(navscope, **place, **PIPES) as editor:
        try:
            deadline = time.monotonic() + LIMIT
            while editor.poll() is None and time.monotonic() < deadline:
                search = ["xdotool", "search", "--onlyvisible", "--name", " - navscope$"]
                if subprocess.run([*search, "mousemove", "--window", "%1", "300", "9"], env=display).returncode == 0:
                    keys = "keydown Escape sleep 1 keyup Escape sleep 1 keydown ctrl+q sleep 1 keyup ctrl+q"
                    subprocess.run(["xdotool", *keys.split()], env=display, check=True)
                time.sleep(1)
        finally:
            editor.kill()
        if editor.wait():
            sys.exit(f"the editor did not open and quit:\n{editor.stdout.read()}")
    print("ok: the editor opens and quits", flush=True)


def editor_works(inside, place, display):
    pause = 0.1 if "WINEPREFIX" in place["env"] else 0  # An input takes this long to get through Wine.
    with subprocess.Popen([*inside, ROOT / "tests"], **place, **PIPES) as editor:
        (timer := threading.Timer(LIMIT, editor.kill)).start()
        try:
            for line in editor.stdout:
                if line.startswith("xdotool "):
                    subprocess.run(["xdotool", *json.loads(line.removeprefix("xdotool "))], env=display, check=True)
                    time.sleep(pause)
                    print(file=editor.stdin, flush=True)
                else:
                    print(line, end="", flush=True)
        finally:
            timer.cancel()
    if editor.returncode:
        sys.exit("the tour of the editor failed")


def _tour(navscope, inside, place):
    if sys.platform == "linux":
        with screen(place) as display:
            editor_works(inside, place, display)
            editor_opens(navscope, place, display)
        del place["env"]["DISPLAY"]
    commands_work(navscope, place)


def of_python(python, variables):
    with workplace(variables) as place:
        _tour([*python, "-m", "navscope.editor"], [*python, HERE / "inside.py"], place)


def of_application(built, launcher=(), variables=None, libraries=()):
    """It is a copy that is toured, and the copy gets inside.py as one more module."""
    with workplace(variables or {}) as place:
        copy = shutil.copytree(built, place["cwd"].with_name(f"{FOLDER} tools"), symlinks=True)
        shutil.copy(HERE / "inside.py", copy / "_internal")
        for library in libraries:
            shutil.copy(library, copy)
        navscope = [*launcher, next(copy.glob("navscope*"))]
        _tour(navscope, [*navscope, "-P", "-m", "inside"], place)


if __name__ == "__main__":
    of_application(Path(sys.argv[1]))
