"""The lesson file, and checking it against its project."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ....model.declare.errors import InputError, check_limit, located, quoted, unknown
from ....model.declare.files import read_text
from ....model.declare.hints import File, Part, Several, Text
from ....model.declare.json_text import parse_json
from ....model.declare.spec import Spec
from ....model.declare.tree import replaced
from ....model.project import storage
from ....model.project.project import Project
from ....projects import examples
from .addresses import path_of
from .goals import GOALS, Goal
from .pointing import TARGETS, Target
from .showing import Showing

FORMAT, VERSION = "navscope-lesson", 1
MOST_STEPS, MOST_CHARACTERS = 100, 600


class Setting(Spec):
    """A lesson's setting holds in every step, and the step's own goes on top of it."""

    show: Annotated[Showing, Part("Show", of=Showing)] = Field(default_factory=Showing)
    set: dict[str, Any] = Field(default_factory=dict)

    def prepared(self, project: Project) -> Project:
        for address, value in self.set.items():
            path: tuple[str | int, ...] = ()
            try:
                path = path_of(project, address, may_be_new=True)
                project = replaced(project, path, value)
            except InputError as error:
                raise InputError(error.message, ("set", address, *error.path[len(path) :])) from None
        with located("show"):
            self.show.verify(project)
        return project


class Step(Setting):
    say: Annotated[str, Text("Say")]
    point_at: Annotated[Target | None, Part("Point at", of=TARGETS)] = None
    until: Annotated[Goal | None, Part("Until", of=GOALS)] = None
    then: Annotated[str | None, Text("Then")] = None

    def check(self) -> None:
        for key, words in (("say", self.say), ("then", self.then or "")):
            check_limit(len(words), MOST_CHARACTERS, "characters", (key,))
        if self.then is not None and self.until is None:
            raise InputError(f"this would never be shown, since the step has no {quoted('until')}", ("then",))


class Lesson(Setting):
    name: Annotated[str, Text("Name")]
    about: Annotated[str, Text("About", may_be_empty=True)] = ""
    example: Annotated[str | None, Text("Example")] = None
    project: Annotated[str | None, File("Project")] = None
    steps: Annotated[tuple[Step, ...], Several("Steps", each=Part("Step", of=Step), at_least=1)]

    def check(self) -> None:
        check_limit(len(self.steps), MOST_STEPS, "steps", ("steps",))
        if (self.example is None) == (self.project is None):
            raise InputError(f"a lesson needs either {quoted('example')} or {quoted('project')}")
        if self.example is not None and self.example not in examples():
            raise InputError(unknown("example", self.example, examples()), ("example",))


@dataclass(frozen=True)
class Prepared:
    """It holds all that a step starts from, so that steps can be taken in any order."""

    step: Step
    project: Project
    show: Showing


def read_lesson(path: Path) -> Lesson:
    with located(source=str(path)):
        data = parse_json(read_text(path))
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"this is not a lesson, which begins with {quoted('format')}: {quoted(FORMAT)}")
        if (version := data.get("version")) != VERSION or version is True:
            raise InputError(f"this navscope reads version {VERSION}, not {quoted(version)}", ("version",))
        return Lesson.parse({key: value for key, value in data.items() if key not in ("format", "version")})


def prepare(lesson: Lesson, path: Path) -> list[Prepared]:
    """Every mistake comes to light now, rather than in front of a class."""
    own = path.parent / (lesson.project or "").replace("\\", "/")
    project, steps = storage.load(Project, examples()[lesson.example] if lesson.example else own), []
    with located(source=str(path)):
        usual = lesson.prepared(project)
        for index, step in enumerate(lesson.steps):
            with located("steps", index):
                project = step.prepared(usual)
                for key, part in (("point_at", step.point_at), ("until", step.until)):
                    with located(key):
                        if part is not None:
                            part.verify(project)
                with located("show"):
                    steps.append(Prepared(step, project, step.show.over(lesson.show)))
    return steps
