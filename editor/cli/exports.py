"""The commands that write what a game loads."""

import enum
import json
import re
from typing import Annotated

import typer

from .options import Force, Json, Output, ProjectFile, app


@app.command()
def export(
    project: ProjectFile,
    output: Output,
    query: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A query to export.")] = None,
    selector: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A selector to export.")] = None,
    controller: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A controller to export.")] = None,
    behaviour: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A behaviour to export.")] = None,
    csharp_names: Annotated[bool, typer.Option("--csharp-names", help="Also write its names as C# constants.")] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write the config that a game loads: everything, or what is named and all that it builds on."""
    from ...model import overwriting
    from ...model.csharp.names import names_file, save_export
    from ...model.debugger.shortfalls import shortfalls
    from ...model.declare.errors import InputError, located
    from ...model.declare.tree import to_json
    from ...model.project import storage
    from ...model.project.project import Project
    from . import console

    with located(source=str(project)):
        loaded = storage.load(Project, project)
        named = {"queries": query, "selectors": selector, "controllers": controller, "behaviours": behaviour}
        config = storage.config_of(loaded, **{section: names for section, names in named.items() if names})
    console.check_output(output, overwriting.Output(overwriting.export, project, loaded), force)
    if csharp_names:
        console.check_output(names_file(output), overwriting.Output(overwriting.csharp_names), force)
    save_export(config, output, csharp_names)
    requires = to_json(config.requires)
    facts = {
        "output": str(output),
        "queries": list(config.queries),
        "selectors": list(config.selectors),
        "controllers": list(config.controllers),
        **({"behaviours": list(config.behaviours)} if config.behaviours else {}),
        "contexts": list(config.contexts),
        "requires": requires,
    }
    names = ", ".join([*config.queries, *config.selectors, *config.controllers, *config.behaviours])
    needs = [f"Needs {key.replace('_', ' ')}: {', '.join(needed)}" for key, needed in requires.items()]
    console.report(facts, "\n".join([f"Wrote {output}: {names or 'no queries'}", *needs]), as_json)
    refused = [one for one in shortfalls(config, loaded.editor.game_supplies) if one.is_refused]
    console.warn(str(InputError(one.text, one.path)) for one in refused)


class FileKind(enum.StrEnum):
    PROJECT = "project"
    CONFIG = "config"
    LIBRARY = "library"


@app.command()
def schema(
    kind: Annotated[FileKind, typer.Argument(help="Which file it describes.")] = FileKind.PROJECT, as_json: Json = False
) -> None:
    """Print the JSON Schema of a project, a config or a library, with the types of the installed plugins."""
    from ...model.project.schemas import schema_text

    # With escapes, it is the same JSON in whatever code page the shell saves it.
    print(re.sub(r"[^\0-\x7f]+", lambda run: json.dumps(run[0])[1:-1], schema_text(kind)), end="")
