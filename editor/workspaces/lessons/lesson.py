"""The lesson file, and checking it against its project."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ....model.declare.errors import InputError, check_limit, located, quoted, unknown
from ....model.declare.files import read_text, write_atomically
from ....model.declare.hints import File, Part, Several, Text
from ....model.declare.json_text import format_json, parse_json
from ....model.declare.spec import Spec
from ....model.declare.tree import replaced, to_json, version_needed
from ....model.project import storage
from ....model.project.file_paths import with_absolute_paths, with_relative_paths
from ....model.project.linking import standalone
from ....model.project.project import Project
from ....projects import examples
from .addresses import path_of
from .goals import GOALS, Goal
from .pointing import TARGETS, Target
from .showing import Showing

FORMAT, VERSIONS = "navscope-lesson", (1, 2)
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
    scene: Annotated[Project | None, Part("Scene", of=Project, since=2)] = None

    def check(self) -> None:
        check_limit(len(self.steps), MOST_STEPS, "steps", ("steps",))
        if sum(one is not None for one in (self.example, self.project, self.scene)) != 1:
            raise InputError('a lesson needs either "example" or "project", or else a "scene" of its own')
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
        if (version := data.get("version")) not in VERSIONS or version is True:
            raise InputError(f"this navscope reads versions 1 to {VERSIONS[-1]}, not {quoted(version)}", ("version",))
        fields = {key: value for key, value in data.items() if key not in ("format", "version")}
        return with_absolute_paths(Lesson.parse(fields), path)


def write_lesson(lesson: Lesson, path: Path) -> None:
    """The version is the lowest that holds it, and the words come before the scenes."""
    version = max(version_needed(one) for one in (lesson, *(step.project for step in prepare(lesson))))
    data = {"format": FORMAT, "version": version, "name": lesson.name} | to_json(with_relative_paths(lesson, path))
    data["steps"] = [{"say": step["say"]} | step for step in data["steps"]]
    write_atomically(path, format_json(data).encode("utf-8"), keep_backup=True)


def usual_project(lesson: Lesson) -> Project:
    """The project that each step's `set` is applied to."""
    file = examples()[lesson.example] if lesson.example else Path(lesson.project or "")
    return standalone(lesson.prepared(lesson.scene or storage.load(Project, file)))


def prepare(lesson: Lesson, path: Path | None = None) -> list[Prepared]:
    """Every mistake comes to light now, rather than in front of a class."""
    with located(source=str(path or "")):
        usual, steps = usual_project(lesson), []
        for index, step in enumerate(lesson.steps):
            with located("steps", index):
                project = standalone(step.prepared(usual))
                for key, part in (("point_at", step.point_at), ("until", step.until)):
                    with located(key):
                        if part is not None:
                            part.verify(project)
                with located("show"):
                    steps.append(Prepared(step, project, step.show.over(lesson.show)))
    return steps
