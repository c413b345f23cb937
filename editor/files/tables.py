"""Pictures, tables and graphs, out and in."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...model import overwriting
from ...model.debugger.table import PointTable
from ...model.declare.errors import InputError
from ...model.declare.files import write_atomically
from ...model.level.world import LevelWorld
from ...model.neuro.controller import NetworkController
from ...model.neuro.table import table_csv
from ...model.picture.colours import GOOD
from ...model.picture.composition import Shot
from ...model.picture.png import save_png
from ..commands.tasks import Task
from ..state.session import Session
from .picking import file_name, output_of, pick_output, pick_target, stem_of


def export_picture(session: Session, shot: Shot) -> None:
    name = f"{file_name(session.shown.query or '') or stem_of(session)}.png"
    pick_output(session, "Save the heatmap", name, overwriting.picture, lambda path: save_png(shot, path))


def export_table(session: Session, name: str, data: Callable[[], bytes]) -> None:
    name = f"{file_name(name) or 'table'}.csv"
    pick_output(session, "Save the table", name, overwriting.anything, lambda path: write_atomically(path, data()))


def export_points(session: Session, column: int = 0, descending: bool = False) -> None:
    if session.results.trace is not None:
        table = PointTable(session.results.trace)
        export_table(
            session, f"{session.shown.query} points", lambda: table.to_csv(table.sorted_by(column, descending))
        )


def export_history(session: Session) -> None:
    history, played = session.results.history, session.results.played
    if history is None or played is None or not played.finished:
        raise InputError("there is no history until the agent has a selector and the timeline is complete")
    export_table(session, f"{history.agent} targets", history.to_csv)


def export_examples(session: Session) -> None:
    if isinstance(controller := session.project.controllers.get(session.shown.controller or ""), NetworkController):
        export_table(session, f"{session.shown.controller} examples", lambda: table_csv(controller))


def export_navgraph(session: Session) -> None:
    from ...model.importers.graphml_writing import write_graphml

    def write(world: LevelWorld, path: Path) -> None:
        write_graphml(world.graph.as_links(), path)

    _export_baked(session, "the navgraph", ".graphml", overwriting.navgraph, write)


def export_sample_level(session: Session) -> None:
    from ...model.csharp.sample_level import save_sample_level

    write = partial(save_sample_level, session.project)
    _export_baked(session, "the level for the C# sample", ".level.json", overwriting.sample_level, write)


def _export_baked(
    session: Session, what: str, suffix: str, kind: overwriting.Kind, write: Callable[[LevelWorld, Path], None]
) -> None:
    def use(path: Path) -> None:
        session.dialogs.open(
            Task(
                session,
                f"Writing {what}…",
                f"{path.name} was not written",
                lambda: write(session.baker.whole_world(session.project.level), path),
                lambda _: session.dialogs.say(f"Wrote {path}", GOOD),
            )
        )

    pick_target(session, f"Save {what}", f"{stem_of(session)}{suffix}", output_of(session, kind).loss, use)
