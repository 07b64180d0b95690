"""`evaluate`: from two tables to what each detection counts for."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .._arrays import Doubles
from .matching import match
from .result import Evaluation, Tally, add_up


def evaluate(
    found: pd.DataFrame,
    truth: pd.DataFrame,
    radius: float | None = None,
    *,
    frames: Iterable[int] | Iterable[str] | None = None,
    match_labels: bool = True,
) -> Evaluation:
    """Matches detections to objects one to one, the higher scores first, and counts.

    Args:
        found: The columns x, y, and frame or file. Without score, all rank equally.
        truth: The same, for every object in the frames that are scored.
        radius: How far a hit may be from an object's centre, in pixels. By default half the
            geometric mean of each true box's sides.
        frames: The frame numbers, or names of stills, to score. By default all from the first to
            the last that either table names.
        match_labels: A hit needs the object's label, if the tables have any label in common.
            If not, a wrong name lowers only the recognition, as in Liu and Haralick's measures.
    """
    found, truth = pd.DataFrame(found), pd.DataFrame(truth)
    if "reject" in truth:
        truth = truth[~truth["reject"].astype(bool)]
    keys = _frame_keys(found, truth)
    if frames is None:
        count = _count_frames(pd.concat([found[keys], truth[keys]]))
    else:
        chosen = set(frames)
        found, truth = (table[table[keys[-1]].isin(chosen)] for table in (found, truth))
        files = pd.concat([found.file, truth.file]).nunique() if len(keys) == 2 else 1
        count = len(chosen) * max(files, 1)

    scores = found["score"].to_numpy(float) if "score" in found else np.zeros(len(found))
    order = np.argsort(-scores, kind="stable")
    found, scores = found.iloc[order], scores[order]
    radii = _radii(truth, radius)
    partners = match(found, truth, keys, radii)
    located, named = partners >= 0, np.full(len(found), np.nan)
    labelled = "label" in found and "label" in truth
    if labelled and set(found.label.astype(str)) & set(truth.label.astype(str)):
        found, truth = found.astype({"label": str}), truth.astype({"label": str})
        named = located & (found.label.to_numpy() == truth.label.to_numpy()[partners])
        if match_labels:
            partners = match(found, truth, [*keys, "label"], radii)
    hit = partners >= 0
    squares = np.zeros(len(found))
    ours, theirs = (table[["x", "y"]].to_numpy(float) for table in (found, truth))
    squares[hit] = np.sum((ours[hit] - theirs[partners[hit]]) ** 2, axis=1)
    tally = Tally(np.ones(len(found)), hit, squares, located, named)
    return add_up(tally, scores, len(truth), count)


def _frame_keys(found: pd.DataFrame, truth: pd.DataFrame) -> list[str]:
    for name, table in (("detections", found), ("truth", truth)):
        if "x" not in table or "y" not in table:
            raise ValueError(f"the {name} table needs the columns x and y")
        if not np.isfinite(table[["x", "y"]].to_numpy(float)).all():
            raise ValueError(f"the {name} table has a position that is not a number")
    keys = [key for key in ("file", "frame") if key in found and key in truth]
    if not keys:
        raise ValueError("the detections and the truth need a column 'frame' or 'file' in common")
    if "file" in keys and len(found) and len(truth) and set(found.file).isdisjoint(truth.file):
        raise ValueError(
            f"the tables name different files: {found.file.iloc[0]!r} and {truth.file.iloc[0]!r}"
        )
    if len(keys) == 2 and _one_file_per_frame(found) and _one_file_per_frame(truth):
        both = pd.concat([found[keys], truth[keys]])
        if both.groupby("file").frame.nunique().le(1).all() and _one_file_per_frame(both):
            return ["frame"]
    return keys


def _one_file_per_frame(table: pd.DataFrame) -> bool:
    return bool(table.groupby("frame").file.nunique().le(1).all())


def _count_frames(places: pd.DataFrame) -> int:
    if "frame" not in places:
        return int(places.file.nunique())
    frames = places.groupby(places.file if "file" in places else np.zeros(len(places))).frame
    return int((frames.max() - frames.min() + 1).sum())


def _radii(truth: pd.DataFrame, radius: float | None) -> Doubles:
    if radius is None:
        if "width" not in truth or "height" not in truth:
            raise ValueError("the truth has no width and height, so give a radius")
        radii: Doubles = np.sqrt(truth.width.to_numpy(float) * truth.height.to_numpy(float)) / 2
        return radii
    if not 0 < radius < np.inf:
        raise ValueError(f"the radius must be above 0, not {radius}")
    return np.full(len(truth), float(radius))
