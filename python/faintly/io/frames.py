"""Lazy sequences of frames."""

import os
from abc import abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, Self, overload

import numpy as np

from .._arrays import Array, as_real

PathLike = str | os.PathLike[str]

_READ_AHEAD = 4


class Frames(Sequence[Array]):
    """Frames that are read when asked for. A slice is lazy too, and counts from 0 again."""

    name: str = "the frames"
    has_several_files: bool = False
    paths: Sequence[Path] = ()
    """The files that hold the frames."""

    @abstractmethod
    def _read(self, index: int) -> Array: ...

    def _iterate(self, indices: range) -> Iterator[Array]:
        return map(self._read, indices)

    @property
    def rate(self) -> float | None:
        """Frames per second, if it is known."""
        return None

    def file_of(self, index: int) -> str:
        """The name of the file that holds a frame."""
        return self.name

    def recording_of(self, index: int) -> str:
        """The name of the recording that holds a frame: its file, or its folder of images."""
        return self.name

    def reopened(self) -> Self:
        """The same frames, with what they keep of their file let go when they are dropped."""
        return self

    def time_of(self, index: int) -> float:
        """Seconds from the start of a frame's recording, or NaN if that is not known."""
        return index / self.rate if self.rate else np.nan

    @property
    def recordings(self) -> Sequence["Frames"]:
        """The stretches that have a memory and frame numbers of their own."""
        return [self]

    @overload
    def __getitem__(self, index: int) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> "Frames": ...
    def __getitem__(self, index: int | slice) -> "Array | Frames":
        if isinstance(index, slice):
            return _Slice(self, range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no frame {index} in {self.name}, which has {len(self)}")
        return self._read(range(len(self))[index])

    def __iter__(self) -> Iterator[Array]:
        frames = self._iterate(range(len(self)))
        return _read_ahead(frames) if self.paths else frames

    def __repr__(self) -> str:
        return f"Frames({self.name!r}, {len(self)} frames)"


def _read_ahead(frames: Iterator[Array]) -> Iterator[Array]:
    """Decodes on another thread while the caller works. An error arrives in its frame's turn."""
    pool = ThreadPoolExecutor(1, "faintly-reader")
    try:
        pending = deque(pool.submit(next, frames, None) for _ in range(_READ_AHEAD))
        while (frame := pending.popleft().result()) is not None:
            pending.append(pool.submit(next, frames, None))
            yield frame
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Images(Frames):
    """Frames that the caller holds: a list, or an array of NumPy, Dask or the like."""

    def __init__(self, images: Any, name: str = Frames.name, rate: float | None = None) -> None:
        self._images = images
        self._rate = rate
        self.name = name

    @property
    def rate(self) -> float | None:
        return self._rate

    def __len__(self) -> int:
        return len(self._images)

    def _read(self, index: int) -> Array:
        return as_real(self._images[index], f"frame {index}", (2, 3))

    def _iterate(self, indices: range) -> Iterator[Array]:
        # Dask computes a whole chunk to give one frame of it.
        chunk = getattr(self._images, "chunksize", (1,))[0]
        if chunk == 1 or indices.step != 1:
            yield from super()._iterate(indices)
            return
        for start in indices[::chunk]:
            yield from Images(np.asarray(self._images[start : min(start + chunk, indices.stop)]))


class Recordings(Frames):
    """Several recordings, one after another."""

    has_several_files = True

    def __init__(self, parts: Sequence[Frames], name: str = Frames.name) -> None:
        self._parts = [recording for part in parts for recording in part.recordings]
        self.name = name
        self.paths = [path for part in parts for path in part.paths]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._parts))]

    def _find(self, index: int) -> tuple[Frames, int]:
        part = bisect_right(self._starts, index) - 1
        return self._parts[part], index - self._starts[part]

    @property
    def rate(self) -> float | None:
        return self._parts[0].rate

    @property
    def recordings(self) -> Sequence[Frames]:
        return self._parts

    def file_of(self, index: int) -> str:
        part, within = self._find(index)
        return part.file_of(within)

    def recording_of(self, index: int) -> str:
        return self._find(index)[0].name

    def time_of(self, index: int) -> float:
        part, within = self._find(index)
        return part.time_of(within)

    def __len__(self) -> int:
        return self._starts[-1]

    def _read(self, index: int) -> Array:
        part, within = self._find(index)
        return part[within]

    def __iter__(self) -> Iterator[Array]:
        for part in self._parts:
            yield from part


class _Slice(Frames):
    def __init__(self, whole: Frames, indices: range) -> None:
        self._whole = whole
        self._indices = indices
        self.name = whole.name
        self.paths = whole.paths
        self.has_several_files = whole.has_several_files

    @property
    def rate(self) -> float | None:
        return self._whole.rate and self._whole.rate / abs(self._indices.step)

    def file_of(self, index: int) -> str:
        return self._whole.file_of(self._indices[index])

    def recording_of(self, index: int) -> str:
        return self._whole.recording_of(self._indices[index])

    def time_of(self, index: int) -> float:
        return self._whole.time_of(self._indices[index])

    def __len__(self) -> int:
        return len(self._indices)

    def _read(self, index: int) -> Array:
        return self._whole[self._indices[index]]

    def _iterate(self, indices: range) -> Iterator[Array]:
        stop = indices.stop if indices.stop >= 0 else None
        return self._whole._iterate(self._indices[indices.start : stop : indices.step])
