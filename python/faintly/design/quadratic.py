"""Designs whose response is x'Qx, with Q = sum w_i y_i y_i' over the whitened chips y_i."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Doubles
from ..filter import Filter
from .chips import Chips, as_rank, scored_by_psr, trade_off
from .gram import combine, decompose, gram, solve

Rank = int | tuple[int, int]


def _terms(
    chips: Chips, spectrum: Doubles, rank: Rank, weigh: Callable[[Doubles], Doubles]
) -> tuple[Doubles, Doubles]:
    """Q's most positive and most negative eigenvalues, and their whitened eigen-images."""
    counts = rank if isinstance(rank, tuple | list) else (rank, rank)
    positive, negative = (as_rank(count, least=0) for count in counts)
    z = chips.whiten(chips.x, spectrum)
    g = gram(chips.x, z)
    w = weigh(g)
    values, vectors = decompose(g)
    roots = vectors * np.sqrt(values)
    mu, turns = np.linalg.eigh(roots.T * w @ roots)
    least = 1e-10 * np.abs(w).max() * values[0]
    kept = np.r_[
        np.flatnonzero(mu > least)[::-1][:positive], np.flatnonzero(mu < -least)[:negative]
    ]
    if not len(kept):
        raise ValueError("no term is left: the rank is 0, or the false chips equal the true ones")
    images = combine((roots / values @ turns[:, kept]).T, z)
    for image in images:
        image *= np.sign(image.flat[np.abs(image).argmax()])
    return mu[kept], images


def ssqsdf(
    chips: ArrayLike,
    *,
    clutter: ArrayLike | None = None,
    rank: Rank = 4,
    alpha: float = 0.3,
    responses: ArrayLike | None = None,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """The subspace quadratic SDF: (G o G) w = u, for +1 on true chips and -1 on false ones.

    `rank` is the number of terms of each sign, or (positive, negative). With all, it is exact.
    """
    own = Chips(chips, clutter, centre)
    own.require_clutter("ssqsdf")
    u = own.responses(responses, false=-1)
    spectrum = trade_off(alpha, own.noise(noise), own.power)
    mu, images = _terms(own, spectrum, rank, lambda g: solve(g * g, u))
    # Unit gains keep the terms within single precision's range, whatever the chips' units.
    return scored_by_psr(images * np.sqrt(np.abs(mu))[:, None, None], quadratic=np.sign(mu))


def rqqcf(
    chips: ArrayLike,
    *,
    clutter: ArrayLike | None = None,
    rank: Rank = 4,
    alpha: float = 0.3,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """The Rayleigh quotient QCF: the widest gap between the classes' mean responses."""
    own = Chips(chips, clutter, centre)
    own.require_clutter("rqqcf")
    false = len(own.x) - own.true
    w = np.repeat([1 / own.true, -1 / false], [own.true, false])
    mu, images = _terms(own, trade_off(alpha, own.noise(noise), own.power), rank, lambda _: w)
    return scored_by_psr(images, quadratic=np.sign(mu))
