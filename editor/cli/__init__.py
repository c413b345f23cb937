"""The `navscope` command. Heavy imports wait until a command needs them."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from . import controllers, exports, levels, porting, replaying, running, teamwork, tuning
from .options import app

# Importing one of these modules adds its commands.
__all__ = ["controllers", "exports", "levels", "main", "porting", "replaying", "running", "teamwork", "tuning"]


@app.command()
def edit(
    project: Annotated[Path | None, typer.Argument(help="A project, a lesson or a recording.")] = None,
    level: Annotated[Path | None, typer.Option(metavar="PROJECT", help="Open the recording over this project.")] = None,
) -> None:
    """Open the editor."""
    from ..app.launch import open_editor

    open_editor(project, level)


def _with_command(arguments: list[str]) -> list[str]:
    """`navscope` and `navscope PROJECT` mean `navscope edit`. A bare word that is no file is a command."""
    if not arguments:
        return ["edit"]
    first, commands = arguments[0], typer.main.get_group(app).commands
    is_project = first not in commands and not first.startswith("-") and (not first.isalpha() or Path(first).is_file())
    return ["edit", *arguments] if is_project else arguments


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are small, and its idle threads spin.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console's code page may lack a name's letters.
    try:
        app(_with_command(sys.argv[1:]), prog_name="navscope")
    except ValueError as error:
        from ...model import InputError

        if not isinstance(error, InputError):
            raise
        print(f"navscope: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # As when standard output goes to a full disk.
        print(f"navscope: {error}", file=sys.stderr)
        sys.exit(2)
