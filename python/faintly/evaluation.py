"""Scoring detections against the truth."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from ._arrays import Array, Doubles
from .matching import match

_FALSE_ALARM_COST = 0.5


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
    recognition: float
    """The share of the objects that were found and rightly named. NaN with no label in common."""
    conditional_recognition: float
    """The share that were rightly named, of the objects that were found under any name."""
    cost: float
    """Misses plus half the false alarms, per frame."""
    curve: pd.DataFrame = field(repr=False)
    """The counts and rates, with each score as the threshold. It holds the ROC curve, which is
    recall against false_alarms_per_frame."""

    def least_cost(self, false_alarm_cost: float = _FALSE_ALARM_COST) -> "pd.Series[float]":
        """The row of `curve` that costs least, if a miss costs 1.

        Its score is infinite if keeping nothing is cheapest.
        """
        if not 0 <= false_alarm_cost < np.inf:
            raise ValueError(f"a false alarm's cost must be 0 or more, not {false_alarm_cost}")
        nothing = _measures(_Tally(*np.zeros((5, 1))), self.hits + self.misses, self.frames)
        rows = pd.concat([pd.DataFrame({"score": np.inf, **nothing}), self.curve])
        costs = (rows.misses + false_alarm_cost * rows.false_alarms) / max(self.frames, 1)
        return rows.assign(cost=costs).iloc[int(costs.argmin())].rename(None)

    def recall_at(self, false_alarms_per_frame: float) -> float:
        """The best recall of a threshold with no more false alarms than this."""
        allowed = self.curve.recall[self.curve.false_alarms_per_frame <= false_alarms_per_frame]
        return float(np.max(allowed.to_numpy(), initial=0))

    def false_alarms_at(self, recall: float) -> float:
        """The fewest false alarms per frame of a threshold with this recall, or infinity."""
        enough = self.curve.false_alarms_per_frame[self.curve.recall >= recall]
        return float(np.min(enough.to_numpy(), initial=np.inf))

    def __str__(self) -> str:
        best = self.least_cost()
        recognition = [
            f"recognition             {self.recognition:.3f}",
            f"  of those found        {self.conditional_recognition:.3f}",
        ]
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
                *([] if np.isnan(self.recognition) else recognition),
                f"cost per frame          {self.cost:.3f}",
                f"  least                 {best.cost:.3f}, from a score of {best.score:.3g}",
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
    tally = _Tally(np.ones(len(found)), hit, squares, located, named)
    return _summarise(tally, scores, len(truth), count)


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


class _Tally(NamedTuple):
    """What detections add up to."""

    kept: Array
    hits: Array
    squared_errors: Array
    located: Array
    named: Array


def _summarise(each: _Tally, scores: Doubles, objects: int, frames: int) -> Evaluation:
    # Equal scores pass a threshold together.
    ends = np.flatnonzero(np.diff(scores, append=np.nan) != 0)
    running = _Tally(*(np.cumsum(values)[ends] for values in each))
    curve = pd.DataFrame({"score": scores[ends], **_measures(running, objects, frames)})
    overall = _measures(_Tally(*map(np.sum, each)), objects, frames)
    return Evaluation(
        frames=frames,
        average_precision=float(np.sum(np.diff(curve.recall, prepend=0) * curve.precision)),
        curve=curve,
        **{name: value.item() for name, value in overall.items()},
    )


def _measures(tally: _Tally, objects: int, frames: int) -> dict[str, Array]:
    kept, hits = tally.kept.astype(int), tally.hits.astype(int)
    with np.errstate(invalid="ignore"):
        return {
            "hits": hits,
            "misses": objects - hits,
            "false_alarms": kept - hits,
            "precision": hits / np.maximum(kept, 1),
            "recall": hits / max(objects, 1),
            "f1": 2 * hits / np.maximum(kept + objects, 1),
            "false_alarms_per_frame": (kept - hits) / max(frames, 1),
            "position_error": np.sqrt(tally.squared_errors / hits),
            "recognition": tally.named / max(objects, 1),
            "conditional_recognition": tally.named / tally.located,
            "cost": (objects - hits + _FALSE_ALARM_COST * (kept - hits)) / max(frames, 1),
        }
