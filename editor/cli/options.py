"""The command group, and the arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from .. import VERSION

app = typer.Typer(
    help="Edit and debug game AI queries. With no command, or only a PROJECT, the editor opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"navscope {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None: ...


ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A navscope project file.")]
Projects = Annotated[
    list[Path],
    typer.Argument(metavar="PROJECT...", help="Files, wildcards or folders; or a library, for all its users."),
]
ScenarioName = Annotated[str | None, typer.Option(metavar="NAME", help="The scenario; by default the main one.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file even if its content would be lost.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
QueryName = Annotated[str | None, typer.Option(metavar="NAME", help="The query; by default the preview's.")]
Agent = Annotated[str | None, typer.Option(metavar="ID", help="The entity that is `self`.")]
Target = Annotated[str | None, typer.Option(metavar="ID", help="The entity that is `target`.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The seed for everything random.")]
Params = Annotated[list[str] | None, typer.Option("--param", metavar="K=V", help="Set a query parameter.")]
