"""Copying the C# runtime into a game's folder."""

from collections.abc import Callable
from pathlib import Path

from ...model import overwriting
from ...model.csharp.copying import Copy
from ...model.declare.files import is_folder
from ...projects import CSHARP
from ...widgets.file_picker import FolderPicker
from ..commands.tasks import attempt
from ..state.session import Session

_FAILURE = "The runtime was not copied"


def ask_for_game(session: Session, back: Callable[[Copy | None], None]) -> None:
    """`back` returns to the dialog that asked, with the copy if one was made."""

    def write(copy: Copy) -> None:
        copy.write()
        if is_folder(assets := copy.game / copy.engine.assets):
            session.preferences.set_folder(assets)
        back(copy)

    def chosen(folder: Path) -> None:
        copy = Copy.into(folder, CSHARP)
        if loss := overwriting.runtime_loss(copy):
            answers = [
                ("Another folder…", lambda: ask_for_game(session, back)),
                ("Replace", lambda: attempt(session, _FAILURE, lambda: write(copy))),
                ("Cancel", lambda: back(None)),
            ]
            session.dialogs.ask("Replace the runtime?", f"In {copy.folder}, you would lose {loss}.", answers)
        else:
            write(copy)

    def done(folder: Path) -> None:
        attempt(session, _FAILURE, lambda: chosen(folder))

    title = "Choose the folder of your Unity or Godot game"
    session.dialogs.open(FolderPicker(title, session.preferences.folder, (".godot", ".sln"), done, lambda: back(None)))
