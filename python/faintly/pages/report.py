"""The page on which detections are reviewed. Its size does not grow with their number."""

import io
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from .._arrays import Array
from ..io.frames import Frames, PathLike
from ..io.places import indices_of
from ..io.reading import as_frames
from ..pictures import brightness, stretched
from .page import as_base64, write_page

_LEVELS, _BINS, _POINTS, _CROPS = 101, 400, 20_000, 1000
_CROP_SIDE, _MAP_SIDE = 64, 800


def write_report(found: pd.DataFrame, frames: Any, path: PathLike) -> None:
    """Writes a page with counts over time, a map, and crops to accept or reject.

    The counts cover every detection. Past 1,000 crops and 20,000 points on the map, those are
    spread evenly from the best score to the worst.
    """
    source = as_frames(frames)
    if absent := [name for name in ("x", "y", "width", "height", "score") if name not in found]:
        raise ValueError(f"a report needs the columns {', '.join(absent)}")
    table = found.assign(at=indices_of(found, source), label=found.get("label", "object"))
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    scores = table.score.to_numpy(float)
    # The slider's stops.
    thresholds = np.unique(scores[_spread(len(scores), _LEVELS)]) if len(scores) else np.zeros(1)
    table["level"] = np.searchsorted(thresholds, scores, side="right") - 1
    ground = brightness(source[int(table["at"].iloc[0]) if len(table) else 0])
    ticks = _spread(len(source), 5).tolist()
    data = {
        "thresholds": thresholds.tolist(),
        "totals": np.bincount(table.level, minlength=1)[::-1].cumsum()[::-1].tolist(),
        "counts": _greatest_counts(table, len(source), len(thresholds)).tolist(),
        "ticks": [_describe(source, index) for index in ticks],
        "ground": {"image": _encode(_picture(ground), _MAP_SIDE), "shape": ground.shape},
        "points": table[["x", "y", "level"]]
        .to_numpy()[_spread(len(table), _POINTS)]
        .round(1)
        .tolist(),
        "crops": _crops(table.iloc[_spread(len(table), _CROPS)], source),
    }
    write_page("report.html", source, data, path)


def _spread(total: int, most: int) -> Array:
    return np.linspace(0, total - 1, min(total, most)).round().astype(int)


def _greatest_counts(table: pd.DataFrame, frames: int, levels: int) -> Array:
    """(levels, bins): the most detections in one frame of each bin of time, at each threshold."""
    bins = min(frames, _BINS)
    counts = np.zeros((levels, bins), int)
    # With the best first, a frame has n detections at every level up to that of its nth.
    ranks = table.groupby("at").cumcount().to_numpy() + 1
    np.maximum.at(counts, (table.level.to_numpy(), table["at"].to_numpy() * bins // frames), ranks)
    return np.maximum.accumulate(counts[::-1])[::-1]


def _describe(source: Frames, index: int) -> dict[str, Any]:
    """A frame's file, number in its recording, and time."""
    number = index
    for recording in source.recordings:
        if number < len(recording):
            break
        number -= len(recording)
    time = source.time_of(index)
    file = source.file_of(index) if source.paths or source.has_several_files else ""
    return {"file": file, "frame": number, "time": None if np.isnan(time) else time}


def _crops(table: pd.DataFrame, source: Frames) -> list[dict[str, Any]]:
    """Each box with as much again round it. Frames are read once, and in order."""
    crops = {}
    for _, boxes in table.groupby("at"):
        index = int(boxes["at"].iloc[0])
        grey, place = brightness(source[index]), _describe(source, index)
        kept = boxes[["x", "y", "width", "height", "label", "score", "level"]].round(3)
        for rank, box in zip(boxes.index, kept.to_dict("records"), strict=True):
            reach = int(np.clip(max(box["width"], box["height"]), 4, max(grey.shape)))
            left, top = (round(box[axis]) - reach for axis in "xy")
            side = 2 * reach + 1
            inside = grey[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
            if not inside.size:
                raise ValueError(f"the box at x={box['x']}, y={box['y']} is outside its frame")
            picture = Image.new("L", (side, side))
            picture.paste(_picture(inside), (max(-left, 0), max(-top, 0)))
            crops[rank] = {str(name): value for name, value in box.items()} | place
            crops[rank] |= {"side": side, "image": _encode(picture, _CROP_SIDE)}
    return [crops[rank] for rank in table.index]


def _picture(grey: Array) -> Image.Image:
    return Image.fromarray(stretched(grey, np.percentile(grey, [0.2, 99.8])))


def _encode(picture: Image.Image, side: int) -> str:
    picture.thumbnail((side, side))
    data = io.BytesIO()
    picture.save(data, "PNG")
    return f"data:image/png;base64,{as_base64(data.getvalue())}"
