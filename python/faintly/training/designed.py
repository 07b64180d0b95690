"""A target from one of the classic filter designs, without the default recipes' other parts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._arrays import Array, Doubles
from ..design.by_name import design_filter
from .chips import cut_with_level, design_shape
from .footage import Shot
from .peaks import Peaks, find_peaks
from .threshold import height_threshold, noise_score_map

_FALSE_CHIPS = 60
_HIGHEST = 6  # The z that the calibration assumes of a clear object.
_QUADRATIC = ("ssqsdf", "rqqcf")


def fit_design(
    target: _core.Target, shots: Sequence[Shot], name: str, options: Mapping[str, Any], threads: int
) -> Peaks:
    """Gives the target its filter and threshold, and returns its peaks in the marked frames.

    The false class is the counter-examples with, at first, any ground, and then the highest peaks
    that are not likely to be unmarked objects.
    """
    room = min(min(shot.pixels.shape) for shot in shots)
    shape = design_shape(target.width, target.height, (room, room))

    def chips(places: Sequence[Array]) -> Doubles:
        return np.reshape(
            [
                [cut_with_level(sensor, x, y, shape) for sensor in shot.layers()]
                for shot, own in zip(shots, places, strict=True)
                for x, y in own[:, :2].tolist()
            ],
            (-1, len(shots[0].layers()), *shape),
        )

    true, rejected = (
        chips([shot.objects for shot in shots]),
        chips([shot.rejects for shot in shots]),
    )
    random = np.random.default_rng(0)
    if name in _QUADRATIC:
        # A square is blind to sign, so an object's flanks look like it unless they are ruled out.
        turns = random.uniform(0, 2 * np.pi, (len(shots), 2))
        steps = 0.7 * np.stack([target.width * np.cos(turns), target.height * np.sin(turns)], -1)
        beside = [
            (shot.objects[:, None, :2] + step).reshape(-1, 2)
            for shot, step in zip(shots, steps, strict=True)
        ]
        rejected = np.concatenate([rejected, chips(beside)])
        options = {"scoring": "raw", **options}
    if name == "otchf":
        # A curve with a peak needs harmonics that a symmetric object lacks.
        options = {"response": np.ones_like, **options}
    per_shot = -(-_FALSE_CHIPS // len(shots))
    false = [random.uniform(0, shot.pixels.shape[::-1], (per_shot, 2)) - 0.5 for shot in shots]
    for _ in range(2):
        template = design_filter(name, true, np.concatenate([rejected, chips(false)]), **options)
        recipe = _core.Recipe([_core.Appearance(template.to_core(), target.width, target.height)])
        recipe.clutter_gain = 0
        target.still = recipe
        peaks = find_peaks(_core.Trial(target, threads), shots, moving=False)
        order = np.argsort(-peaks.z)[int(1.2 * peaks.ranking_by_z().objects) :]
        hardest = order[~np.isin(order, peaks.of_example)][:_FALSE_CHIPS]
        places = np.column_stack([peaks.x, peaks.y])[hardest]
        if len(hardest):
            false = [places[peaks.shot[hardest] == index] for index in range(len(shots))]
    threshold = height_threshold(peaks, peaks.z)
    if threshold > _HIGHEST and any(shot.background is not None for shot in shots):
        # In video, memory puts high peaks on a scale that grows more slowly than z.
        threshold = float(np.sqrt(2 * _HIGHEST * threshold - _HIGHEST**2))
    target.score_map = noise_score_map(threshold)
    return peaks
