"""What every reader gives: a level, what it took as walls and why, and any choice that it still needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..level.level import Level
from ..project.editor_state import ImportChoices
from ..project.entities import PlacedEntity

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# A long import calls this to say what it is doing. It may raise an exception to cancel.
Report = Callable[[str], object]


class Candidate(NamedTuple):
    """Something in the file that could be walls. `name` is what chooses it."""

    name: str
    amount: int
    unit: str  # The unit is "cell", "object" or "pixel".
    why: str = ""  # This says why it was taken, and is empty if it was not.


class Question(NamedTuple):
    about: Literal["walls", "level"]
    words: str  # This says why it must be asked. Whoever asks lists the answers.


class Taken(NamedTuple):
    """How a glTF or OBJ file was read, whether by choice or by a guess."""

    kind: str  # The kind is "geometry" or "navmesh".
    up: str
    scale: float


@dataclass(frozen=True)
class ParsedLevel:
    """What a reader found in a file. With a `question`, the level is only a preview of one possible answer."""

    level: Level
    entities: Sequence[PlacedEntity] = ()
    candidates: Sequence[Candidate] = ()
    levels: Sequence[str] = ()  # The choice `level` may name any of these.
    level_name: str = ""  # This one of the `levels` was read.
    bands: Sequence[tuple[float, float]] = ()  # If floors overlap, each of these bands of heights holds one.
    notes: Sequence[str] = ()  # These sentences say what was counted, assumed or left out.
    question: Question | None = None
    keys: Sequence[str] = ()  # The file knows each entity by its key.
    taken: Taken | None = None
    nodes: Mapping[str, int] = field(default_factory=dict)  # These can be left out, and hold so many triangles.
    world: "LevelWorld | None" = field(default=None, compare=False)  # The reader had to bake the level.

    def settled(self, choices: ImportChoices) -> ImportChoices:
        """The choices to store. Guesses about geometry are among them, so that a changed file is not guessed anew."""
        if self.taken is None or self.taken.kind != "geometry":
            return choices
        return choices.changed(taken_as=self.taken.kind, up=self.taken.up, scale=self.taken.scale)

    @property
    def walls(self) -> list[Candidate]:
        return [one for one in self.candidates if one.why]


# A reader ignores `scale` and `entities`, which are applied to what it gives.
Reader = Callable[[Path, ImportChoices], ParsedLevel]
