import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from navscope import model
from navscope.projects import examples, picture_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_what_the_declarations_give():
    expected = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == expected, "run docs/make_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / name if name else page).read_text(encoding="utf-8"), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], name


def test_every_example_is_described():
    page = (ROOT / "docs" / "editor.md").read_text(encoding="utf-8")
    assert [name for name in examples() if f"`{name}.json`" not in page] == []


def test_the_readme_script_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert re.fullmatch(r"\([-\d., ]+\) [-\d.]+\n", capsys.readouterr().out)


def commands_in(page):
    blocks = re.findall(r"^```\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [
        shlex.split(line, comments=True)[1:]
        for block in blocks
        for line in block.splitlines()
        if line.startswith("navscope ")
    ]


# The tutorial's and the plugin's need what those pages make, and have their own tests.
WITH_COMMANDS = [page for page in PAGES if commands_in(page) and page.stem not in ("tutorial", "plugins")]


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_the_commands_run(page, navscope, write):
    shutil.copytree(ROOT / "projects", "projects")
    shutil.copytree(ROOT / "docs", "docs", ignore=shutil.ignore_patterns("pictures"))
    write("".join(f"v 0 {up} 0\nv 4 {up} 0\nv 0 {up} 4\nf -1 -2 -3\n" for up in (0, 3)), "house.obj")
    for command in commands_in(page):
        outcome = navscope(*command)
        assert outcome.status == 0, f"{command}: {outcome.err}"


def test_every_example_has_a_picture():
    assert [name for name, path in examples().items() if not picture_of(path).is_file()] == []


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    assert [name for name in model.__all__ if f"`{name}" not in page] == []


def test_the_command_and_all_packages_give_one_version(navscope):
    version = navscope("--version").out.split()[1]
    for name in ("pyproject.toml", "projects/csharp/package.json", "projects/csharp/plugin.cfg"):
        assert re.search(r"\bversion\W+([\d.]+)", (ROOT / name).read_text(encoding="utf-8"))[1] == version, name
