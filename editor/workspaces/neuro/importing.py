"""Loading examples from a table, with a preview in which each column's use is chosen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import dearpygui.dearpygui as dpg

from ....model.declare.errors import InputError, quoted
from ....model.declare.words import counted, figure, sentence
from ....model.importers.merging_rules import merged_examples
from ....model.neuro import workbook
from ....model.neuro.columns import Columns, guess_columns, without_words
from ....model.neuro.controller import NetworkController
from ....model.neuro.sheet import Sheet, is_number_like
from ....model.neuro.table import notes_on, read_sheet, with_sheet
from ....model.picture.colours import BAD, DIM, GOOD, INK, WARNING
from ....model.picture.marks import shortened
from ....model.project.edits import add_named, with_controller
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import combo, note, row, table, text
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.view import Element, element
from ...files.keep_dialog import merge_asking
from ...files.picking import file_name, pick
from ...state.session import Session

WIDTH, COLUMN, MOST_ROWS, MOST_COLUMNS = 840, 96, 8, 60
_USES = {"input": "input", "action": "action", "out": "left out"}
_COLOURS = {"input": INK, "action": GOOD, "out": theme.MUTED}


def preview_table(
    session: Session, title: str, network: NetworkController | None, use: Callable[[NetworkController, Path], object]
) -> None:
    """Ask for a table, and what its columns are for. `use` gets the network with those examples, or a new one."""
    suffixes = [".csv", ".tsv", ".txt", *workbook.SUFFIXES]
    pick(session, title, suffixes, lambda path: session.dialogs.open(TablePreview(session, network, path, use)))


def import_examples(session: Session) -> None:
    name = str(session.shown.controller)
    network = one if isinstance(one := session.project.controllers[name], NetworkController) else None

    def use(loaded: NetworkController, path: Path) -> None:
        def load(merged: NetworkController, kept: object) -> None:
            if merged is network:
                session.dialogs.say(f"Kept the controller as it is, and took nothing from {path.name}")
                return
            session.edit("Load examples", with_controller(session.project, name, merged, {}))
            _say_loaded(session, loaded, path)

        merge_asking(session, path.name, lambda keeps: merged_examples(network, loaded, keeps), load)

    preview_table(session, "Load examples", network, use)


def network_from_table(session: Session) -> None:
    def use(loaded: NetworkController, path: Path) -> None:
        name = file_name(path.stem.lower()) or "brain"
        session.apply("New controller", add_named(session.project, "controllers", name, loaded))
        session.view.show_tab("Network")
        _say_loaded(session, loaded, path)

    preview_table(session, "Choose a spreadsheet", None, use)


def _say_loaded(session: Session, loaded: NetworkController, path: Path) -> None:
    session.dialogs.say(f"Loaded {counted(len(loaded.examples), 'example')} from {path.name}", GOOD)


class TablePreview(Dialog):
    def __init__(
        self,
        session: Session,
        network: NetworkController | None,
        path: Path,
        use: Callable[[NetworkController, Path], object],
    ) -> None:
        self.session, self.network, self.path, self._use = session, network, path, use
        self._open(None)

    def _open(self, page: str | None) -> None:
        self.sheet: Sheet = read_sheet(self.network, self.path, page)
        guessed = guess_columns(self.sheet, self.network.input_names if self.network else ())
        self._choose(without_words(self.sheet, guessed))

    def _choose(self, columns: Columns) -> None:
        self.columns, self.notes = columns, notes_on(self.sheet, columns)
        try:
            self.outcome: NetworkController | InputError = with_sheet(self.network, self.sheet, columns)
        except InputError as error:
            self.outcome = error
            return
        for source, low, high in zip(self.outcome.inputs, *self.outcome.ranges(), strict=True):
            if (low, high) != (source.min, source.max):
                found = f"{quoted(source.name)} goes from {figure(low)} to {figure(high)}"
                self.notes.append(f"{found}, past the range that an agent's reading is held to. Widen it under Inputs.")

    def _use_of(self, column: int) -> str:
        return "input" if column in self.columns.inputs else "action" if column in self.columns.labels else "out"

    def _set_use(self, column: int, use: str) -> None:
        """A new action column takes the old one's place, unless both only mark rows with 1 and 0."""
        uses = {one: self._use_of(one) for one in self.sheet.columns}
        for old in self.columns.labels if use == "action" else ():
            if not all(self.sheet.has_marks(one) for one in (old, column)):
                uses[old] = "input" if all(map(is_number_like, self.sheet.cells(old))) else "out"
        uses[column] = use
        inputs, labels = (tuple(one for one in uses if uses[one] == kind) for kind in ("input", "action"))
        self._choose(Columns(inputs, labels))

    def cancel(self) -> None:
        self.session.dialogs.close()

    def accept(self) -> None:
        if not isinstance(self.outcome, InputError):
            self.session.dialogs.close()
            self._use(self.outcome, self.path)

    def element(self, window: XY) -> Element:
        sheet, outcome = self.sheet, self.outcome
        if isinstance(outcome, InputError):
            words, colour = f"{sentence(outcome.message)}.", BAD
        else:
            found = f"{counted(len(outcome.examples), 'example')}, {counted(len(outcome.inputs), 'input')}"
            actions = shortened(", ".join(outcome.actions), WIDTH - 280)
            words, colour = f"{found} and {counted(len(outcome.actions), 'action')}: {actions}", GOOD
        pages = combo({one: one for one in sheet.pages}, sheet.page, self._open, width=200, name="table/sheet")
        return modal(
            self,
            shortened(f"Load {self.path.name}", WIDTH, 20),
            (WIDTH, 400),
            window,
            row(text("Sheet", DIM), pages) if len(sheet.pages) > 1 else None,
            text("Choose what each column is for. The network learns to choose the action from the inputs.", DIM),
            self._grid(),
            note("\n".join(self.notes[:5]), WIDTH, WARNING, name="table/notes") if self.notes else None,
            note(words, WIDTH, colour, name="table/outcome"),
            answer_row([("Load", None if colour is BAD else self.accept), ("Cancel", self.cancel)], WIDTH),
        )

    def _grid(self) -> Element:
        sheet, columns = self.sheet, self.sheet.columns
        shown = columns if len(columns) <= MOST_COLUMNS else [*columns[: MOST_COLUMNS - 5], *columns[-5:]]
        uses = [
            combo(_USES, self._use_of(one), partial(self._set_use, one), width=-1, name=f"column/{one}")
            for one in shown
        ]
        rows = [
            element(
                dpg.add_table_row,
                text(str(line.number), DIM),
                [text(shortened(line.cell(one), COLUMN), _COLOURS[self._use_of(one)]) for one in shown],
            )
            for line in sheet.rows[:MOST_ROWS]
        ]
        titles = ["row", *(shortened(sheet.header.cell(one), COLUMN) or "(no name)" for one in shown)]
        first = element(dpg.add_table_row, text(""), uses)
        height = (theme.ROW + 2) * (len(rows) + 2) + 14
        return table([36, *[COLUMN] * len(shown)], titles, first, rows, width=WIDTH, height=height)
