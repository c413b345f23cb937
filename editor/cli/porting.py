"""The commands for games in other languages: the C# runtime, and conformance cases."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Force, Json, Output, ProjectFile, app


@app.command()
def csharp(
    game: Annotated[Path, typer.Argument(metavar="FOLDER", help="The game's folder, or any folder in it.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Copy the C# runtime into a game: as a Unity package, as a Godot add-on, or else as plain sources."""
    from ...model import overwriting
    from ...model.csharp.copying import Copy
    from ...model.declare.errors import InputError
    from ...projects import CSHARP
    from . import console

    copy = Copy.into(game, CSHARP)
    if not force and (loss := overwriting.runtime_loss(copy)):
        raise InputError(f"the copy would replace {loss}; pass --force if that may be", source=str(copy.folder))
    copy.write()
    words = f"Copied the runtime to {copy.folder}. {copy.engine.next_step}"
    console.report({"output": str(copy.folder), "engine": copy.engine.name}, words, as_json)


@app.command()
def sample_level(project: ProjectFile, output: Output, force: Force = False, as_json: Json = False) -> None:
    """Write the level and its entities, for the C# sample to play an export on."""
    from ...model import overwriting
    from ...model.csharp.sample_level import save_sample_level
    from ...model.declare.errors import located
    from ...model.level.baker import Baker
    from ...model.project import storage
    from ...model.project.project import Project
    from . import console

    loaded = storage.load(Project, project)
    console.check_output(output, overwriting.Output(overwriting.sample_level, project, loaded), force)
    with located(source=str(project)):
        save_sample_level(loaded, Baker().whole_world(loaded.level), output)
    console.report({"output": str(output)}, f"Wrote {output}", as_json)


@app.command()
def conformance(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="The folder to write into.")],
    project: Annotated[Path | None, typer.Argument(metavar="[PROJECT]", help="Make cases of its rules.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write cases that check a port of the evaluator: by default, some for every generator, test, curve and pick."""
    from ...model import overwriting
    from ...model.conformance.cases import project_cases, write_cases
    from ...model.conformance.suite import suite
    from ...model.declare.errors import located
    from ...model.declare.words import counted
    from ...model.project import storage
    from ...model.project.project import Project
    from . import console

    def check(path: Path) -> None:
        console.check_output(path, overwriting.Output(overwriting.case, project), force)

    if project is None:
        files = write_cases(suite(), output, check)
    else:
        with located(source=str(project)):
            files = write_cases(project_cases(storage.load(Project, project)), output, check)
    console.report({"output": str(output), "cases": files}, f"Wrote {counted(len(files), 'case')} to {output}", as_json)
