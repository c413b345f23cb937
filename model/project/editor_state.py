"""What a project keeps for the editor alone."""

from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field

from ..declare.files import is_on_another_computer, same_file
from ..declare.hints import PLAIN_NUMBER, Choice, File, Flag, Name, Named, Number, Numbers, Part, Several, Text
from ..declare.spec import Spec
from ..query.tests import TESTS, PointTest
from ..world.contract import QUESTIONS
from ..world.units import METRES, XY
from .entities import PlacedEntity

ART_OPACITY = 0.7
ROLE_WORDS = {
    "wall": "wall",
    "cover": "low cover",
    "water": "blocks walking only",
    "smoke": "blocks sight only",
    "slow": "slow ground",
    "entities": "entities",
    "nothing": "nothing",
}


class Role(Spec):
    """What a layer, a class or a value of an imported file is in the level."""

    title, since = "Role", 2
    becomes: Annotated[str, Choice("Becomes", words=ROLE_WORDS)]
    height: Annotated[float, Number("Height", "Of low cover.", unit="m", least=0, fixed=True)] = 1.0
    cost: Annotated[float, Number("Walking cost", "Of slow ground.", unit="×", least=1, most=100, fixed=True)] = 3.0


class ImportChoices(Spec):
    """How another tool's level is read. What is left out is detected, or asked for."""

    title = "Import choices"
    walls: Annotated[
        tuple[str, ...] | None, Several("Walls", "What to take as walls.", each=Text("Name"), unset="detected")
    ] = None
    level: Annotated[str | None, Text("Level", "Which of the file's levels or meshes.")] = None
    heights: Annotated[
        tuple[float, float] | None,
        Numbers(
            "Heights", "Keeps the faces whose middle is in this band.", parts=("low", "high"), each=METRES, unset="all"
        ),
    ] = None
    entities: Annotated[bool, Flag("Entities", "Whether the file's points and objects come too.")] = True
    scale: Annotated[
        float | None,
        Number("Scale", "Metres to a tile, or to a unit of the file.", unit="m", above=0, fixed=True, unset="detected"),
    ] = None
    taken_as: Annotated[
        str | None,
        Choice(
            "Take as",
            "What a glTF file, an OBJ file or a Godot scene is read as.",
            words={"geometry": "geometry", "navmesh": "navmesh"},
            unset="detected",
            since=2,
        ),
    ] = None
    up: Annotated[str | None, Choice("Up axis", words={"y": "y", "z": "z"}, unset="detected", since=2)] = None
    navmesh: Annotated[str | None, File("Navmesh", "The game's navmesh for this geometry.", since=2)] = None
    leave_out: Annotated[
        tuple[str, ...], Several("Leave out", "Nodes of the geometry, by name.", each=Text("Node"), since=2)
    ] = ()
    roles: Annotated[
        dict[str, Role],
        Named("Roles", "These count before `walls` and what is detected.", each=Part("Role", of=Role), since=2),
    ] = Field(default_factory=dict)
    navigation_layer: Annotated[
        int | None,
        Number(
            "Navigation layer",
            "Which of a Godot scene's regions and links are read.",
            least=1,
            most=32,
            whole=True,
            fixed=True,
            unset="the first in use",
            since=2,
        ),
    ] = None

    def for_kind(self, kind: str) -> "ImportChoices":
        """The choices for geometry or for a navmesh, without those that only the other has."""
        dropped = {"level": None, "heights": None} if kind == "geometry" else {"navmesh": None, "leave_out": ()}
        return self.changed(taken_as=kind, **dropped)


class Imported(Spec):
    """What the last import gave an entity, so that the next can tell it from what was changed by hand."""

    title = "Imported entity"
    entity: Annotated[str, Name("Entity", of="entity")]
    read_as: Annotated[str, Text("Read as", "Its name before any renaming.")]
    key: Annotated[str, Text("Key", "Its id in the file.", may_be_empty=True)] = ""
    tags: Annotated[tuple[str, ...], Several("Tags", each=Text("Tag"))] = ()
    attributes: Annotated[tuple[str, ...], Several("Attributes", each=Text("Name"))] = ()


class Source(Spec):
    """Where the level was imported from, and which things came from there."""

    title = "Source"
    file: Annotated[str, File("File")]
    choices: Annotated[ImportChoices, Part("Choices", of=ImportChoices)] = Field(default_factory=ImportChoices)
    obstacles: Annotated[tuple[str, ...], Several("Obstacles", "Replaced on re-import.", each=Text("Name"))] = ()
    entities: Annotated[
        tuple[Imported, ...], Several("Entities", "Updated on re-import.", each=Part("Entity", of=Imported))
    ] = ()

    def is_at(self, path: Path) -> bool:
        return Path(self.file) == path if is_on_another_computer(self.file) else same_file(Path(self.file), path)


class FileRead(Spec):
    """A file that the last import read."""

    title, since = "File read", 2
    file: Annotated[str, File("File")]
    digest: Annotated[str, Text("Digest", "Of its content; empty if it was missing.", may_be_empty=True)]


def _digests(label: str, help: str = "A digest of each.") -> Named:
    return Named(label, help, each=Text("Digest"), since=2)


class AsImported(Spec):
    """What the last import gave, so that the next can tell what has been edited since."""

    title = "As imported"
    walls: Annotated[dict[str, str], _digests("Walls")] = Field(default_factory=dict)
    areas: Annotated[dict[str, str], _digests("Areas")] = Field(default_factory=dict)
    links: Annotated[dict[str, str], _digests("Links")] = Field(default_factory=dict)
    level: Annotated[dict[str, str], _digests("Level", "A digest of each setting.")] = Field(default_factory=dict)
    files: Annotated[tuple[FileRead, ...], Several("Files", each=Part("File", of=FileRead), since=2)] = ()
    entities: Annotated[
        tuple[PlacedEntity, ...], Several("Entities", each=Part("Entity", of=PlacedEntity), since=2)
    ] = ()


class Backdrop(Spec):
    """A picture under the level, to trace."""

    title = "Backdrop"
    file: Annotated[str, File("File")]
    corner: Annotated[XY, Numbers("Corner", "Where its lowest x and y lie.", parts=("x", "y"), each=METRES)] = (
        0.0,
        0.0,
    )
    width: Annotated[float, Number("Width", "Its height follows.", unit="m", above=0, slider=(5, 200), fixed=True)]
    opacity: Annotated[float, Number("Opacity", least=0, most=1, slider=(0, 1), fixed=True)] = 0.6


class Export(Spec):
    """What the last export left out, and where it went."""

    title = "Export"
    file: Annotated[str | None, File("File")] = None
    on_save: Annotated[bool, Flag("Export again on every save")] = False
    csharp_names: Annotated[bool, Flag("Also write the names as C# constants", since=2)] = False
    without_queries: Annotated[tuple[str, ...], Several("Queries left out", each=Name("Query", of="query"))] = ()
    without_selectors: Annotated[
        tuple[str, ...], Several("Selectors left out", each=Name("Selector", of="selector"))
    ] = ()
    without_controllers: Annotated[
        tuple[str, ...], Several("Controllers left out", each=Name("Controller", of="controller"))
    ] = ()
    without_behaviours: Annotated[
        tuple[str, ...], Several("Behaviours left out", each=Name("Behaviour", of="behaviour"), since=2)
    ] = ()

    def left_out(self, section: str) -> tuple[str, ...]:
        return getattr(self, f"without_{section}")


Unwired = Annotated[
    dict[str, tuple[PointTest, ...]], Named("Unwired tests", each=Several("Tests", each=Part("Test", of=TESTS)))
]


class EditorState(Spec):
    """Never exported. Keys that this version does not know are kept."""

    model_config = ConfigDict(extra="allow")

    view: Annotated[
        tuple[float, float, float] | None,
        Numbers("View", parts=("x", "y", "span"), each=PLAIN_NUMBER),
    ] = None
    cut: Annotated[
        float | None,
        Number(
            "Floor cut",
            "What is above this height is hidden.",
            unit="m",
            fixed=True,
            unset="the agent's storey",
            since=2,
        ),
    ] = None
    workspace: Annotated[str, Text("Workspace", "The one that the project opens in.")] = "queries"
    source: Annotated[Source | None, Part("Source", of=Source)] = None
    # This is beside the source and not in it, so that a navscope that reads only version 1 still opens the project.
    imported: Annotated[AsImported | None, Part("As imported", of=AsImported, since=2)] = None
    backdrop: Annotated[Backdrop | None, Part("Backdrop", of=Backdrop)] = None
    art_opacity: Annotated[
        float,
        Number(
            "Tile art",
            "How strongly the imported map's own pictures show under the level.",
            least=0,
            most=1,
            slider=(0, 1),
            fixed=True,
            since=2,
        ),
    ] = ART_OPACITY
    export: Annotated[Export, Part("Export", of=Export)] = Field(default_factory=Export)
    game_supplies: Annotated[
        tuple[str, ...],
        Several(
            "The game supplies",
            "The optional methods that the game's world has. The others are estimated, or refused.",
            each=Choice("Method", words={name: one.words for name, one in QUESTIONS.items() if not one.basic}),
            since=2,
        ),
    ] = ()
    unwired: Unwired = Field(default_factory=dict)
    unwired_in_selectors: Unwired = Field(default_factory=dict)
