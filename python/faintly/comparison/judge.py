"""Tunes one method on one part of the data, and scores it on another."""

import time
from collections.abc import Callable, Mapping

import numpy as np

from .._arrays import Array, Doubles
from ..correlation import Bank
from ..filter import Filter
from .result import Entry
from .trial import Scan, Trial

Maker = Callable[[Doubles, Doubles], Filter | Scan]
"""From true and false chips to a filter, or to a function that gives a frame's score plane."""


class Judge:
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
        top, left = max(round(y), 0), max(round(x), 0)
        return plane[top : top + 2 * rows + 1, left : left + 2 * columns + 1].copy()
