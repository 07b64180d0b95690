"""Minimise sum T |F|^2, subject to a chosen response to each chip. The designs differ in T.

D is the chips' mean power spectrum, C that of the noise, a is alpha and b = sqrt(1 - a^2).
"""

from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from .._arrays import Doubles
from ..filter import Filter
from . import scene
from .chips import FLOOR, Chips, complement, one_chip, scored_by_psr, trade_off
from .gram import constrain


class Constraints(TypedDict, total=False):
    """What every constrained design takes."""

    clutter: ArrayLike | None
    """False chips, whose response is 0."""
    responses: ArrayLike | None
    """One for each true chip, or for each of all. By default 1."""
    ridge: float
    """Above 0, such as 1e-3, the constraints are soft: for chips that are nearly alike."""
    centre: bool
    """On by default: the weights sum to 0, so an offset has no effect."""


def spectrum_of(design: str, chips: Chips, alpha: float | None, noise: ArrayLike | None) -> Doubles:
    """T of a circular design."""
    c = chips.noise(noise)
    match design:
        case "ecp_sdf" | "mvsdf":
            return c
        case "mace":
            return chips.power
        case "otsdf":
            return trade_off(0.6 if alpha is None else alpha, c, chips.power)
        case "minace":
            a = 0.9 if alpha is None else alpha
            return np.asarray(np.maximum(a * c, complement(a) * chips.powers(chips.x).max(axis=0)))
    raise ValueError(f"the whitener must be ecp_sdf, mvsdf, mace, otsdf or minace, not {design!r}")


def _design(
    design: str,
    images: ArrayLike,
    alpha: float | None = None,
    noise: ArrayLike | None = None,
    /,
    *,
    clutter: ArrayLike | None = None,
    responses: ArrayLike | None = None,
    ridge: float = 0,
    centre: bool = True,
) -> Filter:
    chips = Chips(images, clutter, centre)
    if design == "zero_aliasing":
        z = _whiten_linearly(chips, 0.3 if alpha is None else alpha, noise)
    else:
        z = chips.whiten(chips.x, spectrum_of(design, chips, alpha, noise))
    return scored_by_psr(constrain(chips.x, z, chips.responses(responses), ridge))


def _whiten_linearly(chips: Chips, alpha: float, noise: ArrayLike | None) -> Doubles:
    padded = (2 * chips.shape[0], 2 * chips.shape[1])
    power = np.asarray(sum(np.abs(fft.rfft2(chip, padded)) ** 2 for chip in chips.x))
    power /= np.sum(chips.x**2)
    # Repeating the noise's covariance gives the same output variance on the padded grid.
    c = np.zeros(padded)
    c[::2, ::2] = 4 * chips.noise(noise)
    white_or_given = 1.0 if noise is None else c[:, : chips.shape[1] + 1]
    spectrum = np.maximum(trade_off(alpha, white_or_given, power), FLOOR)
    return np.stack([scene.whiten(chip, spectrum, chips.centre) for chip in chips.x])


def matched(chip: ArrayLike, *, noise: ArrayLike | None = None, centre: bool = True) -> Filter:
    """The matched filter of one (h, w) chip: T = C, with `noise` as (h, w) in DFT order."""
    return _design("mvsdf", one_chip(chip), None, noise, centre=centre)


def ecp_sdf(chips: ArrayLike, **constraints: Unpack[Constraints]) -> Filter:
    """The equal correlation peak synthetic discriminant function of (N, h, w) chips: T = 1."""
    return _design("ecp_sdf", chips, **constraints)


def mvsdf(
    chips: ArrayLike, *, noise: ArrayLike | None = None, **constraints: Unpack[Constraints]
) -> Filter:
    """The minimum variance SDF: T = C."""
    return _design("mvsdf", chips, None, noise, **constraints)


def mace(chips: ArrayLike, **constraints: Unpack[Constraints]) -> Filter:
    """The minimum average correlation energy filter: T = D."""
    return _design("mace", chips, **constraints)


def otsdf(
    chips: ArrayLike,
    *,
    alpha: float | None = None,
    noise: ArrayLike | None = None,
    circular: bool = False,
    **constraints: Unpack[Constraints],
) -> Filter:
    """The optimal trade-off SDF: T = a C + b D.

    It minimises the energy of the linear correlation, with alpha 0.3 by default. With `circular`
    it is the classic form, with alpha 0.6.
    """
    return _design("otsdf" if circular else "zero_aliasing", chips, alpha, noise, **constraints)


def minace(
    chips: ArrayLike,
    *,
    alpha: float | None = None,
    noise: ArrayLike | None = None,
    **constraints: Unpack[Constraints],
) -> Filter:
    """Minimum noise and correlation energy: T = max(a C, b D_1, ..., b D_N), with alpha 0.9."""
    return _design("minace", chips, alpha, noise, **constraints)
