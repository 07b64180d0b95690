"""Video files, read at their full bit depth."""

import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np

from .._arrays import Array
from .files import FileFrames, Reading
from .packets import Packets, survey

_WORTH_SEEKING = 100


class Video(FileFrames):
    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        super().__init__(path, name, reading)
        self._cursor = threading.local()

    def _open(self) -> "av.container.InputContainer":
        try:
            # A playlist in disguise must not lead to the network.
            container = av.open(
                self.paths[0], options={"protocol_whitelist": "file"}, metadata_errors="replace"
            )
        except OSError as error:
            raise ValueError(f"{self.path}: {error.strerror}") from error
        except av.FFmpegError as error:
            problem = "is not a video, or its recording was never finished"
            raise ValueError(f"{self.path} {problem}") from error
        if not container.streams.video or container.format.name == "tty":
            container.close()
            raise ValueError(f"{self.path} holds no video")
        return container

    @property
    def _packets(self) -> Packets:
        # Python 3.11's cached_property has one lock for all videos.
        if "_cached_packets" not in vars(self):
            with self._open() as container:
                self._cached_packets = survey(container)
        return self._cached_packets

    @property
    def rate(self) -> float | None:
        return self.reading.rate or self._packets.rate

    def time_of(self, index: int) -> float:
        stamps = self._packets.stamps
        if self.reading.rate or index >= len(stamps):
            return super().time_of(index)
        return (stamps[index] - stamps[0]) * self._packets.tick

    def __len__(self) -> int:
        return self._packets.frames

    def _iterate(self, indices: range) -> Iterator[Array]:
        if indices.step != 1 or (not indices and len(self)):
            return super()._iterate(indices)
        # Going on past the last frame shows whether the file ends as it should.
        count = None if indices.stop == len(self) else len(indices)
        return map(self._pixels, islice(self._decode(indices.start), count))

    def _read(self, index: int) -> Array:
        cursor = self._cursor
        ahead = index - getattr(cursor, "index", index + 1)
        if ahead < 0 or (ahead > _WORTH_SEEKING and self._packets.seekable):
            cursor.frames, ahead = self._decode(index), 0
        cursor.index = len(self)  # After an error, start afresh.
        for frame in islice(cursor.frames, ahead, None):
            cursor.index = index + 1
            return self._pixels(frame)
        raise ValueError(f"{self.path} is damaged at frame {index}")

    def _decode(self, start: int) -> Iterator[av.VideoFrame]:
        with self._open() as container:
            stream = container.streams.video[0]
            # Otherwise the decoder paints over damage, and its guesses would be searched.
            stream.codec_context.options = {"err_detect": "explode"}
            first = self._packets.stamps[start] if start and self._packets.seekable else None
            index = 0 if first is None else start
            try:
                if first is not None:
                    container.seek(first, stream=stream)
                for frame in container.decode(stream):
                    if frame.is_corrupt or index == self._packets.lost_at:
                        raise ValueError(f"{self.path} is damaged at frame {index}")
                    if first is None or (frame.pts or 0) >= first:
                        if index >= start:
                            yield frame
                        index += 1
            except av.FFmpegError as error:
                raise ValueError(f"{self.path} is damaged at frame {index}") from error
        if self._packets.cut_short:
            raise ValueError(f"{self.path} is cut short at frame {index}")

    def _pixels(self, frame: av.VideoFrame) -> Array:
        """The frame's brightness or chosen channel, turned as a player shows it."""
        layout = frame.format
        first, *others = layout.components
        packed = layout.is_rgb or layout.has_palette or layout.is_bayer or first.bits < 8
        alone = not packed and all(other.plane != 0 for other in others)
        if alone and (self.reading.channel is None or not others):
            # Any conversion would cut the depth or stretch the range, so take the plane as it is.
            kind = "u1" if first.bits == 8 else "u2" if first.bits <= 16 else "f4"
            dtype = np.dtype((">" if layout.is_big_endian else "<") + kind)
            plane = frame.planes[0]
            width = abs(plane.line_size) // dtype.itemsize
            rows = np.frombuffer(memoryview(plane), dtype).reshape(-1, width)[: frame.height]
            pixels = rows[:: np.sign(plane.line_size), : frame.width].astype(kind)
        else:
            pixels = frame.to_ndarray(format="rgb48le" if first.bits > 8 else "rgb24")
        pixels = self.reading.choose_colour(pixels)
        return np.rot90(pixels, round(frame.rotation / 90)) if frame.rotation else pixels
