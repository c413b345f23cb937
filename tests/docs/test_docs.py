import re
import runpy
from pathlib import Path

import pytest

from navscope.projects import examples

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_what_the_declarations_give():
    expected = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == expected, "run docs/make_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_example_is_described():
    page = (ROOT / "docs" / "editor.md").read_text(encoding="utf-8")
    assert [name for name in examples() if f"`{name}.json`" not in page] == []


def test_the_readme_script_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert re.fullmatch(r"\([-\d., ]+\) [-\d.]+\n", capsys.readouterr().out)
