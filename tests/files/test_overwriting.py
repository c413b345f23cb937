"""Every command that writes follows one rule: its own earlier output goes, and anything else needs --force."""

import json
import shutil
from pathlib import Path

import pytest
import typer
from PIL import Image

from navscope.editor.cli.options import app
from navscope.model.project import storage
from navscope.model.rules.rules import Config
from navscope.projects import examples

RELEASED = Path(__file__).parents[1] / "fixtures" / "outputs"
TABLE = "health,action\n0,run\n1,fight\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"

# Each command line, by the file that it writes.
WRITERS = {
    "export.json": "export yard.json -o {}",
    "trained.json": "train rows.csv -o {}",
    "imported.json": "import den.map -o {}",
    "fitted.json": "fit yard.json -o {}",
    "heatmap.png": "render yard.json --width 400 -o {}",
    "map.png": "sweep yard.json --move player --spacing 4 --png {}",
    "sweep.csv": "sweep yard.json --move player --spacing 4 --csv {}",
    "graph.graphml": "graph den.json -o {}",
    "junit.xml": "check yard.json --junit {}",
    "play.navrec": "simulate yard.json --seconds 0.2 --record {}",
    "level.json": "sample-level squad.json -o {}",
    "index.json": "conformance yard.json -o .",
}


@pytest.fixture(autouse=True)
def inputs(write, yard):
    shutil.copy(RELEASED / "fitted.json", "yard.json")
    write({key: yard[key] for key in ("format", "version")} | {"level": {"bounds": [0, 0, 1, 1]}}, "den.json")
    shutil.copy(examples()["squad"], "squad.json")
    write(TABLE, "rows.csv")
    write(MAP, "den.map")


@pytest.fixture
def run(navscope):
    return lambda name, *more: navscope(*WRITERS[name].format(name).split(), *more)


def read(name):
    return json.loads(Path(name).read_bytes())


def test_every_command_with_a_file_to_write_is_tried_here_and_has_force():
    writing = {
        name: options
        for name, command in typer.main.get_group(app).commands.items()
        if (options := {flag for one in command.params for flag in one.opts}) & {"-o", "--csv", "--junit", "--record"}
    }
    assert set(writing) == {line.split()[0] for line in WRITERS.values()}
    assert all("--force" in options for options in writing.values())


@pytest.mark.parametrize("name", WRITERS)
def test_an_empty_file_and_earlier_output_of_any_version_are_replaced(run, name):
    Path(name).write_bytes(b"\r\n")
    assert (run(name).status, run(name).status) == (0, 0) and Path(name).read_bytes().strip()
    shutil.copy(RELEASED / ("heatmap.png" if name == "map.png" else name), name)
    assert run(name).status == 0


@pytest.mark.parametrize("name", WRITERS)
def test_anything_else_is_named_and_kept_unless_forced(run, yard, name):
    project = json.dumps(yard | {"name": "Other"}, indent=1)
    others = {
        project: 'a project with the query "approach"',
        f"<<<<<<< HEAD\n{project}\n=======\n>>>>>>> theirs\n": "a project with git conflict marks",
        json.dumps(yard | {"version": 99}): "a project that cannot be opened",
        TABLE: 'a table that starts with "health,action"' if name.endswith(".csv") else "other content (28 bytes)",
    }
    for content, words in others.items():
        Path(name).write_bytes(content.encode())
        files = set(Path().iterdir())
        refusal = run(name).refusal
        assert refusal.startswith(f"{name}: ") and words in refusal and "--force" in refusal
        assert Path(name).read_bytes() == content.encode() and set(Path().iterdir()) == files
    assert run(name, "--force").status == 0 and Path(name).read_bytes() != TABLE.encode()


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("export.json", "trained.json"),
        ("export.json", "imported.json"),
        ("imported.json", "export.json"),
        ("fitted.json", "imported.json"),
        ("graph.graphml", "junit.xml"),
        ("junit.xml", "graph.graphml"),
    ],
)
def test_another_commands_output_is_not_ones_own(run, name, other):
    shutil.copy(RELEASED / other, name)
    assert "would replace" in run(name).refusal


def test_output_that_someone_has_worked_on_is_kept(run):
    with Image.open(RELEASED / "heatmap.png") as heatmap:
        heatmap.save("heatmap.png", dpi=(96, 96))
    Image.new("RGB", (400, 300), "white").save("map.png")
    Path("sweep.csv").write_bytes((RELEASED / "sweep.csv").read_bytes().replace(b"jump", b"jump,notes"))
    for name in ("heatmap.png", "map.png", "sweep.csv"):
        assert "would replace a " in run(name).refusal


@pytest.mark.parametrize(
    ("editor", "words"),
    [
        ({"backdrop": {"file": "heatmap.png", "width": 9}}, "backdrop"),
        ({"source": {"file": "heatmap.png"}}, "imported"),
    ],
)
def test_a_picture_that_the_project_uses_is_kept_though_navscope_drew_it(run, write, editor, words):
    shutil.copy(RELEASED / "heatmap.png", "heatmap.png")
    write(read("yard.json") | {"editor": editor})
    assert words in run("heatmap.png").refusal


def test_an_import_keeps_what_was_drawn_since(run, write):
    run("imported.json")
    project = read("imported.json")
    project["level"]["obstacles"].append({"id": "crate", "polygon": [[0, 0], [1, 0], [0, 1]]})
    write(project | {"entities": [{"id": "guard", "position": [1, 1]}]}, "imported.json")
    assert "1 drawn shape and 1 entity set up by hand" in run("imported.json").refusal


def test_a_fit_keeps_a_copy_that_has_a_query_of_its_own(run, write):
    project = read("yard.json")
    write(project | {"queries": project["queries"] | {"mine": project["queries"]["approach"]}}, "fitted.json")
    assert 'with the query "mine";' in run("fitted.json").refusal


def test_a_sweep_does_not_write_its_map_over_its_table(run):
    assert "different files" in run("map.png", "--csv", "map.png").refusal


def test_training_into_a_config_updates_its_controller_and_keeps_the_rest(navscope, run, write):
    run("export.json")
    before = storage.load(Config, Path("export.json"))
    assert navscope("train", "rows.csv", "-o", "export.json", "--controller", "guard").status == 0
    config = read("export.json")
    assert config["requires"]["attributes"] == ["health"]
    config["controllers"]["guard"]["inputs"][0] |= {"attribute": "hp", "scale": 0.01}
    write(config, "export.json")
    write("health,action\n0,hide\n2,fight\n", "rows.csv")
    assert navscope("train", "rows.csv", "-o", "export.json").status == 0
    after = storage.load(Config, Path("export.json"))
    assert (after.name, after.queries, after.contexts) == (before.name, before.queries, before.contexts)
    assert list(after.controllers) == ["guard"] and after.requires.attributes == ("hp",)
    (health,) = after.controllers["guard"].inputs
    assert (health.attribute, health.scale, health.max) == ("hp", 0.01, 2)
    assert navscope("decide", "export.json", "health=0", "--json").json[0]["action"] == "hide"


def test_training_again_gives_what_training_afresh_gives(navscope, run, write):
    run("trained.json")
    write("ammo,health,action\n0,5,hide\n2,0,fight\n", "rows.csv")
    run("trained.json")
    navscope("train", "rows.csv", "-o", "fresh.json")
    assert read("trained.json") == read("fresh.json")
