"""The strip in which a lesson is written."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ....model.picture.colours import DIM, WARNING
from ....model.picture.marks import shortened
from ....widgets import theme
from ....widgets.controls import button, combo, field, remove_button, row, text, toggle
from ....widgets.view import Child, Element
from ...files import projects
from ...panels.workspace import Feature, Strip
from .writer import Writer

LABEL, GAP, LINE, ABOVE_AND_BELOW = 62, theme.GAP, theme.ROW + 4, 13
_ADVICE = "Set the scene as the student should find it, then capture it."


class WriterStrip(Feature):
    def strip(self) -> Strip | None:
        writer = self.bench.feature(Writer)
        return writer.draft and Strip(lambda _: height(writer), partial(element, writer))


def height(writer: Writer) -> int:
    return LINE * (5 if writer.lesson else 2) + ABOVE_AND_BELOW


def element(writer: Writer, width: float) -> Iterator[Child]:
    lesson, room = writer.lesson, int(width - LABEL)
    tip = "Add a step that starts from the scene and the view as they are now"
    capture = toggle("Capture a step", True, writer.capture, width=112, name="writer/capture", tip=tip)
    close = _button("Close", writer.close, 50, "Stop writing")
    if lesson is None:
        yield row(text("A new lesson", font=theme.bold()), row(capture, close), xoffset=width - 162 - GAP)
        yield text(shortened(_ADVICE, width), DIM)
        return
    wide = room - 150 - 4 * GAP
    yield _labelled(
        "Lesson",
        _field("name", lesson.name, lambda typed: writer.rename(name=typed), wide // 2, "Its name"),
        _field("about", lesson.about, lambda typed: writer.rename(about=typed), wide - wide // 2, "What it is about"),
        _button("Try it", writer.try_it, 52, "Take the lesson from this step, as a student would"),
        _button("Save", partial(projects.save, writer.session), 48, "Save the lesson with its scenes  (Ctrl+S)"),
        close,
    )
    yield _labelled("Step", _steps(writer, room - 112 - GAP), capture)
    step = writer.steps[writer.index]
    say = _field("say", step.say, lambda typed: writer.change("Type words", say=typed), room, "What to do")
    yield _labelled("Say", say)
    half = (room - theme.ROW - 2 * GAP) // 2
    pointed = f"Point at {step.point_at.describe()}" if step.point_at else "Point at…"
    goal = f"Must: {step.until.describe()}" if step.until else "The student must…"
    yield _labelled(
        "Guide",
        _button(shortened(pointed, half - 14), writer.point, half, f"{pointed}\nThen click the thing.", name="point"),
        remove_button(partial(writer.change, "Point", point_at=None), "Point at nothing", "writer/unpoint"),
        _button(shortened(goal, half - 14), writer.choose_goal, half, f"{goal}\nDo it yourself first.", name="goal"),
    )
    hint = "What to notice once it is done" if step.until else "First choose what the student must do"

    def then(typed: str) -> None:
        writer.change("Type words", then=typed.strip() or None)

    yield _labelled("Then", _field("then", step.then or "", then, room, hint, enabled=step.until is not None))


def _steps(writer: Writer, width: int) -> list[Element]:
    index, count, changed = writer.index, len(writer.steps), writer.scene_has_changed
    wide = width - 2 * theme.ROW - 82 - 54 - 4 * GAP
    titles = {
        place: shortened(f"{place + 1} of {count}: {one.say}", wide - 34) for place, one in enumerate(writer.steps)
    }
    tip = "The scene differs from this step's. " * changed + "Make the step start from the scene and view on show"
    return [
        combo(titles, index, writer.show, width=wide, name="writer/steps", tip="Show a step as it begins"),
        _button("↑", partial(writer.move, -1), theme.ROW, "Move it earlier", name="earlier", enabled=index > 0),
        _button("↓", partial(writer.move, 1), theme.ROW, "Move it later", name="later", enabled=index + 1 < count),
        _button("Recapture", writer.recapture, 82, tip, theme=theme.tinted(WARNING) if changed else 0),
        _button("Delete", writer.delete, 54, "Delete this step. Undo brings it back", enabled=count > 1),
    ]


def _labelled(label: str, *controls: Child) -> Element:
    return row(text(label, DIM), row(controls), xoffset=LABEL)


def _button(label: str, run: Callable[[], object], width: int, tip: str, name: str = "", **settings: Any) -> Element:
    return button(label, run, width=width, tip=tip, name=f"writer/{name or label.lower()}", **settings)


def _field(name: str, value: str, commit: Callable[[str], object], width: int, hint: str, **settings: Any) -> Element:
    return field(value, commit, width=width, hint=hint, tip=value, name=f"writer/{name}", **settings)
