"""What cannot run is refused in words, before it costs time or memory."""

import pytest
from support.sketches import block, option, sketch

from navscope.model import InputError

FAR = {"id": "far", "type": "distance", "context": "self", "score": {}}


def results_of(name):
    return {"options": [option(generator={"type": "query", "query": name})]}


def test_an_undefined_context_is_an_error_even_in_an_option_that_is_not_reached():
    options = [option(generator={"type": "current"}), option(FAR | {"context": "otters"})]
    with pytest.raises(InputError, match=r'options\[1\]\.tests\[0\]\.context.*did you mean "others"'):
        sketch({"options": options}).run()


@pytest.mark.parametrize(
    ("params", "words"),
    [({"gaps": 1}, 'did you mean "gap"'), ({"gap": 0}, "more than 0"), ({"gap": float("nan")}, "finite")],
)
def test_bad_parameters(params, words):
    grid = {"type": "grid", "context": "self", "half_size": 1, "spacing": {"param": "gap"}}
    with pytest.raises(InputError, match=words):
        sketch({"params": {"gap": 1}, "options": [option(generator=grid)]}).run(params=params)


@pytest.mark.parametrize(
    "inner",
    [
        results_of("main"),
        {"options": [option(FAR | {"context": "loop"})]},
        {"options": [option(generator={"type": "merge", "generators": [{"type": "query", "query": "main"}]})]},
    ],
)
def test_a_cycle_is_refused_by_name(inner):
    scene = sketch(results_of("inner"), queries={"inner": inner}, contexts={"loop": {"query": "main"}})
    with pytest.raises(InputError, match="cycle: main -> inner -> main"):
        scene.run()


def test_using_a_query_twice_is_no_cycle():
    twice = {"type": "merge", "generators": [{"type": "query", "query": name} for name in ("left", "right")]}
    base = {"options": [option(generator={"type": "current"})]}
    queries = {"left": results_of("base"), "right": results_of("base"), "base": base}
    scene = sketch({"options": [option(generator=twice)], "pick": {"mode": "all"}}, queries=queries)
    assert len(scene.run().picked) == 2


def test_nesting_has_a_limit():
    chain = {f"q{n}": results_of(f"q{n + 1}") for n in range(40)} | {"q40": {"options": [option()]}}
    with pytest.raises(InputError, match="limit"):
        sketch(results_of("q0"), queries=chain).run()


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("grid", {"half_size": 1000, "spacing": 1}),
        ("grid", {"half_size": 1e9, "spacing": 1e-300}),
        ("box", {"size": [1, 1, 1], "cells": [10**9] * 3}),
        ("scatter", {"radius": 1, "count": 10**9}),
        ("circle", {"radius": 1, "count": 10**9}),
        ("donut", {"inner_radius": 1, "outer_radius": 2, "rings": 10**5, "count": 10**5}),
        ("cone", {"radius": 9, "spacing": 1e-300, "angle_step": 10}),
        ("cone", {"radius": 0, "spacing": 1, "angle_step": 1e-300}),
        ("cover", {"radius": 9, "spacing": 1e-300}),
    ],
)
def test_too_many_points(kind, fields):
    generator = {"type": kind, "context": "self"} | fields
    with pytest.raises(InputError, match=r"generator.*limit"):
        sketch(option(generator=generator), level={"obstacles": [block(1, 1, 2, 2)]}).run()


def test_too_many_measurements():
    grid = {"type": "grid", "context": "self", "half_size": 50, "spacing": 1}
    crowd = {"crowd": {"options": [option(generator=grid)], "pick": {"mode": "all"}}}
    test = FAR | {"context": "crowd"}
    with pytest.raises(InputError, match=r"measurements.*limit"):
        sketch(option(test, generator=grid), queries=crowd, contexts={"crowd": {"query": "crowd"}}).run()


@pytest.mark.parametrize(
    "level", [{"navigation": {"cell": 0.001}}, {"navigation": {"cell": 1e-300}}, {"bounds": [0, 0, 1e7, 1]}]
)
def test_too_large_a_level(level):
    with pytest.raises(InputError, match="limit"):
        sketch(option(), level=level)
