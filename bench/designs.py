"""Ranks every design and OpenCV's NCC: python bench/designs.py DATA {turntable,drone}"""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import peers
from designs_scenes import stills

import faintly as ft


def opencv(pick, trim, chips, _false_chips):
    """OpenCV's NCC with the templates that `pick` makes of the trimmed chips."""
    cut = round(trim * min(chips.shape[1:]))
    chips = chips[:, cut : chips.shape[1] - cut, cut : chips.shape[2] - cut]
    templates = [np.float32(each - each.mean()) for each in pick(chips)]
    rows, columns = (side // 2 for side in chips.shape[1:])

    def scan(frame):
        image = np.asarray(frame, np.float32)
        image = cv2.copyMakeBorder(image, rows, rows, columns, columns, cv2.BORDER_REFLECT)
        return peers.best_match(image - image.mean(), templates)

    return scan


def with_margins(pick):
    """The peer tunes how much of the chips' margin it keeps."""
    return {f"trim={trim}": partial(opencv, pick, trim) for trim in (0, 0.1, 0.2)}


RIVALS = {
    "OpenCV mean chip": with_margins(lambda chips: [chips.mean(axis=0)]),
    "OpenCV 8 chips": with_margins(lambda x: x[np.linspace(0, len(x) - 1, 8).astype(int)]),
}


def turntable(data, objects):
    tables = []
    for number in objects:
        frames, truth, split = stills(data, number, seed=1)
        tables.append(
            ft.compare(frames, truth, radius=3, split=split, rivals=RIVALS, threads=1).table
        )
    rows = pd.concat(tables).groupby("design")
    table = rows.average_precision.agg(["mean", "sem"]).join(
        rows[["design_ms", "frame_ms"]].median()
    )
    print(table.sort_values("mean", ascending=False).round(3).to_string())


def drone(data, figure):
    frames = ft.read(data / "drone-stills" / "frames")
    truth = ft.read_boxes(data / "drone-stills" / "truth.csv")
    # Neighbouring serial numbers share a scene.
    serials = [int(Path(frames.file_of(index)).stem.split("_")[-1]) for index in range(len(frames))]
    order = np.argsort(serials).tolist()
    half = len(order) // 2
    split = order[: 2 * half // 3], order[2 * half // 3 : half : 2], order[half:]
    comparison = ft.compare(frames, truth, label="person", split=split, rivals=RIVALS, threads=1)
    print(comparison)
    if figure:
        comparison.save_figure(figure)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=["turntable", "drone"])
    parser.add_argument("--objects", type=int, nargs="+", default=range(1, 11))
    parser.add_argument("--figure", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.set == "turntable":
        turntable(arguments.data, arguments.objects)
    else:
        drone(arguments.data, arguments.figure)
