"""The `navscope` command. Heavy imports wait until a command needs them."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Edit and debug game AI queries. With no command, or only a PROJECT, the editor opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A navscope project file.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
QueryName = Annotated[str | None, typer.Option(metavar="NAME", help="The query; by default the preview's.")]
Agent = Annotated[str | None, typer.Option(metavar="ID", help="The entity that is `self`.")]
Target = Annotated[str | None, typer.Option(metavar="ID", help="The entity that is `target`.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The seed for everything random.")]
Params = Annotated[list[str] | None, typer.Option("--param", metavar="K=V", help="Set a query parameter.")]


@app.command()
def edit(project: Annotated[Path | None, typer.Argument(help="By default, an example.")] = None) -> None:
    """Open the editor."""
    from .launch import open_editor

    open_editor(project)


@app.command()
def run(
    project: ProjectFile,
    query: QueryName = None,
    agent: Agent = None,
    target: Target = None,
    seed: Seed = None,
    param: Params = None,
    config: Annotated[Path | None, typer.Option(metavar="EXPORT", help="Take the queries from an export.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Also give every point of every option tried.")] = False,
    as_json: Json = False,
) -> None:
    """Run a query and print what it picks."""
    from ..model import Scene
    from . import console

    params, scene = console.parse_params(param), Scene.load(project, config=config)
    with console.naming_the_file(project, config):
        result = scene.run(query, agent=agent, target=target, seed=seed, params=params)
    if as_json:
        console.print_json(result.to_json(trace))
    else:
        console.print_result(result, trace)
    raise typer.Exit(0 if result.picked else 1)


@app.command()
def render(
    project: ProjectFile,
    output: Output,
    query: QueryName = None,
    agent: Agent = None,
    target: Target = None,
    seed: Seed = None,
    param: Params = None,
    width: Annotated[int, typer.Option(metavar="PIXELS", min=400, max=8000, help="The picture's width.")] = 1400,
    as_json: Json = False,
) -> None:
    """Save a query's heatmap as a PNG. Needs no display."""
    from ..model.declare.errors import located
    from ..model.picture.png import render_query
    from ..model.project import storage
    from ..model.project.project import Project
    from . import console

    console.refuse_overwriting(project, output)
    with located(source=str(project)):
        loaded = storage.load(Project, project)
        result = render_query(loaded, output, query, agent, target, seed, console.parse_params(param), width)
    console.report({"output": str(output), **result.to_json()}, f"Wrote {output}", as_json)
    raise typer.Exit(0 if result.picked else 1)


@app.command()
def simulate(
    project: ProjectFile,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long; by default the project's length.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Play the scenario and print every agent's switches of target and changes of action."""
    from ..model.declare.errors import located
    from ..model.declare.hints import Number
    from ..model.navigation.worlds import world_of
    from ..model.project import storage
    from ..model.project.project import Project
    from ..model.simulation.replay import Replay
    from . import console

    with located(source="--seconds"):
        Number("", least=0, fixed=True).check(seconds or 0)
    with located(source=str(project)):
        loaded = storage.load(Project, project)
        replay = Replay(loaded, world_of(loaded.level), seconds, seed).record()
    if as_json:
        console.print_json(replay.to_json())
    else:
        console.print_switches(replay.histories.values())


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
    as_json: Json = False,
) -> None:
    """Train a controller on a table of examples, and write it as a config."""
    from . import controller_commands

    options = {"hidden": hidden, "recipe": recipe, "seed": seed, "rate": rate, "activation": activation}
    raise typer.Exit(controller_commands.train(table, output, options, as_json))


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
    from . import controller_commands

    controller_commands.decide(file, values or (), table, controller, as_json)


@app.command()
def export(project: ProjectFile, output: Output, as_json: Json = False) -> None:
    """Write the config that a game loads: queries, selectors, controllers and the contexts that they need."""
    from ..model.declare.errors import located
    from ..model.project import storage
    from ..model.project.project import Project
    from . import console

    console.refuse_overwriting(project, output)
    with located(source=str(project)):
        config = storage.config_of(storage.load(Project, project))
    storage.save(config, output)
    facts = {
        "output": str(output),
        "queries": list(config.queries),
        "selectors": list(config.selectors),
        "controllers": list(config.controllers),
        "contexts": list(config.contexts),
    }
    names = ", ".join([*config.queries, *config.selectors, *config.controllers])
    console.report(facts, f"Wrote {output}: {names or 'no queries'}", as_json)


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(metavar="LEVEL", help="A Moving AI .map file.")],
    output: Output,
    walls: Annotated[list[str] | None, typer.Option(metavar="NAME", help="What to take as walls instead.")] = None,
    level: Annotated[str | None, typer.Option(metavar="NAME", help="Which of the file's levels.")] = None,
    as_json: Json = False,
) -> None:
    """Make a project from another tool's level."""
    from ..model.importers.levels import import_level
    from ..model.project import storage
    from . import console

    console.refuse_overwriting(source, output)
    imported = import_level(source, walls or (), level)
    storage.save(imported.project, output)
    facts = {
        "output": str(output),
        "walls": imported.walls,
        "obstacles": len(imported.project.level.obstacles),
    }
    reasons = "".join(f"\n  {wall['name']}: {wall['why']}" for wall in imported.walls)
    console.report(facts, f"Wrote {output}: {imported.summary()}{reasons}", as_json)


def _with_command(arguments: list[str]) -> list[str]:
    """`navscope` and `navscope PROJECT` mean `navscope edit`. A bare word that is no file is a command."""
    if not arguments:
        return ["edit"]
    first, commands = arguments[0], typer.main.get_group(app).commands
    is_project = first not in commands and not first.startswith("-") and (not first.isalpha() or Path(first).is_file())
    return ["edit", *arguments] if is_project else arguments


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console's code page may lack a name's letters
    try:
        app(_with_command(sys.argv[1:]), prog_name="navscope")
    except ValueError as error:
        from ..model import InputError

        if not isinstance(error, InputError):
            raise
        print(f"navscope: {error}", file=sys.stderr)
        sys.exit(2)
