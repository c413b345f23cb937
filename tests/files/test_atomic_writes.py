"""A file is always either the old one or the new one, whole."""

import errno
import os
import sys
import tempfile
import time
from pathlib import Path

import pytest

from navscope.model import InputError
from navscope.model.declare.files import fingerprint, write_atomically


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


def test_the_backup_is_the_last_content_that_differed(file):
    for data in (b"second", b"third", b"third"):
        write_atomically(file, data, keep_backup=True)
    assert contents(file.parent) == {"level.json": b"third", "level.json.bak": b"second"}


def test_at_every_step_of_a_save_both_files_are_whole(file):
    """What is on disk between two lines is what a kill there would leave."""
    (backup := file.with_name("level.json.bak")).write_bytes(b"older")
    seen = []

    def look(*_):
        seen.append((file.read_bytes(), backup.read_bytes()))
        return look

    tracer = sys.gettrace()
    sys.settrace(look)
    try:
        write_atomically(file, b"new", keep_backup=True)
    finally:
        sys.settrace(tracer)
    assert list(dict.fromkeys(seen)) == [(b"old", b"older"), (b"old", b"old"), (b"new", b"old")]


@pytest.mark.parametrize(("old", "new"), [(b"old", b"new" * 5000), (b"old" * 5000, b"new")], ids=["file", "backup"])
def test_a_disk_that_fills_in_mid_write_changes_nothing(file, old, new):
    resource = pytest.importorskip("resource")
    file.write_bytes(old)
    file.with_name("level.json.bak").write_bytes(b"older")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, usual[1]))
    try:
        with pytest.raises(InputError, match="cannot be written"):
            write_atomically(file, new, keep_backup=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert contents(file.parent) == {"level.json": old, "level.json.bak": b"older"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_read_only_folder_changes_nothing():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:  # unlike tmp_path, one that any user can reach
        (file := Path(name, "level.json")).write_bytes(b"old")
        file.parent.chmod(0o555)
        os.seteuid(user or 65534)  # no mode stops root
        try:
            with pytest.raises(InputError, match="cannot be written: permission denied"):
                write_atomically(file, b"new", keep_backup=True)
        finally:
            os.seteuid(user)
        assert contents(file.parent) == {"level.json": b"old"}


def hold_open(monkeypatch, times):
    """As on Windows while another program has the file open."""
    replace, refusals = Path.replace, iter(range(times))

    def refuse(*paths):
        if next(refusals, None) is None:
            return replace(*paths)
        error = PermissionError(errno.EACCES, "It is being used by another process")
        error.winerror = 32
        raise error

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_file_that_is_briefly_in_use_is_waited_for(file, monkeypatch):
    hold_open(monkeypatch, 3)
    write_atomically(file, b"new")
    assert contents(file.parent) == {"level.json": b"new"}


def test_a_file_that_stays_in_use_is_given_up_on(file, monkeypatch):
    hold_open(monkeypatch, 1000)
    with pytest.raises(InputError, match="another program has it open"):
        write_atomically(file, b"new")
    assert contents(file.parent) == {"level.json": b"old"}


def test_a_fingerprint_follows_the_content_alone(file):
    first, stamp = fingerprint(file), file.stat()
    file.write_bytes(b"odd")
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert fingerprint(file) not in (first, None)
    file.write_bytes(b"old")
    assert fingerprint(file) == first
    file.unlink()
    assert fingerprint(file) is None
