"""Designs from one chip, whose response follows a curve as the chip turns or grows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, Doubles
from ..filter import Filter
from .chips import FLOOR, Chips, as_rank, one_chip, scored_by_psr, trade_off

Curve = Callable[[float], float]

_TOP_FREQUENCY = 0.8 * np.pi
_LONGEST_SIDE = 512
_MOST_HARMONICS = 256


class _PolarTransform:
    """The Fourier transform on circles about the anchor, summed exactly: (radii, angles)."""

    def __init__(self, shape: tuple[int, ...], radii: Doubles, harmonics: int) -> None:
        count = 4 * max(*shape, harmonics)
        self.angles = 2 * np.pi * np.arange(count) / count
        self._radii = radii
        self._up = np.outer(np.sin(self.angles), shape[0] // 2 - np.arange(shape[0]))
        self._right = np.outer(np.cos(self.angles), np.arange(shape[1]) - shape[1] // 2)

    def _waves(self, rho: float) -> tuple[Array, Array]:
        return np.exp(-1j * rho * self._up), np.exp(-1j * rho * self._right)

    def forward(self, chip: Doubles) -> Array:
        waves = map(self._waves, self._radii)
        return np.array([np.sum(up @ chip * right, axis=1) for up, right in waves])

    def adjoint(self, spectrum: Array) -> Doubles:
        circles = zip(map(self._waves, self._radii), spectrum.conj(), strict=True)
        return np.asarray(sum((up.T * g @ right).real for (up, right), g in circles))


def _checked(chip: ArrayLike, harmonics: int) -> tuple[Doubles, Array]:
    pixels = one_chip(chip)
    if not 5 <= min(pixels.shape[1:]) <= max(pixels.shape[1:]) <= _LONGEST_SIDE:
        raise ValueError(f"the chip's sides must be from 5 to {_LONGEST_SIDE} pixels")
    if as_rank(harmonics, "harmonics", 0) > _MOST_HARMONICS:
        raise ValueError(f"harmonics={harmonics} is over the limit of {_MOST_HARMONICS}")
    Chips(pixels)
    return pixels[0], np.arange(-harmonics, harmonics + 1)


def _sample(response: Curve, places: Doubles) -> Doubles:
    values = np.array([response(place) for place in places.tolist()], np.float64)
    if not np.isfinite(values).all() or not values.any():
        raise ValueError("the response curve must be finite, and not 0 everywhere")
    return values


def _gains(coefficients: Array, energies: Doubles) -> Array:
    """conj(c_k) / E_k, without the harmonics that the chip lacks."""
    if not energies.max() > 0:
        raise ValueError("the chip has no contrast about its centre")
    return coefficients.conj() / np.where(energies >= 1e-6 * energies.max(), energies, np.inf)


def otchf(
    chip: ArrayLike, *, response: Curve = lambda _: 1.0, alpha: float = 0.3, harmonics: int = 12
) -> Filter:
    """The optimal trade-off circular harmonic filter.

    `response` takes the angle in radians, from -pi to pi and counter-clockwise, by which the chip
    is turned about its pixel (h // 2, w // 2). Smooth curves are followed best.
    """
    pixels, k = _checked(chip, harmonics)
    down, across = (np.arange(side) - side // 2 for side in pixels.shape)
    distance = np.hypot(down[:, None], across) / ((min(pixels.shape) - 1) // 2)
    window = (1 + np.cos(np.pi * np.clip(4 * distance - 3, 0, 1))) / 2

    def taper(image: Doubles) -> Doubles:
        return np.asarray(window * (image - np.average(image, weights=window)))

    tapered = taper(pixels)
    if np.sum(tapered**2) <= 1e-24 * np.sum(pixels**2):
        raise ValueError("the chip has no contrast about its centre")
    rho = _TOP_FREQUENCY * (np.arange(max(pixels.shape)) + 0.5) / max(pixels.shape)
    polar = _PolarTransform(pixels.shape, rho, harmonics)
    spectrum = polar.forward(tapered)
    basis = np.exp(1j * np.outer(k, polar.angles))
    parts = spectrum @ basis.conj().T / len(polar.angles)
    power = np.mean(np.abs(spectrum) ** 2, axis=1)
    weight = rho / np.maximum(trade_off(alpha, 1.0, power / np.average(power, weights=rho)), FLOOR)

    turns = 2 * np.pi * ((np.arange(4096) + 0.5) / 4096 - 0.5)
    curve = np.exp(1j * np.outer(k, turns)) @ _sample(response, turns) / len(turns)
    gains = _gains(curve, weight @ np.abs(parts) ** 2)
    g = weight[:, None] / len(polar.angles) * (parts * gains) @ basis
    return scored_by_psr(taper(polar.adjoint(g)))


def mace_mrh(
    chip: ArrayLike,
    *,
    response: Curve = lambda scale: float(np.exp(-0.5 * (np.log(scale) / 0.15) ** 2)),
    harmonics: int = 12,
    span: float = 4,
) -> Filter:
    """The MACE filter of Mellin radial harmonics, over `span` in the logarithm of frequency.

    `response` takes the factor by which the chip is magnified. It is followed closely if the
    object lies on flat ground, averages to that ground's level, and stays inside the chip.
    """
    pixels, k = _checked(chip, harmonics)
    if not 0 < span <= 16:
        raise ValueError(f"span must be above 0 and at most 16, not {span}")
    count = max(round(span * max(pixels.shape)), 4 * harmonics, 1)
    t = span * (np.arange(count) + 0.5) / count
    rho = _TOP_FREQUENCY * np.exp(t - span)
    polar = _PolarTransform(pixels.shape, rho, 0)
    spectrum = polar.forward(pixels - pixels.mean())
    basis = np.exp(2j * np.pi * np.outer(t, k) / span)
    parts = basis.conj().T * rho @ spectrum / count
    power = rho @ np.abs(spectrum) ** 2
    weight = 1 / np.maximum(power / power.mean(), FLOOR)

    logs = span * ((np.arange(4096) + 0.5) / 4096 - 0.5)
    wanted = _sample(response, np.exp(logs)) / np.exp(logs)
    curve = np.exp(-2j * np.pi * np.outer(k, logs) / span) @ wanted / len(logs)
    gains = _gains(curve, np.abs(parts) ** 2 @ weight)
    weights = polar.adjoint(rho[:, None] / count * (basis * gains) @ parts * weight)
    return scored_by_psr(weights - weights.mean())
