"""What a level is made of, as stored."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import shapely
from pydantic import Field

from ..declare.errors import InputError, check_limit, check_unique, located, quoted
from ..declare.hints import Choice, Flag, Number, Numbers, Part, Several, Text
from ..declare.spec import Spec
from ..world.contract import CoverRequest
from ..world.entities import tag_list
from ..world.units import METRES, XYZ, Ring, floor_hint
from .models import Model
from .navgraphs import NAVIGATIONS, GridNavigation, MeshNavigation, Navigation, faces_overlap
from .stamps import Stamp

OFF_MESH_LIMIT = 500


class Shape(Spec):
    """Anything drawn as a polygon."""

    id: Annotated[str, Text("Name")]
    polygon: Ring

    @property
    def rings(self) -> tuple[Ring, ...]:
        return (self.polygon,)

    def outline(self) -> shapely.Polygon:
        return shapely.Polygon(self.rings[0], self.rings[1:])

    def check(self) -> None:
        for index, ring in enumerate(self.rings):
            path = ("holes", index - 1) if index else ("polygon",)
            if len(set(ring)) < 3:
                raise InputError("a polygon needs at least 3 different corners", path)
            if not shapely.is_valid(polygon := shapely.polygons(ring)):
                flat = polygon.convex_hull.area == 0
                raise InputError(f"the polygon {'has no area' if flat else 'crosses itself'}", path)
        if len(self.rings) > 1 and not shapely.is_valid(self.outline()):
            raise InputError("holes must lie inside the polygon and must not overlap", ("holes",))


class Obstacle(Shape):
    """A solid that blocks movement, sight or both."""

    title = "Obstacle"

    holes: tuple[Ring, ...] = ()
    height: Annotated[
        float, Number("Height", "Above the lowest ground at its corners.", unit="m", least=0, slider=(0, 8), fixed=True)
    ] = 3.0
    blocks_movement: Annotated[bool, Flag("Blocks walking", "Off for smoke or a bush.")] = True
    blocks_sight: Annotated[bool, Flag("Blocks sight", "Off for water or glass.")] = True
    tags: Annotated[tuple[str, ...], tag_list("obstacle tag", "Generators find obstacles by tag.")] = ()
    open: Annotated[
        bool, Flag("Open", "It is a door that stands open and blocks nothing. A script can shut it.", since=2)
    ] = False
    floor: Annotated[float | None, floor_hint("It stands on the floor at this height.", "the highest")] = None

    @property
    def stops_walking(self) -> bool:
        return self.blocks_movement and not self.open

    @property
    def stops_sight(self) -> bool:
        return self.blocks_sight and not self.open

    def gives_cover(self, wanted: CoverRequest) -> bool:
        return self.stops_sight and self.height >= wanted.min_height and wanted.tag in (None, *self.tags)

    @property
    def rings(self) -> tuple[Ring, ...]:
        return (self.polygon, *self.holes)


class Ramp(Spec):
    """A slope between two spots, level beyond them."""

    from_: Annotated[tuple[float, float, float], Numbers("From", parts=("x", "y", "z"), each=METRES)]
    to: Annotated[tuple[float, float, float], Numbers("To", parts=("x", "y", "z"), each=METRES)]

    def check(self) -> None:
        if math.dist(self.from_[:2], self.to[:2]) < 1e-6:
            raise InputError("a ramp's two ends must be apart in plan", ("to",))


class Platform(Shape):
    """Raised or sunken ground, level or sloping."""

    title = "Platform"

    elevation: Annotated[
        float | None, Number("Elevation", "The height of its surface.", unit="m", slider=(-4, 10), fixed=True)
    ] = None
    ramp: Annotated[Ramp | None, Part("Ramp", "Level before `from` and beyond `to`.", of=Ramp)] = None
    floor: Annotated[float | None, floor_hint("In a model, it is solid down to here.", "the bottom")] = None

    def check(self) -> None:
        super().check()
        if (self.elevation is None) == (self.ramp is None):
            raise InputError('a platform needs either "elevation" or "ramp"')


class Area(Shape):
    """A marked piece of ground that tests can ask about, and that may be slow to cross."""

    title = "Area"

    cost: Annotated[
        float,
        Number("Walking cost", "What a metre here counts as.", unit="×", least=1, most=100, slider=(1, 10), fixed=True),
    ] = 1.0
    tags: Annotated[tuple[str, ...], tag_list("area tag", "Tests find areas by tag.")] = ()
    floor: Annotated[float | None, floor_hint("It lies on the floor at this height.", "every floor")] = None


class OffMeshLink(Spec):
    """A jump, a drop, a ladder or a lift: a way between two spots that no floor joins. Its length is taken in 3D."""

    title, since = "Jump or ladder", 2

    id: Annotated[str, Text("Name")]
    from_: Annotated[XYZ, Numbers("From", parts=("x", "y", "z"), each=METRES)]
    to: Annotated[XYZ, Numbers("To", parts=("x", "y", "z"), each=METRES)]
    one_way: Annotated[bool, Flag("One way", "It can be taken only from `from` to `to`, as a drop is.")] = False
    cost: Annotated[
        float, Number("Walking cost", "What a metre of it counts as.", unit="×", least=0, slider=(1, 10), fixed=True)
    ] = 1.0
    open: Annotated[bool, Flag("Open", "A link that is shut cannot be taken. A script can open it.")] = True


class Level(Spec):
    """The ground that queries run on."""

    title = "Level"

    bounds: Annotated[
        tuple[float, float, float, float],
        Numbers("Bounds", "Where the navgraph ends; not walls.", parts=("xmin", "ymin", "xmax", "ymax"), each=METRES),
    ]
    y_axis: Annotated[str, Choice("Y axis", "Changes only the view.", words={"up": "up", "down": "down"})] = "up"
    navigation: Annotated[Navigation, Part("Navigation", of=NAVIGATIONS, always_saved=True)] = Field(
        default_factory=lambda: GridNavigation.parse({})
    )
    obstacles: tuple[Obstacle, ...] = ()
    platforms: tuple[Platform, ...] = ()
    areas: tuple[Area, ...] = ()
    models: Annotated[tuple[Model, ...], Several("Models", each=Part("Model", of=Model), since=2)] = ()
    links: Annotated[tuple[OffMeshLink, ...], Several("Links", each=Part("Link", of=OffMeshLink), since=2)] = ()

    @property
    def has_floors(self) -> bool:
        """Whether floors may lie above one another, so that a position's z matters."""
        return bool(self.models) or (isinstance(self.navigation, MeshNavigation) and faces_overlap(self.navigation))

    @property
    def is_empty(self) -> bool:
        """Whether it is nothing but open ground."""
        things = self.obstacles, self.platforms, self.areas, self.models, self.links
        return not any(things) and isinstance(self.navigation, GridNavigation)

    def stamps(self) -> list[Stamp]:
        """These change when a model's file does."""
        return [model.stamp() for model in self.models]

    def doors(self) -> dict[str, bool]:
        """All that a script can open and shut, and whether it is open."""
        return {one.id: one.open for one in (*self.obstacles, *self.links)}

    def with_doors(self, states: Mapping[str, bool]) -> "Level":
        def changed(things: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(one.changed(open=states[one.id]) if one.id in states else one for one in things)

        return self.model_copy(update={"obstacles": changed(self.obstacles), "links": changed(self.links)})

    def check(self) -> None:
        check_limit(len(self.links), OFF_MESH_LIMIT, "links", ("links",))
        if self.models and isinstance(self.navigation, MeshNavigation) and not self.navigation.faces:
            raise InputError("a level with models needs a grid, waypoints or an imported navmesh", ("navigation",))
        if self.bounds[0] >= self.bounds[2] or self.bounds[1] >= self.bounds[3]:
            raise InputError("xmax and ymax must be above xmin and ymin", ("bounds",))
        with located("navigation"):
            self.navigation.check_within(self.bounds)
        for field in (*SHAPE_LISTS, "models", "links"):
            shapes: Any = getattr(self, field)
            check_unique([shape.id for shape in shapes], "id", field, "id")
        obstacles = {one.id for one in self.obstacles} if self.links else ()
        for index, link in enumerate(self.links):
            if link.id in obstacles:
                words = (
                    f"an obstacle and a link cannot both be called {quoted(link.id)}, since a script opens them by name"
                )
                raise InputError(words, ("links", index, "id"))


# These go from bottom to top, as they are drawn.
SHAPE_LISTS = ("platforms", "areas", "obstacles")
