"""Lazy sequences of frames."""

import os
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import overload

from numpy.typing import ArrayLike

from .._arrays import Array, as_frame

PathLike = str | os.PathLike[str]


class Frames(Sequence[Array]):
    """Grey frames that are read when asked for. A slice is lazy too, and counts from 0 again."""

    name: str = "the frames"
    rate: float | None = None
    """Frames per second, if the file says."""
    has_several_files: bool = False

    @abstractmethod
    def _read(self, index: int) -> Array: ...

    def file_of(self, index: int) -> str:
        """The name of the file that holds a frame."""
        return self.name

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
        return map(self._read, range(len(self)))

    def __repr__(self) -> str:
        return f"Frames({self.name!r}, {len(self)} frames)"


class Images(Frames):
    """Frames that the caller holds."""

    def __init__(self, images: Sequence[ArrayLike] | Array, name: str = Frames.name) -> None:
        self._images = images
        self.name = name

    def __len__(self) -> int:
        return len(self._images)

    def _read(self, index: int) -> Array:
        return as_frame(self._images[index], f"frame {index}")


class Recordings(Frames):
    """Several recordings, one after another."""

    has_several_files = True

    def __init__(self, parts: Sequence[Frames], name: str = Frames.name) -> None:
        self._parts = parts
        self.name = name
        self.rate = parts[0].rate

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._parts))]

    def _find(self, index: int) -> tuple[Frames, int]:
        part = bisect_right(self._starts, index) - 1
        return self._parts[part], index - self._starts[part]

    @property
    def recordings(self) -> Sequence[Frames]:
        return self._parts

    def file_of(self, index: int) -> str:
        part, within = self._find(index)
        return part.file_of(within)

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
        self.rate = whole.rate and whole.rate / abs(indices.step)
        self.has_several_files = whole.has_several_files

    def file_of(self, index: int) -> str:
        return self._whole.file_of(self._indices[index])

    def __len__(self) -> int:
        return len(self._indices)

    def _read(self, index: int) -> Array:
        return self._whole[self._indices[index]]
