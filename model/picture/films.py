"""Films of a query's stages and of a simulation, drawn with no display."""

import math
from dataclasses import replace

from PIL import Image

from ..debugger.evaluation import Evaluator, Request
from ..debugger.stages import stage_title, stages_of
from ..declare.errors import InputError, raise_first
from ..history.moment import Moment
from ..level.baker import Baker
from ..level.level import Level
from ..project.project import Project
from ..simulation.player import Player
from . import colours, overlay, scenario
from .camera import Camera
from .composition import USUAL_OVERLAYS, Shot, compose
from .gif import MOST_FRAMES, Film
from .marks import TEXT, Block, Mark, shortened, text, text_width
from .pillow_marks import draw_marks

WIDTH, MOST_HEIGHT, CAPTION_ROW = 900, 700, 36
STAGE_SECONDS = 1.5
# A simulation is shown in real time at ten frames a second, or as few as four. One that is still too long is sped up.
FRAME_SECONDS, LONGEST_FRAME = 0.1, 0.25


def stages_film(shot: Shot) -> Film:
    """A frame for each stage of the option that the shot shows."""
    evaluation, trace = shot.evaluation, shot.evaluation.trace
    if trace is None or evaluation.shown is None:
        raise InputError("there are no stages until a query makes points; add a generator, or see Problems")
    request, stages = evaluation.request, stages_of(trace)
    subject = f"{request.query}, {evaluation.shown.name}"
    plain = Shot(replace(evaluation, guides=[], pinned=None), _camera(request.project.level), overlays=shot.overlays)

    def draw(index: int) -> Image.Image:
        caption = f"{stage_title(stages[index], trace)}  ·  {subject}"
        return _frame(replace(plain, stage=stages[index]), caption, f"stage {index + 1} of {len(stages)}")

    return Film(len(stages), draw, STAGE_SECONDS)


def simulation_film(
    project: Project,
    agent: str | None,
    query: str | None,
    by_action: bool = False,
    overlays: frozenset[str] = USUAL_OVERLAYS,
) -> Film:
    """The scenario as an agent knows it, over a query's heatmap: with `by_action`, that of a living agent's action."""
    clock = project.simulation
    if not clock.script and not any(entity.route or entity.agent for entity in project.entities):
        raise InputError("nothing happens in this scenario; give an entity a route or a selector first")
    raise_first(project.scenario_faults())
    last = clock.tick_at_or_before(clock.duration)
    stride = max(round(FRAME_SECONDS / clock.tick), math.ceil(last / (MOST_FRAMES - 1)), 1)
    ticks = [*range(0, last, stride), last]
    baker = Baker()
    player, evaluate, camera = Player(baker), Evaluator(baker), _camera(project.level)

    def draw(index: int) -> Image.Image:
        moment = _moment_at(player, project, ticks[index], agent)
        shown = moment.query if by_action and moment.living_agent else query
        shown = shown if shown in project.queries else None
        shot = Shot(evaluate(Request(project, shown, moment=moment)), camera, overlays=overlays)
        caption = "  ·  ".join(filter(None, [project.name, _agent_caption(moment, shown)]))
        return _frame(shot, caption, f"{clock.time_of(moment.tick):.1f} s")

    return Film(len(ticks), draw, min(stride * clock.tick, LONGEST_FRAME))


def _moment_at(player: Player, project: Project, tick: int, agent: str | None) -> Moment:
    while (played := player(project, tick, agent, ahead=False)).moment is None:
        if played.error is not None:
            raise played.error
    return played.moment


def _agent_caption(moment: Moment, query: str | None) -> str:
    agent, target = moment.situation.agent, moment.situation.target
    if agent is None:
        return ""
    return f"{agent.id} {f'targets {target.id}' if target else 'has no target'}" + (f"  ·  {query}" if query else "")


def _camera(level: Level) -> Camera:
    """A camera on the whole level, with room for the legend beside it and the caption above."""
    xmin, ymin, xmax, ymax = level.bounds
    natural = (WIDTH - overlay.LEGEND_WIDTH) * (ymax - ymin) / (xmax - xmin)
    height = int(min(max(natural, 220), MOST_HEIGHT - CAPTION_ROW))
    camera = Camera(width=WIDTH, height=height, y_up=level.y_axis == "up")
    camera = camera.framing(level.bounds, aside=overlay.LEGEND_WIDTH)
    return replace(camera, height=height + CAPTION_ROW).panned((0, CAPTION_ROW / 2))


def _frame(shot: Shot, caption: str, progress: str) -> Image.Image:
    picture, request = compose(shot), shot.evaluation.request
    image, camera = Image.fromarray(picture.image), picture.shot.camera
    marks = [
        *picture.marks,
        *scenario.cast_marks(request.project, request.moment, camera, request.moment is not None),
        *picture.legend,
    ]
    draw_marks(image, [*marks, *caption_marks(caption, progress)])
    return image


def caption_marks(caption: str, progress: str) -> list[Mark]:
    """The top row of a frame: what it shows and, at the right, how far it has got."""
    size, y = TEXT + 3, CAPTION_ROW / 2 + 1
    return [
        Block((0, 0), (WIDTH, CAPTION_ROW), colours.VOID),
        text((14, y), shortened(caption, WIDTH - 48 - text_width(progress, size), size), size=size),
        text((WIDTH - 14, y), progress, colours.DIM, size, align=1),
    ]
