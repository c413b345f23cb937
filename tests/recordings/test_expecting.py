"""Expectations that are made of recorded decisions, and fitting to them."""

import json
from pathlib import Path

import pytest
from support.playtests import GO, PICK, edited, play, read

from navscope.model import InputError
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import edits, storage
from navscope.model.replay.decided import Place
from navscope.model.replay.staging import project_of
from navscope.model.rules.text import to_data
from navscope.model.tuning.checking import check
from navscope.model.tuning.fitting import fit_query
from navscope.model.tuning.recorded import capture_recorded
from navscope.model.tuning.stickiness import fit_selector


def expecting(path, kind, time, expected, config=None):
    play(*[config] * bool(config), record=path)
    survey = read(path).survey
    project = project_of(survey, "yard")
    decided = next(one for one in survey.decisions_from(Place(0, 0, -1), 1, "me", kind) if one.time == time)
    project = project.changed(expectations=[capture_recorded(project, decided, expected)])
    return project, Baker().world(project.level)


def around(x, y, *_):
    return [[x - 0.4, y - 0.4], [x + 0.4, y - 0.4], [x + 0.4, y + 0.4], [x - 0.4, y + 0.4]]


def others_changed(fit, kind, time):
    before, after = play(), play(to_data(storage.config_of(fit.project)))
    return sum(before[key] != after[key] for key in before if key[1] == kind and key[0] != time), after[time, kind]


def test_fit_meets_it_should_have_gone_here_and_counts_what_else_would_change(tmp_path):
    wanted = play(edited((*GO, "tests", 1, "score", "weight"), 9))[2, "query"]
    project, world = expecting(tmp_path / "a.navrec", "query", 2, {"inside": around(*wanted)})
    fit = fit_query(project, world, "go")
    changed, pick = others_changed(fit, "query", 2)
    assert (fit.before[0].passed, fit.met, pick) == (False, 1, wanted) and changed
    assert fit.notes[0] == f"It would change {changed} of 39 other decisions in a.navrec."


@pytest.mark.parametrize("bonus", [0, 0.2])
def test_fit_meets_it_should_have_chosen_him(tmp_path, bonus):
    config = edited((*PICK, "current_bonus"), bonus)
    assert play(config)[3, "selector"] == "b"
    project, world = expecting(tmp_path / "a.navrec", "selector", 3, {"should_choose": "a"}, config)
    fit = fit_selector(project, world, "pick")
    assert fit.before[0].reason.startswith("It chooses b, with") and fit.met == 1
    if not bonus:  # With a bonus, a real game would have had another target to begin with.
        assert others_changed(fit, "selector", 3) == (fit.altered[0].changed, "a")


def test_it_says_why_a_target_cannot_be_chosen(tmp_path):
    project, world = expecting(tmp_path / "a.navrec", "selector", 3, {"should_choose": "a"})
    filtered = replaced(project, (*PICK, "tests", 1, "filter"), {"max": 0.5})
    assert check(filtered, world)[0].reason == 'It chooses b. The filter "weak" rejects a.'
    assert fit_selector(filtered, world, "pick").shortfalls[0].blame == (*PICK, "tests", 1)
    stranger = replaced(project, ("expectations", 0, "should_choose"), "z")
    assert check(stranger, world)[0].reason == "It chooses b. It does not know of z."


def test_it_is_saved_and_outlives_its_recording_and_a_rename(navscope, write):
    wanted = play(edited((*GO, "tests", 1, "score", "weight"), 9))[2, "query"]
    project, _ = expecting(Path("a.navrec").absolute(), "query", 2, {"inside": around(*wanted)})
    storage.save(edits.rename(project, ("queries", "go"), "hide").project, Path("yard.json"))
    assert json.loads(Path("yard.json").read_bytes())["expectations"][0]["recorded"]["source"] == "a.navrec"
    Path("a.navrec").unlink()
    assert navscope("check", "yard.json").status == 1
    fitted = navscope("fit", "yard.json", "--query", "hide", "--in-place", "--json").json
    assert fitted["met"] == 1 and "there is no such file" in fitted["recordings"][0]["cause"]
    assert navscope("check", "yard.json").status == 0


def test_one_that_cannot_be_decided_says_why(tmp_path):
    project, world = expecting(tmp_path / "a.navrec", "query", 2, {"finds": True})
    wider = replaced(project, (*GO, "generator", "half_size"), 9)
    assert "where the game was not asked" in check(wider, world)[0].reason
    for data in ("@", "bmF2c2NvcGU=", project.expectations[0].recorded.data[:200]):
        damaged = replaced(project, ("expectations", 0, "recorded", "data"), data)
        assert "the data of the recorded decision is damaged" in check(damaged, world)[0].reason
    with pytest.raises(InputError, match="a recorded decision has its own situation"):
        replaced(project, ("expectations", 0, "seed"), 3)
