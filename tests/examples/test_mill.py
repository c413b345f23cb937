"""The mill shows what it claims."""

import runpy
from pathlib import Path

import numpy as np

from navscope.model.level.baker import Baker
from navscope.model.project import model_edits, storage
from navscope.model.project.project import Project
from navscope.projects import MODELS, examples

MILL = storage.load(Project, examples()["mill"])


def test_its_model_is_what_the_script_writes(tmp_path):
    runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_mill.py"))["scene"]().export(tmp_path / "new.glb")
    (shipped,) = MILL.level.models
    assert np.array_equal(shipped.changed(file=str(tmp_path / "new.glb")).triangles(), shipped.triangles())


def test_with_the_gate_shut_only_the_small_one_gets_in():
    def reaches_the_archer(name, is_open):
        entity = MILL.entity(name)
        world = Baker().world(MILL.level).with_doors(frozenset({("gate", is_open)})).for_agent(entity)
        return bool(len(world.path(entity.position, MILL.entity("archer").position)))

    assert reaches_the_archer("brute", True) and reaches_the_archer("raider", False)
    assert not reaches_the_archer("brute", False)


def test_a_copy_of_its_model_replaces_no_other_file(tmp_path):
    (tmp_path / "mill.glb").write_bytes(b"mine")
    for _ in range(2):
        assert model_edits.with_models_copied(MILL, MODELS, tmp_path).level.models[0].file == str(
            tmp_path / "mill_2.glb"
        )
    assert (tmp_path / "mill.glb").read_bytes() == b"mine"
