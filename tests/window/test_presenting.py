"""Every step of every lesson on a projector."""

import json
from functools import partial
from itertools import product

from support.window import in_window

from navscope.editor.workspaces.lessons.goals import Near
from navscope.editor.workspaces.lessons.guide import shipped_lessons
from navscope.editor.workspaces.lessons.highlight import box_of, frames_of
from navscope.editor.workspaces.lessons.lesson import read_lesson
from navscope.editor.workspaces.lessons.pointing import on_canvas
from navscope.editor.workspaces.lessons.showing import TABS
from navscope.model.picture.marks import TEXT, text_width
from navscope.widgets.screen import SCREEN
from navscope.widgets.view import mounted_with

# Each size has the scale at which its words count as readable, and that for a step which needs the outline too.
SIZES = {(1366, 768): (1.25, 1.25), (1024, 768): (1.0, 0.875)}
LEAST_CANVAS = 110


def is_inside(box, frame):
    return all(frame[k] - 1 <= box[k] < box[k + 2] <= frame[k + 2] + 1 for k in (0, 1))


def faults_of_step(ui, size):
    guide, window = ui.app.window.guide, (0, 0, *SCREEN.unscaled(size))
    goal, place = guide.step.until, guide.pointed_at()
    if SCREEN.scale < SIZES[size][guide.points_aside]:
        yield "the words are too small"
    if guide.step.point_at and place is None:
        yield "what it points at is not shown"
    zone = on_canvas(ui.app.bench, goal.near, goal.within) if isinstance(goal, Near) else None
    for one in filter(None, [place, zone]):
        box, frames = frames_of(one)
        if not all(is_inside(box, frame) for frame in [*frames, window]):
            yield f"{one.element.element.name} at {box} is cut off by one of {frames}"
        label = one.element.element.config.get("label", "")
        if text_width(label, TEXT) > box[2] - box[0] + 2 and not one.element.element.font:
            yield f"the label {label} does not fit"
    panes, canvas = ui.app.window._boxes, box_of(ui.find("canvas"))
    homes = {"lesson/": panes["guide"], "tab/": panes["tabs"], "Frame all": panes["bar"], "clock": window}
    for one, start in product(mounted_with("name"), homes):
        if one.element.name.startswith(start) and not is_inside(box_of(one), homes[start]):
            yield f"{one.element.name} is cut off"
    if unknown := {one.title for one in ui.app.bench.workspace.tabs()} - {*TABS[ui.session.view.workspace]}:
        yield f"no lesson could show the tabs {unknown}"
    if ui.text("lesson/title") != guide.title:
        yield "the title is shortened"
    if place and place.element.element.name == "canvas" and canvas[3] - canvas[1] < LEAST_CANVAS:
        yield "the canvas is too low to read"


# A teacher's lesson may point at what starts out of view, or in a pane that presenting hides.
TESTS = "queries/take_cover/options/0/tests"
OUT_OF_VIEW = [
    {"point_at": {"item": f"{TESTS}/fully_hidden"}},
    {"point_at": {"item": f"{TESTS}/hidden/if_empty"}, "show": {"select": f"{TESTS}/hidden"}},
    {"point_at": {"element": "mill_pond", "aside": True}},
]


def each_step(ui, folder):
    steps = [{"say": "Look."} | one for one in OUT_OF_VIEW]
    own = {"format": "navscope-lesson", "version": 2, "name": "Own", "example": "cover", "steps": steps}
    (folder / "own.json").write_text(json.dumps(own), encoding="utf-8")
    guide = ui.app.window.guide
    ui.key("F5")
    for size in SIZES:
        ui.dpg.configure_viewport(0, width=size[0], height=size[1])
        ui.frames(4)
        assert ui.dpg.get_viewport_client_width() == size[0]
        for path in [folder / "own.json", *shipped_lessons()]:
            guide.start(path)
            assert guide.title == read_lesson(path).name, "the last lesson left something to save"
            for index in range(len(guide.steps)):
                ui.app.guarded(partial(guide.go_to, index))
                ui.settle()
                ui.frames(3)  # Panes scroll to what is pointed at.
                yield size, f"{path.stem} step {index + 1}"


@in_window
def test_all_that_a_lesson_points_at_is_whole_on_a_projector(ui, folder):
    faults = [f"{size}, {step}: {fault}" for size, step in each_step(ui, folder) for fault in faults_of_step(ui, size)]
    assert not faults, "\n".join(faults)
