"""Settings and strategies for the property tests. `NAVSCOPE_THOROUGH=100` tries 100 times as many cases, afresh."""

import copy
import math
import os

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

THOROUGH = int(os.environ.get("NAVSCOPE_THOROUGH", 0))

ODD_NUMBERS = [0, -1, 0.5, 2, 7, 1e-300, -1e-300, 1e7, 1e9, -1e9, 1e300, 10**30, float("nan"), float("inf")]
ODD_WORDS = ["", " ", "self", "target", "projection", "a.b", "=1+1", "a##b", "{0}%s", "Двор 庭", "a\nb", "\0", "\ud800"]
ODD_VALUES = [None, True, [], {}, [[]], [None], {"param": "absent"}, *ODD_NUMBERS, *ODD_WORDS]
ODD_BYTES = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b'"',
    b",",
    b";",
    b"\t",
    b"-",
    b"e9",
    b"[",
    b"}",
    b"\\",
    b"\xef\xbb\xbf",
]

# Hypothesis favours the first of many choices, and these tests want every part of a file alike.
chances = st.randoms(use_true_random=True)


def cases(count):
    return settings(
        max_examples=count * max(THOROUGH, 1),
        derandomize=not THOROUGH,
        database=None,
        phases=[Phase.generate],  # a smaller seed is no simpler
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def places(data, path=()):
    """The path, the container and the key of every value in some JSON."""
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield (*path, key), data, key
        yield from places(data[key], (*path, key))


def mutate(data, chance, deepest=math.inf):
    """Spoils some JSON in one place, and gives its path. A like value gets past loading more often than an odd one."""
    everywhere = [place for place in places(data) if len(place[0]) <= deepest]
    path, holder, key = chance.choice(everywhere)
    alike = [other[name] for _, other, name in everywhere if name == key]
    match chance.choice(["drop", "repeat", "odd", "alike", "alike", "extreme", "extreme", "extreme"]):
        case "drop":
            del holder[key]
        case "repeat" if isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        case "repeat":
            holder[chance.choice(ODD_WORDS)] = copy.deepcopy(holder[key])
        case "extreme" if isinstance(holder[key], int | float | str):
            holder[key] = chance.choice(ODD_WORDS if isinstance(holder[key], str) else ODD_NUMBERS)
        case "odd":
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        case _:
            holder[key] = copy.deepcopy(chance.choice(alike))
    return path


def damaged(content, chance):
    """Bytes with a few stretches replaced, and sometimes cut short."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        content = content[:start] + chance.choice(ODD_BYTES) + content[start + chance.choice([0, 1, 1, 5, 40]) :]
    return content[: chance.randrange(len(content) + 1)] if chance.random() < 0.1 else content
