"""How fast the examples move."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._arrays import Array, Doubles
from ..correlation import correlate
from ..filter import Filter
from .chips import binned, cut
from .footage import Shot


def usual_speed(shots: Sequence[Shot], target: _core.Target) -> float:
    """The most that is usual. Too few steps, as from unrelated stills, give the default."""
    binning, steps = target.binning, []
    template = Filter(target.still.appearances[0].filter.weights)
    for shot in shots:
        if shot.following is not None:
            pair = binned(shot.pixels, binning), binned(shot.following, binning)
            places = (shot.objects[:8, :2] + 0.5) / binning - 0.5
            steps += [binning * _step(*pair, x, y, template) for x, y in places.tolist()]
    seen = [step for step in steps if not np.isnan(step)]
    if len(seen) < max(3, len(steps) / 2):
        return _core.Target().speed
    return max(1.15 * float(np.quantile(seen, 0.8)), 1.0)


def _step(frame: Array, following: Array, x: float, y: float, template: Filter) -> float:
    """How far the object at (x, y) is in the next frame, or NaN if it is not to be seen there."""
    if frame.shape != following.shape:
        return np.nan
    reach = max(min(template.shape), 16)
    shape = (template.shape[0] + 2 * reach, template.shape[1] + 2 * reach)

    def peaks_near(image: Array) -> Doubles:
        response = correlate(cut(image, x, y, shape), template, threads=1)
        middle = response[shape[0] // 2 - reach :, shape[1] // 2 - reach :]
        peaks = _core.peaks(middle[: 2 * reach + 1, : 2 * reach + 1], 0, 2, 2, 1)
        return np.array(np.reshape(peaks, (-1, 3)) - (reach, reach, 0), np.float64)

    before, after = peaks_near(frame), peaks_near(following)
    marked = before[np.hypot(before[:, 0], before[:, 1]) <= reach / 4]
    if not len(marked):
        return np.nan
    alike = after[after[:, 2] >= 0.6 * marked[0, 2]]
    return float(np.hypot(*(alike[:, :2] - marked[0, :2]).T).min()) if len(alike) else np.nan
