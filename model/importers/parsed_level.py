"""What every reader gives: a level, what it took as walls and why, and any choice that it still needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..level.level import Level
from ..project.editor_state import ImportChoices, Role
from ..project.entities import PlacedEntity

if TYPE_CHECKING:
    from ..level.world import LevelWorld

# A long import calls this to say what it is doing. It may raise an exception to cancel.
Report = Callable[[str], object]


class Candidate(NamedTuple):
    """A layer, a class or a value of the file, which can be given a role. `name` is what chooses it."""

    name: str
    amount: int
    unit: str  # The unit is "cell", "object", "node" or "pixel".
    why: str = ""  # This says why it was taken as walls, and is empty if it was not.
    usual: str = "nothing"  # It becomes this unless it is given a role. It is empty for a mixed bag.
    role: Role | None = None

    @property
    def becomes(self) -> str:
        return self.role.becomes if self.role else self.usual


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
    unmatched: Sequence[str] = ()  # These names were given a role, but the file has nothing so called.
    unread: Mapping[str, str] = field(default_factory=dict)  # Each node that was not understood comes with the cause.
    navigation_layers: Sequence[int] = ()  # These are in use, and the first was read.
    tile_size: float | None = None  # A tile is so many of the file's units wide, where the unit is not the tile.
    linked: Sequence[Path] = field(default=(), compare=False)  # These other files were read too.
    digests: Mapping[str, str] = field(default_factory=dict, compare=False)  # Each file was like this when it was read.
    world: "LevelWorld | None" = field(default=None, compare=False)  # The reader had to bake the level.

    def settled(self, choices: ImportChoices) -> ImportChoices:
        """The choices to store. Guesses about geometry are among them, so that a changed file is not guessed anew."""
        if self.taken is None or self.taken.kind != "geometry":
            return choices
        return choices.changed(taken_as=self.taken.kind, up=self.taken.up, scale=self.taken.scale)

    @property
    def walls(self) -> list[Candidate]:
        return [one for one in self.candidates if one.why]


# Such a reader ignores `scale` and `entities`, which are applied to what it gives.
Reader = Callable[[Path, ImportChoices], ParsedLevel]
