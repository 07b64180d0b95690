"""Stretches on a Dask cluster, whose workers must see the files at the same paths."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from .journal import recall, record
from .stretches import BLOCK, LEAD, TRAIL, Job, Piece, Stretch


def cut(client: Any, wholes: Sequence[Stretch], length: int) -> list[Stretch]:
    """Cuts each into equal stretches of at most `length` frames, which overlap."""
    if not all(whole.source.paths for whole in wholes):
        raise ValueError("a cluster searches files, not frames that are held in memory")
    stretches = []
    stops = client.gather(client.map(_stop_of, wholes, pure=False))
    for whole, stop in zip(wholes, stops, strict=True):
        frames = max(stop - whole.start, 1)
        parts = -(-frames // length)
        joins = [whole.start + frames * part // parts for part in range(parts + 1)]
        for start, end in pairwise(joins):
            last = end == joins[-1]
            stretches.append(
                replace(
                    whole,
                    start=start,
                    stop=whole.stop if last else end,
                    lead=min(LEAD + (start - whole.start - LEAD) % BLOCK, start - whole.start),
                    trail=0 if last else min(TRAIL, stop - end),
                )
            )
    return stretches


def run_on_cluster(
    client: Any, job: Job, work: Sequence[tuple[Stretch, Path | None]], threads: int | None
) -> Generator[Piece]:
    """Yields the pieces in order. A stretch is all or nothing, so Dask may run it again."""
    from distributed import KilledWorker, as_completed

    ready = {}
    tasks = {}
    try:
        for index, (stretch, entry) in enumerate(work):
            if remembered := recall(entry, stretch):
                ready[index] = [remembered]
            else:
                tasks[client.submit(_search, job, stretch, threads or 1, pure=False)] = index
        finished = as_completed(tasks, loop=client.loop)
        for turn in range(len(work)):
            while turn not in ready:
                task = next(finished)
                index = tasks.pop(task)
                stretch, entry = work[index]
                try:
                    ready[index] = task.result()
                except KilledWorker:
                    ready[index] = [
                        stretch.failed("every worker that tried it died", stretch.start)
                    ]
                record(entry, ready[index])
            yield from ready.pop(turn)
    finally:
        client.cancel(list(tasks))


def _stop_of(whole: Stretch) -> int:
    try:
        return len(whole.source[: whole.stop])
    except (ValueError, OSError):  # Searching it will say what is wrong.
        return 0


def _search(job: Job, stretch: Stretch, threads: int) -> list[Piece]:
    return list(job.search(stretch, threads))
