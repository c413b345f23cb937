"""The JSON Schemas of project, config and library files."""

from ..declare.json_text import format_json
from ..declare.schema import file_schema
from ..declare.tree import to_json
from ..rules.rules import Config, Rules
from ..rules.text import VERSIONS
from .libraries import Library
from .project import Project

FILE_KINDS: dict[str, type[Rules]] = {"project": Project, "config": Config, "library": Library}


def schema_text(name: str, with_plugins: bool = True) -> str:
    """Without plugins, it is the same on every machine, and takes any fields for a plugin's types."""
    kind = FILE_KINDS[name]
    schema = file_schema(kind, {"format": {"const": kind.FORMAT}, "version": {"enum": VERSIONS}}, with_plugins)
    return format_json(to_json(schema))
