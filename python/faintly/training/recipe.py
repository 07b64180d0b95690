"""The recipe that `train` follows."""

import os

import numpy as np
import pandas as pd

from .. import _core
from .._arrays import Doubles, as_grey
from ..design.scene import scene_spectrum, whiten
from ..detector import Detector
from ..filter import Filter
from ..io.boxes import read_boxes
from ..io.frames import Frames, PathLike
from ..io.reading import FrameSource, as_frames
from .chips import chip_shape, cut, faded, mean_chip
from .examples import locate
from .speed import step_of, usual_speed
from .threshold import fit_score_map

_SCENE_FRAMES = 40
_SPEED_FRAMES = 16
# Mostly noise tolerance: the video to come may be far noisier than the marked frames.
_ALPHA = 0.97


def train(
    frames: FrameSource,
    examples: pd.DataFrame | PathLike,
    *,
    speed: float | None = None,
    threads: int | None = None,
) -> Detector:
    """Makes a detector from a few marked objects. Others in the same frames may be unmarked.

    Args:
        frames: What `read` returns, a list or 3-D array of images, or a dict of such by name.
        examples: The columns x, y (the centre), width and height, and frame, file or both. Each
            label gets a filter of its own. A row whose reject is true marks what is not an object.
        speed: The most that objects usually move, in pixels per frame. By default it is measured.
        threads: By default all usable cores.
    """
    source = as_frames(frames)
    table = read_boxes(examples) if isinstance(examples, str | os.PathLike) else examples
    marks = locate(table, source)
    targets = []
    for label in sorted(marks.label[~marks.reject].unique()):
        own = marks[(marks.label == label) | (marks.reject & (marks.label == ""))]
        targets.append(_train_label(label, source, own, speed, threads))
    return Detector(_core.Model(targets))


def _train_label(
    label: str, frames: Frames, marks: pd.DataFrame, speed: float | None, threads: int | None
) -> _core.Target:
    objects = marks[~marks.reject]
    target = _core.Target()
    target.label = label
    target.width, target.height = objects.width.median(), objects.height.median()

    indices = marks["index"].unique().tolist()
    scene_indices = _spread_over(indices, _SCENE_FRAMES)
    speed_indices = _spread_over(scene_indices, _SPEED_FRAMES) if speed is None else []
    scene, following, chips = {}, {}, []
    shape = None
    for index in indices:
        frame = as_grey(frames[index])
        shape = shape or chip_shape(target.width, target.height, frame.shape)
        for x, y, width, height in objects.loc[objects["index"] == index, "x":"height"].to_numpy():
            _check_box(x, y, width, height, frame, index)
            chips.append(cut(frame, x, y, shape))
        if index in scene_indices:
            scene[index] = frame
        if index in speed_indices and index + 1 < len(frames):
            following[index] = as_grey(frames[index + 1])

    template = _whitened_mean(target, np.stack(chips), list(scene.values()))
    target.filter = template.to_core()
    steps = [
        step_of(scene[index], following[index], x, y, template)
        for index, x, y in objects[["index", "x", "y"]].itertuples(index=False)
        if index in following
    ]
    target.speed = usual_speed(steps) if speed is None else speed
    target.clutter_gain = 0.3
    target.score_map = fit_score_map(target, scene, marks, threads)
    return target


def _whitened_mean(target: _core.Target, chips: Doubles, scene: list[Doubles]) -> Filter:
    mean = mean_chip(faded(chips, target.width, target.height))
    if np.abs(mean).max() <= 1e-12 * max(np.abs(frame).max() for frame in scene):
        raise ValueError(f"the examples of {target.label!r} have no contrast")
    spectrum = scene_spectrum(scene, (mean.shape[0], mean.shape[1]))
    weights = whiten(mean, _ALPHA + np.sqrt(1 - _ALPHA**2) * spectrum)
    return Filter(weights / np.linalg.norm(weights))


def _spread_over(values: list[int], count: int) -> list[int]:
    return sorted({values[round(place)] for place in np.linspace(0, len(values) - 1, count)})


def _check_box(x: float, y: float, width: float, height: float, frame: Doubles, index: int) -> None:
    rows, columns = frame.shape
    if not (-0.5 <= x <= columns - 0.5 and -0.5 <= y <= rows - 0.5):
        raise ValueError(
            f"the example at x={x:g}, y={y:g} is outside frame {index}, which is {columns}x{rows}"
        )
    if width > columns or height > rows:
        raise ValueError(
            f"the example's box, {width:g}x{height:g}, is larger than the frame, {columns}x{rows}"
        )
