"""A file is always either the old one or the new one, whole."""

import errno
import os
import sys
from pathlib import Path

import pytest

from navscope.model import InputError
from navscope.model.declare.files import write_atomically


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "level.json"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def raising(error):
    def fail(*_):
        raise error

    return fail


def test_a_write_leaves_only_the_new_file(file):
    write_atomically(file, b"new")
    assert contents(file.parent) == {"level.json": b"new"}


@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (Path, "replace")])
def test_a_failure_leaves_only_the_old_file(file, monkeypatch, owner, step):
    monkeypatch.setattr(owner, step, raising(OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(InputError, match=r"level\.json: cannot be written: no space left"):
        write_atomically(file, b"new")
    assert contents(file.parent) == {"level.json": b"old"}


def test_an_interruption_leaves_only_the_old_file(file, monkeypatch):
    monkeypatch.setattr(os, "fsync", raising(KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        write_atomically(file, b"new")
    assert contents(file.parent) == {"level.json": b"old"}


def test_a_read_only_file_is_not_swapped_out(file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode alone would not stop root
    with pytest.raises(InputError, match="read-only"):
        write_atomically(file, b"new")
    assert file.read_bytes() == b"old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_links_and_permissions_are_kept(file):
    file.chmod(0o640)
    link = file.with_name("link.json")
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o640)
