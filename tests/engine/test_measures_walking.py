"""A worked example of each test that walks. On the field, a step is one metre along x or y."""

from support.sketches import block, box, measured, others, spots

# The way east from the origin leads round an end of the wall, at y = 3 or -3. Nothing leads into the cell.
WALL = block(1.6, -2.4, 2.4, 2.4)
CELL = block(-9.5, -9.5, -4.5, -4.5, holes=[box(-8.5, -8.5, -5.5, -5.5)])
LEVEL = {"obstacles": [WALL, CELL]}
PLACES = spots((4, 0), (-3.2, 3.9), (0, 0), (-7, -7), (12.1, 0))


def from_me(kind, entities=PLACES, level=LEVEL, **fields):
    return measured({"type": kind, "context": "self"} | fields, entities, level=level)


def test_measure_path_length():
    assert from_me("path_length") == [10, 7, 0, None, None]
    assert from_me("path_length", spots((12, 0))) == [16]


def test_a_member_far_from_the_navgraph_reaches_nothing():
    assert from_me("path_length", PLACES + others((30, 0)), context="others") == [None] * 5


def test_measure_path_cost():
    # To (3, 0) straight costs 2 + 3 + 2, and round the mud at y = 1 costs 5.
    level = {"areas": [block(0.5, -0.5, 2.5, 0.5, cost=3)]}
    places = spots((1, 0), (2, 0), (3, 0), (30, 0))
    assert from_me("path_cost", places, level) == [2, 5, 5, None]
    assert from_me("path_length", places, level) == [1, 2, 3, None]


def test_measure_path_exists():
    assert from_me("path_exists") == [1, 1, 1, 0, 0]


def test_measure_detour():
    assert from_me("detour") == [10 / 4, 7 / 5, 1, None, None]


def test_measure_reached_first():
    entities = spots((0, 2), (0, 3), (0, 4), (-7, -7)) + others((0, 6))
    assert from_me("reached_first", entities, context="others") == [1, 0, 0, 0]
    assert from_me("reached_first", entities, context="others", speed_ratio=2) == [0, 0, 0, 0]
    assert from_me("reached_first", entities, context="others", speed_ratio=0.4) == [1, 1, 1, 0]
    assert from_me("reached_first", spots((0, 9)) + others((-7, -7)), context="others") == [1]


def test_measure_path_exposure():
    # From (3, 8), the gap in the screens shows only the nodes 2, 3 and 4 of the walk along y = 0.
    level = {"obstacles": [block(-9, 4, 2.3, 4.1, height=1.6), block(3.7, 4, 9, 4.1, height=1.6)]}
    entities = spots((0, 0), (1, 0), (2, 0), (4, 0), (7, 0), (30, 0)) + others((3, 8))
    crouching = from_me("path_exposure", entities, level, context="others", item_height=0.9)
    assert crouching == [0, 0, 0.5, 2.5, 3, None]
    assert from_me("path_exposure", entities, level, context="others") == [0, 1, 2, 4, 7, None]
