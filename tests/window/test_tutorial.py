"""The tutorial, step by step."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.window import in_window

DOCS = Path(__file__).parents[2] / "docs"


@in_window
def test_the_tutorial_can_be_followed(ui, folder):
    shutil.copy(DOCS / "ruins.tmx", folder)
    ui.menu("Help", "Start screen")
    ui.click("start/Import a level…")
    ui.fill("file/name", "ruins.tmx")
    ui.click("New project")
    for spot, role in (((4.5, 10.5), "Make it self"), ((21.5, 10.5), "Make it the target")):
        ui.click(ui.at(*spot), button=3)
        ui.click(f"menu/{role}")

    ui.click("Add a generator…")
    ui.click("Grid")
    ui.choose("generator/context", "target")
    for words in ("sight", "facing", "path length", "distance"):
        ui.click("+ Add node")
        ui.search(words)
        if words == "sight":
            ui.choose("keep", "seen by target")
        elif words == "facing":
            ui.choose("prefer", "low")
            ui.fill("score/weight", "2")
    ui.click("Total")
    assert ui.result.picked[0].position[0] > 27, "far behind the player"
    ui.click(ui.at(19.5, 14.5))
    assert ui.text("why/verdict").startswith("Rank")

    ui.click("tab/Expect")
    ui.click("+ Go here")
    ui.drag(ui.at(22.2, 8), ui.at(25, 13))
    assert ui.text("expect/0/sign") == "×"
    ui.click("Fit…")
    ui.click("Accept")
    assert ui.text("expect/0/sign") == "✓"

    spot = ui.result.picked[0].position
    ui.click("add/Behaviours")
    ui.click("Skirmisher")
    ui.choose("goes by/attack", "query")
    assert ui.session.results.moment.agent.destination == spot

    ui.key("ctrl+s")
    ui.key("Return")
    ui.key("ctrl+e")
    ui.click("Export…")
    ui.key("Return")
    page, printed = (DOCS / "tutorial.md").read_text(encoding="utf-8"), []
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {"print": lambda *words: printed.extend(words)})
    assert printed == ["player_2", "attack", spot]
    command = re.search(r"^navscope (.*)", page, re.MULTILINE)[1].split()
    subprocess.run([sys.executable, "-P", "-m", "navscope.editor", *command], check=True)
