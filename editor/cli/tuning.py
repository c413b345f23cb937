"""The commands that check, fit and sweep."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Agent, Force, Json, ProjectFile, Projects, QueryName, ScenarioName, Seed, Target, app


@app.command()
def check(
    projects: Projects,
    against: Annotated[
        Path | None, typer.Option(metavar="KEY", help="Judge their rules on this project's level and expectations.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row for each project.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a JUnit XML report.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Validate projects and check their expectations, or mark them against a key."""
    from .check_work import Reports, check_projects

    raise typer.Exit(0 if check_projects(projects, against, Reports(junit, csv, force, as_json)) else 1)


@app.command()
def fit(
    projects: Projects,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="The project to write.")] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Write the file that defines what is fitted.")] = False,
    query: QueryName = None,
    selector: Annotated[str | None, typer.Option(metavar="NAME", help="Fit this selector's stickiness.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find weights that meet the expectations of a project, or of all the projects that share a query."""
    from . import tuning_work

    asked = tuning_work.Asked(query, selector, output, in_place, force)
    raise typer.Exit(0 if tuning_work.fit_projects(projects, asked, as_json) else 1)


@app.command()
def sweep(
    project: ProjectFile,
    query: QueryName = None,
    move: Annotated[str | None, typer.Option(metavar="ENTITY", help="Put it on every walkable spot.")] = None,
    spacing: Annotated[float | None, typer.Option(metavar="S", help="Metres between spots; by default 1.")] = None,
    attribute: Annotated[str | None, typer.Option(metavar="ENTITY.NAME", help="Vary this attribute.")] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Vary this parameter; or, as K=V, set one.")
    ] = None,
    span: Annotated[
        tuple[float, float] | None, typer.Option("--range", metavar="LOW HIGH", help="Of the attribute or parameter.")
    ] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Values in the range; by default 41.")] = None,
    agent: Agent = None,
    target: Target = None,
    seed: Seed = None,
    scenario: ScenarioName = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the samples as a table.")] = None,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a map.")] = None,
    show: Annotated[
        str, typer.Option(metavar="WHAT", help="The map: total, option, nothing, picks or jumps.")
    ] = "total",
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a query with an entity at every spot, or with an attribute or a parameter over a range."""
    from . import sweep_work

    asked = sweep_work.Asked(query, move, spacing, attribute, param or [], span, steps, agent, target, seed, scenario)
    raise typer.Exit(0 if sweep_work.sweep_project(project, asked, csv, png, show, force, as_json) else 1)
