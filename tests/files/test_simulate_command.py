"""`navscope simulate`."""

import pytest


@pytest.fixture
def chase(yard):
    """The player stands 6 m off. The dog starts at 3 m and is removed at 1 s. The guard walks 1 m north."""
    near = {"id": "near", "type": "distance", "context": "self", "score": {"range": [0, 10], "prefer": "low"}}
    yard["entities"][0] |= {"agent": {"selector": "nearest"}, "route": {"points": [[3.5, 4.5]], "speed": 0.5}}
    yard["entities"][2]["tags"] = ["enemy"]
    return yard | {
        "selectors": {"nearest": {"candidates": "enemies", "profiles": [{"name": "only", "tests": [near]}]}},
        "simulation": {"duration": 2, "script": [{"time": 1, "entity": "dog", "remove": True}]},
    }


def profile_of(project):
    return project["selectors"]["nearest"]["profiles"][0]


def row_of(project):
    return project["simulation"]["script"][0]


def test_json_has_each_agents_switches_and_last_position(navscope, write, chase):
    outcome = navscope("simulate", write(chase), "--seconds", 1, "--json")
    first = "dog is the best, with 0.7 against player's 0.4."
    second = "dog was removed; player is the only candidate that passes, with 0.398."  # 1 - hypot(6, 0.5) / 10
    switches = [
        {"time": 0, "from": None, "to": "dog", "reason": first},
        {"time": 1, "from": "dog", "to": "player", "reason": second},
    ]
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.json == {"agents": {"guard": {"switches": switches, "position": [3.5, 4]}}}


@pytest.mark.parametrize(
    ("arguments", "count", "y"), [((), 2, 4.5), (("--seconds", 0), 1, 3.5), (("--seconds", 0.99), 1, 3.975)]
)
def test_it_plays_to_the_last_tick_within_the_time(navscope, write, chase, arguments, count, y):
    guard = navscope("simulate", write(chase), "--json", *arguments).json["agents"]["guard"]
    assert (len(guard["switches"]), guard["position"][1]) == (count, pytest.approx(y))


def test_a_removed_agent_has_no_position(navscope, write, chase):
    row_of(chase)["entity"] = "guard"
    assert navscope("simulate", write(chase), "--json").json["agents"]["guard"]["position"] is None


def test_the_seed_decides_noise(navscope, write, chase):
    profile_of(chase)["tests"].append({"id": "whim", "type": "noise", "score": {"range": [0, 1]}})
    first, again, other = (navscope("simulate", write(chase), "--seed", seed, "--json").json for seed in (1, 1, 2))
    assert first == again != other


def test_the_table_has_a_line_for_each_switch(navscope, write, chase):
    title, *lines = navscope("simulate", write(chase)).out.splitlines()
    assert title.startswith("guard")
    assert [line.split()[:7] for line in lines] == [
        ["0.00", "s", "nobody", "->", "dog", "dog", "is"],
        ["1.00", "s", "dog", "->", "player", "dog", "was"],
    ]


def test_the_table_has_a_living_agents_changes_of_action(navscope, write, chase):
    crowded = {"action": "hide", "input": "enemies", "score": {"range": [1, 2]}}
    inputs = [{"name": "enemies", "max": 3, "sense": "enemies"}]
    brain = {"type": "utility", "inputs": inputs, "actions": ["wait", "hide"], "considerations": [crowded]}
    chase["entities"][0] = {"id": "guard", "position": [3.5, 3.5], "agent": {"selector": "nearest", "controller": "b"}}
    lines = navscope("simulate", write(chase | {"controllers": {"b": brain}})).out.splitlines()
    first, second = (line.split() for line in lines[lines.index("guard: changes of action") + 1 :])
    assert (first, second[2]) == (["0.00", "s", "hide"], "wait")
    assert 1 <= float(second[0]) <= 1.5


def test_a_project_without_agents_is_no_error(navscope, write, yard):
    assert navscope("simulate", write(yard), "--json").json == {"agents": {}}
    outcome = navscope("simulate", write(yard))
    assert (outcome.status, "No entity has a selector" in outcome.out) == (0, True)


@pytest.mark.parametrize(
    ("spoil", "path", "words"),
    [
        (lambda p: p["entities"][0]["agent"].update(selector="nearst"), "entities[0].agent.selector", "nearest"),
        (lambda p: p["entities"][0]["route"].update(loop="bonce"), "entities[0].route.loop", "bounce"),
        (lambda p: p["entities"][0]["route"].update(times=[1, 2]), "entities[0].route.times", "a time for each"),
        (lambda p: p["selectors"]["nearest"].update(candidates="enemys"), "selectors.nearest.candidates", "enemies"),
        (lambda p: p["selectors"]["nearest"].update(profiles=[]), "selectors.nearest.profiles", "needs a profile"),
        (lambda p: p["selectors"]["nearest"].update(mode={"type": "reactiv"}), "selectors.nearest.mode", "reactive"),
        (lambda p: profile_of(p)["tests"][0].update(context="slef"), "selectors.nearest.profiles[0].tests[0]", "self"),
        (
            lambda p: profile_of(p).update(current_bonus={"attribute": "rage", "from": [0, 1], "to": [0, 1]}),
            "selectors.nearest.profiles[0].current_bonus",
            "rage",
        ),
        (lambda p: row_of(p).update(entity="dgo"), "simulation.script[0].entity", "dog"),
        (lambda p: row_of(p).update(damage=1, source="playr"), "simulation.script[0].source", "player"),
        (lambda p: row_of(p).pop("remove"), "simulation.script[0]", "needs"),
        (lambda p: row_of(p).update(time=1e308), "simulation.script[0].time", "limit"),
        (lambda p: p["simulation"].update(tick=0), "simulation.tick", "at least"),
    ],
)
def test_a_bad_project_is_one_message_with_its_path(navscope, write, chase, spoil, path, words):
    spoil(chase)
    refusal = navscope("simulate", write(chase), "--json").refusal
    assert refusal.startswith(f"yard.json: {path}")
    assert words in refusal.removeprefix(f"yard.json: {path}")


@pytest.mark.parametrize("seconds", ["-1", "nan", "inf", "1e308"])
def test_a_bad_length_is_one_message(navscope, write, chase, seconds):
    assert navscope("simulate", write(chase), "--seconds", seconds).refusal.startswith("--seconds")


@pytest.mark.parametrize(
    ("seconds", "extra", "what"),
    [
        (200_000, {}, "ticks"),
        (90_000, {"route": {"points": [[1, 1]]}}, "positions"),
        (90_000, {"tags": ["enemy"]}, "totals"),
    ],
)
def test_too_much_is_refused_by_its_limit(navscope, write, chase, seconds, extra, what):
    del chase["entities"][0]["route"]
    chase["entities"] += [{"id": f"extra{index}", "position": [2, 2]} | extra for index in range(20)]
    refusal = navscope("simulate", write(chase), "--seconds", seconds).refusal
    assert "limit" in refusal
    assert what in refusal
