"""The unit of work: a stretch of one recording."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .._arrays import Array
from ..detector import Detector
from ..io.frames import Frames
from ..results import gather

# A detector remembers the background for a few hundred frames, and looks a few ahead.
LEAD, TRAIL = 300, 8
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
    """Why the search of this recording stopped after these frames."""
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

    def failed(self, reason: object, frame: int | None = None) -> Piece:
        frame = self.start if frame is None else frame
        message = str(reason)
        if self.source.name not in message:
            message = f"{self.source.name}: {message}"
        if frame and f"frame {frame}" not in message:
            message += f" (stopped at frame {frame})"
        return Piece(self.recording, range(frame, frame), error=message)


@dataclass(frozen=True)
class Job:
    """What every stretch of one search shares."""

    detector: Detector
    options: dict[str, Any]
    origins: list[str]

    def search(self, stretch: Stretch, threads: int) -> Iterator[Piece]:
        """Yields what it has found a few times a second. An error ends it, as a last piece."""
        source = stretch.source.reopened()
        results: list[tuple[int, Array]] = []
        due, done, problem = 0.0, stretch.start, None

        def take() -> Piece:
            frames = range(done - len(results), done)
            piece = Piece(stretch.recording, frames, gather(results, source, self.origins))
            results.clear()
            return piece

        try:
            for index, found in self._detect(source, stretch, threads):
                results.append((index, found))
                done = index + 1
                if time.monotonic() > due:
                    yield take()
                    due = time.monotonic() + _SECONDS_PER_PIECE
        except (ValueError, OSError) as error:
            problem = stretch.failed(error, done)
        if results:
            yield take()
        if problem:
            yield problem

    def _detect(
        self, source: Frames, stretch: Stretch, threads: int
    ) -> Iterator[tuple[int, Array]]:
        first = stretch.start - stretch.lead
        if stretch.start and stretch.start >= len(source):
            raise ValueError(f"the range takes none of the {len(source)} frames")
        frames = source[first : None if stretch.stop is None else stretch.stop + stretch.trail]
        results = self.detector.detect_lazily(frames, threads=threads, **self.options)
        for index, found in enumerate(results, first):
            if index >= stretch.start:
                found["frame"] = index
                yield index, found
            if stretch.trail and index + 1 == stretch.stop:
                return
