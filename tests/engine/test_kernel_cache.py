"""Compiled kernels are kept outside the package, so that an install in a read-only folder compiles only once."""

import importlib.util
import random
import sys

import platformdirs
import pytest

from navscope.model.kernels import compiler

SOURCE = "from navscope.model.kernels.compiler import kernel\n\n@kernel\ndef twice(x):\n    return 2 * x\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Defines and runs a kernel from a read-only folder, as a new process would, and says whether it was cached."""
    package = tmp_path / "package"
    package.mkdir()
    (package / "loops.py").write_text(SOURCE, encoding="utf-8")
    (package / "__pycache__").touch()  # this keeps out even a user whom permissions do not
    package.chmod(0o555)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(compiler, "cache_folder", compiler.cache_folder.__wrapped__)

    def was_cached():
        spec = importlib.util.spec_from_file_location("loops", package / "loops.py")
        monkeypatch.setitem(sys.modules, "loops", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        twice = module.twice
        assert twice(21) == 42
        return bool(twice.stats.cache_hits)

    yield was_cached
    package.chmod(0o755)


def test_a_read_only_package_compiles_once(start, tmp_path):
    assert [start(), start()] == [False, True]
    assert list((tmp_path / "cache" / "navscope").rglob("*.nbc"))


DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(0).randbytes(len(data)),
    "a hole": lambda data: data[: len(data) // 4] + bytes(len(data) // 4) + data[len(data) // 4 * 2 :],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_file_is_compiled_again_and_replaced(start, tmp_path, files, damage):
    start()
    (path,) = (tmp_path / "cache").rglob(files)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [start(), start()] == [False, True]


def test_a_file_that_cannot_be_replaced_costs_only_time(start, tmp_path):
    start()
    (path,) = (tmp_path / "cache").rglob("*.nbi")
    path.unlink()
    path.mkdir()
    assert [start(), start()] == [False, False]
