"""The kinds of field. Each validates its value and tells forms and docs how to show it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic_core import CoreSchema, core_schema

from .errors import InputError, located, quoted, unknown
from .json_text import SURROGATE
from .spec import Family, Hint, Spec

NUMBER_LIMIT = 1e9

# This family holds the stand-ins for a number, which are given a value when a query runs.
BINDINGS: Family[Spec] = Family("dynamic value", key=None)

NameKind = Literal[
    "context",
    "query",
    "selector",
    "controller",
    "behaviour",
    "entity",
    "param",
    "event",
    "attribute",
    "tag",
    "obstacle tag",
    "area tag",
    "door",
    "scenario",
]


@dataclass(frozen=True)
class _Checked(Hint):
    def check(self, value: Any) -> Any:
        raise NotImplementedError

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        schema = core_schema.no_info_plain_validator_function(self.check)
        return core_schema.nullable_schema(schema) if type(None) in getattr(source, "__args__", ()) else schema


@dataclass(frozen=True, kw_only=True)
class Number(_Checked):
    """A number. Unless `fixed`, a dynamic value may stand in for it until the spec is bound."""

    unit: str = ""
    least: float = -math.inf
    above: float = -math.inf
    most: float = math.inf
    slider: tuple[float, float] | None = None
    whole: bool = False
    fixed: bool = False

    def check(self, value: Any) -> Any:
        if isinstance(value, dict | Spec) and not self.fixed:
            return BINDINGS.parse(value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"expected a number, not {quoted(value)}")
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"expected a finite number, not {quoted(value)}")
        if abs(value) > NUMBER_LIMIT:
            raise InputError(f"{quoted(value)} is past the limit of {NUMBER_LIMIT:g} for a number")
        if self.whole and value != int(value):
            raise InputError(f"expected a whole number, not {value:g}")
        if value <= self.above:
            raise InputError(f"must be more than {self.above:g}, not {value:g}")
        if value < self.least:
            raise InputError(f"must be at least {self.least:g} (the limit), not {value:g}")
        if value > self.most:
            raise InputError(f"must be at most {self.most:g} (the limit), not {value:g}")
        return int(value) if self.whole else float(value)


PLAIN_NUMBER = Number("", fixed=True)


@dataclass(frozen=True, kw_only=True)
class Numbers(_Checked):
    """A list with one number for each of `parts`, such as x and y. Since version 2, those of `more` may follow."""

    parts: tuple[str, ...]
    more: tuple[str, ...] = ()
    each: Number = field(default_factory=lambda: Number(""))

    @property
    def forms(self) -> str:
        return " or ".join(f"[{', '.join(parts)}]" for parts in dict.fromkeys([self.parts, self.parts + self.more]))

    def version_for(self, value: Any) -> int:
        return max(self.since, 2 if len(value) > len(self.parts) else 1)

    def check(self, value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) - len(self.parts) not in (0, len(self.more)):
            raise InputError(f"expected {self.forms}, not {quoted(value)}")
        return _each(self.each, value)


@dataclass(frozen=True)
class Text(_Checked):
    may_be_empty: bool = False

    def check(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise InputError(f"expected text, not {quoted(value)}")
        if not value and not self.may_be_empty:
            raise InputError("must not be empty")
        if SURROGATE.search(value):
            raise InputError("this is not valid Unicode, so it could not be saved")
        return value


_NAME = Text("Name")


@dataclass(frozen=True, kw_only=True)
class Name(Text):
    """The name of something else in the project. Renaming that thing follows it."""

    of: NameKind


@dataclass(frozen=True)
class Prose(Text):
    """Text of several lines."""


@dataclass(frozen=True)
class Unsaved(Hint):
    """A field that is worked out when a file is read, or kept while it is edited. Only an autosave holds it."""


@dataclass(frozen=True)
class File(Text):
    """The path of another file: absolute in memory, and saved relative to the project's folder."""

    def check(self, value: Any) -> Any:
        if "\0" in super().check(value):
            raise InputError("a file's path cannot hold a null character")
        return value


@dataclass(frozen=True)
class Flag(_Checked):
    def check(self, value: Any) -> Any:
        if not isinstance(value, bool):
            raise InputError(f"expected true or false, not {quoted(value)}")
        return value


@dataclass(frozen=True, kw_only=True)
class Choice(_Checked):
    """One of a few values, each with a designer's words for it. `added` gives the version of those that came later."""

    words: Mapping[Any, str] = field(hash=False)
    added: Mapping[Any, int] = field(default_factory=dict, hash=False)

    def version_for(self, value: Any) -> int:
        return self.added.get(value, self.since)

    def check(self, value: Any) -> Any:
        for option in self.words:
            if value == option and isinstance(value, bool) == isinstance(option, bool):
                return option
        if all(isinstance(option, str) for option in self.words):
            raise InputError(unknown("value", value, self.words))
        raise InputError(f"expected {' or '.join(map(quoted, self.words))}, not {quoted(value)}")


@dataclass(frozen=True, kw_only=True)
class Part(_Checked):
    """A spec inside another: of one class, or any member of a family."""

    of: Family[Any] | type[Spec]

    def check(self, value: Any) -> Any:
        return self.of.parse(value)


@dataclass(frozen=True, kw_only=True)
class Several(_Checked):
    """A list of like values. With `or_one`, a single value stands for a list of one."""

    each: _Checked
    at_least: int = 0
    or_one: bool = False

    def check(self, value: Any) -> Any:
        if self.or_one and isinstance(value, dict):
            return (self.each.check(value),)
        if not isinstance(value, list | tuple):
            raise InputError(f"expected a list, not {quoted(value)}")
        if len(value) < self.at_least:
            raise InputError(f"needs at least {self.at_least}")
        return _each(self.each, value)


@dataclass(frozen=True, kw_only=True)
class Named(_Checked):
    """A map from names to like values. With `keys`, each name refers to something else in the project."""

    each: _Checked
    keys: Name | None = None

    def check(self, value: Any) -> Any:
        if not isinstance(value, dict):
            raise InputError(f"expected an object, not {quoted(value)}")
        if "" in value:
            raise InputError("a name must not be empty", ("",))
        checked = {}
        for name, item in value.items():
            with located(name):
                _NAME.check(name)
                checked[name] = self.each.check(item)
        return checked


def _each(hint: _Checked, values: list[Any] | tuple[Any, ...]) -> tuple[Any, ...]:
    checked: list[Any] = []
    try:
        for value in values:
            checked.append(hint.check(value))
    except InputError as error:
        raise InputError(error.message, (len(checked), *error.path)) from None
    return tuple(checked)
