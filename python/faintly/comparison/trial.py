"""The parts of the data on which designs are made, tuned and scored."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from .._arrays import Array, Doubles, as_grey
from ..correlation import ncc
from ..evaluation import Evaluation, evaluate
from ..io.frames import Frames
from ..peak_finding import peaks
from ..training.chips import cut_with_level, design_shape

Scan = Callable[[Array], Array]
"""From a frame to its score plane."""
Split = tuple[Sequence[int], Sequence[int], Sequence[int]]

_MOST_FRAMES = (40, 16, 64)
_BLOCKS = 8


def split_in_order(indices: list[int]) -> Split:
    """Stretches that follow one another, since neighbouring frames are alike."""
    if len(indices) < 4:
        raise ValueError(f"a comparison needs objects in 4 frames or more, not {len(indices)}")
    half = len(indices) // 2
    third = max(2 * half // 3, 1)
    parts = indices[:third], indices[third:half], indices[half:]
    design, tune, test = (
        part[:: -(-len(part) // most)] for part, most in zip(parts, _MOST_FRAMES, strict=True)
    )
    return design, tune, test


class Trial:
    """One label's objects, with chips from the frames that are set aside for design."""

    def __init__(
        self, frames: Frames, marks: pd.DataFrame, split: Split, examples: int, seed: int
    ) -> None:
        self.frames = frames
        self.truth = marks[["index", "x", "y", "width", "height"]].rename(
            columns={"index": "frame"}
        )
        self.design, self.tune, self.test = split
        if len(set().union(*split)) < sum(map(len, split)):
            raise ValueError("a frame is in the split twice, which would flatter the designs")
        for part, name in zip(split, ("design", "tune", "score"), strict=True):
            if not self.truth.frame.isin(part).any():
                raise ValueError(f"there is no object in the frames to {name} on")
        known = self.truth[self.truth.frame.isin(self.design)]
        chosen = known.sample(min(examples, len(known)), random_state=seed).sort_values("frame")
        width, height = chosen.width.median(), chosen.height.median()
        self.shape = design_shape(
            width, height, as_grey(self.frames[int(chosen.frame.iloc[0])]).shape
        )
        self.radius = max(round(0.4 * min(width, height)), 2)
        self.top = 20 + 2 * int(self.truth.frame.value_counts().max())
        self.chips = self._cut(chosen)
        self.false_chips = self._cut(self._hardest(2 * examples, max(width, height) / 2))

    def _cut(self, places: pd.DataFrame) -> Doubles:
        chips = []
        for index in places.frame.unique():
            frame = as_grey(self.frames[index])
            for x, y in places.loc[places.frame == index, ["x", "y"]].to_numpy():
                if not (-1 < x < frame.shape[1] and -1 < y < frame.shape[0]):
                    raise ValueError(f"the object at x={x:g}, y={y:g} is outside frame {index}")
                chips.append(cut_with_level(frame, x, y, self.shape))
        return np.reshape(chips, (-1, *self.shape))

    def _hardest(self, count: int, clearance: float) -> pd.DataFrame:
        """Where the mean chip is most wrong."""
        mean = self.chips.mean(axis=0)
        found = self.find(lambda frame: ncc(frame, mean), {i: self.frames[i] for i in self.design})
        pairs = found.reset_index().merge(self.truth, on="frame", suffixes=("", "_true"))
        near = np.hypot(pairs.x - pairs.x_true, pairs.y - pairs.y_true) < clearance
        return found.drop(index=pairs["index"][near].unique()).nlargest(count, "score")

    def find(self, scan: Scan, images: dict[int, Array]) -> pd.DataFrame:
        """Each frame's best peaks."""
        rows = []
        for index, image in images.items():
            plane = scan(image)
            level = float(np.quantile(plane[::4, ::4], 0.9))
            best = peaks(plane, level, self.radius).to_numpy()[: self.top]
            rows.append(np.column_stack([np.full(len(best), index), best]))
        table = pd.DataFrame(np.vstack(rows), columns=["frame", "x", "y", "score"])
        return table.astype({"frame": int})

    def evaluate(
        self, found: pd.DataFrame, part: Sequence[int], radius: float | None
    ) -> Evaluation:
        return evaluate(found, self.truth, radius, frames=part)

    def standard_error(self, found: pd.DataFrame, radius: float | None) -> float:
        """Of the average precision, by leaving out each stretch of the scored frames in turn."""
        blocks = np.array_split(np.array(self.test), min(_BLOCKS, len(self.test)))
        if len(blocks) < 2:
            return np.nan
        rests = [np.setdiff1d(self.test, block).tolist() for block in blocks]
        values = [self.evaluate(found, rest, radius).average_precision for rest in rests]
        return float(np.sqrt((len(blocks) - 1) * np.var(values)))
