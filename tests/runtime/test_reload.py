"""A config that changes while the game runs."""

import math
import os

import pytest
from support.sketches import option

from navscope.model.runtime import live_config


def choosing(prefer, **profile):
    test = {"id": "gap", "type": "distance", "context": "self", "score": {"prefer": prefer}}
    prey = {"candidates": "enemies", "profiles": [{"name": "", "tests": [test]} | profile]}
    return {"main": option(test, generator={"type": "entities", "context": "enemies"}), "selectors": {"prey": prey}}


def picked(runtime):
    return runtime.run("main", "me").picked[0].entity


def test_new_queries_take_the_new_config_and_running_ones_finish_on_the_old(started, export):
    runtime = started(**choosing("low"))
    job = runtime.start("main", "me")
    assert not runtime.reload()
    export(**choosing("high"))
    assert runtime.reload() and not runtime.reload()
    runtime.work(math.inf)
    assert (job.result.picked[0].entity, picked(runtime)) == ("near", "far")


def test_a_settled_file_is_not_read_again(started, export, monkeypatch):
    runtime = started(**choosing("low"))
    os.utime(export(**choosing("low")), (1e9, 1e9))
    assert not runtime.reload()
    monkeypatch.setattr(live_config, "read_text", pytest.fail)
    assert not runtime.reload()


def test_a_change_within_one_tick_of_the_file_s_clock_is_noticed(started, export):
    runtime, path = started(**choosing("low", min_time=1)), export(**choosing("low", min_time=1))
    runtime.reload()
    before = path.stat()
    os.utime(export(**choosing("low", min_time=2)), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert runtime.reload()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:90], "not valid JSON"),
        (lambda text: "", "the file is empty"),
        (lambda text: None, "no such file"),
        (lambda text: text.replace('"self"', '"slef"'), 'did you mean "self"'),
        (lambda text: text.replace('"distance", "context": "self"', '"chokepoint"'), '"chokepoint" needs'),
        (lambda text: text.replace('"main"', '"renamed"'), '"main" is missing, and the game uses it'),
    ],
)
def test_a_bad_file_leaves_the_old_config_running_until_it_is_mended(started, export, spoil, words):
    runtime, path = started(**choosing("low")), export(**choosing("high"))
    assert picked(runtime) == "near"
    text = spoil(path.read_text())
    path.unlink() if text is None else path.write_text(text)
    for _ in range(2):
        assert not runtime.reload()
        assert words in str(runtime.reload_error) and "config.json" in str(runtime.reload_error)
        assert picked(runtime) == "near"
    export(**choosing("high"))
    assert (runtime.reload(), runtime.reload_error, picked(runtime)) == (True, None, "far")


def test_a_target_and_its_timer_outlive_a_changed_selector(started, export):
    runtime = started(**choosing("low"))
    runtime.observe(time=10)
    assert runtime.select("prey", "me") == "near"
    export(**choosing("high", min_time=2))
    assert runtime.reload()
    for time, target in ((11.9, "near"), (12, "far")):
        runtime.observe(time=time)
        assert runtime.select("prey", "me") == target


BY_AMMO = {"attribute": "ammo", "from": [0, 1], "to": [1, 2]}
HERE = {"type": "entities", "context": "enemies"}


def rules(weight=1, bonus=0, inner=1, inputs=({"name": "health"},), params=None, generator=HERE, **test):
    def scored(weight):
        return {"id": "gap", "type": "distance", "context": "enemies", "score": {"weight": weight}}

    main = option(scored(weight) | test, generator={"type": "query", "query": "inner"})
    return {
        "main": {"options": [main], "params": {"size": 1} if params is None else params},
        "queries": {"inner": {"options": [option(scored(inner), generator=generator)]}},
        "selectors": {"prey": {"candidates": "enemies", "profiles": [{"name": "", "current_bonus": bonus}]}},
        "controllers": {"mood": {"type": "utility", "inputs": list(inputs), "actions": ["stay", "go"]}},
    }


def a_frame(runtime):
    runtime.run("main", "me", params={"size": 2})
    runtime.select("prey", "me")
    runtime.decide("mood", "me")


@pytest.mark.parametrize("called", [True, False])
@pytest.mark.parametrize(
    "change", [{"weight": BY_AMMO}, {"inner": BY_AMMO}, {"bonus": BY_AMMO}, {"inputs": [{"name": "ammo"}]}]
)
def test_a_config_waits_until_the_agents_have_what_it_reads(started, export, cast, change, called):
    runtime = started(**rules())
    if called:
        a_frame(runtime)
        cast[1].attributes = {"ammo": 1}  # That another has it does not help the agent.
        runtime.observe(cast)
    export(**rules(**change))
    for _ in range(2):
        assert not runtime.reload()
        assert '"ammo"' in str(runtime.reload_error) and "config.json" in str(runtime.reload_error)
        a_frame(runtime)
    cast[0].attributes = {"health": 1, "ammo": 1}
    runtime.observe(cast)
    assert (runtime.reload(), runtime.reload_error) == (True, None)
    a_frame(runtime)


def test_an_attribute_behind_a_condition_on_it_is_not_needed(started, export):
    runtime = started(**rules())
    a_frame(runtime)
    export(**rules(weight=BY_AMMO, when={"attribute": "ammo"}))
    assert runtime.reload()
    a_frame(runtime)


@pytest.mark.parametrize(
    ("call", "change", "words"),
    [
        (a_frame, {"params": {}}, 'the parameter "size" is missing'),
        (a_frame, {"inputs": [{"name": "foes", "sense": "enemies"}]}, 'no input "foes"'),
        (lambda ai: ai.decide("mood", inputs={"health": 1}), {"inputs": [{"name": "life"}]}, '"health" is missing'),
        (lambda ai: ai.run("main"), {"context": "self"}, "needs an agent"),
        (lambda ai: ai.run("main"), {"type": "directness"}, "needs an agent"),
        (lambda ai: ai.run("main"), {"generator": {"type": "current"}}, "needs an agent"),
    ],
)
def test_no_reload_makes_a_call_of_the_game_s_raise(started, export, call, change, words):
    runtime = started(**rules())
    call(runtime)
    export(**rules(**change))
    assert not runtime.reload()
    assert words in str(runtime.reload_error)
    call(runtime)
