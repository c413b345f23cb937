"""Every shipped lesson, played to its end with the mouse on whatever each step points at."""

import json
import math

from support.window import in_window

from navscope.editor.workspaces.lessons.goals import Near, Shown, Value
from navscope.editor.workspaces.lessons.guide import shipped_lessons
from navscope.editor.workspaces.lessons.highlight import box_on_screen
from navscope.editor.workspaces.lessons.pointing import CONTROLS
from navscope.editor.workspaces.lessons.showing import TABS
from navscope.editor.workspaces.neuro import training as training_module
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples
from navscope.widgets.screen import SCREEN

# What the words of a step tell the learner to choose from a list.
CHOICES = {"preset": "Sweet spot", "uses": "continuous", "agent": "sentry"}


def pointed_box(ui):
    ui.frames(3)  # for the inspector to scroll
    place = ui.app.window.guide.pointed_at()
    box = place and box_on_screen(place)
    return box and [side * SCREEN.scale for side in box]


def slide(ui, slider, box, goal):
    low, high, (left, top, right, bottom) = slider["min_value"], slider["max_value"], box
    middle = ((low if goal.min is None else goal.min) + (high if goal.max is None else goal.max)) / 2
    wanted = middle if goal.is_ is None else goal.is_ - 0.1  # the end of the slider, and a little more
    x = left + 6.5 + (right - left - 13) * (wanted - low) / (high - low)  # the handle has a width
    ui.drag(((left + right) / 2, (top + bottom) / 2), (x, (top + bottom) / 2))


def do_the_step(ui):
    guide, box = ui.app.window.guide, pointed_box(ui)
    assert not guide.done, "it is done before the learner has moved"
    assert box and guide.marks(), "what it points at is not on screen"
    goal, element = guide.step.until, guide.pointed_at().element.element
    middle = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    if isinstance(goal, Near):
        ui.drag(middle, ui.at(*goal.near))
    elif isinstance(goal, Value) and "max_value" in element.config:
        slide(ui, element.config, box, goal)
    elif element.name in CHOICES:
        ui.choose(element.name, CHOICES[element.name])
    elif element.name == "play":
        ui.session.playback.set_speed(10)
        ui.click(middle)
    elif element.name == "Take over":
        ui.click(middle)
        ui.session.playback.set_speed(0.1)
        ui.key("1", settle=False)
        ui.session.playback.step(0)
    elif element.name == "floor cut":
        ui.wheel(middle, 1)
    elif element.name == "map":
        ui.click(middle)
        ui.click(f"menu/Here it should/{goal.chooses}")
    else:
        ui.click(middle)
    ui.settle()
    assert guide.done and not guide.marks(), "it was not noticed"
    assert ui.text("lesson/words") == guide.step.then
    if isinstance(goal, Shown) and goal.showing.time is not None:
        assert ui.session.playback.time == goal.showing.time and not ui.session.playback.playing


def start(ui, path):
    ui.app.guarded(lambda: ui.app.window.guide.start(path))
    ui.settle()


def pick(ui):
    return ui.session.results.evaluation.positions[ui.session.results.trace.picked[0]]


def from_door(ui):
    return math.dist(pick(ui), (32, 16))


def targets(ui):
    return [(round(one.time, 2), one.new) for one in ui.session.results.history.switches]


def reports(ui):
    return list(ui.app.bench.workspace.rivals.reports.values())


def training(ui):
    return ui.app.bench.workspaces["neurocontroller"].training


def hurry(ui):
    training(ui).pace, training_module.LESSON_SECONDS = "full", 0.01


def life(ui):
    return (
        ui.session.results.moment.living_agent.inputs,
        ui.session.results.moment.living_agent.query,
        ui.session.results.moment.selector_state.target,
    )


def first_row(ui):
    """With nobody there."""
    return [ui.project.controllers["brain"].actions[one] for one in ui.app.bench.workspace.map.grid.map.winners[0]]


def landed(ui):
    return [one.landed for one in ui.app.bench.workspace.side_view.view().tallies()]


def spots_picked(ui):
    return [tile.caption.split()[0] for tile in ui.app.bench.workspace.picks.tiles]


def selecting(ui):
    return ui.session.results.moment.selector_state


def rounded(values, digits):
    return values.ravel().round(digits).tolist()


# What the words of a step say that the learner now sees, by lesson and step.
OUTCOMES = {
    (1, 1): lambda ui: len(ui.session.results.trace.generated) == 289,
    (1, 2): lambda ui: ui.session.results.trace.ranked.placed().sum() == 273,
    (1, 3): lambda ui: len(ui.session.results.trace.ranked.ranking) == 142,
    (1, 4): lambda ui: "short_walk" in ui.text("stage"),
    (1, 6): lambda ui: ui.text("why/verdict").startswith("Rejected by hidden"),
    (1, 7): lambda ui: pick(ui)[1] < 19,
    (2, 2): lambda ui: from_door(ui) < 1,
    (2, 3): lambda ui: 19.5 < from_door(ui) < 21,
    (2, 4): lambda ui: abs(from_door(ui) - 10) < 0.5,
    (2, 5): lambda ui: 1.5 < from_door(ui) < 6.5,
    (2, 6): lambda ui: ui.text("why/verdict").startswith("Picked"),
    (3, 1): lambda ui: (
        [one.status.value for one in ui.result.attempts] == ["found nothing", "answered", "was not needed"]
    ),
    (3, 2): lambda ui: not ui.session.results.trace.ranked.tests[1].passed.any(),
    (3, 3): lambda ui: ui.result.answer.index == 0 and math.dist(pick(ui), (15, 19)) < 1.5,
    (3, 4): lambda ui: ui.result.answer.index == 2 and pick(ui)[0] > 36 and pick(ui)[1] > 21,
    (3, 5): lambda ui: ui.result.answer is None,
    (4, 1): lambda ui: sum(0 < time <= 4 for time, _ in targets(ui)) == 3 and len(targets(ui)) == 1 + 9,
    (4, 2): lambda ui: "0.513 against bandit's 0.51." in ui.text("timeline/caption"),
    (4, 3): lambda ui: 2 < len(targets(ui)) < 10,
    (4, 4): lambda ui: len(targets(ui)) == 2 and targets(ui)[1][0] > 13,
    (4, 5): lambda ui: targets(ui) == [(0, "wolf")],
    (4, 6): lambda ui: (
        [(one.switches_per_minute, round(one.reaction_delay)) for one in reports(ui)] == [(27, 0), (3, 1)]
    ),
    (5, 1): lambda ui: (
        (ui.session.results.moment.selector_state.target, ui.session.results.moment.selector_state.decision.time)
        == ("brute", 3)
    ),
    (5, 2): lambda ui: targets(ui)[1] == (6, "skirmisher") and (11, "archer") in targets(ui),
    (5, 3): lambda ui: targets(ui)[1] == (3.75, "skirmisher"),
    (5, 4): lambda ui: (12, "archer") in targets(ui),
    (5, 5): lambda ui: [one.tests_evaluated for one in reports(ui)] == [54, 2886],
    (5, 6): lambda ui: reports(ui)[0].tests_evaluated < 2886 / 10,
    (6, 1): lambda ui: training(ui).checkpoint.correct == 4,
    (6, 2): lambda ui: (
        training(ui).backprop.row == 15 and rounded(training(ui).backprop.values[2], 2)[1:3] == [0.48, 0.64]
    ),
    (6, 3): lambda ui: [one < 0 for one in rounded(training(ui).backprop.deltas[1], 3)] == [False, True, False, False],
    (6, 4): lambda ui: rounded(training(ui).backprop.changes[1].weights[2], 3)[1] == 0.02,
    (6, 6): lambda ui: life(ui) == ((1, 1, 1, 0), "firing_position", None),
    (6, 7): lambda ui: first_row(ui).count("attack") == 1 and life(ui)[1] == "stroll",
    (7, 1): lambda ui: ui.session.results.history.action_changes()[1] == {"time": 1.2, "action": "hide"},
    (7, 3): lambda ui: life(ui) == ((1, 0, 1, 2), "take_cover", "gunner"),
    (7, 4): lambda ui: life(ui) == ((1, 0, 1, 3), "flee", "gunner"),
    (7, 5): lambda ui: life(ui) == ((1, 0, 1, 0), "stroll", None),
    (7, 6): lambda ui: life(ui) == ((2, 0, 0, 1), "stroll", "gunner"),
    (7, 7): lambda ui: life(ui) == ((1, 1, 1, 0), "firing_position", None),
    (7, 8): lambda ui: (
        [tuple(one.values()) for one in ui.session.results.history.action_changes()][:2]
        == [(0, "attack"), (0.6, "wander")]
    ),
    (7, 9): lambda ui: ui.text("play bar/who") == "You control ranger:" and life(ui)[1] == "firing_position",
    (8, 1): lambda ui: ui.has("side") and landed(ui)[1:] == [0, 0],
    (8, 2): lambda ui: landed(ui) == [232, 154, 86],
    (8, 3): lambda ui: landed(ui) == [154, 86] and pick(ui)[0] > 16,
    (9, 1): lambda ui: spots_picked(ui) == ["54", "202"],
    (9, 2): lambda ui: spots_picked(ui)[0] == "54" and int(spots_picked(ui)[1]) < 54,
    (9, 3): lambda ui: spots_picked(ui) == ["54", "finds"],
    (10, 1): lambda ui: targets(ui)[:2] == [(0, "ogre"), (7, "goblin")] and ui.has("key/too_close"),
    (10, 2): lambda ui: targets(ui)[2] == (11, "ogre") and ui.has("key/dangerous"),
    (10, 3): lambda ui: [name for _, name in targets(ui)] == ["rat", "goblin", "rat"],
    (11, 1): lambda ui: (selecting(ui).tested, selecting(ui).target) == (("eli", "fay"), None),
    (11, 2): lambda ui: selecting(ui).target is not None,
    (11, 3): lambda ui: targets(ui)[0][0] == 0.7,
    (11, 4): lambda ui: [(one.most_tested, round(one.reaction_delay, 1)) for one in reports(ui)] == [(2, 0.2), (8, 0)],
    (12, 1): lambda ui: round(selecting(ui).decision.favour, 2) == 0.05,
    (12, 2): lambda ui: (selecting(ui).target, round(selecting(ui).decision.favour, 2)) == ("wolf", 0.19),
    (12, 3): lambda ui: sum(time > 10 for time, _ in targets(ui)) >= 4,
    (12, 4): lambda ui: [len(one.history.switches) for one in reports(ui)] == [5, 1],
    (13, 1): lambda ui: pick(ui)[2] == 6,
    (13, 3): lambda ui: ui.project.entity("archer").position[2] == 3,
    (13, 4): lambda ui: ui.session.results.moment.situation.agent.position[2] == 3,
    (13, 5): lambda ui: pick(ui)[2] == 3 and pick(ui)[0] < 20,
    (13, 6): lambda ui: pick(ui)[2] == 0,
}


def every_kind_of_goal_meets_itself(ui):
    guide, met = ui.app.window.guide, set()
    for path in shipped_lessons():
        ui.session.open(Document(Project.empty()))
        guide.start(path)
        for index, goal in enumerate(one.step.until for one in guide.steps):
            given = goal.showing if isinstance(goal, Shown) else goal
            if (kind := (*given.model_fields_set, getattr(goal, "trained", ""))) not in met:
                met.add(kind)
                guide.index = index
                ui.app.guarded(guide.do_it)
                ui.settle()
                assert guide.done, (path.name, index + 1)


@in_window
def test_every_lesson_is_played_to_its_end(ui, folder):
    hurry(ui)
    for place, (path, lesson) in enumerate(shipped_lessons().items(), 1):
        start(ui, path)
        if ui.session.dialogs.current:
            ui.click("Don't save")
        for number, step in enumerate(lesson.steps, 1):
            print(lesson.name, number)
            assert ui.text("lesson/progress") == f"{number} of {len(lesson.steps)}"
            assert ui.text("lesson/words") == step.say
            do_the_step(ui)
            assert OUTCOMES.get((place, number), bool)(ui), step.then
            ui.click("lesson/next")
        assert not ui.has("lesson/words")
    every_kind_of_goal_meets_itself(ui)


@in_window
def test_a_lesson_survives_whatever_else_the_learner_does(ui, folder):
    guide, weight = ui.app.window.guide, "queries/guard_door/options/0/tests/good_range/score/weight"
    (folder / "mine.json").write_bytes(before := examples()["door"].read_bytes())
    steps = [
        {
            "say": "Дверь ##1 100%",
            "point_at": {"item": "entities/guard"},
            "until": {"entity": "guard", "near": [20, 13]},
        },
        {
            "say": "Far down a form.",
            "show": {"select": "queries/guard_door/options/0/tests/good_range"},
            "point_at": {"item": "queries/guard_door/options/0/tests/good_range/if_empty"},
            "until": {"value": weight, "min": 3},
        },
    ]
    lesson = {"format": "navscope-lesson", "version": 1, "name": "Mine", "project": "mine.json", "steps": steps}
    (folder / "lesson.json").write_text(json.dumps(lesson), encoding="utf-16")
    start(ui, folder / "mine.json")
    assert "not a lesson" in ui.text("dialog/text") and not guide.active
    ui.key("Escape")
    ui.menu("Help", "Open a lesson file…")
    ui.fill("file/name", "lesson.json")
    assert ui.text("lesson/words") == steps[0]["say"] and ui.session.document.path is None

    assert all(ui.has(CONTROLS[name]) for name in ("Queries", "Neurocontroller", "Freeze")), "no lesson points at these"
    assert all(ui.has(f"tab/{tab}") for tab in TABS["queries"] if tab not in ("Side", "Picks"))

    ui.click(ui.at(13.25, 15.25))
    ui.key("Delete")
    assert ui.project.entity("guard") is None and not pointed_box(ui) and not guide.done
    ui.click("lesson/do")
    assert guide.done and ui.project.entity("guard").position == (20, 13)
    ui.click("lesson/next")
    assert pointed_box(ui) and ui.dpg.get_y_scroll(ui.find("inspector").item) > 0
    ui.key("ctrl+z")
    assert ui.project.entity("guard").position == (20, 13), "the learner's own work is an undo away"

    ui.key("F5")
    ui.click("lesson/again")
    assert pointed_box(ui) and not ui.has("outline")
    ui.key("Delete")
    assert not pointed_box(ui) and not guide.done
    ui.click("lesson/back")
    assert guide.index == 0 and not guide.done

    ui.click("lesson/do")
    ui.app.guarded(guide.entries()[0].run)
    ui.settle()
    ui.click("Cancel")
    assert ui.text("lesson/title") == "Mine"
    ui.key("ctrl+n")
    ui.click("Don't save")
    assert not guide.active and not guide.marks() and not ui.has("lesson/title")
    assert (folder / "mine.json").read_bytes() == before
