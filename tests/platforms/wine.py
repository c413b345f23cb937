"""Tests navscope on Windows Python under Wine, on Linux. All that it fetches is kept in build/wine.

python run.py wine                  every test, then a tour of the editor
python run.py wine tests [PYTEST]   only tests
python run.py wine tour             only the tour
python run.py wine app              build the Windows application in dist/windows, and tour that
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import tour

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("NAVSCOPE_WINE") or ROOT / "build" / "wine")
PYTHON, PREFIX = HOME / "python", HOME / "prefix"
PACKAGES = PYTHON / "Lib" / "site-packages"
VERSION = "3.11"  # Later ones call functions that Wine 8 lacks.
LINKER = "x86_64-w64-mingw32-ld"
PROGRAMS = {
    "wine": "wine and wine64",
    LINKER: "binutils-mingw-w64-x86-64",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "openbox": "openbox",
    "micromamba": "micromamba, from conda-forge",
}
# pip judges a requirement's platform by the one that it runs on, so it misses these.
ONLY_ON_WINDOWS = ["colorama", "pefile", "pywin32-ctypes"]
# Wine's own C runtime aborts in numpy, so the one that comes with Python is preferred.
OVERRIDES = "mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b"
WINE = {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OVERRIDES, "LC_ALL": "C.UTF-8"}
WITH_PYTHON = WINE | {"WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin".replace("/", "\\")}


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def install_python():
    target = ["--prefix", PYTHON, "--platform", "win-64", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", *target, f"python={VERSION}")
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # To Windows it would be the same folder as Lib.


def install_packages(wanted):
    target = ["--target", PACKAGES, "--platform", "win_amd64", "--python-version", VERSION, "--only-binary=:all:"]
    shutil.rmtree(PACKAGES, ignore_errors=True)
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", *target, *wanted)
    (PACKAGES / "navscope").mkdir()
    for folder in ("editor", "model", "projects", "widgets"):
        (PACKAGES / "navscope" / folder).symlink_to(ROOT / folder)


def make_prefix():
    run("wine", "wineboot", "--init", env=os.environ | WINE)
    run("wine", "winecfg", "-v", "win10", env=os.environ | WINE)
    # pydantic takes its random numbers from a library that Wine 8 lacks. This one passes the call on.
    exports, empty = HOME / "random.def", HOME / "empty.o"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
    run("x86_64-w64-mingw32-as", "-o", empty, input=b"")
    run(LINKER, "--shared", "-e", "0", "-o", PREFIX / "drive_c/windows/system32/bcryptprimitives.dll", empty, exports)


def set_up():
    if missing := [package for program, package in PROGRAMS.items() if not shutil.which(program)]:
        sys.exit(f"Install these first (the names are Debian's): {'; '.join(missing)}")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    testing = [one for one in extras["dev"] if not one.startswith(("pyright", "ruff"))]
    wanted = [*project["dependencies"], *testing, *extras["app"], *ONLY_ON_WINDOWS]
    HOME.mkdir(parents=True, exist_ok=True)
    steps = [
        ("python", VERSION, install_python),
        ("packages", f"{VERSION} {ROOT} {wanted}", lambda: install_packages(wanted)),
        ("prefix", OVERRIDES, make_prefix),
    ]
    for name, state, step in steps:
        stamp = HOME / f"{name}.txt"
        if not stamp.is_file() or stamp.read_text(encoding="utf-8") != state:
            print(f"Setting up Wine's {name} in {HOME}", flush=True)
            step()
            stamp.write_text(state, encoding="utf-8")


def run_python(*arguments):
    command = ["wine", PYTHON / "python.exe", "-P", *arguments]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | WITH_PYTHON, **tour.PIPES) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
    return process.returncode


def main(task="all", *arguments):
    if task not in ("all", "tests", "tour", "app"):
        sys.exit(__doc__)
    status = 0
    try:
        set_up()
        if task in ("all", "tests"):
            status = run_python("-m", "pytest", *arguments)
        if task in ("all", "tour"):
            tour.of_python(["wine", PYTHON / "python.exe", "-P"], WITH_PYTHON)
        if task == "app":
            options = ["--noconfirm", "--log-level=WARN", "--distpath", "dist/windows", "--workpath", "build/windows"]
            if run_python("-m", "PyInstaller", *options, ".ci/application.spec"):
                sys.exit("the build failed, as PyInstaller says above")
            # Windows has this library, and Wine's will not do.
            tour.of_application(ROOT / "dist/windows/navscope", ["wine"], WINE, [PYTHON / "ucrtbase.dll"])
    finally:
        if shutil.which("wineserver"):
            subprocess.run(["wineserver", "-k"], env=os.environ | WINE)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
