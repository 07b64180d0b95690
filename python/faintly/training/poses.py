"""The turns, sizes and mirror images that the user asks for."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .templates import Template

_MOST = 1000
_LIKENESS = 0.92  # Of a template and an object halfway to the next one.


@dataclass(frozen=True)
class Poses:
    angles: tuple[float, float] | None
    scales: tuple[float, float] | None
    mirror: bool

    def __post_init__(self) -> None:
        for name, span, least, most in (
            ("angles", self.angles, -360, 360),
            ("scales", self.scales, 0.1, 10),
        ):
            if span is not None and not (
                np.shape(span) == (2,) and least <= span[0] <= span[1] <= most
            ):
                raise ValueError(
                    f"{name} must be (lowest, highest), from {least} to {most}, not {span}"
                )

    @property
    def turned(self) -> bool:
        return self.angles is not None and max(map(abs, self.angles)) > 20

    def apply(self, templates: Sequence[Template]) -> list[Template]:
        """Each template in each pose, spaced as its detail needs, the least changed first."""
        first = templates[0]
        angles, scales = [0.0], [1.0]
        if self.angles is not None:
            step = next(
                (
                    s
                    for s in (90, 45, 30, 20, 15, 10, 7)
                    if _alike(first, first.warped(angle=s / 2))
                ),
                5,
            )
            angles = sorted(
                {(angle + 180) % 360 - 180 for angle in _spaced(*self.angles, step)}, key=abs
            )
        if self.scales is not None:
            factor = next(
                (s for s in (0.4, 0.3, 0.2, 0.14) if _alike(first, first.warped(np.exp(s / 2)))),
                0.1,
            )
            scales = np.exp(
                sorted(_spaced(np.log(self.scales[0]), np.log(self.scales[1]), factor), key=abs)
            ).tolist()
        poses = list(itertools.product(scales, angles, (False, True) if self.mirror else (False,)))
        if (count := len(poses) * len(templates)) > _MOST:
            raise ValueError(f"these ranges need {count} filters, over the limit of {_MOST}")
        return [template.warped(*pose) for pose in poses for template in templates]


def _spaced(low: float, high: float, step: float) -> list[float]:
    return [float(value) for value in np.linspace(low, high, int(np.ceil((high - low) / step)) + 1)]


def _alike(first: Template, second: Template) -> bool:
    shape = np.maximum(first.pixels.shape, second.pixels.shape)
    a, b = (
        np.pad(each.pixels, [(extra, extra) for extra in (shape - each.pixels.shape) // 2], "edge")
        for each in (first, second)
    )
    return bool(np.corrcoef(a.ravel(), b.ravel())[0, 1] >= _LIKENESS)
