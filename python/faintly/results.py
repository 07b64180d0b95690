"""Each frame's detections, gathered into a table."""

import contextlib
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ._arrays import Array
from .io.frames import Frames

if TYPE_CHECKING:
    import pandas as pd

Table = TypeVar("Table", "pd.DataFrame", dict[str, Array])


def tabulate(results: Iterable[Array], frames: object = None) -> "pd.DataFrame":
    """One table of what `Detector.stream` yields. `frames` supplies times and files' names."""
    kept = [(index, found) for index, found in enumerate(results) if len(found) or index == 0]
    return tabulate_frames(kept, frames)


def tabulate_frames(kept: Sequence[tuple[int, Array]], frames: object) -> "pd.DataFrame":
    """One table of each (frame's index, detections)."""
    source = frames if isinstance(frames, Frames) else None
    return as_table(gather(kept, source, () if source is None else origins(source)))


def origins(frames: Frames) -> list[str]:
    """The columns that say where in these frames a detection is from."""
    names = ["time"] if any(map(_has_times, frames.recordings)) else []
    if frames.paths or frames.has_several_files:
        names.append("file")
    if any(recording.has_several_files for recording in frames.recordings):
        names.append("recording")
    return names


def _has_times(recording: Frames) -> bool:
    with contextlib.suppress(ValueError, OSError):  # Searching it will say what is wrong.
        return recording.reopened().rate is not None
    return False


def gather(
    results: Sequence[tuple[int, Array]], frames: Frames | None, names: Iterable[str]
) -> dict[str, Array]:
    """The columns of each (frame's index, detections), and the `origins` that are named."""
    if not results:
        raise ValueError("there are no frames")
    rows = np.concatenate([found for _, found in results])
    columns = {name: rows[name] for name in rows.dtype.names or ()}
    for name in names:
        values = [getattr(frames, f"{name}_of")(index) for index, _ in results]
        columns[name] = np.repeat(values, [len(found) for _, found in results])
    return columns


def as_table(*parts: dict[str, Array]) -> "pd.DataFrame":
    """The parts' rows, one after another."""
    import pandas as pd

    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    texts: dict[str, Any] = {name: str for name in columns if columns[name].dtype.kind == "U"}
    return pd.DataFrame(columns).astype(texts)


def in_units(found: Table, pixel_size: float, unit: str = "um") -> Table:
    """Adds the columns x_um, y_um, width_um and height_um, or the same in another unit."""
    if not 0 < pixel_size < math.inf:
        raise ValueError(f"the pixel size must be above 0, not {pixel_size}")
    table = found.copy()
    for name in ("x", "y", "width", "height"):
        if name in found:
            table[f"{name}_{unit}"] = found[name] * pixel_size
    return table
