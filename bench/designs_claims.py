"""Tests two claims made for these filters: python bench/designs_claims.py DATA"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from designs_scenes import SIDE, ground, paste, view
from scipy import ndimage

import faintly as ft
from faintly import design


def posed(chip, angle=0.0, scale=1.0):
    cos, sin = np.cos(angle) / scale, np.sin(angle) / scale
    matrix, anchor = np.array([[cos, sin], [-sin, cos]]), np.array(chip.shape) // 2
    return ndimage.affine_transform(chip, matrix, anchor - matrix @ anchor)


def eigen_against_closed_forms(data):
    """An eigen-filter on posed copies should match OTCHF and MACE-MRH.

    The error is the RMS miss of the curve at poses between the copies. The peak is the PSR at the
    nominal pose, and the noise is the deviation of the response to unit white noise.
    """
    cases = {
        "otchf": ("angle", np.linspace(-np.pi, np.pi, 145), lambda a: np.exp(-2 * a**2), 0.3),
        "mace_mrh": (
            "scale",
            np.geomspace(0.68, 1.48, 81),
            lambda q: np.exp(-(np.log(q) ** 2) / 0.045),
            0,
        ),
    }
    rows = []
    for number in range(1, 11):
        picture, cover = view(data, number, 0)
        # Smooth, so that it can be resampled, and summing to 0 on a ground of 0.
        chip = ndimage.gaussian_filter(
            np.pad(picture - cover * picture.sum() / cover.sum(), 16), 0.7
        )
        for name, (axis, poses, curve, alpha) in cases.items():
            copies = np.stack([posed(chip, **{axis: pose}) for pose in poses])
            filters = {name: getattr(design, name)(chip, response=curve)}
            for whitening in sorted({alpha, 0.3}):
                space = design.eigen_space(copies[:-1:2], alpha=whitening)
                for rank in (3, 25):
                    filters[f"eigen, alpha {whitening}, rank {rank}"] = space.fit(
                        curve(poses[:-1:2]), rank=rank
                    )
            for method, filter in filters.items():
                misses = [filter.response(copy) for copy in copies[1::2]] - curve(poses[1::2])
                rows.append(
                    {
                        "pose": axis,
                        "method": method,
                        "error": np.sqrt(np.mean(misses**2)),
                        "peak": ft.Bank([filter]).score(np.pad(chip, 32))[0, 64, 64],
                        "noise": np.linalg.norm(filter.weights),
                        "likeness": np.corrcoef(
                            filter.weights.ravel(), filters[name].weights.ravel()
                        )[0, 1],
                    }
                )
    print(pd.DataFrame(rows).groupby(["pose", "method"], sort=False).median().round(4).to_string())


def video(data, number, contrast, noise, generator, length=30):
    """A faint object that turns as it crosses a real scene."""
    scene = ground(data, generator, 160)
    start, step = generator.uniform(65, 95, 2), generator.uniform(-1.5, 1.5, 2)
    frames, rows = [], []
    for index in range(length):
        frame, (x, y) = scene.copy(), start + index * step
        picture, cover = view(data, number, 1 + 2 * (index // 4))
        paste(frame, contrast * picture, contrast * cover, x, y)
        frames.append(frame + noise * generator.standard_normal(frame.shape))
        rows.append((index, x, y))
    return frames, pd.DataFrame(rows, columns=["frame", "x", "y"])


def trade_off_with_memory(data, contrast=0.4, settle=8, height=3):
    """With the recursion, favouring clutter rejection (a low alpha) should do better.

    The log likelihood ratio is that of a peak `height` deviations high in the PSR.
    """
    taps = np.exp(-0.5 * (np.arange(-4, 5) / 1.2) ** 2)
    kernels = np.outer(taps, taps)[None] / taps.sum() ** 2
    rows = []
    for noise in (10, 25, 40):
        for number in range(1, 11):
            generator = np.random.default_rng([number, noise])
            chips = [ground(data, generator, SIDE + 5) for _ in range(10)]
            for pose, chip in enumerate(chips):
                paste(chip, *view(data, number, 2 * pose), SIDE / 2 + 2, SIDE / 2 + 2)
            frames, truth = video(data, number, contrast, noise, generator)
            for alpha in (0.01, 0.1, 0.5, 0.9, 0.999, 1):
                bank = ft.Bank([design.otsdf(chips, alpha=alpha)], threads=1)
                accumulator = ft.Accumulator(kernels, window=6)
                singles = [bank.score(frame) for frame in frames]
                odds = []
                for scores in singles:
                    ratios = height * (scores - height / 2)
                    accumulator.update(ratios)
                    # Unlike the posterior, its log odds never saturate.
                    odds.append(ratios + accumulator.evidence())
                for method, planes in (("one frame", singles), ("recursion", odds)):
                    found = pd.concat(
                        ft.peaks(plane[0], np.quantile(plane, 0.99), 6, threads=1)
                        .head(5)
                        .assign(frame=index)
                        for index, plane in enumerate(planes)
                    )
                    result = ft.evaluate(found, truth, 3, frames=range(settle, len(frames)))
                    rows.append((noise, method, alpha, result.average_precision))
    table = pd.DataFrame(rows, columns=["noise", "method", "alpha", "precision"])
    for statistic in ("mean", "sem"):
        cells = table.pivot_table("precision", ["noise", "method"], "alpha", statistic)
        print(f"Average precision, {statistic} over objects\n{cells.round(2).to_string()}")


if __name__ == "__main__":
    eigen_against_closed_forms(Path(sys.argv[1]))
    trade_off_with_memory(Path(sys.argv[1]))
