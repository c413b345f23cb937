"""What the editor shows of a recording."""

import numpy as np
import pytest
from support.playtests import CONFIG, GO, Yard, cast_at, edited, play, read

from navscope.model import GameEntity, Runtime
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.declare.tree import replaced
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.query.trace import Status
from navscope.model.replay import chronicle
from navscope.model.replay.decided import Place
from navscope.model.replay.disagreements import Disagreements
from navscope.model.replay.ground import BLOCKED, WALKABLE, Ground
from navscope.model.replay.opening import document_for, first_look
from navscope.model.replay.staging import project_of
from navscope.model.replay.viewer import Looking
from navscope.model.simulation.player import moment_of
from navscope.model.simulation.recorded import played_into
from navscope.projects import examples


@pytest.fixture
def path(tmp_path):
    return tmp_path / "play.navrec"


def played(viewer, project, agent, looking=None, tick=0):
    while not (found := viewer.play(project, tick, agent, Baker(), looking or Looking())).finished:
        pass
    return found


def names(history, series, known):
    return [[*getattr(history, known), None][place] for place in getattr(history, series)[: history.length]]


@pytest.mark.parametrize("example", ["arena", "horde", "boss"])
def test_a_simulation_and_its_recording_show_the_same(example, path):
    project = storage.load(Project, examples()[example])
    project = replaced(project, ("simulation", "tick"), 0.05)
    simulated, viewer = played_into(path, project, Baker().world(project.level), 6), read(path)
    for agent, ours in list(simulated.histories.items())[:2]:
        theirs = played(viewer, project, agent).histories[agent]
        for series, known in ("targets", "names"), ("actions", "action_names"), ("profiles", "profile_names"):
            assert names(theirs, series, known) == names(ours, series, known)
        assert (theirs.switches, theirs.moves, theirs.events) == (ours.switches, ours.moves, ours.events)
        assert theirs.tested[:121].tolist() == ours.tested.tolist() and theirs.switches
        columns = [ours.names.index(name) for name in theirs.names]
        np.testing.assert_allclose(theirs.totals[:121], ours.totals[:, columns], atol=1e-4)
        for tick in np.flatnonzero(ours.evaluated)[::7].tolist():
            shown, real = played(viewer, project, agent, tick=tick).moment, moment_of(simulated, tick, agent)
            np.testing.assert_array_equal(shown.selector_state.decision.totals, real.selector_state.decision.totals)
            assert (shown.agent.inputs, shown.agent.destination) == (real.agent.inputs, real.agent.destination)


def test_each_decision_is_shown_with_the_whole_trace_that_the_game_had(path):
    with Runtime(CONFIG, Yard(), record=path) as runtime:
        results = []
        for frame in range(5):  # The game never gives a time, so only stepping tells its decisions apart.
            runtime.observe(cast_at(frame))
            results.append(runtime.run("go", "me", target="a"))
    viewer, place = read(path), Place(0, 0, -1)
    project = project_of(viewer.survey, "yard")
    for result in results:
        place = next(viewer.survey.decisions_from(place, 1, "me")).place
        moment = played(viewer, project, "me", Looking(0, place)).moment
        shown = Evaluator(Baker())(Request(project, moment.query, moment=moment))
        assert shown.result.to_json(trace=True) == result.to_json(trace=True) and moment.situation.target.id == "a"
    assert list(viewer.survey.decisions_from(place, 1, "me")) == []
    assert len(list(viewer.survey.decisions_from(place, -1, "me"))) == 4


def test_no_later_option_stands_in_for_one_that_is_unknown(path):
    play(frames=1, record=path)
    viewer = read(path)
    project, known = project_of(viewer.survey, "yard"), CONFIG["queries"]["go"]["options"][0]
    unknown = edited((*GO, "generator", "half_size"), 9)["queries"]["go"]["options"][0] | {"name": "wider"}
    for options, statuses in (
        ([unknown, known], [Status.UNKNOWN] * 2),
        ([known, unknown], [Status.ANSWERED, Status.UNNEEDED]),
    ):
        changed = replaced(project, GO[:3], options)
        shown = Evaluator(Baker())(Request(changed, "go", moment=played(viewer, changed, "me").moment))
        assert [one.status for one in shown.result.attempts] == statuses
        assert not [one for one in shown.problems if one.severity == 0]


def test_a_long_history_gets_longer_ticks_in_the_same_memory(path, monkeypatch):
    decided, project = play(record=path), Project.empty()
    monkeypatch.setattr(chronicle, "MOST_TICKS", 64)
    history = played(read(path), project, "me").histories["me"]
    assert (history.clock.tick, len(history.targets), history.length) == (0.2, 64, 50)
    wanted = [target for (_, kind), target in decided.items() if kind == "selector"]
    assert [one.new for one in history.switches] == [
        one for at, one in enumerate(wanted) if wanted[at - 1 : at] != [one]
    ]
    assert sum(names(history, "targets", "names")[5 * second] != wanted[4 * second] for second in range(10)) <= 1


BEHAVIOUR = {"selector": "pick", "controller": "mood", "queries": {"fight": "go", "flee": "go"}}


def found_in(path, config, cast, seconds=8):
    with Runtime(config | {"version": 2, "behaviours": {"guard": BEHAVIOUR}}, Yard(), record=path) as runtime:
        for frame in range(10 * seconds):
            runtime.observe(cast(frame / 10), time=frame / 10)
            runtime.think("guard", "me")
    return [one for one in read(path).survey.findings.in_order() if one.kind != "slow"]


def standing(health=1, b=(9, 0)):
    return [
        GameEntity("me", (3, 0), attributes={"health": health}),
        GameEntity("a", (3, 7), tags=["enemy"], attributes={"health": 1}),
        GameEntity("b", b, tags=["enemy"], attributes={"health": 1}),
    ]


def test_the_moments_that_matter_are_found(path):
    assert found_in(path, CONFIG, lambda _: standing()) == []

    (dithering,) = found_in(path, CONFIG, lambda time: standing(b=(9 + 2 * (2 <= time < 5 and int(2 * time) % 2), 0)))
    assert (dithering.time, dithering.describe()) == (3, "its target flips back 5 times in 2 s")

    only_weak = edited((*GO, "when"), [{"attribute": "health", "max": 0.8}])
    (nothing,) = found_in(path, only_weak, lambda time: standing(1 if 2 <= time < 6 else 0.7))
    assert (nothing.time, nothing.describe()) == (2, "go finds no point, 8 times in 3.5 s")

    (stuck,) = found_in(path, edited((*GO, "tests", 2, "score", "weight"), -5), lambda _: standing())
    assert (stuck.agent, stuck.describe()) == ("me", "stands still for 7 s, 5.7 m from its destination")


def test_the_slowest_queries_are_found(path, monkeypatch):
    from navscope.model.recording import recorder

    now, world = [0.0], Yard()
    monkeypatch.setattr(recorder, "perf_counter", lambda: now[0])
    with Runtime(CONFIG, world, record=path) as runtime:
        for frame in range(40):
            runtime.observe(standing(), time=frame)
            job = runtime.start("go", "me")
            runtime.work(0)
            now[0] += 9  # Waiting for the next frame is no work.
            world.sees = lambda *rays, frame=frame: (now.__setitem__(0, now[0] + frame / 1000), Yard().sees(*rays))[1]
            runtime.work(9)
            assert job.done
    assert [one.time for one in read(path).survey.findings.in_order()] == list(range(30, 40))


def test_time_is_added_up_where_it_was_spent(path):
    with Runtime(CONFIG, Yard(), record=path) as runtime:
        for frame in range(101):
            runtime.observe([GameEntity("me", (2.2, 0.5) if frame <= 70 else (-3.5, 4))], time=frame / 10)
            runtime.select("pick", "me")
    spots, seconds, firsts = read(path).survey.time_spent(["me"])
    assert spots[:, :2].tolist() == [[-3.5, 4.5], [2.5, 0.5]]
    assert seconds == pytest.approx([3, 7], abs=0.7) and firsts == pytest.approx([7.3, 0.4], abs=0.6)


def test_the_answers_show_the_wall(path):
    play(record=path)
    ground = Ground(read(path).recording, (-20.5, -20.5, 20.5, 20.5)).go_on()
    blocked = [[x - 20, y - 20] for y, x in np.argwhere(ground.squares == BLOCKED).tolist()]
    assert blocked == [[0, y] for y in range(-3, 4)] and ground.squares[20, 23] == WALKABLE and not ground.squares[0, 0]
    assert ground.boxes(BLOCKED)[0].tolist() == [-0.5, -3.5, 0.5, -2.5]


def wall(name, x, half=0.05):
    return {"id": name, "polygon": [[x - half, -3], [x + half, -3], [x + half, 3], [x - half, 3]]}


def against(path, *obstacles):
    level = {"bounds": [-20.5, -20.5, 20.5, 20.5], "obstacles": obstacles, "navigation": {"type": "grid", "cell": 1}}
    return Disagreements(read(path).recording, Baker().world(Project.parse({"level": level}).level)).go_on()


def test_a_stale_level_is_told_from_one_that_differs_only_at_its_edges(path):
    play(record=path)
    assert against(path, wall("wall", 0.1)).count == 0
    lacking, extra = against(path), against(path, wall("wall", 0), wall("old", 6, 0.9))
    assert "the game says blocked, the level says seen" in lacking.listed[0].words
    assert np.abs(lacking.spots[:, 0]).max() <= 0.5 and len(lacking.spots)
    assert list(extra.obstacles) == ["old"] and any("the game says walkable" in one.words for one in extra.listed)


def test_it_opens_in_the_project_that_it_names_or_else_in_one_of_its_own(path, navscope, write):
    arena = write(examples()["arena"].read_text(encoding="utf-8"))
    navscope("simulate", arena, "--seconds", 1, "--record", path)
    assert document_for(first_look(path), path).path == arena.absolute()
    original = storage.load(Project, arena)
    arena.unlink()
    own = document_for(first_look(path), path)
    assert own.path is None and own.project.level.is_empty and list(own.project.faults()) == []
    assert (own.project.queries, len(own.project.entities)) == (original.queries, len(original.entities))
