"""JSON Schemas (2020-12) from the declarations.

They cover shape: keys, types and ranges. What needs several values together, such as a name that must exist or a
polygon that must not cross itself, is left to loading.
"""

from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import TypeAdapter

from .hints import BINDINGS, NUMBER_LIMIT, Choice, Flag, Named, Number, Numbers, Part, Several, Text, Unsaved
from .plugin_loading import DOTTED
from .spec import Family, Hint, Slot, Spec
from .tree import to_json
from .words import fresh_name

Schema = dict[str, Any]


def file_schema(root: type[Spec], header: Mapping[str, Schema], with_plugins: bool) -> Schema:
    """A file's schema. `header` holds the keys that it must have besides the spec's, with their schemas."""
    writer = _Writer(with_plugins)
    body = writer.record(root, header)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **body, "$defs": writer.definitions}


class _Writer:
    def __init__(self, with_plugins: bool) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names: dict[object, str] = {}
        self._with_plugins = with_plugins

    def record(self, spec: type[Spec], header: Mapping[str, Schema], optional: bool = False) -> Schema:
        properties: Schema = dict(header)
        saved = {key: slot for key, slot in spec.slots().items() if not isinstance(slot.hint, Unsaved)}
        properties |= {key: self._slot(spec, slot) for key, slot in saved.items() if key not in header}
        required = [*([] if optional else header), *(key for key, slot in spec.slots().items() if slot.required)]
        summary = f"{spec.summary()} {since_note(spec.since)}".strip()
        return _without_blanks(title=spec.title, description=summary, type="object", required=required) | {
            "properties": properties,
            "additionalProperties": spec.model_config.get("extra") == "allow",
        }

    def _defined(self, thing: Any, name: str, define: Callable[[], Schema]) -> Schema:
        if thing not in self._names:
            self._names[thing] = name = fresh_name(name.replace(" ", "_"), self.definitions)
            self.definitions[name] = {}  # This takes the name first, as the definition may lead back here.
            self.definitions[name] = define()
        return {"$ref": f"#/$defs/{self._names[thing]}"}

    def _spec(self, spec: type[Spec]) -> Schema:
        family = spec.family
        if family is None or spec is family.stand_in:
            return self._defined(spec, spec.__name__, lambda: self.record(spec, {}))
        header = {family.key: {"const": spec.kind}} if family.key else {}
        return self._defined(
            spec, f"{family.noun}.{spec.kind}", lambda: self.record(spec, header, spec.kind == family.default)
        )

    def _family(self, family: Family[Any]) -> Schema:
        members = {kind: one for kind, one in family.members.items() if self._with_plugins or "." not in kind}
        if (key := family.key) is None:
            return {"anyOf": [self._spec(member) for member in members.values()]}

        def when(kind: Schema, member: type[Spec]) -> Schema:
            named = [] if member.kind == family.default else [key]
            return {"if": _without_blanks(properties={key: kind}, required=named), "then": self._spec(member)}

        kinds: Schema = {"enum": list(members)}
        cases = [when({"const": kind}, member) for kind, member in members.items()]
        if family.stand_in is not None:
            other = {"type": "string", "pattern": f"^{DOTTED.pattern}$"}
            cases.append(when(other | {"not": kinds}, family.stand_in))
            kinds = {"anyOf": [kinds, other]}
        required = [] if family.default else [key]
        return _without_blanks(type="object", required=required, properties={key: kinds}, allOf=cases)

    def _slot(self, spec: type[Spec], slot: Slot) -> Schema:
        field, hint = spec.model_fields[slot.name], slot.hint
        if hint is not None and (shape := self._hinted(hint)):
            shape = {"anyOf": [shape, {"type": "null"}]} if slot.optional else shape
        else:
            shape = self._typed(Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation)
        unit = f"In {hint.unit}." if isinstance(hint, Number) and hint.unit not in ("", "×") else ""
        notes = " ".join(filter(None, [hint and hint.help, unit, since_note(slot.since)]))
        words = _without_blanks(title=hint.label, description=notes) if hint else {}
        default = None if slot.required else to_json(slot.default)
        return words | shape | _without_blanks(default=default)

    def _hinted(self, hint: Hint) -> Schema:
        """The schema of a hint, which is empty if the hint leaves the checking to the field's type."""
        match hint:
            case Number(fixed=True):
                return _number(hint)
            case Number():
                return {"anyOf": [_number(hint), self._hinted(Part("", of=BINDINGS))]}
            case Numbers():
                least, most = len(hint.parts), len(hint.parts + hint.more)
                return {"type": "array", "items": self._hinted(hint.each), "minItems": least, "maxItems": most}
            case Text():
                return {"type": "string"} | ({} if hint.may_be_empty else {"minLength": 1})
            case Flag():
                return {"type": "boolean"}
            case Choice():
                return {"enum": list(hint.words)}
            case Part(of=Family() as family):
                return self._defined(family, family.noun, lambda: self._family(family))
            case Part(of=type() as spec):
                return self._spec(spec)
            case Several():
                each = self._hinted(hint.each)
                several = {"type": "array", "items": each} | ({"minItems": hint.at_least} if hint.at_least else {})
                return {"anyOf": [several, each]} if hint.or_one else several
            case Named():
                each = self._hinted(hint.each)
                return {"type": "object", "propertyNames": {"minLength": 1}, "additionalProperties": each}
        return {}

    def _typed(self, annotation: Any) -> Schema:
        """The schema of a type. Containers are followed here, as specs may be inside; pydantic does the rest."""
        rules: list[Any] = []
        if get_origin(annotation) is Annotated:
            annotation, *notes = get_args(annotation)
            for note in notes:
                if isinstance(note, Hint) and (shape := self._hinted(note)):
                    return {"anyOf": [shape, {"type": "null"}]} if NoneType in get_args(annotation) else shape
            rules = [note for note in notes if not isinstance(note, Hint)]
        origin, inner = get_origin(annotation), get_args(annotation)
        if isinstance(annotation, type) and issubclass(annotation, Spec):
            return self._spec(annotation)
        if origin in (Union, UnionType):
            return {"anyOf": [self._typed(_ruled(one, [] if one is NoneType else rules)) for one in inner]}
        if origin is dict:
            return _described(dict, rules) | {"additionalProperties": self._typed(inner[1])}
        if origin is list or (origin is tuple and inner[-1] is ...):
            return _described(list, rules) | {"items": self._typed(inner[0])}
        if origin is tuple:
            items = [self._typed(one) for one in inner]
            return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
        return _described(annotation, rules)


def since_note(version: int) -> str:
    return f"Since version {version}." if version > 1 else ""


def _number(hint: Number) -> Schema:
    least = max(hint.least, -NUMBER_LIMIT)
    low = {"exclusiveMinimum": hint.above} if hint.above >= least else {"minimum": least}
    return {"type": "integer" if hint.whole else "number", **low, "maximum": min(hint.most, NUMBER_LIMIT)}


def _ruled(annotation: Any, rules: list[Any]) -> Any:
    return Annotated[annotation, *rules] if rules else annotation


def _described(annotation: Any, rules: list[Any]) -> Schema:
    return TypeAdapter(_ruled(annotation, rules)).json_schema()


def _without_blanks(**entries: Any) -> Schema:
    return {key: value for key, value in entries.items() if value not in (None, "", [], {})}
