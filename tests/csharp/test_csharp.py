"""The C# runtime against the Python one. All that needs the build is in this file, so that one worker builds once."""

import copy
import json
import random
import shlex

import numpy as np
import pytest
from benchmarks.csharp import battle, figures
from support import dotnet
from support.properties import THOROUGH, mutate
from support.random_levels import random_level
from support.random_projects import random_project

from navscope.model import Runtime, Scene, plugins
from navscope.model.conformance import floors, yard
from navscope.model.conformance.answers import OPTIONAL
from navscope.model.conformance.cases import behaviour_case, project_cases, query_case, write_cases
from navscope.model.conformance.matches import Cue, Match
from navscope.model.conformance.suite import suite
from navscope.model.csharp.names import names_text
from navscope.model.declare.errors import InputError, path_text
from navscope.model.declare.json_text import parse_json
from navscope.model.level.baker import Baker
from navscope.model.level.level import Level
from navscope.model.neuro.controller import CONTROLLERS, SENSES
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.curves import CURVES
from navscope.model.query.generators import GENERATORS
from navscope.model.query.picking import PICKS
from navscope.model.query.tests import TESTS
from navscope.model.query.tests.direction import DIRECTIONS
from navscope.model.recording.reader import Recording
from navscope.model.replay.changes import Replay
from navscope.model.rules.rules import Config
from navscope.model.rules.text import from_data, to_data
from navscope.model.targeting.selector import MODES
from navscope.model.world.partial import ESTIMATES
from navscope.projects import examples

pytestmark = pytest.mark.skipif(not dotnet.is_installed("dotnet"), reason="the C# tests need dotnet")
on_both = pytest.mark.parametrize(
    "host",
    ["dotnet", pytest.param("mono", marks=pytest.mark.skipif(not dotnet.is_installed("mono"), reason="no mono"))],
)
RANDOM_PROJECTS = 16 * max(THOROUGH, 1)


@pytest.fixture(scope="module", autouse=True)
def built():
    """This also compiles both adapters against their engines' declarations."""
    dotnet.build()


def written(cases, folder):
    """Without the layout of `write_cases`, which takes longer than making them."""
    for number, case in enumerate(cases):
        (folder / f"{number:03} {case['name']}.json").write_text(json.dumps(case), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def built_in(tmp_path_factory):
    return written(suite(), tmp_path_factory.mktemp("built-in"))


def random_cases(seed):
    """The levels take turns, and the game has all of the optional methods, or only some of those with an estimate."""
    scene = [
        yard.YARD["level"],
        random_level(seed),
        floors.LOFT["level"],
        random_level(seed) | {"navigation": {"type": "mesh"}},
    ]
    level, chance = Level.parse(scene[seed % 4]), random.Random(seed)
    project, world = random_project(seed, level), Baker().world(level)
    methods = [name for name in OPTIONAL if name not in ESTIMATES or chance.random() < 0.5]
    for query, agent, target in (("first", "e0", "e3"), ("second", "e1", "e4"), ("first", "e5", None)):
        request = {"query": query, "agent": agent, "target": target, "seed": chance.randrange(-(2**40), 2**40)}
        yield query_case(f"seed {seed} {query} {agent}", project, world, request, methods)
    script = [Cue(3, "e0", "unreachable"), Cue(4, "e1", "world_changed"), Cue(5, "e4", leaves=True)]
    match = Match({"e0": "friend", "e3": "enemy", "e1": "friend"}, 8, chance.choice([0.1, 0.3]), seed, script)
    yield behaviour_case(f"seed {seed} behaviours", project, world, match, OPTIONAL)


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    return written(
        (case for seed in range(RANDOM_PROJECTS) for case in random_cases(seed)), tmp_path_factory.mktemp("drawn")
    )


def passes_all(folder, host, *options):
    count = len([*folder.glob("[0-9]*.json")])
    assert dotnet.output_of("Conformance", folder, *options, host=host) == f"{count} passed, 0 failed\n"


def read(file):
    recording = Recording(file)
    list(recording.read_on())
    return recording


def replayed(file):
    replay = Replay(read(file)).go_on()
    assert (replay.changes, dict(replay.causes)) == ([], {}), file.name
    return replay.decisions


@on_both
def test_its_own_tests_pass(host):
    assert dotnet.output_of("Tests", host=host).endswith(" passed, 0 failed\n")


def test_it_has_every_kind_that_python_has():
    families = (GENERATORS, TESTS, DIRECTIONS, CURVES, PICKS, MODES, CONTROLLERS)
    declared = {family.noun: {kind for kind in family.members if "." not in kind} for family in families}
    ported = json.loads(dotnet.output_of("Tests", "kinds"))
    assert {noun: set(kinds) for noun, kinds in ported.items()} == declared | {"sense": set(SENSES)}


@pytest.mark.parametrize("cases", ["built_in", "drawn"])
def test_it_passes_every_case_and_what_it_records_of_them_replays_unchanged(cases, request, tmp_path):
    passes_all(request.getfixturevalue(cases), "dotnet", "--record", tmp_path)
    decisions = [replayed(file) for file in sorted(tmp_path.glob("*.navrec"))]
    assert len(decisions) >= 4 * RANDOM_PROJECTS if cases == "drawn" else len(decisions) > 200
    assert min(decisions) > 0


@pytest.mark.skipif(not dotnet.is_installed("mono"), reason="no mono")
@pytest.mark.parametrize("cases", ["built_in", "drawn"])
def test_it_passes_every_case_under_mono(cases, request):
    passes_all(request.getfixturevalue(cases), "mono")


def test_the_runner_takes_a_project_s_own_cases_and_fails_a_wrong_one(navscope, tmp_path):
    assert navscope("conformance", "-o", tmp_path, examples()["squad"]).status == 0
    passes_all(tmp_path, "dotnet")
    first, *_, last = sorted(tmp_path.glob("0*.json"))
    case = json.loads(first.read_bytes())
    case["expected"]["picked"][0]["total"] += 2e-6
    first.write_text(json.dumps(case), encoding="utf-8")
    last.write_text("{", encoding="utf-8")
    done = dotnet.call(
        "dotnet", "run", "--no-build", "--project", "tests/csharp/Conformance", "--", tmp_path, cwd=dotnet.ROOT
    )
    assert (done.returncode, done.stdout.endswith(" passed, 2 failed\n")) == (1, True), done.stdout + done.stderr
    assert ".picked[0].total" in done.stdout and "ends too early" in done.stdout
    assert dotnet.run("Conformance", tmp_path / "missing").returncode == 2


def test_a_project_with_floors_links_doors_and_sizes_makes_cases_that_it_passes(tmp_path):
    mill = storage.load(Project, examples()["mill"])
    near = {"type": "reachable", "context": "self", "distance": 9, "spacing": 1.5}
    queries = {
        name: one.changed(options=[one.options[0].changed(generator=near)]) for name, one in mill.queries.items()
    }
    names = write_cases(
        project_cases(mill.changed(queries=queries, preview={"agent": "brute"})), tmp_path, lambda _: None
    )
    assert names[-1].endswith("behaviours.json")
    passes_all(tmp_path, "dotnet")


def fault_in_python(text):
    try:
        return next((path_text(fault.path) for fault in from_data(Config, parse_json(text)).rule_faults()), None)
    except InputError as error:
        return path_text(error.path)


def test_a_spoilt_config_is_refused_by_both_runtimes_or_by_neither(tmp_path):
    level, chance = Level.parse(yard.YARD["level"]), random.Random(0)
    projects = [storage.load(Project, examples()["arena"]), *(random_project(seed, level) for seed in range(9))]
    configs, texts = [to_data(storage.config_of(one).changed(requires=None)) for one in projects], []
    for _ in range(400 * max(THOROUGH, 1)):
        mutate(spoilt := copy.deepcopy(chance.choice(configs)), chance)
        texts.append(json.dumps(spoilt))
    (tmp_path / "configs").write_text("\n".join(texts), encoding="utf-8")
    theirs = [*map(json.loads, dotnet.output_of("Tests", "load", tmp_path / "configs").removesuffix("\n").split("\n"))]
    pairs = [*zip(map(fault_in_python, texts), theirs, strict=True)]
    assert [pair for pair in pairs if (pair[0] is None) != (pair[1] is None)] == []
    refused = [pair for pair in pairs if pair[0] is not None]
    assert sum(python == csharp for python, csharp in refused) > 0.9 * len(refused) > 100


@on_both
def test_the_arena_s_crowd_allocates_nothing_once_warm_and_spares_the_world(host, tmp_path):
    for one in figures(battle(agents=12, warm=3, seconds=4, repeats=1, budget=None), tmp_path, host):
        assert (one["bytes"], one["alike"]) == (0, True)
        assert one["moves"] > 30 and one["strikes"] > 3
        assert one["rays"][0] < one["rays"][1] and one["goals"][0] < one["goals"][1]


def test_the_sample_plays_and_records_a_behaviour(navscope, tmp_path):
    told = dotnet.output_of("Sample", cwd=tmp_path)
    assert all(f": {action}, against" in told for action in ("patrol", "attack", "hide"))
    replay = navscope("replay", tmp_path / "sample.navrec", "--json").json
    assert replay["decisions"] > 100 and (replay["changed"], replay["unknown"]) == (0, 0)
    config = json.loads((dotnet.ROOT / "projects/csharp/Samples~/Console/sentry.config.json").read_bytes())
    config["queries"]["firing_position"]["options"][0]["tests"][1]["filter"] = {"min": 1, "max": 2}
    (tmp_path / "edited.json").write_text(json.dumps(config), encoding="utf-8")
    replay = navscope("replay", tmp_path / "sample.navrec", "--config", tmp_path / "edited.json", "--json").json
    assert replay["unknown"] == 0 and {change["name"] for change in replay["changes"]} == {"firing_position"}


@pytest.fixture
def twins():
    @plugins.generator("game.trail", "Trail", fields={"steps": plugins.number(3, whole=True)})
    def trail(members, world, steps):
        return [members.positions[0, :2] + (step, 0) for step in range(1, steps + 1)]

    @plugins.test("game.heat", "Heat", fields={"reach": plugins.number(8), "felt": plugins.flag(True)})
    def heat(points, members, world, reach, felt):
        return [(1 - world.path_lengths(start, points.positions) / reach).clip(0) for start in members.positions]

    yield
    GENERATORS.remove("game.trail")
    TESTS.remove("game.heat")


@on_both
def test_python_reads_the_files_that_it_writes(host, twins, navscope, tmp_path):
    command = dotnet.output_of("Tests", "samples", tmp_path, host=host)
    assert (
        replayed(tmp_path / "story.navrec")
        > 2 * replayed(tmp_path / "ending.navrec")
        > replayed(tmp_path / "plugins.navrec")
        == 1
    )
    story = read(tmp_path / "story.navrec")
    entries = [entry for index in range(len(story)) for frame in story.block(index).frames for entry in frame.entries]
    kinds = {
        "query",
        "selector",
        "controller",
        "behaviour",
        "switch",
        "action",
        "move",
        "event",
        "hit",
        "teach",
        "look",
    }
    assert {entry.type for entry in entries} == kinds
    assert any(entry.type == "query" and entry.rules == 0 for entry in entries)

    assert navscope(*shlex.split(command.replace("\\", "/"))[1:]).status == 0
    level = Scene.load(tmp_path / "level.json")
    assert Runtime(tmp_path / "story.json", level).decide("brain", inputs={"health": 0.2}) == "hide"
    world = Baker().world(storage.load(Project, tmp_path / "level.json").level)
    assert world.ground(floats([3, 1, 9], [3, 9, 9])) == pytest.approx([0.2, 1.8])
    assert world.sees(floats([5, 2, 2]), floats([15, 2, 2], [15, 9, 3])).tolist() == [[False, True]]
    assert world.path_lengths(floats([5, 2, 1])[0], floats([15, 2, 1])) == pytest.approx([5 + 2 + 5])


def floats(*rows):
    return np.array(rows, np.float64)


AWKWARD = [
    "take cover",
    "take_cover",
    "class",
    "3rd",
    "Queries",
    "to string",
    "укрытие",
    "隠れる",
    "🏹",
    "!",
    "?",
    "ǆ",
    "ß",
    "x²",
    "e\u0301",
    "é",
]
AWKWARD += ['"; } //', "*/ a\nb\\", "\u2028#error x", "{0}", "\0\x7f\x85", "a" * 600, "a" * 601]


def test_constants_for_any_names_compile_and_hold_those_names(tmp_path):
    query = {"options": [{"name": "", "generator": {"type": "current"}}]}
    text = names_text(Config.parse({"queries": dict.fromkeys(AWKWARD, query)}), tmp_path / "2 guards.config.json")
    (tmp_path / "Names.cs").write_text(text, encoding="utf-8")
    (tmp_path / "Program.cs").write_text(
        "using System; using System.Text;\n"
        "foreach (var field in typeof(_2GuardsNames.Queries).GetFields())\n"
        "    Console.WriteLine(Convert.ToHexString(Encoding.UTF8.GetBytes((string)field.GetValue(null))));",
        encoding="utf-8",
    )
    (tmp_path / "Names.csproj").write_bytes(
        b'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>'
        b"<TargetFramework>net8.0</TargetFramework><RollForward>Major</RollForward></PropertyGroup></Project>"
    )
    dotnet.build(tmp_path / "Names.csproj", "-o", tmp_path / "out", "-p:NuGetAudit=false")
    held = dotnet.call("dotnet", tmp_path / "out/Names.dll").stdout.split()
    assert sorted(bytes.fromhex(line).decode() for line in held) == sorted(AWKWARD)


@pytest.mark.parametrize("example", ["squad", "mill"])
def test_the_sample_plays_an_export_on_its_level_as_the_editor_does(navscope, tmp_path, example):
    project = storage.load(Project, examples()[example])
    project = project.changed(simulation={"duration": 2}, expectations=())
    storage.save(project, mine := tmp_path / "mine.json")
    navscope("export", mine, "-o", tmp_path / "config.json")
    navscope("sample-level", mine, "-o", tmp_path / "level.json")
    told = dotnet.output_of("Sample", "config.json", "level.json", "mine.navrec", cwd=tmp_path)
    replay = navscope("replay", tmp_path / "mine.navrec", "--level", mine, "--json").json
    assert replay["decisions"] > 10 and (replay["changed"], replay["unknown"]) == (0, 0)
    runtime = Runtime(tmp_path / "config.json", Scene.load(mine))
    runtime.observe(time=0.0)
    first = next(one for one in project.entities if one.agent)
    intent = runtime.think(first.agent.behaviour, first.id)
    spot = told.splitlines()[0].split(f"{first.id}: {intent.action}, against {intent.target}, to (")[1]
    assert json.loads(f"[{spot[:-1]}]") == pytest.approx(intent.destination, abs=1)
    for wrong, cause in (["config.json"], "give a level too"), (["config.json", "mine.json"], "is not a level"):
        done = dotnet.run("Sample", *wrong, cwd=tmp_path)
        assert done.returncode == 2 and cause in done.stderr
