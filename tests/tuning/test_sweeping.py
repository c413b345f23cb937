import csv
import itertools
import math
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from navscope.model import Scene
from navscope.model.picture.sweep_maps import MAPS, sweep_layer
from navscope.model.rules.text import to_text
from navscope.model.tuning import sweeping
from navscope.model.tuning.sweep_plans import Move, SweepPlan, Vary
from navscope.model.tuning.sweeping import sweep


@pytest.fixture(scope="module")
def project(field):
    """Each option answers for some places of the player, and for some neither does."""
    weight = {"attribute": "health", "from": [0, 1], "to": [-1, 1]}
    close = field.option([field.distance("chase", "target", weight, filter={"max": 3})], "close", half_size=1)
    wide = field.option([field.distance("chase", "target", 1, filter={"max": {"param": "far"}})], "=wide")
    return field.project(options=[close, wide], params={"far": 4}, pick={"mode": "random_top_share", "share": 0.3})


@pytest.fixture(scope="module")
def swept(project, field):
    *_, last = sweep(SweepPlan(project, "go", Move("player", 1)), field.world)
    return last


def test_every_walkable_spot_is_sampled_and_equals_a_single_run(project, swept):
    spots = [(x + 0.5, y + 0.5) for y in range(9) for x in range(16) if not (6 <= x < 9 and y >= 6)]
    samples, scene = swept.to_json()["samples"], Scene(project)
    assert [tuple(one["position"]) for one in samples] == spots
    for sample in samples:
        scene.move_entity("player", sample["position"])
        result = scene.run()
        picked = [(list(one.position), one.total) for one in result.picked] or [(None, None)]
        assert (sample["option"], (sample["pick"], sample["total"])) == (result.option, picked[0])
    assert {one["option"] for one in samples} == {"close", "=wide", None}


def test_jumps_and_piles_are_what_brute_force_gives(swept):
    best = dict(zip(map(tuple, swept.inputs[swept.found]), swept.outcomes["best"][swept.found, :2], strict=True))
    jumps = [max(math.dist(best[a], best[b]) for b in best if math.dist(a, b) <= 1) for a in best]
    assert swept.jumps[swept.found] == pytest.approx(jumps)
    assert np.isnan(swept.jumps[swept.nothing]).all()
    xy, counts = swept.piles(1)
    assert counts.tolist() == [(swept.picks[:, :2] == spot).all(axis=1).sum() for spot in xy]
    assert counts.sum() == swept.found.sum()


def test_it_fills_in_from_coarse_to_fine_and_can_be_cancelled(project, field, monkeypatch):
    monkeypatch.setattr(sweeping, "SHOWN_EVERY", -1)
    running = sweep(SweepPlan(project, "go", Move("player", 1)), field.world)
    early = list(itertools.takewhile(lambda one: one.done.sum() < 32, running))
    running.close()
    assert [one.progress for one in early] == sorted({one.progress for one in early})
    assert (early[-1].inputs[early[-1].done] % 2 == 0.5).all()
    for show in MAPS.keys() - {"picks"}:
        assert sum(len(group.xy) for group in sweep_layer(early[-1], show).groups) == 135


def test_helper_processes_give_the_same_samples(project, field, swept, monkeypatch):
    def patient(helpers, start=sweeping._WorkerPool.start):
        start(helpers)
        while not helpers._ready_checks[0].done():
            time.sleep(0.05)

    here, outcomes = [], SweepPlan.outcomes
    monkeypatch.setattr(sweeping._WorkerPool, "start", patient)
    monkeypatch.setattr(
        SweepPlan, "outcomes", lambda plan, world, inputs: here.extend(inputs) or outcomes(plan, world, inputs)
    )
    *_, last = sweep(swept.plan, field.world, cores=2, worth_processes=0)
    assert len(here) < len(last.inputs)
    assert last.to_json() == swept.to_json()


def test_a_number_is_varied_and_a_sample_can_be_loaded(project, field):
    *_, last = sweep(SweepPlan(project, "go", Vary(None, "far", 0, 10, 11)), field.world)
    assert last.found.tolist() == [far >= 6 for far in range(11)]
    assert Scene(last.project_at(last.sample_near(8.2))).run().picked[0].position == tuple(last.picks[8])


def test_the_command_writes_a_table_and_pictures(project, navscope, write):
    path = write(to_text(project))
    outcome = navscope("sweep", path, "--move", "player", "--spacing", 3, "--json", "--csv", "s.csv")
    rows = list(csv.DictReader(Path("s.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [[float(row["x"]), float(row["y"])] for row in rows] == [one["position"] for one in outcome.json["samples"]]
    assert "'=wide" in {row["option"] for row in rows}
    outcome = navscope("sweep", path, "--attribute", "guard.health", "--steps", 3, "--target", "door", "--png", "s.png")
    assert (outcome.status, outcome.out.count("close")) == (0, 3)
    assert (86, 180, 233) in {colour for _, colour in Image.open("s.png").crop((0, 740, 1400, 980)).getcolors(10**5)}
    assert navscope("sweep", path, "--param", "far", "--range", 0, 1, "--steps", 2).status == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give one of"),
        ("--move player --param far", "give one of"),
        ("--move playr", 'did you mean "player"'),
        ("--move player --spacing 0", "more than 0"),
        ("--move player --spacing nan", "finite"),
        ("--move player --spacing 1e-300", "limit"),
        ("--move player --steps 3", "go with a number"),
        ("--move player --show totl", 'did you mean "total"'),
        ("--move player --png map.jpg", ".png"),
        ("--move player --csv yard.json", "replace the input"),
        ("--attribute guard.helth", 'did you mean "guard.health"'),
        ("--param fa --range 0 1", 'did you mean "far"'),
        ("--param far --range 2 1", "less than"),
        ("--param far --steps 99999999", "limit"),
        ("--param far --param far=2", "both varied and set"),
    ],
)
def test_bad_arguments_are_refused(project, navscope, write, arguments, message):
    assert message in navscope("sweep", write(to_text(project)), *arguments.split()).refusal
