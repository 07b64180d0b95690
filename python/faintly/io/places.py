"""Where boxes are: their edges, and their frames."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Array
from .frames import Frames


def corners(boxes: pd.DataFrame) -> Array:
    """Left, top, width and height, with (0, 0) at the first pixel's corner."""
    sides = boxes[["width", "height"]].to_numpy(float)
    return np.hstack([boxes[["x", "y"]].to_numpy(float) + 0.5 - sides / 2, sides])


def from_corners(values: Any) -> pd.DataFrame:
    """The inverse of `corners`."""
    left, top, width, height = np.array(values, float).reshape(len(values), 4).T
    if not (finite := np.isfinite(left + top + width + height)).all():
        raise ValueError(f"box {finite.argmin() + 1} has a value that is not a number")
    x, y = left + width / 2 - 0.5, top + height / 2 - 0.5
    return pd.DataFrame({"x": x, "y": y, "width": width, "height": height})


def with_confidence(boxes: pd.DataFrame, confidence: Any) -> pd.DataFrame:
    """Adds another tool's confidence as score, and as probability if it can be one."""
    values = np.array(confidence, float)
    if np.isnan(values).any() or not len(values):
        return boxes
    if not ((values >= 0) & (values <= 1)).all():
        return boxes.assign(score=values)
    inside = values.clip(1e-15, 1 - 1e-15)
    return boxes.assign(score=np.log(inside / (1 - inside)), probability=values)


def labels_of(boxes: pd.DataFrame) -> tuple[Array, list[str]]:
    """Each box's class number, and the classes' names in alphabetical order."""
    labels = boxes["label"] if "label" in boxes else pd.Series("object", boxes.index)
    numbers, names = pd.factorize(labels.fillna("").astype(str), sort=True)
    return numbers, list(names)


def indices_of(boxes: pd.DataFrame, frames: Frames) -> Array:
    """For each box, the index of its frame in `frames`."""
    numbers = boxes["frame"].to_numpy(float) if "frame" in boxes else np.full(len(boxes), np.nan)
    if "file" in boxes and (frames.has_several_files or boxes.file.nunique() > 1):
        files = pd.DataFrame({"file": [frames.file_of(index) for index in range(len(frames))]})
        spans = files.reset_index().groupby("file")["index"].agg(["min", "size"])
        if unknown := set(boxes.file) - set(spans.index):
            raise ValueError(
                f"the boxes' file {min(unknown)!r} is not among those in {frames.name}"
            )
        first, length = spans.loc[boxes.file].to_numpy().T
    elif len(frames.recordings) > 1:
        raise ValueError("there are several recordings, so the boxes need a column 'file'")
    else:
        first, length = np.zeros(len(boxes), int), np.full(len(boxes), len(frames))
    # A still image's name says all, whatever its number in its series.
    numbers = np.where((length == 1) & ("file" in boxes or "frame" not in boxes), 0, numbers)
    if (outside := ~((numbers >= 0) & (numbers < length))).any():
        raise ValueError(f"a box is in frame {numbers[outside][0]:g}, which {frames.name} lacks")
    indices: Array = first + numbers.astype(int)
    return indices


def list_frames(frames: Frames) -> pd.DataFrame:
    """file, frame, columns and rows of every frame, and whether it is a file of its own.

    A bad image, which a search passes over, has the size 0.
    """
    rows = []
    for recording in frames.recordings:
        still = recording.has_several_files or len(recording) == 1
        for index in range(len(recording)):
            if still or index == 0:
                width = height = 0
                with contextlib.suppress(ValueError):
                    height, width = recording[index].shape[:2]
            rows.append((recording.file_of(index), index, width, height, still))
    return pd.DataFrame(rows, columns=["file", "frame", "columns", "rows", "still"])
