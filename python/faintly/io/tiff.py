"""TIFF stacks."""

import math
import threading
import weakref
from pathlib import Path

import numpy as np
import tifffile

from .._arrays import Array
from .frames import Frames
from .images import to_grey


class TiffStack(Frames):
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        self._lock = threading.Lock()
        try:
            self._file = tifffile.TiffFile(path)
            weakref.finalize(self, self._file.close)
            all_series = self._file.series
            series = all_series[0]
        except (ValueError, IndexError) as error:
            raise ValueError(f"{path} cannot be read as a TIFF: {error}") from error
        axes = {
            axis: size for axis, size in zip(series.axes, series.shape, strict=True) if size > 1
        }
        stacked = {axis: size for axis, size in axes.items() if axis not in "YXS"}
        if len(stacked) > 1 or "C" in stacked:
            sizes = ", ".join(f"{axis}={size}" for axis, size in axes.items())
            raise ValueError(f"{path} has the axes {sizes}: save one channel and plane over time")
        # A stack that was written a page at a time is as many series.
        alike = [each for each in all_series if each.shape == series.shape]
        self._series = alike if not stacked else [series]
        self._depth = math.prod(series.shape) // math.prod(series.keyframe.shape)
        # A few grey frames saved from NumPy pass for the planes of one colour picture.
        self._planes = series.keyframe.shape[0] if series.keyframe.axes == "SYX" else 1

    def __len__(self) -> int:
        return len(self._series) * self._depth * self._planes

    def _read(self, index: int) -> Array:
        index, plane = divmod(index, self._planes)
        series = self._series[index // self._depth]
        page = series.keyframe
        try:
            with self._lock:
                if series.dataoffset is None:
                    pixels = series.asarray(key=index % self._depth)
                else:
                    # ImageJ describes only the first page of a large stack.
                    self._file.filehandle.seek(
                        series.dataoffset + index % self._depth * page.nbytes
                    )
                    dtype = self._file.byteorder + np.dtype(series.dtype).char
                    pixels = self._file.filehandle.read_array(dtype, page.size).reshape(page.shape)
        except (ValueError, RuntimeError, IndexError) as error:
            raise ValueError(f"{self.path} is damaged at frame {index}: {error}") from error
        if self._planes > 1:
            return to_grey(pixels[plane])
        return to_grey(pixels[..., 0] if pixels.ndim == 3 and pixels.shape[2] == 2 else pixels)

    def __reduce__(self) -> tuple[type["TiffStack"], tuple[Path, str]]:
        return TiffStack, (self.path, self.name)
