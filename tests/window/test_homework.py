"""An exercise is set, worked on and marked with the mouse."""

from support.window import in_window

from navscope.editor.workspaces.tuning.feature import Tuning
from navscope.projects import exercises, key_of


@in_window
def test_an_exercise_is_changed_and_marked(ui, folder):
    ui.menu("Help", "Exercises", "Controller: teach a rule")
    assert ui.text("task/words").startswith("Teach the network") and ui.text("task/tally").startswith("0 of 4")
    ui.click("task/1")
    assert ui.text("probe/enemies") == "2" and "not run" in ui.text("verdict")
    ui.click("teach/run")
    assert ui.find("task/1").element.config["label"].startswith("✓")

    ui.click("tab/Expect")
    ui.click("+ For these inputs…")
    ui.click("hide")
    ui.click("+ Its examples")
    assert [one.passed for one in ui.app.bench.feature(Tuning).checker.verdicts[4:]] == [False, True]
    (folder / "quiz.csv").write_text("enemies,gun,knife,health,action\n2,1,0,0,run\n", encoding="utf-8")
    ui.click("+ A table from a file…")
    ui.fill("file/name", "quiz")
    ui.click("Load")
    assert ui.text("verdict").startswith("It gets 1 of 1 row right")
    ui.click("task/edit")
    ui.key("ctrl+a")
    ui.type("Run.")
    ui.click("OK")
    assert ui.text("task/words") == "Run."
    ui.key("ctrl+s")
    ui.fill("file/name", "ann")

    (folder / "bob.json").write_text("{", encoding="utf-8")
    (folder / "key.json").write_bytes(key_of(exercises()[2]).read_bytes())
    ui.menu("File", "Teaching", "Mark a folder…")
    ui.fill("file/name", "key")
    ui.click("Use this folder")
    assert ui.text("marks/summary").endswith("0 with full marks, 1 broken.")
    ui.click("Save as CSV…")
    ui.key("Return")
    _, ann, bob = (folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert ann.startswith("ann.json,") and ann.split(",")[-4] == "1" and bob.startswith("bob.json,0,5,")
