"""TIFF stacks, with ImageJ's and OME's hyperstacks."""

import contextlib
import math
import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
import tifffile

from .._arrays import Array
from .files import Reading, failing_as
from .stacks import Stack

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
        with tifffile.TiffFile(self.paths[0]) as file:
            # What takes reading is read now, and kept.
            _ = file.series, file.ome_metadata, file.imagej_metadata
        return file

    @contextlib.contextmanager
    def _opened(self, file: tifffile.TiffFile) -> Iterator[tifffile.FileHandle]:
        """No file stays open, since a survey may have thousands, and a fork would share them."""
        with self._lock, contextlib.closing(file.filehandle) as handle:
            handle.open()
            yield handle

    def continuations(self) -> set[Path]:
        if ".ome" not in self.path.suffixes:
            return set()
        series = self._series[0]
        pages = series.pages if series.is_multifile else []
        return {self.paths[0].with_name(page.parent.filename) for page in pages if page}

    @cached_property
    def _series(self) -> list[tifffile.TiffPageSeries]:
        """One that holds every frame, or one for each."""
        with failing_as(f"{self.path} cannot be read as a TIFF"):
            every = self._file.series
            paged = len(every) > 1 and all(map(_is_loose, every))
            series = _page_by_page(every) if paged else every
            shape = series[0].shape
            return series if paged else [each for each in series if each.shape == shape]

    @cached_property
    def rate(self) -> float | None:
        if self.reading.rate or not self._series:
            return self.reading.rate
        with failing_as(f"the frame rate of {self.path} cannot be read"):
            return self._stated_rate()

    def _stated_rate(self) -> float | None:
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
        if letters.endswith("YXQ") and first.shape[-1] == 1:  # Grey, saved with a last axis of 1.
            letters = letters[:-1] + "S"
        if len(self._series) > 1:
            return "I" + letters, (len(self._series), *first.shape)
        return letters, first.shape

    def _plane(self, position: tuple[int, ...]) -> Array:
        series, number = self._series[0], 0
        if len(self._series) > 1:
            number, position = position[0], position[1:]
            series = self._series[number]
        depth = len(position)
        with failing_as(f"{self.path} is damaged"):
            plane = int(np.ravel_multi_index(position, series.shape[:depth])) if depth else 0
            index, within = divmod(plane, series.keyframe.size // math.prod(series.shape[depth:]))
        with failing_as(f"{self.path} is damaged at page {number * len(series) + index}"):
            pixels = self._read_page(series, index)
            chosen: Array = pixels.reshape(-1, *series.shape[depth:])[within]
        return chosen.astype(chosen.dtype.newbyteorder("="), copy=False)

    def _read_page(self, series: tifffile.TiffPageSeries, index: int) -> Array:
        with self._opened(self._file) as handle:
            if not series.is_multifile and series.dataoffset is not None:
                # ImageJ describes only the first page of a large stack.
                handle.seek(series.dataoffset + index * series.keyframe.nbytes)
                dtype = self._file.byteorder + np.dtype(series.dtype).char
                return handle.read_array(dtype, series.keyframe.size)
            page = series[index]
        if page is None:
            raise ValueError("it is missing")
        with self._opened(page.parent):
            return page.asarray()

    def _iterate(self, indices: range) -> Iterator[Array]:
        yield from super()._iterate(indices)
        if indices.stop == len(self) and self._is_cut_short():
            raise ValueError(f"{self.path} is cut short at frame {len(self)}")

    def _is_cut_short(self) -> bool:
        """Whether pages are promised that are not there. tifffile only logs that."""
        with failing_as(f"{self.path} is damaged"), self._opened(self._file) as handle:
            pages, layout = self._file.pages, self._file.tiff
            promised = (self._file.imagej_metadata or {}).get("images", 0)
            if promised and self._series[0].size >= promised * self._series[0].keyframe.size:
                return False
            handle.seek(pages.next_page_offset or 0)
            return bool(promised) or handle.read(layout.offsetsize) != bytes(layout.offsetsize)


def _is_loose(series: tifffile.TiffPageSeries) -> bool:
    """Whether it is a lone page, or pages that tifffile grouped for their size and compression."""
    lone = series.kind == "shaped" and series.size == series.keyframe.size
    return lone or series.kind == "generic"


def _page_by_page(every: list[tifffile.TiffPageSeries]) -> list[tifffile.TiffPageSeries]:
    """In the file's order. A page unlike both its neighbours and the first is a thumbnail."""
    singles = [
        each if len(each) == 1 else tifffile.TiffPageSeries([page])
        for each in every
        for page in each
        if page is not None and not each.keyframe.is_reduced
    ]
    singles.sort(key=lambda each: each.keyframe.treeindex)
    runs = [list(run) for _, run in groupby(singles, lambda each: each.shape)]
    kept = (run for run in runs if len(run) > 1 or run[0].shape == singles[0].shape)
    return [each for run in kept for each in run]
