"""Small pieces of wording shared by descriptions, legends and messages."""

import math
import re
from collections.abc import Container, Iterable

from .errors import InputError, quoted

_UNIT_SPELLINGS = {"°": ("°", "deg"), "×": ("×", "x")}

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def figure(value: float, digits: int = 3) -> str:
    """A number for reading: about `digits` significant ones, and no exponent for ordinary sizes."""
    if not math.isfinite(value):
        return "none" if math.isnan(value) else "infinite"
    if abs(value) < 1e-9:
        return "0"
    if abs(value) < 1e-4:
        return f"{value:.9f}".rstrip("0")[: 6 + digits]
    return f"{value:.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two figures with as many digits as it takes to differ, if they do."""
    digits = next((digits for digits in range(3, 11) if figure(first, digits) != figure(second, digits)), 3)
    return figure(first, digits), figure(second, digits)


def amount(value: object, unit: str = "", digits: int = 4) -> str:
    """A number with its unit. A dynamic value speaks for itself."""
    if not isinstance(value, int | float):
        return str(value)
    if not unit or not math.isfinite(value):
        return figure(value, digits)
    return f"{figure(value, digits)}{'' if unit == '°' else ' '}{unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiouAEIOU' else 'a'} {noun}"


def first_few(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def fresh_name(wanted: str, taken: Container[str]) -> str:
    """The wanted name, numbered if it is taken: crate, crate_2, crate_3."""
    if wanted not in taken:
        return wanted
    stem, _, suffix = wanted.rpartition("_")
    stem = stem if stem and suffix.isdigit() else wanted
    number = 2
    while f"{stem}_{number}" in taken:
        number += 1
    return f"{stem}_{number}"


def parse_number(text: str, unit: str = "") -> float:
    """A number as people type it: with a decimal point or comma, a real minus sign, or its unit."""
    typed = "".join(text.split()).replace("−", "-")
    for ending in _UNIT_SPELLINGS.get(unit, (unit,)):
        typed = typed.removesuffix(ending)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise InputError(f"{quoted(text)} could be {whole} or {decimal}; write one of those")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", typed):
        raise InputError(f"expected a number, not {quoted(text)}")
    if not math.isfinite(number := float(typed.replace(",", "."))):
        raise InputError(f"{quoted(text)} is past the limit of what a number can be")
    return number


def rounded(value: float, span: float) -> float:
    """A dragged value, to about a hundredth of the span that it moves in."""
    return round(value, math.ceil(1.9 - math.log10(max(span, 1e-6)))) + 0.0


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def parse_numbers(text: str) -> list[float]:
    """A typed list of whole numbers, separated by commas, semicolons, dashes or spaces."""
    return [parse_number(word) for word in re.split(r"[\s,;]+|(?<=\d)-", text) if word]
