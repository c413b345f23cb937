"""The small heatmaps on nodes show their own stage, and the nodes fit their pane."""

import random
from itertools import combinations

import numpy as np
import pytest
import shapely
from debugger.bench import GRID, distance, trace_of

from navscope.model.debugger.stages import RESULT, Stage
from navscope.model.picture import stage_maps
from navscope.model.picture.colours import HEAT, rgb
from navscope.model.picture.stage_maps import StageMaps
from navscope.widgets.node_card import Node, Weight
from navscope.widgets.node_layout import MARGIN, laid_out

SIZE, ENEMY = (70, 70), {"id": "foe", "position": [1, 2], "tags": ["other"]}


def colour_at(image, x, y):
    """The points lie a metre apart within 3 m of the origin, and so 10 pixels apart."""
    return tuple(image[35 - 10 * y, 35 + 10 * x].tolist())


def test_each_map_shows_what_its_node_does():
    trace = trace_of(distance("near", filter={"max": 2}), distance("far", filter={"min": 1}, score={}), generator=GRID)
    maps = StageMaps(trace, y_up=True)
    made, first, second = (maps.image(one, SIZE) for one in (Stage("generated"), Stage("test", 0), Stage("test", 1)))
    for x, y in np.ndindex(7, 7):
        away, spot = np.hypot(x - 3, y - 3), (x - 3, y - 3)
        assert colour_at(made, *spot) == stage_maps.LEFT_IN
        assert colour_at(first, *spot) == (stage_maps.TAKEN_OUT if away > 2 else stage_maps.LEFT_IN)
        wanted = {0: stage_maps.TAKEN_OUT, 1: rgb(HEAT[0]), 2: rgb(HEAT[-1])}
        assert away == 2**0.5 or colour_at(second, *spot) == wanted.get(away, stage_maps.OUT)


@pytest.mark.parametrize("y_up", [True, False])
def test_the_pick_is_ringed_where_the_canvas_has_it(y_up):
    trace = trace_of(distance(score={"weight": -1}, context="others"), entities=[ENEMY], generator=GRID)
    rows, columns = np.nonzero((StageMaps(trace, y_up).image(RESULT, SIZE) == stage_maps.PICKED).all(axis=-1))
    x, y = ENEMY["position"]
    assert (columns.mean(), rows.mean()) == pytest.approx((35 + 10 * x, 35 + (-10 if y_up else 10) * y), abs=2)


@pytest.mark.parametrize("seed", range(30))
def test_a_query_of_a_usual_size_fits_its_pane(seed):
    chance = random.Random(seed)
    size, lengths = (chance.randint(780, 1800), chance.randint(180, 700)), [chance.randint(1, 6) for _ in range(3)]
    lengths = lengths[: chance.randint(1, 3)] if seed % 3 else [chance.randint(7, 18)]
    look = {"title": "", "footer": "", "colour": rgb(0), "weight": Weight(1)}
    nodes = [
        Node((row, column), row, column, words="word " * chance.randint(1, 30), **look)
        for row, length in enumerate(lengths)
        for column in range(length)
    ]
    layout = laid_out([*nodes, Node(("sink",), 0, max(lengths), words="", gives=False, **look)], size, in_detail=False)
    boxes = [
        shapely.box(left, top, left + layout.shape.width, top + layout.shape.height(len(layout.words[one.id])))
        for one in layout.nodes
        for left, top in [(MARGIN + one.column * layout.pitch, layout.tops[one.row])]
    ]
    assert len(boxes) == sum(lengths) + 1 and shapely.box(0, 0, *size).contains(boxes).all()
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_far_more_points_than_pixels_leave_no_gaps():
    trace = trace_of(distance(filter={"max": 2}), generator=GRID | {"spacing": 0.02}, projection=None)
    image = StageMaps(trace, y_up=True).image(Stage("test", 0), SIZE)[6:64, 6:64]
    away = np.hypot(*np.indices(image.shape[:2]) - 28.5) / 10
    assert (image[away < 1.8] == stage_maps.LEFT_IN).all() and (image[away > 2.2] == stage_maps.TAKEN_OUT).all()
