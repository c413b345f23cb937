"""The commands that train and ask controllers."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Force, Json, Output, Seed, app

Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="A workbook's sheet; by default the first.")]


@app.command()
def train(
    table: Annotated[
        Path,
        typer.Argument(
            metavar="TABLE", help="A CSV or .xlsx file. The column `action`, or else the last, is the answer."
        ),
    ],
    output: Output,
    hidden: Annotated[str, typer.Option(metavar="N", help="Hidden cells: 0 for none, 4,3 for two layers.")] = "3",
    recipe: Annotated[str, typer.Option(metavar="modern|book", help="How to train.")] = "modern",
    seed: Seed = None,
    rate: Annotated[str | None, typer.Option(metavar="R", help="The learning rate; by default the recipe's.")] = None,
    activation: Annotated[
        str | None, typer.Option(metavar="sigmoid|tanh|relu", help="Of the hidden cells; by default the recipe's.")
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The answer's name or number. Repeat it if each action has a column."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column that is no input. It can be repeated.")
    ] = None,
    sheet: Sheet = None,
    held_out: Annotated[
        str | None,
        typer.Option(metavar="SHARE", help="Test on this share of the rows, such as 25%, and learn the rest."),
    ] = None,
    noise: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Shake each input by up to this share of its range.")
    ] = None,
    regularisation: Annotated[str | None, typer.Option(metavar="l2|l1", help="The kind of penalty.")] = None,
    penalty: Annotated[
        str | None, typer.Option(metavar="P", help="The regularisation's strength; by default the recipe's.")
    ] = None,
    raw_inputs: Annotated[bool, typer.Option("--raw-inputs", help="Never scale the inputs for training.")] = False,
    controller: Annotated[
        str | None, typer.Option(metavar="NAME", help="The controller to update or add, in an existing config.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a controller on a table of examples, and write it as a config. An existing config keeps all else."""
    from . import controller_work

    options = {"hidden": hidden, "recipe": recipe, "seed": seed, "rate": rate, "activation": activation}
    options |= {"held_out": held_out, "noise": noise, "regularisation": regularisation, "penalty": penalty}
    options["raw_inputs"] = raw_inputs
    source = controller_work.Table(table, sheet, label or (), leave_out or ())
    raise typer.Exit(controller_work.train(source, output, controller, options, force, as_json))


@app.command()
def decide(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A config or a project.")],
    values: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Each input's value.")] = None,
    table: Annotated[
        Path | None, typer.Option("--table", metavar="TABLE", help="A CSV or .xlsx file with a column for each input.")
    ] = None,
    sheet: Sheet = None,
    controller: Annotated[str | None, typer.Option(metavar="NAME", help="Which, if the file has several.")] = None,
    as_json: Json = False,
) -> None:
    """Print the action that a controller chooses, and its outputs."""
    from . import controller_work

    controller_work.decide(file, values or (), table, sheet, controller, as_json)
