"""The inspector's forms for the level: its shapes, its navgraph and its backdrop."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...model.declare.errors import JsonPath
from ...model.declare.hints import Hint, Number
from ...model.declare.words import counted
from ...model.importers.levels import may_have_art
from ...model.level import shapes
from ...model.level.level import Obstacle, OffMeshLink, Platform, Shape
from ...model.level.navgraphs import NAVIGATIONS, Link, MeshNavigation, Waypoint, WaypointNavigation
from ...model.project import node_edits
from ...model.project.waypoint_edits import NAVIGATION
from ...widgets import theme
from ...widgets.controls import combo
from ...widgets.form import Form
from ...widgets.menus import Entry
from ...widgets.view import Child
from ..files import imports, models
from ..state.session import Session
from ..tools.linking import generate_waypoints
from .owner import name_row, position_row
from .problem_rows import problem_rows

_METRES = Number("", unit="m", fixed=True)
SPACINGS = (1, 1.5, 2, 3, 5, 10, 25)


class LevelForms:
    def __init__(self, session: Session) -> None:
        self.session = session

    def level(self, form: Form) -> Iterator[Child]:
        session, editor = self.session, self.session.project.editor
        yield self._navgraph(form)
        yield form.heading("Level")
        yield form.fields(session.project.level, ("level",), ["bounds", "y_axis"])
        if editor.source is not None:
            file = editor.source.file
            yield form.action(f"Import {Path(file).name} again", partial(imports.import_again, session), file)
            if may_have_art(Path(file)) and not session.project.level.models:
                yield form.fields(editor, ("editor",), ["art_opacity"])
        yield form.labelled(
            Hint("Models", "A glTF file, an OBJ file or a Godot scene as the level's geometry, with all its floors."),
            form.switch("Add…", False, partial(models.add_model, session)),
        )
        yield form.labelled(
            Hint("Backdrop", "A picture under the level, to trace."),
            form.switch("Change…" if editor.backdrop else "Choose…", False, lambda: imports.choose_backdrop(session)),
            editor.backdrop
            and form.switch("Remove", False, lambda: session.change("Remove backdrop", ("editor", "backdrop"), None)),
        )
        yield editor.backdrop and form.nested().fields(
            editor.backdrop, ("editor", "backdrop"), ["corner", "width", "opacity"]
        )

    def _navgraph(self, form: Form) -> Iterator[Child]:
        session, navigation = self.session, self.session.project.level.navigation
        kinds = {kind: member.title for kind, member in NAVIGATIONS.members.items()}
        level, is_imported = session.project.level, isinstance(navigation, MeshNavigation) and bool(navigation.faces)
        if level.models and not is_imported:
            del kinds[MeshNavigation.kind]  # A mesh is made from drawn shapes only.
        hidden = {"edges_block_sight": not is_imported, "agent_height": not level.has_floors}
        hidden["edge_margin"] = not (is_imported and navigation.fields()["edges_block_sight"])
        hidden["max_slope"] = not (
            level.has_floors or level.platforms or is_imported or navigation.max_slope is not None
        )
        chooser = combo(
            kinds, navigation.kind, self._change_kind, width=int(form.room), name="navigation", tip=navigation.summary()
        )
        yield form.heading("Navgraph", chooser)
        yield form.fields(navigation, NAVIGATION, [key for key in navigation.slots() if not hidden.get(key)])
        if isinstance(navigation, WaypointNavigation):
            gaps = [spacing * max(2 * navigation.agent_radius, 1) for spacing in SPACINGS]
            spacings = [
                Entry(f"Every {spacing:g} m", partial(generate_waypoints, session, spacing)) for spacing in gaps
            ]
            clear = partial(session.change, "Clear waypoints", NAVIGATION, navigation.changed(nodes=(), links=()))
            yield form.labelled(
                Hint("Waypoints", "The Waypoint tool places and links them by hand."),
                form.switch("Generate…", False, lambda: session.dialogs.menu(spacings), "Replace them all"),
                form.switch("Clear", False, clear),
            )
        if session.results.evaluation is not None:
            graph = session.results.evaluation.world.graph
            cut = len(graph.geometry.level.navigation.fields().get("links", ())) - graph.edge_count
            words = f"{counted(graph.node_count, graph.nouns[0])} and {counted(graph.edge_count, graph.nouns[1])}."
            yield form.remark(
                words + (f" Obstacles cut {cut:,} more, shown in red." if cut > 0 else ""), name="navgraph/size"
            )

    def _change_kind(self, kind: str) -> None:
        session, old = self.session, self.session.project.level.navigation
        if kind == old.kind:
            return
        if kind == WaypointNavigation.kind:
            generate_waypoints(session, None)
            return
        session.change(
            "Change navgraph", NAVIGATION, node_edits.fresh(NAVIGATIONS.members[kind], session.project, (), old)
        )
        if lost := next((key for key in ("faces", "nodes") if old.fields().get(key)), None):
            session.dialogs.say(
                f"A level has one navgraph, so the {lost} of its {old.title.lower()} are gone. Undo brings them back."
            )

    def waypoint(self, form: Form, path: JsonPath, waypoint: Waypoint) -> Iterator[Child]:
        yield name_row(self.session, form, path, waypoint.id)
        yield position_row(self.session, form, path, waypoint), form.remark(waypoint.summary())

    def off_mesh_link(self, form: Form, path: JsonPath, link: OffMeshLink) -> Iterator[Child]:
        yield name_row(self.session, form, path, link.id)
        yield form.fields(link, path, ["from", "to", "open"])
        yield self.link(form, path, link)
        yield problem_rows(self.session, form, path)

    def link(self, form: Form, path: JsonPath, link: Link | OffMeshLink) -> Iterator[Child]:
        yield form.fields(link, path, ["one_way", "cost"])
        if link.one_way:
            turned = link.changed(**{"from": link.to, "to": link.from_})
            yield form.action("Turn it round", lambda: self.session.change("Turn link", path, turned))
        yield form.remark(link.summary())

    def shape(self, form: Form, path: JsonPath, shape: Shape) -> Iterator[Child]:
        session, half = self.session, (form.room - theme.GAP) / 2
        middle, size = shapes.centre(shape).round(3).tolist(), shapes.extent(shape).round(4).tolist()

        def moved(axis: int, to: float) -> None:
            offset = to - middle[axis]
            session.change("Move", path, shapes.moved(shape, (0, offset) if axis else (offset, 0)))

        def resized(axis: int, to: float) -> None:
            Number("", above=0).check(to)
            session.change("Resize", path, shapes.resized(shape, (size[0], to) if axis else (to, size[1])))

        yield name_row(self.session, form, path, shape.id)
        for label, values, change in (("Centre", middle, moved), ("Size", size, resized)):
            boxes = [
                form.number(_METRES, values[k], lambda to, k=k, run=change: run(k, to), half, f"{label}/{k}")
                for k in (0, 1)
            ]
            yield form.labelled(Hint(label, "In x and y."), boxes)
        if isinstance(shape, Platform):
            yield (
                form.fields(shape, path, ["ramp"])
                if shape.ramp
                else form.field((*path, "elevation"), _hint(shape, "elevation"), shape.elevation)
            )
        else:
            yield form.fields(shape, path, [key for key in shape.slots() if key not in ("id", "floor")])
        if session.project.level.has_floors:
            yield form.fields(shape, path, ["floor"])
        if isinstance(shape, Obstacle) and shape.holes:
            yield form.action(
                f"Fill {counted(len(shape.holes), 'hole')}", lambda: session.change("Fill holes", (*path, "holes"), ())
            )
        yield form.remark(
            "Drag a corner to reshape it (with Shift, a box may lose its right angles), a midpoint to add a corner,"
            " or the round handle to rotate. Right-click a corner to remove it."
        )


def _hint(shape: Shape, key: str) -> Hint:
    return shape.slots()[key].hint or Hint(key)
