"""`compare`, and the settings that it tries for each design."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from ..design.by_name import NAMES, design_filter, options_of
from ..design.chips import as_rank
from ..io.boxes import read_boxes
from ..io.frames import PathLike
from ..io.reading import FrameSource, as_frames
from ..training.examples import locate
from .judge import Judge, Maker
from .result import Comparison
from .trial import Split, Trial, split_in_order

_ALPHAS = (0.1, 0.6, 0.99)
_OTHER_OPTIONS: dict[str, dict[str, Any]] = {
    "cpcf": {"channels": "powers"},
    "upcf": {"channels": "powers"},
    "eigen": {"rank": 8},
    "eemach": {"rank": 3},
}


def compare(
    frames: FrameSource,
    truth: pd.DataFrame | PathLike,
    designs: Iterable[str] = NAMES,
    *,
    label: str | None = None,
    examples: int = 40,
    radius: float | None = None,
    split: Split | None = None,
    rivals: Mapping[str, Mapping[str, Maker]] | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> Comparison:
    """Ranks designs by their average precision on single frames that they have not seen.

    Args:
        truth: Every object of the label, in each frame that it names for that label.
        label: By default the commonest.
        examples: The most true chips. There are twice as many false ones.
        radius: How far off a hit may be; see `evaluate`.
        split: The indices of the frames to design from, to tune on and to score. By default the
            first third of the marked frames, the next sixth and the last half, thinned if long.
        rivals: Further methods by name, each with its settings by name.
        seed: For the draw of the examples.
        progress: Wraps the list of names, as `tqdm` does.
    """
    methods = {name: dict(_settings(name)) for name in designs} | dict(rivals or {})
    if not methods:
        raise ValueError("there are no designs to compare")
    source = as_frames(frames)
    marks = locate(read_boxes(truth) if isinstance(truth, str | os.PathLike) else truth, source)
    marks = marks[~marks.reject]
    label = str(marks.label.mode()[0]) if label is None else label
    if label not in set(marks.label):
        raise ValueError(f"there is no {label!r}: the labels are {', '.join(marks.label.unique())}")
    marks = marks[marks.label == label]
    split = split or split_in_order(marks["index"].unique().tolist())
    trial = Trial(source, marks, split, as_rank(examples, "examples"), seed)
    judge = Judge(trial, radius, threads)
    return Comparison(label, trial, [judge(name, methods[name]) for name in progress([*methods])])


def _settings(name: str) -> Iterator[tuple[str, Maker]]:
    known = options_of(name)
    grid: list[dict[str, Any]] = [{}]
    if "alpha" in known:
        grid = [{"alpha": alpha} for alpha in _ALPHAS]
    elif "sigma" in known:
        grid = [{"sigma": sigma, "ridge": ridge} for sigma in (0.7, 2) for ridge in (0.3, 3)]
    if name in _OTHER_OPTIONS:
        grid += [options | _OTHER_OPTIONS[name] for options in grid]
    if "clutter" in known and name not in ("ssqsdf", "rqqcf"):
        alone = {"clutter": None} | ({"hdgd": 0} if name == "eigen" else {})
        grid += [options | alone for options in grid]
    if "ridge" in known and "responses" in known:
        grid += [options | {"ridge": 0} for options in grid if "clutter" in options]
    for options in grid:
        words = " ".join(f"{key}={value}" for key, value in options.items())
        yield words, partial(design_filter, name, **options)
