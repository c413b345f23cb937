"""Immutable, validated pieces of a project, and families of pieces that share a slot."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator
from pydantic_core import ErrorDetails

from .errors import InputError, quoted, unknown
from .plugin_loading import DOTTED, load_plugins
from .words import with_article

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
    A `late` field comes after those of a subclass. `since` is the version of the format that brought the field, whose
    default must mean what earlier files meant without it.
    """

    label: str
    help: str = ""
    start: Any = field(default=None, kw_only=True, hash=False)
    unset: str = field(default="none", kw_only=True)
    always_saved: bool = field(default=False, kw_only=True)
    late: bool = field(default=False, kw_only=True)
    since: int = field(default=1, kw_only=True)

    def version_for(self, value: Any) -> int:
        """The first version that can hold this value. A hint whose range of values has grown overrides this."""
        return self.since


@dataclass(frozen=True)
class Slot:
    """One field of a spec: its JSON key, its Python name and what is declared about it."""

    key: str
    name: str
    hint: Hint | None
    required: bool
    default: Any
    optional: bool

    @property
    def since(self) -> int:
        return self.hint.since if self.hint else 1


class Spec(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        alias_generator=lambda name: name.removesuffix("_"),  # A field for the key `from` cannot have that name.
    )

    kind: ClassVar[str] = ""
    title: ClassVar[str] = ""
    since: ClassVar[int] = 1  # This version of the format brought the kind.
    family: ClassVar["Family[Any] | None"] = None
    starts: ClassVar[dict[str, Any]] = {}

    def check(self) -> None:
        """Raise InputError if the fields, each valid alone, do not fit together."""

    def version(self) -> int:
        """The first version that holds it, apart from what its fields' hints say."""
        return self.since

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


class StandIn(Spec):
    """Holds the place, and the data, of a family's member whose plugin is missing."""

    model_config = ConfigDict(extra="allow")
    title = "Missing plugin"

    type: str

    if not TYPE_CHECKING:  # On every other spec, `kind` belongs to the class.
        kind = property(lambda self: self.type)

    def fields(self) -> dict[str, Any]:
        """The fields, in the order in which the plugin would save them."""
        early = [key for key, slot in self.slots().items() if not (slot.hint and slot.hint.late)]
        return dict.fromkeys([*early, *(self.model_extra or ())]) | super().fields()

    def fault(self) -> str:
        assert self.family is not None
        plugin = self.type.partition(".")[0]
        if siblings := [kind for kind in self.family.members if kind.startswith(f"{plugin}.")]:
            return unknown(f"{self.family.noun} type", self.type, siblings)
        needs = f"the {self.family.noun} {quoted(self.type)} needs the plugin {quoted(plugin)}"
        return f"{needs}, which {'could not be loaded' if plugin in load_plugins() else 'is not installed'}"


def _reworded(error: ErrorDetails) -> InputError:
    path, context = tuple(step for step in error["loc"] if step != "[key]"), error.get("ctx", {})
    if isinstance(cause := context.get("error"), InputError):
        return InputError(cause.message, (*path, *cause.path))
    if error["type"] == "missing":
        return InputError("this is required but missing", path)
    if error["type"] in _EXPECTED:
        return InputError(f"expected {_EXPECTED[error['type']]}, not {quoted(error['input'])}", path)
    if error["type"] in ("too_long", "too_short"):
        count = context.get("max_length", context.get("min_length"))
        return InputError(f"expected {count} items, not {context['actual_length']}", path)
    if error["type"] in ("less_than_equal", "greater_than_equal"):
        limit = context.get("le", context.get("ge"))
        return InputError(f"{quoted(error['input'])} is past the limit of {limit:g}", path)
    return InputError(error["msg"][0].lower() + error["msg"][1:], path)


S = TypeVar("S", bound=Spec)
Member = TypeVar("Member", bound=type[Spec])


class Family(Generic[S]):
    """Specs that can stand in one place, such as all the generators.

    `key` is the JSON key that names the member. With no key, a member is known by having its kind as a key.
    Plugins can add to a family that has a stand-in.
    """

    def __init__(self, noun: str, key: str | None = "type", default: str | None = None) -> None:
        self.noun = noun
        self.key = key
        self.default = default
        self.stand_in: type[S] | None = None
        self._members: dict[str, type[S]] = {}

    @property
    def members(self) -> dict[str, type[S]]:
        if self.stand_in is not None:
            load_plugins()
        return self._members

    def has(self, kind: str) -> bool:
        """Whether it has this member so far, without loading any plugin."""
        return kind in self._members

    def add(self, kind: str, title: str, since: int = 1) -> Callable[[Member], Member]:
        def register(member: Any) -> Any:
            member.kind, member.title, member.family, member.since = kind, title, self, since
            self._members[kind] = member
            return member

        return register

    def remove(self, kind: str) -> None:
        del self._members[kind]

    def standing_in(self, stand_in: Member) -> Member:
        stand_in.family, self.stand_in = self, cast(type[S], stand_in)
        return stand_in

    def parse(self, data: Any) -> S:
        if isinstance(data, Spec) and data.family is self:
            return cast(S, data)
        if not isinstance(data, dict):
            raise InputError(f"expected {with_article(self.noun)} as an object, not {quoted(data)}")
        if self.key is None:
            return self._known_by_key(data).parse(data)
        kind = data.get(self.key, self.default)
        if kind is None:
            raise InputError(f"this is required: one of {', '.join(self.members)}", (self.key,))
        if self.stand_in and isinstance(kind, str) and DOTTED.fullmatch(kind) and kind not in self.members:
            return self.stand_in.parse(data)
        if not isinstance(kind, str) or not self.has(kind):
            raise InputError(unknown(f"{self.noun} {self.key}", kind, self.members), (self.key,))
        return self._members[kind].parse({key: value for key, value in data.items() if key != self.key})

    def _known_by_key(self, data: dict[str, Any]) -> type[S]:
        for kind, member in self.members.items():
            if kind in data:
                return member
        valid = {key for member in self.members.values() for key in member.slots()}
        for key in data:
            if key not in valid:
                raise InputError(unknown("key", key, self.members), (key,))
        raise InputError(f"{with_article(self.noun)} needs one of the keys {', '.join(map(quoted, self.members))}")
