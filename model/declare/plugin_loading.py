"""Finding the installed plugins. Only what is installed runs: a file can name a plugin, but never brings one."""

import logging
import re
import threading
from collections.abc import Callable

GROUP = "navscope.plugins"

# A plugin's types are its own name, a dot, and the thing's name. No built-in type has a dot.
DOTTED = re.compile(r"[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)+")

_lock = threading.RLock()
_failures: dict[str, str] | None = None
_withdrawals: list[Callable[[], object]] = []


def load_plugins() -> dict[str, str]:
    """Import each plugin, once. Gives a message for each that failed, by the name of its entry point."""
    global _failures
    with _lock:
        if _failures is None:
            _failures = {}  # This is set first, since a plugin's own imports may lead back here.
            _import_all(_failures)
        return _failures


def if_plugin_fails(withdraw: Callable[[], object]) -> None:
    """Register how to take back what the plugin being imported has added, since half of one cannot be trusted."""
    _withdrawals.append(withdraw)


def _import_all(failures: dict[str, str]) -> None:
    from importlib.metadata import entry_points

    def failed(name: str, what: str, error: BaseException) -> None:
        failures[name] = f"{what} could not be loaded: {type(error).__name__}: {' '.join(str(error).split())}"
        logging.getLogger("navscope").warning("warning: %s", failures[name])

    try:
        entries = sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value))
    except Exception as error:  # Any package's metadata may be damaged.
        failed("", "the list of plugins", error)
        return
    for entry in entries:
        _withdrawals.clear()
        try:
            entry.load()
        except (Exception, SystemExit) as error:
            for withdraw in _withdrawals:
                withdraw()
            failed(entry.name, f'the plugin "{entry.name}" ({entry.value})', error)
