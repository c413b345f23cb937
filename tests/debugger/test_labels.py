"""Words on the canvas do not cover each other."""

from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import Shot, compose
from navscope.model.picture.entities import ENTITY_RADIUS, entity_marks
from navscope.model.picture.marks import Text, text_width
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.projects import examples


@pytest.mark.parametrize("name", ["sniper", "boss", "courtyard", "arena"])
@pytest.mark.parametrize("height", [260, 440, 700])
def test_words_keep_clear_of_each_other_and_of_entities(name, height):
    project, evaluator = storage.load(Project, examples()[name]), Evaluator(Baker())
    camera = replace(Camera(), width=2 * height, height=height).framing(project.level.bounds)
    spots = evaluator(Request(project, project.preview.query)).positions
    bodies = [shapely.Point(camera.to_pixels(one.position)).buffer(ENTITY_RADIUS) for one in project.entities]
    for pin in spots[:: len(spots) // 4 + 1].tolist():
        evaluation = evaluator(Request(project, project.preview.query, pin=tuple(pin)))
        marks = [*compose(Shot(evaluation, camera)).marks, *entity_marks(project, camera).marks]
        boxes = {
            one: shapely.box(*one.at, one.at[0] + text_width(one.text), one.at[1] + one.size)
            for one in marks
            if isinstance(one, Text) and not one.text.isdigit()  # A number names the pick that it lies on.
        }
        assert len(boxes) > 3 and evaluation.pinned
        assert not [(a.text, b.text) for a, b in combinations(boxes, 2) if boxes[a].intersects(boxes[b])]
        assert not [one.text for one, box in boxes.items() if shapely.intersects(box, bodies).any()]
