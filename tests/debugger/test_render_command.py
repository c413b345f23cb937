"""`navscope render`, run as a user would on a machine without a display."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from debugger.bench import GRID, distance, project_of
from PIL import Image
from support.sketches import entity, option

from navscope.model.picture import colours, png
from navscope.model.picture.camera import Camera
from navscope.model.project import storage


def render(folder, *arguments, **bounds):
    """The best point is (-6, 4) and the worst is (6, -6)."""
    test = distance(context="target", filter=bounds or None, score={"prefer": "low"})
    only = option(test, generator=GRID | {"half_size": 6, "spacing": 2})
    project = project_of(only, [entity("goal", -9, 4)], target="goal")
    storage.save(project, folder / "level.json")
    environment = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
    command = [sys.executable, "-m", "navscope.editor", "render", "level.json", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_best_and_worst_points_have_the_end_colours(tmp_path):
    done = render(tmp_path, "--query", "main", "-o", "map.png", "--width", "800", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["picked"][0]["position"] == [-6, 4, 0]
    image = np.array(Image.open(tmp_path / "map.png"))
    assert image.shape[1] == 800
    level = image[png._CAPTION_ROW :, png._LEGEND_COLUMN :]
    camera = Camera(width=level.shape[1], height=len(level)).framing((-10.5, -10.5, 10.5, 10.5))
    for xy, code in (((-6, 4), colours.HEAT[-1]), ((6, -6), colours.HEAT[0])):
        # Just off centre, where the drawn path ends. Squares are slightly see-through.
        x, y = camera.to_pixels(xy).astype(int)
        assert level[y, x - 4].tolist() == pytest.approx(colours.rgb(code)[:3], abs=15)


def test_finding_nothing_exits_1_but_still_draws_why(tmp_path):
    assert render(tmp_path, "-o", "map.png", "--width", "400", min=99).returncode == 1
    assert Image.open(tmp_path / "map.png").width == 400


@pytest.mark.parametrize(
    ("arguments", "words"), [(["--query", "mian", "-o", "map.png"], '"main"'), (["-o", "map.jpg"], '".png"')]
)
def test_a_bad_name_exits_2_and_writes_nothing(tmp_path, arguments, words):
    done = render(tmp_path, *arguments)
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert words in message
    assert [path.name for path in tmp_path.iterdir()] == ["level.json"]
