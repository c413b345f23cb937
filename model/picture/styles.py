"""How each kind of shape is coloured and named on the canvas."""

from ..declare.words import amount
from ..level.level import Area, Obstacle, Platform, Shape
from ..world.entities import EYE_HEIGHT
from . import colours
from .colours import Colour


def obstacle_colour(obstacle: Obstacle) -> Colour:
    if not obstacle.blocks_movement:
        return colours.WALK_THROUGH
    if not obstacle.blocks_sight:
        return colours.SEE_THROUGH
    return colours.LOW_COVER if obstacle.height < EYE_HEIGHT else colours.WALL


def area_colour(area: Area) -> Colour:
    return colours.SLOW_AREA if area.cost > 1 else colours.AREA


def shape_colour(shape: Shape) -> Colour:
    if isinstance(shape, Obstacle):
        return obstacle_colour(shape)
    return area_colour(shape) if isinstance(shape, Area) else colours.LEDGE


def shape_figure(shape: Shape) -> str:
    """The one number that a designer needs to read off a shape."""
    match shape:
        case Obstacle(open=True):
            return "open"
        case Obstacle():
            return amount(shape.height, "m") if shape.blocks_sight else ""
        case Platform(ramp=None):
            return f"{shape.elevation:+g} m".replace("-", "−")
        case Platform(ramp=ramp) if ramp is not None:
            return f"{amount(ramp.from_[2])} to {amount(ramp.to[2], 'm')}"
        case Area() if shape.cost > 1:
            return f"cost ×{amount(shape.cost)}"
    return ""
