"""What a game's world is asked, and what it may answer."""

import re

import numpy as np
import pytest
from support.sketches import option

from navscope.model import InputError, Runtime
from navscope.model.declare.tree import to_json
from navscope.model.query.generators import GENERATORS
from navscope.model.query.tests import TESTS
from navscope.model.runtime import live_config

GRID = {"type": "grid", "context": "self", "half_size": 1, "spacing": 1}
SEEN = {"id": "seen", "type": "visible", "context": "enemies", "score": {}}
WALK = {"id": "walk", "type": "path_length", "context": "self", "score": {}}
ASKS_ALL = option(SEEN, WALK, generator=GRID, projection={})
OPTIONS = {
    **{kind: option(generator=to_json(one.starter())) for kind, one in GENERATORS.members.items() if kind != "query"},
    **{kind: option(to_json(one.starter(id="it", score={})), generator=GRID) for kind, one in TESTS.members.items()},
    "same_island": option(generator=GRID, projection={"same_island": True}),
}


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_kind_is_refused_by_name_exactly_if_it_cannot_run(kind, started, monkeypatch):
    try:
        started(OPTIONS[kind]).run("main", "me", target="near")
    except InputError as error:
        assert re.search(rf'config\.json: queries\.main\.options\[0\].*"{kind}" needs the shapes', str(error))
        monkeypatch.setattr(live_config, "unanswered", lambda config, world: ())
        with pytest.raises(InputError, match="navscope level"):
            started(OPTIONS[kind]).run("main", "me", target="near")


def test_a_level_s_kind_is_found_in_a_merge_or_a_selector_unless_muted(started):
    with pytest.raises(InputError, match=r'generators\[0\]: the generator "cover"'):
        started(option(generator={"type": "merge", "generators": [OPTIONS["cover"]["generator"]]}))
    room = {"id": "room", "type": "clearance", "score": {}}
    with pytest.raises(InputError, match=r'profiles\[0\]\.tests\[0\]: the test "clearance"'):
        started(selectors={"prey": {"candidates": "enemies", "profiles": [{"name": "", "tests": [room]}]}})
    assert started(option(room | {"enabled": False}, generator=GRID)).run("main", "me").picked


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
