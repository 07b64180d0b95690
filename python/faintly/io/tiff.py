"""TIFF stacks, with ImageJ's and OME's hyperstacks."""

import struct
import threading
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import tifffile

from .._arrays import Array
from .files import Reading
from .stacks import Stack

_DAMAGE = (ValueError, RuntimeError, IndexError, KeyError, struct.error)
_SECONDS = {
    "s": 1,
    "sec": 1,
    "ms": 1e-3,
    "msec": 1e-3,
    "µs": 1e-6,
    "us": 1e-6,
    "min": 60,
    "h": 3600,
}


class TiffStack(Stack):
    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        super().__init__(path, name, reading)
        self._lock = threading.Lock()

    @cached_property
    def _file(self) -> tifffile.TiffFile:
        file = tifffile.TiffFile(self.paths[0])
        weakref.finalize(self, file.close)
        return file

    @cached_property
    def _series(self) -> list[tifffile.TiffPageSeries]:
        """A stack that was written a page at a time is as many series."""
        try:
            first = self._file.series[0]
        except _DAMAGE as error:
            raise ValueError(f"{self.path} cannot be read as a TIFF: {error}") from error
        return [each for each in self._file.series if each.shape == first.shape]

    @cached_property
    def rate(self) -> float | None:
        if self.reading.rate or not self._series:
            return self.reading.rate
        if self._file.is_ome:
            from xml.etree import ElementTree

            pixels = ElementTree.fromstring(self._file.ome_metadata or "").find(".//{*}Pixels")
            tags = {} if pixels is None else pixels.attrib
            interval, unit = tags.get("TimeIncrement", 0), tags.get("TimeIncrementUnit", "s")
        else:
            tags = self._file.imagej_metadata or {}
            interval, unit = tags.get("finterval", 0), tags.get("tunit", "s")
        seconds = float(interval) * _SECONDS.get(unit, 0)
        return 1 / seconds if seconds > 0 else None

    def _describe(self) -> tuple[str, tuple[int, ...]]:
        first = self._series[0]
        # A few grey frames saved from NumPy pass for the planes of one colour picture.
        letters = first.axes.replace("SYX", "QYX" if first.axes == "SYX" else "CYX")
        if len(self._series) > 1:
            return "I" + letters, (len(self._series), *first.shape)
        return letters, first.shape

    def _plane(self, position: tuple[int, ...]) -> Array:
        series = self._series[0]
        if len(self._series) > 1:
            series, position = self._series[position[0]], position[1:]
        page, depth = series.keyframe, len(position)
        plane = int(np.ravel_multi_index(position, series.shape[:depth])) if depth else 0
        index, within = divmod(plane, page.size // int(np.prod(series.shape[depth:])))
        try:
            with self._lock:
                if series.dataoffset is None:
                    pixels = series.asarray(key=index)
                else:
                    # ImageJ describes only the first page of a large stack.
                    self._file.filehandle.seek(series.dataoffset + index * page.nbytes)
                    dtype = self._file.byteorder + np.dtype(series.dtype).char
                    pixels = self._file.filehandle.read_array(dtype, page.size)
            chosen: Array = pixels.reshape(-1, *series.shape[depth:])[within]
        except _DAMAGE as error:
            raise ValueError(f"{self.path} is damaged at page {index}: {error}") from error
        return chosen.astype(chosen.dtype.newbyteorder("="), copy=False)

    def _iterate(self, indices: range) -> Iterator[Array]:
        yield from super()._iterate(indices)
        if indices.stop == len(self) and self._is_cut_short():
            raise ValueError(f"{self.path} is cut short at frame {len(self)}")

    def _is_cut_short(self) -> bool:
        """Whether pages are promised that are not there. tifffile only logs that."""
        with self._lock:
            pages, handle, layout = self._file.pages, self._file.filehandle, self._file.tiff
            promised = (self._file.imagej_metadata or {}).get("images", 0)
            if promised and self._series[0].size >= promised * self._series[0].keyframe.size:
                return False
            handle.seek(pages.next_page_offset or 0)
            return bool(promised) or handle.read(layout.offsetsize) != bytes(layout.offsetsize)
