"""From a classifier's held-out scores to log odds, with only some of the objects marked."""

import numpy as np
from scipy import special

from .._arrays import Doubles
from .peaks import Ranking


def calibration(scores: Doubles, at_examples: Doubles) -> tuple[float, float]:
    """The gain and the bias. The examples' spread gives the gain more surely than a fit does."""
    marked = at_examples[np.isfinite(at_examples)]
    spread = float(np.clip(marked.std(), 1, 3.5))
    gain = 2.4 / spread
    # Examples that vary much come from varied scenes, and the next scene will hold new clutter.
    level = _even_odds(scores, at_examples, 1.4 * gain) + 0.5 * (spread - 1.8)
    return gain, -gain * level


def _even_odds(scores: Doubles, at_examples: Doubles, gain: float) -> float:
    """The score at which a peak in the marked frames is as likely an object as not.

    A peak is marked with the chance that it is an object, times the share of objects that are
    marked. The score and the share are found on a grid, by that likelihood.
    """
    marked = at_examples[np.isfinite(at_examples)]
    counts, edges = np.histogram(scores, 200)
    ranking = Ranking.of(scores, at_examples)
    most_missed = min(0.05 + 2.5 * (1 - ranking.average_precision(ranking.objects)), 0.5)
    level, share = np.ix_(
        np.linspace(np.quantile(scores, 0.3), np.quantile(marked, most_missed), 40),
        np.minimum(len(at_examples) / ranking.objects * np.geomspace(0.6, 1.6, 7), 0.99),
    )

    def chance(values: Doubles) -> Doubles:
        return np.asarray(share * special.expit(gain * (values[:, None, None] - level)))

    likelihood = np.tensordot(counts, np.log1p(-chance((edges[1:] + edges[:-1]) / 2)), 1)
    likelihood += special.logit(np.maximum(chance(marked), 1e-4 * share)).sum(axis=0)
    return float(np.sum(special.softmax(likelihood) * level))
