"""A recording that is damaged, or that lies, gives what can be read or a message. Nothing else may be raised."""

import contextlib
import copy
import gzip
import json
import math
import struct
from pathlib import Path

import pytest
from hypothesis import given
from support.playtests import blocks_of, counts, packed, play, read, replayed
from support.properties import cases, chances, damaged, mutate

from navscope.model import InputError
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.recording import blocks
from navscope.model.replay.changes import Replay
from navscope.model.replay.disagreements import Disagreements
from navscope.model.replay.ground import Ground
from navscope.model.replay.staging import cast_of, project_of
from navscope.model.replay.viewer import NEWEST
from navscope.model.simulation.recorded import played_into
from navscope.projects import examples

BAKER = Baker()


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    play(frames=8, record=(path := tmp_path_factory.mktemp("yard") / "a.navrec"))
    return path.read_bytes()


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    project, path = storage.load(Project, examples()["arena"]), tmp_path_factory.mktemp("arena") / "a.navrec"
    project = project.changed(entities=[one for one in project.entities if project.is_living(one)][1:4])
    played_into(path, project, BAKER.world(project.level), 0.1)
    return project, blocks_of(path.read_bytes())


def look_at_everything(content, project):
    with contextlib.suppress(InputError):
        viewer = read(content)
        Replay(viewer.recording).go_on()
        Ground(viewer.recording, project.level.bounds).go_on()
        Disagreements(viewer.recording, BAKER.world(project.level)).go_on()
        shown = project.model_copy(update={"entities": cast_of(viewer.survey, project)})
        for agent in list(viewer.survey.parts)[:2]:
            viewer.survey.time_spent([agent])
            moment = viewer.play(shown, 0, agent, BAKER, NEWEST).moment
            query = moment and moment.query if moment and moment.query in project.queries else None
            Evaluator(BAKER)(Request(shown, query, moment=moment))
        project_of(viewer.survey, "")


def pieces_in(data):
    at = 0
    while at < len(data):
        yield at, data[at + 4 : at + 4 + (length := struct.unpack_from("<I", data, at)[0])]
        at += 4 + length


def spoil(block, chance):
    """The checksums stay right, as if the writer were at fault."""
    kind, log, data = block
    if kind == b"RULE" and chance.random() < 0.7:
        mutate(config := json.loads(data), chance)
        block[2] = json.dumps(config).encode()
    elif kind != b"PLAY" or chance.random() < 0.3:
        mutate(log, chance)
    else:
        at, piece = chance.choice([one for one in pieces_in(data) if len(one[1]) >= 8])
        if piece[:2] in (b"[{", b'{"', b"[["):
            mutate(value := json.loads(piece), chance)
            new = json.dumps(value, separators=(",", ":")).encode()
            moved = json.dumps(log).replace(f": {at},", f": {len(data)},").replace(f"[{at},", f"[{len(data)},")
            block[1:] = json.loads(moved), data + struct.pack("<I", len(new)) + new
        else:
            number = chance.choice([math.nan, math.inf, -math.inf, 1e308, -1.0, 5e-324, 0.0])
            new = struct.pack("<d", number) if chance.random() < 0.7 else struct.pack("<q", chance.randint(-3, 9))
            start = at + 4 + 8 * chance.randrange(len(piece) // 8)
            block[2] = data[:start] + new + data[start + 8 :]


@cases(120)
@given(chance=chances)
def test_a_recording_that_lies(arena, chance):
    project, spoilt = arena[0], copy.deepcopy(arena[1])
    spoil(chance.choice([one for one in spoilt if one[0] != b"DONE"] + [spoilt[2]] * 4), chance)
    look_at_everything(packed(spoilt), project)


@cases(60)
@given(chance=chances)
def test_damaged_bytes_never_pass_for_another_decision(yard, chance):
    with contextlib.suppress(InputError):
        assert replayed(damaged(yard, chance)).changes == []


def test_a_damaged_block_is_left_out_and_named(yard, navscope, write):
    fourth = [at for at in range(len(yard)) if yard.startswith(b"PLAY", at)][3]
    for at in (fourth + 1, fourth + 7, fourth + 11, fourth + 40):
        write("", "a.navrec").write_bytes(yard[:at] + bytes([yard[at] ^ 1]) + yard[at + 1 :])
        found = navscope("replay", "a.navrec", "--json")
        assert 21 <= found.json["decisions"] < 24 and f"a damaged block is left out at byte {fourth:,}" in found.err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda yard: yard.replace(b"recording 1", b"recording 2"), "version 1, not 2; it needs a newer navscope"),
        (lambda yard: yard.replace(b"\n", b"\r\n"), "its line endings were changed as if it were text"),
        (lambda yard: b'{"format": "navscope-project"}', "this is not a recording"),
        (lambda yard: yard[:55] + b"xx" + yard[57:], "its start is damaged"),
        (lambda yard: yard[:60], "nothing in it can be read: it ends in the middle of a block"),
        (lambda yard: b"", "nothing in it can be read: the file is empty"),
    ],
)
def test_what_cannot_be_read_at_all_is_refused_with_the_cause(yard, navscope, write, change, words):
    write("", "a.navrec").write_bytes(change(yard))
    assert words in navscope("replay", "a.navrec").refusal


def test_a_block_that_unpacks_past_the_limit_is_left_out(yard, monkeypatch):
    monkeypatch.setattr(blocks, "LOG_LIMIT", 100_000)
    bomb = gzip.compress(b" " * 5_000_000)
    content = (
        yard[: yard.index(b"PLAY")] + struct.pack("<4sII", b"PLAY", len(bomb), 0) + bomb + yard[yard.index(b"PLAY") :]
    )
    replay = replayed(content)
    assert counts(replay) == (24, 0, 0) and "unpacks past the limit of 100,000 bytes" in replay.recording.damage[0]


def test_reading_gives_up_on_a_file_of_false_starts(yard):
    viewer = read(yard[: yard.index(b"PLAY")] + b"PLAY\x20\0\0\0\0\0\0\0\x1f\x8b\x08" * 50_000)
    assert len(viewer.recording.damage) == 100 and viewer.recording.is_finished


def test_a_recording_of_version_1_is_replayed():
    assert counts(replayed(Path(__file__).parents[1] / "fixtures" / "outputs" / "play.navrec")) == (12, 0, 0)
