"""Choosing the file of a model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...model.declare.errors import JsonPath
from ...model.level.godot.files import SCENE_SUFFIXES
from ...model.level.model_files import MODEL_SUFFIXES, read_model
from ...model.project import model_edits
from ..commands.tasks import Task
from ..state.session import Session
from .picking import pick


def add_model(session: Session) -> None:
    _choose(session, lambda file: session.apply("Add model", model_edits.add_model(session.project, file)))


def choose_file_again(session: Session, model: JsonPath) -> None:
    _choose(session, lambda file: session.change("Change model file", (*model, "file"), str(file)))


def _choose(session: Session, use: Callable[[Path], object]) -> None:
    """The file is read first, so that a bad one leaves the project as it was."""

    def read(file: Path) -> None:
        title, failure = f"Reading {file.name}…", f"{file.name} was not opened"
        session.dialogs.open(Task(session, title, failure, partial(read_model, file), lambda _: use(file)))

    pick(session, "Choose a model", MODEL_SUFFIXES + SCENE_SUFFIXES, read)
