"""Pictures as PNG files, with no display."""

import io
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from ..debugger.evaluation import Evaluation, Request, path_to_pick, shown_attempt
from ..declare.errors import InputError, quoted
from ..declare.files import write_atomically
from ..declare.words import amount
from ..level.baker import Baker
from ..project.project import Project
from ..query.pipeline import run_query
from ..query.trace import Result
from ..scene import query_name, situation_of
from ..tuning.sweep_plans import Move
from ..tuning.sweeps import Sweep
from ..world.units import COORDINATE_LIMIT, XY
from . import colours, overlay
from .camera import Camera
from .composition import Shot, compose
from .cuts import Cut
from .entities import entity_marks
from .footings import footing_legend
from .marks import TEXT, shortened, text
from .orbit import OrbitCamera
from .pillow_marks import draw_marks
from .sweep_maps import chart_marks, sweep_layer

if TYPE_CHECKING:
    from ..level.world import LevelWorld

_LEGEND_COLUMN, _CAPTION_ROW, _CHART_ROW = 180, 30, 260


def render_query(
    project: Project,
    path: Path,
    query: str | None,
    agent: str | None,
    target: str | None,
    seed: int | None,
    params: Mapping[str, float],
    width: int,
    floor: float | None = None,
    orbit: XY | None = None,
) -> Result:
    """`floor` is a height on the storey to show, and `orbit` the yaw and pitch of a 3D view."""
    name, world = query_name(project, query), Baker().world(project.level)
    situation = situation_of(project, world, agent, target, seed)
    result = run_query(project.scope(), name, situation, params)
    shown = shown_attempt(result)
    roles = {role: entity and entity.id for role, entity in (("agent", situation.agent), ("target", situation.target))}
    request = Request(project.changed(preview=project.preview.changed(**roles)), name)
    walk = path_to_pick(shown.trace, situation, world) if shown and shown.trace else None
    if any(map(math.isnan, [floor or 0, *(orbit or ())])):
        raise InputError("the floor, the yaw and the pitch must be numbers")
    camera, top = OrbitCamera(yaw=orbit[0], pitch=orbit[1]) if orbit else Camera(), project.editor.cut
    if floor is not None:
        top = Cut.at_height(world, floor).top
    camera = replace(camera, cut=None if top is None else Cut(world, math.inf if top >= COORDINATE_LIMIT else top))
    save_png(Shot(Evaluation(request, world, result, shown, path=walk), camera), path, width)
    return result


def check_png_name(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError('the picture is a PNG, so its name must end in ".png"', source=str(path))


def save_png(shot: Shot, path: Path, width: int = 1400) -> None:
    """Save the shot's stage over the whole level, with the legend beside it and a caption."""
    request, shown = shot.evaluation.request, shot.evaluation.shown
    outcome = f"option {quoted(shown.name)} {shown.status.value}" if shown else "nothing was run"
    _write(_sheet(shot, f"{request.query or request.project.name}: {outcome}", width), path)


def save_sweep_png(sweep: Sweep, world: "LevelWorld", show: str, path: Path, width: int = 1400) -> None:
    """Save one of a sweep's maps. A varied number also gets a chart."""
    plan, change = sweep.plan, sweep.plan.change
    shot = Shot(Evaluation(Request(plan.project, plan.query), world), Camera(), layer=sweep_layer(sweep, show))
    if isinstance(change, Move):
        _write(_sheet(shot, f"{plan.query}, with {change.entity} at each spot", width), path)
        return
    level = _sheet(shot, f"{plan.query}, as {change.label} goes from {change.low:g} to {change.high:g}", width)
    sheet = Image.new("RGBA", (width, level.height + _CHART_ROW), colours.VOID)
    chart = sheet.crop((0, 0, width, _CHART_ROW))
    draw_marks(chart, chart_marks(sweep, show, (10, 0), (width - 12, _CHART_ROW - 10)))
    sheet.paste(level)
    sheet.paste(chart, (0, level.height))
    _write(sheet, path)


def _sheet(shot: Shot, caption: str, width: int) -> Image.Image:
    project, moment = shot.evaluation.request.project, shot.evaluation.request.moment
    xmin, ymin, xmax, ymax = project.level.bounds
    inner = width - _LEGEND_COLUMN
    height = int(min(max(inner * (ymax - ymin) / (xmax - xmin), 220), 1.5 * inner))
    look = {"y_up": project.level.y_axis == "up", "density": 1.0, "light": False, "moving": False}
    camera = replace(shot.camera, width=inner, height=height, **look)
    camera = camera.on(shot.evaluation.world, shot.evaluation.agent_position)
    if isinstance(camera, OrbitCamera):
        camera = replace(camera, height=(height := inner * 2 // 3)).framing(None)
    else:
        camera = camera.framing(project.level.bounds)
    if camera.cut and math.isfinite(camera.cut.top):
        caption += f"  ·  cut at {amount(camera.cut.top, 'm')}"
    picture = compose(replace(shot, camera=camera))
    level = Image.fromarray(picture.image)
    entities = entity_marks(project, camera, moment and moment.situation).marks
    draw_marks(level, [*picture.marks, *entities, *overlay.scale_marks(camera)])

    sheet = Image.new("RGBA", (width, height + _CAPTION_ROW), colours.VOID)
    sheet.paste(level, (_LEGEND_COLUMN, _CAPTION_ROW))
    caption = shortened(caption, width - 40, TEXT + 3)
    legend = overlay.legend_marks(picture.layer, (10, sheet.height - 10)) if picture.layer else ()
    footing = footing_legend((10, _CAPTION_ROW + 14)) if picture.explains_footing else ()
    draw_marks(sheet, [text((20, 22), caption, size=TEXT + 3), *legend, *footing])
    return sheet


def _write(sheet: Image.Image, path: Path) -> None:
    check_png_name(path)
    data = io.BytesIO()
    sheet.convert("RGB").save(data, "PNG")
    write_atomically(path, data.getvalue())
