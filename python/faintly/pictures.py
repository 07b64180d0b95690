"""Frames with their detections drawn in."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from ._arrays import Array, as_grey

_COLOURS = ("#ffd43b", "#4dd4ff", "#ff7ab8", "#7dff8a", "#ff9d42", "#c3a1ff")
_LEAST_WIDTH = 512


class Painter:
    """Draws the frames of one video, enlarged if small, with a contrast that does not flicker."""

    def __init__(self, labels: Sequence[str] = ()) -> None:
        self._labels = list(labels)
        self._levels: Array | None = None
        self._font = ImageFont.load_default(12)

    def __call__(self, frame: ArrayLike, found: Array) -> Array:
        """An RGB picture, with a box and a probability for each detection."""
        grey = as_grey(frame)
        levels = np.percentile(grey[::3, ::3], [0.1, 99.9])
        if self._levels is not None and np.abs(levels - self._levels).max() < np.ptp(levels):
            levels = 0.9 * self._levels + 0.1 * levels
        self._levels = levels
        stretched = np.clip((grey - levels[0]) / (np.ptp(levels) or 1), 0, 1)
        zoom = -(-_LEAST_WIDTH // max(grey.shape))
        pixels = (255 * stretched).astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1)

        picture = Image.fromarray(pixels).convert("RGB")
        draw = ImageDraw.Draw(picture)
        for box in found:
            colour = _COLOURS[self._labels.index(box["label"]) % len(_COLOURS)]
            left = zoom * (box["x"] + 0.5 - box["width"] / 2)
            top = zoom * (box["y"] + 0.5 - box["height"] / 2)
            corner = (left + zoom * box["width"], top + zoom * box["height"])
            draw.rectangle(((left, top), corner), outline=colour, width=2)
            name = f"{box['label']} " if len(self._labels) > 1 else ""
            text = f"{name}{box['probability']:.2f}"
            place = (max(left, 0), max(top - 15, 0))
            draw.text(place, text, colour, self._font, stroke_width=1, stroke_fill="black")
        return np.asarray(picture)
