"""Choosing a file. Dear PyGui's own dialog rewrites names and does not warn before replacing a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import dearpygui.dearpygui as dpg

from ..model.declare.files import exists, is_folder
from ..model.picture.colours import ACCENT, BAD, WARNING
from ..model.picture.marks import shortened
from ..model.world.units import XY
from . import desktop, theme
from .controls import button, field, item, note, pane, row
from .dialogs import ENTER, Dialog, answer_row, modal
from .view import Element, element

WIDTH, LIST_HEIGHT, MOST_ROWS = 620, 270, 1000


class FilePicker(Dialog):
    """With a `name` it saves; without, it opens. A whole path may be typed or pasted as the name.

    `loss` says what replacing a file would lose. Only a click agrees to that, since Enter is easily pressed twice.
    """

    hears_typing = True
    open_label = "Open"

    def __init__(
        self,
        title: str,
        folder: Path,
        suffixes: Sequence[str],
        done: Callable[[Path], object],
        close: Callable[[], None],
        name: str | None = None,
        loss: Callable[[Path], str | None] = lambda _: None,
    ) -> None:
        self.title, self.suffixes, self.done, self.close = title, suffixes, done, close
        self.saving, self.name = name is not None, name or ""
        self.folder, self.entries = folder, list[tuple[str, bool]]()
        self.message, self.replacing = "", None
        self._loss, self._loses = loss, False
        self._visits = 0
        self._enter(folder)

    def _enter(self, folder: Path) -> None:
        try:
            found = [(path.name, is_folder(path)) for path in folder.iterdir() if not path.name.startswith(".")]
        except (OSError, ValueError) as error:
            self.message = f"{folder} cannot be opened: {getattr(error, 'strerror', None) or error}"
            return
        wanted = [
            (name, is_subfolder)
            for name, is_subfolder in found
            if is_subfolder or name.lower().endswith(tuple(self.suffixes))
        ]
        self.entries = sorted(wanted, key=lambda entry: (not entry[1], entry[0].casefold()))
        self.folder, self.message, self.replacing = folder.resolve(), "", None
        if self.folder == self.folder.parent:  # Nothing is above a drive, so the others are offered here.
            self.entries[:0] = [(drive, True) for drive in desktop.drives() if drive != self.folder.drive]
        self._visits += 1

    def _named(self, name: str) -> None:
        self.name, self.message, self.replacing = name, "", None

    def _clicked(self, name: str, is_subfolder: bool) -> None:
        if is_subfolder:
            self._enter(self.folder / f"{name}/")  # Without the slash, a drive means its current folder.
        elif name == self.name and not self.saving:
            self._accept()
        else:
            self._named(name)

    def _typed_path(self, typed: str) -> Path:
        typed = typed.strip().strip("\"'")  # A file manager copies a path in quotes.
        return Path.home() / typed[2:] if typed[:2] in ("~", "~/", "~\\") else self.folder / typed

    def _accept(self) -> None:
        path = self._typed_path(self.name)
        if not self.name.strip():
            self.message = "Type a name." if self.saving else "Choose a file."
        elif is_folder(path):
            self.name = ""
            self._enter(path)
        else:
            if path.suffix.lower() not in self.suffixes and (self.saving or not exists(path)):
                completed = [Path(f"{path}{suffix}") for suffix in self.suffixes]  # A drive alone has no name.
                path = next(filter(exists, completed), completed[0])
            self._finish(path)

    def _finish(self, path: Path) -> None:
        if not self.saving and not exists(path):
            self.message = f"There is no file {path.name} in {path.parent}."
        elif not is_folder(path.parent):
            self.message = f"There is no folder {path.parent}."
        elif self.saving and exists(path) and path != self.replacing:
            loss = self._loss(path)
            lost = f", and you would lose {loss}" if loss else ""
            self.message = f"{path.name} already exists{lost}. Replace it?"
            self.replacing, self._loses = (path, bool(loss))
        else:
            self.close()
            self.done(path)

    def key(self, key: int) -> None:
        if key == dpg.mvKey_Escape:
            self.close()
        elif key in ENTER and not self._just_moved() and not (self.replacing and self._loses):
            self._accept()

    def _just_moved(self) -> bool:
        """Enter in the folder box only goes to that folder."""
        return bool(dpg.get_item_state(_FOLDER_BOX).get("deactivated"))

    def element(self, window: XY) -> Element:
        rows = [
            item(
                shortened(name + "/" * is_subfolder, WIDTH - 40),
                name == self.name,
                lambda name=name, is_subfolder=is_subfolder: self._clicked(name, is_subfolder),
                theme=theme.tinted(ACCENT) if is_subfolder else 0,
                name=f"file/{name}",
                disable_popup_close=True,
            )
            for name, is_subfolder in self.entries[:MOST_ROWS]
        ]
        empty = note(f"No folders or {', '.join(self.suffixes)} files here.", WIDTH - 30)
        accept = "Replace" if self.replacing else "Save" if self.saving else self.open_label
        name = element(
            dpg.add_input_text,
            value=self.name,
            on=self._named,
            hint="File name, or a whole path",
            width=WIDTH,
            auto_select_all=True,
            focus=True,
            name="file/name",
        )
        return modal(
            self,
            self.title,
            (WIDTH, LIST_HEIGHT + 150),
            window,
            row(
                button("↑ Up", lambda: self._enter(self.folder.parent), width=56),
                button("Home", lambda: self._enter(Path.home()), width=56),
                field(
                    str(self.folder),
                    lambda typed: self._enter(self._typed_path(typed)),
                    width=WIDTH - 124,
                    tag=_FOLDER_BOX,
                ),
            ),
            pane(
                rows or empty,
                width=WIDTH,
                height=LIST_HEIGHT,
                theme=theme.variant(ChildBg=theme.FIELD),
                key=self._visits,
            ),
            name,
            note(self.message or " ", WIDTH, WARNING if self.replacing else BAD, name="file/message"),
            answer_row([(accept, self._accept), ("Cancel", self.close)], WIDTH),
        )


class FolderPicker(FilePicker):
    """It gives the folder that is on show. Its files are listed so that it can be recognised."""

    open_label = "Use this folder"

    def _accept(self) -> None:
        if self.name.strip() and (self.name, False) not in self.entries:
            self._enter(self._typed_path(self.name))
            if self.message:
                return
        self.close()
        self.done(self.folder)


_FOLDER_BOX = "file_picker_folder"
