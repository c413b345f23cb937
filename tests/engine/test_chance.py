"""The seeded generator gives numbers that any language can reproduce."""

import numpy as np
import pytest
from support.oracle_chance import draw, finalise

from navscope.model.query.chance import uniform


def test_the_plain_version_is_murmur():
    # MurmurHash3 (32 bits) of no bytes is the finaliser of its seed; these are published test vectors.
    assert [finalise(seed) for seed in (0, 1, 0xFFFFFFFF)] == [0, 0x514E28B7, 0x81F16F39]


@pytest.mark.parametrize("seed", [0, 1, -1, 2**31, 2**32 + 5, 10**30])
@pytest.mark.parametrize("keys", [(), (0,), (7, -3), (2**31, 2**40 + 1, -(10**9))])
def test_it_equals_the_plain_version(seed, keys):
    assert uniform(seed, *keys).tolist() == [draw(seed, *keys)]


def test_keys_broadcast():
    numbers = uniform(9, np.arange(2)[:, None], np.arange(3))
    assert numbers.tolist() == [[draw(9, row, column) for column in range(3)] for row in range(2)]


def test_neighbouring_keys_give_even_and_unrelated_numbers():
    numbers = uniform(1, np.arange(20_000))
    assert np.histogram(numbers, 10, (0, 1))[0] == pytest.approx([2000] * 10, rel=0.08)
    assert abs(np.corrcoef(numbers[1:], numbers[:-1])[0, 1]) < 0.03
