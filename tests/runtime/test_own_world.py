"""What a game's world is asked, and what it may answer."""

import re

import numpy as np
import pytest
from support.sketches import option

from navscope.model import InputError, Runtime
from navscope.model.declare.tree import to_json
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS

GRID = {"type": "grid", "context": "self", "half_size": 1, "spacing": 1}
SEEN = {"id": "seen", "type": "visible", "context": "enemies", "score": {}}
WALK = {"id": "walk", "type": "path_length", "context": "self", "score": {}}
ASKS_ALL = option(SEEN, WALK, generator=GRID, projection={})
OPTIONS = {
    **{kind: option(generator=to_json(one.starter())) for kind, one in GENERATORS.members.items() if kind != "query"},
    **{kind: option(to_json(one.starter(id="it", score={})), generator=GRID) for kind, one in TESTS.members.items()},
    "same_island": option(generator=GRID, projection={"same_island": True}),
}


MARKUP = {"tagged_obstacles": "tagged_obstacles", "in_area": "in_area", "chokepoint": "chokepoints"}


@pytest.mark.parametrize("kind", OPTIONS)
def test_four_methods_run_every_kind_but_those_that_read_markup(kind, started):
    if kind in MARKUP:
        with pytest.raises(
            InputError, match=rf'config\.json: queries\.main\.options\[0\].*"{kind}" needs .* {MARKUP[kind]}\(\)'
        ):
            started(OPTIONS[kind])
    else:
        assert started(OPTIONS[kind]).run("main", "me", target="near").to_json(trace=True)["trace"][0]["points"]


def test_markup_is_found_in_a_merge_or_a_selector_unless_muted(started):
    with pytest.raises(InputError, match=r'generators\[0\]: the generator "tagged_obstacles"'):
        started(option(generator={"type": "merge", "generators": [OPTIONS["tagged_obstacles"]["generator"]]}))
    zone = {"id": "zone", "type": "in_area", "tag": "zone", "score": {}}
    with pytest.raises(InputError, match=r'profiles\[0\]\.tests\[0\]: the test "in_area"'):
        started(selectors={"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [zone]}]}})
    assert started(option(zone | {"enabled": False}, generator=GRID)).run("main", "me").picked


@pytest.mark.parametrize(
    ("kind", "method", "answer", "words"),
    [
        ("reachable", "reachable", [1, 2], "an (x, y) for each spot, in shape (n, 2); it returned shape (2,)"),
        ("reachable", "reachable", [[np.nan, 0]], "finite coordinates"),
        ("same_island", "project_on_island", None, "a pair"),
        ("path_cost", "path_costs", [1], "in shape (9,)"),
        ("path_exposure", "paths", [None], "it returned 1 for 9 points"),
        ("path_exposure", "paths", [[[1, 2, 3]]] * 9, "the corners of each path"),
        ("path_exposure", "paths", 3, "a list with a path, or None, for each point"),
        ("clearance", "clearance", [-1] * 9, "it returned -1"),
        ("cover", "cover", [[1, 2]], "a pair"),
        ("cover", "cover", ([[1, 2]], []), "second an (x, y) direction for each spot"),
        ("cover", "cover", ([], [[1, 2]]), "second an (x, y) direction for each spot"),
        ("cover", "cover", ([[1, 2]], [[0, 0]]), "directions that have a length"),
        ("tagged_obstacles", "tagged_obstacles", "crate", "ragged or holds more than numbers"),
        ("in_area", "in_area", [2] * 9, "True or False; it returned 2"),
        ("chokepoint", "chokepoints", None, "it returned None"),
    ],
)
def test_a_wrong_answer_of_an_optional_method_names_it(started, world, kind, method, answer, words):
    setattr(world, method, lambda *question: answer)
    with pytest.raises(InputError, match=rf"the world's {method}\(\) must return .*{re.escape(words)}"):
        started(OPTIONS[kind]).run("main", "me", target="near")


@pytest.mark.parametrize(
    ("method", "answer", "words"),
    [
        ("ground", lambda xy: 0, "in shape (1,); it returned one int"),
        ("ground", lambda xy: [np.inf] * len(xy), "finite heights; it returned inf"),
        ("sees", lambda eyes, targets: None, "it returned None"),
        ("sees", lambda eyes, targets: np.ones((len(targets), len(eyes))), "in shape (2, 9); it returned shape (9, 2)"),
        ("sees", lambda eyes, targets: [[True], [True, False]], "ragged"),
        ("sees", lambda eyes, targets: np.full((2, 9), 0.5), "True or False; it returned 0.5"),
        ("project", lambda xy, reach: xy, "a pair"),
        ("project", lambda xy, reach: (np.ones((9, 3)), range(9)), "it returned shape (9, 3)"),
        ("project", lambda xy, reach: (xy, [-7] * 9), "or -1 for none; it returned -7"),
        ("project", lambda xy, reach: (xy * np.nan, range(9)), "a finite position"),
        ("path_lengths", lambda start, xy: [None] * 9, "math.inf where there is no path; it returned None or NaN"),
        ("path_lengths", lambda start, xy: [-1] * 9, "it returned -1"),
    ],
)
def test_a_wrong_answer_names_the_method(started, world, method, answer, words):
    setattr(world, method, answer)
    with pytest.raises(InputError, match=rf"the world's {method}\(\) must return .*{re.escape(words)}"):
        started(ASKS_ALL).run("main", "me")


def test_a_world_may_answer_in_lists_and_spoil_its_arguments(started, export, world, cast):
    class Careless:
        geometry = "its own business"

        def __getattr__(self, method):
            def ask(*arguments):
                answer = getattr(world, method)(*arguments)
                for argument in arguments:
                    if isinstance(argument, np.ndarray):
                        argument.fill(np.nan)
                return [part.tolist() for part in answer]

            return ask

    expected = started(ASKS_ALL).run("main", "me").to_json(trace=True)
    careless = Runtime(export(ASKS_ALL), Careless())
    careless.observe(cast)
    assert careless.run("main", "me").to_json(trace=True) == expected


def test_a_missing_method_is_named(export, world):
    world.sees = None
    with pytest.raises(InputError, match="this Hillside has no method sees"):
        Runtime(export(), world)


@pytest.mark.parametrize(
    "numbered",
    [
        lambda spots: np.where(spots < 0, -1, spots + 2**62),
        lambda spots: np.where(spots < 0, np.uint64(2**64 - 1), spots.astype(np.uint64) + np.uint64(2**63)),
        lambda spots: [spot + 2**64 - 2**20 if spot >= 0 else -1 for spot in spots.tolist()],
    ],
)
def test_spots_that_differ_in_the_last_of_64_bits_are_told_apart(started, world, numbered):
    dense = option(generator=GRID | {"spacing": 0.25}, projection={"max_distance": 0.4})
    expected, plain = started(dense).run("main", "me").to_json(trace=True), world.project
    assert {point["rejected_by"] for point in expected["trace"][0]["points"]} == {None, "duplicate", "projection"}
    world.project = lambda xy, reach: (plain(xy, reach)[0], numbered(plain(xy, reach)[1].astype(np.int64)))
    assert started(dense).run("main", "me").to_json(trace=True) == expected


@pytest.mark.parametrize(("spot", "words"), [(2.0**60, "integers, not floats"), (2**64, "from 0 to 2\\^64")])
def test_a_spot_number_that_cannot_be_kept_is_refused(started, world, spot, words):
    world.project = lambda xy, reach: (xy, [spot] * len(xy))
    with pytest.raises(InputError, match=words):
        started(ASKS_ALL).run("main", "me")


def test_a_reach_that_is_no_length_is_named(started, world):
    world.reach = "far"
    with pytest.raises(InputError, match='reach must be a number of 0 or more; it is "far"'):
        started(option({"id": "it", "type": "detour", "context": "self", "score": {}}, generator=GRID)).run(
            "main", "me"
        )
