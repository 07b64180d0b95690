"""One detector over many recordings."""

import contextlib
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..detector import Detector
from ..io.frames import Frames, PathLike
from ..io.reading import as_frames
from ..results import as_table, origins
from .cluster import cut, run_on_cluster
from .journal import Journal
from .local import run_locally
from .stretches import Job, Piece, Stretch

if TYPE_CHECKING:
    import pandas as pd


class Survey(NamedTuple):
    found: "pd.DataFrame"
    """As `Detector.detect` gives it, with what was found in a damaged file before the damage."""
    errors: list[str]
    """For each file that could not be searched to its end, its name and why."""


def detect_many(detector: Detector, frames: Any, **options: Any) -> Survey:
    """Searches recordings side by side, carrying on past bad ones. It takes `search`'s options."""
    pieces = list(search(detector, frames, **options))
    errors = [piece.error for piece in pieces if piece.error]
    if len(errors) == len(pieces):
        raise ValueError("; ".join(errors))
    return Survey(tabulate_pieces(pieces), errors)


def tabulate_pieces(pieces: Iterable[Piece]) -> "pd.DataFrame":
    """One table of what `search` yields."""
    return as_table(*(piece.found for piece in pieces if piece.frames))


def search(
    detector: Detector,
    frames: Any,
    *,
    span: slice = slice(None),
    client: Any = None,
    stretch: int = 6000,
    journal: PathLike | None = None,
    threads: int | None = None,
    **options: Any,
) -> Generator[Piece]:
    """Yields the detections of many recordings piece by piece, in order, as they are found.

    Args:
        detector: What to look for.
        frames: What `read` takes or returns.
        span: Only these frames of each recording. They keep their numbers.
        client: A `distributed.Client`, to search on its cluster and not on the local cores.
        stretch: On a cluster, the most frames in one task.
        journal: A folder in which to keep what is finished, so that a rerun skips it.
        threads: In all, by default the usable cores. On a cluster, for each task, by default 1.
        options: Those of `Detector.detect`.
    """
    start, stop = span.start or 0, span.stop
    if span.step not in (None, 1) or start < 0 or (stop is not None and stop <= start):
        raise ValueError(
            f"the range of frames must run forwards from 0 or more, not {start}:{stop}"
        )
    if stretch < 1:
        raise ValueError(f"a stretch must have 1 frame or more, not {stretch}")
    detector.detect_lazily(iter(()), threads=threads, **options)  # Checks the options, once.
    source = as_frames(frames)
    job = Job(detector, options, origins(source))
    stretches = [Stretch(index, each, start, stop) for index, each in enumerate(source.recordings)]
    if client is not None:
        stretches = cut(client, stretches, stretch)
    book = None if journal is None else Journal(journal, job)
    work = [(each, book.entry(each) if book else None) for each in stretches]
    if client is None:
        return _up_to_errors(run_locally(job, work, threads), source)
    return _up_to_errors(run_on_cluster(client, job, work, threads), source)


def _up_to_errors(pieces: Generator[Piece], source: Frames) -> Generator[Piece]:
    """Drops the stretches after a video's damage, which one process would never reach."""
    failed = None
    with contextlib.closing(pieces):
        for piece in pieces:
            if piece.recording != failed:
                yield piece
            if piece.error and not source.recordings[piece.recording].has_several_files:
                failed = piece.recording
