"""Animated GIFs, read back with Pillow and compared with answers worked out by hand."""

import io
import threading
import time

import dearpygui.dearpygui as dpg
import numpy as np
import pytest
from debugger.bench import GRID, distance, evaluate, project_of
from PIL import Image, ImageSequence
from support.sketches import entity, option

from navscope.editor.files import films as saving
from navscope.editor.state.engine import Engine
from navscope.editor.state.session import Session
from navscope.editor.workspaces.neuro import film as training_films
from navscope.editor.workspaces.neuro.training import Training
from navscope.model import InputError
from navscope.model.picture import colours, films, gif
from navscope.model.picture.camera import Camera
from navscope.model.picture.composition import Shot
from navscope.model.picture.marks import Text
from navscope.model.project import storage
from navscope.model.project.document import Document
from navscope.model.project.project import Project
from navscope.projects import examples

NEAR = option(
    distance(context="target", filter={"max": 15}, score={"prefer": "low"}),
    generator=GRID | {"half_size": 6, "spacing": 2},
)
RUNNER = entity("runner", -9, 8, route={"points": [[9, 8]], "speed": 40, "loop": "once"})


def chase(**simulation):
    return project_of(NEAR, [RUNNER], target="runner", simulation={"duration": 0.45} | simulation)


def frames_of(data):
    every = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
    return zip(*((np.array(frame.convert("RGB"), int), frame.info["duration"]) for frame in every), strict=True)


def shows(frame, xy, colour, aside=0):
    """Squares are slightly see-through, and a pick's path ends in the middle of one."""
    x, y = films._camera(chase().level).to_pixels(xy).astype(int)
    return np.abs(frame[y, x + aside] - colour[:3]).max() < 20


BEST = colours.rgb(colours.HEAT[-1])


@pytest.fixture(autouse=True)
def no_window(monkeypatch):
    monkeypatch.setattr("navscope.editor.state.engine.Texture", lambda: None)


@pytest.fixture
def words(monkeypatch):
    """Every text that is drawn."""
    drawn, draw_marks = [], films.draw_marks

    def listen(image, marks):
        marks = list(marks)
        drawn.extend(mark.text for mark in marks if isinstance(mark, Text))
        draw_marks(image, marks)

    for module in (films, training_films):
        monkeypatch.setattr(module, "draw_marks", listen)
    return drawn


def test_a_query_has_a_frame_for_each_stage(words):
    film = films.stages_film(Shot(evaluate(chase()), Camera(light=True, density=2)))
    frames, times = frames_of(gif.gif_of(film))
    assert times == (1500,) * 5 + (3000,)  # generated, projected, filter, score, total, pick
    assert [shows(frame, (-6, -2), colours.GOOD) for frame in frames] == [True] * 3 + [False] * 3
    assert [shows(frame, (6, -6), colours.GOOD) for frame in frames] == [True] * 2 + [False] * 4
    assert [shows(frame, (-6, 6), BEST, -4) for frame in frames] == [False] * 3 + [True] * 3
    left = sum(np.hypot(x + 9, y - 8) <= 15 for x in range(-6, 7, 2) for y in range(-6, 7, 2))
    assert {"49 generated", f"{left} left", f"{49 - left} rejected here", "stage 6 of 6"} <= set(words)
    assert frames[0].shape[1] == 900 and frames[0][0, 0].tolist() == list(colours.VOID[:3])


def test_a_simulation_runs_in_real_time_and_its_heatmap_follows(words):
    frames, times = frames_of(gif.gif_of(films.simulation_film(chase(), "me", "main")))
    assert times == (100,) * 5 + (3000,)
    spots = [(x, 8) for x in (-9, -5, -1, 3, 7, 9)]
    assert [[shows(frame, spot, colours.distinct(1)) for spot in spots] for frame in frames] == np.eye(6).tolist()
    assert shows(frames[0], (-6, 6), BEST, -4) and shows(frames[-1], (6, 6), BEST, 4)
    assert not shows(frames[-1], (-6, 6), BEST, -4)
    assert {"0.0 s", "0.4 s", "me targets runner  ·  main"} <= set(words)


def test_a_living_agent_shows_the_query_of_its_action(words):
    arena = storage.load(Project, examples()["arena"])
    films.simulation_film(arena, "ranger", None, by_action=True).draw(10)
    action = next(one for one in words if one.startswith("ranger: ")).split()[1].rstrip(",")
    assert words[-2].endswith(arena.entity("ranger").agent.queries[action]) and "Total and pick" in words
    words.clear()
    films.simulation_film(arena, "ranger", None).draw(10)
    assert "Total and pick" not in words


@pytest.mark.parametrize(
    ("simulation", "length", "seconds"),
    [({"duration": 20}, 201, 0.1), ({"duration": 40}, 201, 0.2), ({"duration": 600}, 237, 0.25)],
)
def test_a_long_simulation_has_fewer_frames_a_second_and_is_then_sped_up(simulation, length, seconds):
    film = films.simulation_film(chase(**simulation), "me", None)
    assert (film.length, film.seconds) == (length, pytest.approx(seconds))


@pytest.mark.parametrize("bounds", [[0, 0, 2, 300], [0, 0, 300, 2]])
def test_any_level_fits_a_frame_of_bounded_size(bounds):
    camera = films._camera(Project.parse({"level": {"bounds": bounds}}).level)
    corners = camera.to_pixels(np.reshape(bounds, (2, 2)))
    assert camera.width == 900 and 250 <= camera.height <= 700
    assert (corners >= (150, films.CAPTION_ROW)).all() and (corners <= (camera.width, camera.height)).all()


def test_the_palette_is_shared_and_true_to_the_picture():
    project = storage.load(Project, examples()["cover"])
    film = films.simulation_film(
        project.changed(simulation={"script": [{"time": 0, "entity": "player", "event": "x"}]}), "soldier", "take_cover"
    )._replace(length=2)
    frames, _ = frames_of(gif.gif_of(film))
    errors = np.abs(frames[1] - np.array(film.draw(1).convert("RGB"))).max(axis=2)
    assert errors.mean() < 1.5 and np.percentile(errors, 99.9) < 16
    assert (frames[0] == frames[1])[films.CAPTION_ROW + 1 :].all()  # only the clock has changed


def editor_on(project):
    session = Session(Document(project))
    engine = Engine(session)
    session.results.set_evaluation(evaluate(project) if "main" in project.queries else None)
    engine.starting = None
    return session, engine


def finish(session):
    task, deadline = session.dialogs.current, time.monotonic() + 60
    while session.dialogs.current is task:
        task.collect()
        assert time.monotonic() < deadline
        time.sleep(0.005)


def choose(session, path):
    picker = session.dialogs.current
    session.dialogs.close()
    picker.done(path)


@pytest.mark.parametrize("save", [saving.save_stages, saving.save_simulation])
def test_the_editor_asks_for_a_file_and_writes_it(save, tmp_path):
    session, engine = editor_on(chase())
    save(session, engine)
    assert session.dialogs.current.name in ("main_stages.gif", "untitled_simulation.gif")
    choose(session, tmp_path / "фильм.gif")
    finish(session)
    assert Image.open(io.BytesIO((tmp_path / "фильм.gif").read_bytes())).n_frames == 6
    assert session.dialogs.current is None and "фильм.gif" in session.dialogs.message.words


def test_a_training_run_shows_each_epoch_with_its_score(tmp_path, words):
    arena = storage.load(Project, examples()["arena"])
    session, _ = editor_on(arena)
    training = Training(session)
    training.reset()
    with pytest.raises(InputError, match="press Reset and then Train"):
        training_films.save_training(session, training)
    for _ in range(3):
        training.one_epoch()
    training_films.save_training(session, training)
    choose(session, tmp_path / "training.gif")
    finish(session)
    assert list(frames_of((tmp_path / "training.gif").read_bytes()))[1] == (200, 200, 200, 3000)
    controller = session.project.controllers[session.shown.controller]
    inputs, answers = controller.table()
    right = (controller.outputs(inputs).argmax(axis=1) == answers).sum()
    assert [one for one in words if " right (" in one][-1].startswith(f"{right} of {len(answers)} ")
    assert {"epoch 0", "epoch 3", *controller.actions, *controller.input_names} <= set(words)
    assert not any("drag" in one for one in words)

    words.clear()
    standings = list(training.trainer.run(training.trainer.start(), 100))
    film = training_films.training_film("long", training.trainer, standings)
    film.draw(film.length - 1)
    assert film.length == 60 and "epoch 100" in words


@pytest.mark.parametrize("during", [0, 11])
def test_cancelling_stops_the_drawing_and_writes_nothing(tmp_path, during):
    session, _ = editor_on(chase())
    drawn, on_show = [], threading.Event()

    def draw(index):
        if len(drawn) == during:
            on_show.wait(60)
            session.dialogs.current.key(dpg.mvKey_Escape)
        drawn.append(index)
        return Image.new("RGB", (4, 4), (index, 0, 0))

    saving.save_film(session, "Save", "film", gif.Film(20, draw, 0.1))
    others = set(threading.enumerate())
    choose(session, tmp_path / "film.gif")
    on_show.set()
    for worker in set(threading.enumerate()) - others:
        worker.join(60)
    assert len(drawn) == during + 1 and list(tmp_path.iterdir()) == []


def test_a_failed_write_is_told(tmp_path):
    session, _ = editor_on(chase())
    saving.save_film(session, "Save", "film", gif.Film(1, lambda index: Image.new("RGB", (4, 4)), 0.1))
    choose(session, tmp_path / "gone" / "film.gif")
    finish(session)
    assert session.dialogs.current.title == "film.gif was not written"


def test_what_is_missing_is_said_before_a_file_is_asked_for():
    bare = project_of({"options": []})
    session, engine = editor_on(bare)
    with pytest.raises(InputError, match="no stages until a query makes points"):
        saving.save_stages(session, engine)
    with pytest.raises(InputError, match="nothing happens in this scenario"):
        saving.save_simulation(session, engine)
    with pytest.raises(InputError, match="no network"):
        training_films.save_training(session, Training(session))
    assert session.dialogs.current is None
    with pytest.raises(InputError, match='unknown selector "gone"'):
        films.simulation_film(project_of(NEAR, me={"agent": {"selector": "gone"}}), "me", None)
    with pytest.raises(InputError, match="limit"):
        gif.gif_of(gif.Film(241, None, 0.1))
