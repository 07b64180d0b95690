"""From rows to what a survey reports: visits, and counts over time."""

import math

import numpy as np
import pandas as pd

_GAP_SECONDS, _GAP_FRAMES = 2.0, 10


def summarise(found: pd.DataFrame, gap: float | None = None) -> pd.DataFrame:
    """One row for each visit: a stretch of a recording in which a label is present.

    Args:
        found: Detections, with a column frame.
        gap: The longest absence within a visit: in seconds (by default 2) if every row has a
            time, and otherwise in frames (by default 10).

    Returns:
        file, label, start and end (its first and last frames), start_time and end_time if times
        are known, greatest_count (in one frame), and frames (those with a detection).
    """
    counts = _per_frame(found)
    timed = "time" in counts
    gap = gap if gap is not None else _GAP_SECONDS if timed else _GAP_FRAMES
    if not gap >= 0:
        raise ValueError(f"the gap must be 0 or more, not {gap}")
    tracks = counts.groupby(["file", "label"], sort=False)
    steps = tracks.frame.diff()
    # However slow the camera, consecutive frames have no absence between them.
    absence = tracks.time.diff() * (steps - 1) / steps if timed else steps - 1
    counts["visit"] = (~(absence <= gap + 1e-6)).groupby(tracks.ngroup()).cumsum()
    times = {"start_time": ("time", "min"), "end_time": ("time", "max")} if timed else {}
    visits = counts.groupby(["file", "label", "visit"], sort=False).agg(
        start=("frame", "min"),
        end=("frame", "max"),
        **times,
        greatest_count=("count", "max"),
        frames=("count", "size"),
    )
    return visits.reset_index().drop(columns="visit")


def count(found: pd.DataFrame, every: float | None = None) -> pd.DataFrame:
    """Counts over time, for each file and label, up to the file's last detection.

    Args:
        found: Detections, with a column frame.
        every: The length of an interval: in seconds if every row has a time, and otherwise in
            frames. By default 1.

    Returns:
        file, label, time or frame (the interval's start), greatest_count (in one frame) and
        detections (in all its frames). Empty intervals have a row too.
    """
    counts = _per_frame(found)
    clock, every = "time" if "time" in counts else "frame", 1 if every is None else every
    if not 0 < every < math.inf:
        raise ValueError(f"the interval must be above 0, not {every}")
    counts["interval"] = np.floor(counts[clock] / every + 1e-9).astype(int)
    lengths = counts.groupby("file", sort=False).interval.max() + 1
    labels = counts.label.unique()
    if lengths.sum() * len(labels) > 20_000_000:
        raise ValueError(f"intervals of {every:g} would give over 20 million rows")
    keys = ["file", "label", "interval"]
    grid = [(file, label, at) for file, n in lengths.items() for label in labels for at in range(n)]
    table = (
        counts.groupby(keys)["count"]
        .agg(greatest_count="max", detections="sum")
        .reindex(pd.MultiIndex.from_tuples(grid, names=keys), fill_value=0)
        .reset_index()
    )
    return table.assign(interval=table.interval * every).rename(columns={"interval": clock})


def _per_frame(found: pd.DataFrame) -> pd.DataFrame:
    """file, label, frame, count and perhaps time, in order. A series of images is one file."""
    table = pd.DataFrame(found)
    if "frame" not in table or table.frame.isna().any():
        raise ValueError("every detection needs a frame number")
    if "reject" in table:
        table = table[~table.reject.astype(bool)]
    table = table.assign(
        file=table.get("recording", table.get("file", "")), label=table.get("label", "object")
    )
    timed = "time" in table and table.time.dtype.kind in "fi" and table.time.notna().all()
    groups = table.groupby(["file", "label", "frame"], sort=False, dropna=False)
    counts = groups.size().to_frame("count")
    if timed:
        counts["time"] = groups.time.first()
    counts = counts.reset_index()
    return counts.iloc[np.lexsort([counts.frame.to_numpy(), pd.factorize(counts.file)[0]])].copy()
