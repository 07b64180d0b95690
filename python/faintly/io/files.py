"""What the readers of files share."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .. import _core
from .._arrays import Array, as_frame
from .frames import Frames

PROJECTIONS = ("max", "mean", "min")


@dataclass(frozen=True)
class Reading:
    """The options of `read`."""

    channel: int | Literal["all"] | None = None
    z: int | str | None = None
    axes: str | None = None
    rate: float | None = None

    def __post_init__(self) -> None:
        if not (self.channel in (None, "all") or isinstance(self.channel, int | np.integer)):
            raise ValueError(f"channel must be a number from 0 or 'all', not {self.channel!r}")
        if not (self.z in (None, *PROJECTIONS) or isinstance(self.z, int | np.integer)):
            raise ValueError(f"z must be a number from 0, max, mean or min, not {self.z!r}")
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise ValueError(f"the frame rate must be above 0, not {self.rate}")

    def choose_colour(self, image: Array) -> Array:
        """The chosen channel, or else the brightness. Grey keeps its values and dtype."""
        image = image.astype(image.dtype.newbyteorder("="), copy=False)
        if image.ndim == 3 and self.channel is None:
            if image.shape[2] <= 2:  # Grey, perhaps with its opacity.
                return image[..., 0]
            pixels, offset = _core.convert(as_frame(image), 1)
            return pixels + offset if offset else pixels
        if self.channel is None:
            return image
        layers = np.atleast_3d(image)
        if self.channel == "all":
            return layers
        return layers[..., within(self.channel, layers.shape[2], "channel")]


def within(index: int, count: int, name: str) -> int:
    if not 0 <= index < count:
        raise ValueError(f"there is no {name} {index}: they run from 0 to {count - 1}")
    return index


@contextlib.contextmanager
def failing_as(problem: str) -> Iterator[None]:
    """A damaged file can make another library's parser raise anything at all."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"{problem}: {str(error) or type(error).__name__}") from error


class FileFrames(Frames):
    """The frames of one file, which is opened only when they are needed."""

    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        self.path = path
        self.paths = [path.absolute()]
        self.name = name
        self.reading = reading

    def continuations(self) -> set[Path]:
        """Other files that hold some of these frames."""
        return set()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.paths[0], self.name, self.reading)
