"""Marks drawn into an image, for files. On screen, `widgets/drawing.py` draws them."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from .marks import Block, Dot, Line, Mark, Patch, Text
from .typefaces import font_for


def draw_marks(image: Image.Image, marks: Iterable[Mark]) -> None:
    """Draw the marks into the image. Pillow does not smooth edges, so they are drawn large and then shrunk."""
    zoom = 3 if image.width <= 2500 else 1
    large = image.convert("RGB").resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    draw = ImageDraw.Draw(large, "RGBA")
    for mark in marks:
        match mark:
            case Line(points, colour, width):
                draw.line([(x * zoom, y * zoom) for x, y in points], colour, round(width * zoom), joint="curve")
            case Patch(points, colour):
                draw.polygon([(x * zoom, y * zoom) for x, y in points], colour)
            case Block(low, high, colour, rounding):
                draw.rounded_rectangle([edge * zoom for edge in (*low, *high)], rounding * zoom, colour)
            case Dot((x, y), radius, fill, rim, width):
                draw.circle((x * zoom, y * zoom), radius * zoom, fill)
                draw.circle((x * zoom, y * zoom), (radius + width / 2) * zoom, None, rim, round(width * zoom))
            case Text((x, y), words, colour, size):
                draw.text((x * zoom, y * zoom), words, colour, font_for(words, size * zoom))
    image.paste(large.reduce(zoom))
