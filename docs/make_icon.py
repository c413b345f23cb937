"""Draws the icon: a heatmap with a ring round its best point."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from navscope.model.picture.colours import FLOOR, INK, VOID

WIDGETS = Path(__file__).parents[1] / "widgets"
SIZE, CELLS, STEP, BEST = 1024, 4, 208, (2, 1)
# These are five steps of viridis, from best to worst.
REACH, HEAT = (0, 1, 1.5, 2.2, 2.9), ((253, 231, 37), (94, 201, 98), (33, 145, 140), (59, 82, 139), (68, 40, 110))


def icon() -> Image.Image:
    draw = ImageDraw.Draw(image := Image.new("RGBA", (SIZE, SIZE)))
    draw.rounded_rectangle((16, 16, SIZE - 16, SIZE - 16), 190, VOID, FLOOR, 16)
    middles = SIZE / 2 + STEP * (np.arange(CELLS) - (CELLS - 1) / 2)
    for cell in np.ndindex(CELLS, CELLS):
        x, y = middles[list(cell)]
        colour = tuple(round(np.interp(math.dist(cell, BEST), REACH, band)) for band in np.transpose(HEAT))
        draw.rounded_rectangle((x - 92, y - 92, x + 92, y + 92), 40, colour)
    x, y = middles[list(BEST)]
    for radius, colour in ((232, VOID), (204, INK), (150, VOID), (116, HEAT[0])):
        draw.circle((x, y), radius, colour)
    return image.resize((256, 256), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    icon().save(WIDGETS / "icon.png", optimize=True)
    icon().save(WIDGETS / "icon.ico", sizes=[(side, side) for side in (16, 24, 32, 48, 256)])
