"""The commands that train and ask controllers."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Force, Json, Output, Seed, app


@app.command()
def train(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A CSV file. The column `action`, or else the last, is the answer.")
    ],
    output: Output,
    hidden: Annotated[str, typer.Option(metavar="N", help="Hidden cells: 0 for none, 4,3 for two layers.")] = "3",
    recipe: Annotated[str, typer.Option(metavar="modern|book", help="How to train.")] = "modern",
    seed: Seed = None,
    rate: Annotated[str | None, typer.Option(metavar="R", help="The learning rate; by default the recipe's.")] = None,
    activation: Annotated[
        str | None, typer.Option(metavar="sigmoid|tanh|relu", help="Of the hidden cells; by default the recipe's.")
    ] = None,
    controller: Annotated[
        str | None, typer.Option(metavar="NAME", help="The controller to update or add, in an existing config.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a controller on a table of examples, and write it as a config. An existing config keeps all else."""
    from . import controller_work

    options = {"hidden": hidden, "recipe": recipe, "seed": seed, "rate": rate, "activation": activation}
    raise typer.Exit(controller_work.train(table, output, controller, options, force, as_json))


@app.command()
def decide(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A config or a project.")],
    values: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Each input's value.")] = None,
    table: Annotated[
        Path | None, typer.Option("--table", metavar="TABLE", help="A CSV file with a column for each input.")
    ] = None,
    controller: Annotated[str | None, typer.Option(metavar="NAME", help="Which, if the file has several.")] = None,
    as_json: Json = False,
) -> None:
    """Print the action that a controller chooses, and its outputs."""
    from . import controller_work

    controller_work.decide(file, values or (), table, controller, as_json)
