"""A worked example of each generator."""

import math

import numpy as np
import pytest
from support.oracle import OracleLevel
from support.oracle_chance import draw
from support.random_levels import random_level
from support.sketches import SPOTS, block, box, entity, generated, option, others, picked, sketch, spots

from navscope.model.query.generators import GENERATORS

TERRACE = {"platforms": [block(4, 4, 9, 9, elevation=2)]}
ALL = {"mode": "all"}


def around(kind, **fields):
    return {"type": kind, "context": "self"} | fields


def assert_at(points, expected):
    """In plan, or in space if `expected` has heights."""
    expected = np.array(expected, float)
    assert np.array(points)[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-9)


def polar(radius, *angles, x=0, y=0):
    return [(x + radius * math.cos(math.radians(a)), y + radius * math.sin(math.radians(a))) for a in angles]


def test_generator_grid():
    grid = around("grid", context="others", half_size=2.9, spacing=2)
    square = [(-2, -2), (0, -2), (2, -2), (-2, 0), (0, 0), (2, 0), (-2, 2), (0, 2), (2, 2)]
    expected = [(x + dx, y + dy) for x, y in [(5, 1), (-3, 0)] for dx, dy in square]
    assert_at(generated(grid, others((5, 1), (-3, 0))), expected)


def test_a_grid_keeps_the_rim_that_rounding_would_lose():
    assert len(generated(around("grid", half_size=0.3, spacing=0.1))) == 49


def test_generator_box():
    volume = around("box", size=[4, 2, 6], cells=[2, 2, 3], offset=[1, 0, 0.5])
    expected = [(x, y, z) for z in (0.5, 2.5, 4.5) for y in (4.5, 5.5) for x in (5, 7)]
    assert_at(generated(volume, me={"position": [5, 5]}, level=TERRACE), expected)


def test_generator_scatter():
    scatter = around("scatter", context="others", radius=3, count=4, seed=2)
    expected = [
        polar(3 * math.sqrt(draw(7, 2, member, n, 0)), 360 * draw(7, 2, member, n, 1), x=x)[0]
        for member, x in enumerate([5, -5])
        for n in range(4)
    ]
    assert_at(generated(scatter, others((5, 0), (-5, 0)), seed=7), expected)


def test_scatter_is_even_over_the_disc():
    x, y, _ = np.transpose(generated(around("scatter", radius=4, count=4000)))
    shares = [np.mean(np.hypot(x, y) < 2), np.mean((x > 0) & (y > 0)), np.mean((x < 0) & (y < 0))]
    assert shares == pytest.approx([0.25] * 3, abs=0.025)


@pytest.mark.parametrize(
    ("fields", "angles"),
    [
        ({"count": 4}, [30, 120, 210, 300]),
        ({"count": 3, "arc": 90}, [-15, 30, 75]),
        ({"count": 1, "arc": 90}, [30]),
        ({"count": 3, "arc": 40, "toward": "others"}, [70, 90, 110]),
        ({"count": 2, "arc": 40, "toward": "others", "turn": 180}, [250, 290]),
    ],
)
def test_generator_circle(fields, angles):
    me = {"position": [1, 0], "facing": 30}
    points = generated(around("circle", radius=2, **fields), others((-2, 4), (4, 8)), me=me)
    assert_at(points, polar(2, *angles, x=1))


def test_each_member_aims_its_own_pattern():
    members = [entity("a", 0, 0, "other", facing=90), entity("b", 5, 0, "other", facing=180)]
    donut = around("donut", context="others", inner_radius=1, outer_radius=2, rings=2, count=1)
    assert_at(generated(donut, members), [(0, 1), (0, 2), (4, 0), (3, 0)])


def test_generator_donut():
    donut = around("donut", inner_radius=2, outer_radius=6, rings=3, count=2)
    assert_at(generated(donut), polar(2, 0, 180) + polar(4, 0, 180) + polar(6, 0, 180))
    assert_at(generated(donut | {"spiral": True}), polar(2, 0, 180) + polar(4, 60, 240) + polar(6, 120, 300))
    # On an arc the rings together run from end to end: a gap of 60 and turns of 20.
    fan = polar(2, -50, 10) + polar(4, -30, 30) + polar(6, -10, 50)
    assert_at(generated(donut | {"spiral": True, "arc": 100}), fan)


def test_generator_cone():
    cone = around("cone", radius=5, spacing=2, angle_step=20, arc=70)
    assert_at(generated(cone, me={"facing": 90}), polar(2, 70, 90, 110) + polar(4, 70, 90, 110))
    assert_at(generated(cone | {"radius": 2, "arc": 360, "angle_step": 90}), polar(2, -90, 0, 90, 180))
    assert generated(cone | {"radius": 1}) == []


def test_generator_entities():
    listed = {"spots": {"entities": ["spot1", "spot0"]}}
    query = {"options": [option()], "pick": ALL}
    result = sketch(query, spots((5, 5), (1, 2), (3, 3)), level=TERRACE, contexts=listed).run()
    assert [(one.entity, one.position) for one in result.picked] == [
        ("spot0", (5, 5, 2)),
        ("spot1", (1, 2, 0)),
    ]


def test_generator_current():
    assert generated({"type": "current"}, me={"position": [5.3, 6]}, level=TERRACE) == [[5.3, 6, 2]]


def test_generator_query():
    far = {"id": "far", "type": "distance", "context": "self", "score": {}}
    inner = {"inner": {"options": [option(far)], "pick": {"mode": "top", "count": 2}}}
    points = generated({"type": "query", "query": "inner"}, spots((1, 0), (3, 0), (5, 0)), queries=inner)
    assert_at(points, [(5, 0), (3, 0)])


def test_generator_tagged_entities():
    tagged = around("tagged_entities", context="others", tag="spot", radius=5)
    entities = spots((3, 4), (0, -5.01), (9, 0), (4, 0)) + others((0, 0), (8, 0))
    scene = sketch({"options": [option(generator=tagged)], "pick": ALL}, entities)
    assert picked(scene) == ["spot0", "spot2", "spot3"]


def test_generator_merge():
    parts = [SPOTS, {"type": "current"}, {"type": "entities", "context": "others"}]
    query = {"options": [option(generator={"type": "merge", "generators": parts})], "pick": ALL}
    result = sketch(query, others((3, 0)) + spots((1, 0), (2, 0))).run()
    found = [(one.entity, one.position[0]) for one in result.picked]
    assert found == [("spot0", 1), ("spot1", 2), (None, 0), ("other0", 3)]


@pytest.mark.parametrize(("seed", "cells"), [(0, 1), (1, 2), (5, 3)])
def test_generator_reachable(seed, cells):
    level = random_level(seed)
    oracle = OracleLevel(level)
    column, row = start = sorted(oracle.graph, key=oracle.graph.degree)[-40]
    walks = oracle.walks(oracle.nodes[start], oracle.nodes.values())
    expected = [
        xy
        for ((c, r), xy), walk in zip(oracle.nodes.items(), walks, strict=True)
        if walk <= 7 + 1e-9 and (c - column) % cells == (r - row) % cells == 0
    ]
    reachable = around("reachable", distance=7, spacing=(cells - 0.2) * level["navigation"]["cell"])
    assert_at(generated(reachable, level=level, me={"position": oracle.nodes[start]}), expected)


def test_generator_tagged_obstacles():
    # A 2 x 2 square at (1, 1) and a 2 x 1 one at (3, 0.5), weighted by area.
    bent = {"id": "bent", "polygon": [[0, 0], [4, 0], [4, 1], [2, 1], [2, 2], [0, 2]], "tags": ["cover"]}
    level = {"obstacles": [block(-3, -3, -2, -2), bent, block(4, 4, 6, 6, tags=["cover"])]}
    assert_at(generated(around("tagged_obstacles", tag="cover", radius=7), level=level), [(5 / 3, 5 / 6)])


def cover_spots(*obstacles, **fields):
    cover = around("cover", radius=20, spacing=2, gap=0.5) | fields
    points = generated(cover, others((9, 1), (9, 9)), level={"obstacles": obstacles})
    return sorted((round(x, 9), round(y, 9)) for x, y, _ in points)


def test_generator_cover():
    crate = block(0, 0, 4, 2, height=0.9, tags=["wood"])
    every = [(-0.5, 1), (1, -0.5), (1, 2.5), (3, -0.5), (3, 2.5), (4.5, 1)]
    assert cover_spots(crate) == cover_spots(crate | {"polygon": crate["polygon"][::-1]}) == every
    assert cover_spots(crate, block(6, 6, 7, 7), tag="wood") == every
    assert cover_spots(crate, radius=2) == every[:2]
    assert cover_spots(crate, away_from="others") == [(-0.5, 1), (1, -0.5), (3, -0.5)]
    assert cover_spots(crate, block(4, 0, 5, 2, blocks_sight=False)) == every[:-1]
    assert cover_spots(crate, min_height=1) == cover_spots(crate, away_from="nobody") == []


def test_cover_lines_a_yard_from_inside():
    points = cover_spots(block(-3, -3, 3, 3, holes=[box(-1, -1, 1, 1)]))
    assert [(x, y) for x, y in points if math.hypot(x, y) < 3] == [(-0.5, 0), (0, -0.5), (0, 0.5), (0.5, 0)]


@pytest.mark.parametrize(
    ("kind", "key"),
    [(kind, key) for kind, spec in GENERATORS.members.items() for key in ("context", "toward") if key in spec.slots()],
)
def test_an_empty_context_yields_nothing(kind, key):
    level, entities = {"obstacles": [block(2, 2, 3, 3, tags=["cover"])]}, [entity("box", 1, 1, "cover")]
    generator = GENERATORS.members[kind].starter(context="self")
    assert generated(generator, entities, level=level) != []
    assert generated(generator.changed(**{key: "nobody"}), entities, level=level) == []
