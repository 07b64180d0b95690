"""Eigen-filters: a constrained design confined to a few eigenvectors of its Gram matrix."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Doubles
from ..filter import Filter
from .chips import Chips, as_rank, scored_by_psr
from .constrained import spectrum_of
from .gram import combine, decompose, gram

_NOISE_RISE = 0.1  # Of an eigenvalue under white noise, as a share of their mean.


class EigenSpace:
    """The chips' whitened eigen-images, which `fit` weighs anew for any responses."""

    def __init__(self, chips: Chips, spectrum: Doubles) -> None:
        self._chips = chips
        z = chips.whiten(chips.x, spectrum)
        self.values, self.vectors = decompose(gram(chips.x, z))
        self.images = combine(self.vectors.T, z)

    def fit(self, responses: ArrayLike | None = None, *, rank: int = 3, hdgd: int = 0) -> Filter:
        """The filter of `rank` eigen-images with the least squared error in its responses.

        The first `hdgd` of them are instead chosen to part the true chips from the false ones.
        """
        if as_rank(hdgd, "hdgd", 0) > as_rank(rank):
            raise ValueError(f"hdgd={hdgd} is more than rank={rank}")
        u = self._chips.responses(responses)
        p = u @ self.vectors
        merit = p**2
        if hdgd:
            merit[np.argsort(-self._discrimination(u > 0), kind="stable")[:hdgd]] = np.inf
        kept = np.argsort(-merit, kind="stable")[:rank]
        return scored_by_psr(combine(p[kept] / self.values[kept], self.images[kept]))

    def _discrimination(self, true: np.ndarray) -> Doubles:
        if true.all() or not true.any():
            raise ValueError("HDGD needs true and false chips: give the false ones as clutter=")
        e = self.values / self.values.mean()
        gap = self.vectors[true].mean(axis=0) - self.vectors[~true].mean(axis=0)
        return np.asarray((e * gap) ** 2 / (e + _NOISE_RISE / e))


def eigen_space(
    chips: ArrayLike,
    *,
    clutter: ArrayLike | None = None,
    whitener: str = "otsdf",
    alpha: float | None = None,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> EigenSpace:
    """The eigen-space under the T of a circular constrained design, named by `whitener`."""
    own = Chips(chips, clutter, centre)
    return EigenSpace(own, spectrum_of(whitener, own, alpha, noise))


def eigen(
    chips: ArrayLike,
    *,
    rank: int = 3,
    hdgd: int = 0,
    responses: ArrayLike | None = None,
    clutter: ArrayLike | None = None,
    whitener: str = "otsdf",
    alpha: float | None = None,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """The eigen-filter: `eigen_space`, then `EigenSpace.fit`."""
    space = eigen_space(
        chips, clutter=clutter, whitener=whitener, alpha=alpha, noise=noise, centre=centre
    )
    return space.fit(responses, rank=rank, hdgd=hdgd)
