"""The commands that run queries and scenarios."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Agent, Force, Json, Output, Params, ProjectFile, QueryName, ScenarioName, Seed, Target, app


@app.command()
def run(
    project: ProjectFile,
    query: QueryName = None,
    agent: Agent = None,
    target: Target = None,
    seed: Seed = None,
    param: Params = None,
    scenario: ScenarioName = None,
    config: Annotated[Path | None, typer.Option(metavar="EXPORT", help="Take the queries from an export.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Also give every point of every option tried.")] = False,
    as_json: Json = False,
) -> None:
    """Run a query and print what it picks."""
    from ...model import Scene
    from . import console

    params, scene = console.parse_params(param), Scene.load(project, config=config, scenario=scenario)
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
    scenario: ScenarioName = None,
    width: Annotated[int, typer.Option(metavar="PIXELS", min=400, max=8000, help="The picture's width.")] = 1400,
    floor: Annotated[
        float | None,
        typer.Option(metavar="Z", help="Show the storey at this height; by default the saved cut, or the agent's."),
    ] = None,
    in_3d: Annotated[bool, typer.Option("--3d", help="Draw the 3D view in place of the plan.")] = False,
    yaw: Annotated[
        float, typer.Option(metavar="DEGREES", min=-360, max=360, help="How far the 3D view is turned.")
    ] = 30,
    pitch: Annotated[
        float, typer.Option(metavar="DEGREES", min=8, max=90, help="How far the 3D view looks down.")
    ] = 40,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Save a query's heatmap as a PNG. Needs no display."""
    from ...model import overwriting
    from ...model.declare.errors import located
    from ...model.picture.png import render_query
    from ...model.project import storage
    from ...model.project.project import Project
    from . import console

    with located(source=str(project)):
        loaded = storage.load(Project, project).in_scenario(scenario)
        console.check_output(output, overwriting.Output(overwriting.picture, project, loaded), force)
        params, orbit = console.parse_params(param), (yaw, pitch) if in_3d else None
        result = render_query(loaded, output, query, agent, target, seed, params, width, floor, orbit)
    console.report({"output": str(output), **result.to_json()}, f"Wrote {output}", as_json, result.warnings)
    raise typer.Exit(0 if result.picked else 1)


@app.command()
def simulate(
    project: ProjectFile,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long; by default the project's length.")
    ] = None,
    seed: Seed = None,
    scenario: ScenarioName = None,
    moves: Annotated[bool, typer.Option("--moves", help="Also list each change of destination, and why.")] = False,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a recording, as a game does.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Play the scenario and print every agent's switches of target and changes of action."""
    from ...model import overwriting
    from ...model.declare.errors import located
    from ...model.declare.hints import Number
    from ...model.level.baker import Baker
    from ...model.project import storage
    from ...model.project.project import Project
    from ...model.simulation.playthrough import Playthrough
    from ...model.simulation.recorded import played_into
    from . import console

    with located(source="--seconds"):
        Number("", least=0, fixed=True).check(seconds or 0)
    with located(source=str(project)):
        loaded = storage.load(Project, project).in_scenario(scenario)
        world = Baker().world(loaded.level)
        if record is None:
            playthrough = Playthrough(loaded, world, seconds, seed).record()
        else:
            console.check_output(record, overwriting.Output(overwriting.recording, project, loaded), force)
            playthrough = played_into(record, loaded, world, seconds, seed, project)
    if as_json:
        console.print_json(playthrough.to_json(moves))
    else:
        console.print_switches(playthrough.histories.values(), moves)
