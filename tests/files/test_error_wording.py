"""A bad file gets one message that says where it is wrong and what was probably meant."""

import json
import os
import tracemalloc

import pytest

OPTION = "queries.approach.options[0]"
TEST = f"{OPTION}.tests[0]"
BOW_TIE = '"obstacles": [{"id": "wall", "polygon": [[0, 0], [2, 2], [2, 0], [0, 2]]}]'


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{\n"a": 1\n"b": 2}', 3, "expecting ','"),
        ('{\n"a": [1,\n\n]}', 2, "trailing comma"),
        ('{\n"a": 1,\n// why\n"b": 2}', 3, "comments"),
        ("{\n'a': 1}", 2, "double quotes"),
        ('{\r\n"a": 1,\r\n“b”: 2}', 3, "double quotes"),
        ('{\n"a": [1', 2, "cut off"),
        ('```json\n{"format": "navscope-project"}\n```', 1, "code fence"),
        ("", 1, "empty"),
    ],
)
def test_a_syntax_error_gives_its_line(navscope, write, text, line, words):
    message = navscope("run", write(text)).refusal
    assert message.startswith(f"yard.json: line {line}: ")
    assert words in message


@pytest.mark.parametrize(
    ("old", "new", "path", "words"),
    [
        ('"entities"', '"entites"', "entites", 'did you mean "entities"'),
        ('"spacing"', '"spaceing"', f"{OPTION}.generator.spaceing", 'did you mean "spacing"'),
        ('"distance"', '"distnace"', f"{TEST}.type", 'did you mean "distance"'),
        ('"context": "enemies"', '"context": "Enemys"', f"{TEST}.context", 'did you mean "enemies"'),
        ('"low"', '"lowest"', f"{TEST}.score.prefer", '"low"'),
        ('"param": "radius"', '"param": "r"', f"{OPTION}.generator.half_size.param", '"radius"'),
        ('"agent": "guard"', '"agent": "gaurd"', "preview.agent", 'did you mean "guard"'),
        ('"navscope-project"', '"navscope_project"', "format", 'did you mean "navscope-project"'),
        ('"version": 1', '"version": 3', "version", "newer navscope"),
        ('"version": 1', '"version": "1"', "version", 'not the text "1"'),
        ('"version": 1', '"version": true', "version", "not true"),
        ('"bounds": [0, 0, 12, 8], ', "", "level.bounds", "required"),
        ('"cell": 1', '"cell": "1"', "level.navigation.cell", "expected a number"),
        ('"cell": 1', '"cell": NaN', "level.navigation.cell", "finite"),
        ('"cell": 1', '"cell": 1, "cell": 2', "level.navigation.cell", "duplicate key"),
        ('"id": "dog"', '"id": "guard"', "entities[2].id", "duplicate"),
        ('"tests": [', '"tests": [{"id": "near", "type": "noise"}, ', f"{OPTION}.tests[1].id", "duplicate test id"),
        ('"spacing": 1', '"spacing": 0', f"{OPTION}.generator.spacing", "must be more than 0"),
        ('"bounds"', f'{BOW_TIE}, "bounds"', "level.obstacles[0].polygon", "crosses itself"),
        ('"id": "near"', '"id": "projection"', f"{TEST}.id", "reserved"),
        ('"pets"', '"self"', "contexts.self", "reserved"),
        ('"pets": {"tag"', '"my pets": {"tga"', 'contexts["my pets"].tga', '"tag"'),
        ('"cell": 1', '"cell": 0.0001', "level.navigation.cell", "limit"),
        ('"spacing": 1', '"spacing": 0.0001', f"{OPTION}.generator", "limit"),
        ("[9.5, 3.5]", "[1e30, 3.5]", "entities[1].position[0]", "limit"),
    ],
)
def test_any_other_error_gives_its_path(navscope, write, yard, old, new, path, words):
    message = navscope("run", write(json.dumps(yard).replace(old, new))).refusal
    assert message.startswith(f"yard.json: {path}: ")
    assert words in message


@pytest.mark.parametrize("text", ["[" * 100 + "]" * 100, "[" * 100_000, "1" * 5000], ids=["deep", "deeper", "long"])
def test_json_too_big_to_read_names_the_limit(navscope, write, text):
    assert "limit" in navscope("run", write(text)).refusal


def test_a_name_that_only_looks_the_same_is_explained(navscope, write, yard, option):
    yard["contexts"]["caf\u00e9"] = {"tag": "enemy"}
    option["tests"][0]["context"] = "cafe\u0301"
    assert "other Unicode characters" in navscope("run", write(yard)).refusal


def test_another_encoding_is_named(navscope, write):
    path = write("")
    path.write_bytes('{\n"name": "été"}'.encode("cp1252"))
    assert "this is not UTF-8" in navscope("run", path).refusal


@pytest.mark.parametrize("text", ["[]", "3", "{}"])
def test_other_json_is_told_what_was_expected(navscope, write, text):
    assert "navscope-project" in navscope("run", write(text)).refusal


def test_a_file_past_the_limit_is_refused_unread(navscope, write):
    navscope("run", path := write(""))  # so that imports are not counted
    os.truncate(path, 100_000_001)
    tracemalloc.start()
    try:
        assert "bytes is past the limit of 100,000,000" in navscope("run", path).refusal
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_folders_and_files_may_have_any_letters(navscope, write, yard, tmp_path):
    (folder := tmp_path / "Мои уровни 庭").mkdir()
    project, config = write(yard, folder / "двор.json"), folder / "игра.json"
    assert navscope("export", project, "-o", config).status == navscope("run", project, "--config", config).status == 0
