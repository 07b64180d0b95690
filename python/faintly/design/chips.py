"""Training chips, checked and centred, with the spectra and whitening that all designs share."""

from collections.abc import Sized
from functools import cached_property
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from .._arrays import Array, Doubles, as_real, as_whole
from ..filter import DEFAULT_RING, Filter

FLOOR = 1e-8
_MOST_CHIPS = 10_000


def as_chips(chips: ArrayLike, name: str, dimensions: tuple[int, ...]) -> Doubles:
    array = as_real(chips, name, dimensions)
    if len(array) > _MOST_CHIPS:
        raise ValueError(f"there are {len(array)} of {name}, over the limit of {_MOST_CHIPS}")
    finite = np.isfinite(array).reshape(len(array), -1).all(axis=1)
    if not finite.all():
        raise ValueError(f"number {finite.argmin()} of {name} has a pixel that is not finite")
    return np.asarray(array, np.float64)


def one_chip(chip: ArrayLike) -> Doubles:
    """(1, h, w)."""
    array = as_real(chip, "the chip", (2, 3))
    if array.ndim == 3 and len(array) > 1:
        raise ValueError(f"this design takes one chip, not {len(array)}")
    return as_chips(array.reshape(1, *array.shape[-2:]), "the chips", (3,))


def is_given(clutter: ArrayLike | None) -> TypeGuard[ArrayLike]:
    return clutter is not None and not (isinstance(clutter, Sized) and len(clutter) == 0)


class Chips:
    """True chips and then false ones, as `x`, each less its mean unless `centre` is off."""

    def __init__(
        self,
        chips: ArrayLike,
        clutter: ArrayLike | None = None,
        centre: bool = True,
        dimensions: int = 3,
    ) -> None:
        raw = as_chips(chips, "the chips", (dimensions,))
        self.true = len(raw)
        if is_given(clutter):
            false = as_chips(clutter, "the false chips", (dimensions,))
            if false.shape[1:] != raw.shape[1:]:
                raise ValueError(
                    f"the chips differ in size: {raw.shape[1:]} true, {false.shape[1:]} false"
                )
            raw = np.concatenate([raw, false])
        self.centre = centre
        self.x: Doubles = centred(raw) if centre else raw
        self.shape = (raw.shape[-2], raw.shape[-1])
        energies = np.mean(self.x**2, axis=(-2, -1))
        flat = energies <= 1e-24 * np.mean(raw**2, axis=(-2, -1))
        blank = flat[: self.true].reshape(self.true, -1).all(axis=1)
        if blank.any():
            raise ValueError(f"chip {blank.argmax()} has no contrast")
        self.scale: Doubles = np.where(flat.all(axis=0), np.inf, energies.mean(axis=0))
        """The mean squared pixel, of each channel if there are several. Infinite if it is flat."""

    def require_clutter(self, design: str) -> None:
        if self.true == len(self.x):
            raise ValueError(f"{design} needs false chips: give them as clutter=")

    def responses(self, wanted: ArrayLike | None, false: float = 0) -> Doubles:
        """u, from the responses of the true chips or of all."""
        u = np.where(np.arange(len(self.x)) < self.true, 1.0, false)
        if wanted is not None:
            given = as_real(wanted, "the responses", (1,))
            if len(given) not in (self.true, len(u)) or not np.isfinite(given).all():
                raise ValueError(f"the responses must be {self.true} finite numbers, one per chip")
            u[: len(given)] = given
        return u

    def powers(self, images: Doubles) -> Doubles:
        """Each image's power spectrum, on the scale that gives D a mean of 1."""
        return np.asarray(np.abs(fft.fft2(images, norm="ortho")) ** 2 / self.scale)

    @cached_property
    def power(self) -> Doubles:
        """D."""
        return np.asarray(self.powers(self.x).mean(axis=0))

    def noise(self, spectrum: ArrayLike | None) -> Doubles:
        """C, with a mean of 1."""
        if spectrum is None:
            return np.ones(self.shape)
        c = as_real(spectrum, "the noise spectrum", (2,)).astype(np.float64)
        if c.shape != self.shape:
            raise ValueError(f"the noise spectrum is {c.shape}, but the chips are {self.shape}")
        if not (np.isfinite(c).all() and c.min() >= 0 and c.max() > 0):
            raise ValueError("the noise spectrum must be finite, not negative and not all 0")
        # A real filter has the same power at opposite frequencies.
        return np.asarray((c + np.roll(c[::-1, ::-1], 1, (0, 1))) / (2 * c.mean()))

    def whiten(self, images: Doubles, spectrum: Doubles) -> Doubles:
        """T^-1 of each image."""
        gains = 1 / np.maximum(spectrum[..., : self.shape[1] // 2 + 1], FLOOR)
        if self.centre:
            gains[..., 0, 0] = 0
        return np.asarray(fft.irfft2(fft.rfft2(images) * gains, self.shape))

    def at_unit_mean(self, weights: Doubles) -> Doubles:
        """Scaled for a mean response of 1 to the true chips."""
        true = self.x[: self.true]
        mean = true.mean(axis=0)
        if np.mean(mean**2) <= 1e-24 * np.mean(true**2):
            raise ValueError("the chips cancel each other: their mean is blank")
        return np.asarray(weights / np.sum(weights * mean))


def centred(images: Array) -> Doubles:
    # Twice, since a large offset leaves rounding errors in the first mean.
    once = images - images.mean(axis=(-2, -1), keepdims=True)
    return np.asarray(once - once.mean(axis=(-2, -1), keepdims=True))


def complement(alpha: float) -> float:
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must be from 0 to 1, not {alpha}")
    return float(np.sqrt(1 - alpha**2))


def trade_off(alpha: float, noise: Doubles | float, power: Doubles) -> Doubles:
    """a C + b D."""
    return alpha * noise + complement(alpha) * power


def as_ridge(ridge: float) -> float:
    if not 0 <= ridge < np.inf:
        raise ValueError(f"ridge must be 0 or more, not {ridge}")
    return ridge


def as_rank(rank: int, name: str = "rank", least: int = 1) -> int:
    if as_whole(rank, name) < least:
        raise ValueError(f"{name} must be at least {least}, not {rank}")
    return rank


def scored_by_psr(weights: Doubles, **structure: object) -> Filter:
    """A filter whose PSR ring suits its size."""
    side = np.sqrt(weights.shape[-2] * weights.shape[-1])
    inner = max(round(side / 8), 2)
    outer = max(round(side / 2), DEFAULT_RING.outer)
    return Filter(weights, "psr", outer=outer, inner=inner, **structure)  # type: ignore[arg-type]
