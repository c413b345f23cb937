"""What a level is made of, as stored."""

import math
from typing import Annotated, Any

import shapely
from pydantic import Field

from ..declare.errors import InputError, check_unique, located
from ..declare.hints import Choice, Flag, Number, Numbers, Part, Text
from ..declare.spec import Spec
from ..world.entities import tag_list
from ..world.units import METRES, Ring
from .navgraphs import NAVIGATIONS, GridNavigation, Navigation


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

    def check(self) -> None:
        if self.bounds[0] >= self.bounds[2] or self.bounds[1] >= self.bounds[3]:
            raise InputError("xmax and ymax must be above xmin and ymin", ("bounds",))
        with located("navigation"):
            self.navigation.check_within(self.bounds)
        for field in SHAPE_LISTS:
            shapes: Any = getattr(self, field)
            check_unique([shape.id for shape in shapes], "id", field, "id")


# These go from bottom to top, as they are drawn.
SHAPE_LISTS = ("platforms", "areas", "obstacles")
