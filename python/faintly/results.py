"""Each frame's detections, gathered into a table."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ._arrays import Array
from .io.frames import Frames


def tabulate(results: Iterable[Array], frames: object = None) -> pd.DataFrame:
    """One table of what `Detector.stream` yields. `frames` supplies the files' names."""
    named = frames if isinstance(frames, Frames) and frames.has_several_files else None
    rows: list[Array] = []
    files: list[str] = []
    for index, found in enumerate(results):
        if len(found) or not rows:
            rows.append(found)
            files += [named.file_of(index)] * len(found) if named is not None else []
    table = pd.DataFrame(np.concatenate(rows)).astype({"label": str})
    return table if named is None else table.assign(file=pd.Series(files, dtype=str))
