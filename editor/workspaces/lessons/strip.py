"""The lesson in progress, as a strip above the canvas."""

from functools import partial

from ....model.picture.colours import DIM, GOOD, INK
from ....model.picture.marks import TEXT, shortened, text_width
from ....widgets import theme
from ....widgets.controls import button, row, text, toggle, wrapped
from ....widgets.view import Child
from ...panels.workspace import Feature, Strip
from .guide import Guide

BUTTONS = {"do": 92, "again": 52, "back": 48, "next": 56, "close": 50}
ABOVE_AND_BELOW = 19


class GuideStrip(Feature):
    def strip(self) -> Strip | None:
        guide = self.bench.feature(Guide)
        return Strip(partial(height, guide), partial(element, guide)) if guide.active else None


def _lines(words: str, width: float) -> tuple[str, ...]:
    return wrapped(" ".join(words.split()), width - 12, TEXT)


def height(guide: Guide, width: float) -> int:
    """It has room for the longest words, so that the canvas stays still through the lesson."""
    steps = [one.step for one in guide.steps]
    most = max(len(_lines(words or "", width)) for one in steps for words in (one.say, one.then))
    return theme.ROW + TEXT * most + ABOVE_AND_BELOW


def element(guide: Guide, width: float) -> Child:
    step, index, count = guide.step, guide.index, len(guide.steps)
    waiting = step.until is not None and not guide.done
    buttons = [
        button("Do it for me", guide.do_it, enabled=waiting, **_named("do")),
        button("Again", lambda: guide.go_to(index), tip="Put this step back as it began", **_named("again")),
        button("Back", lambda: guide.go_to(index - 1), enabled=index > 0, **_named("back")),
        toggle(
            "Next" if index + 1 < count else "Finish", not waiting, lambda: guide.go_to(index + 1), **_named("next")
        ),
        button("Close", guide.close, tip="Leave the lesson, and keep its project open", **_named("close")),
    ]
    room = width - sum(BUTTONS.values()) - theme.GAP * (len(BUTTONS) - 1)
    progress, done = f"{index + 1} of {count}", "✓ Done" * guide.done
    title = shortened(guide.title, (room - text_width(f"{progress} {done}", TEXT) - 30) / 1.06)
    heading = row(
        text(title, font=theme.bold(), name="lesson/title", tip=guide.title),
        text(progress, DIM, name="lesson/progress"),
        text(done, GOOD, tip=step.say),
        horizontal_spacing=10,
    )
    words = step.then if guide.done and step.then else step.say
    return (
        row(heading, row(buttons), xoffset=room),
        text("\n".join(_lines(words, width)), GOOD if guide.done else INK, name="lesson/words"),
    )


def _named(key: str) -> dict[str, object]:
    return {"name": f"lesson/{key}", "width": BUTTONS[key]}
