"""Tunes each design on one part of the data, and scores it on another."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Array, Doubles
from ..correlation import Bank
from ..design.by_name import NAMES, design_filter, options_of
from ..design.chips import as_rank
from ..filter import Filter
from ..io.boxes import read_boxes
from ..io.frames import PathLike
from ..io.reading import FrameSource, as_frames
from ..training.examples import locate
from .result import Comparison, Entry
from .trial import Scan, Split, Trial, split_in_order

Maker = Callable[[Doubles, Doubles], Filter | Scan]
"""From true and false chips to a filter, or to a function that gives a frame's score plane."""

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
    judge = _Judge(trial, radius, threads)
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


class _Judge:
    def __init__(self, trial: Trial, radius: float | None, threads: int | None) -> None:
        self._trial, self._radius, self._threads = trial, radius, threads
        self._tune, self._test = (
            {index: trial.frames[index] for index in part} for part in (trial.tune, trial.test)
        )

    def __call__(self, name: str, settings: Mapping[str, Maker]) -> Entry:
        trial = self._trial
        tried = [each for words, make in settings.items() for each in self._forms(words, make)]
        words, made, design_seconds = max(tried, key=lambda each: self._tuning_score(each[1]))
        scan = self._scan(made)
        seconds = []

        def timed(frame: Array) -> Array:
            start = time.perf_counter()
            plane = scan(frame)
            seconds.append(time.perf_counter() - start)
            return plane

        found = trial.find(timed, self._test)
        return Entry(
            name=name,
            settings=words,
            filter=made if isinstance(made, Filter) else None,
            evaluation=trial.evaluate(found, trial.test, self._radius),
            standard_error=trial.standard_error(found, self._radius),
            design_seconds=design_seconds,
            frame_seconds=float(np.median(seconds)),
            peak=self._peak(scan),
        )

    def _forms(self, words: str, make: Maker) -> list[tuple[str, Filter | Scan, float]]:
        start = time.perf_counter()
        made = make(self._trial.chips, self._trial.false_chips)
        seconds = time.perf_counter() - start
        if not isinstance(made, Filter):
            return [(words, made, seconds)]
        scorings = ["psr", "raw"] + (["ncc"] if made.weights.ndim == 2 else [])
        return [
            (f"{words} scoring={each}".strip(), made.replace(scoring=each), seconds)
            for each in scorings
        ]

    def _scan(self, made: Filter | Scan) -> Scan:
        if not isinstance(made, Filter):
            return made
        bank = Bank([made], threads=self._threads)
        return lambda frame: bank.score(frame)[0]

    def _tuning_score(self, made: Filter | Scan) -> float:
        found = self._trial.find(self._scan(made), self._tune)
        return self._trial.evaluate(found, self._trial.tune, self._radius).average_precision

    def _peak(self, scan: Scan) -> Array:
        """The scores round the first object that is scored."""
        truth, (rows, columns) = self._trial.truth, self._trial.shape
        index, x, y = truth[truth.frame.isin(self._test)][["frame", "x", "y"]].to_numpy()[0]
        plane = np.pad(scan(self._test[int(index)]), ((rows, rows), (columns, columns)), "edge")
        return plane[max(round(y), 0) :, max(round(x), 0) :][
            : 2 * rows + 1, : 2 * columns + 1
        ].copy()
