"""However a file is spoilt, it gives a result or an InputError."""

import json
import os
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from support import godot_files, godot_writing
from support.buildings import box_triangles
from support.gltf_files import Gltf, y_up
from support.mesh_files import mutations
from support.properties import cases, chances, damaged, mutate
from support.tables import with_table

from navscope.editor.files import projects
from navscope.editor.files.autosave import Autosaver, offer_recovery
from navscope.editor.files.watching import FileWatch
from navscope.editor.state import last_views
from navscope.editor.state.session import Session
from navscope.editor.state.settings import read_settings
from navscope.editor.workspaces.lessons.draft import LessonFile
from navscope.editor.workspaces.lessons.guide import shipped_lessons
from navscope.editor.workspaces.lessons.lesson import write_lesson
from navscope.model import InputError, Scene
from navscope.model.csharp.names import names_text
from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.declare.folders import state_folder
from navscope.model.declare.tree import replaced, to_json
from navscope.model.importers.levels import import_level
from navscope.model.importers.merging import project_from
from navscope.model.level.baker import Baker
from navscope.model.level.world import LevelWorld
from navscope.model.neuro.table import read_inputs
from navscope.model.neuro.training import Trainer
from navscope.model.project import edits, storage
from navscope.model.project.differences import differences
from navscope.model.project.document import Document
from navscope.model.project.editor_state import ImportChoices
from navscope.model.project.project import Project
from navscope.model.project.recovery import Autosave, abandoned
from navscope.model.project.saving import save_document
from navscope.model.project.users import users_of
from navscope.model.rules.rules import Config
from navscope.model.rules.text import from_text, to_text
from navscope.model.simulation.playthrough import Playthrough
from navscope.model.tuning import marking
from navscope.model.tuning.checking import check, warnings_of
from navscope.projects import CAMPAIGN, examples, exercises, key_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
V1, V2 = FIXTURES / "v1", FIXTURES / "v2"
BAKER = Baker(forgiving=True)
_TIMES = ("time", "from_", "until", "settles_by")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("mutated") / "file"


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Gives a copy of a folder, and an empty home. A path that a mutation makes up then leads into the copy."""

    def copy(source):
        monkeypatch.chdir(tmp_path)
        for folder in (tmp_path / "game", Path(os.environ["NAVSCOPE_HOME"])):
            shutil.rmtree(folder, ignore_errors=True)
        monkeypatch.chdir(shutil.copytree(source, tmp_path / "game" / "levels"))
        return Path.cwd()

    return copy


def use(project, changed):
    """Runs the query that was changed, or else the first one and the scenario."""
    list(project.faults())
    in_query = changed[0] == "queries" and changed[1:2]
    for name in in_query or list(project.queries)[:1]:
        with suppress(InputError):
            json.dumps(Scene(project).run(name).to_json(trace=True), allow_nan=False)
    if not in_query:
        with suppress(InputError):
            json.dumps(Playthrough(project, LevelWorld(project.level), 0.6, None).record().to_json(), allow_nan=False)


def spoil(source, file, chance, **limits):
    data = json.loads(source.read_bytes())
    changed = mutate(data, chance, **limits)
    file.write_text(json.dumps(data), encoding="utf-8")
    return changed


@cases(40)
@given(chances)
def test_a_mutated_project(file, chance):
    source = chance.choice([V1 / "project.json"] * 8 + sorted(V1.glob("project_*.json")))
    changed = spoil(source, file, chance)
    try:
        project = storage.load(Project, file)
    except InputError as error:
        assert error.source == str(file)
        return
    use(project, changed)
    assert from_text(Project, to_text(project)) == project


@cases(20)
@given(chances)
def test_a_mutated_config(file, chance):
    changed = spoil(V1 / "config.json", file, chance)
    with suppress(InputError):
        use(storage.project_with(storage.load(Project, V1 / "project.json"), storage.load(Config, file)), changed)


@cases(40)
@given(chances)
def test_a_project_with_damaged_bytes(file, chance):
    text = (FIXTURES / "courtyard.json").read_text(encoding="utf-8")
    file.write_bytes(damaged(text.encode(chance.choice(["utf-8", "utf-8", "utf-16"])), chance))
    with suppress(InputError):
        storage.load_rules(file)


@cases(40)
@given(chances)
def test_a_table_with_damaged_bytes(file, chance):
    file.write_bytes(damaged((FIXTURES / "table.csv").read_bytes(), chance))
    with suppress(InputError):
        trainer = Trainer(with_table(None, file))
        trained = trainer.controller.with_network(next(iter(trainer.run(trainer.start()))).state.network)
        json.dumps(trained.decisions(read_inputs(trained, file)), allow_nan=False)


def open_and_work(path):
    """What the editor does with a file: it shows, plays and checks it, and saves and exports it."""
    try:
        document = Document.of_file(path)
    except InputError as error:
        assert error.source
        return
    work_on(document)


def work_on(document):
    project = Session(document).project
    list(project.faults())
    for name in project.queries or [None]:
        Evaluator(BAKER)(Request(project, name))
    with suppress(InputError):
        world = BAKER.world(project.level)
        for name in (None, *project.scenarios):
            with suppress(InputError):
                played = Playthrough(project.in_scenario(name), world, 0.4, None).record()
                json.dumps(played.to_json(), allow_nan=False)
        # A mutation may ask for an hour of play, which is slow but no fault.
        brief = [one for one in project.expectations if max(getattr(one, key, 0) or 0 for key in _TIMES) < 20]
        json.dumps([one.to_json() for one in check(project, world, brief)], allow_nan=False)
        warnings_of(project, [])
    with suppress(InputError):
        names_text(storage.config_of(project), Path("game.json"))
    assert from_text(Project, to_text(project)) == project
    save_document(document, copy := Path("copy.json").absolute())
    assert not differences(storage.own_part(Document.of_file(copy).project), storage.own_part(project))


@cases(40)
@given(chance=chances)
def test_a_mutated_project_of_version_2(fresh, chance):
    path = chance.choice(sorted(fresh(V2).glob("project_*.json")))
    spoil(path, path, chance)
    open_and_work(path)


@cases(15)
@given(chance=chances)
def test_a_mutated_recorded_expectation(fresh, chance):
    data = json.loads((path := fresh(V2) / "project_recorded.json").read_bytes())
    mutate(data["expectations"], chance)
    path.write_text(json.dumps(data), encoding="utf-8")
    open_and_work(path)


@cases(15)
@given(chance=chances)
def test_a_mutated_config_of_version_2(fresh, chance):
    path = chance.choice(sorted(fresh(V2).glob("config_*.json")))
    spoil(path, path, chance)
    open_and_work(path)


@cases(15)
@given(chance=chances)
def test_a_mutated_library(fresh, chance):
    """It is spoilt under an editor that has it open, and then opened anew."""
    source, name, level = chance.choice(
        [(V2, "library.json", "project_scenarios.json"), (CAMPAIGN.parent, "ai.json", "2_docks.json")]
    )
    folder = fresh(source)
    session = Session(Document.of_file(folder / level))
    session.change("Name", ("name",), "edited")
    if chance.random() < 0.2:
        (folder / name).write_bytes(damaged((folder / name).read_bytes(), chance))
    else:
        spoil(folder / name, folder / name, chance)
    FileWatch(session).look()
    list(session.project.faults())
    before = (folder / name).read_bytes()
    save_document(session.document, folder / level)
    open_and_work(folder / chance.choice([name, level]))
    assert (folder / name).read_bytes() == before


@cases(8)
@given(chance=chances)
def test_a_mutated_level_is_mended_or_left_alone_by_a_rename(fresh, chance):
    folder = fresh(CAMPAIGN.parent)
    spoil(other := folder / "2_docks.json", other, chance)
    before, document = other.read_bytes(), Document.of_file(folder / "1_gate.json")
    document.edit("Rename", edits.rename(document.project, ("behaviours", "scout"), "runner").project)
    saved = save_document(document, document.path, lambda: users_of([str(folder / "ai.json")], document.path))
    assert (other.read_bytes() != before) == (other in saved.mended)


@cases(10)
@given(chance=chances)
def test_a_mutated_exercise_is_marked(file, chance):
    exercise = chance.choice(exercises()[:2] * 4 + exercises()[2:])
    spoil(chance.choice([exercise, key_of(exercise)]), file, chance)
    with suppress(InputError):
        key = marking.load_key(key_of(exercise) if chance.random() < 0.7 else file)
        checked = marking.check_file(file, key, BAKER)
        assert json.dumps(checked.to_json(), allow_nan=False) and marking.marks_csv([checked], key)


@cases(40)
@given(chance=chances)
def test_a_mutated_lesson(file, chance):
    source = chance.choice(list(shipped_lessons()))
    if chance.random() < 0.2:  # A lesson that was written in the editor has a scene of its own.
        lesson = shipped_lessons()[source]
        write_lesson(lesson.changed(example=None, scene=storage.load(Project, examples()[lesson.example])), file)
        source = file
    spoil(source, file, chance)
    try:
        document = LessonFile().open(file)
    except InputError as error:
        assert error.source
        return
    LessonFile().save(document, file)
    assert LessonFile().open(file).project == document.project


@cases(20)
@given(chance=chances)
def test_a_mutated_autosave(fresh, chance):
    """It has edits to a library, and may have the journal of a save."""
    document, autosave = Document.of_file(fresh(V2) / "project_scenarios.json"), Autosave()
    document.edit(
        "Rename", edits.rename(document.project, ("queries", next(iter(document.project.queries))), "a").project
    )
    with autosave.during_save(document, document.path) as journal:
        if chance.random() < 0.3:
            journal({document.path: storage.content_of(document.project, document.path)})
        (held,) = state_folder().glob("recovery/*")
        left = shutil.copytree(held, held.with_name("left"), ignore=shutil.ignore_patterns("lock"))
    autosave.clear()
    spoil(path := max(left.glob("*.json")), path, chance, deepest=chance.choice([1, 3, 4, 99]))
    (recovery,) = abandoned()
    autosaver = Autosaver(session := Session(Document(Project.empty())))
    offer_recovery(session, autosaver, [recovery])
    session.dialogs.current.answers[0][1]()
    list(session.project.faults())
    projects.save(session)
    session.quit()
    autosaver.close()


@cases(30)
@given(chance=chances)
def test_mutated_settings_and_views(fresh, chance):
    session = Session(Document.of_file(path := fresh(V2) / "project_scenarios.json"))
    session.show_scenario(next(iter(session.project.scenarios)))
    session.viewport.zoom(2)
    session.keep_view()
    session.preferences.change(
        recent=[str(path)], listed=[str(path)], scale=1.5, snap_step=2, keys={"Undo": "Ctrl+U"}, panes={"left": 200}
    )
    spoilt = chance.choice([state_folder() / "settings.json", last_views._file(path)])
    if chance.random() < 0.2:
        spoilt.write_bytes(damaged(spoilt.read_bytes(), chance))
    else:
        spoil(spoilt, spoilt, chance)
    session = Session(Document.of_file(path))
    assert np.isfinite(session.viewport.camera.to_pixels((1, 1))).all()
    assert path in projects.level_finder(session)()
    session.preferences.toggle("snap")
    session.quit()
    assert read_settings().faults == []


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    book = openpyxl.Workbook()
    for row in [["health", "armed", "action"], [0.25, True, "run"], [1.5, False, "hide"], [1200, True, "run"]]:
        book.active.append(row)
    book.active["A2"].number_format = "0%"
    book.save(path := tmp_path_factory.mktemp("book") / "rows.xlsx")
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@cases(30)
@given(chance=chances)
def test_a_damaged_workbook(file, workbook, chance):
    """Its checksums stay right, or the damage would get no further than the archive."""
    part = chance.choice([*workbook, *["xl/worksheets/sheet1.xml"] * 12, *["xl/sharedStrings.xml"] * 4])
    with zipfile.ZipFile(path := file.with_suffix(".xlsx"), "w") as archive:
        for name, data in workbook.items():
            archive.writestr(name, next(mutations(data, 1, chance)) if name == part else data)
    if chance.random() < 0.1:
        path.write_bytes(damaged(path.read_bytes(), chance))
    with suppress(InputError):
        json.dumps(to_json(with_table(None, path)), allow_nan=False)


def spoilt_model(folder, chance):
    suffix = chance.choice([".obj", ".glb", ".gltf", ".tscn"])
    path = folder / f"{chance.getrandbits(64)}{suffix}"
    if suffix == ".obj":
        path.write_bytes(next(mutations((V2 / "floors.obj").read_bytes(), 1, chance)))
    elif suffix == ".tscn":
        path.write_bytes(next(mutations(godot_writing.written(path, godot_files.keep()).read_bytes(), 1, chance)))
    else:
        model, boxes = Gltf(), y_up(box_triangles([(0, 0, -1, 9, 9, 0), (0, 0, 3, 4, 9, 3.2)]))
        mesh = model.mesh(model.primitive(boxes, range(72), mode=4))
        child = model.node(root=False, name="deck", mesh=mesh, scale=[1, 1, 1], rotation=[0, 0, 0, 1])
        model.node(name="house", children=[child], translation=[1, 0, 1], extras={"health": 1})
        model.node(name="wing", mesh=mesh, matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 9, 0, 0, 1])
        mutate(model.header, chance)
        model.write(path)
    return path


@cases(20)
@given(chance=chances)
def test_a_mutated_model_is_imported_and_baked(fresh, chance):
    path = spoilt_model(folder := fresh(V2), chance)
    with suppress(InputError):
        choices = ImportChoices.parse({})
        json.dumps(to_json(project_from(import_level(path, choices), path, choices)), allow_nan=False)
    project = storage.load(Project, folder / "project_floors.json")
    project = replaced(project, ("level", "models", 0), {"id": "deck", "file": str(path)})
    Evaluator(BAKER)(Request(project, "upstairs"))
