"""The user's marks, checked and tied to their frames."""

from pathlib import PurePath, PureWindowsPath

import numpy as np
import pandas as pd

from .. import _core
from ..io.frames import Frames

DEFAULT_LABEL = _core.Target().label


def locate(examples: pd.DataFrame, frames: Frames) -> pd.DataFrame:
    """The columns index (into `frames`), x, y, width, height, label and reject."""
    table = pd.DataFrame(examples).reset_index(drop=True)
    if absent := [name for name in ("x", "y", "width", "height") if name not in table]:
        raise ValueError(f"the examples lack the columns {', '.join(absent)}")
    boxes: pd.DataFrame = (
        table[["x", "y", "width", "height"]].apply(pd.to_numeric, errors="coerce").astype(float)
    )
    sound = np.isfinite(boxes.to_numpy()).all(axis=1) & (
        boxes[["width", "height"]].to_numpy() >= 1
    ).all(axis=1)
    if not sound.all():
        row = table[["x", "y", "width", "height"]].iloc[int(sound.argmin())].to_dict()
        raise ValueError(f"an example needs a position, and sides of 1 pixel or more, not {row}")

    boxes["reject"] = table["reject"].fillna(False).astype(bool) if "reject" in table else False
    if boxes.reject.all():
        raise ValueError("there are no examples: mark at least one object")
    labels = (
        table["label"].fillna("").astype(str) if "label" in table else pd.Series("", table.index)
    )
    unnamed = (labels == "") & ~boxes.reject
    if unnamed.any() and (labels[~boxes.reject] != "").any():
        raise ValueError(f"example {unnamed.argmax() + 1} has no label, but others have one")
    boxes["label"] = labels.mask(unnamed, DEFAULT_LABEL)
    boxes["index"] = _indices(table, frames)
    return boxes.sort_values("index", kind="stable")


def _indices(table: pd.DataFrame, frames: Frames) -> list[int]:
    if "frame" not in table and "file" not in table:
        raise ValueError("the examples need a column 'frame' or 'file'")
    numbers = table["frame"] if "frame" in table else pd.Series(np.nan, table.index)
    named = "file" in table and (frames.has_several_files or table["file"].nunique() > 1)
    if not named:
        if len(frames.recordings) > 1:
            raise ValueError("there are several recordings, so the examples need a column 'file'")
        return [_within(range(len(frames)), number, frames.name) for number in numbers]

    files: dict[str, list[int]] = {}
    for index in range(len(frames)):
        files.setdefault(frames.file_of(index), []).append(index)
    spans = {name: _find_file(str(name), files, frames) for name in table["file"].unique()}
    return [
        spans[name][0] if len(spans[name]) == 1 else _within(spans[name], number, name)
        for name, number in zip(table["file"], numbers, strict=True)
    ]


def _within(span: range | list[int], number: float, name: str) -> int:
    if pd.isna(number) and len(span) == 1:
        return span[0]
    if pd.isna(number):
        raise ValueError(f"{name} has {len(span)} frames, so each example needs a frame number")
    if not (number % 1 == 0 and 0 <= number < len(span)):
        raise ValueError(f"an example is in frame {number}, but {name} has 0 to {len(span) - 1}")
    return span[int(number)]


def _find_file(name: str, files: dict[str, list[int]], frames: Frames) -> list[int]:
    if name in files:
        return files[name]
    wanted = PureWindowsPath(name).name.lower()
    matches = [file for file in files if PurePath(file).name.lower() == wanted]
    if len(matches) != 1:
        problem = "may be any of several" if matches else "is not among those"
        raise ValueError(f"the examples' file {name!r} {problem} in {frames.name}")
    return files[matches[0]]
