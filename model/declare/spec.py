"""Immutable, validated pieces of a project, and families of pieces that share a slot."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator
from pydantic_core import ErrorDetails

from .errors import InputError, quoted, unknown

_EXPECTED = {
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "an object",
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "string_type": "text",
    "bool_type": "true or false",
}


@dataclass(frozen=True)
class Hint:
    """What a field means to a designer.

    `start` is the value that the editor gives it when new, and `unset` the words for leaving it out.
    A `late` field comes after those of a subclass.
    """

    label: str
    help: str = ""
    start: Any = field(default=None, kw_only=True, hash=False)
    unset: str = field(default="none", kw_only=True)
    always_saved: bool = field(default=False, kw_only=True)
    late: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Slot:
    """One field of a spec: its JSON key, its Python name and what is declared about it."""

    key: str
    name: str
    hint: Hint | None
    required: bool
    default: Any
    optional: bool


class Spec(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        alias_generator=lambda name: name.removesuffix("_"),  # `from` is a Python keyword
    )

    kind: ClassVar[str] = ""
    title: ClassVar[str] = ""
    family: ClassVar["Family[Any] | None"] = None
    starts: ClassVar[dict[str, Any]] = {}

    def check(self) -> None:
        """Raise InputError if the fields, each valid alone, do not fit together."""

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict):
            raise InputError(f"expected an object, not {quoted(data)}")
        if cls.model_config.get("extra") != "allow":
            for key in data:
                if key not in cls.slots():
                    raise InputError(unknown("key", key, cls.slots()), (key,))
        spec = handler(data)
        spec.check()
        return spec

    @classmethod
    def parse(cls, data: Any) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _reworded(error.errors(include_url=False)[0]) from None

    @classmethod
    def starter(cls, **fields: Any) -> Self:
        """A new one as the editor makes it, with each required field at its start, and then `starts`."""
        starts = {key: slot.hint.start for key, slot in cls.slots().items() if slot.required and slot.hint}
        return cls.parse(starts | cls.starts | fields)

    @classmethod
    @functools.cache
    def slots(cls) -> dict[str, Slot]:
        cls.model_rebuild()
        slots = [
            Slot(
                key=info.alias or name,
                name=name,
                hint=next((item for item in info.metadata if isinstance(item, Hint)), None),
                required=info.is_required(),
                default=info.get_default(call_default_factory=True),
                optional=type(None) in getattr(info.annotation, "__args__", ()),
            )
            for name, info in cls.model_fields.items()
        ]
        return {slot.key: slot for slot in sorted(slots, key=lambda slot: bool(slot.hint and slot.hint.late))}

    @classmethod
    def summary(cls) -> str:
        """The class docstring, which is written for designers."""
        return " ".join(inspect.cleandoc(cls.__doc__ or "").replace("`", "").split())

    def fields(self) -> dict[str, Any]:
        return {key: getattr(self, slot.name) for key, slot in self.slots().items()} | (self.model_extra or {})

    def changed(self, **fields: Any) -> Self:
        return self.parse(self.fields() | fields)


def _reworded(error: ErrorDetails) -> InputError:
    path, context = tuple(step for step in error["loc"] if step != "[key]"), error.get("ctx", {})
    if isinstance(cause := context.get("error"), InputError):
        return InputError(cause.message, (*path, *cause.path))
    if error["type"] == "missing":
        return InputError("this is required but missing", path)
    if error["type"] in _EXPECTED:
        return InputError(f"expected {_EXPECTED[error['type']]}, not {quoted(error['input'])}", path)
    if error["type"] == "too_long":
        return InputError(f"expected {context['max_length']} items, not {context['actual_length']}", path)
    if error["type"] in ("less_than_equal", "greater_than_equal"):
        limit = context.get("le", context.get("ge"))
        return InputError(f"{quoted(error['input'])} is past the limit of {limit:g}", path)
    return InputError(error["msg"][0].lower() + error["msg"][1:], path)


S = TypeVar("S", bound=Spec)
Member = TypeVar("Member", bound=type[Spec])


class Family(Generic[S]):
    """Specs that can stand in one place, such as all the generators.

    `key` is the JSON key that names the member. With no key, a member is known by having its kind as a key.
    """

    def __init__(self, noun: str, key: str | None = "type", default: str | None = None) -> None:
        self.noun = noun
        self.key = key
        self.default = default
        self.members: dict[str, type[S]] = {}

    def add(self, kind: str, title: str) -> Callable[[Member], Member]:
        def register(member: Any) -> Any:
            member.kind, member.title, member.family = kind, title, self
            self.members[kind] = member
            return member

        return register

    def parse(self, data: Any) -> S:
        if isinstance(data, tuple(self.members.values())):
            return data
        if not isinstance(data, dict):
            raise InputError(f"expected a {self.noun} as an object, not {quoted(data)}")
        if self.key is None:
            return self._known_by_key(data).parse(data)
        kind = data.get(self.key, self.default)
        if kind is None:
            raise InputError(f"this is required: one of {', '.join(self.members)}", (self.key,))
        if not isinstance(kind, str) or kind not in self.members:
            raise InputError(unknown(f"{self.noun} {self.key}", kind, self.members), (self.key,))
        return self.members[kind].parse({key: value for key, value in data.items() if key != self.key})

    def _known_by_key(self, data: dict[str, Any]) -> type[S]:
        for kind, member in self.members.items():
            if kind in data:
                return member
        valid = {key for member in self.members.values() for key in member.slots()}
        for key in data:
            if key not in valid:
                raise InputError(unknown("key", key, self.members), (key,))
        raise InputError(f"a {self.noun} needs one of the keys {', '.join(map(quoted, self.members))}")
