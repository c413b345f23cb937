"""What each layer, class or value of a file becomes, by detection or by the designer's choice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
import shapely

from ..declare.errors import InputError, quoted, unknown
from ..declare.words import amount, first_few, parse_number
from ..level.level import Area, Obstacle
from ..project.editor_state import ROLE_WORDS, ImportChoices, Role
from .markers import Evidence, Offer
from .parsed_level import Candidate
from .tiles import Polygons, merged, obstacles_of, polygons_in

T = TypeVar("T")

# Two roles come with a number: its field, and its unit.
FIGURES = {"cover": ("height", "m"), "slow": ("cost", "×")}


@dataclass(frozen=True)
class Casting(Generic[T]):
    """Where offers overlap, the first of the `chosen` has the say, and the `walls` get what is left."""

    offers: Sequence[Offer[T]]
    usual_walls: Sequence[Offer[T]]
    chosen: dict[Offer[T], Role]
    is_detected: bool
    unmatched: Sequence[str]

    @property
    def walls(self) -> list[Offer[T]]:
        return [offer for offer in self.usual_walls if offer not in self.chosen]

    @property
    def is_unaided(self) -> bool:
        """Whether nothing was chosen, so that a doubtful result calls for a question."""
        return self.is_detected and not self.chosen

    @property
    def notes(self) -> list[str]:
        names = first_few(map(quoted, self.unmatched))
        return [f"These have a role, but are not in the file: {names}."] * bool(names)

    def candidates(self) -> list[Candidate]:
        found, walls = [], set(self.usual_walls)
        for offer in self.offers:
            role = self.chosen.get(offer)
            one = Candidate(offer.name, offer.amount, offer.unit, "", "wall" if offer in walls else offer.usual, role)
            why = offer.why if self.is_detected and role is None else "chosen as walls"
            found.append(one._replace(why=why) if one.becomes == "wall" else one)
        return found


def cast(offers: Sequence[Offer[T]], choices: ImportChoices, noun: str = "choice of walls") -> Casting[T]:
    """Of two chosen offers that overlap, the smaller has the say, so that a class stands out from its layer."""
    if choices.walls is None:
        best = max([Evidence.EXTRA, *(offer.evidence for offer in offers)])
        walls = {offer for offer in offers if offer.evidence in (best, Evidence.EXTRA)}
    else:
        if missing := [name for name in choices.walls if not _called(name, offers)]:
            raise InputError(unknown(noun, missing[0], [offer.name for offer in offers]))
        walls = {offer for name in choices.walls for offer in _called(name, offers)}
    found = {name: _called(name, offers) for name in choices.roles}
    roles = {offer: choices.roles[name] for name, called in found.items() for offer in called}
    ranked = sorted((offer for offer in reversed(offers) if offer in roles), key=lambda offer: offer.amount)
    return Casting(
        offers,
        [offer for offer in offers if offer in walls],
        {offer: roles[offer] for offer in ranked},
        choices.walls is None,
        [name for name, called in found.items() if not called],
    )


def _called(name: str, offers: Sequence[Offer[T]]) -> list[Offer[T]]:
    folded = name.casefold()
    return (
        [offer for offer in offers if offer.name == name]
        or [offer for offer in offers if offer.name.casefold() == folded]
        or [offer for offer in offers if folded in map(str.casefold, (offer.short, *offer.spellings))]
    )


def parse_role(text: str) -> Role:
    """A role as it is typed, such as "water" or "cover:1.2"."""
    kind, _, number = (part.strip() for part in text.lower().partition(":"))
    if kind not in ROLE_WORDS:
        raise InputError(unknown("role", kind, ROLE_WORDS))
    if number and kind not in FIGURES:
        raise InputError(f"only {' and '.join(FIGURES)} take a number, not {kind}")
    return Role.parse(
        {"becomes": kind} | ({FIGURES[kind][0]: parse_number(number, FIGURES[kind][1])} if number else {})
    )


def role_words(role: Role) -> str:
    key, unit = FIGURES.get(role.becomes, ("", ""))
    return ROLE_WORDS[role.becomes] + (f", {key} {amount(getattr(role, key), unit)}" if key else "")


def is_shape(role: Role) -> bool:
    return role.becomes not in ("entities", "nothing")


@dataclass
class RoleShapes:
    """The shapes of the offers that were given a role. Each is named and tagged after its offer."""

    walls: list[Polygons] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    _polygons: list[Polygons] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, word: str, role: Role, polygons: Polygons, **standing: float) -> None:
        """`standing` may give a `height` and a `floor`."""
        if role.becomes == "wall":
            self.walls.append(polygons)
            return
        self._polygons.append(polygons)
        tag = "_".join(word.split()) or role.becomes
        name = f"{tag}_{role.becomes}" if tag in ("wall", "outside") else tag
        if role.becomes == "slow":
            blank = Area.parse({"id": tag, "polygon": [[0, 0], [1, 0], [0, 1]], "cost": role.cost, "tags": [tag]})
            for one in obstacles_of(_without_holes(polygons)):
                update = {"id": self._next(name), "polygon": one.polygon, "floor": standing.get("floor")}
                self.areas.append(blank.model_copy(update=update))
        else:
            fields = {"cover": {"height": role.height}, "water": {"blocks_sight": False}}
            found = obstacles_of(
                polygons, name, (tag,), **standing | fields.get(role.becomes, {"blocks_movement": False})
            )
            self.obstacles += [one.model_copy(update={"id": self._next(name)}) for one in found]

    def _next(self, name: str) -> str:
        self._counts[name] += 1
        return f"{name}_{self._counts[name]}"

    @property
    def others(self) -> Polygons:
        """All but the walls."""
        return np.concatenate([polygons_in([]), *self._polygons])

    def with_walls(self, walls: Polygons) -> Polygons:
        return merged([walls, *self.walls]) if self.walls else walls


def _without_holes(polygons: Polygons) -> Polygons:
    """An area cannot have holes, so such a polygon is cut through them."""
    done, waiting = [], list(polygons)
    while waiting:
        if not (count := len((polygon := waiting.pop()).interiors)):
            done.append(polygon)
            continue
        holes = shapely.bounds(shapely.get_rings(polygon)[1:])
        x, (left, low, right, high) = np.sort(holes[:, ::2].mean(axis=1))[count // 2], polygon.bounds
        waiting.extend(polygons_in(shapely.intersection(polygon, shapely.box([left, x], low, [x, right], high))))
    return polygons_in(done)
