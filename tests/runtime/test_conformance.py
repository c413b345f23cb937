"""The written cases, passed by a port that knows only docs/porting.md."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest
from runtime import plain_port

from navscope.model import Scene
from navscope.model.conformance.suite import suite
from navscope.model.neuro.controller import CONTROLLERS, SENSES
from navscope.model.query.chance import uniform
from navscope.model.query.curves import CURVES
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.tests import TESTS
from navscope.model.query.tests.direction import DIRECTIONS
from navscope.model.targeting.selector import MODES
from navscope.projects import CSHARP, examples

PAGE = (Path(__file__).parents[2] / "docs" / "porting.md").read_text(encoding="utf-8")
FAMILIES = (GENERATORS, TESTS, DIRECTIONS, CURVES, PICKS, MODES, CONTROLLERS)
KINDS = [(family.key, kind) for family in FAMILIES for kind in family.members if "." not in kind]


@pytest.fixture(scope="module")
def cases():
    return json.loads(json.dumps(list(suite()), allow_nan=False))


def difference(found, expected, where=""):
    if isinstance(expected, dict) and isinstance(found, dict) and found.keys() == expected.keys():
        pairs = [(key, found[key], expected[key]) for key in expected]
    elif isinstance(expected, list) and isinstance(found, list | tuple) and len(found) == len(expected):
        pairs = [] if where == ".warnings" else zip(range(len(found)), found, expected, strict=True)
    else:
        close = isinstance(expected, float) and isinstance(found, int | float) and abs(found - expected) <= 1e-6
        return None if close or found == expected else f"{where}: {found}, not {expected}"[:300]
    return next(filter(None, (difference(a, b, f"{where}.{key}") for key, a, b in pairs)), None)


def test_the_port_passes_every_case_of_a_level(cases):
    """The C# runtime takes these too, and also those of a game's world, behaviours and teaching."""
    cases = [one for one in cases if one["kind"] != "teaching" and "methods" not in one.get("world", {})]
    found = {case["name"]: difference(plain_port.answer(case), case["expected"]) for case in cases}
    assert {name: fault for name, fault in found.items() if fault} == {}
    assert len(found) == len(cases)


def test_the_port_has_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(plain_port.__file__).read_text(encoding="utf-8"))))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert imported <= sys.stdlib_module_names


def test_every_kind_has_a_case_and_a_place_on_the_page(cases):
    configs = json.dumps([case.get("config") for case in cases])
    assert [kind for key, kind in KINDS if f'"{key}": "{kind}"' not in configs or f"`{kind}`" not in PAGE] == []
    assert [sense for sense in SENSES if f'"sense": "{sense}"' not in configs] == []
    tables = {table for case in cases for table in case.get("world", ())}
    assert [name for name in tables | {case["kind"] for case in cases} if f"`{name}`" not in PAGE] == []


def test_every_kind_is_named_in_the_csharp_sources():
    """Where there is a compiler, tests/csharp also runs each kind's case."""
    sources = "".join(file.read_text(encoding="utf-8") for file in (CSHARP / "Runtime").rglob("*.cs"))
    assert [kind for _, kind in KINDS if f'["{kind}"]' not in sources] == []
    assert [sense for sense in SENSES if f'"{sense}"' not in sources] == []


def test_each_test_s_case_tells_points_apart(cases):
    by_name = {case["name"]: case["expected"] for case in cases}
    for kind in TESTS.members.keys() & {kind for _, kind in KINDS} - {"certainty"}:  # that one needs a selector
        points = by_name[f"test {kind}"]["trace"][0]["points"]
        assert len({point["values"]["it"] for point in points if point["values"]}) > 1, kind


def test_the_page_s_random_numbers():
    rows = re.findall(r"^\| ([-\d, ]+) \| (\d+) \|$", PAGE, re.MULTILINE)
    assert len(rows) == 8
    assert [uniform(*map(int, keys.split(",")))[0] * 2**32 for keys, _ in rows] == [int(state) for _, state in rows]


def test_the_command_writes_a_project_s_queries(navscope, tmp_path):
    folder = tmp_path / "new" / "cases"
    listed = navscope("conformance", "-o", folder, examples()["courtyard"], "--json").json["cases"]
    assert (
        listed
        == json.loads((folder / "index.json").read_bytes())["cases"]
        == ["001-take_cover.json", "002-sniper.json"]
    )
    for name in listed:
        case = json.loads((folder / name).read_bytes())
        assert difference(plain_port.answer(case), case["expected"]) is None
    assert case["expected"] == Scene.load(examples()["courtyard"]).run("sniper").to_json(trace=True)

    for part in ("scene", "config"):
        (tmp_path / part).write_text(json.dumps(case[part]), encoding="utf-8")
    again = Scene.load(tmp_path / "scene", config=tmp_path / "config").run("sniper", agent="guard", target="player")
    assert again.to_json(trace=True) == case["expected"]


def test_any_query_name_gives_a_plain_file_name(navscope, tmp_path):
    project = json.loads(examples()["courtyard"].read_bytes())
    query = {"options": [{"name": "", "generator": {"type": "current"}}]}
    (tmp_path / "p.json").write_text(json.dumps(project | {"queries": {"../A:b": query, "укрытие": query}}))
    listed = navscope("conformance", "-o", tmp_path / "cases", tmp_path / "p.json", "--json").json["cases"]
    assert listed == ["001-a-b.json", "002.json"]
    assert "it is a file" in navscope("conformance", "-o", tmp_path / "p.json", tmp_path / "p.json").refusal
