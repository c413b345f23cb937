"""Set navscope up in .venv and start it. Needs only Python 3.11 or newer.

python run.py                  open the editor on an example
python run.py ARGUMENTS        run `navscope ARGUMENTS`; try --help
python run.py test [PYTEST]    lint, check types and run the tests; those of the C# runtime if there is a dotnet
python run.py app              build dist/navscope, a program that needs no Python
python run.py wine [TASK]      on Linux, test on Windows Python under Wine; try `wine help`
"""

# Older Pythons must get as far as the version check, so the syntax here stays that of 3.6.
import ctypes
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write("run.py: navscope needs Python 3.11 or newer; this is " + platform.python_version() + "\n")
    sys.exit(2)

ROOT: Path = Path(__file__).resolve().parent  # A SyntaxError here means Python 2. Use: python3 run.py
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
STAMP = VENV / "navscope-installed.txt"

INSTALL_COMMANDS = {
    "apt-get": ["apt-get update", "apt-get install -y --no-install-recommends"],
    "dnf": ["dnf install -y"],
    "pacman": ["pacman -S --needed --noconfirm"],
    "zypper": ["zypper --non-interactive install"],
}
# What provides each need, in the order of INSTALL_COMMANDS. Only Debian splits venv off from Python.
PACKAGES = {
    "venv": (f"python3.{sys.version_info[1]}-venv", "", "", ""),
    "OpenGL": (
        "libgl1 libglx-mesa0 libgl1-mesa-dri",
        "mesa-libGL mesa-dri-drivers",
        "mesa",
        "Mesa-libGL1 Mesa-dri",
    ),
    "libX11": ("libx11-6", "libX11", "libx11", "libX11-6"),
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "xorg-x11-server-Xvfb"),
    "xdotool": ("xdotool",) * 4,
}


class SetupError(Exception):
    """Setting up cannot go on. The text says what to do."""


def say(message: str) -> None:
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    """Run a setup step. Standard output is kept clean for navscope's own."""
    return subprocess.call(command, stdout=sys.stderr) == 0


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def missing_on_linux(new_venv: bool, window: bool, tests: bool) -> list[str]:
    present = {}
    if new_venv:
        present["venv"] = importlib.util.find_spec("ensurepip") is not None
    if window or tests:
        drivers = ["libGLX_mesa.so.0"] if tests else ["libGLX_mesa.so.0", "libGLX_nvidia.so.0"]
        present["OpenGL"] = has_library("libGL.so.1") and any(map(has_library, drivers))
        present["libX11"] = has_library("libX11.so.6")
    if tests:
        present |= {program: shutil.which(program) is not None for program in ("Xvfb", "xdotool")}
    return [need for need, found in present.items() if not found]


def install_on_linux(missing: list[str], as_root: bool) -> None:
    lack = "this system lacks " + ", ".join(missing)
    manager = next(filter(shutil.which, INSTALL_COMMANDS), "")
    packages = manager and " ".join(PACKAGES[need][list(INSTALL_COMMANDS).index(manager)] for need in missing)
    if not packages:
        say(f"{lack}; if what follows fails, install that with your package manager")
        return
    steps = [step if as_root else f"sudo {step}" for step in INSTALL_COMMANDS[manager]]
    steps[-1] += f" {packages}"
    command = " && ".join(steps)
    if as_root:
        say(f"{lack}; running: {command}")
    elif not (shutil.which("sudo") and agrees(f"{lack}. Run `{command}`?")):
        raise SetupError(f"{lack}. Run this, then start again:\n  {command}")
    # Only the last step counts: one dead repository fails an update, but seldom the install.
    if not [succeeds(*step.split()) for step in steps][-1]:
        raise SetupError(f"{lack}, and this failed:\n  {command}")


def agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    say(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def has_dearpygui_wheel() -> bool:
    """As far as is known. Asked only after pip has failed, so that a newer wheel is never refused."""
    if sys.implementation.name != "cpython" or sys.version_info >= (3, 15):
        return False
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return False
    if sys.platform == "darwin":
        return platform.machine() == "arm64" and int(platform.mac_ver()[0].split(".")[0]) >= 13
    if sys.platform == "linux":
        return platform.machine() in ("x86_64", "aarch64") and platform.libc_ver()[0] == "glibc"
    return sysconfig.get_platform() == "win-amd64"


def venv_works() -> bool:
    probe = "import sys, pip; sys.exit(sys.version_info < (3, 11))"
    try:
        return subprocess.run([PYTHON, "-c", probe], capture_output=True).returncode == 0
    except OSError:
        return False


def install_project(extra: str = "") -> None:
    """The stamp is written last, so an install that was cut short is done again."""
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = STAMP.read_text().split() if STAMP.is_file() else []
    installed = installed if state in installed else []
    if (extra or state) in installed:
        return
    STAMP.unlink(missing_ok=True)
    say("installing navscope and what it needs; the first time takes a few minutes")
    project = f"{ROOT}[{extra}]" if extra else str(ROOT)
    if succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", project):
        STAMP.write_text(" ".join([*(installed or [state]), extra]).strip())
    elif has_dearpygui_wheel():
        raise SetupError("the install failed, as pip says above; starting again will retry it")
    else:
        raise SetupError(
            f"Dear PyGui has no wheel for Python {platform.python_version()} on {platform.platform()}. "
            "It needs standard CPython 3.11 to 3.14 on Windows x64, on Linux x86_64 or aarch64 with glibc, "
            "or on macOS 13 or newer with Apple silicon."
        )


def set_up(window: bool, extra: str) -> None:
    new_venv = not venv_works()
    if sys.platform == "linux":
        missing = missing_on_linux(new_venv, window, tests=extra == "dev")
        if missing:
            install_on_linux(missing, as_root=os.geteuid() == 0)
    if new_venv:
        say(f"making a virtual environment in {VENV}")
        if not succeeds(sys.executable, "-m", "venv", "--clear", str(VENV)):
            raise SetupError(f"could not make a virtual environment in {VENV}")
    install_project(extra)


def opens_window(arguments: list[str]) -> bool:
    """As navscope decides it: nothing, `edit`, or a project in place of a command."""
    first = arguments[0] if arguments else "edit"
    if first.startswith("-") or {"-h", "--help"} & set(arguments):
        return False
    return first == "edit" or not first.isalpha() or Path(first).is_file()


def run_checks(pytest_arguments: list[str]) -> int:
    # Through the interpreter, because the scripts in .venv stop working when the checkout moves.
    steps = {
        "ruff check": ["-m", "ruff", "check", "."],
        "ruff format": ["-m", "ruff", "format", "--check", "."],
        "pyright": ["-m", "pyright", "--pythonpath", PYTHON],
        "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
        "pytest": ["-m", "pytest", "-n", "2", "--dist", "loadfile", *pytest_arguments],
    }
    failed = []
    for name, arguments in steps.items():
        say(name)
        if subprocess.call([PYTHON, "-P", *arguments], cwd=ROOT) != 0:
            failed.append(name)
    if not shutil.which("dotnet"):
        say("skipped the C# tests, since there is no dotnet here; they need the .NET 8 SDK")
    elif not shutil.which("mono"):
        say("ran the C# tests under .NET, and skipped them under Mono, since there is no mono here")
    say("FAILED: " + ", ".join(failed) if failed else "all checks passed")
    return 1 if failed else 0


def build_application() -> int:
    say("building the application, which takes a few minutes")
    build = [PYTHON, "-P", "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", ".ci/application.spec"]
    if subprocess.call(build, cwd=ROOT) != 0:
        raise SetupError("the build failed, as PyInstaller says above")
    folder = ROOT / "dist" / "navscope"
    size = sum(path.lstat().st_size for path in folder.rglob("*"))
    say(f"built {folder} ({size / 1e6:.0f} MB); hand on the whole folder")
    return 0


def run_navscope(arguments: list[str]) -> int:
    command = [PYTHON, "-P", "-m", "navscope.editor", *arguments]
    if sys.platform == "linux":
        os.execv(PYTHON, command)  # so that signals reach navscope itself
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    task = arguments[0] if arguments else ""
    try:
        if task == "test":
            set_up(window=False, extra="dev")
            return run_checks(arguments[1:])
        if task == "app":
            if arguments[1:]:
                raise SetupError("`app` takes no arguments; it builds dist/navscope for this system")
            set_up(window=False, extra="app")
            return build_application()
        if task == "wine":
            return subprocess.call([sys.executable, str(ROOT / "tests" / "platforms" / "wine.py"), *arguments[1:]])
        set_up(window=opens_window(arguments), extra="")
        return run_navscope(arguments)
    except (SetupError, OSError) as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
