"""Saving a query's stages or a simulation as an animated GIF."""

from pathlib import Path

from ...model import overwriting
from ...model.declare.errors import InputError
from ...model.declare.files import write_atomically
from ...model.picture.colours import GOOD
from ...model.picture.films import simulation_film, stages_film
from ...model.picture.gif import Film, gif_of
from ..commands.tasks import Progress, Task
from ..state.engine import Engine
from ..state.session import Session
from .picking import file_name, output_of, pick_target, stem_of


def save_stages(session: Session, engine: Engine) -> None:
    if session.results.evaluation is None:
        raise InputError("the level is not ready yet; try again in a moment")
    film = stages_film(engine.shot(session.results.evaluation))
    save_film(session, "Save the stages", f"{session.results.evaluation.request.query} stages", film)


def save_simulation(session: Session, engine: Engine) -> None:
    if engine.starting is not None:
        raise InputError("the level is not ready yet; try again in a moment")
    by_action = session.view.workspace != "queries" and session.heatmap.everywhere
    query = session.shown.query if by_action or session.view.workspace == "queries" else None
    project = session.shown.scenario
    film = simulation_film(project, session.shown.agent, query, by_action, session.view.overlays)
    save_film(session, "Save the simulation", f"{stem_of(session)} simulation", film)


def save_film(session: Session, title: str, name: str, film: Film) -> None:
    def use(path: Path) -> None:
        progress = Progress()

        def write(data: bytes) -> None:
            write_atomically(path, data)
            session.dialogs.say(f"Wrote {path}", GOOD)

        failure = f"{path.name} was not written"
        session.dialogs.open(
            Task(session, "Drawing the film…", failure, lambda: gif_of(film, progress), write, progress)
        )

    pick_target(session, title, f"{file_name(name) or 'film'}.gif", output_of(session, overwriting.anything).loss, use)
