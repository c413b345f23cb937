"""A whole level as a small picture."""

from PIL import Image

from ..debugger.evaluation import Evaluation
from . import scenario
from .camera import Camera
from .composition import Shot, compose
from .marks import Block, Text
from .pillow_marks import draw_marks


def thumbnail(evaluation: Evaluation, size: tuple[int, int], overlays: frozenset[str] = frozenset()) -> Image.Image:
    """It is drawn twice as large and then shrunk, and without words, which would be too small to read."""
    project = evaluation.request.project
    camera = Camera(width=2 * size[0], height=2 * size[1], y_up=project.level.y_axis == "up")
    camera = camera.framing(project.level.bounds, margin=0).on(evaluation.world, evaluation.agent_position)
    picture = compose(Shot(evaluation, camera, overlays=overlays))
    marks = [*picture.marks, *scenario.cast_marks(project, evaluation.request.moment, camera)]
    image = Image.fromarray(picture.image)
    draw_marks(image, [mark for mark in marks if not isinstance(mark, Text | Block)])
    return image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
