"""The JSON Schemas, checked with an independent validator."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import Field

from navscope.model import InputError
from navscope.model.declare.hints import Number
from navscope.model.declare.schema import file_schema
from navscope.model.declare.spec import Spec
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.project.schemas import FILE_KINDS, schema_text
from navscope.model.rules.text import from_data, to_text
from navscope.projects import examples

ROOT = Path(__file__).parents[2]
SHIPPED = {name: ROOT / "projects" / "schemas" / f"{name}.schema.json" for name in FILE_KINDS}
PROJECTS = [*examples().values(), *(ROOT / "tests" / "fixtures").glob("v*/project*.json")]


def errors(name, data):
    return [error.message for error in Draft202012Validator(json.loads(SHIPPED[name].read_bytes())).iter_errors(data)]


@pytest.mark.parametrize("name", FILE_KINDS)
def test_the_shipped_schemas_are_current(name):
    assert SHIPPED[name].read_text(encoding="utf-8") == schema_text(name, False), "run docs/make_schemas.py"


def test_the_command_prints_a_valid_schema_in_plain_ascii(navscope):
    assert navscope("schema", "config").json == json.loads(schema_text("config"))
    outcome = navscope("schema")
    assert (outcome.json["title"], outcome.out.isascii()) == ("Project", True)
    Draft202012Validator.check_schema(outcome.json)


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
def test_every_shipped_project_and_its_export_are_valid(path):
    assert errors("project", json.loads(path.read_bytes())) == []
    config = json.loads(to_text(storage.config_of(storage.load(Project, path))))
    assert errors("config", config) == []


@pytest.mark.parametrize(
    ("old", "new", "valid"),
    [
        ('"entities"', '"entites"', False),
        ('"version": 1', '"version": 2', True),
        ('"version": 1', '"version": 3', False),
        ('"version": 1, ', "", False),
        ('"navscope-project"', '"navscope-config"', False),
        ('"spacing": 1', '"spacing": 0', False),
        ('"spacing": 1', '"spacing": 1e10', False),
        ('"spacing": 1', '"spacing": 1, "colour": 2', False),
        (', "spacing": 1', "", False),
        ('"cell": 1', '"cell": {"param": "radius"}', False),
        ('"cell": 1', '"neighbours": 6', False),
        ('"type": "grid", "cell": 1', '"cell": 1', True),
        ('"type": "grid", "cell": 1', '"cel": 1', False),
        ('"distance"', '"distnace"', False),
        ('"type": "distance", ', "", False),
        ('"distance"', '"mygame.heat", "any": [1]', True),
        ('"distance"', '"mygame.heat", "filter": 3', False),
        ('"low"', '"lowest"', False),
        ('"id": "near"', '"id": ""', False),
        ('"id": "near"', '"id": "near", "when": {"has_target": true}, "filter": null', True),
        ('"id": "near"', '"id": "near", "when": [{"has_target": 1}]', False),
        ('{"param": "radius"}', '{"param": "radius", "to": [0, 1]}', False),
        ('"pets": {"tag"', '"": {"tag"', False),
        ('{"tag": "pet"}', "{}", False),
        ("[9.5, 3.5]", "[9.5]", False),
        ("[9.5, 3.5]", "[9.5, true]", False),
        ('"bounds"', '"obstacles": [{"id": "a", "polygon": [[0, 0], [1, 0], [0, 1]]}], "bounds"', True),
        ('"bounds"', '"obstacles": [{"id": "a", "polygon": [[0, 0], [1, 0], [0, 1, 2]]}], "bounds"', False),
        ('"bounds"', '"obstacles": [{"id": "a", "polygon": [[0, 0], [1, 0], [0, 1e8]]}], "bounds"', False),
        ('"preview"', '"$schema": "project.schema.json", "editor": {"later": 1}, "preview"', True),
        ('"preview": {', '"preview": {"seed": 0.5, ', False),
    ],
)
def test_the_schema_and_navscope_agree_on_shape(yard, old, new, valid):
    text = json.dumps(yard)
    assert old in text
    data = json.loads(text.replace(old, new))
    assert (loads(partial(from_data, Project), data), not errors("project", data)) == (valid, valid)


def loads(parse, data):
    try:
        parse(data)
    except InputError:
        return False
    return True


class Leaf(Spec):
    size: Annotated[float, Number("Size", above=0, fixed=True)]


class Plain(Spec):
    side: Literal["left", "right"] = "left"
    pairs: Annotated[tuple[tuple[int, str], ...], Field(max_length=1)] = ()
    leaves: dict[str, list[Leaf | None]] = {}
    sizes: tuple[Annotated[float, Number("Size", most=3, fixed=True)], ...] = ()
    count: Annotated[int | None, Field(ge=0)] = None


@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("side", "right", "up"),
        ("pairs", [[1, "a"]], [[1, 2]]),
        ("pairs", [], [[1, "a"], [2, "b"]]),
        ("leaves", {"a": [None, {"size": 1}]}, {"a": [{"size": 0}]}),
        ("sizes", [3], [4]),
        ("count", None, -1),
    ],
)
def test_a_field_without_a_hint_is_described_by_its_type(key, good, bad):
    validator = Draft202012Validator(file_schema(Plain, {}, False))
    verdicts = [(loads(Plain.parse, {key: value}), validator.is_valid({key: value})) for value in (good, bad)]
    assert verdicts == [(True, True), (False, False)]
