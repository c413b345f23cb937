"""What a C# game is given: the runtime's sources, and constants for the config's names. None of it needs a compiler."""

import json
import re
import shutil
from pathlib import Path

import pytest

from navscope.model.csharp.copying import RECEIPT, Copy
from navscope.model.csharp.names import names_text
from navscope.model.overwriting import runtime_loss
from navscope.model.rules.rules import Config
from navscope.projects import CSHARP, examples

GAMES = {
    "ProjectSettings/ProjectVersion.txt": (
        "Packages/org.navscope.runtime",
        {"Unity", "package.json", "Navscope.asmdef"},
    ),
    "project.godot": ("addons/navscope", {"Godot", "plugin.cfg"}),
}


def game_with(marker, folder):
    (folder / marker).parent.mkdir(parents=True, exist_ok=True)
    (folder / marker).touch()
    return folder


@pytest.mark.parametrize("marker", GAMES)
def test_a_game_gets_the_library_and_its_own_adapter_from_any_folder_in_it(marker, navscope, tmp_path):
    game, (place, parts) = game_with(marker, tmp_path / "my игра"), GAMES[marker]
    (game / "art").mkdir()
    assert Path(navscope("csharp", game / "art", "--json").json["output"]) == game.resolve() / place
    assert {one.name for one in (game / place).iterdir()} == {"Runtime", "README.md", RECEIPT, *parts}
    for source in (CSHARP / "Runtime").rglob("*.cs"):
        assert (game / place / source.relative_to(CSHARP)).read_bytes() == source.read_bytes()


def test_any_other_folder_gets_the_library_alone_and_a_missing_one_nothing(navscope, tmp_path):
    assert "no adapter" in navscope("csharp", tmp_path).out
    assert {one.name for one in (tmp_path / "navscope").iterdir()} == {"Runtime", "README.md", RECEIPT}
    assert "no such folder" in navscope("csharp", tmp_path / "typo").refusal and not (tmp_path / "typo").exists()
    (game := tmp_path / "blocked").mkdir()
    (game / "navscope").write_text("a file", encoding="utf-8")
    assert "cannot be" in navscope("csharp", game).refusal


def test_an_edited_source_is_kept_unless_forced_and_git_s_line_ends_are_no_edit(navscope, tmp_path):
    navscope("csharp", tmp_path)
    file, original = tmp_path / "navscope/Runtime/Vec3.cs", (CSHARP / "Runtime/Vec3.cs").read_bytes()
    file.write_bytes(original.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert navscope("csharp", tmp_path).status == 0
    file.write_bytes(original + b"// Mine.")
    assert re.search("Vec3.cs.*--force", navscope("csharp", tmp_path).refusal) and b"Mine" in file.read_bytes()
    assert navscope("csharp", tmp_path, "--force").status == 0 and file.read_bytes() == original


def test_a_later_runtime_replaces_an_earlier_one_and_leaves_the_game_s_own_files(tmp_path):
    earlier, game = shutil.copytree(CSHARP, tmp_path / "earlier"), game_with("project.godot", tmp_path / "game")
    for name in ("Vec3.cs", "Dropped.cs", "DroppedButEdited.cs"):
        (earlier / "Runtime" / name).write_text(f"// An earlier {name}", encoding="utf-8")
    Copy.into(game, earlier).write()
    sources = game / "addons/navscope/Runtime"
    for name in ("DroppedButEdited.cs", "Own.cs", "Vec3.cs.uid"):
        (sources / name).write_text("mine", encoding="utf-8")
    later = Copy.into(game, CSHARP)
    assert runtime_loss(later) is None
    later.write()
    assert (sources / "Vec3.cs").read_bytes() == (CSHARP / "Runtime/Vec3.cs").read_bytes()
    extra = {one.name for one in sources.iterdir()} - {one.name for one in (CSHARP / "Runtime").iterdir()}
    assert extra == {"DroppedButEdited.cs", "Own.cs", "Vec3.cs.uid"}


def test_the_package_holds_no_build_output_and_no_reflection():
    assert [one for one in CSHARP.rglob("*") if one.name in ("bin", "obj")] == []
    reflection = re.compile(r"System\.Reflection|Activator\.|\.GetType\(\)(?!\.Name)|typeof\((?!NavMeshAgent)")
    assert [one.name for one in CSHARP.rglob("*.cs") if reflection.search(one.read_text(encoding="utf-8"))] == []


def test_constants_are_written_beside_the_export_and_over_nothing_but_themselves(navscope, write):
    command = "export", examples()["sentry"], "-o", "my guards.config.json", "--csharp-names"
    assert (navscope(*command).status, navscope(*command).status) == (0, 0)
    text, config = Path("MyGuardsNames.cs").read_text(encoding="utf-8"), json.loads(Path(command[3]).read_bytes())
    assert "class MyGuardsNames" in text and 'KeepAway = "keep_away";' in text
    assert all(f'= "{name}";' in text for section in ("behaviours", "queries", "selectors") for name in config[section])
    write("class Mine {}", "MyGuardsNames.cs")
    Path(command[3]).unlink()
    assert navscope(*command).refusal.startswith("MyGuardsNames.cs: ") and not Path(command[3]).exists()


def test_a_new_name_never_takes_over_the_constant_of_another():
    def constants(*names):
        query = {"options": [{"name": "", "generator": {"type": "current"}}]}
        text = names_text(Config.parse({"queries": dict.fromkeys(names, query)}), Path("a.json"))
        return dict(re.findall(r'string (\w+) = "(.*)";', text))

    assert constants("take_cover") == {"TakeCover": "take_cover"}
    both = constants("take_cover", "take cover")
    assert len(both) == 2 and "TakeCover" not in both
    assert both.items() < constants("take_cover", "take cover", "Take-Cover").items()
