"""Marking a folder of students' files against a key, and the table of marks."""

from functools import partial
from pathlib import Path

from ....model import overwriting
from ....model.declare.errors import InputError
from ....model.declare.files import write_atomically
from ....model.declare.words import counted
from ....model.level.baker import Baker
from ....model.picture.colours import BAD, DIM, GOOD, INK
from ....model.picture.marks import shortened
from ....model.project.project import Project
from ....model.tuning import marking
from ....model.tuning.marking import Checked
from ....model.world.units import XY
from ....widgets import theme
from ....widgets.controls import item, note, pane, row, text
from ....widgets.dialogs import Dialog, answer_row, modal
from ....widgets.file_picker import FolderPicker
from ....widgets.view import Element
from ...commands.tasks import Progress, Task
from ...files.picking import pick, pick_output
from ...files.projects import open_recent
from ...state.session import Session

WIDTH, LIST_HEIGHT, FILES, SCORES, MOST_ROWS = 760, 340, 220, 80, 500


class Marking:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.marks: MarksDialog | None = None

    def start(self) -> None:
        pick(self.session, "Choose the key", [".json"], self._ask_for_folder)

    def _ask_for_folder(self, key_file: Path) -> None:
        dialogs, mark = self.session.dialogs, partial(self._mark, key_file, marking.load_key(key_file))
        dialogs.open(FolderPicker("Go to the students' files", key_file.parent, [".json"], mark, dialogs.close))

    def _mark(self, key_file: Path, key: Project, folder: Path) -> None:
        progress, baker = Progress(), Baker()  # The editor's own baker would forget the level on show.

        def work() -> list[Checked]:
            paths, results = marking.without_key(marking.projects_in(folder), key_file), []
            if not paths:
                raise InputError("there is no project to mark in this folder", source=str(folder))
            for number, path in enumerate(paths, 1):
                progress(f"{number:,} of {len(paths):,}: {path.name}")
                results.append(marking.check_file(path, key, baker))
            return results

        def done(results: list[Checked]) -> None:
            self.marks = MarksDialog(self.session, key_file, key, folder, results)
            self.show()

        self.session.preferences.set_folder(folder)
        self.session.dialogs.open(Task(self.session, "Marking…", "Nothing was marked", work, done, progress))

    def show(self) -> None:
        self.session.dialogs.open(self.marks)


class MarksDialog(Dialog):
    def __init__(self, session: Session, key_file: Path, key: Project, folder: Path, results: list[Checked]) -> None:
        self.session, self._key_file, self._key, self._folder, self.results = session, key_file, key, folder, results

    def cancel(self) -> None:
        self.session.dialogs.close()

    def accept(self) -> None:
        by_name = [one._replace(path=Path(one.path.name)) for one in self.results]
        write = partial(write_atomically, data=marking.marks_csv(by_name, self._key))
        pick_output(self.session, "Save the marks", "marks.csv", overwriting.marks_table, write)

    def _open(self, path: Path) -> None:
        self.cancel()
        open_recent(self.session, path)

    def _row(self, checked: Checked) -> Element:
        unmet, name = [one for one in checked.verdicts if not one.passed], checked.path.name
        words = checked.problem or "; ".join(one.expectation.name for one in unmet)
        reasons = [checked.cause] if checked.error else [f"{one.expectation.name}: {one.reason}" for one in unmet[:5]]
        tip = "\n".join([name, *reasons, "Click to open it."])
        opener = partial(self._open, checked.path)
        file = item(shortened(name, FILES - 12), False, opener, tip=tip, name=f"marks/{name}", disable_popup_close=True)
        score = text(f"{checked.met:,} of {len(checked.verdicts):,}", GOOD if checked.passed else INK)
        why = text(shortened(words, WIDTH - FILES - SCORES - 34), BAD if checked.problem else DIM)
        return row(file, row(score, why, xoffset=SCORES), xoffset=FILES)

    def element(self, window: XY) -> Element:
        full, broken = (sum(map(test, self.results)) for test in (lambda one: one.passed, lambda one: bool(one.error)))
        summary = f"{counted(len(self.results), 'file')} in {self._folder.name}, against {self._key_file.name}: "
        summary += f"{full:,} with full marks" + f", {broken:,} broken" * bool(broken) + "."
        summary += f" The first {MOST_ROWS} are listed, and the CSV has all." * (len(self.results) > MOST_ROWS)
        look = theme.variant(ChildBg=theme.FIELD, FramePadding=(0, 0))
        return modal(
            self,
            "Marks",
            (WIDTH, LIST_HEIGHT + 100),
            window,
            note(summary, WIDTH, name="marks/summary"),
            pane(map(self._row, self.results[:MOST_ROWS]), width=WIDTH, height=LIST_HEIGHT, theme=look),
            answer_row([("Save as CSV…", self.accept), ("Close", self.cancel)], WIDTH),
        )
