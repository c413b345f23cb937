"""The command that decides a recording again."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Json, app


@app.command()
def replay(
    recording: Annotated[Path, typer.Argument(metavar="RECORDING", help="What a game or `simulate` recorded.")],
    config: Annotated[
        Path | None, typer.Option(metavar="EXPORT", help="Decide with this, and not with the recorded config.")
    ] = None,
    level: Annotated[
        Path | None, typer.Option(metavar="PROJECT", help="Its level answers what was not recorded.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Decide everything in a recording again, each in its recorded situation. Exits with 1 if anything changes."""
    from . import replay_work

    raise typer.Exit(int(replay_work.replay(recording, config, level, as_json)))
