"""From the export dialog into a Unity game."""

from support.window import in_window


@in_window
def test_the_runtime_and_the_constants_go_into_a_game(ui, folder):
    for name in ("ProjectSettings", "Assets"):
        (folder / name).mkdir()
    (folder / "ProjectSettings/ProjectVersion.txt").touch()
    source = folder / "Packages/org.navscope.runtime/Unity/NavscopeAgent.cs"
    ui.open("Courtyard")
    ui.key("ctrl+e")
    ui.click("export/runtime")
    ui.click("Use this folder")
    assert source.is_file() and ui.text("export/runtime report").startswith("Copied")

    source.write_text("// Mine.", encoding="utf-8")
    ui.click("export/runtime")
    ui.click("Use this folder")
    assert "NavscopeAgent.cs" in ui.text("dialog/text")
    ui.click("Cancel")
    assert source.read_text(encoding="utf-8") == "// Mine."

    ui.click("export/names")
    ui.click("Export…")
    ui.fill("file/name", "guards")
    assert 'TakeCover = "take_cover";' in (folder / "Assets/GuardsNames.cs").read_text(encoding="utf-8")
    assert (folder / "Assets/guards.json").is_file()
    ui.key("ctrl+z")
    assert not ui.project.editor.export.csharp_names
