"""Queries spread over frames. Time is a counter that only the world advances."""

import random

import numpy as np
import pytest
from support.sketches import option

from navscope.model import GameEntity, InputError, Runtime, Scene
from navscope.model.conformance.yard import YARD
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.tests import TESTS
from navscope.model.runtime import job as job_module
from navscope.model.runtime import slicing

SEEN = {"id": "seen", "type": "visible", "context": "enemies", "score": {}}
WALK = {"id": "walk", "type": "path_length", "context": "enemies", "unreachable": "keep", "score": {}}
SMALL = {"type": "grid", "context": "self", "half_size": 3, "spacing": 1}
LARGE = SMALL | {"half_size": 50}


class Meter:
    """The clock, and the sizes of the world's calls."""

    def __init__(self, world):
        self.world, self.now, self.calls = world, 0.0, []

    def charge(self, method, cost):
        answer = getattr(self.world, method)

        def ask(*arguments):
            self.now += cost(*arguments)
            self.calls.append(method)
            return answer(*arguments)

        setattr(self.world, method, ask)

    def frames(self, runtime, job, budget=0.002):
        self.calls, spent = [], []
        while not job.done:
            before = self.now
            runtime.work(budget)
            spent.append(self.now - before)
        return spent


@pytest.fixture
def meter(world, monkeypatch):
    meter = Meter(world)
    for module in (slicing, job_module):
        monkeypatch.setattr(module, "perf_counter", lambda: meter.now)
    return meter


def test_every_test_gives_the_same_bits_however_it_is_cut(tmp_path, monkeypatch):
    dice = random.Random(1)
    monkeypatch.setattr(slicing.Pace, "learn", lambda pace, *_: setattr(pace, "size", dice.choice([2, 3, 90, 400])))
    crowd = [{"id": f"e{n}", "position": [3 + 1.93 * n, 6 + n * n / 9], "tags": ["enemy"]} for n in range(8)]
    tests = [
        one.starter(
            id=kind, filter=None, score={}, combine="mean", **{"context": "enemies"} if "context" in one.slots() else {}
        )
        for kind, one in TESTS.members.items()
        if kind != "attribute"
    ]
    tests = [test.changed(rows=1) if test.kind == "visible_share" else test for test in tests]
    tests += [tests[0].changed(id="with height", mode="3d"), SEEN | {"id": "from a query", "context": "spots"}]
    scatter = {"type": "scatter", "context": "self", "radius": 9, "count": 300}
    generator = {"type": "merge", "generators": [scatter, {"type": "query", "query": "another query"}]}
    options = [
        option(SEEN | {"filter": {"min": 2}}, generator=SMALL),
        option(*tests, generator=generator, projection={}),
    ]
    queries = YARD["queries"] | {"main": {"options": options}}
    project = Project.parse(YARD | {"queries": queries, "entities": YARD["entities"] + crowd})
    storage.save(storage.config_of(project), tmp_path / "config.json")
    runtime = Runtime(tmp_path / "config.json", Scene(project))
    job = runtime.start("main", "guard", target="player", seed=3)
    runtime.work(np.inf)
    whole = Scene(project).run("main", agent="guard", target="player", seed=3)
    assert job.result.to_json(trace=True) == whole.to_json(trace=True)
    assert whole.picked


@pytest.mark.parametrize("nested", [False, True])
def test_frames_stay_short_for_ten_thousand_points_on_a_slow_world(started, meter, nested):
    meter.charge("sees", lambda eyes, targets: 2e-5 * len(eyes) * len(targets))
    meter.charge("project", lambda xy, reach: 1e-5 * len(xy))
    meter.charge("ground", lambda xy: 1e-6 * len(xy))
    meter.charge("path_lengths", lambda start, xy: 1e-5 * len(xy))
    heavy = {"options": [option(SEEN, WALK, generator=LARGE, projection={})]}
    outer = option(generator={"type": "query", "query": "heavy"})
    runtime = started(outer if nested else heavy, queries={"heavy": heavy})
    job = runtime.start("main", "me")
    spent = meter.frames(runtime, job)
    assert sum(spent) > 0.7
    assert max(spent) < 0.003
    assert job.result.picked == runtime.run("main", "me").picked


@pytest.mark.parametrize("ends_early", [False, True])
def test_a_flood_is_not_repeated_for_each_piece(started, meter, ends_early):
    dice = random.Random(2)

    def flood(start, xy):
        return 0.005 * dice.uniform(0.8, 1.2) * ((abs(xy - start).max() / 50) ** 2 if ends_early else 1)

    meter.charge("path_lengths", flood)
    runtime = started(option(WALK, generator=LARGE))
    meter.frames(runtime, runtime.start("main", "me"))
    assert len(meter.calls) <= 10
    spent = meter.frames(runtime, runtime.start("main", "me"))
    assert len(meter.calls) == 2
    assert np.count_nonzero(spent) == 2


def test_a_job_keeps_the_entities_that_it_started_with(started, cast):
    runtime = started(option(SEEN, WALK, generator=SMALL))
    expected, listed = runtime.run("main", "me").to_json(trace=True), ["near", "far"]
    job = runtime.start("main", "me", contexts={"enemies": listed})
    listed.clear()
    cast[1].position = (-20, 0)
    runtime.observe([*cast[:2], GameEntity("new", (1, 1), tags=["enemy"])])
    runtime.work(np.inf)
    assert job.result.to_json(trace=True) == expected != runtime.run("main", "me").to_json(trace=True)


def test_a_cancelled_job_asks_no_more_and_the_next_goes_on(started, meter):
    meter.charge("sees", lambda eyes, targets: 1e-3 * len(targets))
    runtime = started(option(SEEN, generator=SMALL))
    first, second = runtime.start("main", "me"), runtime.start("main", "me")
    runtime.work(0.01)
    second.cancel()
    assert meter.calls and not first.done
    first.cancel()
    meter.calls.clear()
    runtime.work(np.inf)
    assert (meter.calls, first.done, first.result, second.result) == ([], True, None, None)
    third = runtime.start("main", "me")
    meter.frames(runtime, third, budget=0)
    third.cancel()
    assert third.result.picked


def test_an_error_ends_only_its_own_job(started):
    weight = {"attribute": "health", "from": [0, 1], "to": [0, 1]}
    runtime = started(option(SEEN | {"score": {"weight": weight}}, generator=SMALL))
    bad, good = runtime.start("main", "near"), runtime.start("main", "me")
    with pytest.raises(InputError, match=r'tests\[0\]\.score\.weight\.attribute: for the agent "near"'):
        runtime.work(np.inf)
    runtime.work(np.inf)
    assert (bad.done, bad.result, bool(good.result.picked)) == (True, None, True)
