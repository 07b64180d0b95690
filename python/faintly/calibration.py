"""Two ways from score planes to the log likelihood ratios that `Accumulator` takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Doubles, Floats, as_real, as_threads

if TYPE_CHECKING:
    import pandas as pd


class Calibrator:
    """Calibrates the successive score planes of one filter from themselves, with no labels.

    After each update, `calibration` holds the centre and deviation of the scores, the height
    assumed of an object, and the weight, `memory`, that other frames deserve.
    """

    def __init__(self, *, threads: int | None = None) -> None:
        self._threads = as_threads(threads)
        self._core = _core.Calibrator(_core.Recipe([]).clutter_gain, self._threads)
        self.calibration: _core.Calibration | None = None

    def update(self, scores: ArrayLike) -> Floats:
        """The log likelihood ratios of the next (H, W) plane."""
        plane = as_real(scores, "the scores", (2,))
        ratios, self.calibration = self._core.update(plane, self._threads)
        return ratios.reshape(plane.shape)

    def reset(self) -> None:
        self._core.reset()
        self.calibration = None


@dataclass(frozen=True, eq=False)
class ScoreDistributions:
    """Normal distributions of the scores of N filters. Filter j belongs to subclass j.

    Args:
        means, deviations: (N, 1 + N). Row j is filter j: on empty ground, then on each subclass.
        joint: Multiply the ratios of all filters, as if they were independent. Similar filters
            then count the same evidence several times, so by default a subclass has its own
            filter's ratio alone.
    """

    means: Doubles
    deviations: Doubles
    joint: bool = False

    @classmethod
    def fit(
        cls,
        scores: Iterable[ArrayLike],
        truth: "pd.DataFrame",
        *,
        radius: int = 6,
        joint: bool = False,
    ) -> Self:
        """Fits them to the (N, H, W) scores of frames in which every object is marked.

        `truth` has the columns frame, x, y and, if N > 1, subclass, which counts from 0. Pixels
        further than `radius` from every object are empty ground.
        """
        if absent := {"frame", "x", "y"} - set(truth.columns):
            raise ValueError(f"the truth lacks the columns {sorted(absent)}")
        marks = truth if "subclass" in truth else truth.assign(subclass=0)
        by_frame = dict(iter(marks.groupby("frame")))
        moments: Doubles | None = None
        for index, frame_scores in enumerate(scores):
            planes = as_real(frame_scores, "the scores", (2, 3)).astype(np.float64)
            planes = planes.reshape(-1, *planes.shape[-2:])
            here = _class_moments(planes, by_frame.pop(index, marks.iloc[:0]), radius)
            moments = here if moments is None else moments + here
        if by_frame or moments is None:
            raise ValueError(f"there are no scores for frame {next(iter(by_frame), 0)!s}")
        count, total, squares = moments
        if (scarce := np.flatnonzero(count.min(axis=0) < 2)).size:
            name = f"subclass {scarce[0] - 1}" if scarce[0] else "empty ground"
            raise ValueError(f"{name} needs at least two scores to fit a distribution")
        means = total / count
        return cls(means, np.sqrt(np.maximum(squares - total * means, 0) / (count - 1)), joint)

    def log_ratios(self, scores: ArrayLike, *, threads: int | None = None) -> Floats:
        """(N, H, W) in and out. A ratio that would turn back in one tail is held there."""
        array = as_real(scores, "the scores", (2, 3))
        normals = [
            [_core.Normal(*pair) for pair in zip(*row, strict=True)]
            for row in zip(self.means, self.deviations, strict=True)
        ]
        return _core.fitted_log_ratios(
            array.reshape(-1, *array.shape[-2:]),
            [row[0] for row in normals],
            [row[1:] for row in normals],
            self.joint,
            as_threads(threads),
        ).reshape(array.shape)


def _class_moments(planes: Doubles, marks: "pd.DataFrame", radius: int) -> Doubles:
    """The count, sum and sum of squares of each filter's scores on each class: (3, N, 1 + N)."""
    count, rows, columns = planes.shape
    classes = np.zeros((rows, columns), int)
    places = np.rint(marks[["x", "y", "subclass"]].to_numpy(float)).astype(int)
    for x, y, subclass in places:
        if not (0 <= x < columns and 0 <= y < rows and 0 <= subclass < count):
            raise ValueError(
                f"the object at x={x}, y={y} of subclass {subclass} is outside the "
                f"{count} score planes of {columns}x{rows}"
            )
        classes[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1] = -1
    classes[places[:, 1], places[:, 0]] = places[:, 2] + 1
    moments = np.zeros((3, count, count + 1))
    for index, plane in enumerate(planes):
        used = (classes >= 0) & np.isfinite(plane)
        for power in range(3):
            moments[power, index] = np.bincount(classes[used], plane[used] ** power, count + 1)
    return moments
