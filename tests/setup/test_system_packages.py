"""What run.py installs on Linux, and when it may."""

import io
import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")

APT = "apt-get install -y --no-install-recommends"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(machine, monkeypatch):
    """As root, on a machine with no X11 library."""
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    machine.add_venv()
    machine.libraries.remove("libX11.so.6")
    return machine.load()


@pytest.fixture
def as_user(run, machine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    machine.add("apt-get")
    machine.add("sudo")

    def answer(typed):
        monkeypatch.setattr(sys, "stdin", typed)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    return answer


@pytest.mark.parametrize(
    ("manager", "install"),
    [
        ("apt-get", f"{APT} libgl1 libglx-mesa0 libgl1-mesa-dri libx11-6 xvfb xdotool"),
        ("dnf", "dnf install -y mesa-libGL mesa-dri-drivers libX11 xorg-x11-server-Xvfb xdotool"),
        ("pacman", "pacman -S --needed --noconfirm mesa libx11 xorg-server-xvfb xdotool"),
        (
            "zypper",
            "zypper --non-interactive install Mesa-libGL1 Mesa-dri libX11-6 xorg-x11-server-Xvfb xdotool",
        ),
    ],
)
def test_root_installs_all_that_the_tests_need(run, machine, manager, install):
    machine.libraries.clear()
    machine.add(manager)
    assert run.main(["test"]) == 0
    assert machine.calls(manager)[-1] == install


@pytest.mark.parametrize("arguments", [[], ["edit"], ["level.json"], ["edit", "level.json"]])
def test_the_editor_gets_only_what_it_lacks(run, machine, arguments, capfd):
    machine.add("apt-get")
    assert run.main(arguments) == 0
    assert machine.calls("apt-get") == ["apt-get update", f"{APT} libx11-6"]
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("arguments", [["run", "a.json"], ["render", "a.json"], ["--help"], ["edit", "-h"]])
def test_commands_with_no_window_need_no_opengl(run, machine, arguments):
    machine.libraries.clear()
    machine.add("apt-get")
    assert run.main(arguments) == 0
    assert machine.calls("apt-get") == []


def test_another_driver_serves_the_editor_but_xvfb_needs_mesa(run, machine):
    machine.libraries = {"libGL.so.1", "libGLX_nvidia.so.0", "libX11.so.6"}
    assert run.missing_on_linux(new_venv=False, window=True, tests=False) == []
    assert "OpenGL" in run.missing_on_linux(new_venv=False, window=False, tests=True)


def test_debian_gets_its_venv_package_before_the_environment_is_made(run, machine, monkeypatch):
    (machine.checkout / ".venv/bin/python").unlink()
    machine.add("apt-get")
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    monkeypatch.setattr(sys, "executable", str(machine.add("host")))
    run.main(["--help"])
    _, install, make = machine.calls()
    assert install == f"{APT} python3.{sys.version_info.minor}-venv"
    assert make.startswith("host -m venv")


def test_a_user_who_agrees_installs_through_sudo(run, machine, as_user):
    as_user(Terminal("y\n"))
    assert run.main([]) == 0
    assert machine.calls("apt-get") == ["sudo apt-get update", f"sudo {APT} libx11-6"]


@pytest.mark.parametrize(
    ("keyboard", "typed", "has_sudo"),
    [(Terminal, "n\n", True), (Terminal, "\n", True), (io.StringIO, "y\n", True), (Terminal, "y\n", False)],
    ids=["no", "just enter", "no terminal", "no sudo"],
)
def test_otherwise_the_command_is_only_printed(run, machine, capfd, as_user, keyboard, typed, has_sudo):
    as_user(keyboard(typed))
    if not has_sudo:
        (machine.bin / "sudo").unlink()
    assert run.main([]) == 2
    assert machine.calls("apt-get") == []
    assert capfd.readouterr().err.endswith(f"\n  sudo apt-get update && sudo {APT} libx11-6\n")


@pytest.mark.parametrize(("failing", "status"), [("apt-get update", 0), ("apt-get install*", 2)])
def test_a_failed_install_stops_it_but_a_failed_update_does_not(run, machine, monkeypatch, failing, status):
    machine.add("apt-get")
    monkeypatch.setenv("FAIL", failing)
    assert run.main([]) == status


def test_with_an_unknown_package_manager_it_warns_and_tries_anyway(run, capfd):
    assert run.main([]) == 0
    assert "lacks libX11" in capfd.readouterr().err
