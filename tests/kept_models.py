"""The scenes of the models in models/. Running this file adds those of a new format version.

The frames come from integer arithmetic alone, so that no library's update changes them.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import faintly as ft

KINDS = ["video", "clutter", "design", "outlines"]


def kept_frames(kind, count=30):
    """Two discs cross grainy ground. For clutter they are among squares that move too."""
    time, rows, columns = np.indices((count, 72, 96), np.uint64)
    grain = (time * 7919 + rows * 104729 + columns * 1299709 + 1) * np.uint64(0x9E3779B97F4A7C15)
    grain = (grain ^ grain >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    frames = (100 + (grain >> np.uint64(60))).astype(np.uint8)
    rows, columns = np.indices(frames.shape[1:])
    truth = []
    for index, frame in enumerate(frames):
        for x, y in ((12 + 2 * index, 12), (84 - index, 59)):
            frame[np.hypot(columns - x, rows - y) < 6.5] += 25
            truth.append((index, x, y, 13, 13))
        for x in (12 + index, 40 + 3 * index // 2) if kind == "clutter" else ():
            frame[np.maximum(abs(columns - x), abs(rows - 35)) < 6] += 35
    return frames, pd.DataFrame(truth, columns=["frame", "x", "y", "width", "height"])


def make(kind):
    frames, truth = kept_frames(kind)
    if kind == "outlines":
        return ft.from_outlines({"disc": np.hypot(*np.mgrid[-8:9, -8:9]) < 6.5})
    return ft.train(frames, truth[::3], design="cpcf" if kind == "design" else None)


if __name__ == "__main__":
    folder = Path(__file__).parent / "models"
    for kind in KINDS:
        detector, draft = make(kind), folder / "draft.json"
        detector.save(draft)
        path = folder / f"{kind}.v{json.loads(draft.read_text())['version']}.json"
        if path.exists():
            draft.unlink()
            continue
        draft.rename(path)
        ft.write_boxes(detector.detect(kept_frames(kind)[0]), path.with_suffix(".csv"))
