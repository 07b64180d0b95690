"""The marked frames, with what training needs of their neighbours."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from .. import _core
from .._arrays import Array, Doubles, Floats, as_frame, as_sensors
from ..io.frames import Frames

_MOST_FRAMES, _MOST_PIXELS = 100, 50e6
_RUN_UP = 40  # Frames from which a background is made.
_FOLLOWED = 16  # Frames whose next one is kept, to measure speeds.


@dataclass(frozen=True, eq=False)
class Shot:
    """One marked frame."""

    pixels: Floats
    objects: Floats
    """(N, 4): x, y, width and height of each example."""
    rejects: Floats
    """The same for the counter-examples."""
    background: Floats | None = None
    following: Floats | None = None
    sensors: Doubles | None = None
    """(sensors, H, W) with their offsets, for the classic designs. `pixels` is the first."""

    def layers(self) -> Array:
        return self.pixels[None] if self.sensors is None else self.sensors

    def change(self) -> Floats:
        return self.pixels if self.background is None else self.pixels - self.background


def gather(
    frames: Frames, marks: pd.DataFrame, threads: int, channel_axis: int | None, sensors: bool
) -> list[Shot]:
    """Of very many marked frames, an even spread is kept."""

    side = float(marks[["width", "height"]][~marks.reject].median().min())

    # The background has just read each marked frame, and going back restarts a video's decoding.
    @lru_cache(maxsize=2)
    def grey(index: int) -> Floats:
        return _core.prepared(as_frame(frames[index], f"frame {index}", channel_axis), side)

    first = grey(int(marks["index"].iloc[0]))
    most = int(np.clip(_MOST_PIXELS / first.size, 24, _MOST_FRAMES))
    with_objects = spread_over(marks["index"][~marks.reject].unique().tolist(), most)
    with_rejects = spread_over(marks["index"][marks.reject].unique().tolist(), most // 2)
    indices = sorted({*with_objects, *with_rejects})
    followed = spread_over(with_objects, _FOLLOWED)
    boxes = marks[["x", "y", "width", "height"]].to_numpy(np.float32)
    marked, reject = marks["index"].to_numpy(), marks["reject"].to_numpy()

    shots = []
    for index, background in _backgrounds(grey, len(frames), indices, threads):
        pixels = grey(index)
        for box in boxes[marked == index]:
            _check_box(box, pixels, index)
        wanted = background is not None and index in followed and index + 1 < len(frames)
        shots.append(
            Shot(
                pixels,
                boxes[(marked == index) & ~reject],
                boxes[(marked == index) & reject],
                background,
                grey(index + 1) if wanted else None,
                as_sensors(frames[index], channel_axis=channel_axis) if sensors else None,
            )
        )
    return shots


def spread_over(values: list[int], count: int) -> list[int]:
    places = np.linspace(0, len(values) - 1, min(count, len(values)))
    return [values[round(place)] for place in places]


def _backgrounds(
    frame: Callable[[int], Array], count: int, indices: list[int], threads: int
) -> Iterator[tuple[int, Floats | None]]:
    """The background that a detector would have at each of these frames, in ascending order."""
    tracker, fed, failures = _core.BackgroundTracker(threads), -_RUN_UP - 1, 0
    for index in indices:
        if failures >= 3:  # These are stills.
            yield index, None
            continue
        if index - fed > _RUN_UP:
            tracker, fed = _core.BackgroundTracker(threads), max(index - _RUN_UP, 0) - 1
            # Too near the start, the frames that follow stand in for earlier ones.
            later = range(1, min(_RUN_UP, count) if index < _RUN_UP // 2 else 0)
            for image in reversed([frame(position) for position in later]):
                tracker.add(image)
        for position in range(fed + 1, index + 1):
            tracker.add(frame(position))
        fed, background = index, tracker.background()
        failures = failures + 1 if background is None else -len(indices)
        yield index, background


def _check_box(box: Floats, frame: Floats, index: int) -> None:
    x, y, width, height = box
    rows, columns = frame.shape
    if (
        abs(x - (columns - 1) / 2) > (columns + width / 2) / 2
        or abs(y - (rows - 1) / 2) > (rows + height / 2) / 2
    ):
        raise ValueError(
            f"the example at x={x:g}, y={y:g} is outside frame {index}, which is {columns}x{rows}"
        )
    if width > columns or height > rows:
        raise ValueError(
            f"the example's box, {width:g}x{height:g}, is larger than the frame, {columns}x{rows}"
        )
