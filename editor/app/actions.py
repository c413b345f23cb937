"""The table of actions: those that belong to no feature, with a place in each menu for those that do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...model.debugger.evaluation import Evaluation
from ...model.picture.composition import OVERLAYS
from ...model.project.entities import PlacedEntity
from ...model.world.units import Position
from ...projects import CAMPAIGN, examples, title_of
from ..commands import building, editing
from ..commands.action import Action
from ..commands.tasks import attempt
from ..files import configs, exports, films, game_world, imports, projects, tables
from ..panels.workspace import Workbench
from ..state.settings import SCALES
from .help import open_help
from .palette import open_palette
from .window import PANES, Window

_LAYOUTS = {"plan": "Plan", "both": "Plan and 3D view", "3d": "3D view"}


def build_actions(bench: Workbench, window: Window) -> list[Action]:
    table, own = _Table(bench, window), bench.session.preferences.settings.keys
    for action in [*table.file(), *table.edit(), *table.view(), *table.others(), *table.simulate(), *table.help()]:
        usual = tuple(key for key in action.usual_keys if key not in own.values())
        keys = tuple(filter(None, [own[action.title]])) if action.can_be_bound and action.title in own else usual
        table.actions.append(replace(action, keys=keys))
    return table.actions


class _Table:
    def __init__(self, bench: Workbench, window: Window) -> None:
        self.session, self.bench, self.window = bench.session, bench, window
        self.actions: list[Action] = []
        self._registered = [action for feature in bench.features for action in feature.actions()]

    def registered(self, *menus: str) -> list[Action]:
        return [action for action in self._registered if action.menu.partition("/")[0] in menus]

    def others(self) -> list[Action]:
        """A menu that only features fill, such as Query, stands between View and Simulate."""
        known = self.registered("File", "Edit", "", "View", "Simulate", "Help")
        return [action for action in self._registered if action not in known]

    def _preference(self, menu: str, title: str, name: str, *keys: str, starts_group: bool = False) -> Action:
        preferences = self.session.preferences
        checked = partial(preferences.is_on, name)
        return Action(menu, title, partial(preferences.toggle, name), keys, checked=checked, starts_group=starts_group)

    def on(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(command, self.session, *arguments)

    def file(self) -> list[Action]:
        session, engine, on = self.session, self.bench.engine, self.on

        reload = on(attempt, "It was not reloaded", on(projects.reload))

        def save_picture() -> None:
            if session.results.evaluation is not None:
                tables.export_picture(session, engine.shot(session.results.evaluation))

        return [
            Action("File", "New", on(projects.new_project), ("Ctrl+N",)),
            Action("File", "Open…", on(projects.open_project), ("Ctrl+O",)),
            Action("File", "Open a recording…", on(projects.open_recording), ("Ctrl+Shift+O",)),
            *(
                Action("File/Open a recent file", name, on(projects.open_recent, Path(name)))
                for name in session.preferences.settings.recent
            ),
            *(
                Action("File/Open an example", title_of(path), on(projects.open_example, path))
                for path in [*examples().values(), CAMPAIGN]
            ),
            Action("File", "Reload from disk", reload, enabled=lambda: session.document.path),
            Action("File", "Save", on(projects.save), ("Ctrl+S",), starts_group=True),
            Action("File", "Save as…", on(projects.save_as), ("Ctrl+Shift+S",)),
            Action("File", "Import a level…", on(imports.import_project), ("Ctrl+I",), starts_group=True),
            Action(
                "File", "Import it again", on(imports.import_again), ("Ctrl+R",), lambda: session.project.editor.source
            ),
            Action("File", "Choose a backdrop…", on(imports.choose_backdrop)),
            Action("File", "Open a config into this project…", on(configs.merge_config)),
            Action("File", "Export JSON…", on(exports.open_export), ("Ctrl+E",), starts_group=True),
            Action("File", "What the game supplies…", on(game_world.open_supplies)),
            Action("File", "Save heatmap as PNG…", save_picture, enabled=lambda: engine.picture),
            Action("File/Save an animated GIF", "Of the query, stage by stage…", on(films.save_stages, engine)),
            Action("File/Save an animated GIF", "Of the simulation…", on(films.save_simulation, engine)),
            *self.registered("File"),
            Action("File", "Save points as CSV…", on(tables.export_points), enabled=lambda: session.results.trace),
            Action("File", "Save navgraph as GraphML…", on(tables.export_navgraph)),
            Action("File", "Save the level for the C# sample…", on(tables.export_sample_level)),
            Action("File", "Quit", on(projects.quit_editor), ("Ctrl+Q",), starts_group=True),
        ]

    def edit(self) -> list[Action]:
        session, on, canvas, view = self.session, self.on, self.bench.canvas, self.session.view

        def history(title: str, *keys: str) -> Action:
            def label() -> str | None:
                return getattr(session.document, f"{title.lower()}_label")

            def step() -> None:
                session.step_history(getattr(session.document, title.lower()))

            return Action("Edit", title, step, keys, label, detail=label)

        def paste() -> None:
            nodes = self.bench.workspace.nodes
            editing.paste(session, canvas.pointed_spot(), nodes.paste_place() if nodes else ())

        def on_entity() -> bool:
            return isinstance(session.selection.item, PlacedEntity)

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
            self._preference("Edit", "Snap", "snap", "S"),
            Action("Edit", "Lock the level", view.toggle_lock, ("Ctrl+L",), checked=lambda: view.level_locked),
            Action("Edit", "Make it self", on(building.toggle_role, "agent"), enabled=on_entity, starts_group=True),
            Action("Edit", "Make it the target", on(building.toggle_role, "target"), enabled=on_entity),
            Action("Edit", "New context", on(building.new_context)),
            *self.registered("Edit", ""),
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
        session, view = self.session, self.session.view

        def overlay(name: str, key: str) -> Action:
            flip, first = partial(view.toggle_overlay, name), name == "navgraph"
            enabled = has_floors if name == "footing" else lambda: True
            return Action(
                "View", OVERLAYS[name], flip, (key,), enabled, checked=lambda: name in view.overlays, starts_group=first
            )

        def layout(name: str, title: str, key: str) -> Action:
            def is_chosen() -> bool:
                return session.viewport.layout == name

            return Action(
                "View",
                title,
                lambda: session.viewport.lay_out(name),
                (key,),
                checked=is_chosen,
                starts_group=name == "plan",
            )

        def has_floors() -> bool:
            return session.viewport.camera.cut is not None

        def floor_of(what: str, key: str, position_in: Callable[[Evaluation], Any]) -> Action:
            def position() -> Position | None:
                found = position_in(session.results.evaluation) if session.results.evaluation and has_floors() else None
                return None if found is None else tuple(found)

            def go() -> None:
                session.viewport.show_storey_of(position() or ())

            return Action("View", f"The floor of {what}", go, (key,), position)

        def scaled(scale: float) -> Action:
            choose = partial(session.preferences.change, scale=scale)
            is_chosen = session.preferences.settings.scale == scale
            return Action("View/Interface scale", SCALES[scale], choose, checked=lambda: is_chosen)

        return [
            Action("View", "Frame all", lambda: session.viewport.frame(), ("Home",)),
            Action(
                "View", "Frame the selection", self.on(editing.frame_selection), ("F",), self.on(editing.has_things)
            ),
            Action("View", "Zoom in", lambda: session.viewport.zoom(1.5), ("PageUp",)),
            Action("View", "Zoom out", lambda: session.viewport.zoom(1 / 1.5), ("PageDown",)),
            *(layout(name, title, key) for (name, title), key in zip(_LAYOUTS.items(), "123", strict=True)),
            Action(
                "View",
                "One floor up",
                lambda: session.viewport.step_storey(1),
                ("Shift+PageUp",),
                has_floors,
                starts_group=True,
            ),
            Action("View", "One floor down", lambda: session.viewport.step_storey(-1), ("Shift+PageDown",), has_floors),
            floor_of("the agent", "Shift+Home", lambda evaluation: evaluation.agent_position),
            floor_of("the pick", "Shift+End", lambda evaluation: evaluation.pick_position),
            *map(overlay, OVERLAYS, [*"GNIK", "Shift+T", "Shift+W"]),
            Action("View", "Preview as the game", view.toggle_as_game, checked=lambda: view.as_game),
            self._preference("View", "Light theme", "light", starts_group=True),
            *map(scaled, SCALES),
            Action("View", "Presentation mode", view.toggle_presenting, ("F5",), checked=lambda: view.presenting),
            Action("View", "Expand the tabs", view.toggle_filling, ("F6",), checked=lambda: view.tabs_fill),
            Action("", "Expand the pane under the pointer", self.window.fill_from_pointer, ("Shift+Space",)),
            *(
                Action("View/Fill the window with", title, partial(view.toggle_filling, name))
                for name, title in PANES.items()
            ),
            Action("View", "Reset the layout", self.window.reset_layout),
            *self.registered("View"),
        ]

    def simulate(self) -> list[Action]:
        session, on = self.session, self.on

        def has_drags() -> bool:
            return session.playback.has_drags

        return [
            Action("Simulate", "Play or pause", lambda: session.playback.toggle(), ("Space",)),
            Action("Simulate", "One tick on", lambda: session.playback.step(1), ("Right",)),
            Action("Simulate", "One tick back", lambda: session.playback.step(-1), ("Left",)),
            Action("Simulate", "Back to the start", lambda: session.playback.rewind(), ("Shift+Left",)),
            Action(
                "Simulate", "Keep dragged movement as routes", on(building.keep_drags), (), has_drags, starts_group=True
            ),
            Action("Simulate", "Discard dragged movement", lambda: session.playback.discard_drags(), enabled=has_drags),
            *self.registered("Simulate"),
            Action(
                "Simulate",
                "Save the history as CSV…",
                on(tables.export_history),
                enabled=lambda: session.results.history,
            ),
        ]

    def help(self) -> list[Action]:
        return [
            Action("Help", "Start screen", self.window.show_start_screen),
            *self.registered("Help"),
            Action("Help", "Find a command…", self.on(open_palette, self.actions), ("Ctrl+P",), starts_group=True),
            Action("Help", "Mouse and keys", self.on(open_help, self.actions), ("F1",)),
        ]
