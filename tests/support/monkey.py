"""Random work in the real window, which leans towards what it has tried least and counts what it has reached."""

import os
import re
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from navscope.editor.app import main_loop
from navscope.editor.app.window import PANES
from navscope.editor.workspaces.lessons.showing import TABS
from navscope.editor.workspaces.recordings.feature import Recordings
from navscope.model.declare.tree import walk
from navscope.model.kernels.compiler import cache_folder
from navscope.model.project import groups
from navscope.model.project.node_paths import owner_of
from navscope.model.project.project import Project
from navscope.model.rules.text import from_text, to_text
from navscope.widgets.dialogs import Dialog
from navscope.widgets.file_picker import FilePicker, FolderPicker
from navscope.widgets.view import MOUNTED

RIGHT, BOTTOM = 1365, 767
KEYS = ["Return", "Delete", "space", "Left", "Right", "Up", "comma", "period", "F2", "Tab", "shift+a", "shift+space"]
KEYS += [*(f"ctrl+{key}" for key in "zzzydcvxap"), *["Escape"] * 4]
WORDS = ["0", "-1", "1e9", "0,5", "=1+1", "a##b", "self", "3", "2", "enemies", " ", "e", "{0}%s"]
# Each row of these menus does the same with another file, so they count as one action.
LISTS = (
    "File/Open a recent file",
    "File/Open an example",
    "Help/Lessons",
    "Help/Exercises",
    "Help/Keys to the exercises",
)
_WRITING = os.O_WRONLY | os.O_RDWR


def confine(folder):
    """From now on, this process fails rather than write anywhere else, except for Python's and numba's caches."""
    allowed = [Path(os.path.realpath(one)) for one in (folder, cache_folder(), os.devnull)]

    def watch(event, given):
        if event == "open":
            paths = given[:1] if given[2] & _WRITING else ()
        else:
            paths = given[: {"os.rename": 2, "os.mkdir": 1, "os.remove": 1, "shutil.rmtree": 1}.get(event, 0)]
        for path in (Path(os.path.realpath(os.fsdecode(one))) for one in paths if not isinstance(one, int)):
            assert "__pycache__" in path.parts or any(map(path.is_relative_to, allowed)), f"{event} outside: {path}"

    tempfile.tempdir = str(folder)
    sys.addaudithook(watch)


def kinds_of(base):
    return {kind for one in base.__subclasses__() for kind in (one, *kinds_of(one))}


def name_of(action):
    return action.menu if action.menu in LISTS else f"{action.menu}/{action.title}"


def under(some):
    return [one for mounted in some for one in (mounted, *under(mounted.children))]


def control_of(mounted):
    """The rows of a list are one control."""
    element = mounted.element
    return re.sub(r"\d+", "", element.name or element.config.get("label") or element.add.__name__)


class Monkey:
    def __init__(self, ui, folder, chance):
        self.ui, self.folder, self.chance = ui, folder, chance
        self.app, self.session = ui.app, ui.session
        self.tried, self.known = defaultdict(Counter), defaultdict(set)
        self.faults, self.trail = {}, []
        self._states, self._offered = {}, defaultdict(Counter)
        self.known["workspaces"] |= set(self.app.bench.workspaces)
        self.known["tabs"] |= {f"{workspace}/{tab}" for workspace, tabs in TABS.items() for tab in tabs}
        self.known["tools"] |= set(self.app.bench.canvas.tools)
        self.known["filled panes"] |= set(PANES)
        self.known["dialogs"] |= {one.__name__ for one in kinds_of(Dialog)}
        ui.frames, ui.settle = self._frames, partial(self._frames, 1)  # It waits for nothing.
        traceback.print_exc = self._note_fault  # The editor calls this for whatever it survives.
        main_loop.build_actions = partial(self._counted, main_loop.build_actions)
        self.app.actions = main_loop.build_actions(self.app.bench, self.app.window)

    def _counted(self, build, *given):
        def run(action):
            self.tried["actions"][name_of(action)] += 1
            self.trail.append(name_of(action))
            return action.run()

        actions = build(*given)
        actions[:] = [replace(one, run=partial(run, one)) for one in actions]  # The palette holds the same list.
        self.known["actions"] |= set(map(name_of, actions))
        return actions

    def _note_fault(self):
        place = traceback.extract_tb(sys.exception().__traceback__)[-1]
        story = f"After {self.trail[-12:]}\n{traceback.format_exc()}"
        if self.faults.setdefault((place.filename, place.lineno), story) is story:
            print(story, flush=True)

    def _frames(self, count=2):
        for _ in range(count):
            self.app.frame()
            if (dialog := self.session.dialogs.current) is not None:
                self.tried["dialogs"][type(dialog).__name__] += 1
        view, titles = self.session.view, self._tabs(self.app.bench.workspace)
        self.tried["workspaces"][view.workspace] += 1
        self.tried["filled panes"][view.filling] += 1
        self.known["tabs"] |= {f"{view.workspace}/{title}" for title in titles}
        if view.filling in ("", "tabs"):
            self.tried["tabs"][f"{view.workspace}/{view.tab if view.tab in titles else titles[0]}"] += 1

    def _tabs(self, workspace):
        shared = (tab for one in self.app.bench.features for tab in one.shared_tabs())
        return [*(one.title for one in (*workspace.tabs(), *shared)), "Problems"]

    def wait(self, seconds):
        """Some work takes minutes, and a simulation that plays never settles."""
        deadline = time.monotonic() + seconds
        while not (self.app.settled or self.session.playback.playing) and time.monotonic() < deadline:
            time.sleep(0.02)
            self._frames(1)

    def _rare(self, kind, choices, name=str):
        """What has seldom been on offer is taken while it is."""
        names = list(map(name, choices))
        self._offered[kind].update(set(names))
        weights = [(1 + self.tried[kind][one]) ** -4 / self._offered[kind][one] for one in names]
        return self.chance.choices(choices, weights)[0]

    def _anywhere(self):
        return self.chance.uniform(0, RIGHT), self.chance.uniform(0, BOTTOM)

    def _within(self, state):
        (left, top), (width, height) = state["rect_min"], state["rect_size"]
        x, y = left + self.chance.random() * width, top + self.chance.random() * height
        return min(max(x, 0), RIGHT), min(max(y, 0), BOTTOM)

    def _control(self):
        """A spot on a control that is in view, and in the dialog if one is open."""
        controls = under(self.app._floating._children) or MOUNTED.values()
        handled = (one for one in controls if one.element.on or one.element.commit or one.element.pointer)
        states = {one: self.ui.dpg.get_item_state(one.item) for one in handled}
        in_view = [one for one, state in states.items() if state.get("visible") and "rect_min" in state]
        if not in_view or self.chance.random() < 0.1:
            return self._anywhere()
        self.known["controls"] |= set(map(control_of, in_view))
        chosen = self._rare("controls", in_view, control_of)
        self.tried["controls"][control_of(chosen)] += 1
        self.trail.append(chosen.element.name or control_of(chosen))
        return self._within(states[chosen])

    def _on_canvas(self):
        """Half of the spots are on someone, since several tools work on nothing else."""
        if self.session.project.entities and self.chance.random() < 0.5:
            x, y = self.ui.at(*self.chance.choice(self.session.project.entities).position[:2])
            left, top, width, height = self.ui.box("canvas")
            if left < x < left + width and top < y < top + height:
                return x, y
        return self.ui.on("canvas", self.chance.random(), self.chance.random())

    def click(self):
        self.ui.click(self._control(), holding=self.chance.choice([None] * 10 + ["ctrl", "shift"]))
        if self.app.inputs.typing and not isinstance(self.session.dialogs.current, FilePicker):
            self.type()

    def type(self):
        self.trail.append(word := self.chance.choice(WORDS))
        self.ui.search(word)

    def right_click(self):
        is_on_canvas = self.ui.has("canvas") and self.chance.random() < 0.5
        self.ui.click(self._on_canvas() if is_on_canvas else self._control(), button=3)

    def drag(self):
        self.ui.drag(self._control(), self._anywhere(), button=self.chance.choice([1, 1, 1, 3]))

    def wheel(self):
        self.ui.wheel(self._control(), self.chance.choice((-3, 2)))

    def key(self):
        self.trail.append(key := self.chance.choice(KEYS))
        self.ui.key(key)

    def act(self):
        """As its row in a menu does. Clicks reach the menus too, but few of their rows."""
        self.app.inputs.commit_typing()
        self.app.guarded(self._rare("actions", [one for one in self.app.actions if one.enabled()], name_of).run)
        self._frames(3)

    def select(self):
        """Many actions need a certain kind of thing to be selected."""
        project = self.session.project
        paths = [*(path for path, _ in groups.everything(project)), *project.items()]
        paths += [path[:-1] for path, _, _ in walk(project) if path[-1] == "id" and owner_of(path)]
        if paths:
            section = self.chance.choice(sorted({path[0] for path in paths}))
            self.trail.append(path := self.chance.choice([path for path in paths if path[0] == section]))
            self.app.guarded(partial(self.session.reveal, path))
            self._frames(2)

    def drag_in_play(self):
        """Movement that is dragged in is no edit, and has its own actions."""
        self.app.guarded(partial(self.app.bench.canvas.use, "select"))
        self.app.guarded(partial(self.session.playback.step, 1))
        self.ui.key(self.chance.choice(["space", "Escape"]))
        if self.ui.has("canvas"):
            self.ui.drag(self._on_canvas(), self._on_canvas())

    def go_to_tab(self):
        tabs = [f"{name}/{title}" for name, one in self.app.bench.workspaces.items() for title in self._tabs(one)]
        self.trail.append(tab := self._rare("tabs", tabs))
        workspace, title = tab.split("/")
        self.app.guarded(partial(self.session.show_workspace, workspace))
        self.app.guarded(partial(self.session.view.toggle_filling, self.chance.choice(["", "", "", "tabs"])))
        self._frames(2)
        if self.ui.has(f"tab/{title}"):
            self.ui.click(f"tab/{title}")
            self.wait(0.5)

    def use_tool(self):
        self.app.guarded(partial(self.session.view.toggle_filling, ""))
        self._frames(2)
        self.trail.append(tool := self._rare("tools", list(self.app.bench.canvas.tools)))
        if self.ui.has(f"tool/{tool}"):
            self.ui.click(f"tool/{tool}")
        for _ in range(self.chance.choice([1, 1, 3])):
            if self.ui.has("canvas") and not self.session.dialogs.current:
                self.tried["tools"][self.session.view.tool] += 1
                start = self._on_canvas()
                self.ui.drag(start, self.chance.choice([start, self._on_canvas(), self._on_canvas()]))

    def answer_picker(self):
        """It never browses, so it stays in its folder."""
        picker = self.session.dialogs.current
        files = sorted(one for one in self.folder.iterdir() if one.suffix in picker.suffixes)
        if isinstance(picker, FolderPicker):
            path = self.folder / "class"
        elif picker.saving:
            path = self.folder / f"saved_{self.chance.randrange(3)}{picker.suffixes[0]}"
        else:
            fitting = [one for one in files if one.stem in picker.title.lower().split()]
            path = self.chance.choice(fitting if fitting and self.chance.random() < 0.8 else files)
        self.trail.append(f"{picker.title}: {path.name}")
        self._frames(2)
        picker.name = str(path)
        for _ in range(2):  # The second agrees to replace a file.
            if self.session.dialogs.current is picker:
                self.app.guarded(picker._accept)
        if self.session.dialogs.current is picker:
            picker.close()
        self._frames(2)
        self.wait(2)

    def step(self, is_first):
        """The first goes to a tab, since some are there for only a few projects."""
        moves = {self.click: 10, self.drag: 2, self.key: 2, self.wheel: 1}
        if isinstance(self.session.dialogs.current, FilePicker):
            moves = {self.answer_picker: 1}
        elif not (self.session.dialogs.current or self.app.inputs.list_is_open):
            moves |= {self.act: 7, self.go_to_tab: 2, self.use_tool: 2, self.right_click: 2}
            moves |= {self.select: 2, self.drag_in_play: 1}
            moves = {self.go_to_tab: 1} if is_first else moves
        self._count_circumstances()
        move = self.chance.choices(list(moves), list(moves.values()))[0]
        self.trail.append(move.__name__)
        move()
        self.wait(self.chance.choice([0, 0, 0.3]))
        self._check_items()
        if id(project := self.session.project) not in self._states:
            self._states[id(project)] = project, to_text(project)

    def _count_circumstances(self):
        project, camera = self.session.project, self.session.viewport.camera
        found = {"a recording": self.session.shown.recording, "floors": camera.cut, "libraries": project.libraries}
        self.tried["steps"].update(name for name, present in found.items() if present)

    def _check_items(self):
        for mounted in under(self.app._main._children):
            assert MOUNTED.get(mounted.item) is mounted, f"{control_of(mounted)} is lost after {self.trail[-12:]}"

    def check_history(self):
        """Each state can be shown again, is still what it was and reads back, and redo leads to where undo began."""
        self.app.inputs.commit_typing()
        self.session.dialogs.close()
        session, document, back = self.session, self.session.document, 0
        self._frames(2)
        last, actions = session.project.in_scenario(None), {one.title: one for one in self.app.actions}
        while document.undo_label and back < 30:
            self.trail.append(f"undo {document.undo_label}")
            self.app.guarded(actions["Undo"].run)
            self._frames(1)
            back += 1
        for _ in range(back):
            self.app.guarded(actions["Redo"].run)
        self._frames(1)
        try:
            assert to_text(session.project.in_scenario(None)) == to_text(last), "redo led elsewhere"
            for project, text in self._states.values():
                assert to_text(project) == text, "an earlier state has changed"
                assert to_text(from_text(Project, text)) == text, "a state does not read back"
        except Exception:
            self._note_fault()
        self._states.clear()

    def tidy(self):
        """Some switches hide much of the window, and a game would run on."""
        if (game := self.app.bench.feature(Recordings).game)._process is not None:
            process, game._process = game._process, None
            process.kill()
            process.wait()
        self.session.dialogs.close()
        self.app.inputs.close_list(self.app._root)
        self.session.view.presenting = False
        self.session.preferences.change(scale=1.0, keys={}, panes={})
        self.app.window.reset_layout()

    def missed(self):
        return {kind: sorted(names - self.tried[kind].keys()) for kind, names in self.known.items()}

    def report(self):
        lines = []
        for kind, names in self.missed().items():
            missed = f"; missed {', '.join(names)}" if names and kind != "controls" else ""
            lines.append(f"{kind}: {len(self.known[kind]) - len(names)} of {len(self.known[kind])}{missed}")
        return "\n".join([*lines, *(f"steps with {name}: {count}" for name, count in self.tried["steps"].items())])
