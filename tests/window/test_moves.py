from support.window import in_window

from navscope.model.picture.marks import Text


def on_marker(ui, words):
    """The pixel of the first marker on the timeline that says this."""
    left, top, _, _ = ui.box("timeline")
    return next((left + x, top + y) for x, y, marker in ui.app.bench.timeline.widget._markers if words in marker.tip)


def right_click_at(ui, time):
    left, top, _, _ = ui.box("timeline")
    ui.click((left + float(ui.app.bench.timeline.widget.axis.x(time)), top + 70), button=3)


def canvas_marks(ui):
    return [mark for layer in ui.find("canvas").children for mark in layer.element.marks or ()]


def canvas_words(ui):
    return {mark.text for mark in canvas_marks(ui) if isinstance(mark, Text)}


@in_window
def test_movement_is_explained_and_expected(ui, folder):
    ui.open("a sentry on its rounds")
    ui.click("tab/Timeline")
    assert "9.4 moves a minute" in ui.text("timeline/rates")  # It makes five in 32 s.
    ui.click(on_marker(ui, "gained most on behind_low_cover"))
    assert ui.session.playback.time == 12.8 and "0.629 ahead where 0.55 is needed" in ui.text("timeline/caption")
    assert {"old spot", "new spot"} <= canvas_words(ui)
    with_trails = len(canvas_marks(ui))
    ui.menu("View", "Trails")
    assert len(canvas_marks(ui)) == with_trails - 5  # A trail is two lines, and it has turned three times.

    start = ui.project
    right_click_at(ui, 20)
    ui.search("region")
    ui.drag(ui.at(40, 20), ui.at(44, 16))
    assert "never gets there" in ui.text("verdict") and ui.project.expectations[-1].agent == "sentry"
    ui.click("+ Expect…")
    ui.click("do: hide")
    assert "It does that from 24 s until 27.1 s" in ui.text("verdict")
    ui.choose("does", "attack")
    assert ui.text("expect/5/sign") == "✓"

    ui.click("tab/Timeline")
    ui.click(on_marker(ui, "settles by 16 s"))
    assert "holds its post" in ui.text("view/title") and "✓ settled by 16 s" in canvas_words(ui)
    for _ in range(3):
        ui.key("ctrl+z")
    assert ui.project is start
