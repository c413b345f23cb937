"""A designer's notes on why something is as it is."""

from typing import Annotated, TypeVar

from pydantic import Field

from .hints import Prose
from .spec import Spec
from .tree import replaced, walk

NOTE = "$note"  # No plugin's setting can have this name.

S = TypeVar("S", bound=Spec)


class Noted(Spec):
    note_: Annotated[
        str, Prose("Note", "Why it is as it is. It is saved, and not exported.", may_be_empty=True, late=True, since=2)
    ] = Field(default="", alias=NOTE)


def without_notes(spec: S) -> S:
    for path, hint, text in walk(spec):
        if isinstance(hint, Prose) and text:
            spec = replaced(spec, path, "")
    return spec
