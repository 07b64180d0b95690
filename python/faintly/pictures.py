"""Frames with their detections drawn in."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from ._arrays import Array, Doubles, as_grey, as_real

COLOURS = ("#ffd43b", "#4dd4ff", "#ff7ab8", "#7dff8a", "#ff9d42", "#c3a1ff")
_LEAST_WIDTH = 512


def brightness(frame: ArrayLike) -> Doubles:
    """A frame as it is shown: grey, with the mean standing for channels that are no colours."""
    pixels = as_real(frame, "the image", (2, 3))
    sensors = pixels.ndim == 3 and pixels.shape[2] not in (3, 4)
    return as_grey(pixels.mean(axis=2) if sensors else pixels)


def stretched(grey: Array, levels: Array) -> Array:
    """Bytes, with black and white at the two levels."""
    shares: Array = np.clip((grey - levels[0]) / (np.ptp(levels) or 1), 0, 1)
    return (255 * shares).astype(np.uint8)


class Painter:
    """Draws the frames of one video, enlarged if small, with a contrast that does not flicker."""

    def __init__(self, labels: Sequence[str] = ()) -> None:
        self._labels = list(labels)
        self._levels: Array | None = None
        self._font = ImageFont.load_default(12)

    def __call__(self, frame: ArrayLike, found: Array) -> Array:
        """An RGB picture, with a box and a probability for each detection."""
        grey = brightness(frame)
        levels = np.percentile(grey[::3, ::3], [0.1, 99.9])
        if self._levels is not None and np.abs(levels - self._levels).max() < np.ptp(levels):
            levels = 0.9 * self._levels + 0.1 * levels
        self._levels = levels
        zoom = -(-_LEAST_WIDTH // max(grey.shape))
        pixels = stretched(grey, levels).repeat(zoom, 0).repeat(zoom, 1)

        picture = Image.fromarray(pixels).convert("RGB")
        draw = ImageDraw.Draw(picture)
        for box in found:
            colour = COLOURS[self._labels.index(box["label"]) % len(COLOURS)]
            left = zoom * (box["x"] + 0.5 - box["width"] / 2)
            top = zoom * (box["y"] + 0.5 - box["height"] / 2)
            corner = (left + zoom * box["width"], top + zoom * box["height"])
            draw.rectangle(((left, top), corner), outline=colour, width=2)
            name = f"{box['label']} " if len(self._labels) > 1 else ""
            text = f"{name}{box['probability']:.2f}"
            place = (max(left, 0), max(top - 15, 0))
            draw.text(place, text, colour, self._font, stroke_width=1, stroke_fill="black")
        return np.asarray(picture)
