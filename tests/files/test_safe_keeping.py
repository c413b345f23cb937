"""Corners of saving and exporting in which work could be lost or changed in silence."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from navscope.model import InputError, Scene
from navscope.model.declare.files import fingerprint, same_file, write_atomically
from navscope.model.declare.json_text import format_json, parse_json
from navscope.model.neuro.reference import reference_utility
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.recovery import Autosave, abandoned
from navscope.model.rules.rules import Config

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")


def choosing(candidates):
    return {"candidates": candidates, "profiles": [{"name": "only"}]}


def test_every_byte_is_in_the_file_when_it_is_synced(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(os, "fsync", lambda file: sizes.append(os.fstat(file).st_size))
    write_atomically(tmp_path / "a.json", b"short")
    assert sizes == [5]


@needs_links
def test_a_private_files_backup_is_private(write):
    (path := write("old")).chmod(0o600)
    write_atomically(path, b"new", keep_backup=True)
    assert Path("yard.json.bak").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("code", [5, 32, 33], ids=["access denied", "sharing violation", "lock violation"])
def test_each_way_in_which_windows_says_in_use_is_waited_out(write, monkeypatch, code):
    path, replace = write("old"), Path.replace

    def refuse_once(*_):
        monkeypatch.setattr(Path, "replace", replace)
        error = PermissionError()
        error.winerror = code
        raise error

    monkeypatch.setattr(Path, "replace", refuse_once)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_is_known_by_another_name_and_before_it_exists(write):
    Path("twin.json").hardlink_to(path := write("old"))
    assert same_file(path, Path("twin.json"))
    assert same_file(Path("new.csv"), Path("new.csv").absolute())
    assert not same_file(Path("new.csv"), Path("new.png"))


def test_a_change_at_the_end_of_a_long_file_is_noticed(write):
    assert fingerprint(write(" " * 2_000_000 + "1")) != fingerprint(write(" " * 2_000_000 + "2"))


def test_any_name_can_be_a_key():
    data = {'say "halt"': 1, "back\\slash": {"tab\t": "двор" * 40}}
    assert json.loads(format_json(data)) == data


def test_each_object_of_a_list_has_its_own_line_for_a_diff():
    assert format_json({"a": [{"b": 1}, {"b": 2}]}) == '{\n  "a": [\n    {"b": 1},\n    {"b": 2}\n  ]\n}\n'


def test_what_could_not_be_read_again_is_not_written():
    with pytest.raises(ValueError, match="not JSON compliant"):
        format_json({"a": float("nan")})


def test_a_key_that_could_not_be_written_again_is_not_read():
    with pytest.raises(InputError, match="surrogate"):
        parse_json('{"\\ud800": 1}')


def test_nesting_is_read_up_to_the_limit_exactly():
    deepest = "[" * 64 + "]" * 64
    assert parse_json(deepest) == json.loads(deepest)
    with pytest.raises(InputError, match="limit of 64"):
        parse_json(f"[{deepest}]")


def test_an_export_has_the_contexts_that_only_a_selector_uses(navscope, write, yard):
    assert navscope("export", write(yard | {"selectors": {"pet": choosing("pets")}}), "-o", "out.json").status == 0
    assert list(json.loads(Path("out.json").read_bytes())["contexts"]) == ["enemies", "pets"]


def test_a_half_built_selector_is_not_exported(navscope, write, yard):
    path = write(yard | {"selectors": {"pet": {"candidates": "pets"}}})
    assert "needs a profile" in navscope("export", path, "-o", "out.json").refusal


def test_a_scenes_own_contexts_override_its_configs(navscope, write, yard):
    navscope("export", write(yard), "-o", "out.json")
    yard["contexts"]["enemies"] = {"tag": "pet"}
    assert Scene.load(write(yard), config="out.json").run().picked[0].position[:2] == (2.5, 3.5)  # toward the dog


def test_a_config_opened_into_a_project_replaces_only_its_namesakes(write, yard):
    ours = storage.load(Project, write(yard | {"selectors": {"both": choosing("pets"), "ours": choosing("pets")}}))
    config = Config.parse({"contexts": {"enemies": {"tag": "foe"}}, "selectors": {"both": choosing("enemies")}})
    merged = storage.project_with(ours.changed(controllers={"brain": reference_utility()}), config)
    assert {name: one.candidates for name, one in merged.selectors.items()} == {"both": "enemies", "ours": "pets"}
    assert (merged.contexts, list(merged.controllers)) == (ours.contexts, ["brain"])


def test_autosaving_goes_on_after_its_folder_is_cleaned_away():
    home, autosave = Path(os.environ["NAVSCOPE_HOME"]), Autosave()
    autosave.write(Project.empty(), None)
    shutil.rmtree(home, ignore_errors=True)
    autosave.write(Project.empty(), None)
    assert len(list(home.rglob("autosave.json"))) == 1
    autosave.clear()


def test_discarding_one_recovery_keeps_the_others():
    home, autosave = Path(os.environ["NAVSCOPE_HOME"]), Autosave()
    autosave.write(Project.empty(), None)
    (folder,) = home.glob("recovery/*")
    for name in ("first", "second"):
        shutil.copytree(folder, folder.with_name(name), ignore=shutil.ignore_patterns("lock"))
    autosave.clear()
    unwanted, wanted = abandoned()
    unwanted.discard()
    assert abandoned() == [wanted]


def test_an_autosave_finds_its_project_from_any_folder(write, yard, tmp_path):
    home, autosave = Path(os.environ["NAVSCOPE_HOME"]), Autosave()
    autosave.write(Project.empty(), write(yard))
    (folder,) = home.glob("recovery/*")
    shutil.copytree(folder, folder.with_name("crashed"), ignore=shutil.ignore_patterns("lock"))
    autosave.clear()
    assert [one.path for one in abandoned()] == [tmp_path / "yard.json"]


@needs_links
@pytest.mark.parametrize("load", [lambda path: storage.load(Project, path), storage.load_rules], ids=["project", "any"])
def test_a_picture_is_beside_the_project_not_beside_a_link_to_it(write, yard, tmp_path, load):
    Path("game").mkdir()
    Path("link.json").symlink_to(
        write(yard | {"editor": {"backdrop": {"file": "map.png", "width": 12}}}, "game/yard.json")
    )
    assert load(Path("link.json")).editor.backdrop.file == str(tmp_path / "game" / "map.png")
