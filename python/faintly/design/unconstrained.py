"""Designs that maximise a ratio, with no constraint on any one chip. m is the mean chip."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from .._arrays import Doubles
from ..filter import Filter
from .chips import Chips, as_rank, as_ridge, is_given, scored_by_psr, trade_off
from .gram import combine, decompose, gram


def _whitened_mean(chips: Chips, spectrum: Doubles) -> Filter:
    return scored_by_psr(chips.at_unit_mean(chips.whiten(chips.x.mean(axis=0), spectrum)))


def _similarity(chips: Chips, beta: float) -> Doubles:
    """S: the power of the chips' differences from (1 - beta) m."""
    return np.asarray(chips.powers(chips.x - (1 - beta) * chips.x.mean(axis=0)).mean(axis=0))


def uotsdf(
    chips: ArrayLike, *, alpha: float = 0.6, noise: ArrayLike | None = None, centre: bool = True
) -> Filter:
    """The unconstrained OTSDF: (a C + b D)^-1 m."""
    own = Chips(chips, centre=centre)
    return _whitened_mean(own, trade_off(alpha, own.noise(noise), own.power))


def mach(
    chips: ArrayLike,
    *,
    alpha: float = 0.3,
    clutter: ArrayLike | None = None,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """Maximum average correlation height: (a C + b S)^-1 m. False chips' power serves as C."""
    own = Chips(chips, centre=centre)
    if is_given(clutter):
        if noise is not None:
            raise ValueError("mach takes its noise spectrum from clutter= or noise=, not both")
        noise = own.powers(Chips(chips, clutter, centre).x[own.true :]).mean(axis=0)
        if not np.any(noise):
            raise ValueError("the false chips have no contrast")
    return _whitened_mean(own, trade_off(alpha, own.noise(noise), _similarity(own, 0)))


def emach(
    chips: ArrayLike,
    *,
    alpha: float = 0.3,
    beta: float = 0.1,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """Extended MACH: maximises sum <f, x_i - beta m>^2 over the energy under a C + b S."""
    return eemach(chips, alpha=alpha, beta=beta, rank=None, noise=noise, centre=centre)


def eemach(
    chips: ArrayLike,
    *,
    alpha: float = 0.3,
    beta: float = 0.1,
    rank: int | None = 1,
    noise: ArrayLike | None = None,
    centre: bool = True,
) -> Filter:
    """EMACH on the `rank` leading eigen-images of x_i - beta m. None keeps them all."""
    if not 0 <= beta <= 1:
        raise ValueError(f"beta must be from 0 to 1, not {beta}")
    own = Chips(chips, centre=centre)
    y = own.x - beta * own.x.mean(axis=0)
    if np.mean(y**2) <= 1e-24 * own.scale:
        raise ValueError("with beta = 1, identical chips leave nothing to design from")
    if rank is not None:
        y = combine(decompose(gram(y, y))[1].T[: as_rank(rank)], y)
    z = own.whiten(y, trade_off(alpha, own.noise(noise), _similarity(own, beta)))
    weights = combine(decompose(gram(y, z))[1][:, 0], z)

    responses = np.tensordot(own.x, weights)
    size = np.sqrt(np.mean(responses**2))
    deciding = responses.mean()
    if abs(deciding) < 1e-9 * size:
        deciding = responses[np.argmax(np.abs(responses) > 0.5 * size)]
    return scored_by_psr(weights * np.sign(deciding) / size)


def _blurred_to_peak(chips: Chips, z: Doubles, sigma: float) -> Filter:
    """The filter whose correlation planes aim at a Gaussian where those of z aim at a point."""
    if not 0 < sigma < np.inf:
        raise ValueError(f"sigma must be above 0, not {sigma}")
    down, across = (np.exp(-0.5 * (fft.fftfreq(n, 1 / n) / sigma) ** 2) for n in chips.shape)
    spectrum = fft.rfft2(z) * fft.rfft2(np.outer(down, across)).real
    return scored_by_psr(chips.at_unit_mean(fft.irfft2(spectrum, chips.shape)))


def mosse(
    chips: ArrayLike, *, sigma: float = 0.7, ridge: float = 0.3, centre: bool = True
) -> Filter:
    """Minimum output sum of squared error: K M / (D + ridge), for a Gaussian peak K."""
    own = Chips(chips, centre=centre)
    z = own.whiten(own.x.mean(axis=0), own.power + as_ridge(ridge))
    return _blurred_to_peak(own, z, sigma)


def asef(
    chips: ArrayLike, *, sigma: float = 0.7, ridge: float = 0.3, centre: bool = True
) -> Filter:
    """The average of synthetic exact filters: the mean of K X_i / (D_i + ridge)."""
    own = Chips(chips, centre=centre)
    z = own.whiten(own.x, own.powers(own.x) + as_ridge(ridge))
    return _blurred_to_peak(own, z.mean(axis=0), sigma)
