"""The project being edited, with its undo history and its file."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..declare.errors import InputError, JsonPath
from ..declare.files import fingerprint
from ..declare.tree import find
from ..rules.rules import Config
from . import storage
from .edits import NAMED
from .following import with_their_changes
from .libraries import Included, Library
from .linking import identity, linked, split
from .project import Project
from .shared_files import SharedFiles
from .users import users_of

HISTORY_LIMIT = 1000


@dataclass(frozen=True)
class Step:
    """A state, and the edit that led to it. Projects are immutable, so steps share all that they can."""

    label: str
    project: Project
    selection_before: JsonPath = ()
    selection_after: JsonPath = ()
    others: int = 0  # So many more things were selected with it.

    @property
    def described(self) -> str:
        """The label, with the name of what was selected."""
        path = self.selection_after
        thing = find(self.project, path) if path else None
        name = getattr(thing, "id", None) or (path[1] if len(path) > 1 and path[0] in NAMED else None)
        return f"{self.label}: {name}" + f" and {self.others} more" * bool(self.others) if name else self.label


class Document:
    def __init__(self, project: Project, path: Path | None = None, unsaved: bool = False) -> None:
        self.path = path
        self.on_disk = path and fingerprint(path)  # This identifies the file as it was last read or written.
        self._done = [Step("Open", project)]
        self._undone: list[Step] = []
        self._saved = None if unsaved else project
        self._open_step: Step | None = None
        self._looking: tuple[Project, Project] | None = None  # This state is on show with another scenario in front.
        self.shared = SharedFiles.of(split(project).libraries, project.renames)

    @classmethod
    def of_file(cls, path: Path) -> "Document":
        """A config or a backup opens as a new project, so that saving leaves the file alone.

        A library opens in a level that uses it, or else in an empty one.
        """
        before, rules = fingerprint(path), storage.load_rules(path, forgiving=True)
        if isinstance(rules, Library) and path.suffix != ".bak":
            for level in users_of([identity(path)]):
                with suppress(InputError):
                    return cls.of_file(level)
            return cls(linked(Project.empty().changed(include=[str(path.resolve())])))
        if isinstance(rules, Config | Library):
            return cls(storage.project_with(Project.empty().changed(name=rules.name), rules), unsaved=True)
        assert isinstance(rules, Project)
        if path.suffix == ".bak":
            return cls(rules, unsaved=True)
        document = cls(rules, path.resolve())
        document.on_disk = before  # A large file may change while it loads.
        return document

    @property
    def project(self) -> Project:
        state, looking = self._state, self._looking
        return looking[1] if looking and looking[0] is state else state

    @property
    def _state(self) -> Project:
        return (self._open_step or self._done[-1]).project

    def show_scenario(self, name: str | None) -> None:
        """This is no edit."""
        self.seal()
        self._looking = self._state, self.project.in_scenario(name)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.project.name or "Untitled"

    @property
    def modified(self) -> bool:
        return self._state is not self._saved

    @property
    def saved(self) -> Project | None:
        return self._saved

    @property
    def is_mid_edit(self) -> bool:
        return self._open_step is not None

    def mark_saved(self, path: Path) -> None:
        self.seal()
        self.path, self.on_disk, self._saved = path, fingerprint(path), self._state
        self.shared.mark_saved(self.project)

    def take_in(self, library: Included) -> None:
        """A new version of a library enters every step, so that no undo takes back someone else's work."""
        self.seal()
        old, scenario, done = self.shared.on_disk[library.file], self.project.scenario, dict[int, Project]()

        def updated(project: Project) -> Project:
            if id(project) not in done:
                done[id(project)] = with_their_changes(project, old, library)
            return done[id(project)]

        steps = [[replace(one, project=updated(one.project)) for one in some] for some in (self._done, self._undone)]
        (self._done, self._undone), self._saved = steps, self._saved and updated(self._saved)
        self.shared.note(library)
        for project in done.values():
            self.shared.meet(project)
        self.show_scenario(scenario)

    def mark_unchanged(self) -> None:
        """The last edit changed nothing that the file holds."""
        self._saved = self._state

    @property
    def changed_on_disk(self) -> bool:
        """Whether saving would overwrite what someone else has written."""
        return self.path is not None and fingerprint(self.path) not in (None, self.on_disk)

    def edit(self, label: str, project: Project, before: JsonPath = (), after: JsonPath = (), others: int = 0) -> None:
        """Until `seal`, edits with the same label are one step: a whole drag is undone at once."""
        if self._open_step is not None and self._open_step.label != label:
            self.seal()
        before = self._open_step.selection_before if self._open_step else before
        self._open_step = Step(label, project, before, after, others)
        self.shared.meet(project)

    def seal(self) -> None:
        step, self._open_step = self._open_step, None
        if step is not None and not _same(step.project, self.project):
            self._done = [*self._done[-HISTORY_LIMIT:], step]
            self._undone.clear()

    def reopen(self, label: str) -> None:
        """Let the next edit join the last step, if that has this label and nothing has been undone."""
        self.seal()
        if len(self._done) > 1 and self._done[-1].label == label and not self._undone and self.project is self._state:
            self._open_step = self._done.pop()

    def cancel(self) -> None:
        """Drop the edits since the last `seal`."""
        self._open_step = None

    @property
    def undo_label(self) -> str | None:
        step = self._open_step or (self._done[-1] if len(self._done) > 1 else None)
        return step and step.label

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone and not self.is_mid_edit else None

    def history(self) -> dict[int, str]:
        """The label of every step, by how many steps back (negative) or on it is."""
        self.seal()
        return {
            place - len(self._done) + 1: step.described for place, step in enumerate([*self._done, *self._undone[::-1]])
        }

    def travel(self, steps: int) -> JsonPath | None:
        selections = [(self.undo if steps < 0 else self.redo)() for _ in range(abs(steps))]
        return selections[-1] if selections else None

    def undo(self) -> JsonPath | None:
        """Go back a step, and give what was selected then."""
        self.seal()
        if len(self._done) == 1:
            return None
        self._undone.append(self._done.pop())
        # What comes undone is shown, so the scenario in which it was done stays in front.
        before, after = self._state, self._undone[-1].project
        is_same_list = before.scenarios.keys() == after.scenarios.keys()
        self.show_scenario(after.scenario if is_same_list else before.scenario)
        return self._undone[-1].selection_before

    def redo(self) -> JsonPath | None:
        self.seal()
        if not self._undone:
            return None
        self._done.append(self._undone.pop())
        self._looking = None
        return self._done[-1].selection_after


def _same(first: Project, second: Project) -> bool:
    return first.fields() == second.fields()
