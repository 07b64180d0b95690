"""The second look: a kernel classifier, fitted against the scene's hardest false peaks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from .. import _core
from .._arrays import Array, Doubles, Floats
from .footage import Shot
from .odds import calibration
from .peaks import Ranking, peaks_in

_CENTRES = 160
_COPIES = 8  # Of each example: mirrored, moved and resized.
_NEAR_MISSES = 4  # Of each example: beside it, and so false.
_FOLDS = 4
_UNMARKED = 4000
_PENALTY = 0.3
_ADOPTED = 0.5  # The weight of an unmarked peak that is taken for an object.
_HEIGHT_SCALE = 0.15  # Beside the kernel's values.


@dataclass(frozen=True, eq=False)
class _Sample:
    """The patches of the marked frames."""

    features: Floats
    log_z: Doubles
    shot: Array
    example: Array
    """The example that a patch shows, or -1."""
    peak: Array
    """Whether a patch is a peak, as opposed to an example's copy."""
    rejected: Array


def fit_verifier(
    trial: _core.Trial, shots: Sequence[Shot], moving: bool, objects: float, clarity: float
) -> tuple[_core.Verifier, Ranking]:
    """The verifier, and how it ranks the examples that it was not fitted to."""
    random = np.random.default_rng(0)
    count = max(min(_UNMARKED, 150 * len(shots)), min(3 * objects, 1.2 * _UNMARKED))
    sample = _sample(trial, shots, moving, int(count / len(shots)), random)
    basis = _Basis(sample, random)
    design, marked, folds = basis.expand(sample), sample.example >= 0, _folds(sample, len(shots))

    held_out = sample.log_z.copy()
    solution = np.zeros(design.shape[1], np.float32)
    for turn in range(3):
        weights = _weights(sample, held_out)
        # Once looks have had their say, the best unmarked peaks serve as further examples.
        adopted = (weights < 0.15) & (turn > 0)
        labels, weights = marked | adopted, np.where(adopted, _ADOPTED, weights)
        solution = _logistic(design, labels, weights, solution, 3)
        for fold in range(_FOLDS):
            fitted = _logistic(design, labels, weights * (folds != fold), solution, 2)
            held_out[folds == fold] = design[folds == fold] @ fitted

    scores, at_examples = _scores(sample, held_out)
    gain, bias = calibration(scores, at_examples)
    return basis.verifier(gain * solution, bias, clarity), Ranking.of(scores, at_examples)


def _sample(
    trial: _core.Trial, shots: Sequence[Shot], moving: bool, count: int, random: np.random.Generator
) -> _Sample:
    parts, first = [], 0
    for index, shot in enumerate(shots):
        peaks = peaks_in(trial, shot, moving)
        example = np.full(len(peaks.z) + 1, -1)
        example[peaks.of_example] = first + np.arange(len(shot.objects))
        example = example[:-1]
        kept = (np.arange(len(peaks.z)) < count) | (example >= 0) | peaks.rejected

        copied = np.repeat(np.arange(len(shot.objects)), _COPIES - 1)
        missed = np.repeat(np.arange(len(shot.objects)), _NEAR_MISSES)
        patches = np.vstack(
            [
                np.column_stack([peaks.x, peaks.y, np.ones(len(kept))])[kept],
                _copies(shot.objects[copied], random),
                _near_misses(shot.objects[missed], random),
            ]
        )
        if len(patches):
            heights = np.maximum(peaks.at_examples(peaks.share), 0.2)
            z = np.concatenate([peaks.share[kept], heights[copied], 0.7 * heights[missed]])
            parts.append(
                (
                    trial.features(patches),
                    np.log(z),
                    np.full(len(z), index),
                    np.concatenate([example[kept], first + copied, np.full(len(missed), -1)]),
                    np.arange(len(z)) < kept.sum(),
                    np.concatenate(
                        [
                            peaks.rejected[kept],
                            np.zeros(len(copied), bool),
                            np.ones(len(missed), bool),
                        ]
                    ),
                )
            )
        first += len(shot.objects)
    return _Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _copies(boxes: Floats, random: np.random.Generator) -> Doubles:
    """x, y and zoom of a patch on each box: moved, resized, and every other one mirrored."""
    places = boxes[:, :2] + 0.06 * boxes[:, 2:] * random.standard_normal((len(boxes), 2))
    zooms = np.exp(0.15 * random.standard_normal(len(boxes))) * (-1) ** np.arange(len(boxes))
    return np.column_stack([places, zooms])


def _near_misses(boxes: Floats, random: np.random.Generator) -> Doubles:
    turn = random.uniform(0, 2 * np.pi, len(boxes))
    reach = np.sqrt(boxes[:, 2] * boxes[:, 3]) * random.uniform(0.55, 0.9, len(boxes))
    beside = boxes[:, :2] + reach[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    return np.column_stack([beside, np.ones(len(boxes))])


def _folds(sample: _Sample, shots: int) -> Array:
    """Whole frames are held out where there are enough, since a frame's objects are alike."""
    if shots >= _FOLDS:
        return sample.shot % _FOLDS
    return np.where(sample.example >= 0, sample.example, np.arange(len(sample.shot))) % _FOLDS


def _scores(sample: _Sample, values: Doubles) -> tuple[Doubles, Doubles]:
    """The values of the peaks, and those of the examples' peaks."""
    at_examples = np.full(sample.example.max() + 1, -np.inf)
    found = sample.peak & (sample.example >= 0)
    at_examples[sample.example[found]] = values[found]
    return values[sample.peak], at_examples


def _weights(sample: _Sample, values: Doubles) -> Doubles:
    """Unmarked peaks count as clutter, but for as many of the best as seem to be objects."""
    scores, at_examples = _scores(sample, values)
    unmarked = (sample.example < 0) & ~sample.rejected
    objects = max(1.1 * Ranking.of(scores, at_examples).objects - len(at_examples), 1e-3)
    objects = min(objects, 0.5 * unmarked.sum() + 1e-3)
    odds = (np.argsort(np.argsort(-values[unmarked])) / objects) ** 4
    weights = np.where(sample.rejected & sample.peak, 2.0, 3 / _COPIES)
    weights[unmarked] = odds / (1 + odds)
    return weights


def _logistic(design: Floats, marked: Array, weights: Doubles, start: Floats, steps: int) -> Floats:
    """Newton's method on the penalised likelihood."""
    solution = start
    for _ in range(steps):
        chance = special.expit(design @ solution)
        scaled = (
            design
            * np.sqrt(weights * np.maximum(chance * (1 - chance), 0.01)).astype(np.float32)[:, None]
        )
        curvature = scaled.T @ scaled + _PENALTY * np.eye(len(solution))
        slope = design.T @ (weights * (marked - chance)).astype(np.float32) - _PENALTY * solution
        solution = solution + linalg.solve(curvature, slope, assume_a="pos").astype(np.float32)
    return solution


class _Basis:
    """Kernel values at a few patches, whitened so that a plain penalty is the kernel's own."""

    def __init__(self, sample: _Sample, random: np.random.Generator) -> None:
        features, marked = sample.features, sample.example >= 0
        chosen = [
            random.permutation(np.flatnonzero(side))[: _CENTRES // 2] for side in (marked, ~marked)
        ]
        self._centres = features[np.concatenate(chosen)].astype(float).round(3).astype(np.float32)
        self._sharpness = 1 / (2 * float(features.var(axis=0).sum()) + 1e-9)
        values, vectors = np.linalg.eigh(self._kernel(self._centres).astype(float))
        self._whitener = (vectors / np.sqrt(np.maximum(values, 1e-3))).astype(np.float32)
        self._usual_log_z = float(np.mean(sample.log_z))

    def _kernel(self, features: Floats) -> Floats:
        squares = np.sum(features**2, axis=1)[:, None] + np.sum(self._centres**2, axis=1)
        return np.asarray(np.exp(-self._sharpness * (squares - 2 * features @ self._centres.T)))

    def expand(self, sample: _Sample) -> Floats:
        kernel = self._kernel(sample.features) @ self._whitener
        plain = [_HEIGHT_SCALE * (sample.log_z - self._usual_log_z), np.full(len(kernel), 3)]
        return np.column_stack([kernel, *plain]).astype(np.float32)

    def verifier(self, solution: Floats, bias: float, clarity: float) -> _core.Verifier:
        slope = max(_HEIGHT_SCALE * float(solution[-2]), 0.01)
        return _core.Verifier(
            bias + 3 * float(solution[-1]) - slope * self._usual_log_z,
            slope,
            self._sharpness,
            self._centres,
            (self._whitener @ solution[:-2]).tolist(),
            clarity,
        )
