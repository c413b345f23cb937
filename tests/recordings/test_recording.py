"""Writing a recording, and what is left of one after a crash."""

import errno
import json
import logging
import math
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.playtests import CONFIG, GO, Yard, blocks_of, cast_at, counts, edited, packed, play, read, replayed

from navscope.model import GameEntity, InputError, Runtime
from navscope.model.recording.appender import Appender
from navscope.model.recording.calls import FORMS
from navscope.model.world.contract import QUESTIONS


@pytest.fixture
def path(tmp_path):
    return tmp_path / "play.navrec"


def entries(path, *types):
    frames = [frame for kind, log, _ in blocks_of(path.read_bytes()) if kind == b"PLAY" for frame in log["frames"]]
    return [entry | {"time": one["time"]} for one in frames for entry in one["entries"] if entry["type"] in types]


def test_every_question_can_be_written_down():
    assert FORMS.keys() == QUESTIONS.keys() | {"walk_ends"}


def test_it_holds_each_decision_as_the_game_got_it_and_changes_none(path):
    decided = play(record=path)
    assert decided == play()
    outcome = {"query": lambda one: one["picks"][0], "selector": lambda one: one["target"]}
    found = entries(path, "query", "selector", "controller")
    assert {
        (one["time"], one["type"]): outcome.get(one["type"], lambda one: one["action"])(one) for one in found
    } == decided
    assert counts(replayed(path)) == (120, 0, 0)


def test_it_holds_events_hits_and_teaching(path):
    with Runtime(CONFIG, Yard(), record=path) as runtime:
        runtime.observe(cast_at(0), time=1)
        runtime.hit("me", "a", 7)
        runtime.select("pick", "me", events=["alarm"])
        assert runtime.decide("mood", inputs={"health": 0.9}) == "fight"
        assert runtime.teach("mood", {"health": 0.9}, "flee")
        assert runtime.decide("mood", inputs={"health": 0.9}) == "flee"
    assert entries(path, "hit", "event", "teach") == [
        {"type": "hit", "time": 1, "agent": "me", "source": "a", "damage": 7},
        {"type": "event", "time": 1, "agent": "me", "name": "alarm"},
        {"type": "teach", "time": 1, "agent": None, "name": "mood", "inputs": [0.9], "action": "flee"},
    ]
    assert counts(replayed(path)) == (3, 0, 0)
    assert counts(replayed(path, CONFIG)) == (3, 0, 0), "an unchanged controller keeps what it was taught"


def test_a_job_that_spans_a_reload_is_replayed_with_the_config_that_it_began_with(path, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps(CONFIG), encoding="utf-8")
    with Runtime(config, Yard(), record=path) as runtime:
        runtime.observe(cast_at(0), time=0)
        job = runtime.start("go", "me")
        config.write_text(json.dumps(edited((*GO, "tests", 2, "score", "weight"), -5)), encoding="utf-8")
        assert runtime.reload()
        while not job.done:
            runtime.observe(cast_at(3), time=1)
            runtime.work(0)
        assert runtime.run("go", "me").picked != job.result.picked
    assert counts(replayed(path)) == (2, 0, 0)
    assert counts(replayed(path, CONFIG)) == (2, 1, 0)


def test_contexts_and_parameters_that_the_game_sets_are_replayed(path):
    config = edited((*GO, "tests", 1, "score", "weight"), {"param": "fear"})
    config["queries"]["go"]["params"] = {"fear": 1}
    with Runtime(config, Yard(), record=path) as runtime:
        runtime.observe(cast_at(0))
        ways = [{}, {"params": {"fear": 50}}, {"params": {"fear": 50}, "contexts": {"enemies": ["a"]}}]
        assert len({runtime.run("go", "me", **one).picked[0].position for one in ways}) == 3
    assert counts(replayed(path)) == (3, 0, 0)


def test_it_can_keep_only_some_agents(path):
    with Runtime(CONFIG, Yard(), record=path, record_agents=["a"]) as runtime:
        runtime.observe(cast_at(0))
        for agent in ("me", "a", "b"):
            runtime.run("go", agent)
    assert [one["agent"] for one in entries(path, "query")] == ["a"]
    assert list(read(path).survey.cast) == ["me", "a", "b"]


def test_it_can_keep_only_the_last_minutes(path):
    play(frames=60, record=path, record_minutes=0.05)
    times = [one["time"] for one in entries(path, "query")]
    assert times == [frame / 4 for frame in range(48, 60)]
    assert counts(replayed(path)) == (36, 0, 0) and read(path).recording.end == 2.75


def test_a_clock_that_starts_late_or_again_gives_one_timeline(path):
    with Runtime(CONFIG, Yard(), record=path) as runtime:
        for now in (900, 901, 902, 0, 1, 5000):
            runtime.observe(cast_at(now), time=now)
            runtime.run("go", "me")
    assert list(read(path).recording.starts) == pytest.approx([0, 1, 2, 2.1, 3.1, 3.2])
    changes = replayed(path, edited((*GO, "tests", 2, "score", "weight"), -5)).to_json()["changes"]
    assert [one["time"] for one in changes] == [900, 901, 902, 0, 1, 5000]


def test_a_paused_game_is_written_without_being_closed_and_a_reader_keeps_up(path):
    runtime, seen = Runtime(CONFIG, Yard(), record=path), []
    viewer = read(path)
    for frame in (1, 2):
        runtime.observe(cast_at(0), time=frame / 100)
        runtime.run("go", "me")
        deadline = time.monotonic() + 20
        while viewer.survey.decisions < frame and time.monotonic() < deadline:
            time.sleep(0.01)
            viewer.read_on()
        seen.append((viewer.survey.decisions, viewer.recording.is_finished))
    runtime.close()
    play(frames=1, record=path)
    viewer.read_on()
    assert seen == [(1, False), (2, False)] and viewer.survey.decisions == 3, "it starts again with the game"


@pytest.mark.parametrize(("ending", "least"), [("os._exit(1)", 33), ("1 / 0", 40)])
def test_a_game_that_crashes_leaves_nearly_all(path, ending, least):
    script = (
        "import os, sys; from navscope.model import Runtime; from support.playtests import *\n"
        "runtime = Runtime(CONFIG, Yard(), record=sys.argv[1])\n"
        "for frame in range(40): runtime.observe(cast_at(frame), time=frame / 4); runtime.run('go', 'me')\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", script + ending, path], cwd=Path(__file__).parents[1], capture_output=True
    )
    decisions, *wrong = counts(replayed(path))
    assert done.returncode == 1 and decisions >= least and wrong == [0, 0]


def test_a_file_that_is_cut_anywhere_gives_its_whole_blocks(path):
    play(frames=3, record=path)
    content, blocks = path.read_bytes(), blocks_of(path.read_bytes())
    at, ends = 21, []
    for kind, log, _ in blocks:
        at += 12 + sum(struct.unpack_from("<II", content, at + 4))
        ends.append((at, sum(len(one["entries"]) > 0 for one in log["frames"]) if kind == b"PLAY" else 0))
    for length in [*range(0, 130), *range(130, len(content), 37)]:
        viewer = read(content[:length])
        frames = sum(count for end, count in ends if end <= length)
        assert (viewer.survey.decisions + 2) // 3 <= frames <= viewer.survey.decisions, length
        assert viewer.recording.is_cut == (length not in [end for end, _ in ends]) and not viewer.recording.damage


def test_a_full_disk_stops_the_recording_and_says_so_but_not_the_game(path, monkeypatch, caplog):
    write = Appender._write

    def until_full(self, data):
        write(self, data[: max(9000 - self._size, 0)])
        if self._size >= 9000:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Appender, "_write", until_full)
    with caplog.at_level(logging.WARNING), Runtime(CONFIG, Yard(), record=path) as runtime:
        for frame in range(40):
            runtime.observe(cast_at(frame), time=frame)
            assert runtime.run("go", "me").picked
    words = f"{path}: the recording has stopped: no space left on device"
    assert str(runtime.record_error) == words and caplog.messages == [words]
    assert 0 < replayed(path).decisions < 40


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"record": "config.json"}, "this file is no recording, so it is not replaced by one"),
        ({"record": "nowhere/a.navrec"}, "cannot be written: there is no such folder"),
        ({"record": 3}, "record: expected the path of a file"),
        ({"record": "a.navrec", "record_minutes": 0}, "record_minutes: expected a number above 0"),
        ({"record": "a.navrec", "record_agents": "me"}, "record_agents: expected a list of names"),
        ({"record_minutes": 1}, "need a file to record to"),
    ],
)
def test_what_cannot_be_recorded_is_refused_at_once(write, options, words):
    config = write(CONFIG, "config.json")
    with pytest.raises(InputError, match=words):
        Runtime(config, Yard(), **options)
    assert json.loads(config.read_bytes()) == CONFIG and list(Path().iterdir()) == [config]


def test_a_recording_written_from_the_documentation_alone_is_replayed():
    data = bytearray()

    def piece(content):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        data.extend(struct.pack("<I", len(content)) + content)
        return len(data) - len(content) - 4

    def numbers(*values):
        return piece(struct.pack(f"<{len(values)}d", *values))

    walk = {"id": "walk", "type": "path_length", "context": "self", "score": {"prefer": "low"}}
    generator = {"type": "circle", "context": "self", "radius": 2, "count": 2}
    option = {"name": "only", "generator": generator, "projection": None, "tests": [walk]}
    config = {"format": "navscope-config", "version": 1, "queries": {"go": {"options": [option]}}}
    cast = [piece([{"id": "me"}]), numbers(5, 5, math.nan, 0)]
    # The batches and the last digits are not those that Python would have.
    answers = [{"ask": "ground", "points": numbers(3, 5, 7, 5, 5, 5 + 1e-9, 0, 0, 0), "answer": [numbers(0.5, 0, 0)]}]
    for x, length in (3, 3), (7, 8):
        start, point = numbers(5, 5 + 1e-9, 0), numbers(x, 5, 0)
        answers.append({"ask": "path_lengths", "from": start, "points": point, "answer": [numbers(length)]})
    entry = {"type": "query", "agent": "me", "name": "go", "picks": [[3, 5, 0.5]]}
    entry["situations"] = piece([{"time": 0, "cast": cast, "answers": answers}])
    log = {"rules": 0, "agents": piece({}), "frames": [{"time": 0, "cast": cast, "entries": [entry]}]}
    content = packed([[b"INFO", {}, b""], [b"RULE", {"number": 0}, json.dumps(config).encode()], [b"PLAY", log, data]])
    assert counts(replayed(content)) == (1, 0, 0)
    (change,) = replayed(content, edited((*GO, "tests", 0, "score", "prefer"), "high", config)).changes
    assert (change.was, change.now) == ((3, 5, 0.5), (7, 5, 0))


def test_sizes_and_heights_of_entities_come_back(path):
    class Floors(Yard):
        has_floors = True

    tall = GameEntity("tall", (1, 2, 3), facing=40, eye_height=2, tags=["x"], attributes={"k": 0.1}, radius=1, height=3)
    with Runtime(CONFIG, Floors(), record=path) as runtime:
        runtime.observe([tall, GameEntity("flat", (4, 5))])
    viewer = read(path)
    assert viewer.recording.axes == 3 and tuple(viewer.survey.cast.values()) == runtime._observed
