"""Including, moving, saving and renaming."""

import json
import re
from pathlib import Path

import pytest

from navscope.model import InputError, Scene
from navscope.model.declare import files
from navscope.model.declare.tree import replaced
from navscope.model.neuro.edits import rename_action
from navscope.model.project import edits, library_edits, storage
from navscope.model.project.document import Document
from navscope.model.project.linking import home_of, read_library
from navscope.model.project.project import Project
from navscope.model.project.recovery import Autosave, Recovery
from navscope.model.project.saving import save_document
from navscope.model.project.users import users_of
from navscope.model.rules.rules import NAMED

COVER, SPOT = ("queries", "take_cover"), ("queries", "firing_spot")
LIBRARY = {"format": "navscope-library", "version": 2}


def names(paths):
    return sorted(path.name for path in paths)


def without_notes(data):
    if isinstance(data, dict):
        return {key: without_notes(one) for key, one in data.items() if key not in ("$note", "notes")}
    return list(map(without_notes, data)) if isinstance(data, list) else data


def inline(campaign, name="1_gate.json", to="inline.json"):
    def change(data):
        del data["include"]
        data |= {key: one for key, one in campaign.read("ai.json").items() if key in NAMED}

    campaign.rewrite(name, change, to)


def test_an_export_is_that_of_the_same_rules_inline_and_without_notes(campaign, navscope):
    inline(campaign)
    Path("inline.json").write_text(json.dumps(without_notes(campaign.read("inline.json"))), encoding="utf-8")
    for name in ("1_gate.json", "inline.json"):
        assert navscope("export", name, "-o", f"{name}.config").status == 0
    assert Path("1_gate.json.config").read_bytes() == Path("inline.json.config").read_bytes()
    assert b"note" not in Path("1_gate.json.config").read_bytes()
    assert "a library that the project includes" in navscope("export", "1_gate.json", "-o", "ai.json").refusal


def test_saving_writes_only_the_files_that_changed_and_undo_reaches_both(campaign):
    before, document = campaign.files(), campaign.open()
    assert campaign.save(document).written == []
    campaign.set(document, campaign.WEIGHT, 2)
    assert names(campaign.save(document).written) == ["ai.json"]
    assert Path("ai.json.bak").read_bytes() == before["ai.json"]
    assert Scene.load("2_docks.json").run().picked[0].position[:2] == (15.75, 9.75)
    campaign.set(document, ("name",), "Gate")
    assert names(campaign.save(document).written) == ["1_gate.json"]
    document.travel(-2)
    campaign.save(document)
    assert campaign.files() == before


@pytest.mark.parametrize("file", sorted((Path(__file__).parents[1] / "fixtures" / "v1").glob("project*.json")))
def test_saving_a_released_project_unedited_changes_no_byte(campaign, file):
    Path("old.json").write_bytes(content := file.read_bytes().replace(b"\n", b"\r\n"))
    campaign.save(campaign.open("old.json"))
    assert Path("old.json").read_bytes() == content and not Path("old.json.bak").exists()


def test_a_file_that_cannot_be_written_leaves_the_others_as_they_were(campaign, monkeypatch):
    before, document = campaign.files(), campaign.open()
    campaign.set(document, campaign.WEIGHT, 2)
    campaign.set(document, ("name",), "Gate")
    monkeypatch.setattr(files.os, "access", lambda path, mode: Path(path).name != "1_gate.json")
    with pytest.raises(InputError, match=r"1_gate\.json: cannot be written"):
        campaign.save(document)
    assert campaign.files() == before and document.modified


def test_moving_takes_along_what_it_builds_on_and_changes_no_export(campaign):
    inline(campaign)
    document = campaign.open("inline.json")
    config, project = (
        storage.config_of(document.project),
        library_edits.with_new_library(document.project, Path("new.json")),
    )
    campaign.edit(
        document, library_edits.moved_to_library(project, ("behaviours", "sniper"), project.libraries[0].file)
    )
    campaign.save(document)
    library, own = campaign.read("new.json"), campaign.read("inline.json")
    assert {key: set(library[key]) for key in NAMED} == {
        "contexts": {"enemies"},
        "queries": {"take_cover", "firing_spot"},
        "selectors": {"nearest"},
        "controllers": {"nerve"},
        "behaviours": {"sniper"},
    }
    assert (own["include"], own.keys() & NAMED, list(own["behaviours"])) == (["new.json"], {"behaviours"}, ["scout"])
    assert storage.config_of(storage.load(Project, Path("inline.json"))) == config


def test_a_library_includes_the_one_that_a_moved_item_builds_on(campaign):
    project = edits.duplicate(campaign.open().project, ("behaviours", "scout")).project
    project = library_edits.with_new_library(project, Path("more.json"))
    project = library_edits.moved_to_library(project, ("behaviours", "scout_2"), project.libraries[1].file)
    assert names(map(Path, project.libraries[1].library.include)) == ["ai.json"] and not list(project.faults())


def test_including_drops_equal_copies_and_leaves_the_rest_to_settle(campaign):
    inline(campaign)
    project = replaced(campaign.open("inline.json").project, campaign.WEIGHT, 3)
    project = library_edits.with_include(project, Path("ai.json"))
    assert list(storage.own_part(project).items()) == [COVER] == [one.path for one in project.faults()]
    for settled in (edits.delete(project, COVER).project, edits.rename(project, COVER, "mine").project):
        assert home_of(settled, COVER) and not list(settled.faults()) and not settled.renames
        assert settled.behaviours["scout"].queries["hide"] == "take_cover"


def test_a_local_copy_is_what_the_level_then_uses(campaign, navscope):
    before, document = campaign.files(), campaign.open("2_docks.json")
    played = navscope("simulate", "2_docks.json", "--moves", "--json").json
    for key in (SPOT, ("behaviours", "sniper")):
        campaign.edit(document, library_edits.with_local_copy(document.project, key))
        assert names(campaign.save(document).written) == ["2_docks.json"]
        again = navscope("simulate", "2_docks.json", "--moves", "--json").out
        assert json.loads(again.replace("_local_2", "").replace("_local", "")) == played
    own = storage.own_part(document.project)
    assert not list(own.changed(include=[]).faults_of("behaviours", "sniper_local"))
    assert campaign.files()["ai.json"] == before["ai.json"]


def test_a_context_that_a_level_overrides_stays_in_the_library(campaign):
    before, document = campaign.files(), campaign.open()
    campaign.edit(document, library_edits.with_local_copy(document.project, ("contexts", "enemies")))
    campaign.set(document, ("contexts", "enemies"), {"entities": ["sniper"]})
    campaign.save(document)
    assert campaign.files()["ai.json"] == before["ai.json"]
    assert campaign.open().project.contexts["enemies"].entities == ("sniper",)
    assert edits.delete(document.project, ("contexts", "enemies")).project.contexts["enemies"].tag == "enemy"


def test_editing_one_level_s_entities_leaves_a_shared_list_alone(campaign):
    campaign.set_and_save(("contexts", "enemies"), {"entities": ["player"]}, "3_keep.json")
    before, document = campaign.files()["ai.json"], campaign.open("3_keep.json")
    campaign.edit(document, edits.rename(document.project, ("entities", 2), "hero"))
    assert document.project.contexts["enemies"].entities == ("hero",)
    campaign.save(document)
    document.undo()
    campaign.edit(document, edits.delete(document.project, ("entities", 2)))
    campaign.save(document)
    assert campaign.files()["ai.json"] == before


def rename_hide(project):
    controller = rename_action(project.controllers["nerve"], 1, "duck")
    return edits.with_controller(project, "nerve", controller, {"hide": "duck"})


RENAMES = {
    "query": lambda project: edits.rename(project, COVER, "hide"),
    "behaviour": lambda project: edits.rename(project, ("behaviours", "sniper"), "marksman"),
    "context": lambda project: edits.rename(project, ("contexts", "enemies"), "foes"),
    "parameter": lambda project: edits.rename(project, (*SPOT, "params", "least_range"), "stand_off"),
    "action": rename_hide,
}


@pytest.mark.parametrize("what", RENAMES)
def test_a_rename_mends_the_other_levels_and_so_does_undoing_it(campaign, what):
    campaign.set_and_save(("contexts",), {"enemies": {"entities": ["player"]}}, "1_gate.json")
    document = campaign.open("2_docks.json")
    campaign.edit(document, library_edits.with_local_copy(document.project, ("contexts", "enemies")))
    campaign.save(document)
    before, document = campaign.files(), campaign.open("3_keep.json")
    campaign.edit(document, RENAMES[what](document.project))
    saved = campaign.save(document)
    assert saved.mended and not saved.not_mended
    assert [fault for name in campaign.LEVELS for fault in storage.load(Project, Path(name)).faults()] == []
    document.undo()
    campaign.save(document)
    assert campaign.files() == before


def test_a_renamed_attribute_is_passed_on_only_if_a_library_reads_it(campaign):
    for name in campaign.LEVELS:
        campaign.set_and_save(("entities", 0, "attributes"), {"health": 1, "coins": 2}, name)
    campaign.set_and_save(campaign.WEIGHT, {"attribute": "health", "from": [0, 1], "to": [2, 1]})
    document = campaign.open()
    for old, new in (("health", "life"), ("coins", "gold")):
        campaign.edit(document, edits.rename(document.project, ("entities", 0, "attributes", old), new))
    campaign.save(document)
    assert campaign.read("3_keep.json")["entities"][0]["attributes"] == {"life": 1, "coins": 2}


def test_the_levels_that_a_rename_could_not_mend_are_named(campaign):
    campaign.rewrite("2_docks.json", lambda data: data.update(queries={"hide": {}}))
    Path("3_keep.json").write_bytes(Path("3_keep.json").read_bytes().replace(b'  "level"', b'<<<<<<< HEAD\n  "level"'))
    before, document = campaign.files(), campaign.open()
    campaign.edit(document, RENAMES["query"](document.project))
    causes = {path.name: cause for path, cause in campaign.save(document).not_mended.items()}
    assert "already is a query" in causes.pop("2_docks.json") and "conflict marks" in causes.pop("3_keep.json")
    assert not causes and all(campaign.files()[name] == before[name] for name in campaign.LEVELS[1:])


def test_users_are_found_in_other_folders_and_through_other_libraries(campaign):
    Path("../more.json").write_text(json.dumps(LIBRARY | {"include": ["levels\\ai.json"]}), encoding="utf-8")
    campaign.rewrite("3_keep.json", lambda data: data.update(include=["../more.json"]), "../dlc/4_mine.json")
    inline(campaign)
    assert names(users_of([str(Path("ai.json").resolve())])) == [*campaign.LEVELS, "4_mine.json"]
    assert "take_cover" in campaign.open("../dlc/4_mine.json").project.queries


def test_an_outside_change_joins_unsaved_edits_and_no_undo_takes_it_back(campaign):
    ours, theirs = campaign.open("2_docks.json"), campaign.open()
    campaign.set(ours, ("behaviours", "scout", "speed"), 9)
    campaign.edit(theirs, edits.rename(theirs.project, COVER, "hide"))
    campaign.set(theirs, (*SPOT, "params", "least_range"), 3)
    campaign.save(theirs)
    assert names(map(Path, (one.file for one in ours.shared.overwritten(ours.project)))) == ["ai.json"]
    ours.take_in(read_library(ours.project.libraries[0].file))
    assert ours.project.expectations[0].query == "hide" and not list(ours.project.faults())
    assert (ours.project.behaviours["scout"].speed, ours.shared.overwritten(ours.project)) == (9, [])
    ours.undo()
    assert ours.project.queries == theirs.project.queries and ours.shared.edited(ours.project) == []


def test_an_autosave_brings_back_library_edits_and_their_renames(campaign, tmp_path):
    document, autosave = campaign.open(), Autosave()
    campaign.set(document, campaign.WEIGHT, 2)
    campaign.edit(document, edits.rename(document.project, COVER, "hide"))
    autosave.write(document.project, document.path, document.on_disk, document.shared)
    recovered = Recovery(autosave._folder() / "autosave.json", document.path, 0, document.on_disk).document()
    autosave.clear()
    assert recovered.project == document.project
    saved = campaign.save(recovered)
    assert (names(saved.written), names(saved.mended)) == (["1_gate.json", "ai.json"], list(campaign.LEVELS[1:]))


def include_other(campaign, other):
    Path("other.json").write_text(other if isinstance(other, str) else json.dumps(LIBRARY | other), encoding="utf-8")
    campaign.rewrite("1_gate.json", lambda data: data["include"].append("other.json"))


BAD = {
    "missing": (lambda _: Path("ai.json").unlink(), r"ai\.json, which this project includes.*missing"),
    "missing further on": (lambda c: include_other(c, {"include": ["no.json"]}), r"no\.json, which \S*other\.json inc"),
    "a folder": (lambda c: include_other(c, {"include": ["."]}), "not a plain file"),
    "itself": (lambda c: include_other(c, {"include": ["other.json"]}), r"other\.json includes itself"),
    "a ring": (
        lambda c: (
            include_other(c, {"include": ["ai.json"]}),
            c.rewrite("ai.json", lambda d: d.update(include=["other.json"])),
        ),
        r"ai\.json -> \S*other\.json -> \S*ai\.json",
    ),
    "a project": (lambda c: include_other(c, {"include": ["1_gate.json"]}), r'1_gate\.json.*a "navscope-project" file'),
    "twice": (
        lambda c: include_other(c, {"queries": {"take_cover": {}}}),
        r"twice: in \S*ai\.json and in \S*other\.json",
    ),
    "a context twice": (
        lambda c: include_other(c, {"contexts": {"enemies": {"tag": "x"}}}),
        '"enemies" is defined twice',
    ),
    "twice with the project": (
        lambda c: c.rewrite("1_gate.json", lambda data: data.update(queries={"take_cover": {}})),
        r"in this project and in \S*ai\.json",
    ),
    "twice in one": (lambda c: include_other(c, '{"queries": {"a": {}, "a": {}}}'), r'other\.json.*duplicate key "a"'),
    "conflict marks": (
        lambda c: include_other(c, "{\n<<<<<<< ours\n=======\n>>>>>>> x\n}"),
        r"other\.json.*line 2: .*git con",
    ),
}


@pytest.mark.parametrize("what", BAD)
def test_a_bad_library_is_named_and_the_project_opens_and_loses_nothing(campaign, navscope, what):
    spoil, message = BAD[what]
    spoil(campaign)
    assert re.match(rf"1_gate\.json: .*{message}", navscope("check", "1_gate.json").refusal)
    before, own, document = campaign.files(), campaign.read("1_gate.json"), campaign.open()
    with pytest.raises(InputError, match=message):
        storage.config_of(document.project)
    campaign.set(document, ("name",), "Gate")
    campaign.save(document)
    assert campaign.read("1_gate.json") == own | {"name": "Gate"}
    assert campaign.files() | {"1_gate.json": b""} == before | {"1_gate.json": b""}


def test_a_fault_in_a_shared_item_names_the_library(campaign, navscope):
    campaign.rewrite(
        "ai.json", lambda data: data["queries"]["take_cover"]["options"][0]["tests"][0].update(context="x")
    )
    for command in (["run"], ["check"], ["export", "-o", "out.json"]):
        assert "ai.json: queries.take_cover" in navscope(*command, "3_keep.json").refusal
    assert "ai.json: queries.take_cover" in navscope("check", ".").out


def test_a_file_cannot_claim_libraries_that_it_does_not_include(campaign):
    campaign.rewrite("1_gate.json", lambda data: data.update(libraries=[{"file": "elsewhere.json"}]))
    with pytest.raises(InputError, match='unknown key "libraries"'):
        campaign.open()


def test_a_key_that_only_an_autosave_holds_is_never_suggested(campaign):
    campaign.rewrite("1_gate.json", lambda data: data.update(scenaro={}))
    with pytest.raises(InputError, match='did you mean "scenarios"'):
        campaign.open()


def test_a_library_opens_in_a_level_that_uses_it_or_else_in_an_empty_one(campaign):
    assert Document.of_file(Path("ai.json")).name == "1_gate.json"
    document = Document.of_file(Path("ai.json").rename("unused.json"))
    assert document.path is None and home_of(document.project, COVER)


def test_a_project_is_never_saved_over_its_own_library(campaign):
    with pytest.raises(InputError, match="one of the project's libraries"):
        save_document(campaign.open(), Path("ai.json"))
