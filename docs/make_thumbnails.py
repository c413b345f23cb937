"""Draw the start screen's picture of each example: `python docs/make_thumbnails.py`."""

from PIL import Image

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture import thumbnails
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.player import Player
from navscope.projects import CAMPAIGN, examples, picture_of

SIZE = (300, 192)


def thumbnail(project: Project) -> Image.Image:
    played = None
    while project.editor.workspace != "queries" and (played is None or played.moment is None):
        played = Player(Baker())(project, 20, project.preview.agent, False)
    moment = played and played.moment
    evaluation = Evaluator(Baker())(
        Request(project, project.preview.query or next(iter(project.queries), None), moment=moment)
    )
    image = thumbnails.thumbnail(evaluation, SIZE, frozenset({"navgraph"}))
    return image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)


def main() -> None:
    for path in [*examples().values(), CAMPAIGN]:
        picture_of(path).parent.mkdir(exist_ok=True)
        thumbnail(storage.load(Project, path)).save(picture_of(path), optimize=True)


if __name__ == "__main__":
    main()
