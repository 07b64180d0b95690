"""Stretches on this machine's cores. Threads will do: decoding and detection release the GIL."""

import os
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from .journal import recall, record
from .stretches import Job, Piece, Stretch


def run_locally(
    job: Job, work: Sequence[tuple[Stretch, Path | None]], threads: int | None
) -> Generator[Piece]:
    """Yields the pieces in order, those of the first unfinished stretch as they are found."""
    cores = threads or _usable_cores()
    stopped = threading.Event()

    def run(stretch: Stretch, entry: Path | None, queue: SimpleQueue[Piece | None]) -> None:
        try:
            if remembered := recall(entry, stretch):
                queue.put(remembered)
                return
            pieces = []
            for piece in job.search(stretch, max(1, cores // fresh)):
                if stopped.is_set():
                    return
                queue.put(piece)
                if entry is not None:
                    pieces.append(piece)
            record(entry, pieces)
        finally:
            queue.put(None)

    fresh = max(1, sum(entry is None or not entry.exists() for _, entry in work))
    queues: list[SimpleQueue[Piece | None]] = [SimpleQueue() for _ in work]
    pool = ThreadPoolExecutor(min(cores, fresh), "faintly-search")
    try:
        tasks = [pool.submit(run, *each, queue) for each, queue in zip(work, queues, strict=True)]
        for task, queue in zip(tasks, queues, strict=True):
            while piece := queue.get():
                yield piece
            task.result()
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
