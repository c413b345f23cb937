"""Compiled kernels are kept outside the package, so that an install in a read-only folder compiles only once."""

import importlib.util
import random
import subprocess
import sys

import numba
import platformdirs
import pytest

from navscope.model.kernels import compiler, first
from navscope.model.picture import warming
from navscope.model.tuning import helpers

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


FIRST_HEATMAP = """
import sys
from numba.core.dispatcher import Dispatcher
from navscope.editor.cli import app
from navscope.model.kernels.first import FIRST_KERNELS
from navscope.projects import FIRST_EXAMPLE, examples
app(["render", str(examples()[FIRST_EXAMPLE]), "-o", "first.png"], standalone_mode=False)
found = [one for name, module in list(sys.modules.items()) if ".kernels." in name for one in vars(module).values()]
kernels = [one for one in found if isinstance(one, Dispatcher) and one.targetoptions.get("nogil")]
used = {(one, types) for one in kernels for types in one.signatures if one.__name__ != "edges_near"}
assert used == set(FIRST_KERNELS.values()), used ^ set(FIRST_KERNELS.values())
"""


def test_the_first_kernels_are_just_those_of_the_first_heatmap(tmp_path):
    """`edges_near` is compiled as a part of the sight kernel."""
    subprocess.run([sys.executable, "-c", FIRST_HEATMAP], cwd=tmp_path, check=True)


def test_warming_up_compiles_only_what_is_not_kept(start, monkeypatch):
    def steps():
        start()
        twice, reported = compiler.kernel(sys.modules["loops"].twice.py_func), []
        monkeypatch.setattr(first, "FIRST_KERNELS", {"kept": (twice, (numba.int64,)), "new": (new, (numba.float64,))})
        warming.warm_up(lambda *step: reported.append(step))
        return reported

    new = compiler.kernel(lambda x: x / 2)
    monkeypatch.setattr(helpers, "cores", lambda: 1)
    assert [steps(), steps()] == [[("new", 0.5)], []]
    assert new.signatures == [(numba.float64,)]
