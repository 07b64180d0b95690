"""A detector from silhouettes alone."""

import numpy as np

from .. import _core
from .._arrays import Doubles, as_real
from ..detector import Detector
from .geometry import centroid
from .reading import Shapes
from .shapes import polygons

Range = float | tuple[float, float]

# From one pose to the next, in pixels at the outline's usual distance from its centroid.
_POSE_STEP = 1.3
_THRESHOLD = 6.0
# An outline's peak is as sharp as a small object's, however large the shape, and so must its
# memory be.
_MEMORY_BOX = 16


def from_outlines(
    shapes: Shapes,
    *,
    size: float | None = None,
    angles: Range = 0,
    scales: Range = 1,
    mirror: bool = False,
    speed: float | None = None,
) -> Detector:
    """Makes a detector of objects with known outlines, whatever they look like inside.

    Args:
        shapes: A dict by name, a list, a folder, or one shape. A shape is a mask of either
            polarity, an (N, 2) polygon of x and y, or a file: an image, or a CSV of vertices.
        size: Each shape's longer side in the frames, in pixels. By default as it is given.
        angles: The least and the most that it is turned, in degrees anticlockwise, or one angle.
        scales: The least and the most that it is enlarged, or one scale.
        mirror: Look for mirror images too.
        speed: The most that objects usually move, in pixels per frame. By default 3.
    """
    first, last = _as_range(angles, "angles")
    least, most = _as_range(scales, "scales")
    if least <= 0:
        raise ValueError(f"scales must be above 0, not {least:g}")
    outlines = polygons(shapes, size)
    made, poses = [], 0
    for name, polygon in outlines.items():
        step = _POSE_STEP / (most * _radius(polygon))
        turns = _spaced(first, min(last, first + 360), np.degrees(step))
        turns = turns[:-1] if last - first >= 360 else turns
        sizes = _spaced(least, most, step * most)
        made.append(_core.Shape(name, polygon.round(4), turns.tolist(), sizes.tolist(), mirror))
        poses += len(turns) * len(sizes) * (2 if mirror else 1)

    target = _core.Target()
    target.outlines = _core.Outlines(made)
    target.label = next(iter(outlines)) if len(made) == 1 else f"{len(made)} outlines"
    target.width = target.height = _MEMORY_BOX
    if speed is not None:
        target.speed = speed
    target.score_map = _score_map(poses)
    return Detector(_core.Model([target]))


def _as_range(given: Range, name: str) -> tuple[float, float]:
    values = as_real(given, name, (0, 1)).astype(np.float64).ravel()
    if len(values) > 2 or not np.isfinite(values).all() or values[0] > values[-1]:
        raise ValueError(f"{name} must be one number, or the least and the most, not {given}")
    return float(values[0]), float(values[-1])


def _radius(polygon: Doubles) -> float:
    """The outline's root mean square distance from its centroid."""
    start = polygon - centroid(polygon)
    end = np.roll(start, -1, axis=0)
    squares = (start**2 + start * end + end**2).sum(axis=1) / 3
    return float(np.sqrt(np.average(squares, weights=np.hypot(*(end - start).T))))


def _spaced(low: float, high: float, step: float) -> Doubles:
    """An odd number of even steps, so that the range's middle is among them."""
    halves = min(np.ceil((high - low) / step / 2), 2**16)
    return np.linspace(low, high, 2 * int(halves) + 1).round(6)


def _score_map(poses: int) -> _core.ScoreMap:
    # The scorer charges for the number of poses as a faint object needs, which is too much here.
    threshold = _THRESHOLD - 0.07 * np.log(poses)
    return _core.ScoreMap([threshold, threshold + 1], [0, 3])
