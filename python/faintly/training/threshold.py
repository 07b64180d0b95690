"""Where a peak starts to be more probably an object than not."""

import numpy as np
import pandas as pd

from .. import _core
from .._arrays import Doubles
from ..detector import Detector

# Plain noise passes this strength about once in a thousand frames of 640x512.
NOISE_THRESHOLD = 5.6
_WEAKEST = 3.0


def fit_score_map(
    target: _core.Target, frames: dict[int, Doubles], marks: pd.DataFrame, threads: int | None
) -> _core.ScoreMap:
    """Sets the threshold from the peaks of marked frames, whose other objects may be unmarked."""
    target.score_map = _core.ScoreMap([_WEAKEST, _WEAKEST + 1], [0, 1])
    results = Detector(_core.Model([target])).stream(frames.values(), stills=True, threads=threads)
    peaks, at_marks = [], []
    for index, found in zip(frames, results, strict=True):
        strengths = found["score"] + _WEAKEST
        here = marks[marks["index"] == index]
        distances = np.maximum(
            np.abs(here.x.to_numpy()[:, None] - found["x"]) / target.width,
            np.abs(here.y.to_numpy()[:, None] - found["y"]) / target.height,
        )
        peaks.append(strengths)
        at_marks.append(np.max(strengths * (distances <= 0.5), axis=1, initial=0))
    strength = np.concatenate(at_marks)
    rejected = marks[marks["index"].isin(list(frames))].reject.to_numpy()
    examples = strength[~rejected]
    threshold = _threshold(examples, np.concatenate(peaks), strength[rejected])

    # In noise the log odds are half the square of the strength. Varied objects flatten them.
    spread = max(1.0, float(np.std(examples[examples > 0])) / 1.5 if examples.any() else 1.0)
    knots = np.array([0, 0.4, 0.7, 0.85, 1, 1.15, 1.4, 2, 3]) * threshold
    slope = NOISE_THRESHOLD**2 / 2 / spread**2
    return _core.ScoreMap(knots.tolist(), (slope * ((knots / threshold) ** 2 - 1)).tolist())


def _threshold(examples: Doubles, peaks: Doubles, counter_examples: Doubles) -> float:
    """The lowest threshold that is nearly the best.

    Precision is unknown, but it is proportional to recall over the number of peaks, so recall
    squared over that number ranks thresholds as F1 roughly would. People mark what they can see,
    which is why lower is better.
    """
    levels = np.geomspace(_WEAKEST, max(peaks.max(initial=0), NOISE_THRESHOLD), 200)

    def count(values: Doubles) -> Doubles:
        return np.array(len(values) - np.searchsorted(np.sort(values), levels), np.float64)

    found = count(examples)
    merit = (
        found**2
        / np.maximum(count(peaks), 1)
        * found
        / np.maximum(found + count(counter_examples), 1)
    )
    if not merit.any():
        return NOISE_THRESHOLD
    lowest = float(levels[np.argmax(merit >= 0.85 * merit.max())])
    # Go below what noise allows only for examples that are below it themselves.
    return max(lowest, min(NOISE_THRESHOLD, max(float(np.quantile(examples, 0.25)), 4.5)))
