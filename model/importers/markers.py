"""The usual ways of marking walls. Names are judged by their whole words, never by what is inside another word."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Generic, TypeVar

from ..declare.errors import quoted
from .parsed_level import Question

Properties = Mapping[str, object]
T = TypeVar("T")

_WALL = re.compile(
    r"walls?|collisions?|collid(e|es|ers?|able|ables|ing)|solids?|obstacles?|barriers?"
    r"|block(ed|ing|ers?)|impass[ai]ble|unwalkable"
)
# "Wall tops" and "No collision" are not walls.
_DECOY = re.compile(r"no|non|not|tops?|deco(s|rs?|ra\w+)?|shadows?|background|bg|triggers?|sensors?")
_FORMS = ("tile", "block", "box", "shape", "rect", "area", "line", "object")
_OPEN = re.compile(r"walkable|passable")
_DENIED_WALKING = re.compile(r"\b(no|non|not|un|cannot|cant) ?(walk|walking|walkable|passable)\b")
# A layer of collisions often has these values, which can be walked.
_WALKED = re.compile(
    r"\b(ladder|floor(ing)?|(up|down)?stair(case|way|well)?|(trap)?door(way|step)?|(foot)?path(way)?|(draw|foot)?bridge"
    r"|(side|board|cat|cross)?walk(able|way|through)?|(re)?spawn(er|point)?|trigger|empty|one ?way)s?\b"
)
_DENIAL = re.compile(r"\b(no|non|not)\b")
_ACTOR = re.compile(
    r"(player|hero|monster|mob|zombie|guard|npc|boss|orc|goblin|skeleton|slime|soldier|spawn(er|point)?|start"
    r"|item|pickup|powerup|health|medkit|ammo|coin|weapon|waypoint)s?|enem(y|ies)"
)

NOTHING_MARKED = Question("walls", "nothing in it is marked or named as walls")


class Evidence(IntEnum):
    """How surely something is a wall. Only a file's strongest kind is followed, along with any `EXTRA`."""

    NONE = 0
    EXTRA = 1
    ASSUMED = 2
    HINTED = 3
    NAMED = 4
    MARKED = 5


@dataclass(frozen=True, eq=False)
class Offer(Generic[T]):
    """Something that could be walls, or have another role. `short` also chooses it, when that is no offer's name."""

    name: str
    short: str
    amount: int
    unit: str
    content: T
    evidence: Evidence = Evidence.NONE
    why: str = ""
    usual: str = "nothing"  # It becomes this if it is neither walls nor given a role.
    spellings: tuple[str, ...] = ()  # These choose it too.


def _words(name: str) -> list[str]:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()
    return _DENIED_WALKING.sub("unwalkable", words).split()


def names_walls(name: str) -> bool:
    words = _words(name)
    return any(map(_WALL.fullmatch, words)) and not any(map(_DECOY.fullmatch, words))


def is_a_wall(kind: str) -> bool:
    """Whether a kind of thing is a wall. It is stricter than `names_walls`: a StoneWall is, a WallTorch is not."""
    return names_walls(kind) and bool(_WALL.fullmatch([word for word in _words(kind) if word not in _FORMS][-1]))


def names_ground(name: str) -> bool:
    words = " ".join(_words(name))
    return bool(_WALKED.search(words)) and not _DENIAL.search(words)


def denies_walking(name: str) -> bool:
    return "unwalkable" in _words(name)


def is_an_actor(kind: str) -> bool:
    """Whether a kind of thing moves or is picked up. A "guard rail" and a "player house" are neither."""
    return any(map(_ACTOR.fullmatch, _words(kind)[-1:]))


def truth(value: object) -> bool | None:
    """What a property says, if it is a yes or a no. Older files have only text."""
    if isinstance(value, str):
        return {"true": True, "yes": True, "false": False, "no": False}.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def switches(properties: Properties) -> dict[str, bool]:
    """The properties that could pick out walls, and whether each is a usual marker."""
    found = {}
    for name, value in properties.items():
        if _blocks(name, value):
            found[f"{name}=false" if _OPEN.fullmatch(_subject(name)) else name] = True
        elif truth(value):
            found[name] = False
    return found


def marker(properties: Properties) -> str:
    """The property that marks a wall, if there is one."""
    return next((name for name, usual in switches(properties).items() if usual), "")


def says_open(properties: Properties) -> bool:
    return not marker(properties) and any(_blocks(name, value) is False for name, value in properties.items())


def stated(switch: str) -> str:
    """A switch in words, such as: the property "solid" set to true."""
    name = switch.removesuffix("=false")
    return f"the property {quoted(name)} set to {'true' if name == switch else 'false'}"


def _subject(name: str) -> str:
    return " ".join(word for word in _words(name.rpartition(".")[2]) if word not in ("is", "has", "can"))


def _blocks(name: str, value: object) -> bool | None:
    says = value in (1, "1") if value in (0, 1, "0", "1") else truth(value)
    if says is None:
        return None
    subject = _subject(name)
    return says if _WALL.fullmatch(subject) else not says if _OPEN.fullmatch(subject) else None


def numbered(names: Sequence[str], joint: str = "~") -> list[str]:
    """The names, with a number after each repeat."""
    taken, repeats, result = set(names), Counter[str](), []
    for wanted in names:
        name = wanted
        repeats[wanted] += 1
        while repeats[wanted] > 1 and (name := f"{wanted}{joint}{repeats[wanted]}") in taken:
            repeats[wanted] += 1
        taken.add(name)
        result.append(name)
    return result


def distinct(offers: Sequence[Offer[T]]) -> list[Offer[T]]:
    names = numbered([offer.name for offer in offers])
    return [replace(offer, name=name) for offer, name in zip(offers, names, strict=True)]
