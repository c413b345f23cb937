"""The versions of the file format. Each only adds keys and kinds, which declare it with `since`."""

from typing import Any

from ..declare.errors import InputError, quoted

VERSIONS = (1, 2)


def check_version(version: Any) -> None:
    if isinstance(version, str):
        raise InputError(f"expected a number, not the text {quoted(version)}", ("version",))
    if isinstance(version, bool) or version not in VERSIONS:
        later = "; it needs a newer navscope" if isinstance(version, int | float) and version > VERSIONS[-1] else ""
        raise InputError(
            f"this navscope reads versions 1 to {VERSIONS[-1]}, not {quoted(version)}{later}", ("version",)
        )
