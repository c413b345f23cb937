"""What every reader gives: a level, what it took as walls and why, and any choice that it still needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ..level.level import Level
from ..project.editor_state import ImportChoices
from ..project.entities import PlacedEntity


class Candidate(NamedTuple):
    """Something in the file that could be walls. `name` is what chooses it."""

    name: str
    amount: int
    unit: str  # "cell", "object" or "pixel"
    why: str = ""  # it was taken; empty if it was not


class Question(NamedTuple):
    about: Literal["walls", "level", "heights"]
    words: str  # why it must be asked; whoever asks lists the answers


@dataclass(frozen=True)
class ParsedLevel:
    """With a `question`, the level is only a preview of one possible answer."""

    level: Level
    entities: Sequence[PlacedEntity] = ()
    candidates: Sequence[Candidate] = ()
    levels: Sequence[str] = ()  # what `level` may choose, if there is a choice
    level_name: str = ""  # the one of those that was read
    bands: Sequence[tuple[float, float]] = ()  # heights that each hold one floor, if floors overlap
    notes: Sequence[str] = ()  # sentences on what was counted, assumed or left out
    question: Question | None = None
    keys: Sequence[str] = ()  # for each entity, what the file knows it by

    @property
    def walls(self) -> list[Candidate]:
        return [one for one in self.candidates if one.why]


# It ignores `scale` and `entities`, which are applied to what it gives.
Reader = Callable[[Path, ImportChoices], ParsedLevel]
