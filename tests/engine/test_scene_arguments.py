"""A Scene takes the numbers that a Runtime takes, and names what it cannot use."""

import numpy as np
import pytest

from navscope.model import InputError, Scene
from navscope.projects import examples


@pytest.fixture
def scene():
    return Scene.load(examples()["courtyard"])


def test_numpy_numbers_count_as_plain_ones(scene):
    plain = scene.run("take_cover", seed=3, params={"radius": 5}).to_json(trace=True)
    for radius in (np.int64(5), np.float32(5)):
        assert scene.run("take_cover", seed=np.int32(3), params={"radius": radius}).to_json(trace=True) == plain


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda scene: scene.move_entity("player", 3), r"position: expected \[x, y\] or \[x, y, z\], not 3"),
        (lambda scene: scene.move_entity("player", (1, None)), r"position\[1\]: expected a number, not null"),
        (lambda scene: scene.move_obstacle("crate", (1,)), r"offset: expected \[x, y\]"),
        (lambda scene: scene.set_attribute("player", "health", "low"), 'health: expected a number, not "low"'),
        (lambda scene: scene.run(seed=1.5), "seed: expected a whole number, not 1.5"),
    ],
)
def test_bad_arguments_are_input_errors(scene, call, words):
    with pytest.raises(InputError, match=words):
        call(scene)
