"""The mean chip, whitened by the spectrum of the scene that it must stand out from."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from .._arrays import Doubles

_TILES_PER_FRAME = 200


def scene_spectrum(frames: Iterable[Doubles], shape: tuple[int, int]) -> Doubles:
    """Welch's power spectrum over tiles of `shape`, on the real DFT grid of twice that size.

    Its mean over the whole grid is 1, unless the frames are flat.
    """
    rows, columns = shape
    window = np.outer(np.hanning(rows + 2)[1:-1], np.hanning(columns + 2)[1:-1])
    power = np.zeros((2 * rows, columns + 1))
    energy = 0.0
    generator = np.random.default_rng(0)
    for frame in frames:
        grid = sliding_window_view(frame, shape)[:: max(rows // 2, 1), :: max(columns // 2, 1)]
        chosen = generator.permutation(grid.shape[0] * grid.shape[1])[:_TILES_PER_FRAME]
        tiles = grid[np.unravel_index(chosen, grid.shape[:2])]
        tiles = window * (tiles - np.tensordot(tiles, window / window.sum())[:, None, None])
        power += np.sum(np.abs(fft.rfft2(tiles, (2 * rows, 2 * columns))) ** 2, axis=0)
        energy += np.sum(tiles**2)
    return power / energy if energy else power


def whiten(chip: Doubles, spectrum: Doubles, centre: bool = True) -> Doubles:
    """Solves A z = chip, where A weighs a zero-padded template's power by `spectrum`.

    The padding makes this the energy of the linear correlation, not of the circular one. With
    `centre`, z is confined to a sum of 0.
    """
    rows, columns = chip.shape
    padded = (2 * rows, 2 * columns)
    lag_y, lag_x = (1 - np.abs(fft.fftfreq(2 * side, 1 / 2)) for side in chip.shape)
    folded = (fft.irfft2(spectrum, padded) * np.outer(lag_y, lag_x)).reshape(2, rows, 2, columns)
    circular = np.maximum(fft.rfft2(folded.sum(axis=(0, 2))).real, 1e-8)
    if centre:
        circular[0, 0] = np.inf

    residual = chip - centre * chip.mean()
    goal = 1e-12 * np.sum(residual**2)
    solution, direction, last = np.zeros_like(chip), np.zeros_like(chip), 1.0
    for _ in range(1000):
        if np.sum(residual**2) <= goal:
            return solution
        guess = fft.irfft2(fft.rfft2(residual) / circular, chip.shape)
        progress = np.sum(residual * guess)
        direction = guess + progress / last * direction
        image = fft.irfft2(spectrum * fft.rfft2(direction, padded), padded)[:rows, :columns]
        image -= centre * image.mean()
        step = progress / np.sum(direction * image)
        solution, residual, last = solution + step * direction, residual - step * image, progress
    raise ValueError("the filter's design did not converge")
