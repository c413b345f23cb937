"""Merging with the real git, and saying what has changed."""

import itertools
import shutil
import subprocess
from pathlib import Path

import pytest

from navscope.model.declare.tree import inserted, removed, replaced, value_at
from navscope.model.project import edits, library_edits, storage
from navscope.model.project.differences import differences
from navscope.model.project.linking import split
from navscope.model.project.project import Project

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
TESTS = ("queries", "take_cover", "options", 0, "tests")
NOISE = {"id": "whim", "type": "noise", "score": {}}

# Each touches another thing, and most touch the line nearest to a neighbour.
EDITS = {
    "first entity": lambda one: replaced(one, ("entities", 0, "agent", "speed"), 1),
    "second entity": lambda one: replaced(one, ("entities", 1, "position"), (1, 1)),
    "last entity": lambda one: replaced(one, ("entities", one.entity_index("player"), "tags"), ["enemy", "boss"]),
    "new entity": lambda one: edits.add_entity(one, (5, 5)).project,
    "first test": lambda one: replaced(one, (*TESTS, 0, "filter"), {"equals": True}),
    "second test": lambda one: replaced(one, (*TESTS, 1, "id"), "near"),
    "last test": lambda one: replaced(one, (*TESTS, 3, "score", "weight"), 7),
    "new test": lambda one: inserted(one, (*TESTS, 4), NOISE),
    "other query": lambda one: replaced(one, ("queries", "firing_spot", "params", "least_range"), 2),
    "one behaviour": lambda one: replaced(one, ("behaviours", "sniper", "attack_range"), 2),
    "next behaviour": lambda one: replaced(one, ("behaviours", "scout", "speed"), 2),
    "one obstacle less": lambda one: removed(one, ("level", "obstacles", len(one.level.obstacles) - 1)),
    "obstacle before it": lambda one: replaced(one, ("level", "obstacles", 5, "tags"), []),
}


def git(*arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], check=check, capture_output=True)


@needs_git
def test_any_two_edits_to_different_things_merge_to_both(campaign):
    def content(project):
        own, (shared,) = split(project)
        return storage.content_of(own, Path("1_gate.json")) + storage.content_of(shared.library, Path("ai.json"))

    base = campaign.open().project
    for name, project in {"base": base, **{name: edit(base) for name, edit in EDITS.items()}}.items():
        Path(name).write_bytes(content(project))
    for ours, theirs in itertools.combinations(EDITS, 2):
        merged = git("merge-file", "-p", ours, "base", theirs, check=False)
        assert (merged.returncode, merged.stdout) == (0, content(EDITS[theirs](EDITS[ours](base)))), (ours, theirs)


@needs_git
def test_two_branches_merge_and_a_real_conflict_is_named_with_its_line(campaign, navscope):
    def commit_on(branch, *changes):
        git("checkout", "-b", branch, "base")
        for change in changes:
            document = campaign.open()
            campaign.edit(document, change(document.project))
            campaign.save(document)
        git("commit", "-am", branch)

    git("init", "-b", "base"), git("add", "."), git("commit", "-m", "base")
    commit_on("one", EDITS["first entity"], EDITS["last test"])
    commit_on("clash", lambda one: replaced(one, ("entities", 1, "position"), (2, 2)))
    commit_on("two", EDITS["second entity"], EDITS["new test"])
    git("merge", "one", "-m", "both")
    merged = storage.load(Project, Path("1_gate.json"))
    assert (merged.entities[0].agent.speed, merged.entities[1].position) == (1, (1, 1))
    assert [test.score.weight for test in merged.queries["take_cover"].options[0].tests[3:]] == [7, 1]
    assert git("merge", "clash", check=False).returncode == 1
    line = Path("1_gate.json").read_text(encoding="utf-8").splitlines().index("<<<<<<< HEAD") + 1
    assert f"1_gate.json: line {line}: the file has git conflict marks" in navscope("run", "1_gate.json").refusal


def test_format_changes_the_layout_alone(campaign, navscope):
    before = campaign.files()
    for name in ("ai.json", "2_docks.json"):
        campaign.rewrite(name, lambda _: None)
    assert navscope("format", ".", "--json").json == {"written": ["2_docks.json", "ai.json"]}
    assert campaign.files() == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda one: replaced(one, (*TESTS, 1, "score", "weight"), 2), "take_cover: short_walk ×1 → ×2"),
        (lambda one: replaced(one, (*TESTS, 1, "score", "prefer"), "high"), "take_cover: short_walk prefer low → high"),
        (lambda one: replaced(one, (*TESTS, 1, "filter"), {"max": 9}), "take_cover: short_walk filter none → (max 9)"),
        (lambda one: replaced(one, (*TESTS, 2, "enabled"), False), "take_cover: shoot_back muted"),
        (lambda one: replaced(one, (*TESTS, 0, "$note"), "Why"), 'take_cover: hidden note now says "Why"'),
        (
            lambda one: inserted(removed(one, (*TESTS, 0)), (*TESTS, 3), value_at(one, (*TESTS, 0))),
            "take_cover: tests reordered",
        ),
        (lambda one: replaced(one, (*TESTS[:-1], "generator", "distance"), 9), "take_cover: generator walk 16 m → 9 m"),
        (EDITS["second test"], "take_cover: short_walk renamed to near"),
        (EDITS["new test"], "take_cover: whim added"),
        (EDITS["other query"], "firing_spot: parameters least_range 9 → 2"),
        (EDITS["second entity"], "sniper: position (13.5, 20.5) → (1, 1)"),
        (EDITS["last entity"], "player: tags enemy → (enemy, boss)"),
        (EDITS["one obstacle less"], "well: removed (obstacle)"),
        (
            lambda one: replaced(one, ("scenarios", "breached", "entities", 3, "facing"), 0),
            "scenario breached: raider facing 140° → 0°",
        ),
        (
            lambda one: library_edits.with_local_copy(one, ("contexts", "enemies")).project,
            "enemies: moved from ai.json to the project",
        ),
    ],
)
def test_a_change_is_said_in_a_designer_s_words(campaign, change, words):
    project = campaign.open().project
    assert list(map(str, differences(project, change(project)))) == [words]


def test_diff_says_which_expectations_and_picks_change(campaign, navscope):
    shutil.copytree(".", "../old")
    assert navscope("diff", "../old/2_docks.json", "2_docks.json").out == "Nothing differs.\n"
    campaign.set_and_save(campaign.WEIGHT, 2)
    lines = navscope("diff", "../old/2_docks.json", "2_docks.json").out.splitlines()
    assert lines[:3] == ["take_cover: short_walk ×1 → ×2", "", "On 2_docks.json:"]
    assert lines[3].startswith('  expectation "takes the crates, and not the crane": met → not met. The pick')
    assert lines[4] == "  the pick of take_cover: (13.75, 4.75) → (15.75, 9.75)"
    campaign.set_and_save(("behaviours", "scout", "params", "firing_spot", "least_range"), 12)
    effects = navscope("diff", "../old/ai.json", "ai.json", "--json").json["effects"]
    assert [one["level"] for one in effects if one["kind"] == "expectation"] == ["2_docks.json"]
    assert {one["kind"] for one in effects} == {"expectation", "pick", "agent"}


def test_diff_takes_an_old_version_that_git_has_put_in_another_folder(campaign, navscope):
    campaign.rewrite("3_keep.json", lambda data: data["entities"][0].update(facing=5), "../temp/3_keep.json")
    outcome = navscope("diff", "../temp/3_keep.json", "3_keep.json")
    assert outcome.out.startswith("scout: facing 5° → 0°\n") and "ai.json is not beside the old" in outcome.err
    assert "compare two of one kind" in navscope("diff", "ai.json", "3_keep.json").refusal
