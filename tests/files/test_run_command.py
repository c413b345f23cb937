"""`navscope run`."""

import pytest


def picked(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return outcome.json["picked"][0]["position"][:2]


def test_json_is_the_pick_and_nothing_else(navscope, write, yard):
    outcome = navscope("run", write(yard), "--query", "approach", "--json")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.json == {
        "option": "around",
        "picked": [{"position": [4.5, 3.5, 0], "total": 0.5, "entity": None}],
        "warnings": [],
    }


def test_finding_no_point_is_status_1(navscope, write, yard, option):
    option["tests"][0]["filter"] = {"max": 1}
    outcome = navscope("run", write(yard), "--json")
    assert (outcome.status, outcome.json["option"], outcome.json["picked"]) == (1, None, [])
    outcome = navscope("run", write(yard))
    assert outcome.status == 1
    assert '"near" rejected' in outcome.out
    assert "No point was found" in outcome.out


def test_agent_target_and_param_override_the_project(navscope, write, yard, option):
    option["tests"][0]["context"] = "target"
    run = ("run", write(yard), "--json")
    assert picked(navscope(*run, "--agent", "dog")) == [1.5, 3.5]
    assert picked(navscope(*run, "--target", "dog")) == [2.5, 3.5]
    assert picked(navscope(*run, "--param", "radius=3")) == [6.5, 3.5]


def test_the_seed_decides_a_random_pick(navscope, write, yard):
    yard["queries"]["approach"]["pick"] = {"mode": "random_top_share", "share": 1}
    first, again = (
        [tuple(picked(navscope("run", write(yard), "--json", "--seed", seed))) for seed in range(5)] for _ in range(2)
    )
    assert first == again
    assert len(set(first)) > 1


def test_the_trace_has_every_point_of_every_option_tried(navscope, write, yard, option):
    close = {"id": "close", "type": "distance", "context": "enemies", "filter": {"max": 1}}
    yard["queries"]["approach"]["options"] = [
        option | {"name": "touching", "tests": [close]},
        option,
        option | {"name": "unneeded"},
    ]
    failed, answered = navscope("run", write(yard), "--trace", "--json").json["trace"]
    assert (failed["option"], answered["option"]) == ("touching", "around")
    assert [point["rejected_by"] for point in failed["points"]] == ["close"] * 9
    assert [point["generated"][:2] for point in answered["points"]] == [
        [x, y] for y in (2.5, 3.5, 4.5) for x in (2.5, 3.5, 4.5)
    ]
    assert answered["points"][5] == {
        "generated": [4.5, 3.5, 0],
        "position": [4.5, 3.5, 0],
        "rejected_by": None,
        "values": {"near": 5},
        "scores": {"near": 0.5},
        "total": 0.5,
    }


def test_infinity_is_null(navscope, write, yard, option):
    yard["level"]["obstacles"] = [{"id": "wall", "polygon": [[7, -1], [8, -1], [8, 9], [7, 9]]}]
    option["tests"][0] |= {"type": "path_length", "unreachable": "keep"}
    points = navscope("run", write(yard), "--trace", "--json").json["trace"][0]["points"]
    assert [point["values"] for point in points] == [{"near": None}] * 9


def test_a_warning_is_in_the_json_or_else_on_standard_error(navscope, write, yard):
    yard["contexts"]["enemies"] = {"tag": "nobody"}
    (warning,) = navscope("run", write(yard), "--json").json["warnings"]
    assert "enemies" in warning
    assert navscope("run", write(yard)).err == f"warning: {warning}\n"


def test_without_json_the_pick_and_the_trace_are_aligned_tables(navscope, write, yard):
    summary, trace, pick = (
        block.strip("\n").splitlines() for block in navscope("run", write(yard), "--trace").out.split("\n\n", 2)
    )
    assert summary == ['Option "around" answered: 9 of 9 points survived']
    assert [line.split() for line in pick] == [
        ["pick", "x", "y", "z", "total", "entity"],
        ["1", "4.5", "3.5", "0", "0.5"],
    ]
    assert trace[0].endswith("near  near score")
    assert trace[1].split() == ["1", "4.5", "3.5", "0", "0.5", "5", "0.5"]
    assert [len(line) for line in trace] == [len(trace[0])] * 10


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--query", "aproach"], 'did you mean "approach"'),
        (["--agent", "gaurd"], 'did you mean "guard"'),
        (["--target", "playr"], 'did you mean "player"'),
        (["--param", "radus=2"], 'did you mean "radius"'),
        (["--param", "radius"], "expected NAME=NUMBER"),
        (["--param", "radius=far"], 'expected a number, not "far"'),
        (["--param", "radius=1e999"], "past the limit"),
        (["--param", "radius=100000"], "limit"),
        (["--config", "absent.json"], "absent.json: cannot be read: there is no such file"),
        (["--config", "yard.json"], 'expected "navscope-config"'),
    ],
)
def test_a_bad_argument_is_one_message(navscope, write, yard, arguments, words):
    assert words in navscope("run", write(yard), "--json", *arguments).refusal


@pytest.mark.parametrize("arguments", [["run"], ["rnu"], ["run", "a.json", "--seed", "x"], ["run", "--jsno"]])
def test_bad_usage_is_status_2(navscope, arguments):
    outcome = navscope(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.count("Error:") == 1
