"""A path to another file is absolute in memory and relative on disk."""

import json
import os
import sys
from typing import Annotated

import pytest

from navscope.model import InputError
from navscope.model.declare.hints import File
from navscope.model.project import storage
from navscope.model.rules.rules import Rules


class Illustrated(Rules):
    FORMAT = "illustrated"

    picture: Annotated[str | None, File("Picture")] = None


def opened(path, picture):
    path.write_text(json.dumps({"format": "illustrated", "version": 1, "picture": picture}), encoding="utf-8")
    return storage.load(Illustrated, path)


def saved(rules, path):
    path.parent.mkdir(exist_ok=True)
    storage.save(rules, path)
    return json.loads(path.read_bytes())["picture"]


@pytest.mark.parametrize("typed", ["art/двор.png", "art\\двор.png", "./other/../art/двор.png"])
def test_a_path_follows_the_project_to_another_folder(tmp_path, typed):
    rules = opened(tmp_path / "a.json", typed)
    assert rules.picture == str(tmp_path / "art" / "двор.png")
    assert saved(rules, tmp_path / "a.json") == "art/двор.png"
    assert saved(rules, tmp_path / "deeper" / "b.json") == "../art/двор.png"


def test_a_path_on_another_drive_stays_absolute(tmp_path, monkeypatch):
    def no_way(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    rules = opened(tmp_path / "a.json", "map.png")
    monkeypatch.setattr(os.path, "relpath", no_way)
    assert saved(rules, tmp_path / "a.json") == (tmp_path / "map.png").as_posix()


def test_another_systems_absolute_path_is_kept(tmp_path):
    foreign = "/art/map.png" if sys.platform == "win32" else "D:/art/map.png"
    assert saved(opened(tmp_path / "a.json", foreign), tmp_path / "a.json") == foreign


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_links_do_not_lengthen_a_path(tmp_path):
    (game := tmp_path / "game").mkdir()
    (tmp_path / "link").symlink_to(game)
    (game / "art").symlink_to(tmp_path)
    assert saved(Illustrated.parse({"picture": str(tmp_path / "link" / "map.png")}), game / "a.json") == "map.png"
    assert saved(opened(game / "a.json", "art/map.png"), game / "a.json") == "art/map.png"


def test_a_path_that_no_system_takes_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"picture: .* null character"):
        opened(tmp_path / "a.json", "map\0.png")
