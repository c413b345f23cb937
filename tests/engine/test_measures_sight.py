"""A worked example of each test of sight."""

import pytest
from support.sketches import block, entity, measured, others, spots

# A 1.7 m eye at the origin sees over its far side (x = 4) down to 0.45 m at x = 10, and 1.075 m at x = 5.
LOW_WALL = {"obstacles": [block(3, -1, 4, 1, height=1.2)]}


def by_me(kind, places, level=None, me=None, **fields):
    return measured({"type": kind, "context": "self"} | fields, places, level=level, me=me)


def test_measure_visible():
    places = spots((5, 0), (10, 0), (5, 5))
    assert by_me("visible", places, LOW_WALL) == [1, 1, 1]
    assert by_me("visible", places, LOW_WALL, item_height=0.9) == [0, 1, 1]
    assert by_me("visible", places, LOW_WALL, {"eye_height": 0.3}) == [0, 0, 1]


def test_an_entity_is_seen_at_its_own_eye():
    dog = [entity("dog", 5, 0, "spot", eye_height=0.5)]
    assert by_me("visible", dog, LOW_WALL) == [0]
    assert by_me("visible", dog, LOW_WALL, item_height=1.7) == [1]


def test_measure_in_view():
    places = spots((5, 0), (3, 3), (3, -3.01), (-1, 0), (0, 0), (5.01, 0))
    assert by_me("in_view", places, angle=90) == [1, 1, 0, 0, 1, 1]
    assert by_me("in_view", places, angle=360) == [1] * 6
    assert by_me("in_view", places, me={"facing": 180}, angle=90) == [0, 0, 0, 1, 1, 0]
    assert by_me("in_view", places, LOW_WALL, angle=90, range=5, item_height=0.9) == [1, 1, 0, 0, 1, 0]
    assert by_me("in_view", places, LOW_WALL, angle=90, needs_sight=True, item_height=0.9) == [
        0,
        1,
        0,
        0,
        1,
        0,
    ]


def test_measure_visible_share():
    # The rows are at 0.15, 0.45, ... 1.65 m: two are above 1.075 m, and four above the 0.575 m at x = 9.
    places = spots((5, 0), (9, 0), (0, 5), (0, 0))
    assert by_me("visible_share", places, LOW_WALL) == pytest.approx([2 / 6, 4 / 6, 1, 1])


def test_a_body_at_a_corner_shows_only_some_columns():
    # The wall hides x > 0, and the columns stand at -0.3, -0.1, 0.1 and 0.3 from the point.
    level, places = {"obstacles": [block(0, 3, 5, 4)]}, spots((0, 6), (0.2, 6), (-0.2, 6), (1, 6))
    assert by_me("visible_share", places, level, width=0.8, columns=4) == [0.5, 0.25, 0.75, 0]


def test_measure_low_cover():
    level = {"obstacles": [*LOW_WALL["obstacles"], block(-4, -1, -3, 1)]}
    places = spots((5, 0), (10, 0), (-5, 0))
    assert by_me("low_cover", places, level) == [1, 0, 0]
    assert by_me("low_cover", places, level, crouch_height=0.3, stand_height=1) == [0, 1, 0]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("blocks", [1, 1, 0, 0, 0, 0]), ("blocked", [0, 0, 0, 1, 0, 0]), ("either", [1, 1, 0, 1, 0, 0])],
)
def test_measure_line_of_fire(mode, expected):
    # The ally at (0, 5) fires at (8, 5). The last spot is on the agent's own line, which does not count.
    places = spots((4, 5), (4, 6), (4, 6.01), (-4, 5), (10, 5), (2, 1.25))
    entities = [*places, *others((0, 5)), entity("foe", 8, 5)]
    test = {"type": "line_of_fire", "context": "others", "aim": "foes", "mode": mode, "width": 2}
    setting = {"contexts": {"foes": {"entities": ["foe"]}}, "me": {"tags": ["other"]}}
    assert measured(test, entities, **setting) == expected
    assert measured(test | {"context": "self"}, entities, **setting) == [0] * 6
