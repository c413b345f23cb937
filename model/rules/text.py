"""Projects and configs as JSON text, and the versions of that format."""

from typing import Any, TypeVar

from ..declare.errors import InputError, JsonPath, quoted, unknown
from ..declare.json_text import format_json, parse_json
from ..declare.tree import to_json, version_needed
from .rules import NAMED, Config, Rules

# Each version only adds keys and kinds, which declare it with `since`.
VERSIONS = (1, 2)
PROJECT_FORMAT, LIBRARY_FORMAT = "navscope-project", "navscope-library"

# People edit the members of these lists and maps one at a time, so each is laid out for git to merge.
_BLOCKS = {
    *NAMED,
    *("options", "profiles", "tests", "inputs", "considerations"),
    *("scenarios", "entities", "script", "expectations", "fit_limits", "notes"),
    *("obstacles", "platforms", "areas", "models"),
}

R = TypeVar("R", bound=Rules)


def from_text(kind: type[R], text: str) -> R:
    return from_data(kind, parse_json(text))


def from_data(kind: type[R], data: Any) -> R:
    if not isinstance(data, dict):
        raise InputError(f"expected an object with {quoted('format')}: {quoted(kind.FORMAT)}")
    for key in ("format", "version"):
        if key not in data:
            raise InputError(f"this is required but missing; is it a {kind.FORMAT} file?", (key,))
    if (found := data["format"]) != kind.FORMAT:
        known = found in (PROJECT_FORMAT, LIBRARY_FORMAT, Config.FORMAT)
        wrong = f"expected {quoted(kind.FORMAT)}, but this is a {quoted(found)} file"
        raise InputError(wrong if known else unknown("format", found, [kind.FORMAT]), ("format",))
    _check_version(data["version"])
    return kind.parse({key: value for key, value in data.items() if key not in ("format", "version")})


def to_data(rules: Rules) -> dict[str, Any]:
    """A config spells out every default, so that a game need not know them.

    The version is the lowest that holds what is used, so that games which read only that one keep working.
    """
    version = version_needed(rules)
    body = to_json(rules, with_defaults=isinstance(rules, Config), version=version)
    head = {"$schema": rules.schema_} if rules.schema_ else {}
    return head | {"format": rules.FORMAT, "version": version} | body


def to_text(rules: Rules) -> str:
    """A config is read back first, since a game has only the text to go by."""
    if not isinstance(rules, Config):
        return format_json(to_data(rules), _has_blocks)
    if from_text(Config, text := format_json(to_data(rules))) != rules:
        raise InputError("the config would not read back as it is, so it is not written")
    return text


def _has_blocks(path: JsonPath) -> bool:
    return path == ("level", "links") or (len(path) > 0 and path[0] != "editor" and path[-1] in _BLOCKS)


def _check_version(version: Any) -> None:
    if isinstance(version, str):
        raise InputError(f"expected a number, not the text {quoted(version)}", ("version",))
    if isinstance(version, bool) or version not in VERSIONS:
        later = "; it needs a newer navscope" if isinstance(version, int | float) and version > VERSIONS[-1] else ""
        raise InputError(
            f"this navscope reads versions 1 to {VERSIONS[-1]}, not {quoted(version)}{later}", ("version",)
        )
