"""Checking and fitting several projects."""

import os
from pathlib import Path

import pytest
from support.slow_work import Slow

from navscope.model.project.recovery import Autosave
from navscope.model.tuning import helpers


def test_a_folder_a_wildcard_and_a_library_all_stand_for_the_levels(campaign, navscope):
    for arguments in (["."], ["*.json"], ["ai.json"], sorted(campaign.files())):
        outcome = navscope("check", *arguments, "--json")
        assert outcome.status == 0
        assert [Path(one["path"]).name for one in outcome.json["projects"]] == list(campaign.LEVELS)


@pytest.mark.parametrize(("weight", "broken"), [(2, "2_docks.json"), (0.5, "3_keep.json")])
def test_a_weight_breaks_another_level_and_one_fit_mends_all(campaign, navscope, weight, broken):
    campaign.set_and_save(campaign.WEIGHT, weight)
    checked, before = navscope("check", *campaign.LEVELS, "--json"), campaign.files()
    assert [one["path"] for one in checked.json["projects"] if one["met"] < one["of"]] == [broken]
    fitted = navscope("fit", *campaign.LEVELS, "--query", "take_cover", "--in-place", "--json")
    assert (fitted.status, fitted.json["met"], fitted.json["of"]) == (0, 5, 5)
    assert [name for name, content in campaign.files().items() if content != before[name]] == ["ai.json"]
    assert navscope("check", ".").status == 0


def test_fit_names_the_levels_that_conflict(campaign, navscope):
    crates, crane = [15.75, 4.75], [15.75, 9.75]
    for name, spots in {"day.json": (crates, crane), "night.json": (crane, crates)}.items():
        wish = {"name": "its taste", "query": "take_cover", "prefer": spots[0], "over": spots[1]}
        campaign.rewrite("2_docks.json", lambda data, wish=wish: data.update(expectations=[wish]), name)
    outcome = navscope("fit", "day.json", "night.json", "--in-place")
    assert outcome.status == 1 and "Met 1 of 2" in outcome.out
    assert "These levels conflict: day.json, night.json.\n" in outcome.out and "ai.json stays as it is" in outcome.out


def test_a_lock_on_any_level_holds_for_all(campaign, navscope):
    campaign.set_and_save(campaign.WEIGHT, 2)
    campaign.set_and_save(
        ("fit_limits",), [{"query": "take_cover", "test": "short_walk", "locked": True}], "3_keep.json"
    )
    weights = navscope("fit", ".", "--in-place", "--json").json["weights"]
    assert [one["after"] == one["before"] for one in weights][:2] == [True, False]


def test_fit_into_another_file_leaves_the_library_alone(campaign, navscope):
    campaign.set_and_save(campaign.WEIGHT, 2)
    before = campaign.files()["ai.json"]
    assert navscope("fit", "2_docks.json", "-o", "tried.json").status == navscope("check", "tried.json").status == 0
    assert campaign.files()["ai.json"] == before
    assert "from one library" in navscope("fit", "2_docks.json", "tried.json", "--in-place").refusal
    assert "--in-place" in navscope("fit", *campaign.LEVELS, "-o", "out.json").refusal
    assert "1 other project" in navscope("fit", "1_gate.json", "2_docks.json", "--in-place").err


def test_helpers_share_the_work_and_one_that_dies_loses_none(tmp_path, monkeypatch):
    monkeypatch.setattr(helpers, "cores", lambda: 2)
    jobs = ["first", "second", "fatal", "last"]
    done = helpers.on_all_cores(lambda: Slow(os.getpid(), tmp_path / "flag"), jobs)
    assert [job for job, _ in done] == jobs
    assert [process == os.getpid() for _, process in done] == [True, False, True, True]


def test_a_level_that_proves_nothing_is_pointed_out(campaign, navscope):
    def strip(data):
        data.update(expectations=[], entities=[one | {"tags": []} for one in data["entities"]])

    campaign.rewrite("2_docks.json", strip)
    outcome = navscope("check", ".")
    assert outcome.status == 0 and outcome.out.endswith("3 passed. 1 had no expectations to meet.\n")
    assert outcome.err.startswith('warning: 2_docks.json: the context "enemies" is empty: no entity of this level has')


def test_an_autosave_among_the_levels_is_not_one_of_them(campaign, navscope, monkeypatch):
    monkeypatch.setenv("NAVSCOPE_HOME", str(Path("state").resolve()))
    campaign.set(document := campaign.open(), campaign.WEIGHT, 2)
    (autosave := Autosave()).write(document.project, document.path)
    assert list(Path("state").rglob("autosave.json"))
    assert len(navscope("check", "ai.json", "--json").json["projects"]) == len(campaign.LEVELS)
    autosave.clear()
