"""Video files, read at their full bit depth."""

import contextlib
import errno
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av

from .._arrays import Array
from .files import FileFrames, Reading, failing_as
from .packets import Packets, from_keyframe, survey
from .pixels import as_shown, stored_values

_WORTH_SEEKING = 100


class Video(FileFrames):
    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        super().__init__(path, name, reading)
        self._cursor = threading.local()

    def _open(self) -> "av.container.InputContainer":
        try:
            # A playlist in disguise must not lead to the network.
            container = av.open(self.paths[0], options={"protocol_whitelist": "file"})
        except av.FFmpegError as error:
            problem = " is not a video, or its recording was never finished"
            # FFmpeg takes a header that stops early for a failing disk.
            if isinstance(error, OSError) and error.errno != errno.EIO:
                problem = f": {error.strerror}"
            raise ValueError(f"{self.path}{problem}") from error
        if not container.streams.video or container.format.name == "tty":
            container.close()
            raise ValueError(f"{self.path} holds no video")
        if not container.streams.video[0].cctx:
            container.close()
            raise ValueError(f"{self.path} is in a codec that FFmpeg cannot decode")
        return container

    @property
    def _packets(self) -> Packets:
        # Python 3.11's cached_property has one lock for all videos.
        if "_cached_packets" not in vars(self):
            with self._open() as container:
                self._cached_packets = survey(container, self._first_shown)
        return self._cached_packets

    def _first_shown(self) -> int | None:
        with self._open() as container, contextlib.suppress(av.FFmpegError):
            return next((frame.pts for frame in container.decode(video=0)), None)
        return None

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
        if ahead < 0 or (ahead > _WORTH_SEEKING and self._packets.entries):
            cursor.frames, ahead = self._decode(index), 0
        cursor.index = len(self)  # After an error, start afresh.
        for frame in islice(cursor.frames, ahead, None):
            cursor.index = index + 1
            return self._pixels(frame)
        raise ValueError(f"{self.path} is damaged at frame {index}")

    def _decode(self, start: int) -> Iterator[av.VideoFrame]:
        index = start
        # Not every keyframe stands alone, and only a run from the start tells that from damage.
        with contextlib.suppress(ValueError):
            for frame in self._decode_by_seeking(start):
                yield frame
                index += 1
        if index == start or index < len(self):
            for frame in islice(self._decode_from(self._packets.start, 0), index, None):
                yield frame
                index += 1
        if self._packets.cut_short:
            raise ValueError(f"{self.path} is cut short at frame {index}")
        if not len(self):
            raise ValueError(f"{self.path} holds no video")

    def _decode_by_seeking(self, start: int) -> Iterator[av.VideoFrame]:
        """It stops at any frame that is not the one due."""
        stamps, entries = self._packets.stamps, self._packets.entries
        if not (before := start < len(stamps) and bisect_right(entries, stamps[start])):
            return
        first = bisect_left(stamps, entries[before - 1])
        for index, frame in enumerate(self._decode_from(entries[before - 1], first), first):
            if stamps[index : index + 1] != [frame.pts]:
                return
            if index >= start:
                yield frame

    def _decode_from(self, keyframe: int | None, index: int) -> Iterator[av.VideoFrame]:
        """`keyframe` is the time stamp of frame `index`."""
        with self._open() as container:
            stream = container.streams.video[0]
            # Otherwise the decoder paints over damage, and its guesses would be searched.
            stream.cctx.options = {"err_detect": "explode"}
            frame, owed, owed_at_first = None, 0, 0  # Packets that have given no frame yet.
            try:
                if index and keyframe is not None:
                    container.seek(keyframe, stream=stream)
                for packet in from_keyframe(container.demux(stream), keyframe):
                    owed += bool(packet.size) and not packet.is_discard
                    if frame is None:
                        owed_at_first = owed
                    for frame in packet.decode():
                        if frame.is_corrupt or index == self._packets.lost_at:
                            raise ValueError(f"{self.path} is damaged at frame {index}")
                        yield frame
                        index, owed = index + 1, owed - 1
            except av.FFmpegError as error:
                raise ValueError(f"{self.path} is damaged at frame {index}") from error
            # After a loss, H.264's decoder drops frames without a word. In a whole file, only the
            # first packets, and those that hold half of an interlaced frame, give none.
            progressive = frame is not None and not frame.interlaced_frame
            if stream.cctx.name == "h264" and progressive and owed > owed_at_first:
                raise ValueError(f"{self.path} lacks {owed} frames, and ends at frame {index}")

    def _pixels(self, frame: av.VideoFrame) -> Array:
        """The frame's brightness or chosen channel."""
        with failing_as(f"{self.path} has the pixel format {frame.format.name}"):
            pixels = stored_values(frame, colour=self.reading.channel is not None)
        return as_shown(self.reading.choose_colour(pixels), frame)
