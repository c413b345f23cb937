"""The wheel holds the whole program, and works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("editor", "model", "widgets", "projects")

IMPORT_ALL = """
import importlib, sys
for name in sys.argv[1:]:
    print(importlib.import_module(name).__file__)
"""
ENTRY_POINT = """
from importlib.metadata import distribution
distribution("navscope").entry_points["navscope"].load()()
"""


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, because building leaves files behind."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("only git knows which files belong to the project")
    copy = tmp_path_factory.mktemp("source")
    listed = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


@pytest.fixture(scope="module")
def shipped(source):
    files = (path for folder in FOLDERS for path in (source / folder).rglob("*") if path.is_file())
    return {f"navscope/{path.relative_to(source).as_posix()}" for path in files}


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output_of(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("navscope-*.whl"))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site").resolve()
    output_of(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", folder, wheel)
    return folder


def installed_python(site, *arguments):
    """With -S the dependencies are found, but not the editable install, which a .pth file sets up."""
    paths = [str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"}
    return output_of(sys.executable, "-S", "-c", *arguments, cwd=site.parent, env=environment)


def test_the_wheel_holds_every_module_and_example_and_nothing_else(shipped, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert "navscope/projects/courtyard.json" in packed
    assert packed == shipped, "see packages and package-data in pyproject.toml"


def test_every_module_imports_from_the_installed_copy(shipped, site):
    files = sorted(name for name in shipped if name.endswith(".py") and not name.endswith("__main__.py"))
    modules = [name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in files]
    found = installed_python(site, IMPORT_ALL, *modules).splitlines()
    assert [Path(line) for line in found] == [site / name for name in files]


def test_the_installed_command_reads_a_shipped_example(site, tmp_path):
    # Not `run`: numba would compile every kernel again for this location.
    example, config = site / "navscope/projects/courtyard.json", tmp_path / "config.json"
    installed_python(site, ENTRY_POINT, "export", example, "-o", config)
    assert "take_cover" in json.loads(config.read_text(encoding="utf-8"))["queries"]
