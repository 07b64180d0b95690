"""Where a peak's height alone makes it more probably an object than not."""

import numpy as np
from scipy import special

from .. import _core
from .._arrays import Doubles
from .peaks import Peaks

# Plain noise passes this strength about once in a thousand frames of 640x512.
NOISE_THRESHOLD = 5.6


def noise_score_map(threshold: float = NOISE_THRESHOLD) -> _core.ScoreMap:
    """In noise, the log odds are half the square of the strength, less a constant.

    They are tempered, since in real scenes a strong peak may be the wrong thing or in the wrong
    place, and a weak one may be an object that is half hidden.
    """
    strengths = np.array([0, 2, 3, 4, 5, NOISE_THRESHOLD, 6.5, 8, 11, 16, 24, 48])
    in_noise = (strengths**2 - NOISE_THRESHOLD**2) / 2
    scores = np.where(in_noise < 0, 0.55 * in_noise, 2 * np.arcsinh(in_noise / 6))
    return _core.ScoreMap((strengths * threshold / NOISE_THRESHOLD).tolist(), scores.tolist())


def by_height(peaks: Peaks) -> _core.Verifier:
    """A verifier that asks only for a height."""
    # The more the examples vary, the less a height says.
    low, high = np.log(np.quantile(np.maximum(peaks.at_examples(peaks.share), 0.05), [0.16, 0.84]))
    slope = float(np.clip(3 / max(high - low, 1e-3), 3, 12))
    bias = -slope * np.log(height_threshold(peaks, peaks.share))
    return _core.Verifier(bias, slope, 0, None, [], peaks.clarity)


def height_threshold(peaks: Peaks, heights: Doubles) -> float:
    """The lowest threshold that is nearly the best.

    Precision is unknown, but it is proportional to recall over the number of peaks, so recall
    squared over that number ranks thresholds as F1 roughly would. People mark what they can see,
    which is why lower is better.
    """
    examples = np.maximum(peaks.at_examples(heights), 0)
    usual = float(np.median(examples)) or NOISE_THRESHOLD * float(
        np.median(heights / peaks.z) if len(heights) else 1
    )
    floor = usual * NOISE_THRESHOLD / (peaks.typical(peaks.levels.deviation) or NOISE_THRESHOLD)
    levels = usual * np.geomspace(0.15, 2, 200)

    def count(values: Doubles) -> Doubles:
        # Blurred, so that the chance order of equal objects decides nothing.
        logs = np.log(values[values > levels[0] / 2])
        return np.asarray(special.ndtr((logs - np.log(levels)[:, None]) / blur).sum(axis=1))

    blur = 0.05 + 0.25 / np.sqrt(len(examples))
    found = count(examples)
    merit = (
        found**3
        / np.maximum(count(heights), 1)
        / np.maximum(found + count(heights[peaks.rejected]), 1)
    )
    if not merit.any():
        return floor
    lowest = float(levels[np.argmax(merit >= 0.85 * merit.max())])
    # False peaks are already rising there, so step up if that loses no examples.
    lowest = max(lowest, min(1.3 * lowest, 0.7 * float(np.quantile(examples, 0.1))))
    if not peaks.rejected.any():
        lowest = min(lowest, usual * (1 - 2 * blur))
    # Go below what noise allows only for examples that are below it themselves.
    return max(lowest, min(floor, float(np.quantile(examples, 0.1))))
