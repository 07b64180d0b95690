"""Files that hold an array with more axes than a picture has: time, depth, channels."""

import copy
from abc import abstractmethod
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from .._arrays import Array, require_size
from .files import FileFrames, failing_as, within


class Stack(FileFrames):
    """Axes have tifffile's letters: T time, Z depth, C channel, Y, X, S colour, Q unknown."""

    @abstractmethod
    def _describe(self) -> tuple[str, tuple[int, ...]]:
        """The letters and the sizes of the axes."""

    @abstractmethod
    def _plane(self, position: tuple[int, ...]) -> Array:
        """(Y, X) or (Y, X, S), at a position along the axes before Y."""

    @property
    def rate(self) -> float | None:
        return self.reading.rate

    def reopened(self) -> Self:
        return copy.copy(self)

    @cached_property
    def _axes(self) -> list[tuple[str, int]]:
        """The axes before Y, with T for the one that is time."""
        letters, shape = self._describe()
        given = (self.reading.axes or letters).upper()
        if "Y" not in letters or len(given) != len(letters) or not given.endswith(("YX", "YXS")):
            raise ValueError(
                f"{self.path} has the shape {shape}, which the axes {given} do not fit"
            )
        require_size(shape[letters.index("Y")], shape[letters.index("Y") + 1], str(self.path))
        axes = list(zip(given[: letters.index("Y")], shape, strict=False))
        chosen = "C" if self.reading.z is None else "CZ"
        free = [letter for letter, size in axes if size > 1 and letter not in chosen]
        sizes = ", ".join(f"{letter}={size}" for letter, size in zip(given, shape, strict=True))
        if self.reading.channel is None and dict(axes).get("C", 1) > 1:
            raise ValueError(f"{self.path} has the axes {sizes}: choose one with --channel")
        if sorted(free) == ["T", "Z"]:
            raise ValueError(
                f"{self.path} has the axes {sizes}: choose a plane, max, mean or min with --z"
            )
        if len(free) > 1:
            raise ValueError(
                f"{self.path} has the axes {sizes}, so time is ambiguous: "
                "name them with --axes, such as TZYX"
            )
        if self.reading.z not in (None, 0) and "Z" not in given:
            raise ValueError(f"{self.path} has the axes {sizes}, so there is no z to choose")
        return [("T" if size > 1 and letter in free else letter, size) for letter, size in axes]

    def __len__(self) -> int:
        return max((size for letter, size in self._axes if letter == "T"), default=1)

    def _read(self, index: int) -> Array:
        channels, channel = dict(self._axes).get("C", 1), self.reading.channel
        if channels == 1:
            return self.reading.choose_colour(self._flatten(index, 0))
        if channel is None or channel == "all":
            return np.stack([self._flatten(index, each) for each in range(channels)], -1)
        return self._flatten(index, within(channel, channels, "channel"))

    def _flatten(self, time: int, channel: int) -> Array:
        """The chosen z-plane or projection."""
        z, depth = self.reading.z, dict(self._axes).get("Z", 1)
        depths = range(depth) if z is None or isinstance(z, str) else [within(z, depth, "z-plane")]
        picks = {"T": [time], "C": [channel], "Z": depths}
        positions = product(*(picks[letter] if size > 1 else [0] for letter, size in self._axes))
        planes = np.array([self._plane(position) for position in positions])
        flat: Array = getattr(planes, z)(axis=0) if isinstance(z, str) else planes[0]
        return flat


class NumpyStack(Stack):
    """A .npy file, mapped into memory."""

    @cached_property
    def _array(self) -> Any:
        with failing_as(f"{self.path} cannot be read as a NumPy array"):
            return np.lib.format.open_memmap(self.paths[0], "r")

    def _describe(self) -> tuple[str, tuple[int, ...]]:
        shape = self._array.shape
        last = "YXS" if len(shape) > 2 and shape[-1] in (3, 4) else "YX"
        return last.rjust(len(shape), "Q") if len(shape) > 1 else "X", shape

    def _plane(self, position: tuple[int, ...]) -> Array:
        return np.asarray(self._array[position])


class FitsStack(NumpyStack):
    """The first image or cube in a FITS file, with astropy's values and row order."""

    @cached_property
    def _array(self) -> Any:
        try:
            from astropy.io import fits
        except ImportError:
            raise ValueError(f"reading {self.path} needs astropy: pip install astropy") from None
        with failing_as(f"{self.path} cannot be read as FITS"):
            return fits.getdata(self.paths[0])
