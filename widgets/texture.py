"""Painted images on screen."""

from typing import Any

import dearpygui.dearpygui as dpg
import numpy as np
from numpy.typing import NDArray

from ..model.arrays import Bytes
from ..model.world.units import Box
from .screen import SCREEN
from .view import Element, Item, element

Pixels = NDArray[np.float32]


class Texture:
    """It only ever grows, and in large steps, because Dear PyGui never gives back a deleted texture's memory."""

    def __init__(self) -> None:
        self._room = (0, 0)
        self._registry: Item = 0
        self._item: Item = 0
        self._pixels: Pixels | None = None
        self._retired: list[tuple[int, Item, Pixels]] = []

    def pixels_of(self, image: Bytes) -> Pixels:
        """Convert the image for `put`. A worker can do this part."""
        height, width, _ = image.shape
        self._room = room = _grown(self._room[0], height), _grown(self._room[1], width)
        pixels = np.zeros((*room, 4), np.float32)
        np.multiply(image, np.float32(1 / 255), out=pixels[:height, :width])
        return pixels

    def put(self, pixels: Pixels) -> None:
        height, width, _ = pixels.shape
        # A texture outlives its last drawing by a few frames; deleting one that is in use can crash a driver.
        while self._retired and self._retired[0][0] + 3 < dpg.get_frame_count():
            dpg.delete_item(self._retired.pop(0)[1])
        if self._pixels is not None and self._pixels.shape == pixels.shape:
            dpg.set_value(self._item, pixels.ravel())
        else:
            if self._pixels is not None:
                self._retired.append((dpg.get_frame_count(), self._item, self._pixels))
            flat: Any = pixels.ravel()
            self._registry = self._registry or dpg.add_texture_registry()
            self._item = dpg.add_raw_texture(width, height, flat, format=dpg.mvFormat_Float_rgba, parent=self._registry)
        self._pixels = pixels

    def drawn(self) -> Element | None:
        """Give a layer for a sketch, pixel for pixel from its top left corner."""
        if self._pixels is None:
            return None
        height, width, _ = self._pixels.shape
        return element(
            dpg.draw_image, texture_tag=self._item, pmin=(0, 0), pmax=SCREEN.unscaled((width, height)), key=self._item
        )

    def stretched(self, part: Box, box: Box) -> Element:
        """Give a part of the image, stretched over a box. Half a pixel is trimmed, or its neighbours would bleed in."""
        assert self._pixels is not None
        height, width, _ = self._pixels.shape
        low, high = (
            ((part[0] + 0.5) / width, (part[1] + 0.5) / height),
            ((part[2] - 0.5) / width, (part[3] - 0.5) / height),
        )
        return element(
            dpg.draw_image, texture_tag=self._item, pmin=box[:2], pmax=box[2:], uv_min=low, uv_max=high, key=self._item
        )


def _grown(room: int, needed: int) -> int:
    """The size always leaves a clear margin, since a texture's edges wrap round."""
    return room if needed < room else max(needed + 1, room * 5 // 4)
