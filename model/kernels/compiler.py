"""How kernels are compiled and where the machine code is kept."""

import functools
import gc
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import ir
from numba.core import cgutils, config
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# An unsigned index spares an inner loop the check for negative ones. Add only other such indices to it.
index: Callable[[Any], int] = cast(Any, numba.uint64)
# A helper is compiled anew for each literal that it is given, unless that is made a plain whole number first.
whole: Callable[[Any], int] = cast(Any, numba.int64)
lowest_bit: Callable[[Any], int] = cast(Any, trailing_zeros)


@intrinsic
def _prefetch(_: Any, array: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        to_read, to_keep, is_data = (ir.Constant(cgutils.int32_t, one) for one in (0, 3, 1))
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(call, [address, to_read, to_keep, is_data])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit


# This asks the processor to fetch an array's item, counted as if it were flat, ahead of its use. Any place is safe.
prefetch: Callable[[Any, Any], None] = cast(Any, _prefetch)

_OPTIONS: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


@functools.cache
def cache_folder() -> Path:
    """A folder per version of the kernels, because numba misses changes to a helper in another file."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "arrays.py"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("navscope")) / digest


class _ChecksummedFiles(IndexDataCacheFile):
    """Each file ends in a digest of the rest. A damaged one counts as missing, so its kernel is compiled again.

    numba would unpickle it and run whatever machine code is left.
    """

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[Any]:
        yield (content := BytesIO())
        with suppress(OSError), super()._open_for_write(filepath) as file:  # A full disk only slows the next start.
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None


def _is_whole(path: str) -> bool:
    try:
        data = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(data[:-32]).digest() == data[-32:]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A tenth of the compiler's time would go on searching its own objects for garbage."""
    with global_compiler_lock:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_enabled:
                gc.enable()


def kernel(function: Function) -> Function:
    """A loop that Python calls. Filling `np.empty` by hand compiles far quicker than `np.full` does."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled.compile = _without_collecting()(compiled.compile)
    settings: Any = config
    # numba reads this setting once per function, so the host program's own kernels are not affected.
    previous, settings.CACHE_DIR = settings.CACHE_DIR, str(cache_folder())
    try:
        compiled.enable_caching()
        compiled._cache._cache_file.__class__ = _ChecksummedFiles
    except RuntimeError:  # With nowhere to write, kernels are compiled on every start.
        pass
    finally:
        settings.CACHE_DIR = previous
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """A function that only kernels call. It makes no arrays, which spares it from counting references to any."""
    options: Any = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


def is_compiled(kernel: Any) -> bool:
    """Whether this process or an earlier one has compiled it."""
    return bool(kernel.signatures or (can_be_kept(kernel) and kernel._cache._cache_file._load_index()))


def can_be_kept(kernel: Any) -> bool:
    return not isinstance(kernel._cache, NullCache)
