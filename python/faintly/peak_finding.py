"""The maxima of a score plane."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _core
from ._arrays import as_frame, as_real, as_threads, as_whole


def peaks(
    plane: ArrayLike, threshold: float, radius: int = 4, *, threads: int | None = None
) -> pd.DataFrame:
    """The maxima that reach `threshold`, highest first, as columns x, y and score.

    A peak is the highest within `radius` pixels along each axis, and is placed between pixels by
    a parabola. A plateau gives one peak, at its middle.
    """
    radius = as_whole(radius, "radius")
    array = as_real(plane, "the plane", (2,))
    level = 0.0
    if not np.can_cast(array.dtype, np.float32):
        # Single precision would lose small differences on a large offset.
        level = _core.convert(as_frame(array), 1)[1]
        array = array - level
    rows = _core.peaks(array, threshold - level, radius, radius, as_threads(threads))
    found = pd.DataFrame(np.reshape(rows, (-1, 3)), columns=["x", "y", "score"])
    return found.assign(score=found.score + level)
