"""Designs over several channels, whitened together by their cross-spectra."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from .._arrays import Doubles
from ..channel import Channel, Feature, make_channels
from ..filter import Filter
from .chips import FLOOR, Chips, as_chips, complement, is_given, scored_by_psr
from .gram import constrain

_POWERS: tuple[Feature, ...] = ("value", "square", "cube")
_FEATURES: tuple[Feature, ...] = (
    "value", "magnitude", "gradient", "gradient_0", "gradient_45", "gradient_90", "gradient_135",
)  # fmt: skip


def _as_sensors(chips: ArrayLike, name: str = "the chips") -> Doubles:
    array = as_chips(chips, name, (3, 4))
    return array.reshape(len(array), -1, *array.shape[-2:])


def power_channels(chips: ArrayLike, degree: int = 2) -> list[Channel]:
    """Powers of each sensor about the chips' mean. They suit frames of the chips' brightness."""
    if degree not in (1, 2, 3):
        raise ValueError(f"the degree must be 1, 2 or 3, not {degree}")
    return [
        Channel(power, sensor, float(pixels.mean()), float(pixels.std()) or 1)
        for sensor, pixels in enumerate(_as_sensors(chips).swapaxes(0, 1))
        for power in _POWERS[:degree]
    ]


def feature_channels(chips: ArrayLike) -> list[Channel]:
    """Each sensor's local contrast, its magnitude, and its gradient in all and four directions."""
    sensors = _as_sensors(chips).swapaxes(0, 1)
    radius = min(max(min(sensors.shape[-2:]) // 4, 2), 16)
    return [
        Channel(name, sensor, float(x.mean()), float(x.std(axis=(1, 2)).mean()) / 2 or 1, radius)
        for sensor, x in enumerate(sensors)
        for name in _FEATURES
    ]


def _prepare(
    chips: ArrayLike, clutter: ArrayLike | None, channels: Sequence[Channel] | None, centre: bool
) -> tuple[Chips, Sequence[Channel]]:
    true = _as_sensors(chips)
    false = _as_sensors(clutter, "the false chips") if is_given(clutter) else None
    if channels is None and np.ndim(chips) == 4:
        sensors = [Channel(sensor=index) for index in range(true.shape[1])]
        return Chips(true, false, centre, dimensions=4), sensors
    made = power_channels(true) if channels is None else list(channels)

    def planes(stack: Doubles) -> Doubles:
        return np.stack([make_channels(chip, made, 0, threads=1) for chip in stack])

    return Chips(planes(true), None if false is None else planes(false), centre, 4), made


def _whiten(chips: Chips, images: Doubles, alpha: float) -> Doubles:
    """T^-1 of each image, with T = a I + b mean r r^H over the channels at each frequency."""
    deviations = np.sqrt(chips.scale)[:, None, None]

    def spectra(stack: Doubles) -> np.ndarray:
        return np.asarray(fft.rfft2(stack / deviations, norm="ortho").transpose(2, 3, 1, 0))

    r = spectra(chips.x)
    t = complement(alpha) / len(chips.x) * r @ r.conj().swapaxes(2, 3)
    t += max(alpha, FLOOR) * np.eye(len(deviations))
    z = np.linalg.solve(t, r if images is chips.x else spectra(images))
    del r
    if chips.centre:
        z[0, 0] = 0
    return np.asarray(fft.irfft2(z.transpose(3, 2, 0, 1), chips.shape, norm="ortho") / deviations)


def cpcf(
    chips: ArrayLike,
    *,
    channels: Sequence[Channel] | None = None,
    alpha: float = 0.9,
    clutter: ArrayLike | None = None,
    responses: ArrayLike | None = None,
    ridge: float = 0,
    centre: bool = True,
) -> Filter:
    """The constrained polynomial correlation filter: OTSDF over several channels.

    Chips are (N, q, h, w) for q sensors, or (N, h, w). `channels` says what to make of them: by
    default the sensors as they are, or for (N, h, w) the image and its square.
    """
    own, made = _prepare(chips, clutter, channels, centre)
    weights = constrain(own.x, _whiten(own, own.x, alpha), own.responses(responses), ridge)
    return scored_by_psr(weights, channels=made)


def upcf(
    chips: ArrayLike,
    *,
    channels: Sequence[Channel] | None = None,
    alpha: float = 0.9,
    centre: bool = True,
) -> Filter:
    """The unconstrained polynomial correlation filter: UOTSDF over the channels of `cpcf`."""
    own, made = _prepare(chips, None, channels, centre)
    z = _whiten(own, own.x.mean(axis=0, keepdims=True), alpha)
    return scored_by_psr(own.at_unit_mean(z[0]), channels=made)
