"""Several projects at once, and homework judged by a key."""

import copy
import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest

from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import to_data
from navscope.model.tuning.marking import with_rules_of
from navscope.projects import examples


@pytest.fixture
def key(field, write):
    """The key's guard goes home, and a student's still chases the player."""
    wanted = {"name": "=goes home", "inside": field.box(0.5, 4.5), "expect_failure": True}
    tests = [field.distance("chase", "target", 1), field.distance("home", "home", 2)]
    data = to_data(field.project(wanted, {"name": "finds", "finds": True}, tests=tests))
    write(data, "key.json")
    return data


@pytest.fixture
def unsolved(key):
    data = copy.deepcopy(key)
    data["queries"]["go"]["options"][0]["tests"][0]["score"]["weight"] = 5
    return data


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def passed(project):
    return [one["passed"] for one in project["expectations"]]


EAST = [[7.9, 3.9], [9.1, 3.9], [9.1, 5.1], [7.9, 5.1]]
WALL = {"id": "wall", "polygon": [[1, 0], [9, 0], [9, 9], [1, 9]]}
SHORT_CUTS = {
    "deleting the expectation": lambda data: data["expectations"].pop(0),
    "moving the expectation": lambda data: data["expectations"][0].update(inside=EAST),
    "moving someone in it": lambda data: data["expectations"][0].update(positions={"player": [0.5, 4.5]}),
    "moving an entity": lambda data: data["entities"][1].update(position=[0.5, 4.5]),
    "drawing a wall": lambda data: data["level"]["obstacles"].append(WALL),
    "choosing another target": lambda data: data["preview"].update(target="door"),
}


@pytest.mark.parametrize("how", SHORT_CUTS)
def test_what_satisfies_a_students_own_check_gains_nothing(navscope, write, unsolved, how):
    SHORT_CUTS[how](unsolved)
    assert all(passed(navscope("check", write(unsolved, "ann.json"), "--json").json))
    outcome = navscope("check", "ann.json", "--against", "key.json", "--json")
    assert (outcome.status, passed(outcome.json["projects"][0])) == (1, [False, True])


def test_a_context_is_the_keys_and_a_marker_of_the_students_is_not_there(navscope, write, key, unsolved):
    chase = unsolved["queries"]["go"]["options"][0]["tests"][0]
    chase["context"], unsolved["contexts"]["prey"] = "prey", {"entities": ["door"]}
    write(unsolved, "own context.json")
    write(key | {"contexts": key["contexts"] | {"prey": {"entities": ["player"]}}}, "strict.json")
    unsolved["contexts"]["prey"] = {"entities": ["marker"]}
    unsolved["entities"].append({"id": "marker", "position": [0.5, 4.5]})
    write(unsolved, "marker.json")
    own, marker = navscope("check", "own context.json", "marker.json", "--against", "key.json", "--json").json[
        "projects"
    ]
    assert passed(own) == [True, True] and 'unknown entity "marker"' in marker["expectations"][0]["reason"]
    (redefined,) = navscope("check", "own context.json", "--against", "strict.json", "--json").json["projects"]
    assert passed(redefined) == [False, True]


def test_a_deleted_query_is_not_filled_in_and_a_half_built_one_costs_nothing(navscope, write, key):
    write(key | {"queries": {}}, "none.json")
    write(key | {"queries": key["queries"] | {"sketch": {}}}, "sketch.json")
    navscope("check", "none.json", "sketch.json", "--against", "key.json", "--csv", "marks.csv")
    none, sketch = rows_of("marks.csv")[1:]
    assert (none[1], sketch[1]) == ("0", "2") and 'unknown query "go"' in none[4]


def test_the_scenario_the_bodies_and_the_opponents_are_the_keys():
    data = to_data(storage.load(Project, examples()["dither"]))
    hero, (name, selector) = data["preview"]["agent"], next(iter(data["selectors"].items()))
    data["selectors"] = {"mine": selector, "theirs": selector}
    data["behaviours"] = {"hero": {"selector": "mine"}, "foe": {"selector": "theirs"}}
    for entity in data["entities"]:
        entity["agent"] = {"behaviour": "hero" if entity["id"] == hero else "foe"}
    data["expectations"] = [{"name": name, "selector": "mine", "max_switches": 1}]
    key = Project.parse({name: value for name, value in data.items() if name not in ("format", "version")})
    blind = key.selectors["mine"].changed(perception={"sight_range": 0})
    work = key.changed(
        selectors={"mine": blind, "theirs": blind},
        behaviours={"hero": {"selector": "mine", "damage": 99, "speed": 9, "recheck": 2}, "foe": {"selector": "mine"}},
        simulation={"duration": 1, "tick": 0.5},
        preview={"seed": 7},
        entities=[one.changed(agent=None, route=None) for one in key.entities],
    )
    assert with_rules_of(key, work) == key.changed(
        selectors=key.selectors | {"mine": blind},
        behaviours=key.behaviours | {"hero": {"selector": "mine", "recheck": 2}},
    )


@pytest.mark.parametrize("given", ["*.json", ".", "[1]/../*.js?n"])
def test_a_class_gets_a_row_each_and_the_key_none(navscope, write, key, unsolved, given):
    Path("[1]").mkdir()
    for name, content in {"=1+1": key, "Zoë": unsolved, "cut": '{"format": ', "empty": "", "._Zoë": "junk"}.items():
        write(content, f"{name}.json")
    outcome = navscope("check", given, "--against", "key.json", "--csv", "marks.csv", "--junit", "marks.xml")
    header, *rows = rows_of("marks.csv")
    assert header == ["file", "met", "of", "unmet", "problem", "'=goes home", "finds"]
    assert [[row[0].removeprefix("'").rpartition("..")[2].strip("/\\"), *row[1:3], *row[5:]] for row in rows] == [
        ["=1+1.json", "2", "2", "1", "1"],
        ["cut.json", "0", "2", "0", "0"],
        ["empty.json", "0", "2", "0", "0"],
        ["Zoë.json", "1", "2", "0", "1"],
    ]
    assert [bool(row[4]) for row in rows] == [False, True, True, False]
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert outcome.status == 1 and "4 projects: 1 passed, 1 failed, 2 broken." in outcome.out
    assert "key.json is the key" in outcome.out
    suites = ElementTree.parse("marks.xml").getroot()
    assert [one.get("errors") + one.get("failures") for one in suites] == ["00", "12", "12", "01"]


def test_several_projects_are_checked_on_their_own_expectations(navscope, write, key, unsolved):
    write(unsolved, "open.json")
    outcome = navscope("check", "key.json", "open.json", "./key.json", "--json")
    assert outcome.status == 0, "an open expectation fails only against a key"
    assert [(one["path"], passed(one)) for one in outcome.json["projects"]] == [
        ("key.json", [True, True]),
        ("open.json", [False, True]),
    ]
    outcome = navscope("check", "gone.json", "key.json", "--json")
    gone, good = outcome.json["projects"]
    assert (outcome.status, gone["error"], good["met"]) == (1, "cannot be read: there is no such file", 2)


def test_a_key_alone_marks_itself_and_a_useless_one_is_refused(navscope, write, key):
    assert navscope("check", "key.json", "--against", "key.json").out.startswith("2 of 2")
    write(key | {"expectations": []}, "bare.json")
    assert navscope("check", "key.json", "--against", "bare.json").refusal.startswith("bare.json: a key needs")
    assert "gone.json: cannot be read" in navscope("check", "key.json", "--against", "gone.json").refusal
    assert "no project is found" in navscope("check", "*.jsn", "--against", "key.json").refusal


def test_reports_replace_only_earlier_reports(navscope, write, key):
    write("", "blank.json")
    marking = ("check", "blank.json", "--against", "key.json")
    for _ in range(2):
        assert navscope(*marking, "--csv", "marks.csv", "--junit", "marks.xml").status == 1
    header, row = Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()
    write(f"{header},remark\n{row},see me\n", "marks.csv")
    for flag, name in [("--csv", "marks.csv"), ("--csv", "key.json"), ("--junit", "blank.json")]:
        before = Path(name).read_bytes()
        assert "would replace" in navscope(*marking, flag, name).refusal and Path(name).read_bytes() == before
    assert "a file each" in navscope(*marking, "--csv", "both", "--junit", "both").refusal
    assert navscope(*marking, "--csv", "marks.csv", "--force").status == 1 and len(rows_of("marks.csv")[0]) == 7
