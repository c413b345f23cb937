"""A worked example of each pick mode."""

import numpy as np
import pytest
from support.oracle_chance import draw
from support.sketches import entity, option, picked, sketch

from navscope.model.query.picking import Top

WORTH = {"a": 2, "b": 10, "c": 8, "d": 10, "e": 0, "f": 7.5}


def scene(worths=WORTH, weight=10, **pick):
    """Entities a metre apart in a row, whose totals are their worth if the weight is 10."""
    test = {
        "id": "worth",
        "type": "attribute",
        "name": "worth",
        "score": {"weight": weight, "range": [0, 10]},
    }
    row = [entity(name, x, 0, "spot", attributes={"worth": worths[name]}) for x, name in enumerate(worths)]
    return sketch({"options": [option(test)], "pick": pick}, row)


def picks(**pick):
    return "".join(picked(scene(**pick)))


def assert_draws_from(pool, **pick):
    """The pool is best first, and the seed's first number chooses the place in it."""
    subject = scene(**pick)
    drawn = [picked(subject, seed=seed) for seed in range(40)]
    assert drawn == [[pool[int(draw(seed) * len(pool))]] for seed in range(40)]
    assert {name for (name,) in drawn} == set(pool)


def test_pick_best():
    assert picks() == picks(mode="best") == "b"


def test_pick_top():
    assert picks(mode="top", count=3) == "bdc"
    assert picks(mode="top", count=9) == "bdcfae"


def test_top_keeps_its_spacing_from_every_earlier_pick():
    assert picks(mode="top", count=9, min_spacing=2) == "bdf"
    assert picks(mode="top", count=2, min_spacing=2) == "bd"
    assert picks(mode="top", count=9, min_spacing=2.1) == "bf"


def test_pick_all():
    assert picks(mode="all") == "bdcfae"


def test_ties_go_to_the_earlier_point_in_a_long_ranking():
    worths = {f"p{n}": n * 7 % 3 for n in range(200)}
    assert picked(scene(worths, mode="all")) == sorted(worths, key=lambda name: -worths[name])


def test_pick_random_top_share():
    assert_draws_from("bdc", mode="random_top_share", share=0.5)
    assert_draws_from("bdcf", mode="random_top_share", share=0.51)
    assert_draws_from("b", mode="random_top_share", share=1e-12)


def test_rounding_does_not_widen_a_share():
    worths = dict.fromkeys("abcdefghijklmnopqrstuvwxy", 1)
    assert_draws_from("abcdefg", worths=worths, mode="random_top_share", share=0.28)  # 7.000000000000001


def test_pick_random_above():
    assert_draws_from("bdc", mode="random_above", threshold=8)
    assert picks(mode="random_above", threshold=10.1) == ""


def test_pick_random_near_best():
    assert_draws_from("bd", mode="random_near_best", within=0.05)
    assert_draws_from("bdcf", mode="random_near_best", within=0.25)
    negative = {"worths": {"a": 5.1, "b": 5, "c": 4}, "weight": -10}
    assert_draws_from("cb", mode="random_near_best", within=0.25, **negative)


@pytest.mark.parametrize("seed", range(12))
def test_top_with_a_spacing_is_the_greedy_choice(seed):
    """Whole coordinates put many points exactly a spacing apart, and the best are bunched, as on a real heatmap."""
    numbers = np.random.default_rng(seed)
    xy = numbers.uniform(-30, 30, (3000, 2)).round(seed % 2 * 6)
    xy = xy[np.argsort(np.hypot(*xy.T))] + seed // 6 * 4e6
    count, spacing = (2, 7, 10**9)[seed % 3], (25, 5, 1e-12, 1)[seed % 4]
    free, expected = np.ones(len(xy), bool), []
    for place in range(len(xy)):
        if free[place] and len(expected) < count:
            expected.append(place)
            free &= np.hypot(*(xy - xy[place]).T) >= spacing - 1e-9
    assert Top.parse({"count": count, "min_spacing": spacing}).pool(np.zeros(len(xy)), xy).tolist() == expected
