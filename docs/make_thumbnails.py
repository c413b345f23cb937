"""Draw the start screen's picture of each example: `python docs/make_thumbnails.py`."""

from PIL import Image

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture import scenario
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import Shot, compose
from navscope.model.picture.marks import Block, Text
from navscope.model.picture.pillow_marks import draw_marks
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.player import Player
from navscope.projects import examples, picture_of

SIZE = (300, 192)


def thumbnail(project: Project) -> Image.Image:
    played = None
    while project.editor.workspace != "queries" and (played is None or played.moment is None):
        played = Player(Baker())(project, 20, project.preview.agent, False)
    moment = played and played.moment
    evaluation = Evaluator(Baker())(
        Request(project, project.preview.query or next(iter(project.queries), None), moment=moment)
    )
    camera = Camera(width=2 * SIZE[0], height=2 * SIZE[1]).framing(project.level.bounds, margin=0)
    camera = camera.on(evaluation.world, evaluation.agent_position)
    picture = compose(Shot(evaluation, camera, overlays=frozenset({"navgraph"})))
    marks = [*picture.marks, *scenario.cast_marks(project, moment, camera)]
    image = Image.fromarray(picture.image)
    draw_marks(image, [mark for mark in marks if not isinstance(mark, Text | Block)])  # too small to read
    return (
        image.convert("RGB").resize(SIZE, Image.Resampling.LANCZOS).quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
    )


def main() -> None:
    for path in examples().values():
        picture_of(path).parent.mkdir(exist_ok=True)
        thumbnail(storage.load(Project, path)).save(picture_of(path), optimize=True)


if __name__ == "__main__":
    main()
