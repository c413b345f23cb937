"""Where every process of the application starts."""

import ctypes
import io
import multiprocessing
import runpy
import sys
import traceback
from contextlib import redirect_stderr

ERROR_ICON = 0x10


def run(arguments: list[str]) -> None:
    """navscope starts the example game and the display probe as it would with Python: `-P -m MODULE`."""
    is_module = arguments[:2] == ["-P", "-m"] and len(arguments) > 2
    module, *sys.argv[1:] = arguments[2:] if is_module else ["navscope.editor", *arguments]
    runpy.run_module(module, run_name="__main__")


def is_double_clicked() -> bool:
    """Then no shell shares its console, which is hidden."""
    if sys.platform != "win32" or not sys.stderr.isatty():
        return False
    return ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_ulong * 2)(), 2) == 1


def run_and_show_failure(arguments: list[str]) -> None:
    with redirect_stderr(io.StringIO()) as said:
        try:
            run(arguments)
            return
        except SystemExit as stopped:
            if not stopped.code:
                raise
        except Exception:
            traceback.print_exc()
    if sys.platform == "win32" and said.getvalue():
        ctypes.windll.user32.MessageBoxW(None, said.getvalue()[-1500:], "navscope", ERROR_ICON)
    sys.exit(2)


if __name__ == "__main__":
    multiprocessing.freeze_support()  # A helper process does its work in this call, and ends.
    (run_and_show_failure if is_double_clicked() else run)(sys.argv[1:])
