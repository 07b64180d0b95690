"""The planes that a polynomial filter reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Doubles, as_frame, as_grey, as_threads, as_whole

Feature = Literal[
    "value",
    "square",
    "cube",
    "magnitude",
    "gradient",
    "gradient_0",
    "gradient_45",
    "gradient_90",
    "gradient_135",
]


@dataclass(frozen=True)
class Channel:
    """A feature of v = (one sensor's pixel - level) / scale.

    Args:
        feature: v, its square, cube or magnitude, the magnitude of its gradient, or the part of
            that which lies near an angle in degrees from x towards y.
        radius: Above 0, v first becomes its local contrast d / sqrt(1 + mean d^2), with
            d = v - mean v. The means are over squares of this radius.
    """

    feature: Feature = "value"
    sensor: int = 0
    level: float = 0.0
    scale: float = 1.0
    radius: int = 0

    def __post_init__(self) -> None:
        self.to_core()

    def to_core(self) -> _core.Channel:
        sensor, radius = as_whole(self.sensor, "sensor"), as_whole(self.radius, "radius")
        return _core.Channel(self.feature, sensor, self.level, self.scale, radius)


def make_channels(
    image: ArrayLike,
    channels: Sequence[Channel],
    channel_axis: int | None = None,
    *,
    threads: int | None = None,
) -> Doubles:
    """(q, H, W): the planes that a `Bank` makes of the image for these channels."""
    frame = as_frame(image, channel_axis=channel_axis)
    planes = _core.channels(frame, [each.to_core() for each in channels], as_threads(threads))
    result = planes.astype(np.float64)
    for plane, channel in zip(result, channels, strict=True):
        if channel == Channel(sensor=channel.sensor):
            # A Bank reads these with their offset apart, which single precision cannot hold.
            pixels = frame[channel.sensor, ..., 0] if frame.ndim == 4 else frame
            whole = pixels.ndim == 2 and (np.abs(pixels, dtype=np.float64) <= 1e30).all()
            plane[:] = pixels if whole else as_grey(pixels)
    return result
