"""A key or kind declares the version that brought it, and a file is written with the lowest that holds it."""

import json
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import ConfigDict

from navscope.model import InputError
from navscope.model.declare.hints import Choice, Flag, Named, Number, Part, Several, Unsaved
from navscope.model.declare.spec import Family, Spec, StandIn
from navscope.model.declare.tree import to_json, version_needed
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.rules.text import VERSIONS, from_data, to_data, to_text

FIXTURES = Path(__file__).parents[1] / "fixtures"
FILES = {
    version: [file for kind in ("project", "config") for file in sorted(FIXTURES.glob(f"v{version}/{kind}*.json"))]
    for version in VERSIONS
}


def short(value):
    return getattr(value, "name", None)


def is_unsaved(slot):
    return slot is not None and isinstance(slot.hint, Unsaved)


def specs_in(value):
    if isinstance(value, Spec):
        yield value
        value = {key: item for key, item in value.fields().items() if not is_unsaved(value.slots().get(key))}
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ():
        yield from specs_in(item)


def declaration(kind, slot):
    """An inherited field is named after the class that declares it, so one use of it is enough."""
    owner = next(one for one in reversed(kind.__mro__) if slot.name in getattr(one, "model_fields", ()))
    return f"{owner.__name__}.{slot.key}"


@pytest.mark.parametrize("version", VERSIONS)
def test_every_kind_and_key_occurs_in_a_fixture_of_its_version(version):
    """Whatever is used makes its siblings due, so this reaches all that a file can hold."""
    due, used = set(), set()
    files = [file for earlier in range(1, version + 1) for file in FILES[earlier]]
    for spec in (spec for file in files for spec in specs_in(storage.load_rules(file))):
        if spec.family is not None:
            kinds = [kind for kind, member in spec.family.members.items() if member.since <= version]
            due |= {f"{spec.family.noun} {kind}" for kind in kinds if "." not in kind}
            used.add(f"{spec.family.noun} {spec.kind}")
        for slot in () if isinstance(spec, StandIn) else spec.slots().values():
            if slot.since <= version and not is_unsaved(slot):
                due.add(declaration(type(spec), slot))
            if slot.name in spec.model_fields_set and getattr(spec, slot.name) not in (None, (), {}):
                used.add(declaration(type(spec), slot))
    assert sorted(due - used) == [], f"what is new needs since={VERSIONS[-1]}, and a use in that version's fixtures"


@pytest.mark.parametrize(("version", "file"), [(one, file) for one in VERSIONS for file in FILES[one]], ids=short)
def test_a_fixture_is_written_whole_and_with_its_own_version(version, file):
    rules = storage.load_rules(file)
    data = json.loads(to_text(rules))
    assert (data["version"], from_data(type(rules), data)) == (version, rules)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("v2/project*.json")), ids=short)
def test_the_expectations_of_a_version_2_fixture_are_met(navscope, file):
    assert list(storage.load(Project, file).faults()) == []
    assert navscope("check", file).status == 0


def test_the_version_follows_what_is_used_and_not_what_was_read():
    project = storage.load(Project, FIXTURES / "v2" / "project_present.json")
    assert to_data(storage.config_of(project))["version"] == 1
    assert to_data(project.changed(expectations=()))["version"] == 1


def test_a_later_version_is_refused_by_its_number_and_not_by_its_keys(write, yard):
    with pytest.raises(InputError, match="reads versions 1 to 2, not 3; it needs a newer navscope"):
        storage.load(Project, write(yard | {"version": 3, "a_later_key": 1}))


TOOLS = Family("tool")


@TOOLS.add("spade", "Spade")
class Spade(Spec):
    depth: Annotated[float, Number("Depth")] = 1.0
    sharp: Annotated[bool, Flag("Sharp", since=2)] = False


@TOOLS.add("drill", "Drill", since=2)
class Drill(Spec):
    pass


class Notes(Spec):
    model_config = ConfigDict(extra="allow")
    spare: Annotated[Spec | None, Part("Spare", of=TOOLS)] = None
    tidy: Annotated[bool, Flag("Tidy", since=2)] = False


WOOD = Choice("Wood", words={"oak": "oak", "teak": "teak"}, added={"teak": 2})


class Shed(Spec):
    tools: Annotated[dict[str, Spec], Named("Tools", each=Part("Tool", of=TOOLS))] = {}
    woods: Annotated[tuple[str, ...], Several("Woods", each=WOOD)] = ()
    height: Annotated[float, Number("Height", since=2)] = 2.0
    notes: Notes | None = None


@pytest.mark.parametrize(
    ("data", "version"),
    [
        ({"height": 2, "woods": ["oak"], "tools": {"a": {"type": "spade", "depth": 3, "sharp": False}}}, 1),
        ({"height": 3}, 2),
        ({"woods": ["oak", "teak"]}, 2),
        ({"tools": {"a": {"type": "spade", "sharp": True}}}, 2),
        ({"tools": {"a": {"type": "drill"}}}, 2),
        ({"notes": {"tidy": True}}, 1),
        ({"notes": {"spare": {"type": "drill"}}}, 2),
    ],
)
def test_a_new_key_kind_or_value_needs_its_version_at_any_depth(data, version):
    assert version_needed(Shed.parse(data)) == version


def test_defaults_are_spelled_out_only_for_the_keys_of_the_version_written():
    shed = Shed.parse({"tools": {"a": {"type": "spade"}}})
    spade = {"type": "spade", "depth": 1}
    assert to_json(shed, with_defaults=True, version=1) == {"tools": {"a": spade}}
    assert to_json(shed, with_defaults=True, version=2) == {"tools": {"a": spade | {"sharp": False}}, "height": 2}
