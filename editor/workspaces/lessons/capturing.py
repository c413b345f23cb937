"""Turning what the teacher has on screen, points at and does into the parts of a step."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import dearpygui.dearpygui as dpg

from ....model.declare.errors import InputError, JsonPath
from ....model.declare.tree import to_json, value_at
from ....model.neuro.controller import NetworkController
from ....model.picture.overlay import LEGEND_WIDTH
from ....model.project.project import Project
from ....model.world.units import XY, Box
from ....widgets.view import Mounted, mounted_with
from ...panels.workspace import Workbench
from ...state.viewport import Viewport
from ..neuro.workspace import NeuroWorkspace
from .addresses import address_of, path_of
from .changes import changed_paths
from .goals import GOALS, Goal, count_like
from .highlight import ASIDE, PANES, box_on_screen, pane_of
from .pointing import CONTROLS, TARGETS, Place, Target
from .showing import STAGES, Showing

MOST_CHANGES = 20
# These hold other things, and a ring round one would point at nothing.
_HOLDERS = (*PANES, "nodes")
_OWN = ("writer/", "splitter/")


def showing_now(bench: Workbench) -> Showing:
    """What a lesson cannot name, such as a selected expectation, is left out."""
    session, project, neuro = bench.session, bench.session.project, bench.feature(NeuroWorkspace)
    heatmap, workspace = session.heatmap, session.view.workspace
    facts: dict[str, Any] = {
        "workspace": workspace,
        "tab": session.view.tab or bench.workspace.tabs()[0].title,
        "query": session.shown.query,
        "agent": session.shown.agent,
        "selector": session.shown.selector if workspace == "targets" else None,
        "select": address_of(project, session.selection.path) or None,
        "time": session.playback.time or None,
        "pin": heatmap.pin and [round(one, 2) for one in heatmap.pin[:2]],
        "area": _area(session.viewport),
        "cut": session.viewport.stored_cut(),
        "layout": None if session.viewport.layout == "plan" else session.viewport.layout,
    }
    if workspace == "queries" and heatmap.stage.kind in STAGES:
        is_of_a_test = heatmap.stage.kind in ("filter", "score")
        facts |= {"stage": heatmap.stage.kind, "option": heatmap.option}
        facts["test"] = heatmap.stage.test if is_of_a_test else None
    if bench.workspace is neuro and neuro.controller is not None:
        facts["controller"] = session.shown.controller
        facts["inputs"] = None if neuro.probe.agent_state else neuro.probe.inputs(neuro.controller)
    showing = Showing()
    for key, value in facts.items():
        with suppress(InputError):
            (wider := showing.changed(**{key: value})).verify(project)
            showing = wider
    return showing


def _area(viewport: Viewport) -> list[float] | None:
    """The box whose framing gives the present view. Framing leaves a margin, so it is less than all that is seen."""
    if viewport.box is not None or viewport.as_stored() is None:
        return viewport.box and [round(float(one), 2) for one in viewport.box]
    camera = viewport.camera
    seen = camera.to_level([(0, 0), (camera.width, camera.height)])
    framed = camera.framing((*seen.min(axis=0), *seen.max(axis=0)), aside=LEGEND_WIDTH)
    corners = camera.to_level(framed.to_pixels(seen)).round(2)
    return [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]


def target_at(bench: Workbench, pixel: XY) -> Target | None:
    """The smallest thing under a pixel, by the most lasting of its names."""
    under = [(box, one) for one in mounted_with("name") if (box := _box_under(one, pixel))]
    if not under:
        return None
    _, mounted = min(under, key=lambda found: (found[0][2] - found[0][0]) * (found[0][3] - found[0][1]))
    for data in _names_for(bench, mounted, pixel):
        with suppress(InputError):
            target = TARGETS.parse(data)
            place = target.place(bench)
            if place and (box := box_on_screen(place)) and _covers(box, pixel):
                return target
    return None


def _covers(box: Box, pixel: XY) -> bool:
    return box[0] <= pixel[0] <= box[2] and box[1] <= pixel[1] <= box[3]


def _box_under(mounted: Mounted, pixel: XY) -> Box | None:
    name, state = mounted.element.name, dpg.get_item_state(mounted.item)
    if name in _HOLDERS or name.startswith(_OWN) or "rect_min" not in state or not state.get("visible", True):
        return None
    box = box_on_screen(Place(mounted))
    return box if box and _covers(box, pixel) else None


def _names_for(bench: Workbench, mounted: Mounted, pixel: XY) -> Iterator[dict[str, Any]]:
    session, name = bench.session, mounted.element.name
    left, top, _, _ = box_on_screen(Place(mounted)) or (0, 0, 0, 0)
    inside = pixel[0] - left, pixel[1] - top
    if name == "canvas":
        yield from ({"item": f"entities/{one.id}"} for one in session.results.entities)
        yield {"spot": session.viewport.camera.to_level(inside).round(2).tolist()}
    grid = bench.feature(NeuroWorkspace).map.grid
    if name == "map" and grid is not None and (cell := grid.cell_at(inside)) is not None:
        yield {"inputs": grid.map.states[cell].tolist()}
    if name.startswith("tab/"):
        yield {"tab": name.removeprefix("tab/")}
    yield from ({"control": word} for word, known in CONTROLS.items() if known == name)
    of_node = re.sub("^node/|/(body|map|dial|words|badge|footer|removed)$", "", name)
    with suppress(InputError):
        yield {"item": address_of(session.project, path_of(session.project, of_node.rstrip("~?")))}
    pane = pane_of(mounted)
    yield {"element": name, "aside": pane is not None and pane.element.name in ASIDE}


def goals_since(bench: Workbench, project: Project, showing: Showing, now: Project) -> list[Goal]:
    """What a student could be asked to do: whatever the teacher has done since the step began, and training."""
    shown, paths = showing_now(bench), list(changed_paths(project, now))[:MOST_CHANGES]
    wanted = [goal for path in paths for goal in _goals_for(project, now, path)]
    for key, value in shown.fields().items():
        if value is not None and value != getattr(showing, key) and key not in ("area", "option", "test"):
            wanted.append({"showing": {key: value}})
    neuro = bench.feature(NeuroWorkspace)
    if bench.workspace is neuro and isinstance(network := neuro.controller, NetworkController):
        wanted += [{"trained": "one example"}, {"trained": "every example"}]
        wanted += [{"chooses": action, "inputs": neuro.probe.inputs(network)} for action in network.actions]
    goals = []
    for data in wanted:
        with suppress(InputError):
            (goal := GOALS.parse(data)).verify(project)
            goals.append(goal)
    return goals


def _goals_for(project: Project, now: Project, path: JsonPath) -> Iterator[dict[str, Any]]:
    address, before, after = address_of(project, path), value_at(project, path), value_at(now, path)
    if path[0] == "entities" and path[2:] == ("position",):
        name = value_at(now, path[:2]).id
        yield from ({"entity": name, "near": after, "within": metres} for metres in (1, 2, 5))
    elif isinstance(after, int | float) and not isinstance(after, bool):
        if isinstance(before, int | float):
            yield {"value": address, "min" if after > before else "max": after}
        if isinstance(after, float):
            slack = abs(after - before) / 5 if isinstance(before, int | float) else abs(after) / 10
            yield {"value": address, "min": round(after - slack, 6), "max": round(after + slack, 6)}
        else:
            yield {"value": address, "is": after}
    elif isinstance(after, tuple) and len(after) > len(before or ()):
        new = next((one for one in after if one not in (before or ())), after[-1])
        yield {"adds": to_json(new), "to": address, "count": count_like(to_json(new), before or ()) + 1}
    elif path[-1] not in ("layers", "examples"):
        yield {"value": address, "is": to_json(after, with_defaults=True)}
