"""Video files, read at their full bit depth."""

import threading
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path

import av
import numpy as np

from .._arrays import Array
from .frames import Frames
from .images import to_grey

# Containers whose time stamps name a frame exactly, so that seeking is safe.
_SEEKABLE = {"mov", "matroska"}
_WORTH_SEEKING = 100


class Video(Frames):
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        with self._open() as container:
            rate = container.streams.video[0].average_rate
            self.rate = float(rate) if rate else None
            self._seekable = container.format.name.split(",")[0] in _SEEKABLE
        self._cursor = threading.local()

    def _open(self) -> "av.container.InputContainer":
        try:
            # A playlist in disguise must not lead to the network.
            container = av.open(self.path.absolute(), options={"protocol_whitelist": "file"})
        except av.FFmpegError as error:
            raise ValueError(f"{self.path} is not a video or image that can be read") from error
        if not container.streams.video or container.format.name == "tty":
            container.close()
            raise ValueError(f"{self.path} holds no video")
        return container

    @cached_property
    def _times(self) -> list[int | None]:
        """Each frame's time stamp. Reading the packets is far quicker than decoding them."""
        with self._open() as container:
            packets = container.demux(container.streams.video[0])
            times = [packet.pts for packet in packets if packet.size and not packet.is_discard]
        known = sorted({time for time in times if time is not None})
        return [*known] if self._seekable and len(known) == len(times) else [None] * len(times)

    def __len__(self) -> int:
        return len(self._times)

    def __iter__(self) -> Iterator[Array]:
        return map(_pixels, self._decode(0))

    def _read(self, index: int) -> Array:
        cursor = self._cursor
        ahead = index - getattr(cursor, "index", index + 1)
        if ahead < 0 or (ahead > _WORTH_SEEKING and self._times[index] is not None):
            cursor.index = index if self._times[index] is not None else 0
            cursor.frames = self._decode(cursor.index)
        for frame in cursor.frames:
            cursor.index += 1
            if cursor.index > index:
                return _pixels(frame)
        raise ValueError(f"{self.path} is damaged: frame {index} cannot be decoded")

    def _decode(self, start: int) -> Generator[av.VideoFrame]:
        with self._open() as container:
            stream = container.streams.video[0]
            first = self._times[start] if start else None
            if first is not None:
                container.seek(first, stream=stream)
            index = start
            try:
                for frame in container.decode(stream):
                    if first is None or (frame.pts or 0) >= first:
                        yield frame
                        index += 1
            except av.FFmpegError as error:
                raise ValueError(f"{self.path} is damaged at frame {index}") from error

    def __reduce__(self) -> tuple[type["Video"], tuple[Path, str]]:
        return Video, (self.path, self.name)


def _pixels(frame: av.VideoFrame) -> Array:
    """The frame's brightness, turned as a player shows it."""
    layout = frame.format
    first, *others = layout.components
    alone = all(other.plane != 0 for other in others)
    if alone and first.bits >= 8 and not (layout.is_rgb or layout.has_palette or layout.is_bayer):
        # Any conversion would cut the depth or stretch the range, so take the plane as it is.
        kind = "u1" if first.bits == 8 else "u2" if first.bits <= 16 else "f4"
        dtype = np.dtype((">" if layout.is_big_endian else "<") + kind)
        plane = frame.planes[0]
        rows = np.frombuffer(memoryview(plane), dtype).reshape(
            -1, abs(plane.line_size) // dtype.itemsize
        )
        pixels = rows[: frame.height][:: np.sign(plane.line_size), : frame.width].astype(kind)
    else:
        pixels = to_grey(frame.to_ndarray(format="rgb48le" if first.bits > 8 else "rgb24"))
    return np.rot90(pixels, round(frame.rotation / 90)) if frame.rotation else pixels
