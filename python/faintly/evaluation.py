"""Scoring detections against the truth."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ._arrays import Array, Doubles
from .matching import match


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How well a run did. The rates are those of all the detections that were given."""

    frames: int
    hits: int
    misses: int
    false_alarms: int
    precision: float
    recall: float
    f1: float
    false_alarms_per_frame: float
    average_precision: float
    """The area under precision against recall, with no interpolation."""
    position_error: float
    """The hits' root mean square distance from the truth, in pixels."""
    curve: pd.DataFrame = field(repr=False)
    """precision, recall, f1 and false_alarms_per_frame with each score as the threshold."""

    def recall_at(self, false_alarms_per_frame: float) -> float:
        """The best recall of a threshold with no more false alarms than this."""
        allowed = self.curve.recall[self.curve.false_alarms_per_frame <= false_alarms_per_frame]
        return float(np.max(allowed.to_numpy(), initial=0))

    def false_alarms_at(self, recall: float) -> float:
        """The fewest false alarms per frame of a threshold with this recall, or infinity."""
        enough = self.curve.false_alarms_per_frame[self.curve.recall >= recall]
        return float(np.min(enough.to_numpy(), initial=np.inf))

    def __str__(self) -> str:
        return "\n".join(
            [
                f"frames                  {self.frames}",
                f"hits                    {self.hits}",
                f"misses                  {self.misses}",
                f"false alarms            {self.false_alarms}",
                f"precision               {self.precision:.3f}",
                f"recall                  {self.recall:.3f}",
                f"F1                      {self.f1:.3f}",
                f"false alarms per frame  {self.false_alarms_per_frame:.3f}",
                f"average precision       {self.average_precision:.3f}",
                f"position error (RMS)    {self.position_error:.2f} px",
            ]
        )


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
    labelled = "label" in found and "label" in truth
    if match_labels and labelled and set(found.label.astype(str)) & set(truth.label.astype(str)):
        found, truth = found.astype({"label": str}), truth.astype({"label": str})
        keys = [*keys, "label"]
    partners = match(found, truth, keys, _radii(truth, radius))
    return _summarise(found, truth, partners, scores, count)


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


def _summarise(
    found: pd.DataFrame, truth: pd.DataFrame, partners: Array, scores: Doubles, frames: int
) -> Evaluation:
    hit = partners >= 0
    # Equal scores pass a threshold together.
    kept = np.flatnonzero(np.diff(scores, append=np.nan) != 0) + 1
    hits = np.cumsum(hit)[kept - 1]
    curve = pd.DataFrame({"score": scores[kept - 1], **_rates(hits, kept, len(truth), frames)})
    total = int(hit.sum())
    rates = _rates(np.array(total), np.array(len(found)), len(truth), frames)
    errors = (
        found[["x", "y"]].to_numpy(float)[hit] - truth[["x", "y"]].to_numpy(float)[partners[hit]]
    )
    return Evaluation(
        frames=frames,
        hits=total,
        misses=len(truth) - total,
        false_alarms=len(found) - total,
        average_precision=float(np.sum(np.diff(curve.recall, prepend=0) * curve.precision)),
        position_error=float(np.sqrt(np.sum(errors**2) / total)) if total else np.nan,
        curve=curve,
        **{name: float(rate) for name, rate in rates.items()},
    )


def _rates(hits: Array, kept: Array, objects: int, frames: int) -> dict[str, Array]:
    return {
        "precision": hits / np.maximum(kept, 1),
        "recall": hits / max(objects, 1),
        "f1": 2 * hits / np.maximum(kept + objects, 1),
        "false_alarms_per_frame": (kept - hits) / max(frames, 1),
    }
