"""How run.py makes the environment, installs the project, and hands over to navscope or the checks."""

import ast
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig

import pytest

MOVE = shutil.which("mv")


@pytest.fixture
def run(machine):
    machine.add_venv()
    machine.add("Xvfb")
    machine.add("xdotool")
    return machine.load()


def start(machine, *arguments):
    command = [sys.executable, machine.checkout / "run.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_navscope_gets_the_arguments_and_owns_the_output_and_the_status(run, machine, monkeypatch):
    monkeypatch.setenv("FAIL", "*navscope.editor*")
    done = start(machine, "run", "a.json", "--json")
    assert done.returncode == 7
    assert done.stdout == "output of python -P -m navscope.editor run a.json --json\n"
    assert "pip install" in done.stderr


def test_an_old_python_is_told_so(machine):
    script = machine.checkout / "run.py"
    ast.parse(script.read_text(), feature_version=(3, 6))
    pretend = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", pretend, script], capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs Python 3.11 or newer" in done.stderr


def test_the_first_start_makes_the_environment_and_the_second_reuses_it(machine, monkeypatch):
    venv = machine.checkout / ".venv"
    ready = machine.add("python", folder=machine.checkout / "ready" / "bin").parents[1]
    host = machine.add("host", then=shlex.join([MOVE, str(ready), str(venv)]))
    monkeypatch.setattr(sys, "executable", str(host))
    run = machine.load()
    assert run.main(["--help"]) == 0
    make, install = machine.calls(" -m ")
    assert make == f"host -m venv --clear {venv}"
    assert install.endswith(f" -e {machine.checkout}")
    assert run.main(["--help"]) == 0
    assert machine.calls(" -m ") == []


def test_an_environment_that_no_longer_runs_is_made_again(run, machine, monkeypatch, capfd):
    monkeypatch.setattr(sys, "executable", str(machine.add("host")))
    monkeypatch.setenv("FAIL", "* -[cm] *")
    assert run.main(["--help"]) == 2
    assert len(machine.calls("host -m venv")) == 1
    assert "could not make a virtual environment" in capfd.readouterr().err


def test_a_changed_pyproject_installs_again(run, machine):
    run.main(["--help"])
    (machine.checkout / "pyproject.toml").write_text("[project]\nname = 'other'\n")
    run.main(["--help"])
    assert len(machine.calls("pip install")) == 2


def test_a_moved_checkout_installs_again(run, machine):
    run.main(["--help"])
    machine.checkout = machine.checkout.rename(machine.checkout.with_name("moved"))
    machine.load().main(["--help"])
    assert machine.calls("pip install")[-1].endswith("moved")


def test_an_unfinished_install_is_done_again(run, machine, monkeypatch, capfd):
    run.main(["--help"])
    monkeypatch.setenv("FAIL", "*pip install*")
    assert run.main(["test"]) == 2
    assert "the install failed" in capfd.readouterr().err
    machine.calls()
    monkeypatch.setenv("FAIL", "nothing")
    assert run.main(["--help"]) == 0
    assert len(machine.calls("pip install")) == 1


def test_the_dev_extra_is_added_once_and_serves_plain_starts_too(run, machine):
    for arguments in (["--help"], ["test"], ["--help"], ["test"]):
        run.main(arguments)
    assert [call.endswith("[dev]") for call in machine.calls("pip install")] == [False, True]


def test_the_applications_builder_is_installed_only_for_it_and_beside_the_dev_extra(run, machine):
    assert [run.main([task]) for task in ("test", "app", "test", "app", "--help")] == [0] * 5
    calls = machine.calls()
    assert [call[-5:] for call in calls if "pip install" in call] == ["[dev]", "[app]"]
    assert sum("-m PyInstaller" in call for call in calls) == 2


def test_a_failed_build_is_not_called_built(run, monkeypatch, capfd):
    monkeypatch.setenv("FAIL", "*PyInstaller*")
    assert run.main(["app"]) == 2
    assert capfd.readouterr().err.endswith("the build failed, as PyInstaller says above\n")


def test_every_check_runs_and_all_that_failed_are_named(run, machine, monkeypatch, capfd):
    assert run.main(["test"]) == 0
    monkeypatch.setenv("FAIL", "*ruff*")
    assert run.main(["test", "-k", "sight"]) == 1
    assert capfd.readouterr().err.endswith("FAILED: ruff check, ruff format\n")
    *_, pyright, imports, tests = machine.calls()
    assert pyright.endswith(f"pyright --pythonpath {machine.checkout}/.venv/bin/python")
    assert "importlinter" in imports
    assert "-m pytest" in tests
    assert tests.endswith(" -k sight")


@pytest.mark.parametrize(
    ("system", "processor", "flavour", "has_wheel"),
    [
        ("linux", "aarch64", "glibc", True),
        ("linux", "x86_64", "musl", False),
        ("linux", "armv7l", "glibc", False),
        ("darwin", "arm64", "14.2", True),
        ("darwin", "arm64", "12.7", False),
        ("darwin", "x86_64", "14.2", False),
        ("win32", "AMD64", "win-amd64", True),
        ("win32", "AMD64", "win32", False),
        ("win32", "ARM64", "win-arm64", False),
    ],
)
def test_a_failed_install_says_if_dearpygui_has_no_wheel(run, monkeypatch, system, processor, flavour, has_wheel):
    sysconfig.get_config_vars()  # read while the platform is still the real one
    monkeypatch.setenv("FAIL", "*pip install*")
    monkeypatch.setattr(platform, "platform", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: processor)
    for name in ("libc_ver", "mac_ver"):
        monkeypatch.setattr(platform, name, lambda: (flavour,))
    monkeypatch.setattr(sysconfig, "get_platform", lambda: flavour)
    with monkeypatch.context() as patch, pytest.raises(run.SetupError) as caught:
        patch.setattr(sys, "platform", system)
        run.install_project()
    assert ("Dear PyGui has no wheel" not in str(caught.value)) == has_wheel


def test_windows_needs_nothing_from_posix(machine, monkeypatch):
    machine.add("python.exe", folder=machine.checkout / ".venv" / "Scripts")
    monkeypatch.setenv("FAIL", "*navscope.editor*")
    pretend = (
        "import ctypes, os, runpy, shutil, subprocess, sys; sys.platform = 'win32'; del os.geteuid, os.execv;"
        "runpy.run_path(sys.argv.pop(), run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", pretend, machine.checkout / "run.py"], capture_output=True)
    assert done.returncode == 7, done.stderr
