"""Drawing pieces of pictures, each under a matrix of its own."""

import math

from ..arrays import Bytes, Floats, Ints
from .compiler import kernel


@kernel
def draw_sprites(
    image: Bytes,
    texels: Bytes,
    parts: Ints,
    inverses: Floats,
    reaches: Floats,
    tints: Floats,
    which: Ints,
    spots: Floats,
) -> None:
    """Blend cutouts into an image whose colours are multiplied by their opacity.

    For each cutout, `parts` has its first texel, the texels in a row of its picture, its width and its height.
    `inverses` take pixels from its spot back to its own, and `reaches` has the box that it covers round that spot.
    """
    for sprite in range(len(which)):
        one, spot_x, spot_y = which[sprite], spots[sprite, 0], spots[sprite, 1]
        first, stride, width, height = parts[one, 0], parts[one, 1], parts[one, 2], parts[one, 3]
        left, right = (
            max(math.floor(spot_x + reaches[one, 0]), 0),
            min(math.ceil(spot_x + reaches[one, 2]), image.shape[1]),
        )
        top, bottom = (
            max(math.floor(spot_y + reaches[one, 1]), 0),
            min(math.ceil(spot_y + reaches[one, 3]), image.shape[0]),
        )
        for row in range(top, bottom):
            for column in range(left, right):
                # The odd offsets keep the middle of a pixel off the line between two tiles.
                x, y = column + 0.50013 - spot_x, row + 0.50037 - spot_y
                across = inverses[one, 0, 0] * x + inverses[one, 0, 1] * y + inverses[one, 0, 2]
                down = inverses[one, 1, 0] * x + inverses[one, 1, 1] * y + inverses[one, 1, 2]
                if 0 <= across < width and 0 <= down < height:
                    texel = first + int(down) * stride + int(across)
                    share = texels[texel, 3] * tints[one, 3] / 255
                    if share > 0:
                        for part in range(4):
                            own = 255.0 if part == 3 else texels[texel, part] * tints[one, part]
                            image[row, column, part] = int(own * share + image[row, column, part] * (1 - share) + 0.5)
