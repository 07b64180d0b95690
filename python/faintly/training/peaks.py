"""A recipe's peaks in the marked frames, and what they say of it.

Only some objects are marked, so a peak that is not marked may be right. But the marks are a sample
of the objects: the share of them above a score is the share of all objects above it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import _core
from .._arrays import Array, Doubles
from .footage import Shot

_MOST_PEAKS = 3000


class Levels(NamedTuple):
    """What each shot's scores are measured against."""

    deviation: Doubles
    excess: Doubles
    """How much heavier than a Gaussian's the scores' lower tail is."""
    noise: Doubles
    contrast: Doubles
    usual: Doubles
    """The response expected of an object."""


@dataclass(frozen=True, eq=False)
class Peaks:
    """One row per peak, the highest of each shot first."""

    shot: Array
    x: Doubles
    y: Doubles
    z: Doubles
    rejected: Array
    of_example: Array
    """For each example, its peak's row, or -1."""
    levels: Levels

    def at_examples(self, values: Doubles) -> Doubles:
        return np.append(values, -np.inf)[self.of_example]

    def typical(self, unit: Doubles) -> float:
        """The examples' median response, in a unit that is given for each shot."""
        responses = (
            self.z
            * (self.levels.deviation / np.maximum(unit, 1e-9 * self.levels.deviation))[self.shot]
        )
        return float(np.median(np.maximum(self.at_examples(responses), 0)))

    def ranking(self, examples: Array | slice = slice(None)) -> "Ranking":
        heights = self.z * (self.levels.deviation / self.levels.contrast)[self.shot]
        return Ranking.of(heights, self.at_examples(heights)[examples])

    def ranking_by_z(self) -> "Ranking":
        return Ranking.of(self.z, self.at_examples(self.z))

    @property
    def share(self) -> Doubles:
        """Each peak's height over that expected of an object."""
        return self.z * (self.levels.deviation / np.maximum(self.levels.usual, 1e-300))[self.shot]

    @property
    def clarity(self) -> float:
        return self.typical(self.levels.noise)


def find_peaks(trial: _core.Trial, shots: Sequence[Shot], moving: bool) -> Peaks:
    return join([peaks_in(trial, shot, moving) for shot in shots])


def peaks_in(trial: _core.Trial, shot: Shot, moving: bool) -> Peaks:
    """Leaves the trial looking at the shot."""
    measured = trial.look(
        shot.pixels if shot.sensors is None else shot.sensors[..., None],
        shot.background if moving else None,
    )
    x, y, rise = trial.peaks(_MOST_PEAKS).T

    def near(boxes: Array) -> Array:
        distances = np.hypot(boxes[:, :1] - x, boxes[:, 1:2] - y)
        return np.asarray(distances < np.sqrt(boxes[:, 2:3] * boxes[:, 3:4]) / 2)

    own = np.array([row.argmax() if row.any() else -1 for row in near(shot.objects)], int)
    # A second peak on a marked object is certainly false.
    rejected = np.array(near(np.vstack([shot.rejects, shot.objects])).any(axis=0))
    rejected[own[own >= 0]] = False
    levels = Levels(*np.array(measured)[:, None])
    return Peaks(np.zeros(len(x), int), x, y, rise / levels.deviation, rejected, own, levels)


def join(parts: Sequence[Peaks]) -> Peaks:
    starts = np.cumsum([0, *(len(part.z) for part in parts)])
    return Peaks(
        np.repeat(np.arange(len(parts)), np.diff(starts)),
        **{
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("x", "y", "z", "rejected")
        },
        of_example=np.concatenate(
            [
                np.where(p.of_example < 0, -1, p.of_example + start)
                for p, start in zip(parts, starts, strict=False)
            ]
        ),
        levels=Levels(*np.hstack([part.levels for part in parts])),
    )


@dataclass(frozen=True, eq=False)
class Ranking:
    """For the examples from the best down, how many peaks score at least as high."""

    above: Doubles

    @classmethod
    def of(cls, scores: Doubles, at_examples: Doubles) -> "Ranking":
        lower = np.searchsorted(np.sort(scores), np.sort(at_examples)[::-1])
        found = np.isfinite(np.sort(at_examples)[::-1])
        return cls(np.where(found, np.maximum(len(scores) - lower, 1), np.inf))

    @property
    def objects(self) -> float:
        """About how many objects there are, marked or not. It errs high if the ranking is poor."""
        count = len(self.above)
        ranks = np.arange(1, count + 1)
        middle = slice(int(0.35 * count), int(0.8 * count) + 1)
        estimate = float(np.quantile(np.minimum(self.above * count / ranks, 1e12)[middle], 0.3))
        return max(estimate, count)

    def average_precision(self, objects: float) -> float:
        """What to expect, if there are so many objects."""
        count = len(self.above)
        # The allowance keeps the luck of the first few ranks from counting for much.
        hits = objects * (np.arange(1, count + 1) + 2) / count
        return float(np.mean(np.minimum(hits / (self.above + 2 * objects / count), 1)))


def merits(rankings: Sequence[Ranking]) -> list[float]:
    objects = min(ranking.objects for ranking in rankings)
    return [ranking.average_precision(objects) for ranking in rankings]
