"""Numbers as people type them."""

import pytest

from navscope.model import InputError
from navscope.model.declare.words import parse_number


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        (" 12 ", "", 12),
        ("+.5", "", 0.5),
        ("1,5", "", 1.5),
        ("0,125", "", 0.125),
        ("1.250", "", 1.25),
        ("−3", "", -3),
        ("1\u00a0000", "", 1000),
        ("2E-3", "", 0.002),
        ("2.5 m", "m", 2.5),
        ("90°", "°", 90),
        ("90 deg", "°", 90),
        ("2x", "×", 2),
    ],
)
def test_spellings(text, unit, number):
    assert parse_number(text, unit) == number


@pytest.mark.parametrize("text", ["", "-", "m", "far", "nan", "inf", "1_000", "1.2.3", "1,234.5", "5 cm", "0x10"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="expected a number"):
        parse_number(text, "m")


def test_a_comma_that_could_mean_thousands_is_not_guessed():
    with pytest.raises(InputError, match=r"could be 1250 or 1\.250"):
        parse_number("1,250")
