"""What a plugin imports to add its own generators and tests. The names in `__all__` are public."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

from .declare.errors import quoted
from .declare.hints import Choice, Flag, Name, Number
from .declare.plugin_loading import DOTTED, if_plugin_fails
from .declare.spec import Family, Hint, Spec
from .declare.words import sentence
from .query.generators import GENERATORS
from .query.plugged import PluggedGenerator, PluggedTest, Spots
from .query.tests import TESTS
from .query.tests.base import RelativeTest

__all__ = ["Spots", "attribute", "choice", "flag", "generator", "number", "test"]

F = TypeVar("F", bound=Callable[..., Any])


class _Field(NamedTuple):
    default: Any
    hint: Callable[..., Hint]  # It makes the hint from a label.


def number(
    default: float, help: str = "", *, unit: str = "", least: float = -1e9, most: float = 1e9, whole: bool = False
) -> _Field:
    """A number, which a designer may bind to a parameter or to an attribute of the agent."""
    reach = 4 * abs(default) or 1
    slider = (max(least, -reach), min(most, reach))
    return _Field(default, partial(Number, help=help, unit=unit, least=least, most=most, whole=whole, slider=slider))


def flag(default: bool, help: str = "") -> _Field:
    return _Field(default, partial(Flag, help=help))


def choice(words: Sequence[str], help: str = "") -> _Field:
    """One of a few words; the first is the default."""
    return _Field(words[0], partial(Choice, help=help, words={word: word for word in words}))


def attribute(default: str, help: str = "") -> _Field:
    """The name of an attribute. An export lists it among what the game must supply."""
    return _Field(default, partial(Name, help=help, of="attribute"))


def test(
    kind: str,
    title: str,
    *,
    fields: Mapping[str, _Field] = {},
    unit: str = "",
    yes_no: bool = False,
    context: bool = True,
) -> Callable[[F], F]:
    """Declares `function(points, members, world, **fields)`, which gives members × points values."""
    starts = {"filter": {"equals": True}} if yes_no else {"score": {}}
    bases = (PluggedTest, RelativeTest) if context else (PluggedTest,)
    return partial(_declare, TESTS, bases, kind, title, fields, {"unit": unit, "yes_no": yes_no, "starts": starts})


def generator(kind: str, title: str, *, fields: Mapping[str, _Field] = {}) -> Callable[[F], F]:
    """Declares `function(members, world, **fields)`, which gives rows of (x, y)."""
    return partial(_declare, GENERATORS, (PluggedGenerator,), kind, title, fields, {})


def _declare(
    family: Family[Any],
    bases: tuple[type[Spec], ...],
    kind: str,
    title: str,
    fields: Mapping[str, _Field],
    facts: dict[str, Any],
    function: F,
) -> F:
    if not DOTTED.fullmatch(kind):
        raise ValueError(f'a plugin\'s type needs its own name and a dot, as in "mygame.heat"; not {quoted(kind)}')
    if family.has(kind):
        raise ValueError(f"there already is a {family.noun} called {quoted(kind)}")
    body = facts | {"function": function, "own_keys": tuple(fields), "__annotations__": {}}
    for key, field in fields.items():
        if not key.isidentifier() or key[0] == "_" or key in ("type", "context", *bases[0].slots()):
            raise ValueError(f"{kind} cannot have a field called {quoted(key)}")
        hint: Any = field.hint(sentence(key.replace("_", " ")), always_saved=True)
        # With the underscore, which files leave out, no key can hide a method.
        body["__annotations__"][f"{key}_"], body[f"{key}_"] = Annotated[Any, hint], hint.check(field.default)
    spec: Any = type(kind, bases, body | {"__doc__": inspect.getdoc(function) or title, "__module__": __name__})
    family.add(kind, title)(spec)
    if_plugin_fails(partial(family.remove, kind))
    return function
