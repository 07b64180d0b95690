"""The measures of a run, at every threshold."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._arrays import Array, Doubles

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
        nothing = _measures(Tally(*np.zeros((5, 1))), self.hits + self.misses, self.frames)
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


class Tally(NamedTuple):
    """What detections add up to."""

    kept: Array
    hits: Array
    squared_errors: Array
    located: Array
    named: Array


def add_up(each: Tally, scores: Doubles, objects: int, frames: int) -> Evaluation:
    # Equal scores pass a threshold together.
    ends = np.flatnonzero(np.diff(scores, append=np.nan) != 0)
    running = Tally(*(np.cumsum(values)[ends] for values in each))
    curve = pd.DataFrame({"score": scores[ends], **_measures(running, objects, frames)})
    overall = _measures(Tally(*map(np.sum, each)), objects, frames)
    return Evaluation(
        frames=frames,
        average_precision=float(np.sum(np.diff(curve.recall, prepend=0) * curve.precision)),
        curve=curve,
        **{name: value.item() for name, value in overall.items()},
    )


def _measures(tally: Tally, objects: int, frames: int) -> dict[str, Array]:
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
