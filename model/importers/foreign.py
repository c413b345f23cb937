"""Other tools' JSON and XML: reading it safely, checking the parts that matter, and following its links."""

from pathlib import Path
from typing import Annotated, Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pydantic import ConfigDict, Field
from pydantic_core import from_json

from ..declare.errors import InputError, quoted
from ..declare.files import is_file, is_on_another_computer
from ..declare.json_text import parse_json
from ..declare.spec import Spec

_MOST = 10**9
Pixels = Annotated[float, Field(allow_inf_nan=False, ge=-_MOST, le=_MOST)]
Whole = Annotated[int, Field(ge=-_MOST, le=_MOST)]
Count = Annotated[int, Field(ge=0, le=_MOST)]
Size = Annotated[int, Field(ge=1, le=_MOST)]

_CUT_OFF = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


class Foreign(Spec):
    """A part of another tool's file. Only the keys that are used are declared, and numbers may be text."""

    model_config = ConfigDict(extra="allow")


def parse_bulky_json(text: str) -> Any:
    """Parse JSON without a Python call for each of a map's cells. Only a fault takes the slow way, for its message."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError:
        return parse_json(text)


def parse_xml(text: str) -> Element:
    """Parse XML safely: nothing that it names is fetched, and it may define no entities, so it cannot grow."""

    def refuse_definitions(name: str, system: str | None, public: str | None, has_definitions: int) -> None:
        if has_definitions:
            raise InputError("its DOCTYPE defines XML entities or other markup, which is not allowed; remove it")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_definitions
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    body = text.lstrip()
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        cause = (
            "the file ends too early; it may be cut off" if error.code in _CUT_OFF else expat.ErrorString(error.code)
        )
        line = error.lineno + text.count("\n", 0, len(text) - len(body))
        raise InputError(f"line {line}: not valid XML: {cause}") from None
    return builder.close()


def linked_file(referrer: Path, link: str, what: str) -> Path:
    """The plain file that another one names, with either kind of slash."""
    portable = link.replace("\\", "/")
    if is_on_another_computer(portable):
        raise InputError(f"the {what} {quoted(link)} is on another computer; refer to it by a relative path")
    if is_file(path := referrer.parent / portable):
        return path
    raise InputError(f"the {what} {quoted(link)} is missing; it was looked for from the folder {referrer.parent}")
