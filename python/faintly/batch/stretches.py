"""The unit of work: a stretch of one recording."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .. import _core
from .._arrays import Array
from ..detector import Detector
from ..io.frames import Frames
from ..results import gather

# A detector remembers the background for a few hundred frames, and looks a few ahead.
LEAD, TRAIL = 300, _core.recording_lag + 1
# It answers for so many frames at a time, and a stretch must keep in step with that.
BLOCK = _core.recording_lag // 2 + 1
_SECONDS_PER_PIECE = 0.2


@dataclass(frozen=True)
class Piece:
    """What was found in some consecutive frames of one recording."""

    recording: int
    """Its index in the `recordings` of the frames that are searched."""
    frames: range
    found: dict[str, Array] = field(default_factory=dict)
    """The table's columns. There are none if there are no frames."""
    error: str | None = None
    """Why the next frame could not be searched. It ends a video, but not a series of images."""
    remembered: bool = False
    """It comes from an earlier run."""


@dataclass(frozen=True)
class Stretch:
    recording: int
    source: Frames
    start: int
    stop: int | None
    lead: int = 0
    """So many frames before the start are searched too, to fill the detector's memory."""
    trail: int = 0

    def failed(self, reason: object, frame: int) -> Piece:
        # The detector counts from where it began, which may be midway.
        message = re.sub(r"^frame \d+:", f"frame {frame}:", str(reason))
        series = self.source.has_several_files and frame < len(self.source)
        name = self.source.file_of(frame) if series else self.source.name
        if name not in message:
            message = f"{name}: {message}"
        if frame > self.start and f"frame {frame}" not in message:
            message += f" (at frame {frame})"
        return Piece(self.recording, range(frame, frame), error=message)


@dataclass(frozen=True)
class Job:
    """What every stretch of one search shares."""

    detector: Detector
    options: dict[str, Any]
    origins: list[str]

    def search(self, stretch: Stretch, threads: int) -> Iterator[Piece]:
        """Yields what it has found a few times a second, and each error as a piece of its own."""
        source = stretch.source.reopened()
        results: list[tuple[int, Array]] = []
        due = 0.0

        def take() -> Piece:
            frames = range(results[0][0], results[-1][0] + 1)
            piece = Piece(stretch.recording, frames, gather(results, source, self.origins))
            results.clear()
            return piece

        for index, outcome in self._detect(source, stretch, threads):
            if isinstance(outcome, Exception):
                if results:
                    yield take()
                yield stretch.failed(outcome, index)
                continue
            outcome["frame"] = index
            results.append((index, outcome))
            if time.monotonic() > due:
                yield take()
                due = time.monotonic() + _SECONDS_PER_PIECE
        if results:
            yield take()

    def _detect(
        self, source: Frames, stretch: Stretch, threads: int
    ) -> Iterator[tuple[int, Array | Exception]]:
        """An error ends a video. In a series of images, the search starts afresh after it."""
        index = stretch.start - stretch.lead
        end = None if stretch.stop is None else stretch.stop + stretch.trail
        while True:
            try:
                if stretch.start and stretch.start >= len(source):
                    raise ValueError(f"the range takes none of the {len(source)} frames")
                options = {**self.options, "threads": threads}
                for found in self.detector.detect_lazily(source[index:end], **options):
                    if index >= stretch.start:
                        yield index, found
                    index += 1
                    if stretch.trail and index == stretch.stop:
                        break
                return
            except (ValueError, OSError) as error:
                if index >= stretch.start or not source.has_several_files:
                    yield max(index, stretch.start), error
            index += 1
            if not source.has_several_files or index >= len(source[: stretch.stop]):
                return
