"""Choosing one recipe's parts, by how they rank examples that they have not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import _core
from .._arrays import Array
from ..correlation import correlate
from .chips import binned
from .footage import Shot
from .peaks import Peaks, Ranking, find_peaks, merits
from .templates import Examples, Template
from .threshold import NOISE_THRESHOLD, by_height
from .verifier import fit_verifier

LEAST_EXAMPLES = 8  # To hold some out.
_LEAST_CLARITY = 12  # Below it, noise is the limit, and the plain mean is the best filter.
_NOISY_CLARITIES = (60, 20)  # People mark what they can see, so rehearse for less clear frames.
_PERFECT = 0.97
_CHANCE = 0.06  # What the luck of a few dozen examples does to an average precision.

Bank = Callable[[Array], list[Template]]


@dataclass(frozen=True)
class Choice:
    recipe: _core.Recipe
    ranking: Ranking
    parts: list[str]


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """Tries recipes for one target on its marked frames, with or without their backgrounds."""

    target: _core.Target
    shots: Sequence[Shot]
    moving: bool
    threads: int

    def choose_bank(self, examples: Examples) -> list[Template]:
        """One mean template, unless several sizes or poses do clearly better."""
        every = np.ones(len(examples.chips), bool)
        mean = examples.mean(every)
        if len(every) < LEAST_EXAMPLES:
            return mean
        peaks = self._peaks(self._recipe(examples.appearances(mean)))
        if peaks.clarity < _LEAST_CLARITY or merits([peaks.ranking()])[0] > _PERFECT:
            return mean
        banks: list[Bank] = [examples.mean, examples.by_pose]
        if len(examples.by_size(every)) > 1:
            banks.append(examples.by_size)
        scores = merits([self._held_out(examples, bank) for bank in banks])
        scores[0] += _CHANCE
        return banks[int(np.argmax(scores))](every)

    def complete(
        self, examples: Examples, appearances: list[_core.Appearance], verify: bool
    ) -> Choice:
        """Measures the examples, and adds the verifiers that do best."""
        recipe = self._recipe(appearances)
        parts = [f"{len(appearances)} filter{'s' * (len(appearances) > 1)}"]
        peaks = self._peaks(recipe)
        if self.moving and peaks.clarity >= 2 * _LEAST_CLARITY and examples.coherence() < 0.985:
            _add_change(recipe, examples, peaks)
            parts.append("change of either sign")
            peaks = self._peaks(recipe)
        recipe.clutter_gain = _clutter_gain(peaks)
        # That gain has changed the scores' deviation by a known factor.
        deviation = peaks.levels.deviation * (1 + recipe.clutter_gain * peaks.levels.excess)
        recipe.strength, recipe.height = (
            peaks.typical(peaks.levels.contrast),
            peaks.typical(deviation),
        )

        verifier, ranking = self._verifier(recipe, verify)
        verifiers = [verifier]
        random = np.random.default_rng(0)
        for clarity in _NOISY_CLARITIES:
            if clarity < peaks.clarity / 2.2:
                noise = np.median(peaks.levels.noise) * np.sqrt((peaks.clarity / clarity) ** 2 - 1)
                shots = [
                    _with_noise(each, noise * self.target.binning, random) for each in self.shots
                ]
                verifiers.append(replace(self, shots=shots)._verifier(recipe, verify)[0])
        recipe.verifiers = verifiers
        return Choice(recipe, ranking, parts + ["a check against clutter"] * bool(verifier.weights))

    def _verifier(self, recipe: _core.Recipe, verify: bool) -> tuple[_core.Verifier, Ranking]:
        trial = self._trial(recipe)
        peaks = find_peaks(trial, self.shots, self.moving)
        plain = peaks.ranking()
        found = (peaks.of_example >= 0).sum()
        told = (
            found >= 3
            and any(len(shot.rejects) for shot in self.shots)
            and bool((peaks.share[peaks.rejected] > 0.5).any())
        )
        worth_trying = (
            (found >= LEAST_EXAMPLES or told)
            and len(peaks.z) > 2 * found
            and peaks.clarity >= _LEAST_CLARITY
        )
        if verify and worth_trying:
            verifier, ranking = fit_verifier(
                trial, self.shots, self.moving, plain.objects, peaks.clarity
            )
            without, with_it = merits([plain, ranking])
            if told or (without < _PERFECT and with_it > without - 2 * _CHANCE):
                return verifier, ranking
        return by_height(peaks), plain

    def _trial(self, recipe: _core.Recipe) -> _core.Trial:
        self.target.still = recipe
        self.target.moving = recipe if self.moving else _core.Recipe([])
        return _core.Trial(self.target, self.threads)

    def _peaks(self, recipe: _core.Recipe) -> Peaks:
        return find_peaks(self._trial(recipe), self.shots, self.moving)

    def _recipe(self, appearances: list[_core.Appearance]) -> _core.Recipe:
        recipe = _core.Recipe(appearances)
        recipe.clutter_gain = 0
        recipe.ceiling = self._ceiling(appearances[0]) if self.moving else recipe.ceiling
        return recipe

    def _held_out(self, examples: Examples, bank: Bank) -> Ranking:
        above = []
        for half in (0, 1):
            held = np.arange(len(examples.chips)) % 2 == half
            above.append(
                self._peaks(self._recipe(examples.appearances(bank(~held)))).ranking(held).above
            )
        return Ranking(np.sort(np.concatenate(above)))

    def _ceiling(self, appearance: _core.Appearance) -> float:
        """The highest peak of the backgrounds, in units of their deepest troughs."""
        ratios = [2.0]
        for shot in (self.shots[0], self.shots[-1]):
            background = binned(np.asarray(shot.background), self.target.binning)
            response = correlate(background, appearance.filter.weights, threads=self.threads)
            if (depth := -np.quantile(response[::2, ::2], 0.002)) > 0:
                ratios.append(float(response.max() / depth))
        return min(max(ratios), 100)


def _add_change(recipe: _core.Recipe, examples: Examples, peaks: Peaks) -> None:
    """Adds a filter on the size of the differences, with the same response to the examples."""
    level = 0.2 * float(np.median(np.abs(examples.chips).max(axis=(1, 2))))
    changes = [_core.change_of(image, np.zeros_like(image), level) for image in examples.images]
    mean = Template(examples.cut_from(changes).mean(axis=0), examples.width, examples.height)
    weights = mean.cropped(0.22) - mean.cropped(0.22).mean()
    recipe.change = weights * peaks.typical(peaks.levels.contrast) / np.sum(weights**2)
    recipe.saturation = level / float(np.median(peaks.levels.contrast))


def _with_noise(shot: Shot, deviation: float, random: np.random.Generator) -> Shot:
    noise = np.float32(deviation) * random.standard_normal(shot.pixels.shape, np.float32)
    background = None if shot.background is None else shot.background + noise[::-1] / 8
    return replace(shot, pixels=shot.pixels + noise, background=background)


def _clutter_gain(peaks: Peaks) -> float:
    """Heavy tails should raise the bar, but not so far that the examples fall below it."""
    room = np.quantile(np.maximum(peaks.at_examples(peaks.z), 0), 0.25) / (1.3 * NOISE_THRESHOLD)
    return float(np.clip((room - 1) / max(np.median(peaks.levels.excess), 1e-3), 0.1, 0.5))
