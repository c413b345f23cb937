"""Several situations on one level."""

from pathlib import Path

import pytest

from navscope.model import InputError, Scene
from navscope.model.project import edits, scenario_edits, storage
from navscope.model.project.project import Project
from navscope.model.project.uses import uses_in
from navscope.model.recording.reader import Recording


@pytest.mark.parametrize("command", [["run"], ["simulate", "--moves"]])
def test_a_scenario_runs_as_a_project_of_its_own_would(campaign, navscope, command):
    def promoted(data):
        scenario = data.pop("scenarios")["breached"]
        data.update(entities=scenario["entities"], simulation=scenario["simulation"], expectations=[])

    campaign.rewrite("1_gate.json", promoted, "alone.json")
    named = navscope(*command, "1_gate.json", "--scenario", "breached", "--json").json
    assert navscope(*command, "1_gate.json", "--json").json != named == navscope(*command, "alone.json", "--json").json
    assert 'did you mean "breached"' in navscope(*command, "1_gate.json", "--scenario", "breach").refusal


def test_a_recording_names_its_scenario(campaign, navscope):
    navscope("simulate", "1_gate.json", "--scenario", "breached", "--seconds", 0.2, "--record", "run.rec")
    list((recording := Recording(Path("run.rec"))).read_on())
    assert recording.info.scenario == "breached"
    assert recording.rules(0).config.queries["take_cover"].note_ == ""


def test_looking_is_no_edit_and_an_edit_stays_in_its_scenario(campaign):
    before, document = campaign.read("1_gate.json"), campaign.open()
    document.show_scenario("breached")
    assert document.project.entity("raider") and not document.modified and campaign.save(document).written == []
    campaign.edit(document, edits.rename(document.project, ("entities", 0), "runner"))
    campaign.edit(document, edits.delete(document.project, ("entities", 1)))
    campaign.save(document)
    after = campaign.read("1_gate.json")
    assert after | {"scenarios": 0} == before | {"scenarios": 0}
    assert [one["id"] for one in after["scenarios"]["breached"]["entities"]] == ["runner", "player", "raider"]
    assert not list(document.project.faults())
    document.show_scenario(None)
    document.travel(-2)
    assert document.project.scenario == "breached" and document.project.entity("scout")


def test_an_edit_to_the_rules_reaches_every_scenario(campaign):
    for front in (None, "breached"):
        project = campaign.open().project.in_scenario(front)
        for changed in (
            edits.rename(project, ("behaviours", "sniper"), "ace"),
            edits.delete(project, ("behaviours", "sniper")),
        ):
            assert not list(changed.project.faults()) and changed.project.scenario == front
            assert all(
                changed.project.is_living(changed.project.in_scenario(one).entity("sniper"))
                for one in (None, "breached")
            )


def test_expectations_follow_their_scenario_s_name_and_fail_without_it(campaign):
    project = scenario_edits.add_scenario(campaign.open().project.in_scenario("breached"))
    assert project.in_scenario(None).scenarios["scenario"] == project.in_scenario(None).scenarios["breached"]
    project = scenario_edits.rename_scenario(project.in_scenario("breached"), "breached", "fallen")
    assert (project.scenario, project.expectations[1].scenario, list(project.faults())) == ("fallen", "fallen", [])
    (fault,) = scenario_edits.delete_scenario(project, "fallen").faults()
    assert fault.path == ("expectations", 1, "scenario")


def test_a_fault_in_a_scenario_is_named_where_the_file_has_it(campaign, navscope):
    campaign.rewrite("1_gate.json", lambda data: data["scenarios"]["breached"].update(target="nobody"))
    assert "scenarios.breached.target: unknown entity" in navscope("check", "1_gate.json").refusal
    with pytest.raises(InputError, match="unknown entity"):
        Scene.load("1_gate.json", scenario="breached").run()


def test_uses_are_found_in_rules_entities_expectations_and_scenarios(campaign):
    campaign.set_and_save(("entities", 0, "attributes"), {"health": 1})
    campaign.set_and_save(campaign.WEIGHT, {"attribute": "health", "from": [0, 1], "to": [2, 1]})
    uses = list(uses_in(storage.load(Project, Path("1_gate.json"))))

    def places(*sought):
        return [(one.place, one.scenario) for one in uses if one[:2] == sought]

    assert places("attribute", "health") == [("take_cover › out of sight › short_walk", None), ("entity scout", None)]
    assert places("tag", "enemy") == [
        ("context enemies", None),
        ("entity player", None),
        ("entity player", "breached"),
        ("entity raider", "breached"),
    ]
    assert len(places("context", "enemies")) == 4
    assert ("expectation once breached, stays back from the gate", "breached") in places("query", "take_cover")
