"""A node's sentence is read as a designer would read it, and compared with what the node does."""

import re

import numpy as np
import pytest
from support.sketches import block, entity, option, sketch, traced

from navscope.model.query.query import Option
from navscope.model.query.tests import TESTS

SETTINGS = {
    "dot": {"first": {"type": "compass", "angle": 30}, "second": {"type": "to_point", "context": "others"}},
    "is_current": {"radius": 7},
    "line_of_fire": {"aim": "self", "width": 9},
}
KINDS = {name: kind for name, kind in TESTS.members.items() if "context" in kind.slots() or name == "dot"}
OTHERS = [entity("a", -6, 2, "other", facing=0), entity("b", 4, 6, "other", facing=-120)]
LEVEL = {
    "obstacles": [block(-3.4, -4.4, -2.6, 4.4), block(1.6, 2.6, 7.4, 3.4, height=1.2), block(-11, -7.4, 11, -6.6)],
}
GRID = {"type": "grid", "context": "self", "half_size": 8, "spacing": 2}
COMBINES = [None, "min", "max", "mean", "sum"]
NEGATIVE = ("not ", "hidden from ", "out of ")


def a_test(name, **fields):
    return (
        {"id": "it", "type": name} | ({} if name == "dot" else {"context": "others"}) | SETTINGS.get(name, {}) | fields
    )


def words(test):
    return Option.parse(option(test)).tests[0].describe().lower()


def values(test, members):
    scene = sketch(option(test | {"score": {}}, generator=GRID), members, level=LEVEL)
    return np.array([found.get("it") for found in traced(scene, "values")], float)


def one_by_one(name):
    return np.array([values(a_test(name), [member]) for member in OTHERS])


def truth_of(claim, each):
    """Where a claim such as "hidden from all of others" holds, given each member's own yes or no."""
    over = np.all if " all of others" in claim else np.any
    assert re.search(" (all|any|at least one) of others", claim), claim
    if claim.startswith("not "):
        return ~over(each, axis=0)
    return over(~each if claim.startswith(NEGATIVE) else each, axis=0)


def number_of(quantity, each):
    readings = {
        np.min: r"\(lowest\)|the nearest of|above the highest of",
        np.max: r"\(highest\)|the farthest of|above the lowest of",
        np.mean: r"\(mean\)|what share of",
        np.sum: r"\(total\)|how many of",
    }
    (reading,) = (reading for reading, pattern in readings.items() if re.search(pattern, quantity))
    return reading(each, axis=0)


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.yes_no])
def test_a_yes_or_no_means_what_it_says(name):
    each = one_by_one(name) > 0
    for combine in COMBINES:
        for wanted in (True, False):
            test = a_test(name, combine=combine, filter={"equals": wanted})
            kept = [
                total is not None
                for total in traced(sketch(option(test, generator=GRID), OTHERS, level=LEVEL), "total")
            ]
            assert kept == truth_of(words(test).removeprefix("only "), each).tolist(), words(test)
    for combine in (None, "min", "max"):
        for prefer in ("high", "low"):
            test = a_test(name, combine=combine, score={"prefer": prefer})
            totals = traced(sketch(option(test, generator=GRID), OTHERS, level=LEVEL), "total")
            assert totals == truth_of(words(test).removeprefix("prefer "), each).tolist(), words(test)


@pytest.mark.parametrize("name", KINDS)
def test_a_number_is_what_it_is_called(name):
    each = one_by_one(name)
    measured = np.isfinite(each).all(axis=0)
    for combine in ("mean", "sum") if KINDS[name].yes_no else COMBINES:
        test = a_test(name, combine=combine)
        for use in ({"score": {}}, {"filter": {"min": 1}}):
            said = number_of(words(test | use), each)
            assert values(test, OTHERS)[measured] == pytest.approx(said[measured]), words(test | use)


@pytest.mark.parametrize("name", sorted(KINDS.keys() - {"dot"}))
def test_one_member_needs_no_quantifier(name):
    for use in ({"score": {}}, {"filter": {"equals": False}}):
        assert len({words(a_test(name, context="target", combine=how, **use)) for how in (None, "min", "max")}) == 1
        assert not re.search(r"(any|all|one|each|est) of target|\(", words(a_test(name, context="target", **use)))


def test_a_count_is_named_after_a_filter_of_yes_or_no():
    test = a_test("visible", combine="sum", filter={"equals": True}, score={"prefer": "low"})
    assert words(test).startswith("only seen by any of others; seen by how many of others: prefer low")


@pytest.mark.parametrize(
    ("generator", "said"),
    [
        (GRID, "A grid every 2 m, up to 8 m around each of others"),
        ({"type": "box", "size": [2, 2, 2], "cells": [1, 1, 1]}, "at each of others"),
        ({"type": "scatter", "radius": 3, "count": 5}, "5 random points within 3 m of each of others"),
        (
            {"type": "circle", "radius": 3, "count": 5, "arc": 90, "toward": "spots"},
            "around each of others, 90° wide toward the middle of spots",
        ),
        ({"type": "donut", "inner_radius": 1, "outer_radius": 2, "rings": 2, "count": 4}, "around each of others"),
        ({"type": "cone", "radius": 3, "spacing": 1, "angle_step": 30}, "from each of others"),
        ({"type": "reachable", "distance": 3, "spacing": 1}, "walk of any of others"),
        ({"type": "tagged_entities", "radius": 3, "tag": "spot"}, "within 3 m of any of others"),
        ({"type": "tagged_obstacles", "radius": 3, "tag": "crate"}, "within 3 m of any of others"),
        ({"type": "cover", "radius": 3, "spacing": 1, "away_from": "spots"}, "any of others, away from all of spots"),
    ],
)
def test_a_generator_says_which_members(generator, said):
    assert said in Option.parse(option(generator=generator | {"context": "others"})).generator.describe()
    alone = Option.parse(option(generator=generator | {"context": "self"})).generator.describe()
    assert not re.search("(any|each) of self", alone)
