"""Pictures as PNG files, with no display."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from ..debugger.evaluation import Evaluation, Request, path_to_pick, shown_attempt
from ..declare.errors import InputError, quoted
from ..declare.files import write_atomically
from ..navigation.worlds import world_of
from ..project.project import Project
from ..query.pipeline import run_query
from ..query.trace import Result
from ..scene import query_name, situation_of
from . import colours, overlay
from .camera import Camera
from .composition import Shot, compose
from .marks import TEXT, Block, Dot, Line, Mark, Patch, Text, font, shortened, text

_LEGEND_COLUMN, _CAPTION_ROW = 180, 30


def render_query(
    project: Project,
    path: Path,
    query: str | None,
    agent: str | None,
    target: str | None,
    seed: int | None,
    params: Mapping[str, float],
    width: int,
) -> Result:
    name, world = query_name(project, query), world_of(project.level)
    situation = situation_of(project, world, agent, target, seed)
    result = run_query(project.library(), name, situation, params)
    shown = shown_attempt(result)
    roles = {role: entity and entity.id for role, entity in (("agent", situation.agent), ("target", situation.target))}
    request = Request(project.changed(preview=project.preview.changed(**roles)), name)
    walk = path_to_pick(shown.trace, situation) if shown and shown.trace else None
    save_png(Shot(Evaluation(request, world, result, shown, path=walk), Camera()), path, width)
    return result


def save_png(shot: Shot, path: Path, width: int = 1400) -> None:
    """The shot's stage over the whole level, with the legend beside it and a caption."""
    if path.suffix.lower() != ".png":
        raise InputError('the picture is a PNG, so its name must end in ".png"', source=str(path))
    project, shown = shot.evaluation.request.project, shot.evaluation.shown
    moment = shot.evaluation.request.moment
    xmin, ymin, xmax, ymax = project.level.bounds
    inner = width - _LEGEND_COLUMN
    height = int(min(max(inner * (ymax - ymin) / (xmax - xmin), 220), 1.5 * inner))
    camera = Camera(width=inner, height=height, y_up=project.level.y_axis == "up").framing(project.level.bounds)
    picture = compose(replace(shot, camera=camera))
    level = Image.fromarray(picture.image)
    draw_marks(
        level,
        [
            *picture.marks,
            *overlay.entity_marks(project, camera, moment and moment.situation),
            *overlay.scale_marks(camera),
        ],
    )

    sheet = Image.new("RGBA", (width, height + _CAPTION_ROW), colours.VOID)
    sheet.paste(level, (_LEGEND_COLUMN, _CAPTION_ROW))
    outcome = f"option {quoted(shown.name)} {shown.status.value}" if shown else "nothing was run"
    caption = shortened(f"{shot.evaluation.request.query or project.name}: {outcome}", width - 40, TEXT + 3)
    legend = overlay.legend_marks(picture.layer, (10, sheet.height - 10)) if picture.layer else ()
    draw_marks(sheet, [text((20, 22), caption, size=TEXT + 3), *legend])
    data = io.BytesIO()
    sheet.convert("RGB").save(data, "PNG")
    write_atomically(path, data.getvalue())


def draw_marks(image: Image.Image, marks: Iterable[Mark]) -> None:
    """Pillow does not smooth edges, so the marks are drawn large and then shrunk."""
    zoom = 3 if image.width <= 2500 else 1
    large = image.convert("RGB").resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    draw = ImageDraw.Draw(large, "RGBA")
    for mark in marks:
        match mark:
            case Line(points, colour, width):
                draw.line([(x * zoom, y * zoom) for x, y in points], colour, round(width * zoom), joint="curve")
            case Patch(points, colour):
                draw.polygon([(x * zoom, y * zoom) for x, y in points], colour)
            case Block(low, high, colour, rounding):
                draw.rounded_rectangle([edge * zoom for edge in (*low, *high)], rounding * zoom, colour)
            case Dot((x, y), radius, fill, rim, width):
                draw.circle((x * zoom, y * zoom), radius * zoom, fill)
                draw.circle((x * zoom, y * zoom), (radius + width / 2) * zoom, None, rim, round(width * zoom))
            case Text((x, y), words, colour, size):
                draw.text((x * zoom, y * zoom), words, colour, font(size * zoom))
    image.paste(large.reduce(zoom))
