"""Finished stretches, kept so that a rerun skips them."""

import hashlib
import pickle
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..io.frames import PathLike
from ..io.writing import replacing
from .stretches import Job, Piece, Stretch


class Journal:
    """An entry's name is a hash of all that decides it, so a changed input is never skipped."""

    def __init__(self, folder: PathLike, job: Job) -> None:
        from importlib.metadata import version

        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._job = hashlib.sha256(pickle.dumps((version("faintly"), job))).digest()

    def entry(self, stretch: Stretch) -> Path | None:
        """Where a stretch is kept, if it comes from files that exist."""
        paths = stretch.source.paths
        if not paths or not all(path.exists() for path in paths):
            return None
        states = [(state.st_size, state.st_mtime_ns) for state in map(Path.stat, paths)]
        span = (stretch.start, stretch.stop, stretch.lead, stretch.trail)
        key = pickle.dumps((self._job, stretch.source, span, states))
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:32]}.npz"


def recall(entry: Path | None, stretch: Stretch) -> Piece | None:
    if entry is None:
        return None
    try:
        with entry.open("rb") as file, np.load(file) as saved:
            rows, frames = saved["rows"], range(stretch.start, int(saved["stop"]))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
    found = {name: rows[name] for name in rows.dtype.names}
    return Piece(stretch.recording, frames, found, remembered=True)


def record(entry: Path | None, pieces: Sequence[Piece]) -> None:
    """Keeps a stretch if it went well. One that did not is tried again next time."""
    if entry is None or any(piece.error for piece in pieces):
        return
    found = {
        name: np.concatenate([each.found[name] for each in pieces]) for name in pieces[0].found
    }
    rows = np.empty(len(found["frame"]), [(name, each.dtype) for name, each in found.items()])
    for name, values in found.items():
        rows[name] = values
    with replacing(entry) as draft:
        np.savez(draft, stop=pieces[-1].frames.stop, rows=rows)
