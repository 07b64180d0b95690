"""From examples to filters: aligned, averaged, whitened, and spread over sizes and poses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from .. import _core
from .._arrays import Array, Doubles
from ..design.scene import scene_spectrum, whiten
from ..filter import Filter
from .chips import binned, chip_shape, cut, faded, mean_chip
from .footage import Shot, spread_over

# Mostly noise tolerance: the video to come may be far noisier than the marked frames.
_ALPHA = 0.97
_SIZE_STEP = 1.35


@dataclass(frozen=True, eq=False)
class Template:
    """An object on blank ground, in binned pixels, with its box."""

    pixels: Doubles
    width: float
    height: float

    def cropped(self, margin: float = 0) -> Doubles:
        """The box alone, with a share of its shorter side added all round."""
        extra = margin * min(self.width, self.height) - 0.5
        rows, columns = (
            max(count // 2 - max(round(side / 2 + extra), 1), 0)
            for count, side in zip(self.pixels.shape, (self.height, self.width), strict=True)
        )
        return self.pixels[rows : -rows or None, columns : -columns or None]

    def warped(self, scale: float = 1, angle: float = 0, mirror: bool = False) -> "Template":
        """Mirrored, scaled, then turned by `angle` degrees, counter-clockwise on screen."""
        if (scale, angle, mirror) == (1, 0, False):
            return self
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        width = scale * float(np.hypot(self.width * cos, self.height * sin))
        height = scale * float(np.hypot(self.width * sin, self.height * cos))
        shape = chip_shape(width, height, (2**20, 2**20))
        inverse = np.diag([1, -1 if mirror else 1]) @ np.array([[cos, sin], [-sin, cos]]) / scale
        offset = np.array(self.pixels.shape) // 2 - inverse @ (np.array(shape) // 2)
        pixels = ndimage.affine_transform(self.pixels, inverse, offset, shape, mode="nearest")
        return Template(pixels, width, height)


class Examples:
    """The examples' aligned chips, and the scene that they must stand out from."""

    def __init__(self, shots: Sequence[Shot], binning: int, moving: bool) -> None:
        self.binning = binning
        self.images = [binned(shot.change() if moving else shot.pixels, binning) for shot in shots]
        boxes = np.concatenate([shot.objects for shot in shots]).astype(float)
        self.owners = np.repeat(np.arange(len(shots)), [len(shot.objects) for shot in shots])
        self.width, self.height = np.median(boxes[:, 2:], axis=0) / binning
        self.sizes = np.sqrt(boxes[:, 2] * boxes[:, 3] / (self.width * self.height)) / binning
        self.room = np.min([image.shape for image in self.images], axis=0)
        self.shape = chip_shape(self.width, self.height, tuple(self.room))
        self.places = (boxes[:, :2] + 0.5) / binning - 0.5
        self.chips = self.cut_from(self.images)
        if len(boxes) > 2:
            self.places += self._offsets()
            self.chips = self.cut_from(self.images)
        # With the ground gone, what misleads about a large object is its parts and its neighbours.
        # The box alone tells those apart better, if the object does not fill it evenly.
        whole = self.mean(np.arange(len(boxes)))[0]
        energy = (
            whole.cropped().var()
            * whole.cropped().size
            / (whole.pixels.var() * whole.pixels.size + 1e-300)
        )
        self._tight = moving and binning > 1 and energy > 0.25
        self._spectra: dict[tuple[int, ...], Doubles] = {}

    def mean(self, chosen: Array) -> list[Template]:
        return [Template(mean_chip(self.chips[chosen]), self.width, self.height)]

    def contrast(self) -> float:
        return float(np.linalg.norm(mean_chip(self.chips)))

    def coherence(self) -> float:
        """1 if all the examples differ from the ground in the same direction everywhere."""
        smooth = ndimage.gaussian_filter(self.chips, (0, 1, 1))
        return float(np.sum(smooth.mean(axis=0) ** 2) / np.sum(np.abs(smooth).mean(axis=0) ** 2))

    def by_size(self, chosen: Array) -> list[Template]:
        """The mean of the chips brought to one size, at sizes that span the examples'."""
        low, high = np.log(np.quantile(self.sizes, [0.05, 0.95]))
        steps = np.arange(-2, 3)
        steps = steps[
            (steps >= low / np.log(_SIZE_STEP) - 0.6) & (steps <= high / np.log(_SIZE_STEP) + 0.6)
        ]
        (mean,) = self.mean(chosen)
        return [mean.warped(_SIZE_STEP ** float(step)) for step in sorted(steps, key=abs)]

    def by_pose(self, chosen: Array) -> list[Template]:
        """The means of up to three groups of chips that are alike."""
        chips = self.chips[chosen]
        units = ndimage.gaussian_filter(chips, (0, 1, 1)).reshape(len(chips), -1)
        units /= np.linalg.norm(units, axis=1, keepdims=True) + 1e-300
        likeness = units @ units.T
        seeds = [int(likeness.sum(axis=1).argmax())]
        for _ in range(2):
            covered = likeness[seeds].max(axis=0)
            seeds.append(int((np.maximum(likeness, covered).sum(axis=1) - 1 + covered).argmax()))
        groups = likeness[seeds].argmax(axis=0)
        for _ in range(5):
            centres = np.array([units[groups == group].sum(axis=0) for group in range(3)])
            centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-300
            groups = (centres @ units.T).argmax(axis=0)
        counts = np.bincount(groups)
        return [
            Template(mean_chip(chips[groups == group]), self.width, self.height)
            for group in np.argsort(-counts, kind="stable")
            if counts[group] >= 2
        ]

    def appearances(self, templates: Sequence[Template]) -> list[_core.Appearance]:
        """Whitened filters, scaled halfway between equal responses to noise and to the scene."""
        filters = [self._whitened(template) for template in templates]
        return [
            _core.Appearance(
                Filter(weights * np.sqrt(filters[0][1] / deviation)).to_core(),
                template.width * self.binning,
                template.height * self.binning,
            )
            for template, (weights, deviation) in zip(templates, filters, strict=True)
        ]

    def _whitened(self, template: Template) -> tuple[Doubles, float]:
        """A filter of unit norm, and the deviation of its response to the scene."""
        if self._tight:
            weights = template.cropped() - template.cropped().mean()
            return weights / np.linalg.norm(weights), 1
        excess = np.maximum(np.array(template.pixels.shape) - self.room + 1, 0) // 2
        pixels = template.pixels[tuple(slice(cut, -cut or None) for cut in excess)]
        rows, columns = pixels.shape
        if pixels.shape not in self._spectra:
            scene = [self.images[index] for index in spread_over(list(range(len(self.images))), 8)]
            spectrum = scene_spectrum(scene, (rows, columns))
            self._spectra[pixels.shape] = _ALPHA + np.sqrt(1 - _ALPHA**2) * spectrum
        weights = whiten(pixels, self._spectra[pixels.shape])
        norm = np.linalg.norm(weights)
        return weights / norm, float(np.sqrt(np.sum(weights * pixels)) / norm)

    def cut_from(self, images: Sequence[Array]) -> Doubles:
        chips = [
            cut(images[owner], x, y, self.shape)
            for owner, (x, y) in zip(self.owners.tolist(), self.places, strict=True)
        ]
        return faded(np.stack(chips), self.width, self.height)

    def _offsets(self) -> Doubles:
        """How far each chip is from where it best fits the mean of the others."""
        spectra = fft.rfft2(self.chips)
        fits = fft.irfft2(spectra * np.conj(spectra.sum(axis=0) - spectra), self.shape)
        reach = min(max(2, round(0.15 * min(self.width, self.height))), min(self.shape) // 2)
        near = np.roll(fits, (reach, reach), (1, 2))[:, : 2 * reach + 1, : 2 * reach + 1]
        offsets = np.zeros((len(near), 2))
        for offset, fit in zip(offsets, near, strict=True):
            peaks = _core.peaks(fit / (np.abs(fit).max() or 1), 0, 1, 1, 1)
            offset[:] = np.array(peaks[0][:2]) - reach if peaks else 0
        # Further than a slip of the hand, it is the object's pose that differs, not its place.
        slip = 2.5 / self.binning
        slips: Doubles = np.clip(offsets - offsets.mean(axis=0), -slip, slip)
        slips -= slips.mean(axis=0)
        return slips


def binning_for(shots: Sequence[Shot]) -> int:
    """Large objects are found as well in a smaller frame, unless their detail is fine."""
    width, height = np.median(np.concatenate([shot.objects for shot in shots])[:, 2:], axis=0)
    room = min(min(shot.pixels.shape) for shot in shots)
    shape = chip_shape(width, height, (room, room))
    chips = [cut(shot.pixels, x, y, shape) for shot in shots for x, y, *_ in shot.objects.tolist()]
    mean = mean_chip(faded(np.stack(chips), width, height))
    binning = 1
    while np.sqrt(width * height) >= 22 * binning and min(width, height) >= 10 * binning:
        if binned(mean, 2 * binning).var() < 0.75 * mean.var():
            break
        binning *= 2
    return binning
