"""Outlines in simulated video: what the memory gains, and how true the covariance is."""

import numpy as np
import outlines_data as data
import pandas as pd

import faintly as ft

SHAPE = (256, 320)
FRAMES, SETTLING = 60, 10
CONTRASTS = 30 * 10 ** (np.arange(-16, 3, 2) / 20)
FALSE_ALARMS = 0.1
VIDEOS = 5


def video(masks, ground, seed, **more):
    return ft.simulate(outlines=masks, background=ground, style="video", seed=seed, **more)


def recalls(masks, grounds, contrast, seed):
    """Without memory and with it. A hit needs the right name."""
    detector = ft.from_outlines(masks)
    runs = {True: [], False: []}
    truths = []
    for index, ground in enumerate(grounds):
        frames, truth = video(
            masks, ground, seed + index, frames=FRAMES, shape=SHAPE, objects=3, contrast=contrast
        )
        truths.append(truth.assign(file=index))
        for stills, tables in runs.items():
            found = ft.tabulate(detector.stream(frames, stills=stills, top=6))
            tables.append(found.assign(file=index))
    scored = range(SETTLING, FRAMES)
    return [
        ft.evaluate(pd.concat(tables), pd.concat(truths), 5, frames=scored).recall_at(FALSE_ALARMS)
        for tables in runs.values()
    ]


def gain(masks, grounds, seed):
    """The contrast at which half the objects are found, each way, and their ratio."""
    table = np.array([recalls(masks, grounds, contrast, seed) for contrast in CONTRASTS])
    worst_above = np.minimum.accumulate(table[::-1])[::-1]
    single, several = (
        np.exp(np.interp(0.5, column, np.log(CONTRASTS), np.nan, np.nan))
        for column in worst_above.T
    )
    return f"{single:.1f}", f"{several:.1f}", f"{20 * np.log10(single / several):.1f} dB"


def errors(masks, grounds, contrast, seed):
    detector = ft.from_outlines(masks)
    pairs = []
    for index, ground in enumerate(grounds * 4):
        frames, truth = video(
            masks, ground, seed + index, frames=3, objects=8, contrast=contrast, speed=20
        )
        found = detector.detect(frames, stills=True)
        pairs.append(found.merge(truth, on=["frame", "label"], suffixes=("", "_true")))
    found = pd.concat(pairs)
    error = found[["x", "y"]].to_numpy() - found[["x_true", "y_true"]].to_numpy()
    near = np.hypot(*error.T) < 4
    error, found = error[near], found[near]
    covariance = found[["cov_xx", "cov_xy", "cov_xy", "cov_yy"]].to_numpy().reshape(-1, 2, 2)
    squares = np.einsum("ni,nij,nj->n", error, np.linalg.inv(covariance), error)
    return (
        f"{len(found)}",
        f"{np.sqrt(np.mean(found.cov_xx + found.cov_yy)):.2f} px",
        f"{np.sqrt(np.mean(np.sum(error**2, axis=1))):.2f} px",
        f"{np.mean(squares < -2 * np.log(0.05)):.0%}",
    )


def main():
    options = data.parser(__doc__).parse_args()
    masks, real = data.masks(options), data.backgrounds(options)[:VIDEOS]
    seed = 2000 if options.tuning else 100
    data.table(
        ["Contrast", "Objects", "Predicted RMS error", "Real", "Inside the 95% ellipse"],
        [[f"{each}", *errors(masks, real, each, seed + 10 * each)] for each in (20, 30, 60)],
    )
    grounds = {"Flat": [np.full(SHAPE, 128)] * VIDEOS, "Thermal": real}
    few = dict(list(masks.items())[::9])
    data.table(
        ["Ground", "Shapes", "Contrast needed: `stills=True`", "With memory", "Gain"],
        [
            [name, f"{len(shapes)}", *gain(shapes, ground, seed)]
            for name, ground in grounds.items()
            for shapes in (few, masks)
        ],
    )


if __name__ == "__main__":
    main()
