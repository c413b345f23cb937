"""Words on the canvas do not cover each other."""

from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import Shot, compose
from navscope.model.picture.entities import entity_marks
from navscope.model.picture.marks import Text, text_width
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.projects import examples


@pytest.mark.parametrize("name", ["sniper", "boss", "courtyard", "arena"])
@pytest.mark.parametrize("height", [260, 440, 700])
def test_names_keep_clear_of_each_other(name, height):
    project = storage.load(Project, examples()[name])
    camera = replace(Camera(), width=2 * height, height=height).framing(project.level.bounds)
    picture = compose(Shot(Evaluator(Baker())(Request(project, project.preview.query)), camera))
    marks = [*picture.marks, *entity_marks(project, camera).marks]
    boxes = {
        one: shapely.box(*one.at, one.at[0] + text_width(one.text), one.at[1] + one.size)
        for one in marks
        if isinstance(one, Text) and one.text != "pick"  # which may lie on a shape's name
    }
    assert len(boxes) > 3
    assert not [(a.text, b.text) for a, b in combinations(boxes, 2) if boxes[a].intersects(boxes[b])]
