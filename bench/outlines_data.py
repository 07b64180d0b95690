"""The shapes and scenes of the outline benchmarks.

DATA is a folder that holds `silhouettes` (MPEG-7 CE-Shape-1) and `backgrounds` (thermal frames).
The detector's constants were set with the other silhouettes, on the frames in
`drone-stills/frames`, which `--tuning` takes.
"""

import argparse
from pathlib import Path

import numpy as np

import faintly as ft

# fmt: off
TEST_CLASSES = {
    "beetle", "bird", "butterfly", "camel", "car", "cattle", "chicken", "children", "deer", "dog",
    "elephant", "fish", "horse", "lizzard", "personal_car", "rat", "truck", "turtle",
}
# fmt: on
RADIUS = 25


def parser(description):
    made = argparse.ArgumentParser(description=description, epilog=__doc__)
    made.add_argument("data", type=Path, metavar="DATA")
    made.add_argument("--tuning", action="store_true")
    return made


def masks(options):
    """Binary masks from 25 to 70 pixels long, by name."""
    random = np.random.default_rng(0)
    made = {}
    for name, polygon in ft.outline.polygons(options.data / "silhouettes", 1000).items():
        scale = random.integers(25, 71) / 1000
        if (name.rsplit("-", 1)[0] in TEST_CLASSES) != options.tuning:
            made[name] = np.pad(ft.outline.draw(polygon, scale=scale).cover >= 0.25, 2)
    return made


def backgrounds(options):
    if options.tuning:
        return list(ft.read(options.data / "drone-stills" / "frames"))[::12]
    return list(ft.read(options.data / "backgrounds"))


def scenes(options, shapes, style, count, shape=(400, 512), **more):
    return ft.simulate(
        count,
        shape,
        outlines=shapes,
        background=backgrounds(options),
        style=style,
        seed=(1000 if options.tuning else 0) + ["paper", "camera"].index(style),
        **more,
    )


def judge(found, scene):
    """The paper's measures: a hit may have any name."""
    frames = range(len(scene.frames))
    return ft.evaluate(found, scene.truth, RADIUS, frames=frames, match_labels=False)


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)


MEASURES = [
    "Found",
    "False alarms per frame",
    "Named",
    "Named, of those found",
    "RMS error",
    "Cost",
]


def cells(point):
    return [
        f"{point.recall:.1%}",
        f"{point.false_alarms_per_frame:.2f}",
        f"{point.recognition:.1%}",
        f"{point.conditional_recognition:.1%}" if point.hits else "",
        f"{point.position_error:.2f} px" if point.hits else "",
        f"{point.cost:.2f}",
    ]
