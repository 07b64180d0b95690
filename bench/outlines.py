"""Liu and Haralick's experiment: 36 silhouettes in 50 scenes, by every method."""

from pathlib import Path

import numpy as np
import outlines_data as data
import pandas as pd
from matplotlib.figure import Figure

import faintly as ft

# The measure, and whether its maps are standardised.
METHODS = {
    "Double angle, dense maps": ("double_angle", True),
    "Trace": ("trace", False),
    "Trace, standardised": ("trace", True),
    "Maryland probes": ("maryland", False),
    "Likelihood ratio": ("likelihood_ratio", False),
    "Matched filter": ("matched", False),
}
# Found, false alarms per frame and named, on the authors' own scenes.
PUBLISHED = {"Trace": (0.65, 2.1, 0.61), "Maryland probes": (0.53, 1.7, 0.48)}
KEPT = 60


def by_maps(frames, masks, measure, standardise):
    tables = []
    sign = -1 if measure == "trace" else 1
    for index, frame in enumerate(frames):
        maps = ft.outline.score_maps(frame, masks, measure, standardise=standardise, grey_level=1)
        maps *= sign
        level = np.nanquantile(maps[:, ::5, ::5], 0.98 if measure == "matched" else 0.998)
        found = ft.outline.threshold_sequentially(maps, masks, level)
        tables.append(found[:KEPT].assign(frame=index))
    return pd.concat(tables, ignore_index=True)


def experiment(scene, masks, axes):
    detector = ft.from_outlines(masks)
    by_default = detector.detect(scene.frames, stills=True)
    rows = [["**`from_outlines`, default threshold**", *data.cells(data.judge(by_default, scene))]]
    found = {"`from_outlines`": detector.detect(scene.frames, stills=True, top=KEPT)}
    found |= {name: by_maps(scene.frames, masks, *how) for name, how in METHODS.items()}
    for name, table in found.items():
        result = data.judge(table, scene)
        rows.append([name, *data.cells(result.least_cost())])
        axes.plot(result.curve.false_alarms_per_frame, result.curve.recall, label=name.strip("`"))
    for (name, (recall, alarms, named)), marker in zip(PUBLISHED.items(), "os", strict=True):
        cells = f"{recall:.0%}", f"{alarms}", f"{named:.0%}", f"{named / recall:.0%}", "", ""
        rows.append([f"*{name}, as published*", *cells])
        axes.plot(alarms, recall, "k" + marker, label=f"{name}, as published")
    data.table(["Method", *data.MEASURES], rows)
    right = ft.evaluate(by_default, scene.truth, data.RADIUS)
    print(f"RMS error of the rightly named: {right.position_error:.2f} px\n")


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--scenes", type=int, default=50)
    parser.add_argument("--curves", type=Path, help="a picture to write")
    options = parser.parse_args()
    masks = data.masks(options)
    figure = Figure((10, 4), layout="constrained")
    for style, axes in zip(("paper", "camera"), figure.subplots(1, 2, sharey=True), strict=True):
        scene = data.scenes(options, masks, style, options.scenes)
        print(f"{style.capitalize()} scenes: {len(masks)} shapes, {len(scene.truth)} objects\n")
        experiment(scene, masks, axes)
        axes.set(xlim=(0, 6), ylim=(0, 1.01), xlabel="False alarms per frame")
        axes.set_title(f"{style.capitalize()} scenes")
    figure.axes[0].set_ylabel("Share of objects found")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    if options.curves:
        figure.savefig(options.curves, dpi=90)


if __name__ == "__main__":
    main()
