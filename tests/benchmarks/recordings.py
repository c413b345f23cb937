"""What recording costs a game, and what a long recording costs to look at."""

import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from navscope.model import GameEntity, Runtime, Scene
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.pipeline import preview_query
from navscope.model.recording import blocks, writer
from navscope.model.recording.rulebook import Rulebook
from navscope.model.replay.changes import Replay
from navscope.model.replay.viewer import Looking, Viewer
from navscope.model.rules.text import to_data
from navscope.model.simulation.playthrough import Playthrough
from navscope.projects import GAME, examples
from navscope.projects.game.heist import Actor, Heist
from navscope.projects.game.tiles import spots

from .timing import peak_memory, python

AGENTS, FRAME = 30, 1 / 60
WEIGHT = ("queries", "attack", "options", 0, "tests", 3, "score", "weight")


class Crowded(Heist):
    """The example game with more guards, and a player who roams among them. Only the runtime's time is counted."""

    def __init__(self, record):
        super().__init__(budget=None, record=record)
        self.chance, self.way, self.seconds = random.Random(0), [], 0.0
        places = self.chance.sample(list(spots(".")), AGENTS)
        self.guards = [Actor(f"guard {number}", "guard", xy) for number, xy in enumerate(places)]

    def think(self):
        began, observed = time.thread_time(), [one.as_observed() for one in (self.player, *self.guards)]
        self.ai.observe(observed, time=self.time)
        intents = [self.ai.think("guard", guard.id) for guard in self.guards]
        self.seconds += time.thread_time() - began
        for guard, intent in zip(self.guards, intents, strict=True):
            if intent.destination != guard.intent.destination:
                guard.path = self.world.path(guard.xy, intent.destination) if intent.destination else []
            guard.intent = intent

    def frame(self):
        self.player.health = 1
        self.way = self.way or self.world.path(self.player.xy, tuple(self.chance.choice(spots("."))))
        if np.abs(ahead := self.way[0] - self.player.xy).max() < 0.15:
            self.way.pop(0)
        if self.chance.random() < 0.005:
            self.fire(self.player, self.chance.choice(self.guards).xy)
        self.step(FRAME, tuple(ahead))


class Arena:
    """The arena's behaviour on its own level, whose answers are quick. Agents walk straight, and never die."""

    def __init__(self, record, interval=None):
        project = storage.load(Project, examples()["arena"])
        config = to_data(Playthrough(project, Baker().world(project.level)).stepper.config)
        for selector in config["selectors"].values() if interval is not None else ():
            selector["mode"] = {"type": "continuous", "interval": interval}
        self.ai, self.time, self.seconds = Runtime(config, Scene(project), record=record), 0.0, 0.0
        living = [one for one in project.entities if project.is_living(one)]
        self.cast = [living[number % len(living)] for number in range(AGENTS)]
        self.xy = np.array([one.xy for one in self.cast]) + np.random.default_rng(0).uniform(-1, 1, (AGENTS, 2))

    def frame(self):
        self.time, began = self.time + FRAME, time.thread_time()
        pairs = enumerate(zip(self.cast, self.xy, strict=True))
        observed = [GameEntity(str(at), xy, tags=one.tags, attributes=one.attributes) for at, (one, xy) in pairs]
        self.ai.observe(observed, time=self.time)
        intents = [self.ai.think(one.agent.behaviour or one.id, str(at)) for at, one in enumerate(self.cast)]
        self.seconds += time.thread_time() - began
        ahead = np.array([(one.destination or xy)[:2] for one, xy in zip(intents, self.xy, strict=True)]) - self.xy
        self.xy = self.xy + ahead * (3 * FRAME / np.maximum(np.hypot(*ahead.T), 3 * FRAME))[:, None]


def overhead():
    """30 agents for 20 s at 60 frames a second, with and without recording (wanted: 15% more at most)"""
    games = {
        "the example game": Crowded,
        "the arena": Arena,
        "the arena, selecting each frame": partial(Arena, interval=0),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.navrec"
        for name, game in games.items():
            warm = game(None)
            for _ in range(40):
                warm.frame()
            plain, recorded, elsewhere = game(None), game(path), time.process_time() - time.thread_time()
            for one in [plain, recorded] * 40:
                for _ in range(30):
                    one.frame()
            recorded.ai.close()
            writing = time.process_time() - time.thread_time() - elsewhere  # The recording's thread is the only other.
            more, size = (recorded.seconds + writing) / plain.seconds - 1, 30 * path.stat().st_size / 1e6
            print(f"  {name}: {plain.seconds / 1.2:.1f} ms a frame, and {more:.0%} more; {size:.0f} MB in 10 min")


def playtest():
    """two minutes of the example game with 30 guards, repeated (wanted of ten: 100 MB, open in 2 s, seek in 100 ms)"""
    with tempfile.TemporaryDirectory() as folder:
        # Blocks are written as often as they would be if the game ran in real time.
        frames_a_block = round(writer.WRITE_SECONDS / FRAME)
        with mock.patch.object(writer, "WRITE_SECONDS", 3600):
            game = Crowded(path := Path(folder) / "two.navrec")
            for frame in range(7200):
                game.frame()
                if not frame % frames_a_block:
                    game.ai._recorder.writer.write()
            game.ai.close()
        for times in (5, 30):
            longer = repeated(path, times)
            print(python("-c", f"from benchmarks.recordings import view; view({str(longer)!r})")[0], end="")
        replay_speed(path)


def repeated(path, times):
    """It is as if the game had been started so many times."""
    with path.open("rb") as file:
        start = blocks.head_at(file, len(blocks.FIRST_LINE)).end
    data = path.read_bytes()[: -len(blocks.block(blocks.END, b"{}"))]
    (longer := path.with_stem(f"{times} times")).write_bytes(data[:start] + data[start:] * times)
    return longer


def replay_speed(path):
    viewer = Viewer(path)
    viewer.read_on()
    edited = Rulebook(replaced(storage.load(Project, GAME), WEIGHT, 0.5))
    for name, replay in (
        ("a changed weight", Replay(viewer.recording, edited, None, True)),
        ("all", Replay(viewer.recording)),
    ):
        began = time.process_time()
        replay.go_on()
        each = 10_000 * (time.process_time() - began) / replay.decisions
        counts = f"{len(replay.changes):,} of {replay.decisions:,} decisions change, {replay.unknown} unknown"
        print(f"  replaying {name}: {counts}; {each:.1f} s for 10,000")


def view(file):
    """In a process of its own, so that the memory is this recording's."""
    project, baker, chance = storage.load(Project, GAME), Baker(), random.Random(0)
    baker.world(project.level)
    began, viewer = time.process_time(), Viewer(Path(file))
    viewer.play(project, 0, "guard 0", baker, Looking())
    shown = time.process_time() - began
    while not viewer.play(project, 0, "guard 0", baker, Looking()).finished:
        pass
    opened, seeks = time.process_time() - began, []
    for _ in range(200):
        began = time.process_time()
        moment = viewer.play(project, 0, "guard 0", baker, Looking(chance.uniform(1, viewer.recording.end))).moment
        preview_query(project.scope(), moment.query, *moment.recorded.asking(moment.query))
        seeks.append(1000 * (time.process_time() - began))
    size = f"{Path(file).stat().st_size / 1e6:.0f} MB and {viewer.survey.decisions:,} decisions"
    seek = f"a seek with its query takes {statistics.median(seeks):.0f} ms, at most {max(seeks):.0f} ms"
    read = f"shown in {shown:.1f} s and all read in {opened:.1f} s"
    print(f"  {viewer.recording.end / 60:.0f} min: {size}, {read}; {seek}; peak {peak_memory()}")
