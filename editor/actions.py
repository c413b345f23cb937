"""The one table of actions. Menus, shortcuts and the help sheet are all read from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..model.picture.composition import OVERLAYS
from ..model.project.entities import PlacedEntity
from ..projects import examples, title_of
from . import commands, editing
from .engine import Engine
from .files import configs, exports, films, imports, projects, tables
from .palette import open_palette
from .panels.help import HelpSheet
from .panels.window import Window
from .session import Session
from .settings import SCALES
from .tasks import attempt
from .tools.expecting import EXPECTATION_KINDS
from .tuning.fit_dialog import start_fit


@dataclass(frozen=True, eq=False)
class Action:
    menu: str  # "File", or "File/Open an example" for a submenu; empty for a key alone
    title: str
    run: Callable[[], object]
    usual_keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str | None] = lambda: None  # added to the title, as in "Undo move"
    starts_group: bool = False
    keys: tuple[
        str, ...
    ] = ()  # the usual ones, or the user's own. Of two actions with one key, the first enabled runs.

    @property
    def can_be_bound(self) -> bool:
        return "/" not in self.menu


def build_actions(session: Session, engine: Engine, window: Window) -> list[Action]:
    table, own = _Table(session, engine, window), session.settings.keys
    for action in [*table.file(), *table.edit(), *table.view(), *table.query(), *table.simulate(), *table.help()]:
        usual = tuple(key for key in action.usual_keys if key not in own.values())
        keys = tuple(filter(None, [own[action.title]])) if action.can_be_bound and action.title in own else usual
        table.actions.append(replace(action, keys=keys))
    return table.actions


class _Table:
    def __init__(self, session: Session, engine: Engine, window: Window) -> None:
        self.session, self.engine, self.window = session, engine, window
        self.actions: list[Action] = []

    def on(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(command, self.session, *arguments)

    def has_points(self) -> bool:
        return self.session.trace is not None

    def _switch(self, menu: str, title: str, name: str, *keys: str, starts_group: bool = False) -> Action:
        """For a flag of the session, or else of the user's settings."""
        session = self.session

        def state() -> bool:
            return getattr(session if hasattr(session, name) else session.settings, name)

        def flip() -> None:
            if hasattr(session, name):
                setattr(session, name, not state())
            else:
                session.prefer(session.settings.changed(**{name: not state()}))

        return Action(menu, title, flip, keys, checked=state, starts_group=starts_group)

    def _templates(self, menu: str, section: str) -> list[Action]:
        entries = commands.from_templates(self.session, section)[1:]
        return [Action(f"{menu}/New from a template", entry.title, entry.run) for entry in entries]

    def file(self) -> list[Action]:
        session, engine, on, has_points = self.session, self.engine, self.on, self.has_points

        def save_picture() -> None:
            if session.evaluation is not None:
                tables.export_picture(session, engine.shot(session.evaluation))

        return [
            Action("File", "New", on(projects.new_project), ("Ctrl+N",)),
            Action("File", "Open…", on(projects.open_project), ("Ctrl+O",)),
            *(
                Action("File/Open a recent file", name, on(projects.open_recent, Path(name)))
                for name in session.settings.recent
            ),
            *(
                Action("File/Open an example", title_of(path), on(projects.open_example, path))
                for path in examples().values()
            ),
            Action(
                "File",
                "Reload from disk",
                on(attempt, "It was not reloaded", on(projects.reload)),
                enabled=lambda: session.document.path,
            ),
            Action("File", "Save", on(projects.save), ("Ctrl+S",), starts_group=True),
            Action("File", "Save as…", on(projects.save_as), ("Ctrl+Shift+S",)),
            Action("File", "Import a level…", on(imports.import_project), ("Ctrl+I",), starts_group=True),
            Action(
                "File", "Import it again", on(imports.import_again), ("Ctrl+R",), lambda: session.project.editor.source
            ),
            Action("File", "Choose a backdrop…", on(imports.choose_backdrop)),
            Action("File", "Open a config into this project…", on(configs.merge_config)),
            Action(
                "File",
                "Export JSON…",
                lambda: setattr(session, "dialog", exports.ExportDialog(session)),
                ("Ctrl+E",),
                starts_group=True,
            ),
            Action("File", "Save heatmap as PNG…", save_picture, enabled=lambda: engine.picture),
            Action("File/Save an animated GIF", "Of the query, stage by stage…", on(films.save_stages, engine)),
            Action("File/Save an animated GIF", "Of the simulation…", on(films.save_simulation, engine)),
            Action(
                "File/Save an animated GIF", "Of the training run…", on(films.save_training, self.window.neuro.training)
            ),
            Action("File", "Save points as CSV…", on(tables.export_points), enabled=has_points),
            Action("File", "Save navgraph as GraphML…", on(tables.export_navgraph)),
            Action("File", "Quit", on(projects.quit_editor), ("Ctrl+Q",), starts_group=True),
        ]

    def edit(self) -> list[Action]:
        session, on, canvas = self.session, self.on, self.window.canvas

        def history(title: str, *keys: str) -> Action:
            def label() -> str | None:
                return getattr(session.document, f"{title.lower()}_label")

            def step() -> None:
                session.step_history(getattr(session.document, title.lower()))

            return Action("Edit", title, step, keys, label, detail=label)

        def paste() -> None:
            nodes = self.window.workspace.nodes
            editing.paste(session, canvas.pointed_spot(), nodes.paste_place() if nodes else ())

        def on_entity() -> bool:
            return isinstance(session.selected, PlacedEntity)

        return [
            history("Undo", "Ctrl+Z"),
            history("Redo", "Ctrl+Y", "Ctrl+Shift+Z"),
            Action("Edit", "History…", on(editing.show_history), ("Ctrl+H",)),
            Action("Edit", "Cut", on(editing.cut), ("Ctrl+X",), on(editing.can_copy), starts_group=True),
            Action("Edit", "Copy", on(editing.copy), ("Ctrl+C",), on(editing.can_copy)),
            Action("Edit", "Paste", paste, ("Ctrl+V",)),
            Action("Edit", "Duplicate", on(editing.duplicate), ("Ctrl+D",), on(editing.can_duplicate)),
            Action("Edit", "Rename", on(editing.start_renaming), ("F2",), on(editing.can_edit)),
            Action("Edit", "Delete", on(editing.delete), ("Delete", "Backspace"), on(editing.can_edit)),
            Action("Edit", "Select all", on(editing.select_all), ("Ctrl+A",), starts_group=True),
            Action("Edit", "Cancel or deselect", canvas.escape, ("Esc",)),
            self._switch("Edit", "Snap", "snap", "S"),
            self._switch("Edit", "Lock the level", "level_locked", "Ctrl+L"),
            Action("Edit", "Make it self", on(commands.toggle_role, "agent"), enabled=on_entity, starts_group=True),
            Action("Edit", "Make it the target", on(commands.toggle_role, "target"), enabled=on_entity),
            Action("Edit", "New context", on(commands.new_context)),
            Action("", "Finish the outline", canvas.finish, ("Enter",)),
            *(
                Action(
                    "",
                    f"Nudge {key.lower()}{' by a metre' * far}",
                    on(editing.nudge, way, far),
                    ("Shift+" * far + key,),
                    on(editing.can_nudge),
                )
                for far in (False, True)
                for key, way in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}.items()
            ),
            *(
                Action("", f"{tool.title} tool", partial(canvas.use, name), (tool.key,))
                for name, tool in canvas.tools.items()
            ),
        ]

    def view(self) -> list[Action]:
        session = self.session

        def overlay(name: str, key: str) -> Action:
            def flip() -> None:
                session.overlays ^= {name}

            return Action(
                "View",
                OVERLAYS[name],
                flip,
                (key,),
                checked=lambda: name in session.overlays,
                starts_group=name == "navgraph",
            )

        def scaled(scale: float) -> Action:
            choose = partial(session.prefer, session.settings.changed(scale=scale))
            return Action(
                "View/Interface scale", SCALES[scale], choose, checked=lambda: session.settings.scale == scale
            )

        def zoom(factor: float) -> None:
            session.viewport.look(session.camera.zoomed(factor, (session.camera.width / 2, session.camera.height / 2)))

        return [
            Action("View", "Frame all", lambda: session.viewport.frame(), ("Home",)),
            Action(
                "View", "Frame the selection", self.on(editing.frame_selection), ("F",), self.on(editing.has_things)
            ),
            Action("View", "Zoom in", partial(zoom, 1.5), ("PageUp",)),
            Action("View", "Zoom out", partial(zoom, 1 / 1.5), ("PageDown",)),
            *map(overlay, OVERLAYS, "GNIK"),
            self._switch("View", "Light theme", "light", starts_group=True),
            *map(scaled, SCALES),
            self._switch("View", "Presentation mode", "presenting", "F5"),
            Action("View", "Reset the layout", self.window.reset_layout),
        ]

    def query(self) -> list[Action]:
        session, on, window, has_points = self.session, self.on, self.window, self.has_points

        def add_node() -> None:
            if window.workspace.nodes is not None:
                window.workspace.nodes.add_menu()

        return [
            Action("Query", "New query", on(commands.new_query)),
            *self._templates("Query", "queries"),
            Action("Query", "Add a node…", add_node, ("Shift+A",), lambda: window.workspace.nodes),
            Action("Query", "Mute the node", on(editing.toggle_mute), ("M",), on(editing.can_mute)),
            Action("Query", "Previous stage", on(commands.step_stage, -1), (",",), has_points, starts_group=True),
            Action("Query", "Next stage", on(commands.step_stage, 1), (".",), has_points),
            Action("Query", "Freeze the result", on(commands.freeze), enabled=has_points, starts_group=True),
            Action("Query", "Try another seed", on(commands.reseed)),
            *(
                Action(
                    "Query",
                    f"Expect: {title.lower()}",
                    partial(window.canvas.ask_for, kind),
                    starts_group=kind == "inside",
                )
                for kind, (title, _) in EXPECTATION_KINDS.items()
            ),
            Action(
                "Query",
                "Fit the weights…",
                lambda: start_fit(session, ("queries", session.query or "")),
                enabled=lambda: session.query,
            ),
        ]

    def simulate(self) -> list[Action]:
        session, on = self.session, self.on

        def step(ticks: int) -> None:
            session.playback.step(session.project, ticks)

        def has_takes() -> bool:
            return session.playback.has_takes

        return [
            Action("Simulate", "Play or pause", on(commands.toggle_play), ("Space",)),
            Action("Simulate", "One tick on", partial(step, 1), ("Right",)),
            Action("Simulate", "One tick back", partial(step, -1), ("Left",)),
            Action("Simulate", "Back to the start", lambda: session.playback.rewind(), ("Shift+Left",)),
            Action(
                "Simulate", "Keep dragged movement as routes", on(commands.keep_takes), (), has_takes, starts_group=True
            ),
            Action("Simulate", "Discard dragged movement", on(commands.discard_takes), enabled=has_takes),
            Action("Simulate", "New selector", on(commands.new_selector), starts_group=True),
            *self._templates("Simulate", "selectors"),
            *(Action("Simulate", entry.title, entry.run) for entry in commands.new_controllers(session)),
            Action(
                "Simulate",
                "Fit the stickiness…",
                lambda: start_fit(session, ("selectors", session.selector or "")),
                enabled=lambda: session.selector,
                starts_group=True,
            ),
            Action("Simulate", "Save the history as CSV…", on(tables.export_history), enabled=lambda: session.history),
        ]

    def help(self) -> list[Action]:
        session, window = self.session, self.window
        return [
            Action("Help", "Start screen", window.show_start_screen),
            *(Action("Help/Lessons", entry.title, entry.run) for entry in window.guide.entries()),
            Action("Help", "Open a lesson file…", window.guide.open_file),
            Action(
                "Help", "Find a command…", lambda: open_palette(session, self.actions), ("Ctrl+P",), starts_group=True
            ),
            Action(
                "Help", "Mouse and keys", lambda: setattr(session, "dialog", HelpSheet(session, self.actions)), ("F1",)
            ),
        ]
