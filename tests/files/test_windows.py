"""What only Windows does, with nothing mocked. On Linux, `python run.py wine` runs these."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from navscope.model import InputError
from navscope.model.declare.files import same_file, write_atomically

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_a_save_waits_for_a_program_that_has_the_file_open_for_a_moment(write):
    with (file := write("old")).open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        write_atomically(file, b"new")
    assert file.read_bytes() == b"new"


def test_a_save_says_when_another_program_keeps_the_file_open(write):
    with (file := write("old")).open("rb"), pytest.raises(InputError, match="another program has it open"):
        write_atomically(file, b"new")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {file.name: b"old"}


def test_other_capitals_and_slashes_name_the_same_project(navscope, write, yard):
    file = write(yard, "Двор.json").absolute()
    assert same_file(file, other := Path(file.as_posix().upper()))
    assert "would replace" in navscope("export", file, "-o", other).refusal


@pytest.mark.parametrize("name", ["what?.json", "a|b.json", "nul"])
def test_a_name_that_windows_forbids_is_refused_and_leaves_nothing(navscope, write, yard, name):
    assert name in navscope("export", file := write(yard), "-o", name).refusal
    assert list(Path().iterdir()) == [file]


def test_a_drive_that_is_not_there_is_named(navscope, write, yard):
    drive = next(f"{letter}:\\" for letter in "QRSTUVW" if not Path(f"{letter}:\\").exists())
    assert navscope("export", write(yard), "-o", f"{drive}a.json").refusal.startswith(f"{drive}a.json: cannot be")


def test_the_mouse_can_reach_another_drive():
    from navscope.widgets.desktop import drives
    from navscope.widgets.file_picker import FilePicker

    if len(ready := [drive for drive in drives() if os.access(f"{drive}/", os.R_OK)]) < 2:
        pytest.skip("needs two drives")
    picker = FilePicker("Open", Path(f"{ready[0]}/"), [".json"], print, print)
    assert (ready[-1], True) in picker.entries and (ready[0], True) not in picker.entries
    picker._clicked(ready[-1], True)
    assert picker.folder == Path(f"{ready[-1]}/")


@pytest.mark.parametrize("code_page", ["cp437", "cp1252", "cp932"])
def test_names_survive_a_code_page_that_lacks_their_letters(write, yard, code_page):
    yard["queries"]["approach"]["options"][0]["name"] = name = "обход ✓ 門 é"
    command = [sys.executable, "-m", "navscope.editor", "run", write(yard, f"{name}.json")]
    options = {"env": os.environ | {"PYTHONIOENCODING": code_page}, "capture_output": True, "check": True}
    assert name.encode(code_page, "backslashreplace") in subprocess.run(command, **options).stdout
    assert json.dumps(name).encode() in subprocess.run([*command, "--json"], **options).stdout
